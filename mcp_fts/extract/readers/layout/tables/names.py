"""Step 4: the header above a body of figures, with each name over its own columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mcp_fts.document.blocks import Merge, Row
from mcp_fts.document.writer import is_caption, is_unit
from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.flows import runs_on
from mcp_fts.extract.readers.layout.geometry import Ruling
from mcp_fts.extract.readers.layout.tables import groups
from mcp_fts.extract.readers.layout.tables.cells import Cell, Cells
from mcp_fts.extract.readers.layout.tables.columns import Column, is_ruled, named, parted, under

_NUMBERING = re.compile(r"\(\w\d?\)|\d\d?")
_NO_NAME = re.compile(r"[\\={}]|(?:\S+ ){14}")  # code, or a sentence


class Header(NamedTuple):
    rows: list[Row]
    merges: list[Merge]
    columns: list[Column]  # of the body, and those that have only a name
    caption: str  # what stands among the names and is no column's, such as the unit of all figures
    lines: range
    is_complete: bool  # each column of figures has a name


@dataclass(slots=True)
class _Group:
    text: str
    columns: range
    height: int  # 1 if no other group lies below it


def find(lines: Sequence[Cells], above: range, body: Sequence[Column], ruling: Ruling) -> Header | None:
    """Return the header among the lines above a body, or None if most columns of figures have no name."""
    own = _extent(lines, above, body, ruling)
    units = [at for at in own if _is_unit_of_all(lines[at], body, is_last=own.start < at == own[-1])]
    levels = [
        [part for cell in lines[at].cells for part in parted(cell, body, may_span=at < own[-1])]
        for at in own
        if at not in units
    ]
    if not levels or any(_NO_NAME.search(cell.text) for cells in levels for cell in cells[1:]):
        return None
    columns = named(body, max(reversed(levels), key=len))
    names, found, stray = _stacked(levels, columns, ruling)
    figures = [at for at, column in enumerate(columns) if at and column.has_figures]
    # One name over all the figures is a title.
    grouped = {at for group in found if not set(figures) <= set(group.columns) for at in group.columns}
    covered = sum(bool(names[at]) or at in grouped for at in figures)
    if 2 * covered < len(figures):
        return None
    top = max((group.height for group in found), default=0)
    rows = [Row([""] * len(columns)) for _ in range(top)] + [Row(names)] * any(names)
    merges = [Merge(top - it.height, it.columns.start, 1, len(it.columns)) for it in found]
    for group, merge in zip(found, merges, strict=True):
        rows[merge.row].cells[merge.column] = group.text
    caption = " ".join([*stray, *(lines[at].text for at in units)])
    return Header(rows, merges, columns, caption, own, covered == len(figures))


def _extent(lines: Sequence[Cells], above: range, columns: Sequence[Column], ruling: Ruling) -> range:
    """Return the lines of the header. Subtitles may stand between it and the body."""
    figures = [column for column in columns[1:] if column.has_figures]
    own = range(0)
    for at in reversed(above[-tolerances.LINES_BETWEEN :]):
        line, below = lines[at], lines[at + 1]
        has_names = any(_is_full(lines[number], columns) for number in own)
        longest = tolerances.HEADER_STEP if has_names else tolerances.ROW_STEP
        if below.y - line.y > longest * below.size or _is_outside(line, below, columns[0], figures[0]):
            break
        is_ruled_off = is_ruled(line.y, below.y - below.size / 2, columns, ruling.horizontal)
        if not own:
            own = range(at, at + _names_figures(line, columns, figures))
        elif _is_above_row(line, lines[own.start], columns[0]):
            own = range(at, at + 1)
        elif has_names and (
            _is_title(line, columns)
            or (is_ruled_off and not _is_within(line, lines[own[-1]], columns, ruling))
        ):
            break
        elif (
            line.cells[-1].left > columns[0].right
            and line.cells[-1].right > columns[1].left - line.size * tolerances.HANGING
        ):
            own = range(at, own.stop)
            if has_names and len(line.cells) == 1 and is_unit(line.text):  # the caption is above that
                break
    while own and own.stop < above.stop and _goes_on(lines[own.stop - 1], lines[own.stop]):
        own = range(own.start, own.stop + 1)
    if own and own.stop < above.stop and len(lines[own.stop].cells) == 1 and is_unit(lines[own.stop].text):
        own = range(own.start, own.stop + 1)
    return own


def _is_full(line: Cells, columns: Sequence[Column]) -> bool:
    """Whether it names most columns, and does not just number them."""
    return 2 * sum(not _NUMBERING.fullmatch(cell.text) for cell in line.cells) > len(columns) + 1


def _is_outside(line: Cells, below: Cells, labels: Column, figures: Column) -> bool:
    """Whether a line above a table is another table's row, a caption, a heading or a sentence."""
    if line.is_data or is_caption(line.text):
        return True
    if len(line.cells) == 1 and line.size > below.size * tolerances.LARGER:
        return True
    return line.opening.left < labels.right + line.size and line.opening.right > figures.right


def _names_figures(line: Cells, columns: Sequence[Column], figures: Sequence[Column]) -> bool:
    """Whether it has a name beyond the columns of words that stand before the last figures."""
    words = [column for column in columns[1:] if column.right <= figures[-1].left and column not in figures]
    edge = (words or columns[:1])[-1].right
    return any(it.kind != "nil" and it.left > edge for it in line.cells)


def _is_above_row(line: Cells, below: Cells, labels: Column) -> bool:
    """Whether the names below this line are rather a row of words, under a header of their own."""
    if not 1 < len(below.cells) <= len(line.cells) or below.cells[0].left > labels.right:
        return False
    if below.is_bold or below.cells[-1].kind in ("period", "date") or below.text.startswith("("):
        return False
    return line.is_bold or not runs_on(line.cells[0].text, below.text)


def _is_within(line: Cells, names: Cells, columns: Sequence[Column], ruling: Ruling) -> bool:
    """Whether a line that a rule parts from the names has their groups, and is no title.

    It has if they repeat once for each of its cells, or else if a further rule runs above it.
    Only a title ends in a remark, such as its unit.
    """
    remarks = [cell for cell in line.cells if cell.text.startswith("(")]
    if len(line.cells) > 1 and remarks == line.cells[-1:]:
        return False
    over = [cell for cell in line.cells if cell.left > columns[0].right]
    repeats = max(Counter(cell.text for cell in names.cells).values())
    if 1 < repeats == len(over) == len({cell.text for cell in over}):
        return True
    return is_ruled(line.y - 2 * line.size, line.y - line.size / 2, columns, ruling.horizontal)


def _is_title(line: Cells, columns: Sequence[Column]) -> bool:
    """Whether it is centred over the whole table, and so not over the figures that it happens to reach."""
    cell = line.cells[0]
    if len(line.cells) > 1 or len(under(cell, columns)) < 2 or is_unit(cell.text):
        return False
    offset = abs(cell.left + cell.right - columns[0].left - columns[-1].right) / 2
    return offset < line.size * tolerances.CENTRED / 2


def _goes_on(above: Cells, line: Cells) -> bool:
    """Whether this line has the rest of the names over the columns of words."""
    step = (line.y - above.y) / line.size
    if step > tolerances.NAME_STEP or line.is_bold != above.is_bold:
        return False
    if step < tolerances.HALF_LINE or (line.is_bold and len(line.cells) > 1):
        return True
    return line.text[0].islower() or line.text.startswith("(")


def _is_unit_of_all(line: Cells, columns: Sequence[Column], *, is_last: bool) -> bool:
    """Whether it is a unit on a line of its own, or runs across the columns below their names."""
    if len(line.cells) > 1:
        return False
    spanned = len(under(line.cells[0], columns))
    return (is_last and spanned > 1) or (is_unit(line.text) and (spanned != 1 or line.text[0] in "(["))


def _stacked(
    levels: list[list[Cell]], columns: list[Column], ruling: Ruling
) -> tuple[list[str], list[_Group], list[str]]:
    """Return each column's own name, of all its lines, the names over several columns, and stray ones.

    Groups nest, so a name that would cut through another is stray: its columns are not known.
    """
    names, found, stray = [""] * len(columns), list[_Group](), list[str]()
    for cells in reversed(levels):
        spans = groups.spans(cells, columns, names, ruling)
        for cell, span in reversed(list(zip(cells, spans, strict=True))):
            within = [it for it in found if it.columns.start < span.stop and span.start < it.columns.stop]
            if within and (len(span) == 1 or within[-1].columns == span):
                within[-1].text = f"{cell.text}\n{within[-1].text}"
            elif any(_cross(span, it) for it in (*spans, *(group.columns for group in within))):
                stray.insert(0, cell.text)
            elif len(span) > 1:
                found.append(_Group(cell.text, span, max((it.height for it in within), default=0) + 1))
            else:
                names[span.start] = f"{cell.text}\n{names[span.start]}".strip()
    return names, found, stray


def _cross(one: range, other: range) -> bool:
    """Whether they overlap, and neither holds the other."""
    return 0 < len(set(one) & set(other)) < min(len(one), len(other))
