"""What several queries find, side by side."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import apsw

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Comparison, Placed, Side
from mcp_fts.model.research_options import MAX_COMPARED, described
from mcp_fts.model.search import SearchRequest
from mcp_fts.research import results
from mcp_fts.search.searcher import without_passages


def compare(
    connection: apsw.Connection, settings: Settings, requests: Sequence[SearchRequest], limit: int
) -> Comparison:
    """Over all that each finds. `limit` bounds the lists, and the ranks among which changes are shown."""
    if not 2 <= len(requests) <= MAX_COMPARED:
        raise InvalidRequest(f"Give from 2 to {MAX_COMPARED} `queries` to compare.")
    searches = [without_passages(connection, request, settings) for request in requests]
    ranks = [results.ranks(search) for search in searches]
    found_by = Counter(document for each in ranks for document in each)

    def placed(documents: list[int]) -> list[Placed]:
        info = document_info(connection, documents)
        return [Placed(info[d], [each.get(d) for each in ranks]) for d in documents]

    sides = []
    for request, search, own in zip(requests, searches, ranks, strict=True):
        only = [document for document in own if found_by[document] == 1]
        query, options = request.query, _options(request, requests)
        sides.append(Side(query, options, len(own), search.matches.partial, len(only), placed(only[:limit])))
    leading = {
        d: sorted({each[d] for each in ranks if d in each}) for own in ranks for d in islice(own, limit)
    }
    moved = sorted((d for d, places in leading.items() if places[1:]), key=leading.__getitem__)
    return Comparison(sides, sum(count == len(ranks) for count in found_by.values()), placed(moved[:limit]))


def _options(own: SearchRequest, requests: Sequence[SearchRequest]) -> str | None:
    differing = {
        name: described(value) or "none" if name == "filters" else str(value).lower()
        for name, value in vars(own).items()
        if name != "query" and any(getattr(other, name) != value for other in requests)
    }
    return ", ".join(f"{name}: {value}" for name, value in differing.items()) or None
