"""A search's whole result, where `search` gives a page of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import get_args

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter, Hit, SearchRequest, SortBy, SortOrder
from mcp_fts.search.highlight.budget import even
from mcp_fts.search.rank.ranking import Listing, by_column
from mcp_fts.search.searcher import Search, without_passages

_AT_ONCE = 500


def filtered(connection: apsw.Connection, settings: Settings, filters: Sequence[Filter]) -> BitMap:
    """The documents that pass the filters."""
    request = SearchRequest(filters=tuple(filters), sort_by="modified_date", mode="keyword")
    return without_passages(connection, request, settings).matches.counted


def ranks(search: Search) -> dict[int, int]:
    """Each counted document's rank, in the search's order. Those of one hit share one."""
    listed = enumerate(search.all_listed(), 1)
    return {document: rank for rank, it in listed for document in (it.document, *it.copies, *it.folded)}


def hits(
    connection: apsw.Connection, search: Search, passages: int, among: BitMap | None = None
) -> Iterator[Hit]:
    """A hit for each counted document, copies too, in the search's order."""
    wanted = search.matches.counted if among is None else among
    every = search.all_listed(fold_conversations=False)
    listed = (it for it in every if it.document in wanted or wanted.intersect(BitMap(it.copies)))
    while batch := list(islice(listed, _AT_ONCE)):
        info = document_info(connection, [copy for it in batch for copy in it.copies])
        found = search.ranker.hits(Listing(batch, search.page.counted.ranking), [even(passages)] * len(batch))
        for hit, it in zip(found, batch, strict=True):
            for document in (hit.document, *(info[copy] for copy in it.copies)):
                if document.id in wanted:
                    yield replace(hit, document=document, copies=())


def all_hits(connection: apsw.Connection, settings: Settings, request: SearchRequest) -> list[Hit]:
    """Every hit is scored whatever the order, which a search does only for its page."""
    if request.sort_by == "score":
        return list(hits(connection, without_passages(connection, request, settings), request.passages))
    if request.sort_by not in get_args(SortBy) or request.sort_order not in get_args(SortOrder):
        raise InvalidRequest(f"Hits cannot be sorted by {request.sort_by} {request.sort_order}.")
    search = without_passages(connection, replace(request, sort_by="score"), settings)
    found = {hit.document.id: hit for hit in hits(connection, search, request.passages)}
    return [found[d] for d in by_column(connection, BitMap(found), request.sort_by, request.sort_order)]
