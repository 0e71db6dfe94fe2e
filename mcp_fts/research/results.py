"""A search's whole result, where `search` gives a page of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import apsw

from mcp_fts.config import Settings
from mcp_fts.model.search import Filter, Hit, SearchRequest
from mcp_fts.search.passages import passages
from mcp_fts.search.pipeline import Search
from mcp_fts.search.rank import in_order
from mcp_fts.search.retrieve import document_info

_AT_ONCE = 500


def admitted(connection: apsw.Connection, settings: Settings, filters: Sequence[Filter]) -> set[int]:
    """The documents that pass the filters."""
    request = SearchRequest(filters=tuple(filters), sort_by="modified_date", mode="keyword")
    return Search(connection, request, settings).matches.counted


def ranks(search: Search) -> dict[int, int]:
    """Each counted document's rank, best first. Identical files share one."""
    listed = enumerate(search.order(), 1)
    return {document: rank for rank, (it, copies) in listed for document in (it.document, *copies)}


def hits(connection: apsw.Connection, search: Search, among: set[int] | None = None) -> Iterator[Hit]:
    """A hit for each counted document, copies too, in the search's order."""
    listed = (
        (it, [d for d in (it.document, *copies) if among is None or d in among])
        for it, copies in search.order()
    )
    wanted = (pair for pair in listed if pair[1])
    count = search.request.passages
    while batch := list(islice(wanted, _AT_ONCE)):
        info = document_info(connection, [d for it, documents in batch for d in (it.document, *documents)])
        page = [(it, info[it.document]) for it, _ in batch]
        cut = passages(connection, search.scorer, search.ranking, page, count) if count else {}
        for it, documents in batch:
            parts = {name: value for name, value in it.parts.items() if value}
            yield from (Hit(info[d], it.score, parts, cut.get(it.document, ())) for d in documents)


def all_hits(connection: apsw.Connection, settings: Settings, request: SearchRequest) -> list[Hit]:
    """They are scored whatever their order, which a search does only for its page."""
    if request.sort_by == "score":
        return list(hits(connection, Search(connection, request, settings)))
    search = Search(connection, replace(request, sort_by="score"), settings)
    found = {hit.document.id: hit for hit in hits(connection, search)}
    ordered = Search(connection, request, settings).matches.counted & found.keys()
    return [found[d] for d in in_order(connection, ordered, request.sort_by, request.sort_order)]
