"""A document as the index has it: its chunks, their spans, and its gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise
from typing import Literal, NamedTuple

# A chunk's id is `document_id << CHUNK_BITS | number`, which gives its document without a join.
CHUNK_BITS = 16

# A series' days are stored up to here, and one more if it goes on. An unchanged event is never read again,
# so a horizon that moved with the day of reading would differ by event, and draw near unnoticed.
HORIZON = "2045-12-31"

HEADING_SEPARATOR = " > "
CELL_SEPARATOR = " | "

SpanKind = Literal["heading", "code", "header", "row", "entry", "message", "datum"]
# Why text is not part of what a reader sees at first sight.
Role = Literal[
    "comment", "speaker note", "hidden sheet", "hidden row", "hidden slide", "covered text", "other branch"
]
# Why a document may not count as it reads: a mail that was never sent, or an event that was called off.
Standing = Literal["draft", "spam", "trash", "cancelled"]
SET_BACK: tuple[Standing, ...] = ("draft", "spam", "trash")  # these rank after all other documents


SPOKEN_TYPES = ("chat", "transcript")  # the file types that consist of messages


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


@dataclass(frozen=True, slots=True)
class Envelope:
    """Between whom a mail went, and what ties it to its conversation. A chat's speakers are its senders."""

    sender: str = ""
    recipients: str = ""
    message_ids: tuple[tuple[int, str], ...] = ()  # as the table of that name has them
    delivered: bool = False  # a server has passed it on, so it is no draft


class Columns(NamedTuple):
    """What the rows of one table are shown under."""

    names: tuple[str, ...] = ()  # empty if no header is known; of several header rows, each column's together
    caption: str = ""  # with the unit of its figures
    amounts: tuple[int, ...] = ()  # the columns that give a row's amount: one, or those of debits and credits
    is_ambiguous: bool = False  # any of `amounts` could be meant, so its rows have none

    @property
    def header(self) -> str:
        return CELL_SEPARATOR.join(self.names).strip()


# A line that sums others, states a balance, carries one over to the next page, or was cancelled.
Tally = Literal["total", "balance", "carried", "void"]


class Values(NamedTuple):
    """What a line states."""

    day: str | None = None  # YYYY-MM-DD
    amount: Decimal | None = None  # a debit is negative
    currency: str | None = None  # its ISO code
    tally: Tally | None = None


class LineSummary(NamedTuple):
    """What is stored about all the lines of a document. The migration `0011_bookings` has the meanings."""

    first_day: str | None = None
    last_day: str | None = None
    currency: str | None = None
    doubt: str | None = None


class Span(NamedTuple):
    """A stretch of stored text that is more than prose. A row, entry or message is one line of a reply."""

    start: int
    end: int
    kind: SpanKind
    # From `start`: where the bar after each cell of a row stands, or where a message's time and label end.
    bars: Sequence[int] = ()
    table: Columns | None = None
    values: Values | None = None
    row: int | None = None  # its number in a workbook's sheet

    def moved(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, *self[2:])

    def speaker(self, text: str) -> str:
        """Return who says a message in the text to which the span belongs. A notice has no speaker."""
        time_end, label_end = self.bars or (0, 0)
        return text[self.start + time_end : self.start + label_end].strip(" :")

    def cells(self, text: str) -> list[str]:
        """Return the cells of a row in the text to which the span belongs. A booking may go on below them."""
        row = text[self.start : self.end].partition("\n")[0]
        return [row[left + 1 : right].strip() for left, right in pairwise((-1, *self.bars, len(row)))]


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
    role: Role | None = None
    role_detail: str | None = None
    spans: str | None = None  # as `document/spans.py` stores them; None for plain prose
    day: str | None = None  # of the dated heading under which it starts
    chart: bool = False  # its page is mostly charts or pictures
    overleaf: int | None = None  # from this offset on, it is part of a list or table that goes on overleaf
    attachment_type: str | None = None  # its file type
