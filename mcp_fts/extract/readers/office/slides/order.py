"""The order in which the shapes of a slide are seen, by recursive XY-cut (Nagy and Seth, 1984).

The shapes are cut into bands wherever a gap runs across the slide, a band into columns, and so on. Where
shapes stand in a grid, either cut is possible, and the one is taken that keeps a label with its value.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from mcp_fts.document import builder, inline
from mcp_fts.document.blocks import Block, Text
from mcp_fts.document.builder import Builder

_INSET = 0.15  # of its size: a box is larger than its text, so neighbours often overlap by as much
_SAME_SIZE = 0.8  # the least ratio of sizes that look alike
_MOST_SHAPES = 200  # more are a drawing, and are read from the top
_SLIDE_LEVEL = -1  # that of a page's name among the headings


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Shape(NamedTuple):
    blocks: Sequence[Block]
    box: Box | None = None  # None if that is unknown, or says nothing, as for a picture's description


class _Placed(NamedTuple):
    blocks: Sequence[Block]
    box: Box
    has_figure: bool

    def across(self) -> tuple[float, float]:
        return self.box.left + _INSET * self.box.width, self.box.left + (1 - _INSET) * self.box.width

    def down(self) -> tuple[float, float]:
        return self.box.top + _INSET * self.box.height, self.box.top + (1 - _INSET) * self.box.height


_Extent = Callable[[_Placed], tuple[float, float]]


def begin_slide(to: Builder, number: int, title: inline.Runs, *, is_hidden: bool) -> None:
    """Begin a slide with its title, which is its heading."""
    to.page(number, inline.words(title), "hidden slide" if is_hidden else None)
    if (heading := builder.heading(_SLIDE_LEVEL, title)).title.strip():
        to.add(heading)


def as_seen(shapes: Iterable[Shape]) -> list[Block]:
    """Return the blocks of the shapes in reading order. Those without a box come last."""
    placed, rest = list[_Placed](), list[Block]()
    for blocks, box in shapes:
        if box is None:
            rest += blocks
        elif blocks:
            texts = (block.text for block in blocks if isinstance(block, Text))
            placed.append(_Placed(blocks, box, any(any(map(str.isdigit, text)) for text in texts)))
    placed.sort(key=lambda shape: (shape.box.top, shape.box.left))
    ordered = placed if len(placed) > _MOST_SHAPES else _ordered(placed)
    return [*(block for shape in ordered for block in shape.blocks), *rest]


def _ordered(shapes: list[_Placed]) -> list[_Placed]:
    if len(shapes) < 2:
        return shapes
    if len(bands := _cut(shapes, _Placed.down)) > 1:
        parts = [part for grid in _grids(bands) for part in _parts(grid)]
    elif len(parts := _cut(shapes, _Placed.across)) == 1:
        parts = [shapes[:1], shapes[1:]]  # one lies over the others, as a frame does
    return [shape for part in parts for shape in _ordered(part)]


def _cut(shapes: Iterable[_Placed], extent: _Extent) -> list[list[_Placed]]:
    """Return the shapes in groups between which there is a gap in this direction, each from the top."""
    groups: list[list[_Placed]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=extent):
        start, end = extent(shape)
        if start >= reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, end)
    return [sorted(group, key=lambda shape: (shape.box.top, shape.box.left)) for group in groups]


def _grids(bands: list[list[_Placed]]) -> list[list[list[_Placed]]]:
    """Return the bands in runs that share their columns."""
    grids = [[bands[0]]]
    for band in bands[1:]:
        above = [shape for each in grids[-1] for shape in each]
        columns = len(_cut(above, _Placed.across))
        if 1 < columns == len(_cut([*above, *band], _Placed.across)):
            grids[-1].append(band)
        else:
            grids.append([band])
    return grids


def _parts(bands: list[list[_Placed]]) -> list[list[_Placed]]:
    """Return a grid's rows or its columns.

    Shapes that are alike are peers, as the labels of a list are. So the unlike ones belong together, and
    failing that, the nearer ones.
    """
    if len(bands) == 1:
        return bands
    columns = _cut((shape for band in bands for shape in band), _Placed.across)
    if (in_rows := _likeness(bands)) != (in_columns := _likeness(columns)):
        return bands if in_rows < in_columns else columns
    return bands if _gap(bands, _Placed.down) >= _gap(columns, _Placed.across) else columns


def _likeness(groups: list[list[_Placed]]) -> tuple[float, float]:
    """Return how often neighbours in these groups agree in having figures, and how often in their size."""
    pairs = [pair for group in groups for pair in pairwise(group)]
    if not pairs:
        return 1, 1
    sizes = (
        min(one, other) >= _SAME_SIZE * max(one, other)
        for first, second in pairs
        for one, other in zip(first.box[2:], second.box[2:], strict=True)
    )
    return round(fmean(one.has_figure == other.has_figure for one, other in pairs)), round(fmean(sizes), 1)


def _gap(groups: list[list[_Placed]], extent: _Extent) -> float:
    return max(
        min(extent(it)[0] for it in second) - max(extent(it)[1] for it in first)
        for first, second in pairwise(groups)
    )
