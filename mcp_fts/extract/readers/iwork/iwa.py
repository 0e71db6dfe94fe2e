"""iWork archives (IWA): Snappy blocks, which join to a run of numbered Protocol Buffers messages.

Apple publishes no schema. The numbers of types and fields are those that numbers-parser and keynote-parser
have recovered from the programs.
"""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress

import cramjam

from mcp_fts.extract.readers.varint import varint
from mcp_fts.extract.source import Source

_VARINT, _BYTES = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}


class Message:
    """A message without its schema. A field that is absent reads as empty."""

    def __init__(self, data: bytes = b"", kind: int = 0) -> None:
        self.kind = kind
        self._numbers: dict[int, int] = {}
        self._bytes: dict[int, list[bytes]] = {}
        at = 0
        while at < len(data):
            key, at = varint(data, at)
            field, wire = key >> 3, key & 7
            if wire == _VARINT:
                self._numbers[field], at = varint(data, at)
                continue
            length, at = varint(data, at) if wire == _BYTES else (_FIXED_WIDTHS[wire], at)
            self._bytes.setdefault(field, []).append(_take(data, at, length))
            at += length

    def __contains__(self, field: int) -> bool:
        return field in self._numbers or field in self._bytes

    def number(self, field: int, default: int = 0) -> int:
        return self._numbers.get(field, default)

    def data(self, field: int) -> bytes:
        return self._bytes.get(field, [b""])[-1]

    def double(self, field: int) -> float:
        return float(struct.unpack("<d", self.data(field))[0])

    def texts(self, field: int) -> list[str]:
        return [data.decode(errors="replace") for data in self._bytes.get(field, ())]

    def text(self, field: int) -> str:
        return "".join(self.texts(field))

    def all(self, field: int) -> list["Message"]:
        return [Message(data) for data in self._bytes.get(field, ())]

    def at(self, *path: int) -> "Message":
        """Return a message inside this one. A type keeps what it inherits in one, mostly field 1."""
        return Message(self.data(path[0])).at(*path[1:]) if path else self

    def references(self, *fields: int) -> list[int]:
        return [found for field in fields for each in self.all(field) if (found := each.number(1))]


class Objects:
    """A document's objects by their identifiers."""

    def __init__(self, parts: Iterable[bytes], source: Source) -> None:
        self._source = source
        self._size = 0
        self._objects: dict[int, tuple[bytes, int]] = {}
        for part in parts:
            # Some parts, such as the log of a shared document, are in another format and are never
            # referred to. Damage to any other shows when one of its objects is asked for.
            with suppress(LookupError, ValueError, cramjam.DecompressionError):
                self._add(b"".join(self._blocks(part)))

    def __contains__(self, identifier: int) -> bool:
        return identifier in self._objects

    def __getitem__(self, identifier: int) -> Message:
        self._source.heartbeat()
        if identifier not in self._objects:
            raise LookupError("a part of it is missing")
        return Message(*self._objects[identifier])

    def linked(self, message: Message, *fields: int) -> list[Message]:
        return [self[identifier] for identifier in message.references(*fields)]

    def one(self, message: Message, field: int) -> Message:
        return next(iter(self.linked(message, field)), Message())

    def _blocks(self, part: bytes) -> Iterator[bytes]:
        """Yield a part's blocks unpacked. Each has a zero and its length in three bytes before it."""
        at = 0
        while at < len(part):
            if part[at]:
                raise ValueError("not a Snappy block")
            block = _take(part, at + 4, int.from_bytes(part[at + 1 : at + 4], "little"))
            at += 4 + len(block)
            size = varint(block, 0)[0]
            if size > 32 * len(block):  # more than Snappy can pack into it
                raise ValueError("a block has an impossible size")
            self._size += size
            self._source.check_unpacked_file(self._size)
            self._source.heartbeat()
            yield bytes(cramjam.snappy.decompress_raw(block))

    def _add(self, data: bytes) -> None:
        """Keep the objects. A header gives each one's identifier, and its messages' types and lengths."""
        at = 0
        while at < len(data):
            length, at = varint(data, at)
            header = Message(_take(data, at, length))
            at += length
            for info in header.all(2):  # those after the first are for older versions of the program
                body = _take(data, at, info.number(3))
                self._objects.setdefault(header.number(1), (body, info.number(1)))
                at += len(body)


def _take(data: bytes, at: int, length: int) -> bytes:
    if at + length > len(data):
        raise ValueError("a part of it is cut short")
    return data[at : at + length]
