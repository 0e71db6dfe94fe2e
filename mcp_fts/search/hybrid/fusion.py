"""Score fusion: keywords and meaning each score their best documents from 0 to 1, and the two are mixed."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, islice

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.config import Settings
from mcp_fts.search.hybrid.candidates import SemanticQuery
from mcp_fts.search.rank.ranking import Ranked, Ranking, below, by_score
from mcp_fts.semantic import files
from mcp_fts.store.tables import vectors

DEPTH = 100  # documents that each side scores; the next one marks its zero
LEAST_COSINE = 0.35  # between two documents on one subject
SEMANTIC_PART = "meaning"


def fuse(
    connection: apsw.Connection, keyword: Ranking, semantic: SemanticQuery, pinned: Iterable[BitMap]
) -> Ranking:
    """The documents that are in most of the `pinned` sets come first, whatever their scores."""
    by_words = {it.document: it for it in islice(by_score(connection, keyword), DEPTH + 1) if it.score > 0}
    keyword_scores = _scaled({document: it.score for document, it in by_words.items()})
    semantic_scores = dict(keyword_scores)
    if similarity := semantic.similarity:
        # The floor keeps the least unrelated of unrelated documents from scoring 1.
        semantic_scores = _scaled(similarity.nearest(keyword.documents, DEPTH + 1), similarity.floor)
        # A document that is not embedded is taken to be as good by meaning as it is by its words.
        for document, score in keyword_scores.items():
            if document in semantic.unembedded or not similarity.covers(document):
                semantic_scores[document] = max(score, semantic_scores.get(document, 0))

    def mixed(document: int) -> Ranked:
        it = by_words.get(document) or Ranked(document, {})
        sides = keyword_scores.get(document, 0.0), semantic_scores.get(document, 0.0)
        factor = (1 - semantic.weight) * sides[0] / it.score if sides[0] else 0
        parts = {name: factor * value for name, value in it.parts.items()}
        return replace(it, parts=parts | {SEMANTIC_PART: semantic.weight * sides[1]}, sides=sides)

    pins = Counter(document for some in pinned for document in some & BitMap(by_words))
    scored = sorted(
        map(mixed, by_words | semantic_scores), key=lambda it: (-pins[it.document], -round(it.score, 9))
    )
    best: list[Ranked] = []
    for _, group in groupby(scored, lambda it: pins[it.document]):
        tier = list(group)
        best += below(best[-1], tier) if best else tier

    # The rest has no score: first the similar documents, then those of the keyword ranking.
    left = keyword.documents - BitMap(it.document for it in best)
    similar = left if semantic.mode == "semantic" else left & semantic.similar
    rest = dict.fromkeys(similarity.nearest(similar, len(similar)) if similarity else ())
    rest |= dict.fromkeys(document for document in keyword.rest.tolist() if document in left)
    return replace(keyword, best=best, rest=np.fromiter(rest, np.int64), rest_scores=np.zeros(len(rest)))


def neighbours(
    connection: apsw.Connection, settings: Settings, document: int, among: BitMap | None, limit: int
) -> dict[int, float]:
    """The other documents that are nearest to one, with their cosines, in order. Empty without vectors."""
    stored = vectors.model(connection) if settings.semantic and files.installed() else None
    if not stored or vectors.stamp(connection) is None:
        return {}
    from mcp_fts.semantic import matrix
    from mcp_fts.semantic.calibration import Calibration

    centre = Calibration.stored(stored.landmarks, stored.spread).passage
    return matrix.load(connection).neighbours(document, among, limit, centre, LEAST_COSINE)


def _scaled(scores: dict[int, float], least_top: float = 0) -> dict[int, float]:
    """From 0 to 1. If there are no more than `DEPTH`, or all are equal, zero stays where it is."""
    top, last = max([least_top, *scores.values()]), min(scores.values(), default=0)
    zero = max(last, 0) if len(scores) > DEPTH and not math.isclose(last, top) else 0
    return {document: max(score - zero, 0) / (top - zero) for document, score in scores.items()}
