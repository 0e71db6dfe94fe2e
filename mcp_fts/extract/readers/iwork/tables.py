"""The cells of a table in an IWA document. Rows are kept in tiles, and texts and formats in lists by key."""

import struct
from collections.abc import Callable, Iterator
from decimal import Decimal

from mcp_fts.document import inline
from mcp_fts.extract.readers.iwork import storage
from mcp_fts.extract.readers.iwork.iwa import Message, Objects
from mcp_fts.extract.readers.iwork.output import Output
from mcp_fts.extract.readers.iwork.values import Values
from mcp_fts.extract.readers.office.sheets.sheet import Area, Cell, Sheet
from mcp_fts.extract.readers.office.tables import Look

_EMPTY, _NUMBER, _TEXT, _DATE, _TRUTH, _DURATION, _ERROR, _RICH_TEXT, _MONEY = 0, 2, 3, 5, 6, 7, 8, 9, 10
_FIRST_NUMBER_FORMAT, _BOX_FORMAT, _MENU_FORMAT = 256, 263, 266
_ROWS_PER_TILE = 256
_NO_CELL = 0xFFFF
_DECIMAL_BIAS = 6176

# A cell has a field for each flag that is set, in this order. Those without a name are not needed.
_Layout = tuple[tuple[int, str], ...]
_FIELDS: _Layout = (
    *((0x1, "decimal"), (0x2, "double"), (0x4, "seconds"), (0x8, "text"), (0x10, "rich text")),
    *((0x20, ""), (0x40, "text style")),
    *((1 << bit, "") for bit in range(7, 13)),
    *((0x2000, "format"), (0x4000, "money format"), (0x8000, "date format")),
    *((0x10000, ""), (0x20000, ""), (0x40000, "truth format"), (0x80000, "comment")),
)
_OLD_FIELDS: _Layout = (  # before version 5
    *((0x2, ""), (0x80, "text style"), (0x400, ""), (0x800, ""), (0x4, "format"), (0x8, ""), (0x100, "")),
    *(
        (0x200, "rich text"),
        (0x1000, "comment"),
        (0x2000, ""),
        (0x10, "text"),
        (0x20, "double"),
        (0x40, "seconds"),
    ),
)
_WIDTHS = {"decimal": 16, "double": 8, "seconds": 8}


class Table:
    """A table's cells. `text_of` gives the text of a storage, which a cell with mixed styles has."""

    def __init__(
        self,
        model: Message,
        objects: Objects,
        styles: storage.Styles,
        values: Values,
        output: Output,
        text_of: Callable[[Message], str],
    ) -> None:
        self.comments: list[tuple[int, int, int]] = []  # each one's row, column and object
        self._model, self._store = model, model.at(4)
        self._objects, self._styles = objects, styles
        self._values = values
        self._output = output
        self._text_of = text_of
        self._texts, self._rich_texts = self._list(4), self._list(17)
        self._formats, self._old_formats = self._list(22), self._list(11)
        self._menus, self._text_styles, self._comments = self._list(16), self._list(5), self._list(19)

    def fill(self, sheet: Sheet) -> None:
        first_rows = {node.number(2): node.number(1) for node in self._store.at(9).all(1)}
        tiles = self._store.at(3).all(1)
        if not all(tile.number(1) in first_rows for tile in tiles):
            first_rows = {tile.number(1): _ROWS_PER_TILE * tile.number(1) for tile in tiles}
        hidden = self._hidden_rows()
        for tile in sorted(tiles, key=lambda it: first_rows[it.number(1)]):
            for row in self._rows_of(tile):
                number = first_rows[tile.number(1)] + row.number(1)
                sheet.add_row(number, self._cells(row, number), is_hidden=number in hidden)
        with self._output.guarded():
            sheet.merges += self._merges()

    def other_comments(self) -> list[int]:
        """Return the comments that no cell has referred to."""
        return [comment for entry in self._comments.values() for comment in entry.references(10)]

    def _hidden_rows(self) -> set[int]:
        """Return the rows that are hidden, unless a filter hides some."""
        if self._model.number(40) or not self._model.number(14):
            return set()
        with self._output.guarded():
            buckets = self._objects.linked(self._store.at(1), 2)
            return {row.number(1) for bucket in buckets for row in bucket.all(2) if row.number(3)}
        return set()

    def _merges(self) -> Iterator[Area]:
        """Yield the merged ranges. Each is kept as a formula, or in older files as two packed pairs."""
        for entry in self._model.at(47, 2).all(3):
            for node in entry.at(2, 1).all(1)[:1]:
                if 40 in node:
                    (top, bottom), (left, right) = _ends(node.at(40, 4)), _ends(node.at(40, 3))
                    yield Area(top, left, bottom, right)
        for merge in self._objects.one(self._store, 13).all(1):
            (top, left), (rows, columns) = (struct.unpack("<HH", merge.at(it).data(1)) for it in (1, 2))
            yield Area(top, left, top + rows - 1, left + columns - 1)

    def _cells(self, row: Message, number: int) -> list[Cell]:
        """Return a row's filled cells. A damaged one reads as empty, and costs no other."""
        # Newer programs fill the old fields too, but only with a stand-in.
        cells, offsets = (row.data(6), row.data(7)) if 6 in row else (row.data(3), row.data(4))
        unit, found = 4 if row.number(8) else 1, []
        for column, (offset,) in enumerate(struct.iter_unpack("<H", offsets)):
            if offset == _NO_CELL:
                continue
            with self._output.guarded():
                if cells[offset * unit] > 5:
                    self._output.unknown("a table of a newer kind")
                    continue
                fields = _fields(cells, offset * unit)
                comment = self._comments.get(_key(fields.get("comment", b"")), Message())
                self.comments += ((number, column, it) for it in comment.references(10))
                look = self._look(_key(fields.get("text style", b"")))
                if (shown := self._cell(cells, offset * unit, fields)).strip():
                    is_struck = look.is_struck and "rich text" not in fields  # which has its own styles
                    found.append((column, inline.text([inline.run(shown, is_struck=is_struck)]), look))
        return found

    def _look(self, key: int) -> Look:
        style = next(iter(self._text_styles[key].references(4)), 0) if key in self._text_styles else 0
        return Look(
            bool(self._styles.has(style, storage.BOLD)), "", bool(self._styles.has(style, storage.STRUCK))
        )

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

    def _cell(self, cells: bytes, at: int, fields: dict[str, bytes]) -> str:
        version = cells[at]
        kind = cells[at + (1 if version >= 4 else 2)]
        if kind in (_EMPTY, _ERROR):
            return ""
        if kind == _TEXT:
            return _entry(self._texts, fields["text"]).text(3) if "text" in fields else ""
        if kind == _RICH_TEXT:
            payload = self._objects.one(_entry(self._rich_texts, fields["rich text"]), 9)
            return self._text_of(self._objects.one(payload, 1))
        own = {_MONEY: "money format", _DATE: "date format", _TRUTH: "truth format"}.get(kind, "format")
        key = _key(fields.get(own) or fields.get("format", b""))
        shown = (self._formats if version == 5 else self._old_formats).get(key, Message()).at(6)
        if kind == _DATE:
            return self._values.date(_double(fields["seconds"]), shown.text(14))
        value = _decimal(fields["decimal"]) if "decimal" in fields else _double(fields["double"])
        if kind == _TRUTH:
            return (
                inline.check_box(value > 0)
                if shown.number(1) == _BOX_FORMAT
                else self._values.truth(value > 0)
            )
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
        """Return the chosen item of a pop-up menu, of which an old cell holds only the number."""
        menu = self._objects.one(entry, 4)
        item = (menu.all(2) or menu.all(1))[number]
        if 3 in item:
            return self._values.date(item.at(3).double(1))
        if 2 in item:
            return self._values.truth(bool(item.at(2).number(1)))
        return self._values.number(item.at(4).double(1)) if 4 in item else item.at(5).text(1)


def _ends(tract: Message) -> tuple[int, int]:
    return tract.number(1), tract.number(2, tract.number(1))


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
    """Return the value of IEEE 754's decimal128: a sign, 14 bits of exponent, and 113 of digits."""
    bits = int.from_bytes(data, "little")
    exponent = (bits >> 113 & 0x3FFF) - _DECIMAL_BIAS
    return float(Decimal(f"{'-' * (bits >> 127)}{bits & (1 << 113) - 1}e{exponent}"))
