"""Collects a document's text and gaps, for the readers of both formats."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.readers.office import title
from mcp_fts.extract.sections import Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_HEADING = re.compile(r"(?:heading|überschrift)\D*(\d)?.*", re.I)
_EXPORT = "Export the document as PDF to search that."


class Output:
    def __init__(self, source: Source) -> None:
        self.document = Document()
        self._has_pictures = False
        self._flow = Flow(source)
        self._place = "a part"
        self._in_margin = False
        self._opening: list[tuple[bool, str]] = []
        self._gaps: dict[Gap, None] = {}

    def page(self, kind: str, number: int, name: str) -> None:
        self._place = f"{kind} {number}"
        self._flow.page(number, name)

    def paragraph(self, text: str, style: str = "") -> None:
        """`style` is the name of its paragraph style."""
        if self._in_margin:
            self._flow.margin(text)
        elif self.document.file_type != "document":
            self._flow.paragraph(text)
        else:
            if len(self._opening) < title.OPENING:
                self._opening.append((bool(title.STYLE.fullmatch(style)), text))
            if heading := _HEADING.fullmatch(style):
                self._flow.heading(int(heading[1] or 1), text)
            else:
                self._flow.paragraph(text)

    def table(self, name: str, rows: Iterable[Iterable[str]]) -> None:
        add = self._flow.margin if self._in_margin else self._flow.line
        self.paragraph(name)
        add("")
        for row in rows:
            add(table_row(row))

    def picture(self, file_name: str) -> None:
        """A placed PDF counts as a picture, and so does an equation, but both have text."""
        self._has_pictures = True
        if file_name.lower().endswith(".pdf"):
            self.unknown("a placed PDF or an equation")

    def unknown(self, what: str) -> None:
        """Note something that may hold text, and is not understood."""
        self._gap(Reason.UNSUPPORTED, f"It has {what} that cannot be read. {_EXPORT}")

    @contextmanager
    def margin(self) -> Iterator[None]:
        """For what recurs on every page."""
        before, self._in_margin = self._in_margin, True
        try:
            yield
        finally:
            self._in_margin = before

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A damaged object costs only itself."""
        try:
            with parsing():
                yield
        except Unreadable as error:
            if error.gap.reason != Reason.DAMAGED:
                raise
            self._gap(error.gap.reason, error.gap.detail)

    def finished(self) -> Document:
        document = self.document
        document.sections = self._flow.sections()
        document.title = title.among(self._opening) or document.title
        document.gaps = list(self._gaps)
        if self._has_pictures and not (document.sections or document.gaps):
            document.gaps.append(
                Gap(Reason.UNSUPPORTED, f"It has only pictures, which are not read. {_EXPORT}")
            )
        return document

    def _gap(self, reason: Reason, detail: str) -> None:
        self._gaps[Gap(reason, detail, self._place)] = None
