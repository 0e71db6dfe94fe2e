"""The nested records of a PPT file, and of the drawings in any Office 97 file ([MS-ODRAW])."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

GROUP, SHAPE, SHAPE_ID, OWN_ANCHOR = 0xF003, 0xF004, 0xF00A, 0xF010

_OPTIONS = (0xF00B, 0xF122)
_WORD_ART, _DESCRIPTION = 0xC0, 0x381
_HAS_DATA = 0x8000  # an option whose value is the length of data that follows the list


class Record(NamedTuple):
    kind: int = 0
    instance: int = 0
    is_container: bool = False
    body: memoryview = memoryview(b"")

    def children(self, *kinds: int) -> Iterator["Record"]:
        """Yield the records directly in this one; only those of these kinds, if any are given."""
        return (it for it in records(self.body) if not kinds or it.kind in kinds)

    def child(self, *path: int) -> "Record":
        """Return the first record at this path of kinds, or an empty one."""
        return next(self.children(path[0]), Record()).child(*path[1:]) if path else self

    def descendants(self) -> Iterator["Record"]:
        for child in self.children() if self.is_container else ():
            yield child
            yield from child.descendants()

    def number(self, offset: int, length: int = 4) -> int:
        return int.from_bytes(self.body[offset : offset + length], "little")

    def text(self) -> str:
        return str(self.body, "utf-16-le", "replace").rstrip("\0")


def records(body: memoryview) -> Iterator[Record]:
    while len(body) >= 8:
        flags, kind, length = struct.unpack_from("<HHI", body)
        yield Record(kind, flags >> 4, flags & 15 == 15, body[8 : 8 + length])
        body = body[8 + length :]


def options(shape: Record) -> dict[int, Record]:
    """Return the value of each of a shape's options, by its number."""
    found = {}
    for listing in shape.children(*_OPTIONS):
        data = 6 * listing.instance
        for at in range(0, min(data, len(listing.body)), 6):
            key, start, end = listing.number(at, 2), at + 2, at + 6
            if key & _HAS_DATA:
                start, end = data, data + listing.number(at + 2)
                data = end
            found[key & 0x3FFF] = Record(body=listing.body[start:end])
    return found


def labels(shape: Record) -> tuple[str, str]:
    """Return a shape's WordArt and its description."""
    own = options(shape)
    return own.get(_WORD_ART, Record()).text(), own.get(_DESCRIPTION, Record()).text()
