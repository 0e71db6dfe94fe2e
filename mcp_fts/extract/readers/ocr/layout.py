"""Lines from an engine's boxes: a row stays one line, and columns of running text follow one another."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median

from mcp_fts.document import blocks
from mcp_fts.document.blocks import Table
from mcp_fts.extract.readers.layout import Found, Item, Line
from mcp_fts.extract.readers.layout.geometry import Level, Phrase, Ruling, Style, worded
from mcp_fts.extract.readers.layout.tables import stream
from mcp_fts.extract.readers.ocr.boxes import Box, print_height

# In heights of the print:
_SAME_ROW = 0.6  # between two boxes' middles
_GUTTER = 0.8  # the narrowest space between columns
_CELL_GAP = 1.6  # a wider space parts two cells
_PARAGRAPH_GAP = 1.3
_BLOCK_GAP = 3
_SIZE = 1.25  # of the type

_PROSE_WORDS, _PROSE_LETTERS = 3, 18  # the least in a full line of running text
_COLUMN_LINES = 3

_BROKEN_WORD = re.compile(r"¬(?<=[^\W\d]{2}¬) *\n(?=[a-zäöü])")  # as OCR programs write a line-end hyphen


Row = list[Box]  # from left to right


def arranged(boxes: Sequence[Box]) -> list[Item]:
    """Return the lines and tables in the order of reading."""
    items: list[Item] = []
    for paragraphs in _flows(_rows(boxes)):
        rows = [row for paragraph in paragraphs for row in paragraph]
        height = print_height([box for row in rows for box in row])
        levels = [[_phrase(cell, row, height) for cell in _cells(row)] for row in rows]
        ends = {levels[end - 1][0] for end in accumulate(map(len, paragraphs))}
        for found in stream.find(levels, Ruling()):
            if isinstance(found, Found):
                items.append(found)
            elif len(found) == 1:
                items.append(Line(found[0].text, ends_paragraph=found[0] in ends))
            else:
                _add_row(items, found)
    return items


def joined(text: str) -> str:
    """Return the text with the words joined that an engine marks as broken at a line's end."""
    return _BROKEN_WORD.sub("", text)


def _phrase(cell: Row, row: Row, height: float) -> Phrase:
    words = [(box.text, box.left, box.right) for box in cell]
    y, size = median(box.middle for box in row) + height / 2, height * _SIZE
    return Phrase(worded(words), words, cell[0].left, cell[-1].right, y, size, Style(0), Style(0), 0)


def _add_row(items: list[Item], level: Level) -> None:
    """Add a line of several cells that is in no table, as a label and its value are on a receipt."""
    last = items[-1] if items else None
    if not isinstance(last, Found) or last.columns:
        items.append(last := Found(Table([], header_rows=0), (), level[0].y))
    last.table.rows.append(blocks.Row([phrase.text for phrase in level]))


def _rows(boxes: Sequence[Box]) -> list[Row]:
    """Return the rows. A box joins the one that ends nearest to its height, so they bend with the paper."""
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


def _flows(rows: list[Row]) -> list[list[list[Row]]]:
    """Return the paragraphs of each part of the page that is read from the top down."""
    flows: list[list[list[Row]]] = [[]]
    for block in _parted(rows, _BLOCK_GAP):
        if columns := max(_columns(block), key=lambda found: found[1] - found[0], default=None):
            start, end, gutter = columns
            boxes = [box for row in block[start:end] for box in row]
            left, right = [b for b in boxes if b.left < gutter], [b for b in boxes if b.left >= gutter]
            for part in block[:start], _rows(left), _rows(right), block[end:]:
                flows += _flows(part)
            flows.append([])
        else:
            flows[-1] += _parted(block, _PARAGRAPH_GAP)
    return list(filter(None, flows))


def _parted(rows: list[Row], gap: float) -> list[list[Row]]:
    parts = [rows[:1]] if rows else []
    for above, row in pairwise(rows):
        if min(box.top for box in row) - max(box.bottom for box in above) > gap * print_height(above + row):
            parts.append([])
        parts[-1].append(row)
    return parts


def _columns(rows: list[Row]) -> Iterator[tuple[int, int, float]]:
    """Yield the ranges of rows in which a gutter has running text on both sides, and its place."""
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
    """Whether the lines break in the middle of sentences, as a table's column of phrases does not."""
    prose = [line for line in lines if _is_prose(line)]
    carried_on = sum(line[0].text[0].islower() for line in prose)
    return len(prose) >= max(_COLUMN_LINES, 0.6 * len(lines)) and carried_on >= len(prose) / 6


def _is_prose(row: Row) -> bool:
    texts = (" ".join(box.text for box in cell) for cell in _cells(row))
    return all(
        len(text.split()) >= _PROSE_WORDS and sum(map(str.isalpha, text)) >= _PROSE_LETTERS for text in texts
    )


def _is_last_line(row: Row) -> bool:
    return len(_cells(row)) == 1 and row[-1].text.endswith(".") and not row[-1].text[-2:-1].isdigit()


def _cells(row: Row) -> list[Row]:
    cells, gap = [row[:1]], _CELL_GAP * print_height(row)
    for last, box in pairwise(row):
        if box.left - last.right > gap:
            cells.append([])
        cells[-1].append(box)
    return cells
