"""Ranking by words and meaning: each side scores its best documents from 0 to 1, and the two are mixed."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

import apsw

from mcp_fts.config import Settings
from mcp_fts.search.hybrid.candidates import SemanticQuery
from mcp_fts.search.rank.bm25 import Scorer
from mcp_fts.search.rank.rescore import Ranked, Ranking, below
from mcp_fts.semantic import files
from mcp_fts.store.tables import vectors

DEPTH = 100  # documents that each side scores; the next one marks its zero
SEMANTIC_PART = "meaning"


class HybridRanking(Ranking):
    """`named` are sets of documents that the query singles out: those in most come first."""

    def __init__(
        self,
        connection: apsw.Connection,
        scorer: Scorer,
        documents: set[int],
        semantic: SemanticQuery,
        named: Iterable[set[int]],
    ) -> None:
        super().__init__(connection, scorer, documents)
        self._semantic = semantic
        self._listed = documents
        by_words = {it.document: it for it in islice(super().__iter__(), DEPTH + 1) if it.score > 0}
        self._keyword_scores = _scaled({document: it.score for document, it in by_words.items()})
        self._semantic_scores = dict(self._keyword_scores)
        if similarity := semantic.similarity:
            # The floor keeps the least far of the far from counting as the nearest.
            self._semantic_scores = _scaled(similarity.nearest(documents, DEPTH + 1), similarity.floor)
            # What the model has not seen is taken to be as good by meaning as it is by its words.
            for document, score in self._keyword_scores.items():
                if document in semantic.unembedded or not similarity.covers(document):
                    self._semantic_scores[document] = max(score, self._semantic_scores.get(document, 0))
        scored = [self._mixed(by_words.get(d) or Ranked(d, {})) for d in by_words | self._semantic_scores]
        held = Counter(document for some in named for document in some & by_words.keys())
        scored.sort(key=lambda it: (-held[it.document], -round(it.score, 9)))
        self._best: list[Ranked] = []
        for _, group in groupby(scored, lambda it: held[it.document]):
            tier = list(group)
            self._best += below(self._best[-1], tier) if self._best else tier

    def __iter__(self) -> Iterator[Ranked]:
        yield from self._best
        rest = self._listed - {it.document for it in self._best}
        if similarity := self._semantic.similarity:
            near = rest if self._semantic.mode == "semantic" else rest & self._semantic.near
            for document in similarity.nearest(near, len(near)):
                rest.discard(document)
                yield Ranked(document, {})
        yield from (Ranked(it.document, {}) for it in super().__iter__() if it.document in rest)

    def sides(self, ranked: Ranked) -> tuple[float, float]:
        """Its keyword and semantic score. If `below` has scaled its score, they are scaled alike."""
        keyword, semantic = self._sides(ranked.document)
        mixed = (1 - self._semantic.weight) * keyword + self._semantic.weight * semantic
        factor = ranked.score / mixed if mixed else 1
        return factor * keyword, factor * semantic

    def _sides(self, document: int) -> tuple[float, float]:
        return self._keyword_scores.get(document, 0.0), self._semantic_scores.get(document, 0.0)

    def _mixed(self, by_words: Ranked) -> Ranked:
        keyword, semantic = self._sides(by_words.document)
        weight = self._semantic.weight
        factor = (1 - weight) * keyword / by_words.score if keyword else 0
        parts = {name: factor * value for name, value in by_words.parts.items()}
        return replace(by_words, parts=parts | {SEMANTIC_PART: weight * semantic})


def neighbours(
    connection: apsw.Connection, settings: Settings, document: int, among: set[int] | None, limit: int
) -> dict[int, float]:
    """The other documents that are nearest to one, with their cosines, in order. Empty without vectors."""
    if not (settings.semantic and files.installed()) or vectors.stamp(connection) is None:
        return {}
    from mcp_fts.semantic import matrix

    return matrix.load(connection).neighbours(document, among, limit)


def _scaled(scores: dict[int, float], least_top: float = 0) -> dict[int, float]:
    """From 0 to 1. If there are no more than `DEPTH`, or all are equal, zero stays where it is."""
    top, last = max([least_top, *scores.values()]), min(scores.values(), default=0)
    zero = max(last, 0) if len(scores) > DEPTH and not math.isclose(last, top) else 0
    return {document: max(score - zero, 0) / (top - zero) for document, score in scores.items()}
