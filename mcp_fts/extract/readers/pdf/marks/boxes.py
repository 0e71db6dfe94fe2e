"""Check boxes and radio buttons that are drawn, with what is drawn or typed in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import pypdfium2.raw as raw

from mcp_fts.document import inline
from mcp_fts.extract.readers.layout.geometry import Phrase
from mcp_fts.extract.readers.pdf import drawing
from mcp_fts.extract.readers.pdf.drawing import Edges, Shape
from mcp_fts.extract.readers.pdf.marks.sheet import Sheet

# In units of the label's size:
_LABEL_GAP = 2.5
_SMALLEST = 0.6  # a smaller one is a bullet

_SQUARE = 0.15  # of a box's side: by so much may the other differ
_MOST_SHAPES = 500  # a page with more has a chart's dots
_WORD = re.compile(r"[^\W\d_]{2}")
_TICKS = frozenset("xX✓✔✗✘×")


class _Box(NamedTuple):
    edges: Edges
    label: Phrase
    is_round: bool
    is_ticked: bool
    typed: Phrase | None  # that begins with its tick


def tick(sheet: Sheet, shapes: Sequence[Shape]) -> None:
    """Write a sign for each box that is drawn beside a label."""
    boxes = list(_boxes(sheet, shapes)) if len(shapes) <= _MOST_SHAPES else []
    # Circles are icons or bullets, unless some are chosen and some are not.
    has_choice = len({box.is_ticked for box in boxes if box.is_round}) == 2
    for (left, _, right, _), label, is_round, is_ticked, typed in boxes:
        if is_round and not has_choice:
            continue
        if typed in sheet.phrases:
            sheet.phrases.remove(typed)
            if len(typed.words) > 1:
                sheet.add(typed.part(typed.words[1:]))
        sheet.write(inline.check_box(is_ticked), left, right, label.y, label)


def _boxes(sheet: Sheet, shapes: Sequence[Shape]) -> Iterator[_Box]:
    placed = {shape.place: shape.area.edges(sheet.turn) for shape in shapes}
    done: list[Edges] = []
    for shape in sorted(shapes, key=lambda it: placed[it.place][0]):
        left, top, right, bottom = edges = placed[shape.place]
        side = right - left
        if abs(side - (bottom - top)) > side * _SQUARE or any(_holds(it, edges) for it in done):
            continue
        level = sheet.between(top + side / 2, bottom + side / 2)
        typed = next((it for it in level if it.left < right - 1 and left + 1 < it.right), None)
        if typed and (typed.words[0][0] not in _TICKS or typed.words[0][2] > right + 1):
            continue  # a field for one letter, or a figure's label
        labels = (it for it in level if _WORD.search(it.text) and side > it.size * _SMALLEST)
        label = min(labels, key=lambda it: max(it.left - right, left - it.right), default=None)
        if not label or max(label.left - right, left - label.right) > label.size * _LABEL_GAP:
            continue
        within = [it for it in shapes if it is not shape and _holds(edges, placed[it.place])]
        ticks = [it for it in within if _is_tick(it, placed[it.place], side)]
        is_stroked, is_filled = drawing.paint(shape.handle)
        # A legend's square is filled too, but has no stroke drawn on it.
        is_frame = any(drawing.paint(it.handle)[0] for it in ticks) if is_filled else is_stroked
        if is_frame and (sides := _sides(shape)) is not None:
            done.append(edges)
            yield _Box(edges, label, not sides, bool(ticks or typed), typed)


def _sides(shape: Shape) -> int | None:
    """Return 4 for a square, whose corners may be rounded, 0 for a circle, and None for another shape."""
    points = list(drawing.segments(shape.handle))
    ways = [end - start for (_, start), (kind, end) in pairwise(points) if kind == raw.FPDF_SEGMENT_LINETO]
    straight = [way for way in ways if way and min(abs(way.real), abs(way.imag)) < abs(way) / 50]
    if len(straight) >= 3:
        return 4
    return 0 if len(points) > 12 and not any(ways) else None


def _is_tick(shape: Shape, edges: Edges, side: float) -> bool:
    """Whether a shape within a box marks it, and is not its background or its frame once more."""
    is_smaller = edges[2] - edges[0] < side * (1 - _SQUARE)
    return any(drawing.paint(shape.handle)) and (is_smaller or _sides(shape) is None)


def _holds(outer: Edges, inner: Edges) -> bool:
    """Whether the middle of the second lies in the first."""
    left, top, right, bottom = outer
    return 2 * left < inner[0] + inner[2] < 2 * right and 2 * top < inner[1] + inner[3] < 2 * bottom
