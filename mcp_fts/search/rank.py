"""The fourth stage: documents in the order of their scores.

All are ranked roughly; a fixed number of the best are then read and scored in full. So the order does not
depend on the page that is asked for.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import apsw

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.score import Collection, Parts, ScoredChunk, Scorer
from mcp_fts.search.shortlist import shortlist
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

WINDOW = 40  # documents that are scored in full
WINDOW_CHUNKS = 3  # for each of them
ROUGH_PART = "bm25"


@dataclass(frozen=True)
class Ranked:
    document: int
    parts: Parts
    chunks: tuple[ScoredChunk, ...] = ()  # its best, in order, if it was scored in full

    @property
    def score(self) -> float:
        return sum(self.parts.values())


def collection(connection: apsw.Connection) -> Collection:
    chunks, words = connection.execute(_SQL["content_size"]).get or (0, 0)
    return Collection(connection.execute(_SQL["metadata_size"]).get or 0, chunks, words)


class Ranking:
    """Iterating gives the documents best first, and does no more work than the caller asks for."""

    def __init__(self, connection: apsw.Connection, scorer: Scorer, documents: set[int]) -> None:
        self._connection = connection
        self._scorer = scorer
        self._documents = documents
        self._rough = shortlist(connection, scorer, documents)
        self._window = self._score_window()

    def __iter__(self) -> Iterator[Ranked]:
        yield from self._window
        seen = {ranked.document for ranked in self._window}
        if self._window:
            yield from below(self._window[-1], self._rest(seen))
        # What matched by no term, as with `*` or a filter alone, comes newest first.
        for document in in_order(self._connection, self._documents - seen, "modified_date", "desc"):
            yield Ranked(document, {})

    def best_chunks(self, documents: Iterable[int], count: int) -> dict[int, list[int]]:
        """Up to `count` chunks of each document, by their rough scores."""
        found: dict[int, list[int]] = {document: [] for document in documents}
        for chunk in [chunk for chunk in self._rough if chunk >> CHUNK_BITS in found]:
            if len(chunks := found[chunk >> CHUNK_BITS]) < count:
                chunks.append(chunk)
        return found

    def _rest(self, seen: set[int]) -> Iterator[Ranked]:
        for chunk, score in self._rough.items():
            if (document := chunk >> CHUNK_BITS) not in seen:
                seen.add(document)
                yield Ranked(document, {ROUGH_PART: score})

    def _score_window(self) -> list[Ranked]:
        best: dict[int, list[int]] = {}
        for chunk in self._rough:
            document = chunk >> CHUNK_BITS
            if document not in best and len(best) == WINDOW:
                break
            if len(chunks := best.setdefault(document, [])) < WINDOW_CHUNKS:
                chunks.append(chunk)
        rows = {row[0]: row[1:] for row in self._connection.execute(_SQL["documents"], (id_array(best),))}
        languages = {document: row[0] for document, row in rows.items()}
        scored = score_chunks(self._connection, self._scorer, best, languages)
        window = [
            Ranked(d, self._scorer.document(d, scored[d], word_count, metadata), tuple(scored[d]))
            for d, (_, word_count, _, *metadata) in rows.items()
        ]
        # Among equals, the newer document is likelier the one that is wanted.
        return sorted(window, key=lambda it: (-round(it.score, 9), -rows[it.document][2], it.document))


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
