"""What the index holds: a document's text, counts, sources and backups. Dates are seconds since 1970."""

from dataclasses import dataclass
from typing import Annotated

from mcp_fts.model.crawl import SkipCount, Unreachable
from mcp_fts.model.documents import Gap, Role, SpanKind
from mcp_fts.model.json import INLINE, Timestamp
from mcp_fts.model.search import DocumentInfo, FacetCount, Quotation


@dataclass(frozen=True, slots=True)
class ExcerptChunk:
    """A chunk's own text, or the part of it that fitted."""

    chunk_id: int
    text: str
    heading: str
    page: int | None
    page_label: str | None
    line: int | None  # of the text's start
    attachment: str | None
    ocr: bool = False
    quoted: bool = False
    role: Role | None = None
    role_detail: str | None = None
    chart: bool = False
    overleaf: bool = False
    attachment_type: str | None = None


@dataclass(frozen=True, slots=True)
class ExcerptTable:
    """Rows, in code points of the text. The first is the `header`, unless that stands further up."""

    start: int
    end: int
    header: str


@dataclass(frozen=True, slots=True)
class ExcerptSpan:
    """A heading, a block of code, a row, an entry or a message, in code points of the text."""

    start: int
    end: int
    kind: SpanKind
    bars: tuple[int, ...] = ()  # of a row: where the bar after each cell stands
    columns: tuple[str, ...] = ()  # and the names of its table's columns
    row: int | None = None  # and its number, in a workbook's sheet


@dataclass(frozen=True)
class Excerpt:
    """Text of one document or, for a mailbox or archive of which no member was named, its members.

    `offset`, `next_offset` and `total` count characters of what was asked for, or members.
    """

    path: str
    document: DocumentInfo | None  # None when members are listed
    pieces: tuple[ExcerptChunk, ...] = ()
    members: tuple[DocumentInfo, ...] = ()
    offset: int = 0
    next_offset: int | None = None  # the same request with this offset goes on; None at the end
    total: int = 0
    previous_chunk: int | None = None  # the chunks on either side of the pieces
    next_chunk: int | None = None
    gaps: tuple[Gap, ...] = ()  # what could not be read, and why
    notes: tuple[str, ...] = ()  # how the request was understood
    highlights: tuple[tuple[int, int], ...] = ()  # these three only on request
    tables: tuple[ExcerptTable, ...] = ()
    spans: tuple[ExcerptSpan, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Message:
    """A mail of a conversation."""

    document: Annotated[DocumentInfo, INLINE]
    sent: Timestamp | None
    text: str  # its headers and its own words
    cut: bool  # the text goes on


@dataclass(frozen=True)
class Thread:
    total: int
    next_offset: int | None
    notes: list[str]
    messages: list[Message]  # oldest first


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    heading: str
    level: int  # from 1
    chunk_id: int  # its first
    page: int | None
    page_label: str | None
    line: int | None
    attachment: str | None
    size: int  # characters, with all below it
    attachment_type: str | None = None


@dataclass(frozen=True)
class Outline:
    document: Annotated[DocumentInfo, INLINE]
    headings: list[OutlineEntry]
    total: int  # headings, at all levels
    next_offset: int | None
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Difference:
    """Paragraphs at one place, with the words marked that the other side lacks."""

    removed: list[Quotation]  # of the document that it is compared to
    added: list[Quotation]


@dataclass(frozen=True)
class Differences:
    document: Annotated[DocumentInfo, INLINE]
    compared_to: DocumentInfo
    total: int
    next_offset: int | None
    differences: list[Difference]


@dataclass(frozen=True)
class Picture:
    document: DocumentInfo
    page: int
    data: bytes
    mime_type: str


@dataclass(frozen=True, slots=True)
class Unread:
    """A document, or a part of one, whose text is missing."""

    path: str
    reason: str  # a `Reason`
    detail: str
    member: str | None
    part: str | None


@dataclass(frozen=True, slots=True)
class StaleFile:
    """A file that cannot be read now, and keeps its last text."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class FolderSummary:
    path: str
    documents: int
    unread: int  # documents of which some or all text is missing
    collection: str | None  # the user's name for all of it
    offline: str | None  # why it cannot be reached


@dataclass(frozen=True, slots=True)
class DateRange:
    earliest: Timestamp
    latest: Timestamp


@dataclass(frozen=True)
class Statistics:
    documents: int  # those that were read, wholly or in part
    chunks: int
    embedded: int  # chunks with a vector
    files: int
    words: int  # distinct ones
    size: int  # bytes of the index
    source_size: int  # bytes of the files
    languages: list[FacetCount]  # commonest first, like the other counts
    file_types: list[FacetCount]
    dates: dict[str, DateRange]  # for each date field that has values
    folders: list[FolderSummary]
    unread: list[Unread]  # may be only the first ones
    unread_count: int
    unread_reasons: list[FacetCount]
    stale: list[StaleFile]  # may be only the first ones
    stale_count: int
    skipped: list[SkipCount]
    unreachable: list[Unreachable]


@dataclass(frozen=True, slots=True)
class Collection:
    name: str
    documents: int
    versions: tuple[FacetCount, ...]  # newest first


@dataclass(frozen=True)
class Sources:
    folders: list[FolderSummary]
    collections: list[Collection]  # by name; the largest ones, if not all fit
    collection_count: int
    unread: list[Unread]  # may be only the first ones
    unread_count: int
    unread_reasons: list[FacetCount]
    unreachable: list[Unreachable]


@dataclass(frozen=True, slots=True)
class TreeEntry:
    name: str  # at depth 0, a whole path
    path: str
    depth: int
    is_folder: bool
    documents: int
    omitted: int = 0  # how many of a folder's own entries are not listed


@dataclass(frozen=True)
class Tree:
    collection: str
    documents: int
    entries: list[TreeEntry]  # each folder is followed by what it holds
    omitted: int  # files that are not listed


@dataclass(frozen=True, slots=True)
class BackupInfo:
    name: str
    path: str
    created: Timestamp
    size: int
    documents: int
    folders: tuple[str, ...]


@dataclass(frozen=True)
class Restored:
    """What a restore did, or would do."""

    backup: BackupInfo
    returned: tuple[str, ...]  # folders that the replaced index did not have
    dropped: tuple[str, ...]  # folders that only the replaced index had
    missing: tuple[str, ...]  # folders of the backup that this machine does not have now
    kept: str | None = None  # the file that holds the replaced index; None if there was none, or it was empty
    damaged: bool = False  # whether the replaced index was damaged, so that `kept` is its bytes and no backup
    # Paths that were removed since, and of which the backup holds text. None if that cannot be known.
    revived: tuple[str, ...] | None = ()
    withheld: tuple[str, ...] = ()  # like those, but not brought back: only the user may
    done: bool = False


@dataclass(frozen=True)
class Copies:
    """The files that this program wrote, and that still have text which the index has erased."""

    holding: tuple[str, ...] = ()  # backups
    possibly: tuple[str, ...] = ()  # backups and drafts that cannot be ruled out
    exports: tuple[str, ...] = ()  # all of them: they are not searched
