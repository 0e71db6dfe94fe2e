"""An OpenDocument's sheets, row by row, as a whole tree would be many times the size of their text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block
from mcp_fts.document.builder import Builder, flattened
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.number_format import with_year
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.office.opendocument import forms
from mcp_fts.extract.readers.office.opendocument.content import MOST_REPEATS, Content
from mcp_fts.extract.readers.office.opendocument.styles import Style
from mcp_fts.extract.readers.office.sheets.around import area_of
from mcp_fts.extract.readers.office.sheets.sheet import Area, Cell, Sheet
from mcp_fts.extract.readers.package import attribute, tag
from mcp_fts.extract.source import Source

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SHEET = _TABLE + "table"
_COLUMNS_REPEATED = _TABLE + "number-columns-repeated"
_OF_SHEET = frozenset({"table-row", "table-column", "table-header-rows", "forms", "shapes"})
_RANGE = re.compile(r"\$?(?:'((?:[^']|'')*)'|([^.]*))\.([$A-Z\d]+):.*\.([$A-Z\d]+)")
_MEMORY_OF_ROW = 50  # characters that take as much


def read(source: Source, stream: IO[bytes], content: Content, builder: Builder) -> None:
    """Add all the sheets. Their filters are listed behind the last one."""
    sheets: list[_Rows] = []
    depth = 0
    for event, element in iterparse(stream, ("start", "end")):
        if element.tag == _SHEET:
            depth += 1 if event == "start" else -1
            if event == "start" and depth == 1:
                sheets.append(_Rows(source, element, content, sheets[-1].sheet.characters if sheets else 0))
        elif event == "start":
            continue
        elif depth == 1:
            if tag(element) in _OF_SHEET:
                sheets[-1].take(element)
        elif tag(element) == "automatic-styles":
            content.styles.learn(element)
        elif tag(element) == "database-range":
            _declare(element, {rows.name: rows.sheet for rows in sheets})
    for number, rows in enumerate(sheets, 1):
        builder.page(number, rows.name, "hidden sheet" if rows.is_hidden else None)
        builder.extend([*rows.sheet.blocks(), *rows.after])


def _declare(database: Element, sheets: dict[str, Sheet]) -> None:
    """Take note of a filter's range. One without buttons is only what was last sorted."""
    found = _RANGE.fullmatch(attribute(database, "target-range-address"))
    if not found or attribute(database, "contains-header") == "false":
        return
    name, area = (found[1] or found[2] or "").replace("''", "'"), area_of(f"{found[3]}:{found[4]}")
    if area and name in sheets and attribute(database, "display-filter-buttons") == "true":
        is_named = not attribute(database, "name").startswith("__Anonymous")
        (sheets[name].objects if is_named else sheets[name].headed).append(area)


class _Rows:
    """One sheet, as far as it has been read."""

    def __init__(self, source: Source, table: Element, content: Content, characters: int) -> None:
        self.name, self.sheet = attribute(table, "name"), Sheet(source, characters)
        self.is_hidden = content.styles.named(attribute(table, "style-name")).is_hidden
        self.after: list[Block] = []
        self._content = content
        self._row = 0
        self._column_ends: list[int] = []  # of each run of columns that share a style
        self._column_styles: list[str] = []
        self._controls: list[tuple[int, str]] = []  # of the open row, by column

    def take(self, element: Element) -> None:
        """Read a part of the sheet that has just ended, and empty it."""
        match tag(element):
            case "table-row":
                self._add_row(element)
            case "table-column":
                first = self._column_ends[-1] if self._column_ends else 0
                self._column_ends.append(first + whole(attribute(element, "number-columns-repeated"), 1))
                self._column_styles.append(attribute(element, "default-cell-style-name"))
            case "table-header-rows":  # they are printed on each page, so the last is likely the header
                self.sheet.headed.append(Area(self._row - 1, 0, self._row - 1, 0))
            case "forms":
                self._content.controls |= forms.controls(element)
            case "shapes":
                self.after += (it for shape in element for it in text.noted(self._content.blocks(shape)))
        element.clear()

    def _add_row(self, row: Element) -> None:
        cells, count = list(self._cells(row)), max(whole(row.get(_TABLE + "number-rows-repeated")), 1)
        if cells and count > MOST_REPEATS:
            column, shown, look = cells[-1]
            cells[-1] = column, f"{shown} (× {count})", look
        for copy in range(count if cells and count <= MOST_REPEATS else 1):
            self.sheet.characters += _MEMORY_OF_ROW if copy else 0
            self.sheet.add_row(
                self._row + copy, cells, is_hidden=row.get(_TABLE + "visibility") == "collapse"
            )
        while self._controls:
            self.sheet.control(self._row, *self._controls.pop(0))
        self._row += count

    def _cells(self, row: Element) -> Iterator[Cell]:
        column = 0
        for cell in row:
            count = max(whole(repeats), 1) if (repeats := cell.get(_COLUMNS_REPEATED)) else 1
            if len(cell):
                style = self._style(cell, row, column)
                if (shown := self._shown(cell, column, style)).strip():
                    self._merge(cell, column)
                    if count == 1:
                        yield column, _shared(shown), style.look
                    elif count > MOST_REPEATS:
                        yield column, f"{shown} (× {count})", style.look
                    else:
                        yield from ((column + copy, shown, style.look) for copy in range(count))
            column += count

    def _style(self, cell: Element, row: Element, column: int) -> Style:
        name = cell.get(_TABLE + "style-name") or row.get(_TABLE + "default-cell-style-name")
        if not name and (at := bisect_right(self._column_ends, column)) < len(self._column_styles):
            name = self._column_styles[at]
        return self._content.styles.named(name or "")

    def _merge(self, cell: Element, column: int) -> None:
        down, across = cell.get(_TABLE + "number-rows-spanned"), cell.get(_TABLE + "number-columns-spanned")
        if down or across:
            bottom, right = self._row + whole(down, 1) - 1, column + whole(across, 1) - 1
            self.sheet.merges.append(Area(self._row, column, bottom, right))

    def _shown(self, cell: Element, column: int, style: Style) -> str:
        """Return a cell's text. Its comments, controls and shapes go to the sheet."""
        texts = []
        for child in cell:
            match tag(child):
                case "p" if not (len(child) or style.is_struck):  # as nearly all are
                    texts.append(_completed(child.text or "", cell, style))
                case "p" if not len(child):
                    texts.append(inline.text([inline.Struck(_completed(child.text or "", cell, style))]))
                case "p" | "h" | "list":
                    own, others = flattened(self._content.blocks(child, style))
                    texts.append(own)
                    self.sheet.attach(self._row, others)
                case "annotation":
                    blocks, author = self._content.within(child), child.findtext("{*}creator", "")
                    self.sheet.comment(self._row, column, blocks, author)
                case "control":
                    self._controls.append((column, flattened(self._content.blocks(child))[0]))
                case _:
                    self.after += text.noted(self._content.blocks(child))
        return " ".join(texts)


@lru_cache(maxsize=4096)
def _shared(shown: str) -> str:
    """Return an equal text that was seen lately, so that rows which repeat it take no more memory."""
    return shown


def _completed(shown: str, cell: Element, style: Style) -> str:
    """Return a cell as it is displayed, with the year or the minus sign that its format leaves out."""
    if style.lacks_year and (day := attribute(cell, "date-value")):
        return with_year(shown, whole(day[:4]))
    if style.lacks_minus and attribute(cell, "value").startswith("-") and "-" not in shown:
        return f"-{shown}"
    return shown
