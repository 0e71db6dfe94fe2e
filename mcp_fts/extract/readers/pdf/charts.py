"""Whether a page is mostly charts or pictures, so that its text tells only a part of what it shows.

Bars, slanted or curved paths and pictures are figures, unless text lies on them. Rules are none.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest

import pypdfium2 as pdfium

from mcp_fts.extract.readers.layout.geometry import Phrase
from mcp_fts.extract.readers.pdf.drawing import Area, Drawing, Edges
from mcp_fts.extract.readers.pdf.text.typefaces import Turn

_SMALLEST = 0.025  # of the page's area; a smaller figure is a logo or an icon
_LEAST_IN_ALL = 0.1  # of the page's area, for all its figures with their labels
_BESIDE_TEXT = 0.8  # of the area of the text around them
_LINE_HEIGHT = 1.2  # times the type's size
_BACKGROUND = 0.12  # of a box; with so much text in it, it is a frame, a background or a shaded table
_CAPTION = 100  # characters; with more on it, a picture is a background too
_FEWEST_BARS = 3  # of different lengths
_MOST_PARTS = 200  # pictures or curves, the largest first

# In points:
_NEAR = 25  # between the parts of one figure
_LABELS = 20  # around a figure, for its axes and legend
_EDGE = 2  # what comes so near to the page's edge is decoration


def dominate(page: pdfium.PdfPage, shown: Drawing, phrases: Sequence[Phrase], turn: Turn) -> bool:
    """Whether figures take up a good part of the page, and about as much as its text or more."""
    left, bottom, right, top = page.get_bbox()
    sheet = Area(complex(left, bottom), complex(right, top)).edges(turn)
    inner = _grown(sheet, -_EDGE)

    def largest(areas: Sequence[Area]) -> list[Edges]:
        boxes = (area.edges(turn) for area in areas)
        return nlargest(_MOST_PARTS, (box for box in boxes if _shared(box, inner) == box), key=_area)

    def is_clear(box: Edges) -> bool:
        return _inked(box, phrases) < _BACKGROUND * _area(box)

    parts = [box for box in largest(shown.frames) if _characters(box, phrases) <= _CAPTION]
    parts += largest(shown.curves)
    parts += set(_bar_charts({bar.edges(turn): colour for bar, colour in shown.bars}))
    figures = [box for box in _merged([*filter(is_clear, parts)]) if _area(box) > _SMALLEST * _area(sheet)]
    labelled = [_grown(figure, _LABELS) for figure in figures if is_clear(figure)]
    if (covered := sum(map(_area, labelled))) < _LEAST_IN_ALL * _area(sheet):
        return False
    around = _inked(sheet, phrases) - sum(_inked(figure, phrases) for figure in labelled)
    return covered >= _BESIDE_TEXT * around


def _bar_charts(colours: Mapping[Edges, bytes]) -> Iterator[Edges]:
    """Yield the extent of each set of equally thick bars that rise from one axis to different lengths."""
    for along in (0, 1):
        across = 1 - along
        by_thickness: defaultdict[int, list[Edges]] = defaultdict(list)
        for box in colours:
            by_thickness[round(box[across + 2] - box[across])].append(box)
        for alike in by_thickness.values():
            by_axis: defaultdict[tuple[int, int], list[Edges]] = defaultdict(list)
            for box in alike:
                for side in (along, along + 2):
                    by_axis[side, round(box[side])].append(box)
            for bars in by_axis.values():
                if not _are_bars(bars, along):
                    continue
                # A stacked bar goes on in other colours, and a shaded row in the same.
                places = {round(bar[across]) for bar in bars}
                stacked = [box for box in alike if round(box[across]) in places]
                starts = {(round(box[across]), round(box[along]), colours[box]) for box in stacked}
                ends = {(round(box[across]), round(box[along + 2]), colours[box]) for box in stacked}
                if starts.isdisjoint(ends):
                    yield _around(stacked)


def _are_bars(boxes: Sequence[Edges], along: int) -> bool:
    if len(boxes) < _FEWEST_BARS:
        return False
    lengths = {round(box[along + 2] - box[along]) for box in boxes}
    places = {round(box[1 - along]) for box in boxes}
    return min(len(lengths), len(places)) >= _FEWEST_BARS and 2 * len(lengths) > len(places)


def _merged(boxes: Sequence[Edges]) -> list[Edges]:
    """Return the boxes with those that lie near one another joined, so that none overlap."""
    merged: list[Edges] = []
    for box in boxes:
        while near := [other for other in merged if _are_near(box, other)]:
            merged = [other for other in merged if other not in near]
            box = _around([box, *near])
        merged.append(box)
    return merged


def _are_near(one: Edges, other: Edges) -> bool:
    left, top, right, bottom = _shared(one, other)
    return max(left - right, top - bottom) < _NEAR


def _around(boxes: Sequence[Edges]) -> Edges:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _grown(box: Edges, by: float) -> Edges:
    left, top, right, bottom = box
    return left - by, top - by, right + by, bottom + by


def _shared(one: Edges, other: Edges) -> Edges:
    """Return where two boxes overlap. If they do not, its edges are the wrong way round."""
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def _area(box: Edges) -> float:
    left, top, right, bottom = box
    return max(right - left, 0) * max(bottom - top, 0)


def _within(box: Edges, phrases: Sequence[Phrase]) -> list[Phrase]:
    left, top, right, bottom = box
    return [it for it in phrases if top <= it.y <= bottom and left <= (it.left + it.right) / 2 <= right]


def _characters(box: Edges, phrases: Sequence[Phrase]) -> int:
    return sum(len(phrase.text) for phrase in _within(box, phrases))


def _inked(box: Edges, phrases: Sequence[Phrase]) -> float:
    """Return the area of the text in a box."""
    return _LINE_HEIGHT * sum((it.right - it.left) * it.size for it in _within(box, phrases))
