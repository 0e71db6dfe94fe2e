"""The documents of one page: in the order asked for, with identical files and conversations folded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import apsw
from pyroaring import BitMap

from mcp_fts.model.search import SearchRequest
from mcp_fts.search.folding import Folding
from mcp_fts.search.rank.ranking import Listing, Ranked, Ranking, below, by_column, by_score
from mcp_fts.search.ranker import Ranker

PARTIAL_MATCHES = 3  # that are named beside full ones


@dataclass(frozen=True)
class ResultPage:
    counted: Listing  # those that the total counts. Sorted by score, its ranking is that of all of them
    partial: Listing  # the best partial matches, where a first page has room
    more: bool


def select(connection: apsw.Connection, request: SearchRequest, ranker: Ranker) -> ResultPage:
    counted, start = ranker.matches.counted, (request.page - 1) * request.page_size
    ranking = ranker.rank(counted) if request.sort_by == "score" else None
    page = list(islice(listed(request, ranker, ranking), start, start + request.page_size + 1))
    more, page = len(page) > request.page_size, page[: request.page_size]
    if not ranking:
        ranking = ranker.rank_some(BitMap(it.document for it in page))
        scored = {it.document: it for it in by_score(connection, ranking)}
        page = [replace(scored[it.document], copies=it.copies) for it in page]

    named, room = Listing([], ranking), request.page_size - len(page)
    is_first = (request.page, request.sort_by, request.sort_order) == (1, "score", "desc")
    if is_first and room > 0 and (fillers := ranker.matches.fillers):
        theirs = ranker.rank(fillers)
        folding = Folding(connection, fillers, ranker.set_back)
        following = folding.copies(lambda _: below(page[-1], by_score(connection, theirs)))
        named = Listing(list(islice(following, min(room, PARTIAL_MATCHES))), theirs)
    return ResultPage(Listing(page, ranking), named, more)


def listed(
    request: SearchRequest, ranker: Ranker, ranking: Ranking | None, *, fold_conversations: bool = True
) -> Iterator[Ranked]:
    """Yield the counted documents in the order asked for. They have their scores only if that is the order.

    Conversations are folded only where the best come first. Any other order is a list that must be whole.
    """
    connection, documents = ranker.connection, ranker.matches.counted
    folding = Folding(connection, documents, ranker.set_back)
    if request.sort_by != "score" or not ranking:
        by_value = by_column(connection, documents, request.sort_by, request.sort_order)
        return folding.copies(lambda _: (Ranked(document, {}) for document in by_value))
    order = partial(by_score, connection, ranking)
    if request.sort_order == "asc":
        return folding.copies(lambda _: reversed(list(order())))
    if fold_conversations and ranker.plan.ranking:
        return folding.conversations(order, request.page_size)
    return folding.copies(order)
