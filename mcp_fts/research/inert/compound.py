"""Checks of compound files: DOC ([MS-DOC]), XLS ([MS-XLS]), PPT ([MS-PPT]) and MSG ([MS-OXMSG])."""

import re
import struct
from collections.abc import Iterator

import olefile

from mcp_fts.extract.source import Source
from mcp_fts.research.inert import rules

# Macros, controls and embedded objects all need a stream or a folder that is none of these.
_COMMON = """\1compobj \1ole \2olepres000 \5summaryinformation \5documentsummaryinformation msodatastore
    _signatures _xmlsignatures"""
_OF_TEXT = "worddocument 0table 1table data wpscustomdata"
_OF_WORKBOOK = "workbook _sx_db_cur etextdata"
_OF_PRESENTATION = "powerpoint_document current_user pictures"

_WORD_97 = 0xC1
_TEMPLATE, _FAST_SAVED, _ENCRYPTED, _SECOND_TABLE = 0x1, 0x4, 0x100, 0x200
# Places in the file's table of contents, the FIB.
_ASSOCIATED_FILES, _PIECES, _SUBDOCUMENTS = 32, 33, 54
_FIELD_TABLES = (16, 17, 18, 19, 48, 57, 59)
_ITS_TEMPLATE, _MERGE_SOURCE, _MERGE_HEADER = 1, 8, 9
# INCLUDE, DDE, DDEAUTO, IMPORT, LINK, EMBED, INCLUDEPICTURE, INCLUDETEXT, DATABASE, CONTROL and HTMLCONTROL.
_ACTIVE_FIELD_TYPES = frozenset({0x24, 0x2D, 0x2E, 0x37, 0x38, 0x3A, 0x43, 0x44, 0x4E, 0x57, 0x5B})
_SERVER = re.compile(rb"\\\\\w|://")

_BEGIN, _SHEET, _OTHER_BOOK, _NAME, _LINK = 0x809, 0x85, 0x1AE, 0x18, 0x1B8
_EXCEL_97 = 0x600
_INERT_SUBSTREAMS = (0x5, 0x10, 0x20)  # the workbook, a worksheet and a chart
_INERT_SHEETS = (0, 2)  # a worksheet and a chart
_OWN_BOOK, _ADD_IN_FUNCTIONS = b"\1\4", b"\1\x3a"
# FilePass, ObProj, DbOrParamQry, Qsi, RealTimeData and DConn.
_ACTIVE_IN_WORKBOOK = frozenset({0x2F, 0xD3, 0xDC, 0x1AD, 0x813, 0x876})
_NEWER_FUNCTION = re.compile(rb"_xl(?:fn|ws)\.([\w.]+)", re.I)
_URL_MONIKER = bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
_FILE_MONIKER = bytes.fromhex("0303000000000000c000000000000046")

_DIRECTORY, _MACRO_INFO, _ACTION, _HYPERLINK, _STRING = 6002, 1024, 4083, 4055, 4026
_ACTIVE_ACTIONS = (1, 2, 5)  # a macro, a program and an object
# An object, a linked one, a control, a film or sound in another file, and encryption.
_ACTIVE_IN_PRESENTATION = frozenset({4035, 4046, 4078, 4101, 4109, 4112, 12052})

_SHAPE_PROPERTIES = re.compile(rb"(?<=(..))\x0b\xf0", re.S)
_PICTURE_FLAGS = (0x106, 0x188, 0x1C7)  # of a picture, a fill and a line
_LINK_TO_FILE = 8

_MESSAGE_CLASS = re.compile(
    r"IPM\.(?:Note(?:\.SMIME.*)?|Appointment|Schedule\.Meeting\..*|Contact|DistList|Task|StickyNote|Post)|REPORT\..*",
    re.I,
)
_STRING_PROPERTY = re.compile(r"__substg1\.0_([0-9a-f]{4})001[ef]")
_FIRST_NAMED_PROPERTY = 0x8000


def is_inert_text(source: Source) -> bool:
    """Whether a DOC file has no macro, object or active field, and loads no file from a server."""
    streams = _streams(source, _OF_TEXT)
    if not streams or _links_a_picture(streams):
        return False
    main = streams["worddocument"]
    version, flags = struct.unpack_from("<2xH6xH", main)
    if flags & _ENCRYPTED:
        return False
    if version < _WORD_97:  # it has macros only as a template, and its text in one piece unless saved fast
        start, end = struct.unpack_from("<II", main, 24)
        is_simple = not flags & (_TEMPLATE | _FAST_SAVED) and not _SERVER.search(main, end)
        return is_simple and rules.has_only_inert_fields(main[start:end].decode("latin-1"))
    table = streams["1table" if flags & _SECOND_TABLE else "0table"]

    def block(index: int) -> bytes:
        start, length = struct.unpack_from("<II", main, 154 + 8 * index)
        return table[start : start + length]

    files = dict(enumerate(_strings(block(_ASSOCIATED_FILES))))
    if files.get(_MERGE_SOURCE) or files.get(_MERGE_HEADER) or block(_SUBDOCUMENTS):
        return False
    return (
        rules.is_local(files.get(_ITS_TEMPLATE, ""))
        and all(_ACTIVE_FIELD_TYPES.isdisjoint(_field_types(block(index))) for index in _FIELD_TABLES)
        and rules.has_only_inert_fields("".join(_pieces(main, block(_PIECES))))
    )


def is_inert_workbook(source: Source) -> bool:
    """Whether an XLS file has only worksheets and charts, and no object, query, DDE or link to a workbook."""
    streams = _streams(source, _OF_WORKBOOK)
    if not streams or _links_a_picture(streams):
        return False
    stream, position = streams["workbook"], 0
    beginnings, sheets = set(), {0}
    while position + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, position)
        body = stream[position + 4 : position + 4 + length]
        if not _is_inert_in_workbook(kind, body):
            return False
        if kind == _BEGIN:
            beginnings.add(position)
        elif kind == _SHEET:
            sheets.add(int.from_bytes(body[:4], "little"))
        position += 4 + length
    return sheets <= beginnings  # else a sheet hides inside another record


def is_inert_presentation(source: Source) -> bool:
    """Whether a PPT file has no macro, object or action that runs, in its present or any earlier state."""
    streams = _streams(source, _OF_PRESENTATION)
    if not streams or _links_a_picture(streams):
        return False
    stream = memoryview(streams["powerpoint_document"])
    beginnings, listed = set(), set[int]()
    for position, kind, _, body in _records(stream):
        beginnings.add(position)
        if kind == _DIRECTORY:
            listed.update(_listed_offsets(body))
    return bool(listed) and listed <= beginnings and _has_only_inert_records(stream)


def is_inert_message(source: Source) -> bool:
    """Whether an MSG file is of a kind of Outlook's own, with no object, and no sound on a server."""
    with olefile.OleFileIO(source.stream) as file:
        for path in file.listdir():
            name = path[-1].lower()
            if not name.startswith("__"):  # the streams of an object or a form
                return False
            if found := _STRING_PROPERTY.fullmatch(name):
                value = file.openstream(path).read().replace(b"\0", b"").decode("latin-1").strip()
                key = int(found[1], 16)
                if key == 0x1A and not _MESSAGE_CLASS.fullmatch(value):
                    return False
                if key >= _FIRST_NAMED_PROPERTY and value.startswith(("\\\\", "//")):
                    return False
    return True


def _streams(source: Source, own: str) -> dict[str, bytes]:
    """Return the top streams by name (lower case, `_` for a space); none if any name is not allowed."""
    allowed = {*_COMMON.split(), *own.split()}
    with olefile.OleFileIO(source.stream) as file:
        paths = [(path[0].lower().replace(" ", "_"), path) for path in file.listdir()]
        if not allowed.issuperset(name for name, _ in paths):
            return {}
        top = [(name, path) for name, path in paths if len(path) == 1]
        streams = {name: file.openstream(path).read() for name, path in top}
        return (
            streams if len(streams) == len(top) else {}
        )  # of two with one name, Office might read the other


def _links_a_picture(streams: dict[str, bytes]) -> bool:
    """Whether a shape's picture is in another file. All three formats write shapes alike ([MS-ODRAW])."""
    for stream in streams.values():
        for found in _SHAPE_PROPERTIES.finditer(stream):
            count, version = divmod(int.from_bytes(found[1], "little"), 16)
            start = found.end() + 4
            length = int.from_bytes(stream[found.end() : start], "little")
            if version != 3 or not 6 * count <= length <= len(stream) - start:
                continue  # bytes that only look like this record
            for key, value in struct.iter_unpack("<HI", stream[start : start + 6 * count]):
                if key in _PICTURE_FLAGS and value & _LINK_TO_FILE:
                    return True
    return False


def _strings(table: bytes) -> Iterator[str]:
    """Yield the strings of one of Word's string tables."""
    position = 6
    while position < len(table):
        end = position + 2 + 2 * int.from_bytes(table[position : position + 2], "little")
        yield table[position + 2 : end].decode("utf-16-le", "replace")
        position = end


def _field_types(table: bytes) -> list[int]:
    """Return the type that Word has noted for each field, which need not be what its instruction says."""
    count = max(len(table) - 4, 0) // 6
    marks = struct.iter_unpack("BB", table[4 * count + 4 : 6 * count + 4])
    return [kind for mark, kind in marks if chr(mark & 0x1F) == rules.FIELD_BEGIN]


def _pieces(main: bytes, table: bytes) -> Iterator[str]:
    """Yield all text of a DOC file in its order, which is not that of the stream."""
    while table[0] == 1:  # formatting comes first
        table = table[3 + int.from_bytes(table[1:3], "little") :]
    count = (int.from_bytes(table[1:5], "little") - 4) // 12
    places = struct.unpack_from(f"<{count + 1}I", table, 5)
    for index in range(count):
        (offset,) = struct.unpack_from("<I", table, 9 + 4 * count + 8 * index + 2)
        length = places[index + 1] - places[index]
        if offset & 1 << 30:
            start = (offset & ~(1 << 30)) // 2
            yield main[start : start + length].decode("cp1252", "replace")
        else:
            yield main[offset : offset + 2 * length].decode("utf-16-le", "replace")


def _is_inert_in_workbook(kind: int, body: bytes) -> bool:
    if kind == _BEGIN:
        version, substream = struct.unpack_from("<HH", body)
        return version == _EXCEL_97 and substream in _INERT_SUBSTREAMS
    if kind == _SHEET:
        return body[5] in _INERT_SHEETS
    if kind == _OTHER_BOOK:
        return len(body) == 4 and body[2:] in (_OWN_BOOK, _ADD_IN_FUNCTIONS)
    if kind == _NAME:  # functions that are newer than the format are kept as names
        functions = _NEWER_FUNCTION.findall(body[15 : 15 + 2 * body[3]].replace(b"\0", b"")[: body[3]])
        return all(rules.is_inert_formula(f"{name.decode()}()") for name in functions)
    if kind == _LINK:
        return rules.is_harmless_link(_link_target(body))
    return kind not in _ACTIVE_IN_WORKBOOK


def _link_target(link: bytes) -> str:
    """Return the address or path in a cell's hyperlink; empty for a place in the workbook."""
    if _URL_MONIKER in link:
        return link.partition(_URL_MONIKER)[2][4:].decode("utf-16-le", "replace").partition("\0")[0]
    return link.partition(_FILE_MONIKER)[2][6:].partition(b"\0")[0].decode("latin-1")


def _records(body: memoryview) -> Iterator[tuple[int, int, int, memoryview]]:
    """Yield the position, kind, flags and body of each of a presentation's records at this level."""
    position = 0
    while position + 8 <= len(body):
        flags, kind, length = struct.unpack_from("<HHI", body, position)
        yield position, kind, flags, body[position + 8 : position + 8 + length]
        position += 8 + length


def _listed_offsets(directory: memoryview) -> Iterator[int]:
    numbers = (number for (number,) in struct.iter_unpack("<I", directory))
    for entry in numbers:
        for _ in range(entry >> 20):
            yield next(numbers)


def _has_only_inert_records(container: memoryview, container_kind: int = 0) -> bool:
    for _, kind, flags, body in _records(container):
        if kind in _ACTIVE_IN_PRESENTATION:
            return False
        if kind == _MACRO_INFO and any(body[4:8]):
            return False
        if kind == _ACTION and body[8] in _ACTIVE_ACTIONS:
            return False
        is_target = container_kind == _HYPERLINK and kind == _STRING and flags >> 4 == 1
        if is_target and not rules.is_harmless_link(str(body, "utf-16-le", "replace")):
            return False
        if flags & 15 == 15 and not _has_only_inert_records(body, kind):
            return False
    return True
