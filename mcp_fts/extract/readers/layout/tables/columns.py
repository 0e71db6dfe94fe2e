"""Step 3: the columns of a table's body, and the one in which each cell stands."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import Extent, Rules, are_flush, overlap
from mcp_fts.extract.readers.layout.tables.cells import VALUES, Cell, Cells

_VOTES = {"amount": 1, "number": 1, "word": -1, "date": -1, "code": -1}  # for a column of figures


@dataclass(slots=True, eq=False)
class Column:
    left: float
    right: float
    cells: list[Cell] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)  # in which it has them

    @property
    def has_figures(self) -> bool:
        """Whether it has values, and more of those than of words."""
        return sum([_VOTES.get(cell.kind, 0) for cell in self.cells]) > 0

    def widen(self, other: Extent) -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)

    def take(self, other: "Column") -> None:
        self.widen(other)
        self.cells += other.cells
        self.lines |= other.lines


def find(lines: Sequence[Cells]) -> list[Column]:
    """Return the columns from left to right. Narrow cells mark them out, as a wide one may span several."""
    columns: list[Column] = []
    spanning: Counter[Column] = Counter()  # the cells that reach from it into the next
    cells = [
        (cell, number) for number, line in enumerate(lines) for cell in line.cells if len(line.cells) > 1
    ]
    for cell, number in sorted(cells, key=lambda pair: pair[0].right - pair[0].left):
        own, reached = Column(cell.left, cell.right, [cell], {number}), under(cell, columns)
        if not reached:
            columns.insert(reached.start, own)
            continue
        for at in reversed(reached[:-1]):
            one, other = columns[at : at + 2]
            spanning[one] += 1
            if _are_one(one, other, spanning[one]):
                one.take(columns.pop(at + 1))
        if len(reached := under(cell, columns)) == 1:
            columns[reached[0]].take(own)
    for column in columns:
        column.cells.sort(key=lambda cell: cell.phrase.y)
    return columns


def under(extent: Extent, columns: Sequence[Column]) -> range:
    """Return the columns that it overlaps. If there is none, the range starts where it would stand."""
    first = bisect_right(columns, extent.left, key=attrgetter("right"))
    return range(first, max(first, bisect_left(columns, extent.right, key=attrgetter("left"))))


def named(body: Sequence[Column], names: Sequence[Extent]) -> list[Column]:
    """Return the columns, widened to their names. A name with nothing below it is a column of its own."""
    columns: list[Column] = []
    for column in body:
        edge = min([column.left, *(cell.sign for cell in column.cells)])
        edge = max(edge, columns[-1].right) if columns else edge
        columns.append(Column(edge, column.right, [*column.cells], {*column.lines}))
    unnamed, free = set(columns), set[Column]()
    for name in names:
        if not (reached := under(name, columns)):
            columns.insert(reached.start, own := Column(name.left, name.right))
            free.add(own)
        elif len(reached) == 1:
            columns[reached[0]].widen(name)
        unnamed.difference_update(columns[reached.start : reached.stop])
    for column in sorted(unnamed, key=lambda it: (not it.has_figures, it.left)):
        if owner := _owner(column, columns, free):
            columns.remove(column)
            owner.take(column)
            free.discard(owner)
    return columns


def _owner(column: Column, columns: list[Column], free: set[Column]) -> Column | None:
    """Return the neighbour that a column without a name is part of. The `free` ones have only a name."""
    at = columns.index(column)
    left, right = columns[at - 1] if at else None, columns[at + 1] if at + 1 < len(columns) else None
    has_figures = column.has_figures and left is not None
    # Figures are flush right, and so lie right of their name. Words lie left of it.
    if (
        right in free
        and right
        and not has_figures
        and right.left - column.right < (column.right - column.left) / 2
    ):
        return right
    if not left or left in free:
        return left
    # A gap within a cell, or a reference on a booking's further line.
    others = [other.lines for other in columns[at + 1 :] if other.has_figures]
    is_within = not has_figures or (bool(others) and all(map(column.lines.isdisjoint, others)))
    return left if is_within and not left.has_figures else None


def are_aligned(one: Extent, other: Extent, size: float) -> bool:
    return are_flush(one, other, size * tolerances.ALIGNED / tolerances.FLUSH)


def is_ruled(top: float, bottom: float, columns: Sequence[Extent], rules: Rules) -> bool:
    """Whether a rule between these heights runs along the columns."""
    left, right = columns[0].left, columns[-1].right
    lengths = (min(rule.end, right) - max(rule.start, left) for rule in rules.between(top, bottom))
    return any(length > (right - left) * tolerances.WIDE_RULE for length in lengths)


def placed(line: Cells, columns: Sequence[Column]) -> dict[int, Cell]:
    """Return a line's cells by their columns. Words that span several stand in the first."""
    found: dict[int, Cell] = {}

    def may_span(cell: Cell) -> bool:
        return any(columns[at].has_figures for at in under(cell, columns)[1:])

    for cell in (part for whole in line.cells for part in parted(whole, columns, may_span=may_span(whole))):
        reached = under(cell, columns)
        if reached and cell.kind not in VALUES:
            at = reached[0]
        else:
            near = range(max(reached.start - 1, 0), min(reached.stop + 1, len(columns)))
            at = max(near, key=lambda number: overlap(cell, columns[number]))
        if last := found.get(at):
            kind = cell.kind if cell.kind in VALUES else last.kind
            cell = Cell(f"{last.text} {cell.text}", kind, last.left, cell.right, last.phrase)
        found[at] = cell
    return found


def parted(cell: Cell, columns: Sequence[Column], *, may_span: bool) -> Iterator[Cell]:
    """Yield the cells that it is. Those that fill their columns are hardly more than a space apart.

    If it `may_span` columns, as a group's name or a subtitle does, only a wide gap or a value parts it.
    """
    reached, words, size = under(cell, columns), cell.phrase.words, cell.phrase.size
    if len(reached) > 1 and cell.text == cell.phrase.text:
        if _has_word_for_each(cell, [columns[at] for at in reached]):
            yield from map(Cell.of, cell.phrase.cut(range(1, len(words))))
            return
        column, following = columns[reached[0]], columns[reached[1]]
        reach, gaps = size * tolerances.FLUSH, [other[1] - one[2] for one, other in pairwise(words)]
        wide = (min(gaps) if len(gaps) > 1 else reach) + reach / 2
        for at, (one, other) in enumerate(pairwise(words), 1):
            if one[2] < following.left + reach and other[1] > column.right - reach:
                first, rest = map(Cell.of, cell.phrase.cut([at]))
                is_value = rest.kind == "amount" and abs(rest.right - following.right) < 2 * size
                is_flush = are_flush(first, column, size) and _is_over(rest, following, size)
                if is_value or gaps[at - 1] > wide or (is_flush and not may_span):
                    yield first
                    yield from parted(rest, columns, may_span=may_span)
                    return
    yield cell


def _has_word_for_each(cell: Cell, columns: Sequence[Column]) -> bool:
    """Whether each of its words is flush with one of these columns of figures, as tightly set names are."""
    words, size = cell.phrase.words, cell.phrase.size
    if len(words) == 2 and not tolerances.FLUSH < (words[1][1] - words[0][2]) / size < tolerances.SPACE:
        return False  # a plain or monospaced space: two words of one name may be flush by chance
    return len(words) == len(columns) and all(
        _is_over(Column(left, right), column, size) and column.has_figures
        for (_, left, right), column in zip(words, columns, strict=True)
    )


def _is_over(words: Extent, column: Column, size: float) -> bool:
    """Whether they are flush with it. A name may miss its figures by a space, as their padding differs."""
    return are_flush(
        words, column, size * tolerances.SPACE / tolerances.FLUSH if column.has_figures else size
    )


def _are_one(one: Column, other: Column, spanning: int) -> bool:
    """Whether more cells reach across two columns than stand side by side in them. Figures stay apart."""
    return spanning > len(one.lines & other.lines) and not other.has_figures
