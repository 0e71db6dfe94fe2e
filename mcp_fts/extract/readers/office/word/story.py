"""A flow of text as DOC and RTF store it: paragraphs, among which marks end the cells and rows of tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mcp_fts.document.blocks import Block
from mcp_fts.extract.readers.office import tables

_DEEPEST = 20  # tables within each other


class CellFormat(NamedTuple):
    """What a row's definition says of one of its cells."""

    left: int = 0
    right: int = 0
    fill: str = ""
    continues_above: bool = False
    continues_left: bool = False


@dataclass
class _Level:
    """The text itself, or an open table."""

    blocks: list[Block] = field(default_factory=list)  # of its open cell
    is_bold: bool = True  # all of that cell's text so far
    cells: list[tuple[list[Block], bool]] = field(default_factory=list)  # those two, of its open row
    lines: list[tables.Line] = field(default_factory=list)


class Story:
    """A `depth` is the number of tables that something is in."""

    def __init__(self) -> None:
        self._levels = [_Level()]

    @property
    def open_cells(self) -> int:
        """How many cells of the innermost row have ended, while the row has not."""
        return len(self._levels[-1].cells)

    def add(self, blocks: Iterable[Block], depth: int, *, is_bold: bool) -> None:
        """Add a paragraph with its notes. A blank one counts as bold."""
        level = self._reach(depth)
        level.blocks += blocks
        level.is_bold &= is_bold

    def end_cell(self, depth: int) -> None:
        level = self._reach(max(depth, 1))
        level.cells.append((level.blocks, level.is_bold))
        level.blocks, level.is_bold = [], True

    def end_row(self, depth: int, formats: Sequence[CellFormat], *, is_header: bool = False) -> None:
        level = self._reach(max(depth, 1))
        if level.blocks:
            self.end_cell(depth)
        cells: list[tables.Cell] = []
        for at, (blocks, is_bold) in enumerate(level.cells):
            edge = int(cells[-1].right) if cells else 0
            own = formats[at] if at < len(formats) else CellFormat(edge, edge + tables.COLUMN)
            if cells and own.continues_left:
                cells[-1].right = own.right
                cells[-1].blocks += blocks
            else:
                look = tables.Look(is_bold, own.fill)
                cells.append(tables.Cell(blocks, own.left, own.right, look, 1, own.continues_above))
        if cells:
            level.lines.append(tables.Line(cells, is_header))
        level.cells = []

    def blocks(self) -> list[Block]:
        return self._reach(0).blocks

    def _reach(self, depth: int) -> _Level:
        """Return the level at this depth, having ended the tables below it or begun those above."""
        depth = min(max(depth, 0), _DEEPEST)
        while len(self._levels) - 1 > depth:
            self.end_row(len(self._levels) - 1, ())
            ended = self._levels.pop()
            self._levels[-1].blocks += tables.blocks(ended.lines)
        self._levels += (_Level() for _ in range(depth + 1 - len(self._levels)))
        return self._levels[-1]
