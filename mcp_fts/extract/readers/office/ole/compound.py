"""Writes a compound file ([MS-CFB]), so that a document that is a folder in another can be read alone."""

import struct
from collections.abc import Mapping
from typing import TypeAlias

import olefile

Storage: TypeAlias = Mapping[str, "bytes | Storage"]

_FREE, _END, _TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
_SECTOR, _SMALL_SECTOR = 4096, 64  # a stream of less than a sector is stored in small ones
_PER_TABLE = _SECTOR // 4
_MOST_TABLES = 109  # that the header lists; they describe 457 MB
_FOLDER, _STREAM, _ROOT = 1, 2, 5


class _Sectors:
    def __init__(self, size: int) -> None:
        self.size = size
        self.data = bytearray()
        self.links: list[int] = []

    def add(self, data: bytes) -> int:
        """Store the data, and return the first sector of its chain."""
        first, count = len(self.links), -(-len(data) // self.size)
        if not count:
            return _END
        self.data += data.ljust(count * self.size, b"\0")
        self.links += [*range(first + 1, first + count), _END]
        return first


def packed(root: Storage) -> bytes:
    large, small = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR)
    entries: list[bytes] = []

    def listed(storage: Storage) -> int:
        """Siblings form a search tree, here one with right branches only."""
        following = _FREE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            if isinstance(content := storage[name], bytes):
                start = (small if len(content) < _SECTOR else large).add(content)
                entries.append(_entry(name, _STREAM, following, _FREE, start, len(content)))
            else:
                entries.append(_entry(name, _FOLDER, following, listed(content), 0, 0))
            following = len(entries)  # the root will go first
        return following

    top = _entry("Root Entry", _ROOT, _FREE, listed(root), large.add(bytes(small.data)), len(small.data))
    directory = large.add(b"".join([top, *entries]))
    small_tables = -(-len(small.links) // _PER_TABLE)
    small_start = large.add(_numbers(small.links, small_tables * _PER_TABLE))
    first, tables = len(large.links), -(-len(large.links) // (_PER_TABLE - 1))
    layout = (-(-(len(entries) + 1) // 32), tables, directory, 0, _SECTOR, small_start, small_tables, _END, 0)
    header = olefile.MAGIC + struct.pack("<16x5H6x9I", 0x3E, 4, 0xFFFE, 12, 6, *layout)
    header += _numbers(list(range(first, first + tables)), _MOST_TABLES)
    table = _numbers(large.links + [_TABLE] * tables, tables * _PER_TABLE)
    return header.ljust(_SECTOR, b"\0") + large.data + table


def _entry(name: str, kind: int, right: int, child: int, start: int, size: int) -> bytes:
    wide = name.encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", wide, len(wide) + 2, kind, 1, _FREE, right, child, start, size)


def _numbers(values: list[int], count: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values).ljust(count * 4, b"\xff")
