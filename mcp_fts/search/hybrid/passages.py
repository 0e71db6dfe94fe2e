"""In a semantic or hybrid search, a hit also shows the chunk that is nearest in meaning."""

from dataclasses import replace
from typing import TYPE_CHECKING

import apsw

from mcp_fts.model.search import DocumentInfo, Hit, Passage
from mcp_fts.search.highlight.snippet import snippet
from mcp_fts.search.hybrid.fusion import SEMANTIC_PART
from mcp_fts.search.rank.bm25 import Scorer
from mcp_fts.store.queries import load
from mcp_fts.text.normalise import visible
from mcp_fts.text.tokens import token_spans

if TYPE_CHECKING:
    from mcp_fts.semantic.similarity import Similarity

_SQL = load("vectors")


def with_near_passages(
    connection: apsw.Connection, scorer: Scorer, similarity: "Similarity", hit: Hit, count: int
) -> Hit:
    nearest = similarity.chunks(hit.document.id, count)
    near = [chunk for chunk, value in nearest.items() if value >= similarity.floor]
    shown = {each.chunk_id: each for each in hit.passages if each.highlights}
    if shown:
        place = 0 if (hit.semantic_score or 0) > (hit.keyword_score or 0) else 1
        chunks = [*list(shown)[:place], *near[:1], *shown, *near]
    else:  # all that the words gave is the document's opening
        chunks = near or list(nearest)[:1]
    chosen = tuple(
        shown.get(chunk) or _passage(connection, scorer, hit.document, chunk, nearest[chunk])
        for chunk in list(dict.fromkeys(chunks))[:count]
    )
    return replace(hit, passages=chosen or hit.passages)


def _passage(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, chunk: int, similarity: float
) -> Passage:
    """Around the query's words if the chunk has any, or else its start."""
    text, length, heading, start, *place, line, attachment = connection.execute(_SQL["passage"], (chunk,)).get
    found = scorer.chunk(chunk, text, length, heading, info.language).found
    cut = snippet(scorer, found, text, length, token_spans(text.encode()))
    page, page_label = place
    return Passage(
        chunk_id=chunk,
        text=cut.text,
        highlights=cut.highlights,
        heading=visible(heading),
        page=page,
        page_label=page_label,
        line=line and line + cut.lines,
        attachment=attachment,
        score=similarity,
        score_parts={SEMANTIC_PART: similarity},
        matched_terms=tuple(dict.fromkeys(cut.text[left:right] for left, right in cut.highlights)),
        term_coverage=sum(not term.implied for term in cut.terms) / max(len(scorer.typed), 1),
        position=min(1.0, (start + cut.offset) / max(info.length, 1)),
    )
