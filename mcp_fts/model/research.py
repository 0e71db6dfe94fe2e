"""What the research tools find. Times are seconds since 1970."""

from dataclasses import dataclass
from typing import Annotated, Literal

from mcp_fts.model.json import INLINE, Brief, Timestamp
from mcp_fts.model.research_options import DuplicateKind
from mcp_fts.model.search import DateSource, DocumentInfo, Hit, SearchRequest

GroupRelation = Literal["duplicates", "versions", "titles"]


@dataclass(frozen=True)
class Neighbour(Brief):
    document: Annotated[DocumentInfo, INLINE]
    score: float  # up to 1; it orders them
    overlap: float  # how much of the top terms' weight it shares
    cosine: float | None  # of the two documents' vectors
    shared_terms: list[str]  # the weightiest first
    identical: bool  # to the document that was asked about
    copies: list[str]  # identical files, which fold into it


@dataclass(frozen=True)
class Similar(Brief):
    document: Annotated[DocumentInfo, INLINE]
    terms: list[str]  # its top terms by tf-idf
    documents: list[Neighbour]


@dataclass(frozen=True)
class Duplicate(Brief):
    path: str
    member: str | None
    file_size: int
    date: str
    date_source: DateSource
    modified_date: Timestamp
    identical: bool  # in its bytes, to the first
    similarity: float | None  # of its text to that one's; None where only titles were compared


@dataclass(frozen=True)
class DuplicateGroup(Brief):
    relation: GroupRelation
    title: str
    keep: str | None  # of duplicates, the path of the first. Of versions and titles, the newest is first
    reason: str | None  # why that one
    wasted: int  # bytes of the others
    count: int
    documents: list[Duplicate]


@dataclass(frozen=True)
class Duplicates(Brief):
    kind: DuplicateKind
    threshold: float | None
    compared: int  # documents
    total: int  # groups
    wasted: int  # bytes, in all of them
    series: int  # documents that are in no group, since they differ from their like in dates or amounts
    groups: list[DuplicateGroup]  # the most wasteful first; may be only the first ones


@dataclass(frozen=True)
class Placed(Brief):
    document: Annotated[DocumentInfo, INLINE]
    ranks: list[int | None]  # in each query's result


@dataclass(frozen=True)
class Side(Brief):
    query: str
    options: str | None  # those in which the compared searches differ
    total: int
    partial: bool  # no document has all its words
    only_count: int  # documents that no other query finds
    only: list[Placed]  # the best of them


@dataclass(frozen=True)
class Comparison(Brief):
    queries: list[Side]
    common: int  # documents that all find
    changes: list[Placed]  # leading documents that several find, at different ranks


@dataclass(frozen=True)
class Clause:
    """A part of a query to build. Its texts are never read as syntax, unless `type` says so."""

    texts: tuple[str, ...] = ()  # several are alternatives
    type: str = "text"
    occur: str = "must"
    field: str | None = None
    distance: int | None = None  # words among a phrase's, or edits of a fuzzy word
    boost: float = 1.0
    start: str | None = None  # `from` and `to` on the wire
    end: str | None = None


@dataclass(frozen=True)
class SavedSearch:
    name: str
    request: SearchRequest
    last_run: Timestamp
    total: int  # of what it found then, the documents that are still indexed


@dataclass(frozen=True)
class News(Brief):
    """What a saved search finds that it did not when it last ran."""

    name: str
    query: str
    last_run: Timestamp
    total: int
    partial: bool
    new_count: int
    changed_count: int
    new: list[Hit]  # the best of them
    changed: list[Hit]


@dataclass(frozen=True)
class HistoryEntry(Brief):
    """A search, or else a document that was opened."""

    time: Timestamp
    query: str | None
    filters: str | None
    total: int | None
    seconds: float | None
    path: str | None
    member: str | None


@dataclass(frozen=True)
class History(Brief):
    recording: bool
    searches: int
    opened: int
    frequent: list[tuple[str, int]]  # queries that were asked more than once, and how often
    entries: list[HistoryEntry]  # newest first; may be only the first ones
    cleared: bool | None = None


@dataclass(frozen=True)
class Version(Brief):
    number: int
    modified_date: Timestamp
    length: int  # characters
    added: int  # lines or sentences, on the way to the next version
    removed: int


@dataclass(frozen=True)
class Change(Brief):
    action: Literal["added", "removed"]
    text: str


@dataclass(frozen=True)
class Versions:
    document: Annotated[DocumentInfo, INLINE]
    recording: bool
    bound: str
    versions: list[Version]  # the earlier ones, oldest first
    version: int | None  # the one of which these are the text, and the changes on the way to the next
    text: str
    changes: list[Change]
    next_offset: int | None = None  # in the text, or else in the changes


@dataclass(frozen=True)
class Extent(Brief):
    time: Timestamp
    documents: int
    source_size: int  # bytes of the files
    size: int  # bytes of the index


@dataclass(frozen=True)
class QueryTimes(Brief):
    day: str
    searches: int
    empty: int  # those that found nothing
    median_ms: float
    slowest_ms: float


@dataclass(frozen=True)
class Trends:
    growth: list[Extent]  # oldest first; the last is the present
    query_times: list[QueryTimes] | None  # None while history is off


@dataclass(frozen=True)
class SavedList(Brief):
    count: int
    searches: list[SavedSearch]


@dataclass(frozen=True)
class SearchSaved:
    saved: str
    search: Annotated[SavedSearch, INLINE]


@dataclass(frozen=True)
class SearchDeleted:
    deleted: str
    search: Annotated[SavedSearch, INLINE]


@dataclass(frozen=True)
class SavedRuns:
    searches: list[News]
