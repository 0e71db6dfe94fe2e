"""A search, and its answer. Times are seconds since 1970."""

from dataclasses import dataclass, field
from typing import Literal

from mcp_fts.model.documents import Role, Standing

Match = Literal["auto", "all", "any"]
Mode = Literal["auto", "keyword", "semantic", "hybrid"]  # auto: hybrid where there are vectors
SortBy = Literal["score", "date", "modified_date", "created_date", "file_size"]
SortOrder = Literal["desc", "asc"]
DateSource = Literal["header", "text", "name", "metadata", "file"]
SAVING_DATES = ("metadata", "file")  # these tell only when a file was saved or copied
Value = str | int | float

MAX_PAGE_SIZE = 100
MAX_PASSAGES = 20
BEST_PAGES = 5


@dataclass(frozen=True)
class Filter:
    """A filter as the user gave it; `query.filters` checks and types it."""

    field: str
    operator: str = "eq"
    value: Value | None = None
    values: tuple[Value, ...] = ()
    start: Value | None = None  # `from` and `to` on the wire
    end: Value | None = None


@dataclass(frozen=True)
class SearchRequest:
    query: str = ""
    match: Match = "auto"
    exact: bool = False
    filters: tuple[Filter, ...] = ()
    sort_by: SortBy = "score"
    sort_order: SortOrder = "desc"
    page: int = 1
    page_size: int = 10
    passages: int = 2  # the most for each document
    facets: tuple[str, ...] | None = None  # the fields to count; None is all of them
    mode: Mode = "auto"
    by_confidence: bool = False  # hits that are far behind the first get no passages


@dataclass(frozen=True, slots=True)
class Quotation:
    """Text of a document, with its place and some words marked."""

    chunk_id: int
    text: str
    highlights: tuple[tuple[int, int], ...]  # start and end in `text`, in order
    heading: str
    page: int | None
    page_label: str | None
    line: int | None  # of a passage, that of its first match
    attachment: str | None
    ocr: bool = field(default=False, kw_only=True)
    quoted: bool = field(default=False, kw_only=True)  # from an earlier mail
    role: Role | None = field(default=None, kw_only=True)
    role_detail: str | None = field(default=None, kw_only=True)
    chart: bool = field(default=False, kw_only=True)  # its page is mostly charts or pictures
    overleaf: bool = field(default=False, kw_only=True)  # it shows a list or table that goes on overleaf
    attachment_type: str | None = field(default=None, kw_only=True)  # its file type
    row: int | None = field(
        default=None, kw_only=True
    )  # in its sheet: the first that it shows below a header


@dataclass(frozen=True, slots=True)
class Passage(Quotation):
    score: float
    score_parts: dict[str, float]  # they add up to `score`
    matched_terms: tuple[str, ...]  # as the document spells them
    term_coverage: float  # the share of the query's terms that the passage holds
    position: float  # 0 at the document's start, 1 at its end

    def marked(self, before: str = "**", after: str = "**") -> str:
        pieces, done = [], 0
        for start, end in self.highlights:
            pieces += [self.text[done:start], before, self.text[start:end], after]
            done = end
        return "".join(pieces) + self.text[done:]


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """What the index knows about a document, beside its text."""

    id: int
    path: str
    member: str | None
    title: str
    author: str | None
    language: str | None
    file_type: str
    collection: str
    version: str | None
    file_size: int
    content_hash: str | None
    created_date: int | None
    modified_date: int
    indexed_date: int
    pages: int | None
    length: int  # characters of text
    offline: bool  # its folder cannot be reached now
    stale: str | None  # why the file cannot be read now; the text is the last that could be
    unread: str | None  # why some or all of its text is missing
    file_extension: str | None = None  # a member of an archive has its own
    date: str = ""  # the day that it bears, as YYYY-MM-DD
    date_source: DateSource = "file"
    ocr: bool = False  # some of its text was read from a picture
    currency: str | None = None  # that nearly all its amounts name
    doubt: str | None = None  # why a sum of its bookings may be wrong
    standing: Standing | None = None
    has_further_days: bool = False  # it recurs or lasts for several, and `date` is only the first
    days: tuple[str, ...] = ()  # the first few of them in the period that was asked for
    day_count: int = 0  # of all in that period

    @property
    def age_order(self) -> tuple[str, int]:
        """Of one day's mails, the time of sending decides."""
        return self.date, self.created_date or 0

    @property
    def name(self) -> str:
        return " > ".join(filter(None, (self.path, self.member)))


@dataclass(frozen=True, slots=True)
class Hit:
    document: DocumentInfo
    score: float
    score_parts: dict[str, float]  # they add up to `score`
    passages: tuple[Passage, ...]
    missing_terms: tuple[str, ...] = ()  # not empty for a partial match
    copies: tuple[str, ...] = ()  # paths of identical files that match too
    # In a semantic or hybrid search, each from 0 to 1; `score` is their weighted mean.
    keyword_score: float | None = None
    semantic_score: float | None = None
    semantic_only: bool = False  # it has none of the query's words
    more_matches: bool = False  # than its passages show
    properties: dict[str, list[str]] = field(default_factory=dict)  # those that the search tests
    folded_messages: int = 0  # further matching mails of its conversation, which are no hits of their own
    best_pages: tuple[int, ...] = ()  # further ones that match well, best first

    @property
    def ocr(self) -> bool:
        return any(each.ocr for each in self.passages) if self.passages else self.document.ocr


@dataclass(frozen=True, slots=True)
class FacetCount:
    value: str
    count: int


@dataclass(frozen=True, slots=True)
class ActiveFilter:
    field: str
    operator: str
    value: str
    match_count: int  # of the query's documents, how many this filter alone passes


@dataclass(frozen=True, slots=True)
class Correction:
    """A word of the query that occurs nowhere, and the nearest one that does."""

    word: str
    suggestion: str


@dataclass(frozen=True)
class SearchResult:
    total: int
    page: int
    more: bool  # whether there is a next page
    hits: list[Hit]
    facets: dict[str, list[FacetCount]] = field(default_factory=dict)  # commonest first
    active_filters: list[ActiveFilter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mode: Mode = "keyword"  # the one that was used, so never auto
    uncounted: int = 0  # so many of the last hits are partial matches that `total` leaves out
    far_behind: int = 0  # so many of the hits before those have no passages, as `by_confidence` asks
    corrections: tuple[Correction, ...] = ()
