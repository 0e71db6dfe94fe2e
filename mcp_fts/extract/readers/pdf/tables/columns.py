"""The columns of a table, and the one in which each cell stands."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from mcp_fts.extract.readers.pdf.tables.rows import Cell, Row, are_flush

_EDGE = 0.5  # points; edges so close are one
_UNIT_GAP = 0.7  # times the type's size
_UNIT = re.compile(r"\D{1,3}")
_CURRENCIES = ("€", "$", "£")

Placed = list[Cell | None]  # a row, with a place for each column


@dataclass(slots=True)
class _Column:
    left: float
    right: float
    cells: dict[int, Cell] = field(default_factory=dict)  # by the number of their row

    def is_free_for(self, other: "_Column") -> bool:
        """Whether it has a name, and below that at most the labels of sums."""
        labels = [cell for number, cell in self.cells.items() if number]
        is_free = len(labels) < len(other.cells) + 2 and not any(cell.kind for cell in labels)
        return 0 in self.cells and is_free and self.cells.keys().isdisjoint(other.cells)

    def take(self, cells: dict[int, Cell]) -> None:
        self.cells |= cells
        for cell in cells.values():
            self.left, self.right = min(self.left, cell.left), max(self.right, cell.right)


def placed(rows: list[Row], *, headed: bool) -> list[Placed | None]:
    """None for a row that does not keep to the columns."""
    columns: list[_Column] = []
    fitting = set()
    # The fullest rows come first, as a cell of another may reach across several columns.
    for number in sorted(range(len(rows)), key=lambda number: -len(rows[number])):
        if _place(_with_units(rows[number]), number, columns):
            fitting.add(number)
    if headed:
        _name(columns)
    return [[each.cells.get(n) for each in columns] if n in fitting else None for n in range(len(rows))]


def is_flush(cell: Cell, others: list[Cell]) -> bool:
    return any(are_flush(cell, other, cell.spans[0].size) for other in others)


def is_aligned(cells: list[Cell]) -> bool:
    """Whether most are flush with one nearby, as the words of justified lines are not."""
    near = ((cell, cells[max(at - 2, 0) : at] + cells[at + 1 : at + 3]) for at, cell in enumerate(cells))
    flush = sum(is_flush(cell, others) for cell, others in near)
    return flush >= len(cells) * 2 / 3


def _with_units(row: Row) -> Row:
    """A unit that is drawn apart joins its figure. Spreadsheets set a currency's sign at the far edge."""
    cells = row[:1]
    for cell in row[1:]:
        last, (span, *others) = cells[-1], cell.spans
        is_close = cell.left - last.right < span.size * _UNIT_GAP
        if last.kind in ("amount", "number") and is_close and not others and _UNIT.fullmatch(span.text):
            cells[-1] = last.with_unit(cell)
        elif cell.kind and last.text in _CURRENCIES and row[-1].text not in _CURRENCIES:
            cells[-1] = cell.with_unit(last)
        else:
            cells.append(cell)
    return cells


def _place(row: Row, number: int, columns: list[_Column]) -> bool:
    def under(cell: Cell) -> list[_Column]:
        return [column for column in columns if column.left < cell.right and cell.left < column.right]

    cells = [part for cell in row for part in (_parted(cell, under(cell)) if row[1:] else [cell])]
    found = [under(cell) for cell in cells]
    if any(one and other and one[-1] is other[0] for one, other in pairwise(found)):
        return False
    for cell, reached in zip(cells, found, strict=True):
        if reached[1:] and (number == 0 or cell.kind):  # its column is in doubt
            return False
    for cell, reached in zip(cells, found, strict=True):
        if not reached:
            columns.append(_Column(cell.left, cell.right, {number: cell}))
        elif reached[1:] or not (row[1:] or cell.kind):  # a label across columns, or a subtitle
            reached[0].cells[number] = cell
        else:
            reached[0].take({number: cell})
    columns.sort(key=lambda column: column.left)
    return True


def _parted(cell: Cell, columns: list[_Column]) -> list[Cell]:
    """Cells that fill their columns are only a space apart. They part where the columns do."""
    if len(columns) < 2 or cell.spans[1:]:
        return [cell]
    span, (column, following) = cell.spans[0], columns[:2]
    for at, (before, word) in enumerate(pairwise(span.words), 1):
        if before.right < following.left + _EDGE and word.left > column.right - _EDGE:
            edges = (before.right - column.right, word.left - following.left, span.right - following.right)
            rest = Cell([span.part(span.words[at:])])
            if min(map(abs, edges[:2])) < _EDGE or (
                rest.kind and (abs(edges[2]) < _EDGE or rest.kind == "amount")
            ):
                return [Cell([span.part(span.words[:at])]), *_parted(rest, columns[1:])]
    return [cell]


def _name(columns: list[_Column]) -> None:
    """Join cells to a name that stands beside them, as one at the left does over figures at the right."""
    names_lead = any(
        abs(cell.left - column.cells[0].left) < _EDGE < abs(cell.right - column.cells[0].right)
        for column in columns
        if 0 in column.cells
        for cell in column.cells.values()
    )
    for column in [column for column in columns if 0 not in column.cells]:
        at, cells = columns.index(column), column.cells.values()
        left, right = columns[at - 1] if at else None, columns[at + 1] if columns[at + 1 :] else None
        flush_left = all(cell.left - column.left < _EDGE for cell in cells)
        flush_right = all(column.right - cell.right < _EDGE for cell in cells)
        if right and (not right.is_free_for(column) or (flush_right and not flush_left)):
            right = None
        is_wording = not any(cell.kind for cell in cells)
        if left and not left.is_free_for(column):
            is_indented = is_wording and not right and left.cells.keys().isdisjoint(column.cells)
            left = left if is_indented else None
        if left and right and not names_lead:
            is_nearer = right.left - column.right < column.left - left.right
            left = None if (flush_left and not flush_right) or is_nearer else left
        if named := left or (None if names_lead and not is_wording else right):
            named.take(column.cells)
            del columns[at]
