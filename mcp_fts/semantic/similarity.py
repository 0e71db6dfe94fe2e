# mypy: disable-error-code="import-not-found"
"""Each document's similarity to one query: that of its nearest chunk, on the scale of `calibration.py`."""

import math

import numpy as np
from pyroaring import BitMap

from mcp_fts.semantic.calibration import Calibration
from mcp_fts.semantic.matrix import Matrix
from mcp_fts.semantic.model import Floats
from mcp_fts.store.bitmaps import to_bitmap

_LEAST_FLOOR = 3.3
_MARGIN = 0.7


class Similarity:
    def __init__(self, matrix: Matrix, calibration: Calibration, query: Floats) -> None:
        direction, offset = calibration.direction(query)
        self._matrix = matrix
        self._by_chunk = matrix.times(direction) - np.float32(offset)
        self._by_document = matrix.best(self._by_chunk)
        # What is below it may be chance: the highest of n normal values is about sqrt(2 ln n).
        self.floor = max(_LEAST_FLOOR, math.sqrt(2 * math.log(len(matrix.chunks))) + _MARGIN)

    def above(self, least: float) -> BitMap:
        return to_bitmap(self._matrix.documents[self._by_document >= least])

    def nearest(self, among: BitMap, limit: int) -> dict[int, float]:
        return self._matrix.top(self._by_document, among, limit)

    def chunks(self, document: int, limit: int) -> dict[int, float]:
        """A document's nearest chunks, in order."""
        span = self._matrix.spans.get(document, slice(0))
        values = self._by_chunk[span]
        best = np.argsort(-values, kind="stable")[:limit]
        return dict(zip(self._matrix.chunks[span][best].tolist(), values[best].tolist(), strict=True))

    def covers(self, document: int) -> bool:
        return document in self._matrix.spans
