"""The explanation of a search. `docs/profile.md` says how to read it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from mcp_fts.model.json import INLINE, Brief
from mcp_fts.model.search import DocumentInfo, Hit, Mode

Frequency = Literal["absent", "rare", "common", "very common"]
Status = Literal["ranked", "partial", "not matched", "not indexed"]


@dataclass(frozen=True)
class WordForm(Brief):
    word: str
    relation: str  # to what was typed
    documents: int


@dataclass(frozen=True)
class TermProfile(Brief):
    term: str  # as a query says it
    role: str
    documents: int
    frequency: Frequency
    form_count: int
    forms: list[WordForm]  # the closest first, then the commonest; may be only the first ones


@dataclass(frozen=True)
class FilterEffect(Brief):
    filter: str
    alone: int  # of the query's documents, how many it passes
    before: int  # how many the earlier filters left
    after: int


@dataclass(frozen=True)
class FacetCost(Brief):
    field: str
    values: int
    ms: float


@dataclass(frozen=True)
class Remedy(Brief):
    """A changed search that was tried, and found the document."""

    changes: list[str]  # to its filters and options
    query: str | None  # if that changes too
    rank: int
    total: int


@dataclass(frozen=True)
class Explanation(Brief):
    """What a search made of one document, and why."""

    status: Status
    reasons: list[str]
    document: Annotated[DocumentInfo | None, INLINE] = None
    rank: int | None = None
    score: float | None = None
    score_parts: dict[str, float] | None = None
    first: Hit | None = None  # the first hit, if that is another document
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Profile(Brief):
    query: str
    parsed: str
    mode: Mode  # the one that was used
    matching: str  # how many of the words a document needs
    ignored: list[str]  # stop words
    total: int
    indexed: int  # documents
    term_count: int
    terms: list[TermProfile]
    stages_ms: dict[str, float]
    advice: list[str]
    filters: list[FilterEffect] | None = None  # these three on request
    facets: list[FacetCost] | None = None
    documents: list[Hit] | None = None
    verdict: Explanation | None = None
