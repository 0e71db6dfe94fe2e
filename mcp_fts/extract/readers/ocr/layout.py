"""Lines from an engine's boxes: a row stays one line, and columns of running text follow one another."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from mcp_fts.extract.sections import table_row

# In heights of the print:
_SAME_ROW = 0.6  # between two boxes' middles
_GUTTER = 0.8  # the narrowest space between columns
_CELL_GAP = 1.6  # a wider space parts two cells
_PARAGRAPH_GAP = 1.3
_BLOCK_GAP = 3

_PROSE_WORDS, _PROSE_LETTERS = 3, 18  # the least in a full line of running text
_COLUMN_LINES = 3
_HEADER_CELLS = 3

NOT_SIGN_HYPHEN = re.compile(r"¬(?<=[^\W\d]{2}¬) *$", re.M)  # as OCR programs write a line-end hyphen
_BROKEN_WORD = re.compile(rf"{NOT_SIGN_HYPHEN.pattern}\n(?=[a-zäöü])", re.M)


class Box(NamedTuple):
    """A word or a run of words, in the pixels of a level picture."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    sure: bool = True  # the engine is confident of the text

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


Row = list[Box]  # from left to right


def text(boxes: Sequence[Box]) -> str:
    paragraphs, header = [], []
    for paragraph in _paragraphs(_rows(boxes)):
        lines = []
        for cells in map(_cells, paragraph):
            if len(cells) >= _HEADER_CELLS and not any(map(str.isdigit, "".join(it.text for it in cells))):
                header = cells
            lines.append(table_row(_under(header, cells)))
        paragraphs.append("\n".join(lines))
    return _BROKEN_WORD.sub("", "\n\n".join(paragraphs))


def _under(header: Row, cells: Row) -> list[str]:
    """With an empty cell for each column that the row leaves free, lest a credit stand under "Soll"."""

    def column(cell: Box) -> int:
        gaps = [max(name.left - cell.right, cell.left - name.right) for name in header]
        return gaps.index(min(gaps))

    if 1 < len(cells) < len(header) and len(placed := {column(cell): cell.text for cell in cells}) == len(
        cells
    ):
        return [placed.get(number, "") for number in range(len(header))]
    return [cell.text for cell in cells]


def _rows(boxes: Sequence[Box]) -> list[Row]:
    """Each box continues the row that ends nearest to its height, so a row may bend with its paper."""
    rows: list[Row] = []
    for box in sorted(boxes, key=lambda box: box.left):
        fitting = [row for row in rows if _continues(row[-1], box)]
        if fitting:
            min(fitting, key=lambda row: abs(row[-1].middle - box.middle)).append(box)
        else:
            rows.append([box])
    return sorted(rows, key=lambda row: median(box.middle for box in row))


def _continues(last: Box, box: Box) -> bool:
    height = min(last.height, box.height)
    return abs(last.middle - box.middle) < _SAME_ROW * height and box.left > last.right - height


def _paragraphs(rows: list[Row]) -> Iterator[list[Row]]:
    for block in _parted(rows, _BLOCK_GAP):
        if columns := max(_columns(block), key=lambda found: found[1] - found[0], default=None):
            start, end, gutter = columns
            boxes = [box for row in block[start:end] for box in row]
            left, right = [b for b in boxes if b.left < gutter], [b for b in boxes if b.left >= gutter]
            for part in block[:start], _rows(left), _rows(right), block[end:]:
                yield from _paragraphs(part)
        else:
            yield from _parted(block, _PARAGRAPH_GAP)


def _parted(rows: list[Row], gap: float) -> list[list[Row]]:
    parts = [rows[:1]] if rows else []
    for above, row in pairwise(rows):
        if min(box.top for box in row) - max(box.bottom for box in above) > gap * print_height(above + row):
            parts.append([])
        parts[-1].append(row)
    return parts


def _columns(rows: list[Row]) -> Iterator[tuple[int, int, float]]:
    """Ranges of rows in which a gutter has running text on both sides, each with the gutter's place."""
    height = print_height([box for row in rows for box in row])
    width = _GUTTER * height
    starts = {round(b.left) for row in rows for a, b in pairwise(row) if b.left - a.right > width}
    starts |= {round(row[0].left) for row in rows}  # the columns' lines need not be level with each other
    for gutter in sorted(start - width / 2 for start in starts):
        clear = [
            all(abs((b.left + b.right) / 2 - gutter) > (b.right - b.left) / 2 + width / 3 for b in row)
            for row in rows
        ]
        for is_clear, run in groupby(range(len(rows)), clear.__getitem__):
            if is_clear and (found := _running(rows, list(run), gutter)):
                yield *found, gutter


def _running(rows: list[Row], numbers: list[int], gutter: float) -> tuple[int, int] | None:
    sides = {
        n: ([b for b in rows[n] if b.left < gutter], [b for b in rows[n] if b.left >= gutter])
        for n in numbers
    }
    # A table above or below may leave the same gutter free.
    tabular = {
        n
        for n in numbers
        if all(sides[n]) and not any(map(_is_prose, sides[n])) and not _is_last_line(sides[n][0])
    }
    prose = [n for n in numbers if all(_is_prose(side) for side in sides[n] if side)]
    if len(prose) < _COLUMN_LINES:
        return None
    start, end = prose[0], prose[-1] + 1
    while start - 1 in sides and start - 1 not in tabular:
        start -= 1
    while end in sides and end not in tabular:
        end += 1
    for column in zip(*(sides[n] for n in range(start, end)), strict=True):
        if not _is_column([line for line in column if line]):
            return None
    return start, end


def _is_column(lines: list[Row]) -> bool:
    """Running text, unlike a table's column of phrases, breaks its lines in the middle of sentences."""
    prose = [line for line in lines if _is_prose(line)]
    carried_on = sum(line[0].text[0].islower() for line in prose)
    return len(prose) >= max(_COLUMN_LINES, 0.6 * len(lines)) and carried_on >= len(prose) / 6


def _is_prose(row: Row) -> bool:
    return all(
        len(cell.text.split()) >= _PROSE_WORDS and sum(map(str.isalpha, cell.text)) >= _PROSE_LETTERS
        for cell in _cells(row)
    )


def _is_last_line(row: Row) -> bool:
    return len(_cells(row)) == 1 and row[-1].text.endswith(".") and not row[-1].text[-2:-1].isdigit()


def _cells(row: Row) -> Row:
    cells, gap = [row[0]], _CELL_GAP * print_height(row)
    for last, box in pairwise(row):
        if box.left - last.right > gap:
            cells.append(box)
        else:
            cells[-1] = cells[-1]._replace(text=f"{cells[-1].text} {box.text}", right=box.right)
    return cells


def print_height(boxes: Sequence[Box]) -> float:
    return median(box.height for box in boxes)
