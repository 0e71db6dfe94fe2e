"""What operations return, where that is more than one of the other data types."""

from dataclasses import dataclass
from typing import Annotated, Self

from mcp_fts.model.catalog import BackupInfo, Copies, Excerpt, Sources, Statistics, Unread
from mcp_fts.model.crawl import Progress, Report, Unreachable
from mcp_fts.model.json import INLINE, Brief
from mcp_fts.model.research_profile import Profile
from mcp_fts.model.search import FacetCount, SearchRequest, SearchResult

_LONGEST_ERROR = 500  # characters, in one part of several


@dataclass(frozen=True)
class SearchReply:
    request: SearchRequest
    result: SearchResult
    fields: tuple[str, ...] = ()  # to show; empty is the usual ones
    facets: tuple[str, ...] = ()  # named by the caller, so shown whatever they hold
    offsets: bool = False


@dataclass(frozen=True)
class QueryPart(Brief):
    query: str
    reply: Annotated[SearchReply | Profile | None, INLINE] = None
    error: str | None = None

    @classmethod
    def failed(cls, query: str, error: Exception) -> Self:
        return cls(query[:150], error=str(error)[:_LONGEST_ERROR])


@dataclass(frozen=True)
class Searches:
    results: list[QueryPart]


@dataclass(frozen=True)
class DocumentPart(Brief):
    path: str
    reply: Annotated[Excerpt | None, INLINE] = None
    error: str | None = None

    @classmethod
    def failed(cls, path: str, error: Exception) -> Self:
        return cls(path[:150], error=str(error)[:_LONGEST_ERROR])


@dataclass(frozen=True)
class Excerpts:
    documents: list[DocumentPart]


@dataclass(frozen=True)
class SourceList:
    sources: Annotated[Sources, INLINE]
    indexing: Progress


@dataclass(frozen=True)
class UnreadList:
    unread: list[Unread]
    next_offset: int | None
    unreachable: list[Unreachable]  # on the first page


@dataclass(frozen=True)
class Terms:
    field: str
    prefix: str
    terms: list[FacetCount]


@dataclass(frozen=True)
class Status:
    statistics: Annotated[Statistics, INLINE]
    indexing: Progress
    index: str
    home: str
    semantic_model: str | None  # None while semantic search is off


@dataclass(frozen=True)
class Opened:
    path: str
    member: str | None
    in_folder: bool  # it was only shown there, as it could run or is inside this file


@dataclass(frozen=True)
class JobReply:
    report: Report | None  # None while the job goes on


@dataclass(frozen=True)
class Synced(JobReply):
    indexing: Progress
    added: str | None
    unreachable: list[Unreachable]  # the report's `offline`, with the reasons


@dataclass(frozen=True)
class UnderWay(JobReply):
    """A backup, restore or optimisation that goes on."""

    upkeep: str


@dataclass(frozen=True)
class Forgotten(JobReply):
    paths: tuple[str, ...]  # none for a purge
    copies: Copies


@dataclass(frozen=True)
class PurgePreview:
    documents: int
    folders: list[str]
    copies: Copies
    forgets_removals: bool = False  # never; programs written for 0.2.0 may read the key


@dataclass(frozen=True)
class BackupList:
    total: int
    folder: str
    backups: list[BackupInfo]  # newest first; may be only the first ones


@dataclass(frozen=True)
class Optimized:
    before: int  # bytes on disk
    after: int


@dataclass(frozen=True)
class Checked:
    sound: bool = True


@dataclass(frozen=True)
class BuiltQuery:
    query: str


@dataclass(frozen=True)
class Exported:
    path: str
    what: str
