"""XLSB workbooks: the package of an XLSX, with records in place of XML ([MS-XLSB]).

office-oxide opens them, but ignores most number formats and stops at 10,000 rows a sheet.
"""

import struct
from collections.abc import Iterator

from xlrd import error_text_from_code
from xlrd.sheet import unpack_RK

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import linked
from mcp_fts.extract.faults import damaged, reading_part
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.sheets.around import (
    LOST_STRINGS,
    CellLinks,
    attached,
    margin_text,
    with_marks,
)
from mcp_fts.extract.readers.package import Package
from mcp_fts.extract.readers.varint import varint
from mcp_fts.extract.sections import MOST_EMPTY_CELLS, Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap

_ROW, _STRING_ITEM, _FONT, _FORMAT, _CELL_FORMAT, _NAMED_STYLE = 0, 19, 43, 44, 47, 48
_PROPERTIES, _SHEET, _MARGINS, _LINK, _CELL_FORMATS, _COMMENT = 153, 156, 479, 494, 617, 637
_BLANK, _PACKED, _ERROR, _TRUTH, _REAL, _TEXT, _SHARED, _RICH = 1, 2, 3, 4, 5, 6, 7, 62
_FORMULAS = {8: _TEXT, 9: _REAL, 10: _TRUTH, 11: _ERROR}  # each begins with its result
_SHORT = range(12, 19)  # the first seven kinds, for the next column, which they do not name
_ABSENT = 0xFFFFFFFF


def read(source: Source, package: Package) -> Document:
    return _Workbook(source, package).read()


class _Workbook:
    def __init__(self, source: Source, package: Package) -> None:
        self.package, self.flow = package, Flow(source)
        self.gaps: list[Gap] = []
        self.part = package.linked("", "officeDocument")
        self.book = list(self._records(self.part))
        styles = list(self._linked("styles"))
        self.style = NumberStyle(
            german=any(kind == _NAMED_STYLE and _strings(r, 8)[:1] == ["Standard"] for kind, r in styles),
            from_1904=any(kind == _PROPERTIES and record[0] & 1 for kind, record in self.book),
        )
        own = {_number(r, 0, 2): _strings(r, 2)[0] for kind, r in styles if kind == _FORMAT}
        first = next((index for index, (kind, _) in enumerate(styles) if kind == _CELL_FORMATS), 0)
        numbers = (_number(record, 2, 2) for kind, record in styles[first:] if kind == _CELL_FORMAT)
        self.codes = {index: own.get(n) or self.style.built_in(n) for index, n in enumerate(numbers)}
        fonts = (record for kind, record in styles if kind == _FONT)
        self.raised_fonts = {index for index, font in enumerate(fonts) if _number(font, 6, 2) == 1}
        self.strings = [self._rich(r) for kind, r in self._linked("sharedStrings") if kind == _STRING_ITEM]

    def read(self) -> Document:
        links = self.package.links(self.part)
        sheets = (_strings(record, 8) for kind, record in self.book if kind == _SHEET)
        for number, (key, name, *_) in enumerate(sheets, 1):
            self.flow.page(number, name)
            if not key:  # a module of macros from Excel 5 has no cells
                continue
            with reading_part(f"sheet {number}", self.gaps):
                if key not in links:
                    raise damaged("a sheet is missing")
                self._sheet(links[key][1])
        document = self.package.described()
        document.file_type, document.sections = "spreadsheet", self.flow.sections()
        document.gaps = self.gaps
        return document

    def _linked(self, kind: str) -> Iterator[tuple[int, bytes]]:
        part = self.package.linked(self.part, kind)
        return self._records(part) if part in self.package else iter(())

    def _records(self, part: str) -> Iterator[tuple[int, bytes]]:
        data, position = self.package.open(part).read(), 0
        while position < len(data):
            kind, position = varint(data, position)
            length, position = varint(data, position)
            if (position := position + length) > len(data):
                raise damaged(f"{part} breaks off")
            yield kind, data[position - length : position]

    def _sheet(self, part: str) -> None:
        links: CellLinks = {}
        if addresses := self.package.addresses(part):
            for record in (record for kind, record in self._records(part) if kind == _LINK):
                links[_number(record, 0) + 1, _number(record, 8) + 1] = addresses.get(
                    _strings(record, 16)[0], ""
                )
        cells: list[str] = []
        after: list[str] = []
        row = column = 0
        for kind, record in self._records(part):
            if kind in _SHORT:
                kind, record = kind - _SHORT[0] + _BLANK, struct.pack("<I", column) + record
            if kind == _ROW:
                self._end_row(cells)
                previous, row, column = row, _number(record, 0) + 1, 0
                if row > previous + 1:  # empty rows are not stored
                    self.flow.line("")
            elif kind < _SHORT[0] or kind == _RICH:
                previous, column = column, _number(record, 0) + 1
                cells += [""] * min(column - previous - 1, MOST_EMPTY_CELLS)
                text = self._shown(_FORMULAS.get(kind, kind), _number(record, 4, 3), record[8:])
                cells.append(linked(text, links[row, column]) if (row, column) in links else text)
            elif kind == _MARGINS:
                after += map(margin_text, _strings(record, 2))
        self._end_row(cells)
        for kind_of_part, target in self.package.links(part).values():
            if kind_of_part == "comments":
                after += (self._rich(record) for kind, record in self._records(target) if kind == _COMMENT)
        for text in dict.fromkeys([*after, *attached(self.package, part)]):
            self.flow.paragraph(text)

    def _end_row(self, cells: list[str]) -> None:
        if cells:
            self.flow.line(table_row(cells))
            cells.clear()

    def _shown(self, kind: int, style: int, value: bytes) -> str:
        if kind in (_PACKED, _REAL):
            number = unpack_RK(value[:4]) if kind == _PACKED else struct.unpack_from("<d", value)[0]
            return self.style.show(number, self.codes.get(style, "General"))
        if kind == _SHARED:
            return self._shared(_number(value, 0))
        if kind == _TEXT:
            return _string(value, 0)[0]
        if kind == _RICH:
            return self._rich(value)
        if kind == _TRUTH:
            return self.style.truth(bool(value[0]))
        return error_text_from_code.get(value[0], "") if kind == _ERROR else ""

    def _shared(self, index: int) -> str:
        """Return a shared string. One that is missing reads as empty, and is listed."""
        if index < len(self.strings):
            return self.strings[index]
        if LOST_STRINGS not in self.gaps:
            self.gaps.append(LOST_STRINGS)
        return ""

    def _rich(self, record: bytes) -> str:
        text, end = _string(record, 1)
        runs = record[end + 4 : end + 4 + 4 * _number(record, end)] if record[0] & 1 else b""
        return with_marks(text, struct.iter_unpack("<HH", runs), self.raised_fonts)


def _number(record: bytes, start: int, length: int = 4) -> int:
    return int.from_bytes(record[start : start + length], "little")


def _string(record: bytes, start: int) -> tuple[str, int]:
    end = start + 4 + 2 * (0 if (length := _number(record, start)) == _ABSENT else length)
    return record[start + 4 : end].decode("utf-16-le", "replace"), end


def _strings(record: bytes, start: int) -> list[str]:
    found = []
    while start < len(record):
        text, start = _string(record, start)
        found.append(text)
    return found
