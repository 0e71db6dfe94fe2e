"""What xlrd leaves out of a workbook's sheets: margins, comments, shapes, tables and filters ([MS-XLS])."""

import struct
from collections.abc import Iterator
from dataclasses import replace

import xlrd
from xlrd.biffh import unpack_string, unpack_unicode

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block, Paragraph
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office.sheets.cells import margin_text
from mcp_fts.extract.readers.office.sheets.sheet import Area, Sheet
from mcp_fts.model.documents import Gap

_BEGIN, _END, _CONTINUE, _SHEET = 0x809, 0x0A, 0x3C, 0x85
_MARGINS, _NOTE, _OBJECT, _FILTERED, _DRAWING, _TEXT_OBJECT = (0x14, 0x15), 0x1C, 0x5D, 0x9B, 0xEC, 0x1B6
_TABLES, _CHART_TEXT = (0x872, 0x878), 0x100D
_MACRO_MODULE = b"\6"  # a kind of sheet that has no records
_BOXES = (0x0B, 0x0C)  # kinds of object: a check box and an option button
_STATES = (0x0A, 0x12)  # the parts of such an object that may say whether it is ticked; the last one counts
_ANCHOR = b"\x10\xf0\x12\0\0\0"  # the type and length of the record that places a shape
_EXCEL_97 = 80


def sheets(stream: bytes, book: xlrd.book.Book) -> Iterator[tuple[str, bool, int]]:
    """Yield each sheet's name, whether it is hidden, and where its records start."""
    for kind, record in _records(stream, 0):
        if kind == _SHEET:
            yield _string(book, record, 6, 1), bool(record[4] & 3), _number(record, 0, 4)


def broken_sheets(stream: bytes) -> Iterator[Gap]:
    """Yield a gap for each sheet that does not begin where the workbook says, or has no end."""
    entries = (record for kind, record in _records(stream, 0) if kind == _SHEET)
    for number, entry in enumerate(entries, 1):
        kinds = [kind for kind, _ in _records(stream, _number(entry, 0, 4))]
        if entry[5:6] != _MACRO_MODULE and (kinds[:1], kinds[-1:]) != ([_BEGIN], [_END]):
            yield replace(damaged("a sheet is missing or breaks off").gap, part=f"sheet {number}")


def added(stream: bytes, start: int, book: xlrd.book.Book, sheet: Sheet) -> list[Block]:
    """Add a sheet's comments, boxes and tables to it. Return what follows it: margins and shapes' texts."""
    labels: list[str] = []
    texts: dict[int, str] = {}  # by the place of their object among all
    objects: list[tuple[bytes, bytes]] = []  # each with its anchor
    places: dict[int, int] = {}  # by an object's id
    anchor, missing = b"", 0
    for kind, record in _records(stream, start):
        if kind in _MARGINS and record:
            labels.append(margin_text(_string(book, record, 0, 2)))
        elif kind == _CHART_TEXT:
            labels.append(_string(book, record, 2, 1))
        elif kind == _TEXT_OBJECT:  # its characters follow in further records
            missing = _number(record, 10)
        elif kind == _CONTINUE and missing and record:
            piece = record[1:].decode("utf-16-le" if record[0] & 1 else "latin-1", "replace")
            texts[len(objects) - 1] = texts.get(len(objects) - 1, "") + piece
            missing = max(missing - len(piece), 0)
        elif kind in (_DRAWING, _CONTINUE):
            anchor = record.rpartition(_ANCHOR)[2][:18] if _ANCHOR in record else anchor
        elif kind == _OBJECT and book.biff_version >= _EXCEL_97:
            places[_number(record, 6)] = len(objects)
            objects.append((record, anchor))
        elif kind == _NOTE and _number(record, 6) in places:
            blocks = [Paragraph(texts.pop(places[_number(record, 6)], ""))]
            author = _string(book, record, 8, 2) if len(record) > 10 else ""
            sheet.comment(_number(record, 0), _number(record, 2), blocks, author)
        elif kind == _FILTERED:
            sheet.filtered += sheet.headed
        elif kind in _TABLES and _number(record, 35 + 8 * _number(record, 19), 4):  # its header rows
            sheet.objects.append(Area(*(_number(record, at) for at in (4, 8, 6, 10))))
    for at, (record, anchor) in enumerate(objects):
        if _number(record, 4) in _BOXES and len(anchor) == 18:
            _add_box(sheet, record, anchor, texts.pop(at, ""))
    return [Paragraph(text) for text in (*labels, *texts.values())]


def _add_box(sheet: Sheet, record: bytes, anchor: bytes, label: str) -> None:
    """Put a box into the row that holds its middle. Its anchor counts in 256ths of a row."""
    column, top, into_top, bottom, into_bottom = struct.unpack("<2xH2x2H4x2H", anchor)
    at, is_ticked = 0, False
    while at < len(record):
        if _number(record, at) in _STATES:
            is_ticked = _number(record, at + 4) == 1
        at += 4 + _number(record, at + 2)
    shown = f"{inline.check_box(is_ticked)} {label}".strip()
    sheet.control((256 * (top + bottom) + into_top + into_bottom) // 512, column, shown)


def _string(book: xlrd.book.Book, record: bytes, start: int, length_bytes: int) -> str:
    if book.biff_version >= _EXCEL_97:
        return unpack_unicode(record, start, length_bytes)
    return unpack_string(record, start, book.encoding or "cp1252", 1)


def _number(record: bytes, start: int, length: int = 2) -> int:
    return int.from_bytes(record[start : start + length], "little")


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Yield the records of the sheet that begins here, with those of the charts on it."""
    depth = 0
    while position + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, position)
        position += 4 + length
        yield kind, stream[position - length : position]
        depth += (kind == _BEGIN) - (kind == _END)
        if depth <= 0:
            return
