"""The tables of texts and slides, whose cells hold paragraphs and lie between edges."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mcp_fts.document import builder, table
from mcp_fts.document.blocks import Block, Merge, Row, Table
from mcp_fts.extract.readers.office.text import Note, paragraph
from mcp_fts.text import figures

# Edges are in twips, of which an inch has 1,440.
COLUMN = 1440  # the width of a column in a format that only counts them
_SLIVER = 200  # edges that are closer are the same one, drawn carelessly

_MOST_HEADER_ROWS = 6  # with titles; more were marked by selecting the whole table
_LONGEST_NAME = 100  # characters
_NO_FILL = frozenset({"", "auto", "transparent", "none", "ffffff", "ffffffff", "bg1"})


class Look(NamedTuple):
    """How a cell or a whole row is set."""

    is_bold: bool = False
    fill: str = ""  # any name for its colour; empty for none
    is_struck: bool = False


PLAIN = Look()


@dataclass(slots=True)
class Cell:
    blocks: list[Block]
    left: float
    right: float
    look: Look = PLAIN
    rows: int = 1
    is_continued: bool = False  # it is a further part of the cell above it


class Line(NamedTuple):
    cells: list[Cell]
    is_header: bool = False


def fill(colour: str) -> str:
    """Return a cell's colour as `Look` has it, in which white is none."""
    return "" if colour.lower().lstrip("#") in _NO_FILL else colour


def common_look(looks: Sequence[Look]) -> Look:
    """Return what all the filled cells of a row share."""
    if not looks or looks[0] == PLAIN:
        return PLAIN
    return Look(all(it.is_bold for it in looks), looks[0].fill if all(it.fill for it in looks) else "")


def emphasise(rows: Sequence[Row], looks: Sequence[Look]) -> None:
    """Mark the rows that are bold, or shaded unlike the next two. Stripes alternate, and so do not count."""
    for at, look in enumerate(looks):
        if look.is_bold or (look.fill and all(it.fill != look.fill for it in looks[at + 1 : at + 3])):
            rows[at].is_emphasised = True


def names_columns(cells: Sequence[str]) -> bool:
    """Whether a row may be the header that a program declares by default, whatever is typed into it."""
    names = [cell.strip() for cell in cells if cell.strip()]
    if not names or (names[0].endswith(":") and not names[-1].endswith(":")):  # a label and its value
        return False
    return all(len(name) <= _LONGEST_NAME and figures.kind(name) in (None, "period") for name in names)


def declared(rows: Sequence[Row], count: int, merges: Iterable[Merge]) -> int | None:
    """Return how many rows are the header of a table that declares `count`, or None if that is no header.

    A title alone is none. The names below that of a group of columns belong to the header too.
    """
    count = min(count, len(rows))
    while count and not any(map(str.strip, rows[count - 1].cells[1:])):
        count -= 1
    for merge in sorted(merges):
        if merge.row < count < len(rows) and names_columns(below := rows[count].cells):
            under = below[merge.column : merge.column + merge.columns]
            is_group = merge.row == count - 1 and sum(bool(cell.strip()) for cell in under) > 1
            count += is_group or merge.row + merge.rows > count
    return count if 0 < count < len(rows) and count <= _MOST_HEADER_ROWS else None


def blocks(lines: Sequence[Line], caption: str = "", *, is_header_by_default: bool = False) -> list[Block]:
    """Return a table. One of a single column only frames its paragraphs, which are returned as they are."""
    if all(len(line.cells) < 2 for line in lines):
        return [*paragraph([caption]), *(it for line in lines for cell in line.cells for it in cell.blocks)]
    rows, merges, looks = list[Row](), list[Merge](), list[Look]()
    open_merges: dict[int, int] = {}  # by column, the place in `merges` of the cell above
    for number, (line, spans) in enumerate(zip(lines, _spans(lines), strict=True)):
        texts, asides, own_looks, above, open_merges = list[str](), list[Block](), [], open_merges, {}
        for cell, (first, end) in zip(line.cells, spans, strict=True):
            texts += table.padding(first - len(texts))
            column, (text, following) = len(texts), _flattened(cell.blocks)
            if cell.is_continued and column in above:
                at = open_merges[column] = above[column]
                merges[at] = merges[at]._replace(rows=number - merges[at].row + 1)
            else:
                open_merges[column] = len(merges)
                merges.append(Merge(number, column, cell.rows, max(end - column, 1)))
            texts.append(text)
            asides += following
            if text.strip():
                own_looks.append(cell.look)
        rows.append(Row(texts, asides=asides))
        looks.append(common_look(own_looks))
    emphasise(rows, looks)
    merges = [merge for merge in merges if merge.rows > 1 or merge.columns > 1]
    count = next((at for at, line in enumerate(lines) if not line.is_header), len(lines))
    if is_header_by_default and names_columns(rows[0].cells):
        count = 1
    return [Table(rows, declared(rows, count, merges), caption, merges)]


def _flattened(blocks: Sequence[Block]) -> tuple[str, list[Block]]:
    """Return a cell's text, and its notes, comments and tables, which follow its row."""
    text, others = builder.flattened(block for block in blocks if not isinstance(block, Note))
    return text, [*(block for block in blocks if isinstance(block, Note)), *others]


def _spans(lines: Sequence[Line]) -> list[list[tuple[int, int]]]:
    """Return the first column of each cell, and the one after its last."""
    divided = [line.cells for line in lines if len(line.cells) > 1]
    if all(_is_aligned(cells, divided[0]) for cells in divided):
        width = len(divided[0])
        return [
            [(at, at + 1) for at in range(width)] if len(line.cells) > 1 else [(0, width)] * len(line.cells)
            for line in lines
        ]
    columns = _columns([cell for line in lines for cell in line.cells])
    return [[(columns[cell.left], columns[cell.right]) for cell in line.cells] for line in lines]


def _is_aligned(cells: Sequence[Cell], others: Sequence[Cell]) -> bool:
    """Whether two rows have the same columns, although a border may have been dragged in one."""
    return len(cells) == len(others) and all(
        other.left <= (cell.left + cell.right) / 2 <= other.right
        for cell, other in zip(cells, others, strict=True)
    )


def _columns(cells: Sequence[Cell]) -> dict[float, int]:
    """Return the column that starts at each edge. Near edges are one, unless a cell lies between them."""
    nearest: dict[float, float] = {cell.right: math.inf for cell in cells}
    for cell in cells:
        nearest[cell.left] = min(nearest.get(cell.left, math.inf), cell.right)
    columns, column, limit = dict[float, int](), -1, -math.inf
    for edge in sorted(nearest):
        if edge >= limit:
            column, limit = column + 1, edge + _SLIVER
        columns[edge], limit = column, min(limit, nearest[edge])
    return columns
