"""The cells of a table in an IWA document. Rows are kept in tiles, and texts and formats in lists by key."""

import struct
from collections.abc import Callable, Iterator
from decimal import Decimal

from mcp_fts.extract.readers.iwork.iwa import Message, Objects
from mcp_fts.extract.readers.iwork.output import Output
from mcp_fts.extract.readers.iwork.values import Values

_EMPTY, _NUMBER, _TEXT, _DATE, _TRUTH, _DURATION, _ERROR, _RICH_TEXT, _MONEY = 0, 2, 3, 5, 6, 7, 8, 9, 10
_FIRST_NUMBER_FORMAT, _MENU_FORMAT = 256, 266
_NO_CELL = 0xFFFF
_DECIMAL_BIAS = 6176

# A cell has a field for each flag that is set, in this order. Those without a name are not needed.
_Layout = tuple[tuple[int, str], ...]
_FIELDS: _Layout = (
    *((0x1, "decimal"), (0x2, "double"), (0x4, "seconds"), (0x8, "text"), (0x10, "rich text")),
    *((1 << bit, "") for bit in range(5, 13)),
    *((0x2000, "format"), (0x4000, "money format"), (0x8000, "date format")),
)
_OLD_FIELDS: _Layout = (  # before version 5
    *((0x2, ""), (0x80, ""), (0x400, ""), (0x800, ""), (0x4, "format"), (0x8, ""), (0x100, "")),
    *((0x200, "rich text"), (0x1000, ""), (0x2000, ""), (0x10, "text"), (0x20, "double"), (0x40, "seconds")),
)
_WIDTHS = {"decimal": 16, "double": 8, "seconds": 8}


class Table:
    """`text_of` gives the text of a storage, which a cell with mixed styles has."""

    def __init__(
        self,
        model: Message,
        objects: Objects,
        values: Values,
        output: Output,
        text_of: Callable[[Message], str],
    ) -> None:
        self._store = model.at(4)
        self._objects = objects
        self._values = values
        self._output = output
        self._text_of = text_of
        self._texts, self._rich_texts = self._list(4), self._list(17)
        self._formats, self._old_formats = self._list(22), self._list(11)
        self._menus = self._list(16)

    def rows(self) -> Iterator[list[str]]:
        first_rows = {node.number(2): node.number(1) for node in self._store.at(9).all(1)}
        tiles = self._store.at(3).all(1)
        is_complete = all(tile.number(1) in first_rows for tile in tiles)
        for tile in sorted(tiles, key=lambda it: first_rows[it.number(1)] if is_complete else it.number(1)):
            for row in self._rows_of(tile):
                # Newer programs fill the old fields too, but only with a stand-in.
                cells, offsets = (row.data(6), row.data(7)) if 6 in row else (row.data(3), row.data(4))
                unit = 4 if row.number(8) else 1
                yield [
                    "" if offset == _NO_CELL else self._guarded_cell(cells, offset * unit)
                    for (offset,) in struct.iter_unpack("<H", offsets)
                ]

    def comments(self) -> list[int]:
        return [comment for entry in self._list(19).values() for comment in entry.references(10)]

    def _list(self, field: int) -> dict[int, Message]:
        """Return the entries of a list by their keys, as far as its segments are there."""
        entries: dict[int, Message] = {}
        with self._output.guarded():
            whole = self._objects.one(self._store, field)
            entries |= {entry.number(1): entry for entry in whole.all(3)}
            for segment in whole.references(4):
                with self._output.guarded():
                    entries |= {entry.number(1): entry for entry in self._objects[segment].all(3)}
        return entries

    def _rows_of(self, tile: Message) -> list[Message]:
        """Return a tile's rows in order, or none if it is damaged."""
        with self._output.guarded():
            return sorted(self._objects.one(tile, 2).all(5), key=lambda row: row.number(1))
        return []

    def _guarded_cell(self, cells: bytes, at: int) -> str:
        """Return a cell's text. A damaged cell reads as empty, and costs no other."""
        with self._output.guarded():
            return self._cell(cells, at)
        return ""

    def _cell(self, cells: bytes, at: int) -> str:
        version = cells[at]
        kind = cells[at + (1 if version >= 4 else 2)]
        if version > 5:
            self._output.unknown("a table of a newer kind")
            return ""
        if kind in (_EMPTY, _ERROR):
            return ""
        fields = _fields(cells, at)
        if kind == _TEXT:
            return _entry(self._texts, fields["text"]).text(3) if "text" in fields else ""
        if kind == _RICH_TEXT:
            payload = self._objects.one(_entry(self._rich_texts, fields["rich text"]), 9)
            return self._text_of(self._objects.one(payload, 1))
        own = {_MONEY: "money format", _DATE: "date format"}.get(kind, "format")
        key = _key(fields.get(own) or fields.get("format", b""))
        shown = (self._formats if version == 5 else self._old_formats).get(key, Message()).at(6)
        if kind == _DATE:
            return self._values.date(_double(fields["seconds"]), shown.text(14))
        value = _decimal(fields["decimal"]) if "decimal" in fields else _double(fields["double"])
        if kind == _TRUTH:
            return self._values.truth(value > 0)
        if kind == _DURATION:
            return self._values.duration(value)
        if kind not in (_NUMBER, _MONEY):
            self._output.unknown("a kind of cell")
            return ""
        if shown.number(1) == _MENU_FORMAT and version < 5:
            return self._choice(self._menus[shown.number(39)], int(value))
        style = shown.number(1) - _FIRST_NUMBER_FORMAT
        return self._values.number(value, style, shown.number(2, -1), bool(shown.number(5)), shown.text(3))

    def _choice(self, entry: Message, number: int) -> str:
        """An old cell with a pop-up menu holds only the number of the item that is chosen."""
        menu = self._objects.one(entry, 4)
        item = (menu.all(2) or menu.all(1))[number]
        if 3 in item:
            return self._values.date(item.at(3).double(1))
        if 2 in item:
            return self._values.truth(bool(item.at(2).number(1)))
        return self._values.number(item.at(4).double(1)) if 4 in item else item.at(5).text(1)


def _fields(cells: bytes, at: int) -> dict[str, bytes]:
    version = cells[at]
    (flags,) = struct.unpack_from("<I", cells, at + (8 if version == 5 else 4))
    at += 12 if version > 1 else 8
    fields = {}
    for flag, name in _FIELDS if version == 5 else _OLD_FIELDS:
        if flags & flag:
            (fields[name],) = struct.unpack_from(f"{_WIDTHS.get(name, 4)}s", cells, at)
            at += len(fields[name])
    return fields


def _entry(entries: dict[int, Message], key: bytes) -> Message:
    """Return the entry with this key. The error does not name it, so that many such cells make one gap."""
    if _key(key) not in entries:
        raise LookupError("the text of a cell is missing")
    return entries[_key(key)]


def _key(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _double(data: bytes) -> float:
    return float(struct.unpack("<d", data)[0])


def _decimal(data: bytes) -> float:
    """IEEE 754's decimal128: a sign, 14 bits of exponent, and 113 of digits."""
    bits = int.from_bytes(data, "little")
    exponent = (bits >> 113 & 0x3FFF) - _DECIMAL_BIAS
    return float(Decimal(f"{'-' * (bits >> 127)}{bits & (1 << 113) - 1}e{exponent}"))
