"""In a semantic or hybrid search, a hit also shows the chunk that is nearest in meaning."""

from dataclasses import replace
from typing import TYPE_CHECKING

import apsw

from mcp_fts.model.search import BEST_PAGES, DocumentInfo, Hit, Passage
from mcp_fts.search.highlight.budget import Budget
from mcp_fts.search.highlight.passages import passage
from mcp_fts.search.hybrid.fusion import SEMANTIC_PART
from mcp_fts.search.rank.rescore import score_chunks
from mcp_fts.search.rank.score import Scorer

if TYPE_CHECKING:
    from mcp_fts.semantic.similarity import Similarity


def with_similar_passages(
    connection: apsw.Connection, scorer: Scorer, similarity: "Similarity", hit: Hit, budget: Budget
) -> Hit:
    count = budget.passages
    nearest = similarity.chunks(hit.document.id, count)
    similar = [chunk for chunk, value in nearest.items() if value >= similarity.floor]
    shown = {each.chunk_id: each for each in hit.passages if each.highlights}
    if shown:
        place = 0 if (hit.semantic_score or 0) > (hit.keyword_score or 0) else 1
        chunks = [*list(shown)[:place], *similar[:1], *shown, *similar]
    else:  # all that the words gave is the document's opening
        chunks = similar or list(nearest)[:1]
    chosen = tuple(
        shown.get(chunk)
        or _passage(connection, scorer, hit.document, chunk, nearest[chunk], budget.length // count)
        for chunk in list(dict.fromkeys(chunks))[:count]
    )
    more = hit.more_matches or not shown.keys() <= {each.chunk_id for each in chosen}
    passages = chosen or hit.passages
    # The page of a passage that had to give way is now the best of those that are not shown.
    pages = [*(it.page for it in shown.values() if not it.attachment), *hit.best_pages]
    seen = {it.page for it in passages if not it.attachment}
    best_pages = tuple(page for page in dict.fromkeys(pages) if page and page not in seen)[:BEST_PAGES]
    return replace(hit, passages=passages, more_matches=more, best_pages=best_pages)


def _passage(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, chunk: int, similarity: float, size: int
) -> Passage:
    [scored] = score_chunks(connection, scorer, {info.id: [chunk]}, {info.id: info.language})[info.id]
    return passage(
        connection, scorer, replace(scored, score=similarity, parts={SEMANTIC_PART: similarity}), info, size
    )[0]
