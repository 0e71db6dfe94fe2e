"""The columns that a name in a header stands over: by its rules, by the names below it, or by its place."""

from collections.abc import Iterator, Sequence

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import Extent, Ruling, are_flush, overlap
from mcp_fts.extract.readers.layout.tables.cells import Cell, kind
from mcp_fts.extract.readers.layout.tables.columns import Column, under


def spans(cells: Sequence[Cell], columns: Sequence[Column], below: list[str], ruling: Ruling) -> list[range]:
    """Return the columns of each name on a line. `below` has each column's name from the lines below it."""
    names = [cell for cell in cells if cell.left >= columns[0].right]
    repeated = _by_repeats(names, columns, below)
    found = [range(1)] * (len(cells) - len(names))
    for at, cell in enumerate(names):
        others = names[max(at - 1, 0) : at] + names[at + 1 : at + 2]
        span = _by_rules(cell, others, columns, ruling)
        found.append(span or repeated.get(cell) or _by_centre(cell, others, columns, below))
    return found


def _by_rules(cell: Cell, others: list[Cell], columns: Sequence[Column], ruling: Ruling) -> range | None:
    """Return the columns that rules mark out for this name alone."""
    reach = cell.phrase.size * tolerances.CENTRED / tolerances.FLUSH
    for ruled in _ruled_extents(cell, columns[-1].right, ruling):
        within = [at for at, column in enumerate(columns) if _holds(ruled, column)]
        if (
            within
            and within[0]
            and are_flush(cell, ruled, reach)
            and not any(_holds(ruled, it) for it in others)
        ):
            return range(within[0], within[-1] + 1)
    return None


def _ruled_extents(cell: Cell, edge: float, ruling: Ruling) -> Iterator[Column]:
    """Yield the extent of the rule that underlines it, and that between the rules on its two sides."""
    y, size, middle = cell.phrase.y, cell.phrase.size, _middle(cell)
    for _, start, end in ruling.horizontal.between(y, y + size):
        if start < middle < end:
            yield Column(start, end)
    beside = [rule.at for rule in ruling.vertical.all if rule.start < y - size / 3 < rule.end]
    if left := [x for x in beside if x < middle]:
        yield Column(left[-1], next((x for x in beside if x > middle), edge))


def _by_repeats(cells: list[Cell], columns: Sequence[Column], below: list[str]) -> dict[Cell, range]:
    """Return the cells' spans if one stands over each repeat of the names below, as `ct | EUR | ct | EUR`.

    Cells beside the repeats get none.
    """
    for name in filter(None, below[1:]):
        starts = [at for at, other in enumerate(below) if other == name]
        if len(starts) < 2:
            continue
        ends = [*starts[1:], min(2 * starts[-1] - starts[-2], len(columns))]
        repeats = [range(start, end) for start, end in zip(starts, ends, strict=True)]
        found = {
            cell: it
            for it in repeats
            for cell in cells
            if columns[it[0] - 1].right < _middle(cell) < columns[it[-1]].right
        }
        are_distinct = len({cell.text for cell in found}) == len(found)
        if list(found.values()) == repeats and are_distinct and len(repeats[-1]) > 1:
            return found
    return {}


def _by_centre(cell: Cell, others: list[Cell], columns: Sequence[Column], below: list[str]) -> range:
    """Return the most named columns over whose middle it stands, or else those that it overlaps."""
    reached = under(cell, columns)
    if len(reached) == 1 and kind(below[reached[0]]) not in ("period", "date"):
        return reached  # a further line of that column's name
    taken = [under(other, columns) for other in others]
    first = max([1, *(it.stop for it in taken if it.stop <= reached.start)])
    last = min([len(columns), *(it.start for it in taken if it.start >= reached.stop)])
    reach = cell.phrase.size * tolerances.CENTRED
    centred = [
        range(start, stop)
        for start in range(first, reached.start + 1)
        for stop in range(max(reached.stop, start + 1), last + 1)
        if abs((columns[start].left + columns[stop - 1].right) / 2 - _middle(cell)) < reach
        and all(below[start:stop])
    ]
    if centred:
        return max(centred, key=len)
    if reached and all(below[at] for at in reached):
        return reached
    nearest = max(range(len(columns)), key=lambda at: overlap(cell, columns[at]))
    return range(nearest, nearest + 1)


def _holds(outer: Extent, inner: Extent) -> bool:
    return outer.left < _middle(inner) < outer.right


def _middle(extent: Extent) -> float:
    return (extent.left + extent.right) / 2
