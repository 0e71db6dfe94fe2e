# mypy: disable-error-code="import-not-found"
"""An index's vectors in memory, as they are stored. Every search compares all of them: none is missed."""

import threading
from array import array
from functools import cached_property

import apsw
import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from mcp_fts.errors import StoreError
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.semantic.model import Floats
from mcp_fts.store.bitmaps import to_ids
from mcp_fts.store.tables import vectors

_BLOCK = 256  # rows; as floats they fit the processor's cache

_loading = threading.Lock()
_loaded: dict[int | None, "Matrix"] = {}  # only the last, under its stamp


def load(connection: apsw.Connection) -> "Matrix":
    """There must be vectors."""
    stamp = vectors.stamp(connection)
    with _loading:
        if stamp not in _loaded:
            _loaded.clear()
            _loaded[stamp] = Matrix(connection)
        return _loaded[stamp]


class Matrix:
    def __init__(self, connection: apsw.Connection) -> None:
        ids, data, vector = array("q"), bytearray(), b""
        for chunk, vector in vectors.every(connection):
            ids.append(chunk)
            data += vector
        if len(data) != len(ids) * len(vector):
            raise StoreError("The index's vectors are damaged. `mcp-fts check` says more.")
        self.chunks = np.frombuffer(ids, np.int64)
        self._rows = np.frombuffer(data, np.int8).reshape(len(ids), -1)
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._rows, self._rows, dtype=np.float32)).clip(min=1)
        self.documents, self._starts = np.unique(self.chunks >> CHUNK_BITS, return_index=True)
        rows = map(slice, self._starts.tolist(), [*self._starts[1:].tolist(), len(ids)])
        self.spans = dict(zip(self.documents.tolist(), rows, strict=True))

    def times(self, direction: Floats) -> Floats:
        """The product with each chunk's unit vector."""
        products = np.empty(len(self.chunks), np.float32)
        block = np.empty((_BLOCK, len(direction)), np.float32)
        for start in range(0, len(products), _BLOCK):
            rows = self._rows[start : start + _BLOCK]
            block[: len(rows)] = rows
            np.dot(block[: len(rows)], direction, out=products[start : start + _BLOCK])
        products /= self._lengths
        return products

    def best(self, by_chunk: Floats) -> Floats:
        """Each document's highest value."""
        return np.maximum.reduceat(by_chunk, self._starts)

    def top(self, by_document: Floats, among: BitMap | None, limit: int) -> dict[int, float]:
        """The documents with the highest values, in order."""
        places: NDArray[np.intp] = np.arange(len(self.documents))
        if among is not None:
            places = places[np.isin(self.documents, to_ids(among))]
        places = places[np.argsort(-by_document[places], kind="stable")[:limit]]
        return dict(zip(self.documents[places].tolist(), by_document[places].tolist(), strict=True))

    def neighbours(
        self, document: int, among: BitMap | None, limit: int, centre: Floats, least: float
    ) -> dict[int, float]:
        """By the cosine between the means of the documents' vectors, seen from `centre`, down to `least`.

        Seen from the origin, unrelated texts have a cosine of .8 in some models; from their mean, near 0.
        """
        if (span := self.spans.get(document)) is None:
            return {}
        own = self._sum(span) / (span.stop - span.start) - centre
        counts = np.diff(self._starts, append=len(self.chunks))
        towards, along = (np.add.reduceat(self.times(it), self._starts) / counts for it in (own, centre))
        lengths = np.sqrt(((self._sizes / counts) ** 2 - 2 * along + centre @ centre).clip(min=1e-9))
        cosines = (towards - own @ centre) / (lengths * np.linalg.norm(own))
        found = self.top(np.clip(cosines, -1, 1), among, limit + 1)
        return dict([pair for pair in found.items() if pair[0] != document and pair[1] >= least][:limit])

    def _sum(self, span: slice) -> Floats:
        total: Floats = (1 / self._lengths[span]) @ self._rows[span]
        return total

    @cached_property
    def _sizes(self) -> Floats:
        return np.array([np.linalg.norm(self._sum(span)) for span in self.spans.values()], np.float32)
