"""A document as it is shown to the user: a page's picture with boxes, and where a quote stands."""

from dataclasses import dataclass
from typing import Literal

from mcp_fts.model.catalog import Excerpt
from mcp_fts.model.search import DocumentInfo, Quotation

# How a quote stands in a document:
# - exact: word for word
# - abridged: in parts, with other text between them
# - distorted: without a negation, or a figure's sign, that stands beside or between its words
# - differs: not at all, but something like it does
# - absent: not at all
Verdict = Literal["exact", "abridged", "distorted", "differs", "absent"]


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle on a picture, in fractions of its width and height, from its top left corner."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class BoxedPage:
    """A page's picture, and the boxes to lay over it. A scan without a text layer has none."""

    page: int
    pages: int  # of the whole file
    image: str  # a `data:` URL
    width: int  # pixels
    height: int
    boxes: list[Box]


@dataclass(frozen=True)
class Source:
    """How a quote stands in a document. Without a quote there is no `verdict`."""

    document: DocumentInfo
    verdict: Verdict | None
    asked_page: int | None
    pages: list[int]  # of the quote or the nearest wording; else the one asked for, if it has text
    found: Quotation | None  # its place, and what the document says there
    left_out: list[str]  # by an abridged or distorted quote
    has_label: bool = False  # whether a row is quoted under its table's caption or header


@dataclass(frozen=True)
class ShownSource:
    """One page of a source, for the user to look at."""

    source: Source
    turns: int  # how many pages there are to show
    page: int | None
    picture: BoxedPage | None
    no_picture: str | None  # why a PDF or an image could not be drawn
    text: Excerpt | None  # with the quote as its highlights, unless the picture has boxes
    is_whole_page: bool  # whether that text is
