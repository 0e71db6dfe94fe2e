"""A table as it was found on a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import mode

from mcp_fts.document.blocks import Row, Table
from mcp_fts.extract.readers.layout.geometry import Style
from mcp_fts.extract.readers.layout.tables.columns import Column

_SAMPLE = 5  # cells of each column


@dataclass(slots=True, eq=False)
class Found:
    table: Table  # the lines of a cell are still parted by line breaks
    columns: Sequence[Column]
    y: float  # of its first line
    names: Sequence[Row] = ()  # the rows of its header, on this page or an earlier one
    goes_on: bool = False  # it is a further part of the table before it
    style: Style = field(init=False)  # of most of its text

    def __post_init__(self) -> None:
        # The tables of a whole document are kept, but only the next one looks at this one's cells.
        self.columns = [Column(it.left, it.right, it.cells[-_SAMPLE:]) for it in self.columns]
        self.style = mode([cell.phrase.style for it in self.columns for cell in it.cells] or [Style(0)])

    def rewrite(self, change: Callable[[str], str]) -> None:
        for row in self.table.rows:
            row.cells = list(map(change, row.cells))
