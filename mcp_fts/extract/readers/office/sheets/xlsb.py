"""XLSB workbooks: the package of an XLSX, with records in place of XML ([MS-XLSB]).

office-oxide opens them, but ignores most number formats and stops at 10,000 rows a sheet.
"""

import struct
from collections.abc import Iterator

from xlrd import error_text_from_code
from xlrd.sheet import unpack_RK

from mcp_fts.document.blocks import Block, Document, Paragraph
from mcp_fts.extract.faults import damaged, reading_part
from mcp_fts.extract.readers.office import tables
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.sheets import around, cells
from mcp_fts.extract.readers.office.sheets.cells import LOST_STRINGS, Font, String
from mcp_fts.extract.readers.office.sheets.sheet import Area, Cell, Sheet
from mcp_fts.extract.readers.office.tables import PLAIN, Look
from mcp_fts.extract.readers.package import Package
from mcp_fts.extract.readers.varint import varint
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap

_ROW, _STRING_ITEM, _FONT, _FORMAT, _FILL, _CELL_FORMAT, _NAMED_STYLE = 0, 19, 43, 44, 45, 47, 48
_PROPERTIES, _SHEET, _FILTER, _CONDITION, _MERGE, _TABLE, _MARGINS, _LINK = (
    153,
    156,
    161,
    163,
    176,
    343,
    479,
    494,
)
_CELL_FORMATS, _AUTHOR, _COMMENT, _COMMENT_TEXT = 617, 632, 635, 637
_IS_STRUCK, _IS_HIDDEN, _LEAST_BOLD, _SOLID = 0x08, 0x10, 600, 1
_BLANK, _PACKED, _ERROR, _TRUTH, _REAL, _TEXT, _SHARED, _RICH = 1, 2, 3, 4, 5, 6, 7, 62
_FORMULAS = {8: _TEXT, 9: _REAL, 10: _TRUTH, 11: _ERROR}  # each begins with its result
_SHORT = range(12, 19)  # the first seven kinds, for the next column, which they do not name
_ABSENT = 0xFFFFFFFF


def read(source: Source, package: Package) -> Document:
    return _Workbook(source, package).read()


class _Workbook:
    def __init__(self, source: Source, package: Package) -> None:
        self.source, self.package, self.builder = source, package, source.builder()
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
        formats = [record for kind, record in styles[first:] if kind == _CELL_FORMAT]
        numbers = (_number(record, 2, 2) for record in formats)
        self.codes = {index: own.get(n) or self.style.built_in(n) for index, n in enumerate(numbers)}
        self.fonts = [_font(record) for kind, record in styles if kind == _FONT]
        fonts = dict(enumerate(self.fonts))
        fills = dict(enumerate(_fill(record) for kind, record in styles if kind == _FILL))
        self.looks: dict[int, Look] = {}
        for index, record in enumerate(formats):
            font = fonts.get(_number(record, 4, 2), Font())
            self.looks[index] = Look(font.is_bold, fills.get(_number(record, 6, 2), ""), font.is_struck)
        self.strings = [self._rich(r) for kind, r in self._linked("sharedStrings") if kind == _STRING_ITEM]

    def read(self) -> Document:
        links = self.package.links(self.part)
        for number, record in enumerate((record for kind, record in self.book if kind == _SHEET), 1):
            key, name, *_ = _strings(record, 8)
            self.builder.page(number, name, "hidden sheet" if _number(record, 0) else None)
            if not key:  # a module of macros from Excel 5 has no cells
                continue
            sheet, after = Sheet(self.source), list[Block]()
            with reading_part(f"sheet {number}", self.gaps):
                if key not in links:
                    raise damaged("a sheet is missing")
                after = self._sheet(links[key][1], sheet)
            self.builder.extend([*sheet.blocks(), *after])
        document = self.package.described()
        document.file_type, document.sections = "spreadsheet", self.builder.sections()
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

    def _sheet(self, part: str, sheet: Sheet) -> list[Block]:
        """Fill the sheet, and return what follows its cells."""
        others = self._add_rows(part, sheet)
        margins: list[str] = []
        for kind, record in others:
            if kind == _MERGE:
                sheet.merges.append(_area(record))
            elif kind == _LINK:
                sheet.link(*_area(record)[:2], self.package.addresses(part).get(_strings(record, 16)[0], ""))
            elif kind == _MARGINS:
                margins += _strings(record, 2)
        for kind_of_part, target in self.package.links(part).values():
            if kind_of_part == "comments" and target in self.package:
                self._add_comments(target, sheet)
            elif kind_of_part == "table" and target in self.package:
                others += self._records(target)
        for kind, record in others:
            if kind == _TABLE and _number(record, 24):  # its count of header rows
                sheet.objects.append(_area(record))
            elif kind == _FILTER:
                sheet.headed.append(_area(record))
            elif kind == _CONDITION:
                sheet.filtered += sheet.headed[-1:]
        return around.added(self.package, part, sheet, margins)

    def _add_rows(self, part: str, sheet: Sheet) -> list[tuple[int, bytes]]:
        """Add a sheet's cells, and return the other records that are needed."""
        others, filled = [], list[Cell]()
        row, column, is_hidden = 0, -1, False
        for kind, record in self._records(part):
            if kind in _SHORT:
                kind, record = kind - _SHORT[0] + _BLANK, struct.pack("<I", column + 1) + record
            if kind == _ROW:
                sheet.add_row(row, filled, is_hidden=is_hidden)
                row, column, filled = _number(record, 0), -1, []
                is_hidden = bool(_number(record, 11, 1) & _IS_HIDDEN)
            elif kind < _SHORT[0] or kind == _RICH:
                column, style = max(_number(record, 0), column + 1), _number(record, 4, 3)
                look = self.looks.get(style, PLAIN)
                if (
                    text := cells.shown(self._shown(_FORMULAS.get(kind, kind), style, record[8:]), look)
                ).strip():
                    filled.append((column, text, look))
            elif kind in (_MERGE, _LINK, _MARGINS, _FILTER, _CONDITION):
                others.append((kind, record))
        sheet.add_row(row, filled, is_hidden=is_hidden)
        return others

    def _add_comments(self, part: str, sheet: Sheet) -> None:
        authors, place = dict[int, str](), bytes(20)
        for kind, record in self._records(part):
            if kind == _AUTHOR:
                authors[len(authors)] = _string(record, 0)[0]
            elif kind == _COMMENT:
                place = record
            elif kind == _COMMENT_TEXT:
                blocks = [Paragraph(cells.shown(self._rich(record), PLAIN))]
                sheet.comment(*_area(place[4:])[:2], blocks, authors.get(_number(place, 0), ""))

    def _shown(self, kind: int, style: int, value: bytes) -> String:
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

    def _shared(self, index: int) -> String:
        """Return a shared string. One that is missing reads as empty, and is listed."""
        if index < len(self.strings):
            return self.strings[index]
        if LOST_STRINGS not in self.gaps:
            self.gaps.append(LOST_STRINGS)
        return ""

    def _rich(self, record: bytes) -> String:
        text, end = _string(record, 1)
        runs = record[end + 4 : end + 4 + 4 * _number(record, end)] if record[0] & 1 else b""
        return cells.with_fonts(text, struct.iter_unpack("<HH", runs), self.fonts)


def _font(record: bytes) -> Font:
    return Font(
        _number(record, 4, 2) >= _LEAST_BOLD,
        bool(_number(record, 2, 2) & _IS_STRUCK),
        _number(record, 6, 2) == 1,
    )


def _fill(record: bytes) -> str:
    return tables.fill(record[8:11].hex()) if _number(record, 0) == _SOLID else ""


def _area(record: bytes) -> Area:
    top, bottom, left, right = struct.unpack_from("<4I", record)
    return Area(top, left, bottom, right)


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
