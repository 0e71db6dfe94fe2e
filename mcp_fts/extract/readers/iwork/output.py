"""Collects a document's text and gaps, for the readers of both formats."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from mcp_fts.document.blocks import Block, Document
from mcp_fts.document.inline import Run
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.sheets.sheet import Sheet
from mcp_fts.extract.readers.office.slides.order import begin_slide
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_HEADING = re.compile(r"(?:heading|überschrift)\D*(\d)?.*", re.I)
_EXPORT = "Export the document as PDF to search that."


class Output:
    def __init__(self, source: Source) -> None:
        self.document = Document()
        self._has_pictures = False
        self._source, self._builder = source, source.builder()
        self._place = "a part"
        self._gathering: list[list[Block]] = []
        self._opening = text.Opening()
        self._gaps: dict[Gap, None] = {}

    def sheet(self, number: int, name: str = "", *, is_hidden: bool = False) -> None:
        self._place = f"sheet {number}"
        self._builder.page(number, name, "hidden sheet" if is_hidden else None)

    def slide(self, number: int, title: Sequence[Run] = (), *, is_hidden: bool = False) -> None:
        self._place = f"slide {number}"
        begin_slide(self._builder, number, title, is_hidden=is_hidden)

    def add(self, blocks: Iterable[Block]) -> None:
        (self._gathering[-1].extend if self._gathering else self._builder.extend)(blocks)

    def paragraph(self, runs: Sequence[Run], style: str = "") -> None:
        """Add a paragraph that has the style of this name."""
        level = text.BODY_TEXT
        if self.document.file_type == "document" and not self._gathering:
            self._opening.add(runs, is_title=bool(text.TITLE_STYLE.fullmatch(style)))
            if heading := _HEADING.fullmatch(style):
                level = int(heading[1] or 1) - 1
        self.add(text.paragraph(runs, outline=level))

    def cells(self) -> Sheet:
        """Return an empty table to be filled."""
        return Sheet(self._source)

    def table(self, cells: Sheet, name: str, header_rows: int) -> None:
        self.add(cells.as_table(name, header_rows, is_data=self.document.file_type == "spreadsheet"))

    def picture(self, file_name: str) -> None:
        """Note a picture. A placed PDF counts as one, and so does an equation, but both have text."""
        self._has_pictures = True
        if file_name.lower().endswith(".pdf"):
            self.unknown("a placed PDF or an equation")

    def unknown(self, what: str) -> None:
        """Note something that may hold text, and is not understood."""
        self._gap(Reason.UNSUPPORTED, f"It has {what} that cannot be read. {_EXPORT}")

    @contextmanager
    def gathered(self) -> Iterator[list[Block]]:
        """Keep what is added meanwhile in a list, for the caller to place."""
        self._gathering.append(blocks := list[Block]())
        try:
            yield blocks
        finally:
            self._gathering.pop()

    @contextmanager
    def margin(self) -> Iterator[None]:
        """Have what is added meanwhile come last and once, as it recurs on every page."""
        with self.gathered() as blocks:
            yield
        for block in blocks:
            self._builder.margin([block])

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn the damage of an object into a gap, so that it costs only itself."""
        try:
            with parsing():
                yield
        except Unreadable as error:
            if error.gap.reason != Reason.DAMAGED:
                raise
            self._gap(error.gap.reason, error.gap.detail)

    def finished(self) -> Document:
        document = self.document
        document.sections = self._builder.sections()
        document.title = self._opening.title() or document.title
        document.gaps = list(self._gaps)
        if self._has_pictures and not (document.sections or document.gaps):
            document.gaps.append(
                Gap(Reason.UNSUPPORTED, f"It has only pictures, which are not read. {_EXPORT}")
            )
        return document

    def _gap(self, reason: Reason, detail: str) -> None:
        self._gaps[Gap(reason, detail, self._place)] = None
