"""Step 2: the lines that may be one table's body. It grows downwards from its first row."""

from collections.abc import Sequence
from itertools import pairwise

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import are_flush, overlap
from mcp_fts.extract.readers.layout.tables.cells import VALUES, Cell, Cells
from mcp_fts.extract.readers.layout.tables.columns import Column, under


def of_figures(lines: Sequence[Cells], start: int) -> tuple[int, int]:
    """Return the last line that keeps its values in the columns of this one, and the end of those below it.

    These may be the rest of its row.
    """
    figures: list[Column] = []  # the places of the values so far
    _add(lines[start], figures)
    last, widest = start, len(lines[start].cells)
    for at in range(start + 1, len(lines)):
        line, above = lines[at], lines[at - 1]
        step = (line.y - above.y) / lines[start].size
        if line.is_data or _is_lone_value(line.cells[0], step, figures):
            if step > (tolerances.TALL_ROW if len(line.cells) > 2 else tolerances.ROW_STEP):
                return last, at
            if not _fits(line, figures, lines[last]):
                return last, at
            _add(line, figures)
            last, widest = at, max(widest, len(line.cells))
        elif step < tolerances.LEADING and _ends_in_amount(line.cells[-1], figures):
            last = at
        elif (
            step > tolerances.ROW_STEP
            or at - last > tolerances.LINES_BETWEEN
            or line.size > lines[start].size * tolerances.LARGER
            or len(line.cells) > max(widest, 2)
            or _is_prose(line, lines[start].cells[0].left, figures)
            or _is_header(line, above, lines[last], figures)
        ):
            return last, at
    return last, len(lines)


def of_words(lines: Sequence[Cells], start: int) -> int:
    """Return the end of the lines whose cells each stand below one name of this line."""
    names = lines[start].cells
    own = {cell.phrase.style for cell in names}
    is_unlike = False  # a row has shown that the names are in a type of their own
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if line.y - lines[at - 1].y > line.size * tolerances.ROW_STEP:
            return at
        if sum(len(cell.text) > 1 for cell in line.cells) > len(names) + 1:
            return at
        if any(sum(overlap(cell, name) > 0 for name in names) > 1 for cell in line.cells):
            return at
        if len(line.cells) > 1:
            is_alike = {cell.phrase.style for cell in line.cells} == own
            if is_alike and is_unlike:  # in a form, further labels follow each line of values
                return at
            is_unlike = not is_alike
    return len(lines)


def first_line(lines: Sequence[Cells], above: range, columns: Sequence[Column]) -> int:
    """Return where the first row begins, if its values are not on its first line."""
    start = above.stop
    for at in reversed(above[-tolerances.LINES_BETWEEN :]):
        if not lines[start].cells[0].left > columns[0].right:
            break
        start = at
    return start


def _values(line: Cells) -> list[Cell]:
    """Return its values. A first cell is rather a label, unless the line has no other value."""
    return [cell for cell in line.cells[1:] if cell.kind in VALUES] or line.cells[:1]


def _add(line: Cells, figures: list[Column]) -> None:
    for cell in _values(line):
        own = Column(min(cell.sign, cell.left), cell.right)
        if not (reached := under(own, figures)):
            figures.insert(reached.start, own)
        elif len(reached) == 1:
            figures[reached[0]].widen(own)


def _is_lone_value(cell: Cell, step: float, figures: Sequence[Column]) -> bool:
    """Whether a figure alone on its line is a sum, and not the page's number."""
    is_value = cell.kind == "amount" or (cell.kind == "number" and step < tolerances.LEADING)
    return is_value and any(abs(cell.right - it.right) < cell.phrase.size for it in figures)


def _ends_in_amount(cell: Cell, figures: Sequence[Column]) -> bool:
    """Whether words reach so far that only a space parts them from an amount in its column."""
    last = Cell.of(cell.phrase.part(cell.phrase.words[-1:]))
    return last.kind == "amount" and any(abs(last.right - it.right) < 2 * last.phrase.size for it in figures)


def _fits(line: Cells, figures: Sequence[Column], last: Cells) -> bool:
    """Whether each value stands in one column at most, and the line has some column of those above."""
    reached = [under(cell, figures) for cell in _values(line)]
    if any(len(columns) > 1 for columns in reached) or any(a and a == b for a, b in pairwise(reached)):
        return False
    return any(reached) or any(
        are_flush(one, other, line.size) for one in line.cells[:2] for other in last.cells
    )


def _is_prose(line: Cells, margin: float, figures: Sequence[Column]) -> bool:
    """Whether it is text that runs from the table's margin through its columns, as no cell's does."""
    first = line.opening
    return first.left < margin + line.size * tolerances.HANGING and first.right > figures[-1].left


def _is_header(line: Cells, above: Cells, last: Cells, figures: Sequence[Column]) -> bool:
    """Whether it names the columns of figures anew, and is no row that has words in them."""
    names = [cell for cell in line.cells if cell.kind not in (*VALUES, "nil") and under(cell, figures)]
    if not names or (len(line.cells) == 1 and len(figures) > 1):
        return False
    is_set_off = (
        above is not last or line.is_bold > last.is_bold or line.y - above.y > line.size * tolerances.LEADING
    )
    return is_set_off or len(names) > 1
