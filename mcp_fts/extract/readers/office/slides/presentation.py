"""The current pages and embedded objects of a PPT file ([MS-PPT])."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from mcp_fts.extract.readers.office.ole.records import Record, records

SLIDES, MASTERS, NOTES = range(3)  # the instances of the list of pages
STRING, TEXT_HEADER = 4026, 3999

_DOCUMENT, _ENTRY, _LINK_ATOM, _LINK, _OBJECT_ATOM, _PAGE_LIST, _STORAGE = (
    1000,
    1011,
    4051,
    4055,
    4035,
    4080,
    4113,
)
_LINKED = 1  # an object that is kept in another file
_TARGET = 1  # the instance of the string that is a link's address


class Page(NamedTuple):
    id: int
    record: Record  # empty if it is missing
    outline: list[list[Record]]  # the records of each text that its placeholders refer to


class Presentation:
    """A file keeps its earlier states too. The chain of its edits says which records are current."""

    def __init__(self, stream: bytes, current_user: bytes) -> None:
        self._stream = memoryview(stream)
        self._offsets: dict[int, int] = {}
        (edit,), edits = struct.unpack_from("<I", current_user, 16), {}
        while edit and edit not in edits:
            previous, directory, edits[edit] = struct.unpack_from("<3I", stream, edit + 16)
            numbers = (number for (number,) in struct.iter_unpack("<I", self._at(directory).body))
            for entry in numbers:
                first = entry & 0xFFFFF
                for key, offset in zip(range(first, first + (entry >> 20)), numbers, strict=False):
                    self._offsets.setdefault(key, offset)
            edit = previous
        self.document = self._stored(next(iter(edits.values())))
        if self.document.kind != _DOCUMENT:
            raise ValueError("its main record is missing")

    def pages(self, kind: int) -> list[Page]:
        """Return the slides, masters or notes pages in their order."""
        found: list[Page] = []
        lists = (it for it in self.document.children(_PAGE_LIST) if it.instance == kind)
        for record in (record for each in lists for record in each.children()):
            if record.kind == _ENTRY:
                found.append(Page(record.number(12), self._stored(record.number(0)), []))
            elif found and record.kind == TEXT_HEADER:
                found[-1].outline.append([record])
            elif found and found[-1].outline:
                found[-1].outline[-1].append(record)
        return found

    def addresses(self) -> dict[int, str]:
        """Return where each link leads, by its id."""
        return {
            link.child(_LINK_ATOM).number(0): target.text()
            for link in self.document.descendants()
            if link.kind == _LINK
            for target in link.children(STRING)
            if target.instance == _TARGET
        }

    def objects(self, most_bytes: int) -> Iterator[bytes]:
        """Yield each embedded object as a compound file, which is empty if the object is not there."""
        for record in self.document.descendants():
            if record.kind == _OBJECT_ATOM and record.number(4) != _LINKED:
                stored = self._stored(record.number(16))
                if stored.kind != _STORAGE:
                    yield b""
                elif stored.instance:
                    yield zlib.decompressobj().decompress(stored.body[4:], most_bytes)
                else:
                    yield bytes(stored.body)

    def _stored(self, key: int) -> Record:
        return self._at(self._offsets.get(key, len(self._stream)))

    def _at(self, offset: int) -> Record:
        return next(records(self._stream[offset:]), Record())
