"""What all chats and transcripts share: a message reads `time speaker: text`, and its speaker is a sender."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from mcp_fts.document.blocks import Document, Message, Section, Settled
from mcp_fts.extract.clean.secrets import without_keys
from mcp_fts.model.documents import Envelope
from mcp_fts.text import sentences
from mcp_fts.text.markup import code_blocks

_LONGEST = 1200  # characters, so that a message fits a chunk and `find_lines` shows all of it
_BOUNDARIES = [re.compile(it) for it in (r"\n\s*?\n(?=\S)", r"\n", sentences.BOUNDARY, " ")]  # the best first


class Said(NamedTuple):
    """A message of a chat."""

    moment: datetime | None  # in local time
    speaker: str  # empty for a notice of the service
    text: str


def chat(title: str, day: date | None, said: Sequence[Said]) -> Document:
    """Return a chat of this day. If it has messages of other days too, all show theirs."""
    shows_days = any(it.moment and it.moment.date() != day for it in said)
    found = document([Section(blocks(said, shows_days=shows_days))], "chat", (it.speaker for it in said))
    found.title, found.issued = title, day
    return found


def document(sections: list[Section], file_type: str, speakers: Iterable[str]) -> Document:
    """Return a document whose speakers are its authors and its senders."""
    names = ", ".join(filter(None, map(_name, dict.fromkeys(speakers))))
    return Document(sections, file_type, author=names, envelope=Envelope(names) if names else None)


def blocks(said: Iterable[Said], *, shows_days: bool) -> list[Settled]:
    """Return the messages of a chat as blocks."""
    found: list[Settled] = []
    for moment, speaker, text in said:
        time = moment.strftime("%Y-%m-%d %H:%M" if shows_days else "%H:%M") if moment else ""
        found += labelled(time, speaker, text, moment.date() if moment else None)
    return found


def labelled(time: str, speaker: str, text: str, day: date | None = None) -> Iterator[Message]:
    """Yield a message under its time and speaker. A long one comes in parts, each of which names both."""
    speaker = _name(speaker)
    label = " ".join(filter(None, [time, speaker and f"{speaker}:"]))
    text = without_keys(text.strip().replace("\r\n", "\n").replace("\r", "\n"))  # while a key is in one piece
    for number, part in enumerate(_parts(text)):
        lead = f"{label} …" if number else label
        gap = "\n" if part.startswith(("```", "~~~", "|", " ")) else " "
        yield Message(f"{lead}{gap}{part}".strip(), "\n", day, time, has_speaker=bool(speaker))


def _name(speaker: str) -> str:
    """Return a name without colons, as the first one ends a message's label."""
    return " ".join(speaker.replace(":", " ").split())


def _parts(text: str) -> Iterator[str]:
    """Yield a text in parts that are short enough. A listing that is cut has its fences in each."""
    listings = list(code_blocks(text))[::-1]
    start, reopened = 0, ""
    while len(text) - start > _LONGEST:
        end = _cut(text, start)
        while listings and listings[-1][1] <= end:
            listings.pop()
        fence = ""
        if listings and (opening := listings[-1][0]) < end:
            if opening > start:
                end = opening
            else:
                fence = text[opening : listings[-1][1]].rpartition("\n")[2].strip()
        if part := text[start:end].rstrip():
            yield f"{reopened}{part}\n{fence}".rstrip()
        start, reopened = end, fence and f"{fence}\n"
    yield reopened + text[start:]


def _cut(text: str, start: int) -> int:
    """Return where the part from `start` ends: at the last of the best boundaries that leave it half full."""
    for boundary in _BOUNDARIES:
        if ends := [it.end() for it in boundary.finditer(text, start + _LONGEST // 2, start + _LONGEST)]:
            return ends[-1]
    return start + _LONGEST
