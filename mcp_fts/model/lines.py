"""Every line that matches a query."""

from dataclasses import dataclass
from decimal import Decimal

from mcp_fts.model.documents import Values
from mcp_fts.model.search import DocumentInfo, Filter, Quotation

MAX_CONTEXT = 20


@dataclass(frozen=True)
class LinesRequest:
    query: str  # what one line must hold
    within: str = ""  # a query that chooses the documents
    path: str = ""
    member: str = ""
    filters: tuple[Filter, ...] = ()
    exact: bool = False
    context: int = 0  # lines before and after
    offset: int = 0  # lines to pass over
    limit: int | None = None  # lines
    max_chars: int | None = None
    sum: str = ""  # "amount", or the name of a column
    group_by: str = ""  # "month", "year", "document", or the name of a column


@dataclass(frozen=True, slots=True)
class Line:
    quotation: Quotation
    header: str | None  # of its table
    caption: str | None
    values: Values
    # Its context, without the lines that match or that an earlier match has shown.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    is_header: bool = False
    is_incomplete: bool = False  # it is so long that some of its matches are cut off


@dataclass(frozen=True)
class DocumentLines:
    document: DocumentInfo
    copies: tuple[str, ...]  # identical files, whose lines are not counted again
    count: int  # of all its matching lines
    lines: list[Line]  # those on this page


@dataclass(frozen=True)
class Sum:
    group: str | None
    currency: str | None
    count: int
    sum: Decimal
    plus: Decimal
    minus: Decimal


@dataclass(frozen=True)
class Sums:
    by_group: list[Sum]  # and by currency
    in_all: list[Sum]  # for each currency, if it has several groups
    columns: list[str]  # that were added
    not_summed: int  # matching lines


@dataclass(frozen=True)
class FoundLines:
    total_lines: int
    total_documents: int
    offset: int
    next_offset: int | None
    documents: list[DocumentLines]
    without: list[DocumentInfo]  # chosen, but with no such line; may be only the first ones
    without_count: int
    notes: list[str]
    sums: Sums | None = None
