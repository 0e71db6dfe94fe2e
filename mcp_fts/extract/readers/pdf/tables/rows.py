"""Spans gathered into cells and rows, from the top down, in whatever order they were drawn."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mcp_fts.extract.readers.pdf.glyphs import HYPHEN, unjoined
from mcp_fts.extract.readers.pdf.tables import figures
from mcp_fts.extract.readers.pdf.tables.spans import Span

# Lengths are in units of the type's size.
_BASELINE = 0.3  # spans so close in height stand on one line
_HALF_LINE = 0.8  # a cell that is centred beside two lines stands so close to each
_LEADING = 1.9  # the longest step between the lines of a cell
_NAME_LEADING = 1.4  # and between those of a column's name
_FLUSH = 0.15
_TIGHT = 0.88  # of the step between rows; a shorter one is between the lines of a cell
_TALLEST = 60  # lines of a row
_COLUMN_LINES = 6  # of running text, so that it counts as a column of the page
_PROSE = re.compile(r"(?:\S+ +){3}")
_BROKEN = re.compile(r"[^\W\d][-\xad¬]$")


class Cell:
    """Spans one below the other."""

    __slots__ = ("kind", "left", "right", "spans")

    def __init__(self, spans: list[Span]) -> None:
        self.spans = spans
        self.left, self.right = min(span.left for span in spans), max(span.right for span in spans)
        self.kind = figures.kind(spans[0].text) or figures.kind(spans[-1].text)
        if self.kind and spans[1:] and not all(figures.kind(span.text) for span in spans):
            self.kind = "amount" if self.kind == "amount" else None

    @property
    def text(self) -> str:
        lines = (_BROKEN.sub(lambda end: end[0][0] + HYPHEN, span.text) for span in self.spans)
        return unjoined(" ".join(lines).replace(f"{HYPHEN} ", HYPHEN))

    def with_unit(self, unit: "Cell") -> "Cell":
        """It stays where its figure is, as that is what a column is flush with."""
        whole = Cell(unit.spans + self.spans if unit.left < self.left else self.spans + unit.spans)
        whole.left, whole.right, whole.kind = self.left, self.right, self.kind
        return whole


Row = list[Cell]
_Line = list[Span]


def overlap(one: Span | Cell, other: Span | Cell) -> bool:
    return one.left < other.right and other.left < one.right


def are_flush(one: Span | Cell, other: Span | Cell, size: float) -> bool:
    """At the left, at the right or in the middle."""
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < size * _FLUSH


def has_amount(row: Row) -> bool:
    """A first cell does not count: 1.10 may number a section."""
    return any(cell.kind == "amount" for cell in row[1:] or row)


def top(row: Row) -> float:
    return max(cell.spans[0].y for cell in row)


def bottom(row: Row) -> float:
    return min(cell.spans[-1].y for cell in row)


def size_of(row: Row) -> float:
    return max(cell.spans[0].size for cell in row)


def flows(spans: list[Span]) -> Iterator[list[Span]]:
    """The page's columns of running text, so that a table in one takes in nothing of the next."""
    start = 0
    for index, (last, first) in enumerate(pairwise(spans), 1):
        if first.y - last.y > _COLUMN_LINES * last.size and first.left > last.right:
            beside = [span for span in spans[start:index] if span.y <= first.y and span.right < first.left]
            ahead = spans[index:]
            stays = all(span.left > last.right for span in ahead[:_COLUMN_LINES])
            if stays and (_is_prose(beside) or _is_prose([s for s in ahead if s.left > last.right])):
                yield spans[start:index]
                start = index
    yield spans[start:]


def _is_prose(spans: list[Span]) -> bool:
    """Lines that fill their column, and are justified or begin inside a sentence."""
    width = max((span.right - span.left for span in spans), default=0)
    full = [span for span in spans if span.right - span.left > width * 0.85 and _PROSE.match(span.text)]
    justified = sum(span.right - span.left > width - span.size * _FLUSH for span in spans)
    runs_on = sum(span.text[0].islower() for span in full) > len(full) / 4
    return len(full) >= _COLUMN_LINES and (runs_on or justified > len(spans) / 2)


def rows(spans: list[Span]) -> list[Row]:
    found: list[Row] = []
    parts = list(_tied(spans, _lines(spans)))
    for index, part in enumerate(parts):
        if found and (joined := _continued(found, part, parts[index + 1 : index + 9])):
            found[-1] = joined
        else:
            found.append(part)
    return found


def _lines(spans: list[Span]) -> list[_Line]:
    lines: list[_Line] = []
    for span in sorted(spans, key=lambda span: -span.y):
        if lines and lines[-1][0].y - span.y < span.size * _BASELINE:
            lines[-1].append(span)
        else:
            lines.append([span])
    return lines


def _tied(spans: list[Span], lines: list[_Line]) -> Iterator[Row]:
    """Each line as a row, or several that must be one."""
    is_tied = [False] * (len(lines) + 1)  # to the line above
    for first, last in sorted(set(_ties(spans, lines)), key=lambda tie: tie[1] - tie[0]):
        while is_tied[first]:
            first -= 1
        while is_tied[last + 1]:
            last += 1
        if last - first < _TALLEST and _is_one_row(lines[first : last + 1]):
            is_tied[first + 1 : last + 1] = [True] * (last - first)
    starts = [number for number, tied in enumerate(is_tied) if not tied]
    return (_cells(lines[start:end]) for start, end in pairwise(starts))


def _ties(spans: list[Span], lines: list[_Line]) -> Iterator[tuple[int, int]]:
    """The first and last lines of what may be one row."""
    for number, (above, below) in enumerate(pairwise(lines)):
        if above[0].y - below[0].y < below[0].size * _HALF_LINE:
            yield number, number + 1
    line_of = {span: number for number, line in enumerate(lines) for span in line}
    for index, (last, following) in enumerate(pairwise(spans)):
        if following.left >= last.right and line_of[following] < line_of[last]:  # up again, to the next cell
            first, highest = following, 2 * following.y - last.y + last.size * _BASELINE
            for span in reversed(spans[max(index - _TALLEST, 0) : index]):  # which may be centred beside it
                if not (overlap(span, last) and last.y < span.y < highest):
                    break
                first = span if span.y > first.y else first
            yield line_of[first], line_of[last]


def _cells(lines: list[_Line]) -> Row:
    stacks: list[list[Span]] = []
    right = 0.0
    for span in sorted((span for line in lines for span in line), key=lambda span: span.left):
        if stacks and lines[1:] and span.left < right:
            stacks[-1].append(span)
            right = max(right, span.right)
        else:
            stacks.append([span])
            right = span.right
    return [Cell(sorted(stack, key=lambda span: -span.y)) for stack in stacks]


def _is_one_row(lines: list[_Line]) -> bool:
    """Rather than a whole table that is drawn column by column."""
    with_amounts = sum(any(figures.kind(span.text) == "amount" for span in line) for line in lines)
    has_header = len(lines[0]) > 2 and not any(figures.kind(span.text) for span in lines[0])
    return with_amounts + has_header < 2 and all(map(_is_one_cell, _cells(lines)))


def _is_one_cell(cell: Cell) -> bool:
    if len(cell.spans) == 1:
        return True
    kinds = [figures.kind(span.text) for span in cell.spans]
    if "amount" in kinds or sum(map(bool, kinds)) > 2:
        return False
    return all(above.y - below.y > below.size * _BASELINE for above, below in pairwise(cell.spans))


def _continued(found: list[Row], part: Row, ahead: list[Row]) -> Row | None:
    """The last row with `part` as its further lines, if it is no row of its own."""
    row, size = found[-1], size_of(found[-1])
    step = bottom(row) - top(part)
    if len(row) < 2 or step > size * _LEADING or size_of(part) > size * 1.05:
        return None
    is_indented = part[0].left >= row[0].right
    if has_amount(part):  # on the last line of a booking
        amounts = [cell for cell in part if cell.kind == "amount"]
        is_open = row[0].kind == "date" and not has_amount(row) and amounts[0].left > row[-1].right
        return _joined(row, part) if is_open and is_indented else None
    if ahead and bottom(part) - top(ahead[0]) < step * _TIGHT:
        return None
    above = [[cell for cell in row if overlap(cell, below)] for below in part]
    if any(len(cells) != 1 or cells[0].kind == "amount" for cells in above):
        return None
    if not all(are_flush(cells[0], below, size) for cells, below in zip(above, part, strict=True)):
        return None
    steps = [bottom(found[-2]) - top(row)] if found[1:] else []
    full = (pair for pair in pairwise([part, *ahead]) if len(pair[1]) >= len(row) or has_amount(pair[1]))
    if following := next(full, None):
        steps.append(bottom(following[0]) - top(following[1]))
    is_tight = len(part) < len(row) or bool(following)
    is_tight = is_tight and step < min(steps, default=0) * _TIGHT
    is_wording = not any(
        cells[0].kind or (part[1:] and below.kind) for cells, below in zip(above, part, strict=True)
    )
    has_figures = has_amount(row) or (bool(ahead) and has_amount(ahead[0]) and not any(c.kind for c in part))
    if has_figures and not has_amount(row) and step > size * _NAME_LEADING:  # a subtitle below the header
        return None
    if is_tight or (is_indented and is_wording and (len(part) == 1 or has_figures)):
        return _joined(row, part)
    return None


def _joined(row: Row, part: Row) -> Row:
    return _cells([[span for cell in cells for span in cell.spans] for cells in (row, part)])
