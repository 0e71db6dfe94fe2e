"""XLS workbooks. xlrd gives every cell with its format; text around the cells comes from the records."""

import io
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import olefile
import xlrd
from xlrd.biffh import unpack_string, unpack_unicode

from mcp_fts.document.blocks import Document, Section
from mcp_fts.document.inline import linked
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.containers.compound_file import CompoundFile
from mcp_fts.extract.faults import damaged, locked
from mcp_fts.extract.readers.office import oxide
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.sheets.around import margin_text, with_marks
from mcp_fts.extract.sections import Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

# Record types, from [MS-XLS].
_BEGIN, _END, _CONTINUE, _SHEET = 0x809, 0x0A, 0x3C, 0x85
_MARGINS, _TEXT_OBJECT, _CHART_TEXT = (0x14, 0x15), 0x1B6, 0x100D
_MACRO_MODULE = b"\6"  # a kind of sheet that has no records
_GERMAN_COUNTRIES = (43, 49)  # by dialling code
_OLD_VERSION = re.compile(rb"\x09[\0\2\4]|\x09\x08.\0.[^\6]", re.S)  # before Excel 97
_ESCAPED = re.compile(r"\\([^\w\s]|_)")
_CUT_SHORT = re.compile(r"\[[^\[\]\n]{0,80}(?:output|workbook|worksheet) truncated")


def read(source: Source) -> Document:
    document, stream = Document(), source.data()
    if stream.startswith(olefile.MAGIC):  # xlrd could open this too, but may loop on a damaged one
        file = CompoundFile(source.stream)
        stream = file.openstream("workbook" if file.exists("workbook") else "book").read()
        with suppress(OSError, LookupError, TypeError):  # damaged properties do not cost the cells
            document = _described(file)
    document.file_type = "spreadsheet"
    try:
        document.sections = _formatted(stream, Flow(source))
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        if "encrypted" in str(error):
            raise locked() from error
        if _OLD_VERSION.match(stream):
            document.sections = _old(stream, Flow(source))
            return document
        markdown = oxide.parse(source, "xls").to_markdown()
        document.sections = _unformatted(markdown, Flow(source))
        if _CUT_SHORT.search(markdown):
            document.gaps.append(oxide.INCOMPLETE)
    if not _OLD_VERSION.match(stream):
        document.gaps += _broken_sheets(stream)
    return document


def _broken_sheets(stream: bytes) -> Iterator[Gap]:
    """Yield a gap for each sheet that does not begin where the workbook says, or has no end."""
    sheets = (record for kind, record in _records(stream, 0) if kind == _SHEET)
    for number, sheet in enumerate(sheets, 1):
        kinds = [kind for kind, _ in _records(stream, int.from_bytes(sheet[:4], "little"))]
        if sheet[5:6] != _MACRO_MODULE and (kinds[:1], kinds[-1:]) != ([_BEGIN], [_END]):
            yield replace(damaged("a sheet is missing or breaks off").gap, part=f"sheet {number}")


def _unformatted(markdown: str, flow: Flow) -> list[Section]:
    """The second reader, without which a workbook that Excel opens but xlrd refuses would have no text.

    office-oxide opens those, but ignores most number formats. Its Markdown is parsed because building its
    document tree takes a hundred times as long for a long sheet.
    """
    sheets = count(1)
    for line in markdown.split("\n"):
        if line.startswith("## "):
            flow.page(next(sheets), line[3:])
        elif not line.startswith("| --- |"):
            flow.line(table_row(_ESCAPED.sub(r"\1", line).removeprefix("|").removesuffix("|").split(" | ")))
    return flow.sections()


def _old(stream: bytes, flow: Flow) -> list[Section]:
    """Early versions, and programs that imitate them, often state neither formats nor a known code page."""
    try:
        book = xlrd.open_workbook(
            file_contents=stream, logfile=io.StringIO(), ragged_rows=True, encoding_override="cp1252"
        )
    except MemoryError:
        raise
    except Exception as error:
        advice = "It is a very old workbook that cannot be read. Open it and save it as XLSX."
        raise Unreadable(Reason.UNSUPPORTED, advice) from error
    shown = _display(book)
    for number, sheet in enumerate(book.sheets(), 1):
        flow.page(number, sheet.name)
        for row in sheet.get_rows():
            flow.line(table_row(map(shown, row)))
    return flow.sections()


def _rows(
    sheet: xlrd.sheet.Sheet, shown: Callable[[xlrd.sheet.Cell], str], raised_fonts: set[int]
) -> Iterator[str]:
    links = {
        (link.frowx, link.fcolx): link.url_or_path for link in sheet.hyperlink_list if link.type == "url"
    }
    runs = sheet.rich_text_runlist_map if raised_fonts else {}
    for number, row in enumerate(sheet.get_rows()):
        cells = list(map(shown, row))
        for column, text in enumerate(cells) if links or runs else ():
            marked = with_marks(text, runs.get((number, column), ()), raised_fonts)
            cells[column] = linked(marked, str(links.get((number, column), "")))
        yield table_row(cells)


def _formatted(stream: bytes, flow: Flow) -> list[Section]:
    book = xlrd.open_workbook(
        file_contents=stream, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    around = _around_cells(stream, book)
    sheets = {sheet.name: sheet for sheet in book.sheets()}
    shown = _display(book)
    raised_fonts = {index for index, font in enumerate(book.font_list) if font.escapement == 1}
    for number, name in enumerate(dict.fromkeys([*around, *sheets]), 1):  # xlrd leaves out chart sheets
        flow.page(number, name)
        for row in _rows(sheets[name], shown, raised_fonts) if name in sheets else ():
            flow.line(row)
        for text in around.get(name, ()):
            flow.paragraph(text)
    return flow.sections()


def _described(file: "olefile.OleFileIO[str]") -> Document:
    about: Any = file.get_metadata()  # its attributes are made at run time
    page = (about.codepage or 1252) & 0xFFFF
    codec = {1200: "utf-16-le", 10000: "mac_roman"}.get(page, f"cp{page}")

    def text(value: bytes | str | None) -> str:
        return (value.decode(codec, "replace") if isinstance(value, bytes) else value or "").strip("\0 ")

    return Document(
        title=text(about.title),
        author=text(about.author),
        subject=text(about.subject),
        keywords=text(about.keywords),
        created=dates.parse(f"{about.create_time}Z"),
        saved=dates.parse(f"{about.last_saved_time}Z"),
    )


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


def _around_cells(stream: bytes, book: xlrd.book.Book) -> dict[str, list[str]]:
    """By sheet, in order: its headers, footers, comments, text boxes and the labels of its charts."""

    def string(record: bytes, start: int, length_bytes: int) -> str:
        if book.biff_version >= 80:
            return unpack_unicode(record, start, length_bytes)
        return unpack_string(record, start, book.encoding or "cp1252", 1)

    def texts(start: int) -> Iterator[str]:
        pieces: list[str] = []
        missing = 0
        for kind, record in _records(stream, start):
            if kind in _MARGINS and record:
                yield margin_text(string(record, 0, 2))
            elif kind == _CHART_TEXT:
                yield string(record, 2, 1)
            elif kind == _TEXT_OBJECT:  # its characters follow in further records
                pieces, missing = [], int.from_bytes(record[10:12], "little")
            elif kind == _CONTINUE and missing and record:
                pieces.append(record[1:].decode("utf-16-le" if record[0] & 1 else "latin-1", "replace"))
                if not (missing := max(missing - len(pieces[-1]), 0)):
                    yield "".join(pieces)

    return {
        string(record, 6, 1): list(texts(int.from_bytes(record[:4], "little")))
        for kind, record in _records(stream, 0)
        if kind == _SHEET
    }


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """The records of the sheet that begins here, with those of the charts on it."""
    depth = 0
    while position + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, position)
        position += 4 + length
        yield kind, stream[position - length : position]
        depth += (kind == _BEGIN) - (kind == _END)
        if depth <= 0:
            return
