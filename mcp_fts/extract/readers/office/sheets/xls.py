"""XLS workbooks. xlrd gives every cell with its format; what is around the cells comes from the records."""

import io
import re
import struct
from collections.abc import Callable, Iterator

import olefile
import xlrd

from mcp_fts.document.blocks import Document, Section
from mcp_fts.errors import Unreadable
from mcp_fts.extract.containers.compound_file import CompoundFile
from mcp_fts.extract.faults import locked
from mcp_fts.extract.readers.office import oxide, tables
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.ole.properties import described
from mcp_fts.extract.readers.office.sheets import cells, xls_records
from mcp_fts.extract.readers.office.sheets.sheet import Area, Sheet
from mcp_fts.extract.readers.office.tables import PLAIN, Look
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason

_GERMAN_COUNTRIES = (43, 49)  # by dialling code
_OLD_VERSION = re.compile(rb"\x09[\0\2\4]|\x09\x08.\0.[^\6]", re.S)  # before Excel 97
_ESCAPED = re.compile(r"\\([^\w\s]|_)")
_RULE = re.compile(r"(\n\n\|.*\n)\| --- \|.*\n")  # below a table's first row
_CELL = re.compile(r"((?:\\.?|[^|\\])*+)\|?")  # a bar within it is escaped
_SHEET_NAME = re.compile(r"^## (.*)", re.M)
_CUT_SHORT = re.compile(r"\[[^\[\]\n]{0,80}(?:output|workbook|worksheet) truncated")
_SOLID, _LEAST_BOLD = 1, 600
_FILTER_RANGE = re.compile(rb"[\x3b\x5b\x7b]..(.{8})", re.S)  # a formula that is one range on a sheet


def read(source: Source) -> Document:
    document, stream = Document(), source.data()
    if stream.startswith(olefile.MAGIC):  # xlrd could open this too, but may loop on a damaged one
        file = CompoundFile(source.stream)
        stream = file.openstream("workbook" if file.exists("workbook") else "book").read()
        document = described(file)
    document.file_type = "spreadsheet"
    try:
        document.sections = _formatted(stream, source)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        if "encrypted" in str(error):
            raise locked() from error
        if _OLD_VERSION.match(stream):
            document.sections = _old(stream, source)
            return document
        markdown = oxide.parse(source, "xls").to_markdown()
        document.sections = _unformatted(markdown, source)
        if _CUT_SHORT.search(markdown):
            document.gaps.append(oxide.INCOMPLETE)
    if not _OLD_VERSION.match(stream):
        document.gaps += xls_records.broken_sheets(stream)
    return document


def _formatted(stream: bytes, source: Source) -> list[Section]:
    book = xlrd.open_workbook(
        file_contents=stream, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    builder, reader = source.builder(), _Cells(book, source)
    with_cells = {sheet.name: sheet for sheet in book.sheets()}  # xlrd leaves out the sheets of charts
    listed = {name: (is_hidden, start) for name, is_hidden, start in xls_records.sheets(stream, book)}
    for number, name in enumerate(dict.fromkeys([*listed, *with_cells]), 1):
        is_hidden, start = listed.get(name, (False, len(stream)))
        builder.page(number, name, "hidden sheet" if is_hidden else None)
        sheet = reader.sheet(with_cells[name]) if name in with_cells else Sheet(source)
        sheet.headed += _filter_ranges(book, with_cells[name]) if name in with_cells else ()
        after = xls_records.added(stream, start, book, sheet)
        builder.extend([*sheet.blocks(), *after])
    return builder.sections()


def _old(stream: bytes, source: Source) -> list[Section]:
    """Read an early version, or an imitation, which often states neither formats nor a known code page."""
    try:
        book = xlrd.open_workbook(
            file_contents=stream, logfile=io.StringIO(), ragged_rows=True, encoding_override="cp1252"
        )
    except MemoryError:
        raise
    except Exception as error:
        advice = "It is a very old workbook that cannot be read. Open it and save it as XLSX."
        raise Unreadable(Reason.UNSUPPORTED, advice) from error
    builder, reader = source.builder(), _Cells(book, source)
    for number, sheet in enumerate(book.sheets(), 1):
        builder.page(number, sheet.name, "hidden sheet" if sheet.visibility else None)
        builder.extend(reader.sheet(sheet).blocks())
    return builder.sections()


def _unformatted(markdown: str, source: Source) -> list[Section]:
    """Read a workbook that Excel opens but xlrd refuses, from what office-oxide makes of it.

    That ignores most number formats. Its Markdown is parsed because building its document tree takes a
    hundred times as long for a long sheet, and nearly 2 kB for each cell.
    """
    builder = source.builder()
    _, *parts = _SHEET_NAME.split(markdown)
    for number, (name, lines) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        builder.page(number, name)
        sheet = Sheet(source)
        for row, line in enumerate(_RULE.sub(r"\1", lines).split("\n")):
            own = _CELL.findall(line.removeprefix("|").replace("<br>", " "))
            texts = (_ESCAPED.sub(r"\1", it) for it in own)
            sheet.add_row(row, [(column, text, PLAIN) for column, text in enumerate(texts) if text.strip()])
        builder.extend(sheet.blocks(is_numbered=False))
    return builder.sections()


def _filter_ranges(book: xlrd.book.Book, sheet: xlrd.sheet.Sheet) -> Iterator[Area]:
    """Yield the range of a sheet's filter, which the workbook keeps as a name."""
    for name in book.name_obj_list:
        is_own = name.name == "_FilterDatabase" and name.scope == sheet.number
        if is_own and (found := _FILTER_RANGE.match(name.raw_formula)):
            top, bottom, left, right = struct.unpack("<4H", found[1])
            yield Area(top, left & 0xFF, bottom, right & 0xFF)


class _Cells:
    def __init__(self, book: xlrd.book.Book, source: Source) -> None:
        self._source, self._shown = source, _display(book)
        self._fonts = [
            cells.Font(font.weight >= _LEAST_BOLD, bool(font.struck_out), font.escapement == 1)
            for font in book.font_list
        ]
        self._looks: dict[int | None, Look] = {}
        for index, own in enumerate(book.xf_list):
            font = self._fonts[own.font_index] if own.font_index < len(self._fonts) else cells.Font()
            colour = None
            if own.background and own.background.fill_pattern == _SOLID:
                colour = book.colour_map.get(own.background.pattern_colour_index)
            self._looks[index] = Look(font.is_bold, tables.fill(bytes(colour or ()).hex()), font.is_struck)

    def sheet(self, stored: xlrd.sheet.Sheet) -> Sheet:
        sheet, runs = Sheet(self._source), stored.rich_text_runlist_map
        for number, row in enumerate(stored.get_rows()):
            filled = []
            for column, cell in enumerate(row):
                if (text := self._shown(cell)).strip():
                    look = self._looks.get(cell.xf_index, PLAIN)
                    string = (
                        cells.with_fonts(text, runs.get((number, column), ()), self._fonts) if runs else text
                    )
                    filled.append((column, cells.shown(string, look), look))
            about = stored.rowinfo_map.get(number)
            sheet.add_row(number, filled, is_hidden=bool(about and about.hidden))
        sheet.merges += (Area(top, left, end - 1, right - 1) for top, end, left, right in stored.merged_cells)
        for link in stored.hyperlink_list:
            if link.type == "url":
                sheet.link(link.frowx or 0, link.fcolx or 0, str(link.url_or_path))
        return sheet


def _display(book: xlrd.book.Book) -> Callable[[xlrd.sheet.Cell], str]:
    style = NumberStyle(german=book.countries[1] in _GERMAN_COUNTRIES, from_1904=bool(book.datemode))
    # For a built-in format that the file does not spell out, xlrd fills in the American code.
    stated = {
        key: found.format_str
        for key, found in book.format_map.items()
        if found.format_str != xlrd.formatting.std_format_strings.get(key)
    }
    codes = {
        i: stated.get(xf.format_key) or style.built_in(xf.format_key) for i, xf in enumerate(book.xf_list)
    }

    def shown(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            plain = style.built_in(14) if cell.ctype == xlrd.XL_CELL_DATE else "General"
            return style.show(
                float(cell.value), codes.get(-1 if cell.xf_index is None else cell.xf_index, plain)
            )
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return style.truth(bool(cell.value))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(int(cell.value), "")
        return str(cell.value)

    return shown
