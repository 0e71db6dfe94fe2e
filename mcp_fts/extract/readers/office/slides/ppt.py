"""What office-oxide leaves out of a PPT file: outline text, notes pages and embedded objects ([MS-PPT])."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

_SLIDE, _NOTES, _NOTES_ATOM, _SLIDE_ENTRY = 1006, 1008, 1009, 1011
_WIDE_TEXT, _NARROW_TEXT, _STRING, _OBJECT_ATOM, _MARGINS = 4000, 4008, 4026, 4035, 4057
_SLIDE_LIST, _STORAGE = 4080, 4113
_SLIDES = 0  # the instance of that list; masters and notes have their own
_LINKED = 1  # an object that is kept in another file


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview


class Presentation:
    """A file keeps its earlier states too. The chain of its edits says which records are current."""

    def __init__(self, stream: bytes, current_user: bytes) -> None:
        self._stream = memoryview(stream)
        self._offsets: dict[int, int] = {}
        (edit,), edits = struct.unpack_from("<I", current_user, 16), {}
        while edit and edit not in edits:
            previous, directory, edits[edit] = struct.unpack_from("<3I", stream, edit + 16)
            body = self._at(directory).body
            numbers = (number for (number,) in struct.iter_unpack("<I", body))
            for entry in numbers:
                for key, offset in zip(
                    range(first := entry & 0xFFFFF, first + (entry >> 20)), numbers, strict=False
                ):
                    self._offsets.setdefault(key, offset)
            edit = previous
        self._document = self._at(self._offsets[next(iter(edits.values()))])

    def lines(self) -> dict[int, list[str]]:
        """By slide, from 1: its text in the outline and on its notes page. Under 0, headers and footers."""
        found: defaultdict[int, list[str]] = defaultdict(list)
        numbers: dict[int, int] = {}
        for child in _children(self._document.body):
            if child.kind == _MARGINS:
                found[0] += (_wide(r.body) for r in _children(child.body) if r.kind == _STRING)
            elif child.kind == _SLIDE_LIST and child.instance == _SLIDES:
                for record in _children(child.body):
                    if record.kind == _SLIDE_ENTRY:
                        numbers[_number(record, 12)] = len(numbers) + 1
                    found[len(numbers)] += _lines(record)
        for page in map(self._at, self._offsets.values()):
            if page.kind == _NOTES:
                records = list(_descendants(page))
                slide = next((_number(record, 0) for record in records if record.kind == _NOTES_ATOM), 0)
                if slide in numbers:
                    found[numbers[slide]] += (line for record in records for line in _lines(record))
        return found

    def missing_slides(self) -> list[int]:
        """Return the numbers, from 1, of the slides that are listed and not there."""
        lists = (r for r in _children(self._document.body) if r.kind == _SLIDE_LIST and r.instance == _SLIDES)
        keys = (_number(r, 0) for each in lists for r in _children(each.body) if r.kind == _SLIDE_ENTRY)
        pages = (self._at(self._offsets.get(key, len(self._stream))) for key in keys)
        return [number for number, page in enumerate(pages, 1) if page.kind != _SLIDE]

    def objects(self, most_bytes: int) -> Iterator[bytes]:
        """Each as a compound file; empty if it is not there."""
        for record in _descendants(self._document):
            if record.kind == _OBJECT_ATOM and _number(record, 4) != _LINKED:
                stored = self._at(self._offsets.get(_number(record, 16), 0))
                if stored.kind != _STORAGE:
                    yield b""
                elif stored.instance:
                    yield zlib.decompressobj().decompress(stored.body[4:], most_bytes)
                else:
                    yield bytes(stored.body)

    def _at(self, offset: int) -> _Record:
        return next(_children(self._stream[offset:]), _Record(0, 0, False, memoryview(b"")))


def _children(body: memoryview) -> Iterator[_Record]:
    while len(body) >= 8:
        flags, kind, length = struct.unpack_from("<HHI", body)
        yield _Record(kind, flags >> 4, flags & 15 == 15, body[8 : 8 + length])
        body = body[8 + length :]


def _descendants(record: _Record) -> Iterator[_Record]:
    for child in _children(record.body) if record.is_container else ():
        yield child
        yield from _descendants(child)


def _number(record: _Record, offset: int) -> int:
    return int.from_bytes(record.body[offset : offset + 4], "little")


def _wide(body: memoryview) -> str:
    return str(body, "utf-16-le", "replace")


def _lines(record: _Record) -> list[str]:
    if record.kind not in (_WIDE_TEXT, _NARROW_TEXT):
        return []
    text = _wide(record.body) if record.kind == _WIDE_TEXT else str(record.body, "latin-1")
    return [line for line in text.splitlines() if line.strip(" \t*")]  # a star stands for a field
