"""The documents of one page: in the order asked for, with identical files folded into one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import apsw
from pyroaring import BitMap

from mcp_fts.model.search import SearchRequest
from mcp_fts.search.rank.ranking import Listing, Ranked, Ranking, below, by_column, by_score
from mcp_fts.search.ranker import Ranker
from mcp_fts.store.queries import id_array, load

_SQL = load("search")
PARTIAL_MATCHES = 3  # that are named beside full ones
_FOLDED_AT_ONCE = 16  # a first page, and no more than have been rescored


@dataclass(frozen=True)
class ResultPage:
    counted: Listing  # those that the total counts. Sorted by score, its ranking is that of all of them
    partial: Listing  # the best partial matches, where a first page has room
    more: bool


def select(connection: apsw.Connection, request: SearchRequest, ranker: Ranker) -> ResultPage:
    counted, start = ranker.matches.counted, (request.page - 1) * request.page_size
    ranking = ranker.rank(counted) if request.sort_by == "score" else None
    page = list(islice(listed(connection, request, counted, ranking), start, start + request.page_size + 1))
    more, page = len(page) > request.page_size, page[: request.page_size]
    if not ranking:
        ranking = ranker.rank_some(BitMap(it.document for it in page))
        scored = {it.document: it for it in by_score(connection, ranking)}
        page = [replace(scored[it.document], copies=it.copies) for it in page]

    partial, room = Listing([], ranking), request.page_size - len(page)
    is_first = (request.page, request.sort_by, request.sort_order) == (1, "score", "desc")
    if is_first and room > 0 and (fillers := ranker.matches.fillers):
        theirs = ranker.rank(fillers)
        following = _folded(connection, below(page[-1], by_score(connection, theirs)), fillers)
        partial = Listing(list(islice(following, min(room, PARTIAL_MATCHES))), theirs)
    return ResultPage(Listing(page, ranking), partial, more)


def listed(
    connection: apsw.Connection, request: SearchRequest, documents: BitMap, ranking: Ranking | None
) -> Iterator[Ranked]:
    """The documents in the order asked for. They have their scores only if that is the order."""
    if request.sort_by == "score" and ranking:
        ordered = by_score(connection, ranking)
        return _folded(
            connection, ordered if request.sort_order == "desc" else reversed(list(ordered)), documents
        )
    by_value = by_column(connection, documents, request.sort_by, request.sort_order)
    return _folded(connection, (Ranked(document, {}) for document in by_value), documents)


def _folded(connection: apsw.Connection, ranked: Iterator[Ranked], among: BitMap) -> Iterator[Ranked]:
    folded = BitMap()
    while batch := list(islice(ranked, _FOLDED_AT_ONCE)):
        copies = defaultdict(list)
        ids = id_array(it.document for it in batch if it.document not in folded)
        for document, copy in connection.execute(_SQL["copies"], (ids,)):
            if copy in among:
                copies[document].append(copy)
        for it in batch:
            if it.document not in folded:
                folded.update(copies[it.document])
                yield replace(it, copies=tuple(copies[it.document])) if copies[it.document] else it
