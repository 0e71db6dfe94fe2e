"""Arguments that are lists of objects: a query's clauses, and queries with options of their own."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Clause
from mcp_fts.model.search import SearchRequest
from mcp_fts.operations import arguments
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.search import search
from mcp_fts.operations.values import ValueType, items
from mcp_fts.render.markdown import encodable

_RENAMED = {"from": "start", "to": "end"}  # `from` cannot be a parameter's name
_SYNONYMS = {"value": "text", "term": "text", "slop": "distance", "edits": "distance"}


def _clause(
    *,
    text: str = "",
    values: tuple[str, ...] = (),
    type: Literal["text", "phrase", "prefix", "suffix", "contains", "wildcard", "fuzzy", "regex"] = "text",
    occur: Literal["must", "should", "must_not"] = "must",
    field: str = "",
    distance: Annotated[int | None, Arg(bounds=range(1000))] = None,
    boost: float = 1.0,
    start: str = "",
    end: str = "",
) -> Clause:
    if not 0 < boost <= 1000:
        raise InvalidRequest("`boost` must be above 0, and 1000 at most.")
    texts = (text, *values) if text else values
    return Clause(texts, type, occur, field or None, distance, boost, start or None, end or None)


_CLAUSE = {
    {own: wire for wire, own in _RENAMED.items()}.get(name, name): argument
    for name, argument in arguments.declared(_clause).items()
}
# What one query of several may say for itself.
_OPTIONS = {
    name: it for name, it in search.arguments("tool").items() if name not in ("fields", "facets", "format")
}


def _clauses(given: object) -> tuple[Clause, ...]:
    """Each from an object, or from a mere text."""
    clauses = []
    for item in items(given):
        keys = item if isinstance(item, dict) else {"text": item}
        checked = arguments.read(_CLAUSE, {_SYNONYMS.get(key, key): value for key, value in keys.items()})
        clauses.append(_clause(**{_RENAMED.get(key, key): value for key, value in checked.items()}))
    return tuple(clauses)


def request(given: object, shared: SearchRequest) -> SearchRequest:
    """A query's text, or an object with arguments of `search`. Its filters hold beside the shared ones."""
    own = arguments.read(_OPTIONS, given if isinstance(given, dict) else {"query": given})
    if given is None:
        raise InvalidRequest("A query is missing. For every document, give *.")
    return replace(shared, **own | {"filters": shared.filters + own.get("filters", ())})


def label(given: Any) -> str:
    return encodable(str(given.get("query", "") if isinstance(given, dict) else given))


QUERIES = ValueType(
    {"type": "array", "items": {"type": "string"}}, "a list of queries", lambda value: tuple(items(value))
)
CLAUSES = ValueType(
    {
        "type": "array",
        "items": {"type": "object", "properties": {n: a.schema("") for n, a in _CLAUSE.items()}},
    },
    'a list such as [{"text": "notice period"}]',
    _clauses,
    lambda words: tuple(clause for word in words for clause in _clauses(word)),
)
