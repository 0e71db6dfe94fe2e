"""Arguments that are lists of objects: a query's clauses, and queries with their own options."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Clause
from mcp_fts.model.search import Filter, Match, Mode, SearchRequest, SortBy, SortOrder
from mcp_fts.render.markdown import encodable
from mcp_fts.server import arguments
from mcp_fts.server.arguments import Kind

_RENAMED = {"from": "start", "to": "end"}  # `from` cannot be a parameter's name
_SYNONYMS = {"value": "text", "term": "text", "slop": "distance", "edits": "distance"}


def _clause(
    *,
    text: str = "",
    values: tuple[str, ...] = (),
    type: Literal["text", "phrase", "prefix", "suffix", "contains", "wildcard", "fuzzy", "regex"] = "text",
    occur: Literal["must", "should", "must_not"] = "must",
    field: str = "",
    distance: Annotated[int | None, range(1000)] = None,
    boost: float = 1.0,
    start: str = "",
    end: str = "",
) -> Clause:
    if not 0 < boost <= 1000:
        raise InvalidRequest("`boost` must be above 0, and 1000 at most.")
    texts = (text, *values) if text else values
    return Clause(texts, type, occur, field or None, distance, boost, start or None, end or None)


def _options(
    *,
    query: str = "",
    match: Match = "auto",
    exact: bool = False,
    mode: Mode = "auto",
    filters: tuple[Filter, ...] = (),
    sort_by: SortBy = "score",
    sort_order: SortOrder = "desc",
    page: int = 1,
    page_size: int = 10,
    passages: int = 2,
) -> None:
    """What one query of several may say for itself."""


_CLAUSE = {
    {own: wire for wire, own in _RENAMED.items()}.get(name, name): argument
    for name, argument in arguments.declared(_clause).items()
}
_OPTIONS = arguments.declared(_options)


def clause(given: object) -> Clause:
    """From an object, or from a mere text."""
    keys = given if isinstance(given, dict) else {"text": given}
    values = arguments.read(_CLAUSE, {_SYNONYMS.get(key, key): value for key, value in keys.items()})
    return _clause(**{_RENAMED.get(key, key): value for key, value in values.items()})


def request(given: object, shared: SearchRequest) -> SearchRequest:
    """A query's text, or an object with arguments of `search`. Its filters hold beside the shared ones."""
    own = arguments.read(_OPTIONS, given if isinstance(given, dict) else {"query": given})
    if given is None:
        raise InvalidRequest("A query is missing. For every document, give *.")
    return replace(shared, **own | {"filters": shared.filters + own.get("filters", ())})


def label(given: object) -> str:
    return encodable(str(given.get("query", "") if isinstance(given, dict) else given))


Queries = Annotated[
    tuple[Any, ...],
    Kind(
        {"type": "array", "items": {"type": "string"}},
        "a list of queries",
        lambda value: tuple(arguments.items(value)),
    ),
]
Clauses = Annotated[
    tuple[Clause, ...],
    Kind(
        {
            "type": "array",
            "items": {"type": "object", "properties": {n: a.schema for n, a in _CLAUSE.items()}},
        },
        'a list such as [{"text": "notice period"}]',
        lambda value: tuple(map(clause, arguments.items(value))),
    ),
]
