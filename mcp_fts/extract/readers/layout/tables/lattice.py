"""Tables whose rules enclose each cell: from rules to frames, from a frame to its boxes, and on to rows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from operator import attrgetter
from typing import NamedTuple

from mcp_fts.document.blocks import Merge, Row, Table
from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import Level, Phrase, Rule, Rules, Ruling, levels, read
from mcp_fts.extract.readers.layout.tables.cells import VALUES, Cell, Cells, cut_at_rules, kind
from mcp_fts.extract.readers.layout.tables.columns import Column
from mcp_fts.extract.readers.layout.tables.found import Found


class Frame(NamedTuple):
    """The grid of rules that cross one another."""

    xs: list[float]
    ys: list[float]


@dataclass(slots=True, eq=False)
class Box:
    """The places of a frame that no rule parts."""

    rows: range
    columns: range
    phrases: list[Phrase] = field(default_factory=list)
    lines: list[Level] = field(default_factory=list)


def find(phrases: Sequence[Phrase], ruling: Ruling) -> tuple[list[Phrase], dict[Phrase, Found]]:
    """Return the phrases outside ruled tables, and each table by a phrase that holds its place."""
    rest, found = list(phrases), dict[Phrase, Found]()
    for frame in _frames(ruling):
        inside = [it for it in rest if _holds(frame, it)]
        if len(inside) < 4:  # a quick look
            continue
        boxes = _without_titles(_filled(frame, inside, ruling), frame)
        if not _is_table(boxes, frame):
            continue
        top, bottom = frame.ys[boxes[0].rows.start], frame.ys[max(box.rows.stop for box in boxes)]
        taken = {it for it in inside if top < _middle(it) < bottom}
        rest = [it for it in rest if it not in taken]
        first = min(taken, key=attrgetter("order"))
        place = first.part([("", frame.xs[0], frame.xs[-1])])
        place.text, place.y = "□", min(it.y for it in taken)
        found[place] = _table(boxes, frame, place.y, ruling)
    return rest, found


def _frames(ruling: Ruling) -> Iterator[Frame]:
    crossed: dict[Rule, list[Rule]] = {}  # the horizontal rules of each vertical one
    crossing: dict[Rule, list[Rule]] = {}
    for vertical in ruling.vertical.all:
        near = ruling.horizontal.between(vertical.start - tolerances.JOIN, vertical.end + tolerances.JOIN)
        crossed[vertical] = [
            it for it in near if it.start - tolerances.JOIN < vertical.at < it.end + tolerances.JOIN
        ]
        for horizontal in crossed[vertical]:
            crossing.setdefault(horizontal, []).append(vertical)
    while crossed:
        verticals, horizontals = [next(iter(crossed))], list[Rule]()
        for vertical in verticals:
            for horizontal in crossed.pop(vertical, ()):
                if horizontal in crossing:
                    horizontals.append(horizontal)
                    verticals += crossing.pop(horizontal)
        if horizontals:
            frame = Frame(_edges(verticals, horizontals), _edges(horizontals, verticals))
            if len(frame.xs) > 2 and len(frame.ys) > 2:  # a quick look
                yield frame


def _edges(along: list[Rule], across: list[Rule]) -> list[float]:
    """Return the places of the rules. Where a table has no border, those across it show where it ends."""
    places = sorted({*(it.at for it in along), min(it.start for it in across), max(it.end for it in across)})
    return places[:1] + [other for one, other in pairwise(places) if other - one > tolerances.JOIN]


def _holds(frame: Frame, phrase: Phrase) -> bool:
    middle = (phrase.left + phrase.right) / 2
    return frame.xs[0] < middle < frame.xs[-1] and frame.ys[0] < _middle(phrase) < frame.ys[-1]


def _middle(phrase: Phrase) -> float:
    return phrase.y - phrase.size / 3


def _filled(frame: Frame, phrases: list[Phrase], ruling: Ruling) -> list[Box]:
    """Return the boxes that have text, row by row."""
    xs, ys = frame
    upright = [ruling.vertical.between(x - tolerances.SNAP, x + 2 * tolerances.JOIN) for x in xs]
    level = [ruling.horizontal.between(y - tolerances.SNAP, y + 2 * tolerances.JOIN) for y in ys]
    boxes: dict[tuple[int, int], Box] = {}
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        if (row, column) in boxes:
            continue
        x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
        right, bottom = column + 1, row + 1
        while right < len(xs) - 1 and not _covers(upright[right], y):
            right += 1
        while bottom < len(ys) - 1 and not _covers(level[bottom], x):
            bottom += 1
        box = Box(range(row, bottom), range(column, right))
        boxes |= dict.fromkeys(product(box.rows, box.columns), box)
    for part in (part for phrase in phrases for part in cut_at_rules(phrase, ruling.vertical)):
        column = min(max(bisect_right(xs, (part.left + part.right) / 2), 1), len(xs) - 1) - 1
        boxes[bisect_right(ys, _middle(part)) - 1, column].phrases.append(part)
    filled = [box for box in dict.fromkeys(boxes.values()) if box.phrases]
    for box in filled:
        box.lines = levels(box.phrases)
    return sorted(filled, key=lambda box: (box.rows.start, box.columns.start))


def _covers(rules: list[Rule], place: float) -> bool:
    return any(rule.start < place < rule.end for rule in rules)


def _without_titles(boxes: list[Box], frame: Frame) -> list[Box]:
    """Return the boxes less those across the top and the bottom, which hold a caption or notes."""
    inner = [at for at, box in enumerate(boxes) if len(box.columns) < len(frame.xs) - 1]
    return boxes[inner[0] : inner[-1] + 1] if inner else []


def _is_table(boxes: list[Box], frame: Frame) -> bool:
    """Whether these are a table's cells, and not a form, a chart, or a table that is only partly ruled."""
    rows: dict[int, list[Box]] = {}
    for box in boxes:
        rows.setdefault(box.rows.start, []).append(box)
    columns = {box.columns.start for box in boxes}
    full = [row for row in rows.values() if len(row) > 1]
    if len(full) < 2 or max(map(len, full)) < len(columns) * tolerances.REGULAR:
        return False
    if len(rows) < (len(frame.ys) - 1) * tolerances.REGULAR / 2:
        return False
    if any(len(box.lines) >= len(box.rows) > tolerances.WORD_ROWS for box in boxes):  # a column without rules
        return False
    crowded = sum(_has_columns(box) for box in boxes)
    return not any(_has_rows(row, frame) for row in full) and crowded < len(full) / 2


def _has_columns(box: Box) -> bool:
    return any(len(line) > 1 and Cells.of(line, Rules()).is_data for line in box.lines)


def _has_rows(row: list[Box], frame: Frame) -> bool:
    """Whether the lines between two rules are several rows."""
    labels = {round(line[0].y) for line in row[0].lines}
    values = [{round(line[0].y) for line in box.lines if kind(read(line)) in VALUES} for box in row[1:]]
    if len(labels & set().union(*values)) > 1:
        return True
    right = frame.xs[row[0].columns.stop]
    beside = {round(line[0].y) for box in row[1:] for line in box.lines}
    breaks = [
        below
        for above, below in pairwise(row[0].lines)
        # The next word would have had room, so the line was not just full.
        if above[-1].right + below[0].words[0][2] - below[0].left + 2 * below[0].size < right
        and round(below[0].y) in beside
    ]
    return len(breaks) > 1


def _table(boxes: list[Box], frame: Frame, y: float, ruling: Ruling) -> Found:
    tops, lefts = sorted({box.rows.start for box in boxes}), sorted({box.columns.start for box in boxes})
    rows = [Row([""] * len(lefts), is_emphasised=True) for _ in tops]
    edges = [frame.xs[at] for at in lefts] + frame.xs[-1:]
    columns = [Column(left, right) for left, right in pairwise(edges)]
    merges = []
    for box in boxes:
        row, column = bisect_right(tops, box.rows.start) - 1, bisect_right(lefts, box.columns.start) - 1
        rows[row].cells[column] = "\n".join(map(read, box.lines))
        rows[row].is_emphasised &= box.lines[0][0].style.bold
        columns[column].cells.append(Cell.of(box.lines[0][-1]))
        down, across = bisect_right(tops, box.rows[-1]) - row, bisect_right(lefts, box.columns[-1]) - column
        if down > 1 or across > 1:
            merges.append(Merge(row, column, down, across))
    # Where every other row is shaded, the first is no different.
    shaded = [
        _is_shaded(next(it for it in reversed(boxes) if it.rows.start == top), ruling) for top in tops[:3]
    ]
    rows[0].is_emphasised |= shaded[0] and not any(shaded[1:])
    table = Table(rows, _header_rows(rows, merges), merges=merges, is_single=True)
    return Found(table, columns, y, rows[: table.header_rows or 1])


def _header_rows(rows: list[Row], merges: list[Merge]) -> int | None:
    """Return how many rows the merged cells tie to the first, or None if only the words can tell."""
    count = 1
    for row, column, down, across in merges:
        if row < count:
            below = rows[row + down].cells[column : column + across] if row + down < len(rows) else []
            count = max(count, row + down + (sum(map(bool, below)) > 1))
    if count >= len(rows) or any(kind(cell) in VALUES for row in rows[:count] for cell in row.cells[1:]):
        return None
    is_set_off = rows[0].is_emphasised and not rows[count].is_emphasised
    return count if is_set_off or 1 < count <= tolerances.HEADER_ROWS else None


def _is_shaded(box: Box, ruling: Ruling) -> bool:
    x, y = box.lines[0][0].left, _middle(box.lines[0][0])
    return any(left < x < right and top < y < bottom for left, top, right, bottom in ruling.shades)
