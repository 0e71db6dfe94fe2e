# mypy: disable-error-code="import-not-found, no-any-return"
"""One scale of similarity for all models, whose cosines differ: .1 is usual for one, and .8 for another.

A query's vector less the mean of the sample queries, times a chunk's less the mean of the sample passages, is
about 0 for unrelated texts. Similarity is that product, in standard deviations among unrelated samples.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mcp_fts.semantic import samples
from mcp_fts.semantic.model import Floats, Model

_SAME = 0.999  # processors differ in their rounding; models, poolings and prefixes by far more


@dataclass(frozen=True)
class Calibration:
    probe: Floats  # the model's; the others are the samples' means
    query: Floats
    gibberish: Floats
    passage: Floats
    spread: float

    @classmethod
    def measure(cls, model: Model) -> Self:
        pairs = samples.ENGLISH | samples.GERMAN
        queries, passages = model.queries(list(pairs)), model.passages(list(pairs.values()))
        query, passage = queries.mean(axis=0), passages.mean(axis=0)
        unrelated = ((queries - query) @ (passages - passage).T)[~np.eye(len(pairs), dtype=bool)]
        gibberish = model.queries(samples.GIBBERISH).mean(axis=0)
        return cls(model.probe, query, gibberish, passage, float(unrelated.std()))

    @classmethod
    def stored(cls, landmarks: bytes, spread: float) -> Self:
        probe, query, gibberish, passage = np.frombuffer(landmarks, "<f4").reshape(4, -1)
        return cls(probe, query, gibberish, passage, spread)

    def landmarks(self) -> bytes:
        return np.array([self.probe, self.query, self.gibberish, self.passage], "<f4").tobytes()

    def is_of(self, model: Model) -> bool:
        return model.probe.shape == self.probe.shape and float(model.probe @ self.probe) > _SAME

    def direction(self, query: Floats) -> tuple[Floats, float]:
        """A chunk's similarity to the query is its vector times the first, less the second."""
        # With gibberish in the mean, the chunks that attract it (codes, tables, scraps) get no head start.
        direction = (query - (2 * self.query + self.gibberish) / 3) / self.spread
        return direction.astype(np.float32), float(direction @ self.passage)

    def gibberish_score(self, query: Floats) -> float:
        """From about -0.5 for a query like the sample queries to 0.5 for one like the gibberish."""
        axis = self.gibberish - self.query
        return float((query - self.query) @ axis / (axis @ axis)) - 0.5
