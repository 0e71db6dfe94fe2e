"""From words at places to lines and tables in the order of reading, for a PDF's text and for OCR alike."""

from collections.abc import Iterator, Sequence

from mcp_fts.extract.readers.layout.flows import flows
from mcp_fts.extract.readers.layout.geometry import Line, Phrase, Ruling, levels
from mcp_fts.extract.readers.layout.tables import lattice, stream
from mcp_fts.extract.readers.layout.tables.found import Found
from mcp_fts.extract.readers.layout.tables.overleaf import Before

__all__ = ["Found", "Item", "Line", "arranged", "texts"]

Item = Line | Found


def arranged(phrases: Sequence[Phrase], ruling: Ruling, before: Sequence[Item] = ()) -> list[Item]:
    """Return a page's lines and tables. `before` are those of the page before, whose last table may go on."""
    rest, ruled = lattice.find(phrases, ruling)
    items: list[Item] = []
    last = Before.of(before)
    for flow in flows([*rest, *ruled]):
        for part in _around_grids(flow, ruled):
            if isinstance(part, Found):
                if last and last.goes_on_in(part, list(texts(items))):
                    part.names, part.goes_on = last.table.names, True
                items.append(part)
            else:
                found = stream.find(levels(part), ruling, None if items else last)
                items += (it if isinstance(it, Found) else Line.of(it) for it in found)
    return items


def texts(items: Sequence[Item]) -> Iterator[str]:
    """Yield the text of each line and cell."""
    for item in items:
        if isinstance(item, Line):
            yield item.text
        else:
            yield from (cell for row in item.table.rows for cell in row.cells if cell)


def _around_grids(flow: list[Phrase], ruled: dict[Phrase, Found]) -> Iterator[list[Phrase] | Found]:
    """Yield the ruled tables that phrases of the flow stand for, and the phrases between them."""
    start = 0
    for at, phrase in enumerate(flow):
        if phrase in ruled:
            yield flow[start:at]
            yield ruled[phrase]
            start = at + 1
    yield flow[start:]
