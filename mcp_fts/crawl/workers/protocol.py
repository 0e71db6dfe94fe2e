"""What the crawler asks of a worker, what comes back, and how both travel through a pipe."""

import pickle
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Any

from mcp_fts.model.crawl import Analysed, PictureText, Recognised
from mcp_fts.model.documents import Gap, Reason

if TYPE_CHECKING:
    from mcp_fts.store.tables.vectors import StoredModel

# The first byte of a frame.
TASK, HEARTBEAT, QUESTION, PART, LAST = _KINDS = b"T", b"H", b"Q", b"P", b"L"

NOT_FINISHED = Gap(Reason.DAMAGED, "OCR did not finish it. Saving it anew may help.")


@dataclass(frozen=True, slots=True)
class Read:
    """Answered by a `Reading`. Its pictures have the text that the index has for them."""

    path: str  # as on disk
    known: frozenset[str] = frozenset()  # hashes of content that the index has, and that needs no reading
    members: dict[str, list[str]] = field(default_factory=dict)  # likewise: names of members, by key
    indexed: bool = False  # if so, a failure costs the file its text
    recognised_hash: str | None = None  # of the content from which OCR has read `recognised`, by member
    recognised: dict[str | None, Recognised] = field(default_factory=dict)
    companion: str | None = None  # as on disk: a second file that its reader may look at
    is_edited: bool = False  # it may store pictures that the index knows in another form


@dataclass(frozen=True, slots=True)
class Recognise(Read):
    """Answered by a `Picture` for each that the worker could claim, and a `Reading` with no documents."""


@dataclass(frozen=True, slots=True)
class Find:
    """A worker's question for a picture's text, or for the gap that says why OCR failed on it."""

    digest: bytes


@dataclass(frozen=True, slots=True)
class Claim:
    """A worker's question whether it should read this picture."""

    digest: bytes


@dataclass(frozen=True, slots=True)
class GoOn:
    """A worker's question whether it should look for further pictures in its file."""


@dataclass(frozen=True, slots=True)
class Picture:
    """What has come of one picture."""

    digest: bytes
    outcome: PictureText | Gap
    is_secret: bool = False
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Draw:
    """Answered by a page's picture and its MIME type, or by None if the file has other content by now."""

    path: str
    content_hash: str | None
    page: int


@dataclass(frozen=True, slots=True)
class DrawBoxed(Draw):
    """Answered by a `BoxedPage` instead, with boxes around these parts of the page's indexed text."""

    text: str
    parts: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class MakeKeys:
    words: list[Any]  # as `store.words.unkeyed` gives them; with none, it only loads the dictionaries


@dataclass(frozen=True, slots=True)
class FetchModel:
    """Answered by the model's row for the index, and whether it is the same model as the `stored` one."""

    stored: "StoredModel | None"


@dataclass(frozen=True, slots=True)
class Embed:
    """Answered by a vector for each text."""

    texts: list[str]
    source: str  # of the model that has to make them


@dataclass(slots=True)
class Reading:
    """A file's documents or, of a large mailbox or archive, some of them."""

    documents: list[Analysed] = field(default_factory=list)
    content_hash: str | None = None
    known: bool = False
    vanished: bool = False
    unchanged: list[str] = field(default_factory=list)  # members that were left unread; in the last piece
    skipped: dict[str, int] = field(default_factory=dict)  # members, by rule; likewise
    private: list[str] = field(default_factory=list)  # the names of those that a private rule skips
    failure: Gap | None = None
    blocked: bool = False  # the failure is the system's, and may pass without the file changing
    lost: bool = False  # with its worker, so nothing is known of the members that it had passed
    engines: set[str | None] = field(default_factory=set)  # that read its pictures; None for one that waits
    recalled: bool = False  # from OCR, before the end of the file
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Lost:
    """Stands for the reply of a worker that died or was stopped."""

    gap: Gap
    retry: bool  # the cause may lie elsewhere than in this file


def send(pipe: IO[bytes], kind: bytes, message: object = None) -> None:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(kind + len(body).to_bytes(8) + body)  # at once: each write wakes the other side
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[bytes, bytes]:
    """A frame's kind and its pickled message."""
    head = pipe.read(9)
    size = int.from_bytes(head[1:])
    if len(head) < 9 or head[:1] not in _KINDS or len(body := pipe.read(size)) < size:
        raise EOFError
    return head[:1], body
