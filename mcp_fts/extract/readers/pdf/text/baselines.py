"""Where one glyph stands from another, along its line and above it, however the page is turned."""

import ctypes
import math
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.pdf import unchecked

_LEVEL = 0.3  # points
_NEAR = 100  # points; wider than a digit on a price tag


class Step(NamedTuple):
    """The way from one glyph to another, in units of the first one's type size."""

    gap: float
    rise: float
    size: float


class Baselines:
    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._handle = layer.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._pointers = ctypes.byref(self._x), ctypes.byref(self._y)
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._edge_pointers = [ctypes.byref(edge) for edge in self._edges]
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()

    def origin(self, index: int) -> complex:
        unchecked.origin(self._handle, index, *self._pointers)
        return complex(self._x.value, self._y.value)

    def are_level(self, one: int, other: int) -> bool:
        """Whether they share a baseline, by a quick look that holds for upright and for sideways text."""
        way = self.origin(other) - self.origin(one)
        return abs(way.imag) < _LEVEL or (abs(way.real) < _LEVEL and not self._type(one)[1].real)

    def are_near(self, one: int, other: int) -> bool:
        """Whether they are close, as the end of a line and the start of the next mostly are not."""
        return abs(self.origin(other) - self.origin(one)) < _NEAR

    def step(self, one: int, other: int) -> Step:
        """Return the step. For type without a size it is not a number, and so neither near nor far."""
        size, direction = self._type(one)
        if not 0 < size < math.inf:
            return Step(math.nan, math.nan, math.nan)
        first, second = self._extent(one, direction), self._extent(other, direction)
        gap = second[0] - first[1] if one < other else first[0] - second[1]
        rise = ((self.origin(other) - self.origin(one)) / direction).imag
        return Step(gap / size, rise / size, self._type(other)[0] / size)

    def ink(self, index: int) -> tuple[float, float, float, float]:
        """Return the left, right, bottom and top of a glyph's ink."""
        unchecked.ink_box(self._handle, index, *self._edge_pointers)
        left, right, bottom, top = self._edges
        return left.value, right.value, bottom.value, top.value

    def _type(self, index: int) -> tuple[float, complex]:
        """Return a glyph's size and direction."""
        matrix = self._matrix
        unchecked.matrix(self._handle, index, ctypes.byref(matrix))
        along = complex(matrix.a, matrix.b)
        size = abs(unchecked.font_size(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return size, along / abs(along) if along else 1

    def _extent(self, index: int, direction: complex) -> list[float]:
        box = self._box
        unchecked.loose_box(self._handle, index, ctypes.byref(box))
        corners = complex(box.left, box.bottom), complex(box.right, box.top)
        return sorted((corner / direction).real for corner in corners)
