"""A document as data: sections of blocks. The stored text is one view of it, which `writer.py` makes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple

from mcp_fts.model.documents import CELL_SEPARATOR, Envelope, Gap, Role, Standing


@dataclass(slots=True)
class Text:
    """A block that is a run of text, of any number of lines."""

    text: str
    end: str = "\n\n"  # what parts it from the next block; in a plain file, whatever the file has there


@dataclass(slots=True)
class Paragraph(Text):
    """Prose, or any text of which no more is known."""


@dataclass(slots=True)
class Item(Text):
    """A paragraph of a list."""


@dataclass(slots=True)
class Caption(Text):
    """The title or unit of the table that follows."""


@dataclass(slots=True)
class Code(Text):
    """A listing, with its fences."""


@dataclass(slots=True)
class Entry(Text):
    """A booking, message or other record, which is counted and shown whole."""

    day: date | None = None  # its own, where its reader knows it


@dataclass(slots=True)
class Message(Entry):
    """What somebody said. Its text opens with a label: its time, and its speaker before a colon."""

    time: str = ""  # as the label has it
    has_speaker: bool = False


@dataclass(slots=True)
class Datum(Text):
    """A record of a JSON or XML file as it is written. No passage runs from one into the next."""


@dataclass(slots=True)
class Heading(Text):
    level: int = 1  # smaller is further out
    title: str = ""  # as it is cited, where that is not its text


@dataclass(slots=True)
class Row:
    cells: list[str]
    is_emphasised: bool = False  # it is set off as a header is: bold, shaded, or of `th` cells
    is_hidden: bool = False
    asides: Sequence["Block"] = ()  # its notes and nested tables, which follow it
    blank_lines: int = 0  # the empty rows after it, which may end its table
    inner_lines: int = 0  # further lines that it takes up in a plain file: a cell's own, or a rule
    number: int | None = None  # in its sheet, from 1

    @property
    def text(self) -> str:
        text = CELL_SEPARATOR.join(self.cells)
        return text if self.cells and self.cells[0] else text[1:]

    @property
    def end(self) -> str:
        return "\n" * (1 + self.inner_lines + self.blank_lines)


class Merge(NamedTuple):
    """A cell that covers others, which are empty in their rows."""

    row: int
    column: int
    rows: int
    columns: int


@dataclass(slots=True)
class Table:
    """Cells as a file has them. A sheet is one, although it may hold several tables and their titles."""

    rows: list[Row]
    header_rows: int | None = None  # None where the file does not say
    caption: str = ""
    merges: Sequence[Merge] = ()
    is_data: bool = False  # of a workbook or a CSV file, which hardly ever lacks a header
    keeps_lines: bool = False  # each of its rows stays on the line that it has in the file
    is_single: bool = False  # its reader saw where it ends, so no second table begins in it


@dataclass(slots=True)
class Header:
    """A table's header rows, and for each column the cells that name it, as (row, column)."""

    rows: Sequence[Row] = ()
    sources: Sequence[Sequence[tuple[int, int]]] = ()

    def names(self) -> tuple[str, ...]:
        columns = ((self.rows[row].cells[column] for row, column in cells) for cells in self.sources)
        return tuple(" ".join(names) for names in columns)


@dataclass(slots=True)
class Grid:
    """Rows whose columns and header are settled. The parts of an interrupted table share their `header`."""

    rows: list[Row]
    header: Header
    header_rows: int = 0  # so many of these rows are the header's own
    end: str = "\n"

    @property
    def text(self) -> str:
        return "".join([row.text + row.end for row in self.rows])


@dataclass(slots=True)
class Aside:
    """Blocks with a role, such as a comment."""

    role: Role
    blocks: Sequence["Block"]
    detail: str | None = None  # such as "by Kassenprüfung on B2"


Block = Text | Table | Aside  # what a reader gives
Settled = Text | Grid  # what a section holds


@dataclass(slots=True)
class Section:
    """Blocks with one place. A heading's own block is the first of its section."""

    blocks: list[Settled]
    heading: tuple[str, ...] = ()  # outermost first
    page: int | None = None  # PDF page, slide or sheet, from 1
    page_label: str | None = None  # as printed, where that differs from `page`
    line: int | None = None  # of the text's start, where the text keeps the file's own lines
    attachment: str | None = None
    attachment_type: str | None = None  # its file type
    navigation: bool = False  # its reader saw that it is mostly links
    ocr: bool = False  # it was read from a picture, so a figure may be misread
    quoted: bool = False  # the words of an earlier mail, and not the sender's own
    role: Role | None = None
    role_detail: str | None = None
    chart: bool = False  # its page is mostly charts or pictures
    overleaf: int | None = None  # the block that starts a list or table which goes on overleaf
    decimal_point: str | None = None  # of its figures, where its reader wrote them

    @classmethod
    def verbatim(
        cls, text: str, heading: tuple[str, ...] = (), page: int | None = None, **place: Any
    ) -> "Section":
        """Return a section of text in which nothing is recognised, such as source code."""
        return cls([Paragraph(text, "")], heading, page, **place)

    @property
    def text(self) -> str:
        return "".join([block.text + block.end for block in self.blocks])

    @property
    def size(self) -> int:
        """About how many characters it has."""
        return sum(map(len, self.texts()))

    def texts(self) -> list[str]:
        """Return the text of each block or, of a table, of each cell."""
        texts = []
        for block in self.blocks:
            if isinstance(block, Grid):
                for row in block.rows:
                    texts += row.cells
            else:
                texts.append(block.text)
        return texts

    def rewrite(self, change: Callable[[str], str]) -> None:
        """Pass all its texts, one to a line, through a function that keeps the number of lines."""
        if (changed := change(whole := "\n".join(self.texts()))) != whole:
            self.set_texts(changed)

    def set_texts(self, joined: str) -> None:
        """Replace its texts by these, which are joined by line breaks and have as many lines each."""
        counts, lines = [text.count("\n") + 1 for text in self.texts()], iter(joined.split("\n"))
        new = iter([joined] if len(counts) == 1 else ["\n".join(islice(lines, count)) for count in counts])
        for block in self.blocks:
            if isinstance(block, Grid):
                for row in block.rows:
                    row.cells = list(islice(new, len(row.cells)))
            else:
                block.text = next(new)

    def parted(self, parts: Iterable[tuple[list[Settled], dict[str, Any]]]) -> Iterator["Section"]:
        """Yield a section for each run of its blocks, with the changes to its place and its own line."""
        line = self.line
        for blocks, changes in parts:
            if blocks:
                yield (part := replace(self, blocks=blocks, line=line, **changes))
                line = line and line + part.text.count("\n")


@dataclass(slots=True)
class Document:
    """A file, a record of a mailbox, calendar or export, or a member of an archive, as read."""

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
    standing: Standing | None = None
    aliases: Sequence[str] = ()  # further titles, by which it is found and not shown
    tags: Sequence[str] = ()  # a note's tags or a mail's labels, as `Garten/Wasser`
    properties: Sequence[tuple[str, str]] = ()  # names and values; a list has a pair for each item
    occurrences: Sequence[date] = ()  # further days of an event that recurs or lasts for several
    gaps: list[Gap] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # attachments, by rule
    # Only for a record, or a member of an archive:
    member: str | None = None  # unique in its file
    is_record: bool = False  # so the last part of `member` is no file's name
    size: int | None = None
    modified: datetime | None = None
    content_hash: str | None = None  # SHA-256 of its bytes, in hex
    member_key: str | None = None  # differs whenever reading it would give something else

    @property
    def characters(self) -> int:
        return sum(section.size for section in self.sections)
