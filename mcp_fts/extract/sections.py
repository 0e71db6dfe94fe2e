"""Collects headings, paragraphs and table rows, in reading order, into located sections."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Section
from mcp_fts.document.headings import OpenHeadings

if TYPE_CHECKING:
    from mcp_fts.extract.source import Source

# Empty cells keep a figure under its column's name, but a long run of them is only layout.
MOST_EMPTY_CELLS = 32


def table_row(cells: Iterable[str]) -> str:
    kept: list[str] = []
    empty = 0
    for cell in cells:
        if text := " ".join(cell.split()):
            kept += [""] * min(empty, MOST_EMPTY_CELLS)
            kept.append(text)
            empty = 0
        else:
            empty += 1
    # A lone cell is a title or a remark, wherever it stands.
    return " | ".join(kept).lstrip() if sum(map(bool, kept)) > 1 else "".join(kept)


class Flow:
    def __init__(self, source: "Source") -> None:
        self._source = source
        self._sections: list[Section] = []
        self._above = OpenHeadings()
        self._path: tuple[str, ...] = ()
        self._page: int | None = None
        self._pieces: list[str] = []
        self._margins: dict[str, None] = {}
        self._characters = 0
        self._after_empty_row = False
        self._in_list = False

    def page(self, number: int, name: str = "") -> None:
        """Begin a slide or sheet."""
        self._end_section()
        self._page = number
        self._path = self._above.enter(-1, name)

    def heading(self, level: int, text: str) -> None:
        if text.strip():
            self._end_section()
            self._path = self._above.enter(level, text)
            self.paragraph(text)

    def paragraph(self, text: str) -> None:
        self._add("\n\n", text.strip())

    def item(self, text: str) -> None:
        """A paragraph of a list, which keeps together with the items before it."""
        self._add("\n" if self._in_list else "\n\n", text.strip())
        self._in_list = True

    def line(self, text: str) -> None:
        """A table's row. An empty row leaves a blank line, as it may part two tables."""
        self._add("\n\n" if self._after_empty_row else "\n", text.strip())
        self._after_empty_row = not text

    def margin(self, text: str) -> None:
        """Text under no heading, such as a page's header. It comes last, and once however often it recurs."""
        if text := text.strip():
            self._margins[text] = None

    def sections(self) -> list[Section]:
        self._end_section()
        return [*self._sections, *([Section.verbatim("\n\n".join(self._margins))] if self._margins else [])]

    def _add(self, separator: str, text: str) -> None:
        if text:
            self._in_list = False
            self._source.heartbeat()
            self._characters += len(text)
            self._source.check_text(self._characters)
            self._pieces += (separator, text) if self._pieces else (text,)

    def _end_section(self) -> None:
        if self._pieces:
            self._sections.append(
                Section(
                    recognise.blocks("".join(self._pieces) + "\n\n", "".join(self._path[-1:])),
                    self._path,
                    self._page,
                )
            )
            self._pieces.clear()
