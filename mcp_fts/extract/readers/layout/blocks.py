"""From lines and tables to the blocks of a document."""

from collections.abc import Callable, Iterator, Sequence

from mcp_fts.document import table
from mcp_fts.document.blocks import Grid, Header, Paragraph, Settled
from mcp_fts.extract.readers.layout import Found, Item, Line


class Blocks:
    """Takes the pages of one document in turn, as a table may go on from one to the next."""

    def __init__(self, joined: Callable[[str], str]) -> None:
        """`joined` mends the words that are broken at the ends of lines."""
        self._joined = joined
        self._header = Header()  # of the last table

    def of(self, items: Sequence[Item]) -> list[Settled]:
        found: list[Settled] = []
        lines: list[str] = []
        for at, item in enumerate(items, 1):
            if not isinstance(item, Line):
                found += self._table(item)
                continue
            lines.append(item.text)
            if item.ends_paragraph or at == len(items) or not isinstance(items[at], Line):
                found.append(
                    Paragraph(self._joined("\n".join(lines)), "\n\n" if item.ends_paragraph else "\n")
                )
                lines = []
        return found

    def _table(self, found: Found) -> Iterator[Settled]:
        found.rewrite(self._joined)
        parts = table.continued(found.table, self._header) if found.goes_on else table.settled(found.table)
        for part in parts:
            if isinstance(part, Grid):
                self._header = part.header
            yield part
