"""Rescoring: the best documents of the first pass are read, and scored with every part of the score."""

from collections import Counter

import apsw

from mcp_fts.catalog.paths import copy_marks
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.rank.feedback import feedback
from mcp_fts.search.rank.first_pass import FirstPass
from mcp_fts.search.rank.ranking import Ranked
from mcp_fts.search.rank.score import SECONDARY, ScoredChunk, Scorer
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

KEYWORD_WINDOW = 20  # documents that are rescored
PROSE_WINDOW = 30  # the more terms, the less exact the first pass
WINDOW_CHUNKS = 2  # for each document


def rescore(connection: apsw.Connection, scorer: Scorer, first: FirstPass) -> list[Ranked]:
    size = PROSE_WINDOW if scorer.prose else KEYWORD_WINDOW
    least = float(first.document_scores[:size].min()) if len(first.documents) >= size else 0
    best = {
        document: first.best_chunks(document, WINDOW_CHUNKS, least)
        for document in first.documents[:size].tolist()
    }
    rows = {row[0]: row[1:] for row in connection.execute(_SQL["documents"], (id_array(best),))}
    scored = score_chunks(connection, scorer, best, {d: row[0] for d, row in rows.items()})
    whole = scorer.documents({document: row[1] for document, row in rows.items()})
    window = []
    for document, (_, _, _, *metadata) in rows.items():
        chunks = scored[document]
        share = SECONDARY if chunks and chunks[0].quoted else 1
        parts = {**(chunks[0].parts if chunks else {}), "whole document": share * whole[document]}
        window.append(Ranked(document, parts | scorer.metadata(document, metadata), tuple(chunks)))
    if scorer.prose:
        texts = [it.chunks[0].words if it.chunks else [] for it in window]
        for it, gain in zip(window, feedback([it.score for it in window], texts), strict=True):
            it.parts["likeness"] = gain  # the feedback part's name in replies
    best_text = max((it.score for it in window), default=0)
    for it in window:
        if share_of_best := first.identities.get(it.document):
            it.parts["identity"] = share_of_best * best_text
    # Among equals, an original is likelier wanted than a copy, and a newer document than an older.
    scores = {it.document: round(it.score, 9) for it in window}
    equals = Counter(scores.values())
    order = {
        d: (-scores[d], equals[scores[d]] > 1 and copy_marks(f"{name} {path}"), -(day or 0), d)
        for d, (_, _, day, name, *_, path) in rows.items()
    }
    return sorted(window, key=lambda it: order[it.document])


def score_chunks(
    connection: apsw.Connection,
    scorer: Scorer,
    chunks: dict[int, list[int]],
    languages: dict[int, str | None],
) -> dict[int, list[ScoredChunk]]:
    """Each document's given chunks, scored in full and best first."""
    scored: dict[int, list[ScoredChunk]] = {document: [] for document in chunks}
    ids = id_array(chunk for some in chunks.values() for chunk in some)
    for chunk, text, length, heading, navigation, quoted in connection.execute(_SQL["chunks"], (ids,)):
        document = chunk >> CHUNK_BITS
        scored[document].append(
            scorer.chunk(chunk, text, length, heading, navigation, quoted, languages[document])
        )
    for some in scored.values():
        some.sort(key=lambda chunk: -chunk.score)
    return scored
