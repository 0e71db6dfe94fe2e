"""Step 5: lines gathered into rows, so that a cell of several lines is whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from mcp_fts.document.blocks import Row
from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.flows import runs_on
from mcp_fts.extract.readers.layout.geometry import Rules
from mcp_fts.extract.readers.layout.tables.cells import VALUES, Cell, Cells
from mcp_fts.extract.readers.layout.tables.columns import Column, is_ruled, placed


@dataclass(slots=True)
class Placed:
    """A line with its cells by their columns."""

    line: Cells
    cells: dict[int, Cell]
    values: set[int]  # the columns of figures in which it has one
    step: float = 0  # down to it, in units of its size
    is_ruled_off: bool = False  # from the line above


Lines = list[Placed]  # of one row


def gathered(lines: Sequence[Cells], columns: Sequence[Column], rules: Rules) -> list[Lines]:
    """Return the lines of each row. A row has one value at most in each column of figures."""
    figures = {at for at, column in enumerate(columns) if at and column.has_figures}
    own = [Placed(line, placed(line, columns), set()) for line in lines]
    for line in own:
        line.values = {
            at for at in figures.intersection(line.cells) if line.cells[at].kind in (*VALUES, "nil")
        }
    for above, below in pairwise(own):
        below.step = (below.line.y - above.line.y) / below.line.size
        below.is_ruled_off = is_ruled(above.line.y, below.line.y - below.line.size / 2, columns, rules)
    gatherer = _Gatherer(own, has_figures=bool(figures))
    found: list[Lines] = []
    for at, line in enumerate(own):
        if found and gatherer.goes_on(found[-1], at):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def row(lines: Lines, width: int) -> Row:
    texts = ["\n".join([it.cells[at].text for it in lines if at in it.cells]) for at in range(width)]
    if len(filled := list(filter(None, texts))) == 1 and not any(it.values for it in lines):
        texts = filled  # a subtitle belongs to no column
    return Row(texts)


class _Gatherer:
    def __init__(self, lines: Lines, *, has_figures: bool) -> None:
        self._lines, self._has_figures = lines, has_figures
        full = [it for it in lines[1:] if (it.values if has_figures else len(it.cells) > 1)]
        self._tight = median_low([it.step for it in full] or [0]) * tolerances.TIGHT
        days = sum(0 in it.cells and it.cells[0].kind == "date" and not it.values for it in lines)
        self._has_second_days = 2 * days > sum(bool(it.values) for it in lines)
        ruled = [at for at, line in enumerate(lines) if line.is_ruled_off]
        # If rules part most rows, all between two of them is one row.
        self._banded_until = ruled[-1] if len(ruled) > max(len(full) * 2 / 3, 1) else 0

    def goes_on(self, row: Lines, at: int) -> bool:
        """Whether this line belongs to the row above it."""
        line, values = self._lines[at], {column for it in row for column in it.values}
        if line.is_ruled_off or values & line.values:
            return False
        if line.step < tolerances.HALF_LINE:
            return True
        if values and line.values:
            return False
        if at < self._banded_until and (values or not self._has_figures):
            return True
        if line.step > tolerances.LEADING or self._is_nearer_below(at):
            return False
        if 0 not in line.cells:
            return bool(line.values) or len(row[0].cells) > 1
        if line.cells[0].kind == "date":  # the day of value may stand below the day of booking
            return self._has_second_days and bool(values) and not self._opens_row(at)
        label = next((it.cells[0] for it in reversed(row) if 0 in it.cells), None)
        return label is not None and self._is_wrapped(label, row[0], line)

    def _is_nearer_below(self, at: int) -> bool:
        """Whether the line rather begins the next row."""
        line, following = self._lines[at], self._lines[at + 1 : at + 2]
        return any(
            it.step < line.step * tolerances.TIGHT and (0 in line.cells or it.step < tolerances.HALF_LINE)
            for it in following
        )

    def _opens_row(self, at: int) -> bool:
        """Whether a value follows this line before anything else stands in the first column."""
        for line in self._lines[at + 1 : at + tolerances.LINES_BETWEEN]:
            if 0 in line.cells or line.values:
                return 0 not in line.cells
        return False

    def _is_wrapped(self, label: Cell, first: Placed, line: Placed) -> bool:
        """Whether the first cell of this line is the rest of the label in the row that began above."""
        rest = line.cells[0]
        if label.text.endswith(":") or rest.phrase.style[:2] != label.phrase.end[:2]:
            return False
        if line.step < self._tight or (rest.text.startswith("(") and len(line.cells) == 1):
            return True
        # Lower case is no sign where the rows begin so.
        is_plain = first.line.text[0].islower() and len(first.cells) > 1
        return runs_on(label.text, rest.text) and not is_plain
