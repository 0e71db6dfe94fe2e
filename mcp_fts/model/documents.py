"""A document on its way into the index: as a reader gives it, and cut into chunks."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

# A chunk's id is `document_id << CHUNK_BITS | number`, which gives its document without a join.
CHUNK_BITS = 16

HEADING_SEPARATOR = " > "


def id_range(document: int) -> tuple[int, int]:
    """The lowest and the highest id that a document's chunks can have."""
    return document << CHUNK_BITS, (document + 1 << CHUNK_BITS) - 1


def innermost(heading: str) -> str:
    """The last heading of a path."""
    return heading.rpartition(HEADING_SEPARATOR)[2]


def last_name(path: str) -> str:
    """Of a file or member, whose path may be of any operating system."""
    return path.replace("\\", "/").rpartition("/")[2]


class Reason(StrEnum):
    """Why text is missing from the index."""

    PASSWORD = "password"
    DAMAGED = "damaged"
    TOO_LARGE = "too large"
    NEEDS_OCR = "needs OCR"
    ILLEGIBLE = "hard to read"  # OCR has tried
    NO_TEXT = "no text found"
    UNSUPPORTED = "unsupported"
    NO_PERMISSION = "no permission"
    IN_CLOUD = "only in the cloud"


@dataclass(frozen=True, slots=True)
class Gap:
    """Text that could not be read."""

    reason: Reason
    detail: str  # a plain sentence or two: what is wrong, and what would help
    part: str | None = None  # such as an attachment's name or "pages 3-5"; None is the whole document


@dataclass(slots=True)
class Section:
    """A run of text with one location. A heading's own line is the start of its section's text."""

    text: str
    heading: tuple[str, ...] = ()  # outermost first
    page: int | None = None  # PDF page, slide or sheet, from 1
    page_label: str | None = None  # as printed, where that differs from `page`
    line: int | None = None  # of the text's start, where the text keeps the file's own lines
    attachment: str | None = None
    navigation: bool = False  # its reader saw that it is mostly links
    ocr: bool = False  # it was read from a picture, so a figure may be misread
    quoted: bool = False  # the words of an earlier mail, and not the sender's own


@dataclass(frozen=True, slots=True)
class Envelope:
    """Between whom a mail went, and what ties it to its conversation."""

    sender: str = ""
    recipients: str = ""
    message_ids: tuple[tuple[int, str], ...] = ()  # as the table of that name has them


@dataclass(slots=True)
class Document:
    """A file, a message of a mailbox or a member of an archive, as read."""

    sections: list[Section] = field(default_factory=list)
    file_type: str = ""  # the facet's value, such as "pdf", "spreadsheet" or "email"
    title: str = ""
    author: str = ""
    subject: str = ""
    keywords: str = ""
    created: datetime | None = None  # without a zone, it is local time
    saved: datetime | None = None  # last, as it says itself
    issued: date | None = None  # the day that a header gives it
    language: str | None = None  # if its reader knows better than its text would tell
    envelope: Envelope | None = None
    gaps: list[Gap] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # attachments, by rule
    # Only for a part of a mailbox or archive:
    member: str | None = None  # unique in its file
    size: int | None = None
    modified: datetime | None = None
    content_hash: str | None = None  # SHA-256 of its bytes, in hex
    member_key: str | None = None  # differs whenever reading it would give something else


class Chunk(NamedTuple):
    """The unit that is ranked and cited.

    Where running text is cut, `text` goes on into the next chunk, so that a phrase across the cut is
    found. The first `length` characters are the chunk's own, and those of all chunks are the document.
    """

    text: str
    length: int
    start: int  # characters of the document before it
    heading: str  # the path, joined by HEADING_SEPARATOR
    page: int | None
    page_label: str | None
    line: int | None
    attachment: str | None
    header: str | None = None  # of the table that it starts in, if that row is in an earlier chunk
    navigation: bool = False  # a table of contents, an index or a list of links
    ocr: bool = False
    quoted: bool = False
