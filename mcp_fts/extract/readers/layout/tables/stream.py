"""Tables that the alignment of their text shows: the steps in their order, and the test of the result."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import overload

from mcp_fts.document.blocks import Table
from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import FILLER, Level, Rules, Ruling
from mcp_fts.extract.readers.layout.tables import areas, columns, names, rows
from mcp_fts.extract.readers.layout.tables.cells import VALUES, Cells
from mcp_fts.extract.readers.layout.tables.columns import Column
from mcp_fts.extract.readers.layout.tables.found import Found
from mcp_fts.extract.readers.layout.tables.overleaf import Before

_NAME = re.compile(r"[^:]*(?:[^\W\d_]{3}|\d{4})[^:]*")
_DIGIT = re.compile(r"\d")
_PAGES = re.compile(r"[1-9]\d{0,2}(?:, \d+)*")
_PAGE = re.compile(r"\d{1,3}")

Judged = tuple[Found | None, range]  # a table if there is one, and the lines that were looked at


class _Lines(Sequence[Cells]):
    """A flow's lines, each cut into cells when it is first looked at. Most never are."""

    def __init__(self, levels: Sequence[Level], vertical: Rules) -> None:
        self._count = len(levels)
        self._cells = cache(lambda at: Cells.of(levels[at], vertical))

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, at: int) -> Cells: ...

    @overload
    def __getitem__(self, at: slice) -> list[Cells]: ...

    def __getitem__(self, at: int | slice) -> Cells | list[Cells]:
        return self._cells(at) if isinstance(at, int) else list(map(self._cells, range(self._count)[at]))


def find(levels: Sequence[Level], ruling: Ruling, before: Before | None = None) -> Iterator[Found | Level]:
    """Yield the tables among a flow's lines, and the lines between them."""
    lines, done, judged = _Lines(levels, ruling.vertical), 0, range(0)
    for at, level in enumerate(levels):
        if at < judged.stop or len(level) < 2 or _is_entry(level):
            continue
        found, judged = None, range(0)
        has_digits = _DIGIT.search(" ".join([phrase.text for phrase in level[1:]]))  # a quick look
        if has_digits and lines[at].is_data:
            found, judged = _of_figures(lines, range(done, at), ruling, before)
        elif at + 2 < len(levels) and _is_set_off(level, levels[at + 1], ruling.horizontal):
            found, judged = _of_words(lines, at, ruling)
        if found:
            yield from levels[done : judged.start]
            yield found
            done, before = judged.stop, Before(found)
    yield from levels[done:]


def _is_entry(level: Level) -> bool:
    """Whether it is a line of a table of contents or an index."""
    return bool(_PAGES.fullmatch(level[-1].text) and FILLER.search(level[-2].text[-9:]))


def _is_set_off(level: Level, below: Level, rules: Rules) -> bool:
    """Whether a line has names, and its type or a rule parts it from the next as a header is."""
    if not all(_NAME.fullmatch(phrase.text) for phrase in level):
        return False
    if all(it.style.bold for it in level) and not all(it.style.bold for it in below):
        return True
    return columns.is_ruled(level[0].y, below[0].y - below[0].size / 2, level, rules)


def _of_figures(lines: Sequence[Cells], above: range, ruling: Ruling, before: Before | None) -> Judged:
    """Judge the table whose first row of data follows these lines."""
    top = first = above.stop
    last, end = areas.of_figures(lines, first)
    found, judged = columns.find(lines[first : last + 1]), range(first, last + 1)
    if _are_scattered(lines[first : last + 1], found) or not any(it.has_figures for it in found[1:]):
        return None, judged
    table, known = Table([], header_rows=0, is_single=True), None
    if header := names.find(lines, above, found, ruling):
        table = Table([*header.rows], len(header.rows), header.caption, header.merges, is_single=True)
        found, top, first = header.columns, header.lines.start, header.lines.stop
    elif before:
        start = areas.first_line(lines, above, before.table.columns)
        own, between = columns.find(lines[start : last + 1]), lines[above.start : start]
        if known := before.columns_for(own, [line.text for line in between], lines[start].size):
            found, top, first = known, start, start
    body = rows.gathered(lines[first:end], found, ruling.horizontal)
    while body[-1][0].line.y > lines[last].y:
        body.pop()
    if not (known or _is_table(body, found, header)):
        return None, judged
    table.rows += (rows.row(row, len(found)) for row in body)
    result = Found(table, found, lines[top].y, header.rows if header else ())
    is_repeated = before and before.is_repeated_by(result.names)
    if before and (known or (is_repeated and before.adjoins([it.text for it in lines[above.start : top]]))):
        result.names, result.goes_on = before.table.names, True
    return result, range(top, first + sum(map(len, body)))


def _are_scattered(lines: Sequence[Cells], found: Sequence[Column]) -> bool:
    """Whether the lines leave nearly all places empty. As a table, they would cost rows times columns."""
    return sum(len(line.cells) for line in lines) < len(lines) * len(found) * tolerances.SPARSE


def _is_table(body: list[rows.Lines], found: Sequence[Column], header: names.Header | None) -> bool:
    """Whether these rows are a table, and not a letterhead, a text, a list of contents or a chart."""
    figures = [column for column in found[1:] if column.has_figures]
    values = [cell for column in figures for cell in column.cells if cell.kind in VALUES]
    count = sum(any(line.values for line in row) for row in body)
    if not header:
        is_scale = len(found) < 3 and found[0].has_figures  # as on both sides of a chart
        if is_scale or all(len(column.cells) < 2 for column in figures):
            return False
    if any(cell.kind == "amount" for cell in values):
        return True
    # The labels of a chart's bars stand in columns too, but leave most places empty.
    in_full = sum(len(it.cells) for it in figures if len(it.cells) > count * tolerances.FILLED)
    if in_full < len(values) * tolerances.FILLED and not (header and header.is_complete):
        return False
    if len(figures) == 1 and all(_PAGE.fullmatch(cell.text) for cell in values):
        numbers = [int(cell.text) for cell in values]
        return bool(header) and numbers != sorted(numbers)  # else they may be pages
    return bool(header) or count >= tolerances.WORD_ROWS


def _of_words(lines: Sequence[Cells], start: int, ruling: Ruling) -> Judged:
    """Judge the table without a column of figures of which this line would be the header."""
    first, judged = lines[start], range(start, start + 1)
    end = areas.of_words(lines, start)
    below = [line for line in lines[start + 1 : end] if len(line.cells) > 1]
    if 2 * sum(line.is_data for line in below) >= len(below):
        return None, judged
    found = columns.named(columns.find(below), first.cells)
    if _are_scattered(lines[start:end], found):
        return None, range(start, end)
    body = rows.gathered(lines[start + 1 : end], found, ruling.horizontal)
    full = [at for at, row in enumerate(body) if len({column for line in row for column in line.cells}) > 1]
    if len(full) < tolerances.WORD_ROWS - (len(found) > 2):
        return None, judged
    body = rows.gathered([first], found, ruling.horizontal) + body[: full[-1] + 1]
    table = Table([rows.row(row, len(found)) for row in body], header_rows=1, is_single=True)
    return Found(table, found, first.y, table.rows[:1]), range(start, start + sum(map(len, body)))
