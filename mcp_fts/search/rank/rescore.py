"""The fourth stage: documents in the order of their scores.

All are ranked roughly; a fixed number of the best are then read and scored in full. So the order does not
depend on the page that is asked for.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import apsw

from mcp_fts.catalog.paths import copy_marks
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.rank.bm25 import IndexSize, Parts, ScoredChunk, Scorer
from mcp_fts.search.rank.feedback import feedback
from mcp_fts.search.rank.first_pass import FirstPass
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

KEYWORD_WINDOW = 20  # documents that are scored in full
PROSE_WINDOW = 30  # the more terms, the rougher the first ranking
WINDOW_CHUNKS = 2  # for each document
FIRST_PASS_PART = "bm25"


@dataclass(frozen=True)
class Ranked:
    document: int
    parts: Parts
    chunks: tuple[ScoredChunk, ...] = ()  # its best, in order, if it was scored in full

    @property
    def score(self) -> float:
        return sum(self.parts.values())


def index_size(connection: apsw.Connection) -> IndexSize:
    chunks, words = connection.execute(_SQL["content_size"]).get or (0, 0)
    return IndexSize(connection.execute(_SQL["metadata_size"]).get or 0, chunks, words)


class Ranking:
    """Iterating gives the documents best first, and does no more work than the caller asks for."""

    def __init__(self, connection: apsw.Connection, scorer: Scorer, documents: set[int]) -> None:
        self._connection = connection
        self._scorer = scorer
        self._documents = documents
        self._first_pass = FirstPass(connection, scorer, documents)
        self._window = self._score_window()

    def __iter__(self) -> Iterator[Ranked]:
        yield from self._window
        rest = self._first_pass.documents(len(self._window))
        if rest:
            yield from below(
                self._window[-1], (Ranked(d, {FIRST_PASS_PART: score}) for d, score in rest.items())
            )
        # What matched by no term, as with `*` or a filter alone, comes newest first.
        unscored = self._documents.difference(rest, (ranked.document for ranked in self._window))
        for document in in_order(self._connection, unscored, "modified_date", "desc"):
            yield Ranked(document, {})

    def best_chunks(self, documents: Iterable[int], count: int) -> dict[int, list[int]]:
        """Up to `count` chunks of each document, by their rough scores."""
        return {document: self._first_pass.chunks(document, count) for document in documents}

    def _score_window(self) -> list[Ranked]:
        scorer = self._scorer
        size = PROSE_WINDOW if scorer.prose else KEYWORD_WINDOW
        first = self._first_pass.documents(0, size)
        least = min(first.values()) if len(first) == size else 0
        best = {document: self._first_pass.chunks(document, WINDOW_CHUNKS, least) for document in first}
        rows = {row[0]: row[1:] for row in self._connection.execute(_SQL["documents"], (id_array(best),))}
        scored = score_chunks(self._connection, scorer, best, {d: row[0] for d, row in rows.items()})
        whole = scorer.documents({document: row[1] for document, row in rows.items()})
        window = []
        for document, (_, _, _, *metadata) in rows.items():
            chunks = scored[document]
            parts = {**(chunks[0].parts if chunks else {}), "whole document": whole[document]}
            window.append(Ranked(document, parts | scorer.metadata(document, metadata), tuple(chunks)))
        if scorer.prose:
            texts = [it.chunks[0].words if it.chunks else [] for it in window]
            for it, gain in zip(window, feedback([it.score for it in window], texts), strict=True):
                it.parts["likeness"] = gain
        # Among equals, an original is likelier wanted than a copy, and a newer document than an older.
        scores = {it.document: round(it.score, 9) for it in window}
        equals = Counter(scores.values())
        order = {
            d: (-scores[d], equals[scores[d]] > 1 and copy_marks(f"{name} {path}"), -modified, d)
            for d, (_, _, modified, name, *_, path) in rows.items()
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
    for chunk, text, length, heading in connection.execute(_SQL["chunks"], (ids,)):
        document = chunk >> CHUNK_BITS
        scored[document].append(scorer.chunk(chunk, text, length, heading, languages[document]))
    for some in scored.values():
        some.sort(key=lambda chunk: -chunk.score)
    return scored


def below(last: Ranked, following: Iterable[Ranked]) -> Iterator[Ranked]:
    """What follows another by rule, not by score, scaled so that the scores still fall."""
    factor = None
    for ranked in following:
        if factor is None:
            factor = min(1.0, 0.99 * last.score / ranked.score) if ranked.score else 1.0
        yield replace(ranked, parts={name: factor * value for name, value in ranked.parts.items()})


def in_order(connection: apsw.Connection, documents: set[int], column: str, order: str) -> list[int]:
    statement = _SQL["sorted"].format(column=column, order=order)
    return [row[0] for row in connection.execute(statement, (id_array(documents),))] if documents else []
