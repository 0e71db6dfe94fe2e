"""Indexing: its progress and outcome, and what passes between the crawler and the store."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mcp_fts.model.documents import Chunk, Envelope, Gap, LineSummary, Standing
from mcp_fts.model.json import Timestamp

JobKind = Literal["add", "sync", "force", "remove", "purge", "move"]
# Who asked for a change: the user, a model's tool call, or the list of folders that a server starts with.
Requester = Literal["user", "tool", "list"]


@dataclass(frozen=True)
class Progress:
    """`interrupted` means that work is left and no process is doing it."""

    state: Literal["idle", "indexing", "paused", "interrupted"] = "idle"
    phase: str = ""  # "scanning", "reading", "OCR" or "word forms"
    done: int = 0  # files
    total: int = 0
    error: str | None = None
    erasure: str | None = None  # why removed text is still in the bytes of the index
    watch: str | None = None  # why changes may show late
    upkeep: str | None = None  # how this server's backup, restore or optimisation stands, or how it ended
    pages_left: int = 0  # scanned pages and other pictures that wait for OCR
    seconds_left: int | None = None  # about how long those will take, once the pace is known
    changes: int = 0  # rises whenever documents, folders or unread files change


@dataclass
class Report:
    """What a job did, in files. `unread` and `skipped` count all below its paths, not only the new ones."""

    added: int = 0
    changed: int = 0  # moved files too
    removed: int = 0
    unchanged: int = 0
    unread: int = 0
    skipped: int = 0
    kept_out: int = 0  # of the skipped paths, those that were removed earlier
    offline: list[str] = field(default_factory=list)  # the folders that it could not look into
    seconds: float = 0.0
    notes: list[str] = field(default_factory=list)  # whole sentences for the user
    erasure: str | None = None  # as in `Progress`
    error: str | None = None  # why the job failed; `Crawler.wait` raises it


@dataclass(frozen=True)
class SkipCount:
    """How many files and folders a rule keeps out; a folder counts once, whatever it holds."""

    rule: str
    count: int
    examples: tuple[str, ...]
    parts: int = 0  # attachments and members of archives, beside `count`


@dataclass(frozen=True)
class Unreachable:
    """An added folder, or a place below one, that is offline or denied."""

    path: str
    reason: str  # with what would help
    since: Timestamp  # when a scan first found it so
    collection: str | None  # of all its files, if that is known without seeing them
    is_indexed: bool  # the index has files of it, as they were before


class Job(NamedTuple):
    id: int
    kind: JobKind
    paths: list[str]  # none is every folder
    collection: str | None
    started: bool
    requester: Requester


class Folder(NamedTuple):
    id: int
    path: str
    collection: str | None
    offline: str | None
    requester: Requester = "user"


class Removal(NamedTuple):
    """A row of `removed`."""

    identities: tuple[str, ...] = ()  # oldest first
    requester: Requester = "user"
    restored: bool = False
    vacant: bool = False

    @property
    def holds_path(self) -> bool:
        """Whether it keeps out whatever is at its path, and not only what once was there."""
        return not self.vacant or self.restored


class Mount(NamedTuple):
    """A row of `mounts`."""

    identity: str
    since_ns: int


class StoredFile(NamedTuple):
    """A row of `files`; the schema explains the columns."""

    id: int
    path: str
    size: int
    modified_ns: int
    content_hash: str | None
    blocked: str | None
    recipe: str | None
    ocr: str | None
    signature: str | None


class Skip(NamedTuple):
    """A row of `skipped`."""

    rule: str
    size: int | None = None
    modified_ns: int | None = None
    recipe: str | None = None
    signature: str | None = None


class Labels(NamedTuple):
    """What a file's place says about it."""

    name: str
    folders: str  # those between the added one and the file
    collection: str
    version: str | None
    component: str


@dataclass(slots=True)
class Analysed:
    """A document that is ready to store. Nothing in it depends on where its file lies."""

    file_type: str
    chunks: list[Chunk] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    words: str = ""  # the distinct ones of its chunks, between spaces: a list is slow to pickle
    camel_parts: dict[str, str] = field(default_factory=dict)
    word_count: int = 0
    language: str | None = None
    title: str = ""
    aliases: list[str] = field(default_factory=list)
    author: str = ""
    subject: str = ""
    keywords: str = ""
    topic: str | None = None
    attachments: list[str] = field(default_factory=list)
    pages: int | None = None
    created: int | None = None
    header_date: str | None = None  # these three as YYYY-MM-DD
    text_date: str | None = None
    metadata_date: str | None = None
    lines: LineSummary = LineSummary()  # noqa: RUF009 - it is a tuple
    envelope: Envelope | None = None
    standing: Standing | None = None
    properties: list[tuple[str, str]] = field(default_factory=list)  # fields of `custom_facets`, and values
    occurrences: list[str] = field(default_factory=list)  # as YYYY-MM-DD
    skipped: dict[str, int] = field(default_factory=dict)  # attachments, by rule
    pictures: list[bytes] = field(default_factory=list)  # the digests of those that are for OCR
    # Only for a record, or a member of an archive:
    member: str | None = None
    is_record: bool = False
    size: int | None = None
    modified: int | None = None
    content_hash: str | None = None
    member_key: str | None = None


class PictureText(NamedTuple):
    """A row of `pictures`; the schema explains the columns."""

    digest: bytes
    pixels: bytes | None
    engine: str
    text: str


class Recognised(NamedTuple):
    """What OCR has made of one stored document."""

    texts: list[tuple[str | None, int | None, str | None, str]]  # attachment, page, its label, and the text
    gaps: list[Gap]  # for the print that it could not read
