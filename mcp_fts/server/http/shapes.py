"""The shapes of the REST replies that are not simply the model's, for the OpenAPI description.

A field with a default may be absent. Dates are ISO 8601, in local time.
"""

from dataclasses import dataclass, field

from mcp_fts.model.catalog import Statistics
from mcp_fts.model.crawl import Progress, Report
from mcp_fts.model.documents import Gap
from mcp_fts.model.search import ActiveFilter, FacetCount, Mode


@dataclass(kw_only=True)
class _Place:
    chunk_id: int
    page: int | None = None
    page_label: str | None = None
    heading: str | None = None
    line: int | None = None
    attachment: str | None = None


@dataclass(kw_only=True)
class _Document:
    path: str
    member: str | None = None
    title: str | None = None
    author: str | None = None
    language: str | None = None
    file_name: str | None = None
    file_extension: str | None = None
    file_type: str | None = None
    collection: str | None = None
    version: str | None = None
    file_size: int | None = None
    pages: int | None = None
    content_hash: str | None = None
    created_date: str | None = None
    modified_date: str | None = None
    indexed_date: str | None = None
    offline: bool = False
    stale: str | None = None
    unread: str | None = None


@dataclass(kw_only=True)
class Passage(_Place):
    """Matches are in `**`. With `offsets`, `highlights` has their starts and ends, in code points."""

    text: str
    highlights: list[tuple[int, int]] = field(default_factory=list)
    score: float
    score_parts: dict[str, float]
    matched_terms: list[str]
    term_coverage: float
    position: float


@dataclass(kw_only=True)
class Hit(_Document):
    """A document that was found. `missing_terms` marks a partial match; `copies` are identical files."""

    score: float | None = None
    keyword_score: float | None = None
    semantic_score: float | None = None
    semantic_only: bool = False
    score_parts: dict[str, float] = field(default_factory=dict)
    missing_terms: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    copy_count: int = 0
    passages: list[Passage] = field(default_factory=list)


@dataclass(kw_only=True)
class Results:
    """One page of a search. `notes` say what could not be searched."""

    total: int
    page: int
    more: bool
    mode: Mode = "keyword"
    notes: list[str]
    documents: list[Hit]
    facets: dict[str, list[FacetCount]]
    active_filters: list[ActiveFilter]


@dataclass(kw_only=True)
class Chunk(_Place):
    """The next `length` code points of the text."""

    length: int


@dataclass(kw_only=True)
class _Part:
    offset: int
    next_offset: int | None
    total: int
    gaps: list[Gap]
    notes: list[str]


@dataclass(kw_only=True)
class Text(_Part, _Document):
    """A document's text, or part of it. `gaps` say what could not be read."""

    text: str
    chunks: list[Chunk]
    previous_chunk: int | None
    next_chunk: int | None


@dataclass
class Member:
    member: str
    title: str
    author: str
    modified_date: str | None


@dataclass(kw_only=True)
class Members(_Part):
    """The documents in an archive or mailbox."""

    path: str
    members: list[Member]


@dataclass
class Dates:
    earliest: str | None
    latest: str | None


@dataclass(frozen=True)
class Status(Statistics):
    dates: dict[str, Dates]  # type: ignore[assignment]
    indexing: Progress
    index: str
    home: str


@dataclass
class Reindexed:
    """`report` is null while the job goes on."""

    report: Report | None
    indexing: Progress


@dataclass
class Refusal:
    error: str
