"""What a page shows besides text: straight strokes, curves, small shapes, white patches and pictures."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.layout.geometry import Rule, Rules, Ruling
from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.text.typefaces import Turn, upright

# In points:
_THICKEST_RULE = 3.2
_SHORTEST_RULE = 4
_LEVEL = 0.5  # by so much may the ends of a rule differ
_LARGEST_MARK = 22  # the side of a check box, or of its tick
_SLANT = 15  # so far does a curve run askew at least, which the round corners of a box do not

_DEEPEST = 15  # forms inside one another
_MOST_PATHS = 8000  # a page with more is a map or a plan, and its paths are not looked at
_MOST_SEGMENTS = 2000  # of one path
_RECTANGLE = 5  # segments
_WHITE = 250  # of 255

Edges = tuple[float, float, float, float]  # left, top, right and bottom


class Area(NamedTuple):
    """A rectangle, by two opposite corners."""

    one: complex
    other: complex

    @classmethod
    def around(cls, points: Sequence[complex]) -> "Area":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    def edges(self, turn: Turn) -> Edges:
        """Return its left, top, right and bottom, once text of this turn is upright."""
        one, other = upright(self.one, turn), upright(self.other, turn)
        (left, right), (top, bottom) = sorted((one.real, other.real)), sorted((one.imag, other.imag))
        return left, top, right, bottom

    def meets(self, other: "Area") -> bool:
        (left, top, right, bottom), edges = self.edges(0), other.edges(0)
        return left < edges[2] and edges[0] < right and top < edges[3] and edges[1] < bottom


class Shape(NamedTuple):
    area: Area
    handle: Any
    place: int  # in the order of drawing


@dataclass(slots=True)
class Drawing:
    strokes: list[Area] = field(default_factory=list)  # each level or upright, and without a thickness
    small: list[Shape] = field(default_factory=list)
    patches: list[Shape] = field(default_factory=list)  # white rectangles
    shades: list[Area] = field(default_factory=list)  # the others
    bars: list[tuple[Area, bytes]] = field(default_factory=list)  # all coloured rectangles, with the colour
    curves: list[Area] = field(default_factory=list)  # around the paths that are slanted or curved
    frames: list[Area] = field(default_factory=list)  # around the pictures
    pictures: list[tuple[Any, pdfium.PdfMatrix]] = field(default_factory=list)  # with their forms' matrix
    objects: list[Any] = field(default_factory=list)  # all, in the order of drawing

    def ruling(self, turn: Turn) -> Ruling:
        edges = [stroke.edges(turn) for stroke in self.strokes]
        return Ruling(
            Rules(
                Rule(top, left, right) for left, top, right, bottom in edges if right - left > bottom - top
            ),
            Rules(
                Rule(left, top, bottom) for left, top, right, bottom in edges if right - left < bottom - top
            ),
            [shade.edges(turn) for shade in self.shades],
        )


def read(page: pdfium.PdfPage) -> Drawing:
    found, handle = Drawing(), page.raw
    count = raw.FPDFPage_CountObjects(handle)
    _Reader(found).add(list(map(unchecked.page_object, repeat(handle), range(count))), None, 0)
    return found


def segments(path: Any) -> Iterator[tuple[int, complex]]:
    """Yield the kind and the end of each segment, in the units of what holds the path."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetMatrix(path, matrix)
    along, across, origin = (
        complex(matrix.a, matrix.b),
        complex(matrix.c, matrix.d),
        complex(matrix.e, matrix.f),
    )
    for index in range(min(unchecked.segment_count(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), origin + along * x.value + across * y.value


def paint(path: Any) -> tuple[bool, bool]:
    """Return whether a path is stroked, and whether it is filled with another colour than white."""
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    unchecked.draw_mode(path, ctypes.byref(is_filled), ctypes.byref(is_stroked))
    return bool(is_stroked.value), bool(is_filled.value) and not _is_white(_fill(path))


def _fill(path: Any) -> bytes:
    """Return the red, green, blue and opacity of what a path is filled with."""
    colour = (ctypes.c_uint * 4)()
    unchecked.object_fill(path, *(ctypes.byref(colour, 4 * part) for part in range(4)))
    return bytes(colour[:])


def _is_white(colour: bytes) -> bool:
    return min(colour) >= _WHITE


class _Reader:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._bounds = (ctypes.c_float * 4)()
        self._to_bounds = [ctypes.byref(self._bounds, 4 * edge) for edge in range(4)]
        self._filled, self._stroked = ctypes.c_int(), ctypes.c_int()
        self._to_mode = ctypes.byref(self._filled), ctypes.byref(self._stroked)

    def add(self, objects: Sequence[Any], forms: pdfium.PdfMatrix | None, depth: int) -> None:
        kinds = list(map(unchecked.object_type, objects))
        has_few_paths = kinds.count(raw.FPDF_PAGEOBJ_PATH) <= _MOST_PATHS
        drawn, done = self._drawing.objects, 0
        for at in [at for at, kind in enumerate(kinds) if kind != raw.FPDF_PAGEOBJ_TEXT]:
            each, kind = objects[at], kinds[at]
            drawn += objects[done : at + 1]
            done = at + 1
            if kind == raw.FPDF_PAGEOBJ_PATH and has_few_paths:
                self._add_path(each, forms)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._drawing.pictures.append((each, forms or pdfium.PdfMatrix()))
                self._drawing.frames.append(self._area(each, forms))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
                matrix = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(each, ctypes.byref(matrix))
                inner = map(unchecked.form_object, repeat(each), range(raw.FPDFFormObj_CountObjects(each)))
                own = pdfium.PdfMatrix.from_raw(matrix)
                self.add(list(inner), own.multiply(forms) if forms else own, depth + 1)
        drawn += objects[done:]

    def _area(self, handle: Any, forms: pdfium.PdfMatrix | None) -> Area:
        unchecked.object_bounds(handle, *self._to_bounds)
        left, bottom, right, top = forms.on_rect(*self._bounds) if forms else self._bounds[:]
        return Area(complex(left, bottom), complex(right, top))

    def _add_path(self, path: Any, forms: pdfium.PdfMatrix | None) -> None:
        unchecked.draw_mode(path, *self._to_mode)
        area, drawing = self._area(path, forms), self._drawing
        size = area.other - area.one
        width, height = size.real, size.imag
        if min(width, height) < _THICKEST_RULE:
            self._add_bar(area)
            return
        if max(width, height) < _LARGEST_MARK:
            drawing.small.append(Shape(area, path, len(drawing.objects)))
        is_large = max(width, height) > _LARGEST_MARK  # a smaller filled shape is a letter or a dot
        if self._stroked.value or (is_large and unchecked.segment_count(path) > _RECTANGLE):
            parts = self._add_parts(path, forms)
            if len(parts) == 1 and len(parts[0]) == 2:  # a chart's line may be drawn step by step
                drawing.curves.append(area)
            elif is_large:
                self._add_figure(path, area, parts)
        if self._filled.value and unchecked.segment_count(path) <= _RECTANGLE:
            if _is_white(colour := _fill(path)):
                drawing.patches.append(Shape(area, path, len(drawing.objects)))
            else:
                drawing.shades.append(area)
                drawing.bars.append((area, colour))

    def _add_bar(self, area: Area) -> None:
        """Add the stroke along a thin rectangle."""
        size, middle = area.other - area.one, (area.one + area.other) / 2
        half = size.real / 2 if size.real > size.imag else size.imag / 2 * 1j
        if 2 * abs(half) > _SHORTEST_RULE:
            self._drawing.strokes.append(Area(middle - half, middle + half))

    def _add_parts(self, path: Any, forms: pdfium.PdfMatrix | None) -> list[list[complex]]:
        """Add the straight strokes of a path or, if it is only filled, those of its parts that are thin.

        Returns the points of each part.
        """
        parts: list[list[complex]] = []
        for kind, point in segments(path):
            end = complex(*forms.on_point(point.real, point.imag)) if forms else point
            if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
                parts.append([])
            elif kind == raw.FPDF_SEGMENT_LINETO and self._stroked.value:
                way = end - parts[-1][-1]
                if min(abs(way.real), abs(way.imag)) < _LEVEL and abs(way) > _SHORTEST_RULE:
                    self._drawing.strokes.append(Area(parts[-1][-1], end))
            parts[-1].append(end)
        if self._stroked.value:
            return parts
        for points in parts:
            area = Area.around(points)
            size = area.other - area.one
            if min(size.real, size.imag) < _THICKEST_RULE:
                self._add_bar(area)
        return parts

    def _add_figure(self, path: Any, area: Area, parts: list[list[complex]]) -> None:
        """Add a path as a curve or, if it is several coloured rectangles, as bars."""
        steps = (end - start for points in parts for start, end in pairwise(points))
        slant = sum([min(abs(step.real), abs(step.imag)) for step in steps])
        if slant > _SLANT:
            self._drawing.curves.append(area)
        elif len(parts) > 1 and self._filled.value and not _is_white(colour := _fill(path)):
            self._drawing.bars += ((Area.around(it), colour) for it in parts if len(it) <= _RECTANGLE)
