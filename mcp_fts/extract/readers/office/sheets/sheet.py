"""A sheet of any workbook: its filled cells as they are found, and the tables that they make."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from mcp_fts.document import header, inline
from mcp_fts.document.blocks import Block, Merge, Row, Table
from mcp_fts.extract.readers.office import tables, text
from mcp_fts.extract.readers.office.tables import PLAIN, Look
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import CELL_SEPARATOR

# Empty cells keep a value under its column's name. A sheet that would need more of them has no columns.
_FREE_EMPTY_CELLS, _EMPTY_CELLS_PER_FILLED = 1_000_000, 32
_MOST_DECLARED = 200  # tables on one sheet

Cell = tuple[int, str, Look]  # its column from 0, its text, and how it is set


class Area(NamedTuple):
    """A range of cells, counted from 0. It includes its last row and column."""

    top: int
    left: int
    bottom: int
    right: int


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"


class Sheet:
    """Only filled cells are kept, so that a distant one costs no more than a near one."""

    def __init__(self, source: Source, characters: int = 0) -> None:
        """`characters` are those of earlier sheets, where the builder has not counted them yet."""
        self.characters = characters
        self.merges: list[Area] = []
        self.objects: list[Area] = []  # the ranges that are formatted as tables, and have a header row
        self.headed: list[Area] = []  # others whose first row may be a header, such as a filter's
        self.filtered: list[Area] = []  # in which a filter hides rows for the moment
        self._source = source
        # One entry for each row that has text:
        self._numbers: list[int] = []
        self._rows: list[Row] = []
        self._columns: list[tuple[int, ...]] = []
        self._looks: list[Look] = []
        self._shared: dict[tuple[int, ...], tuple[int, ...]] = {}  # most rows fill the same columns
        self._asides: list[tuple[int, Block]] = []

    def add_row(self, number: int, cells: Sequence[Cell], *, is_hidden: bool = False) -> None:
        """Add the filled cells of the next row, from left to right."""
        self._source.heartbeat()
        if not cells:
            return
        columns, texts, looks = zip(*cells, strict=True)
        self.characters += sum(map(len, texts)) + len(texts)
        self._source.check_text(self.characters)
        self._numbers.append(max(number, self._numbers[-1] + 1) if self._numbers else number)
        self._rows.append(Row(list(texts), is_hidden=is_hidden))
        self._columns.append(self._shared.setdefault(columns, columns))
        self._looks.append(tables.common_look(looks))

    def link(self, row: int, column: int, url: str) -> None:
        self._edit(row, column, lambda shown: inline.text(inline.with_link([shown], url)))

    def control(self, row: int, column: int, shown: str) -> None:
        """Put a form's control, such as a check box with its label, into the cell that it lies over."""
        has_label = len(shown) > 1
        self._edit(row, column, lambda own: f"{own} {shown}" if has_label else f"{shown} {own}")

    def comment(self, row: int, column: int, blocks: Iterable[Block], author: str) -> None:
        self.attach(row, [text.comment(blocks, author, cell_name(row, column))])

    def attach(self, row: int, blocks: Iterable[Block]) -> None:
        """Have these blocks follow a row."""
        self._asides += ((row, block) for block in blocks)

    def blocks(self, *, is_numbered: bool = True) -> list[Block]:
        """Return the sheet as tables, with a new one wherever it declares a header.

        `is_numbered` says that the rows were added under the numbers that the workbook gives them.
        """
        self.objects = sorted(set(self.objects))[:_MOST_DECLARED]
        for area in list(filter(self._stands_beside_another, self.objects)):
            self.attach(area.top, self._lifted(area).blocks())
        if is_numbered:
            for row, number in zip(self._rows, self._numbers, strict=True):
                row.number = number + 1
        opening = self._settle_rows()
        if (merges := self._expand()) is None:
            return [*opening, Table(self._rows, 0)]
        found, done = opening, 0
        for start, body, end in self._declared(merges):
            found += self._table(done, start, merges), self._table(start, end, merges, body - start)
            done = end
        return [*found, self._table(done, len(self._rows), merges)]

    def as_table(self, caption: str, header_rows: int, *, is_data: bool) -> list[Block]:
        """Return it as one table, whose program has given it so many header rows, whatever they hold."""
        opening = self._settle_rows()
        if (merges := self._expand()) is None:
            return [*opening, Table(self._rows, 0, caption)]
        count = bisect_left(self._numbers, header_rows)
        has_names = count and tables.names_columns(self._rows[count - 1].cells)
        declared = tables.declared(self._rows, count, merges) if has_names else None
        return [*opening, Table(self._rows, declared, caption, merges, is_data and header_rows > 0)]

    def _edit(self, row: int, column: int, change: Callable[[str], str]) -> None:
        at = bisect_left(self._numbers, row)
        is_new = self._numbers[at : at + 1] != [row]
        columns, cells = ((), []) if is_new else (self._columns[at], self._rows[at].cells)
        if column in columns:
            cells[columns.index(column)] = change(cells[columns.index(column)])
        elif shown := change("").strip():
            if is_new:
                self._numbers.insert(at, row)
                self._rows.insert(at, Row(cells))
                self._columns.insert(at, ())
                self._looks.insert(at, PLAIN)
            cells.insert(bisect_left(columns, column), shown)
            self._columns[at] = tuple(sorted((*columns, column)))

    def _span(self, area: Area) -> range:
        """Return the places of the rows with text that lie in an area."""
        return range(bisect_left(self._numbers, area.top), bisect_right(self._numbers, area.bottom))

    def _stands_beside_another(self, area: Area) -> bool:
        """Whether a table shares its rows with another, or its header's row with other values."""
        if any(it != area and it.top <= area.bottom and area.top <= it.bottom for it in self.objects):
            return True
        for at in self._span(area._replace(bottom=area.top)):
            cells = zip(self._columns[at], self._rows[at].cells, strict=True)
            others = [cell for column, cell in cells if not area.left <= column <= area.right]
            return bool(others) and not tables.names_columns(others)
        return False

    def _lifted(self, area: Area) -> "Sheet":
        """Take a table's cells out of this sheet, and return them as a sheet of their own."""
        own = Sheet(self._source)
        own.objects, own.filtered = [area], self.filtered
        self.objects.remove(area)
        self.headed = [it for it in self.headed if it[:2] != area[:2]]
        for at in self._span(area):
            row, columns = self._rows[at], self._columns[at]
            first, end = bisect_left(columns, area.left), bisect_right(columns, area.right)
            cells = [(columns[n], row.cells[n], PLAIN) for n in range(first, end)]
            own.add_row(self._numbers[at], cells, is_hidden=row.is_hidden)
            del row.cells[first:end]
            self._columns[at] = columns[:first] + columns[end:]
        kept = list(map(bool, self._columns))
        self._numbers, self._rows = list(compress(self._numbers, kept)), list(compress(self._rows, kept))
        self._columns, self._looks = list(compress(self._columns, kept)), list(compress(self._looks, kept))
        return own

    def _settle_rows(self) -> list[Block]:
        """Give each row what is known of it. Return the asides that stand above all rows."""
        rows, numbers = self._rows, self._numbers
        tables.emphasise(rows, self._looks)
        for at in range(1, len(rows)):
            if numbers[at] > numbers[at - 1] + 1:
                rows[at - 1].blank_lines = 1
        for area in self.filtered[:_MOST_DECLARED]:
            for at in self._span(area):
                rows[at].is_hidden = False
        following: dict[int, list[Block]] = {}
        for number, block in sorted(self._asides, key=lambda aside: aside[0]):
            following.setdefault(bisect_right(numbers, number) - 1, []).append(block)
        opening = following.pop(-1, [])
        for at, blocks in following.items():
            rows[at].asides = blocks
        return opening

    def _expand(self) -> list[Merge] | None:
        """Give each row its empty cells and return the merges, or None if there would be too many cells.

        Of the columns that no row fills, one stands for each run of them.
        """
        patterns = Counter(self._columns)
        used = sorted({column for columns in patterns for column in columns})
        kept = sorted({*used, *(column + 1 for column in used[:-1])})
        places = {column: at for at, column in enumerate(kept)}
        filled = sum(len(columns) * count for columns, count in patterns.items())
        empty = sum((places[columns[-1]] + 1) * count for columns, count in patterns.items()) - filled
        if empty > _FREE_EMPTY_CELLS + _EMPTY_CELLS_PER_FILLED * filled:
            return None
        self._source.check_text(self.characters + len(CELL_SEPARATOR) * empty)
        for row, columns in zip(self._rows, self._columns, strict=True):
            if (width := places[columns[-1]] + 1) > len(columns):
                texts, row.cells = row.cells, [""] * width
                for column, shown in zip(columns, texts, strict=True):
                    row.cells[places[column]] = shown
        merges = []
        for area in self.merges:
            rows = self._span(area)
            if rows and self._numbers[rows.start] == area.top and area.left in places:
                left = places[area.left]
                merges.append(Merge(rows.start, left, len(rows), bisect_right(kept, area.right) - left))
        return sorted(merges)

    def _declared(self, merges: Sequence[Merge]) -> Iterator[header.Part]:
        """Yield the rows of each table whose header is declared. A range may be stale, so a gap ends it."""
        rows, starts = self._rows, dict[int, int]()
        for area in (*self.headed[:_MOST_DECLARED], *self.objects):
            span = self._span(area)
            if not span or self._numbers[span.start] != area.top:
                continue
            if area in self.objects or tables.names_columns(rows[span.start].cells):
                rows[span.start].is_emphasised = True
                if len(span) > 1:
                    starts[span.start] = span.stop
        across, done = {merge.row for merge in merges if merge.columns > 1}, 0
        for at in sorted(starts):
            end, following = starts[at], min((it for it in starts if it > at), default=len(rows))
            while end < following and not rows[end - 1].blank_lines:
                end += 1
            start, done = _with_rows_above(rows, at, done, across), min(end, following)
            yield header.Part(start, at + 1, done)

    def _table(self, start: int, end: int, merges: Sequence[Merge], header_rows: int = 0) -> Table:
        rows = self._rows[start:end]
        own = merges[bisect_left(merges, (start,)) : bisect_left(merges, (end,))]
        own = [merge._replace(row=merge.row - start) for merge in own]
        return Table(rows, tables.declared(rows, header_rows, own), merges=own, is_data=True)


def _with_rows_above(rows: Sequence[Row], at: int, first: int, across: set[int]) -> int:
    """Return where the header in this row starts, with the names of its groups and with its titles."""
    while at > first and not rows[at - 1].blank_lines and len(cells := rows[at - 1].cells) > 1:
        if not (tables.names_columns(cells) and (at - 1 in across or header.has_repeats(rows[at].cells))):
            break
        at -= 1
    titled = at
    while titled > first and len(rows[titled - 1].cells) == 1 and at - titled <= header.TITLE_ROWS:
        titled -= 1
    return titled if at - titled <= header.TITLE_ROWS else at
