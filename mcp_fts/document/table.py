"""From a file's cells to grids: merged cells are expanded, and a sheet is cut into its tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from mcp_fts.document import header as headers
from mcp_fts.document.blocks import Caption, Grid, Header, Merge, Paragraph, Row, Settled, Table
from mcp_fts.text import figures

# Empty cells keep a figure under its column's name, but a longer run of them is only layout.
MOST_EMPTY_CELLS = 256

_MOST_MERGED_ROWS = 1000  # a label is repeated in so many
_LONGEST_LABEL = 200  # characters; a longer merged cell is a remark, and stands once


class Cell(NamedTuple):
    """A cell of a format that, as HTML does, leaves out the cells which it covers."""

    text: str
    columns: int = 1
    rows: int = 1


def placed(rows: Iterable[Sequence[Cell]]) -> tuple[list[list[str]], list[Merge]]:
    """Return each row's texts with an empty one for every covered cell, and the merges."""
    grid: list[list[str]] = []
    merges: list[Merge] = []
    covered_until: dict[int, int] = {}  # by column, the first row that is free again
    for number, cells in enumerate(rows):
        texts: list[str] = []
        for text, columns, down in cells:
            while covered_until.get(len(texts), 0) > number:
                texts.append("")
            columns = min(max(columns, 1), MOST_EMPTY_CELLS)
            if columns > 1 or down > 1:
                merges.append(Merge(number, len(texts), max(down, 1), columns))
                covered_until |= dict.fromkeys(range(len(texts), len(texts) + columns), number + down)
            texts += [text, *[""] * (columns - 1)]
        grid.append(texts)
    return grid, merges


def padding(count: int) -> list[str]:
    """Return the empty cells that stand for so many columns which a file leaves out."""
    return [""] * min(count, MOST_EMPTY_CELLS)


def settled(table: Table) -> Iterator[Settled]:
    """Yield a table's grids, each with its header if one is known, and the titles between them."""
    if caption := " ".join(table.caption.split()):
        yield Caption(caption, "\n")
    rows, numbers, blank_lines = _tidied(table)
    if blank_lines and table.keeps_lines:
        yield Paragraph("", "\n" * blank_lines)
    merges = _by_row(table.merges, numbers)
    declared = table.header_rows and sum(number < table.header_rows for number in numbers)
    merged = {at for at, own in merges.items() if own}
    parts = headers.parts(rows, declared, merged, is_data=table.is_data, is_single=table.is_single)
    _repeat_labels(table, {id(row) for part in parts for row in rows[part.start : part.body]})
    for number, (start, body, end) in enumerate(parts, 1):
        own = rows[start:end]
        kept = _drop_empty_columns(own, inner_too=body > start)
        shifted = [_shifted(merges.get(at, ()), kept) for at in range(start, body)]
        grid = Grid(
            own, _header(own[: body - start], shifted), body - start, "" if table.keeps_lines else "\n"
        )
        if not table.keeps_lines:
            own[-1].blank_lines = 0
        is_titled = number < len(parts) and parts[number].body > parts[number].start
        if body == start and is_titled and len(own) <= headers.TITLE_ROWS and all(map(_is_title, own)):
            yield from (Caption(row.text, row.end) for row in own)
        else:
            yield grid


def continued(table: Table, header: Header) -> Iterator[Settled]:
    """Yield the further rows of the table that has this header. They may repeat it."""
    rows, _, _ = _tidied(table)
    if rows:
        yield Grid(rows, header, table.header_rows or 0)


def _tidied(table: Table) -> tuple[list[Row], list[int], int]:
    """Return the rows that have text, their numbers in the table, and the lines before the first."""
    rows: list[Row] = []
    numbers, blank_lines = [], 0
    for number, row in enumerate(table.rows):
        if not _is_tidy(cells := row.cells):
            cells = row.cells = [" ".join(cell.split()).replace("|", "¦") for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells or row.asides:
            rows.append(row)
            numbers.append(number)
        elif not rows:
            blank_lines += len(row.end)
        else:
            rows[-1].blank_lines = rows[-1].blank_lines + len(row.end) if table.keeps_lines else 1
    return rows, numbers, blank_lines


def _is_tidy(cells: Sequence[str]) -> bool:
    """Whether cells have no bars and no spare white space. Such are not copied, as many rows share them."""
    line = f"|{'|'.join(cells)}|"
    has_spaces = "  " in line or " |" in line or "| " in line
    return line.isprintable() and not has_spaces and line.count("|") == len(cells) + 1


def _by_row(merges: Sequence[Merge], numbers: Sequence[int]) -> dict[int, list[Merge]]:
    """Return the merges across columns, by the place of their row among those with text."""
    places = {number: at for at, number in enumerate(numbers)} if merges else {}
    found: dict[int, list[Merge]] = {}
    for merge in merges:
        if merge.columns > 1 and merge.row in places:
            found.setdefault(places[merge.row], []).append(merge)
    return found


def _repeat_labels(table: Table, header_rows: set[int]) -> None:
    """Put a label that is merged downwards into each of its rows. A figure stands once, lest a sum double."""
    for first, column, down, _ in table.merges:
        if down < 2 or first >= len(table.rows) or column >= len(table.rows[first].cells):
            continue
        label = table.rows[first].cells[column]
        if id(table.rows[first]) in header_rows or len(label) > _LONGEST_LABEL:
            continue
        # A number in the first column counts the rows, and is a label too.
        if (kind := figures.kind(label)) == "amount" or (kind == "number" and column):
            continue
        for row in table.rows[first + 1 : first + min(down, _MOST_MERGED_ROWS)]:
            if row.cells and label:
                row.cells += [""] * (column + 1 - len(row.cells))
                row.cells[column] = row.cells[column] or label


def _drop_empty_columns(rows: list[Row], *, inner_too: bool) -> list[bool]:
    """Take out the columns that are only margin or spacing. Return for each column whether it stays."""
    kept = [False] * max(len(row.cells) for row in rows)
    for row in rows:
        for column in compress(range(len(kept)), row.cells):
            kept[column] = True
        if all(kept):
            return kept
    if not inner_too and any(kept):
        first = kept.index(True)
        kept[first:] = [True] * (len(kept) - first)
    for row in rows:
        row.cells = list(compress(row.cells, kept))
    return kept


def _shifted(merges: Iterable[Merge], kept: Sequence[bool]) -> dict[int, int]:
    """Return the width of each merged cell by its column, once the empty columns are gone."""
    return {sum(kept[: it.column]): sum(kept[it.column : it.column + it.columns]) for it in merges}


def _header(rows: Sequence[Row], widths: Sequence[dict[int, int]]) -> Header:
    """Return the header in which a name above several columns is a part of each one's name."""
    sources: list[list[tuple[int, int]]] = [[] for _ in range(max((len(it.cells) for it in rows), default=0))]
    for number, row in enumerate(rows):
        named = list(compress(range(len(row.cells)), row.cells))
        below = rows[number + 1].cells if number + 1 < len(rows) else []
        # Where nothing says how far a group's name reaches, it does so up to the next one.
        is_grouping = not widths[number] and headers.has_repeats(below)
        for column, following in pairwise([*named, len(sources)]):
            end = following if is_grouping and column else column + widths[number].get(column, 1)
            sources += [[] for _ in range(end - len(sources))]
            for covered in range(column, max(end, column + 1)):
                sources[covered].append((number, column))
    return Header(rows, sources)


def _is_title(row: Row) -> bool:
    return len(row.cells) == 1 and not (row.asides or row.is_hidden)
