"""The definition of a table's row in RTF: its cells' edges, merges and shading."""

from collections.abc import Sequence

from mcp_fts.extract.readers.office import tables
from mcp_fts.extract.readers.office.word.story import CellFormat

WORDS = frozenset("trowd trleft trhdr clcbpat clshdng clvmrg clmrg cellx".split())


class RowDefinition:
    """It holds for each row until the next definition, which may stand before or after the row's text."""

    def __init__(self) -> None:
        self.cells: list[CellFormat] = []
        self.is_header = False
        self._next = CellFormat()

    def apply(self, word: str, number: int, colours: Sequence[str]) -> None:
        match word:
            case "trowd":
                self.cells, self.is_header, self._next = [], False, CellFormat()
            case "trhdr":
                self.is_header = True
            case "trleft":
                self._next = self._next._replace(left=number)
            case "clcbpat" if 0 <= number < len(colours):
                self._next = self._next._replace(fill=tables.fill(colours[number]))
            case "clshdng" if number:
                self._next = self._next._replace(fill=str(number))
            case "clvmrg":
                self._next = self._next._replace(continues_above=True)
            case "clmrg":
                self._next = self._next._replace(continues_left=True)
            case "cellx":
                self.cells.append(self._next._replace(right=number))
                self._next = CellFormat(left=number)
