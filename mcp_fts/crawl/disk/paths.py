"""Paths as the index stores them: as on disk, except that bytes which are not UTF-8 become text."""

import ntpath
import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mcp_fts.files import real_path
from mcp_fts.model.crawl import Folder
from mcp_fts.store.tables.folders import is_within as is_within
from mcp_fts.store.tables.folders import prefix

_UNDECODED = re.compile("[\ud800-\udfff]")
_LONGEST_PLAIN = 230  # Windows takes 259 characters, and the walk looks for names inside a folder
_VERBATIM = "\\\\?\\"


def stored_name(folder: str, name: str) -> str:
    """Such names come from old Windows disks and archives, so a stray byte is read as Windows-1252."""
    if not _UNDECODED.search(name):
        return name
    readable = _UNDECODED.sub(lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), name)
    if "\ufffd" in readable or os.path.lexists(os.path.join(folder, readable)):
        return _UNDECODED.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)  # no two files share a path
    return readable


def stored(path: str) -> str:
    if not _UNDECODED.search(path):
        return path
    folder, name = os.path.split(path)
    return os.path.join(stored(folder), stored_name(folder, name))


def on_disk(path: str) -> str:
    """The reverse of `stored`."""
    path = openable(path)
    parent, name = os.path.split(path)
    if not name or (path.isascii() and "%" not in path) or os.path.lexists(path):
        return path
    parent = on_disk(parent)
    try:
        name = next((real for real in os.listdir(parent) if stored_name(parent, real) == name), name)
    except OSError:
        return path
    return os.path.join(parent, name)


def openable(path: str, windows: bool = sys.platform == "win32") -> str:
    """Windows finds a long path, or a name that ends in a dot or space, only if it is marked as verbatim."""
    if not windows or path.startswith((_VERBATIM, "/")):
        return path
    if len(path) <= _LONGEST_PLAIN and not re.search(r"[. ](\\|$)", path):
        return path
    return _VERBATIM + ("UNC" + path[1:] if path.startswith("\\\\") else path)


def resolved(path: Path) -> str:
    """A path that a user gave, as it is stored."""
    real = real_path(path.expanduser())
    return stored(_as_listed(real) if sys.platform == "darwin" else real)


def locate(path: Path, folders: Sequence[Folder]) -> str:
    """The path as the walk would meet it: links are followed up to an added folder, and none inside it."""
    typed = Path(os.path.normpath(path.expanduser().absolute()))
    # Windows logs on to a network share's host just to resolve a path on it.
    if not (owner(stored(str(typed)), folders) or typed.drive.startswith("\\\\")):
        for above in (*reversed(typed.parents), typed):
            if owner(real := resolved(above), folders):
                return stored(str(Path(real, typed.relative_to(above))))
    return stored(str(typed))


def _as_listed(path: str) -> str:
    """macOS opens a name in any letter case or Unicode form, and `realpath` keeps the one that was typed."""
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = _as_listed(parent)
    try:
        wanted = os.lstat(path)
        if name not in (names := os.listdir(parent)):
            name = next(n for n in names if os.path.samestat(os.lstat(os.path.join(parent, n)), wanted))
    except (OSError, StopIteration):
        pass
    return os.path.join(parent, name)


def outermost(paths: Iterable[str]) -> list[str]:
    """The paths that lie below none of the others."""
    kept: list[str] = []
    for path in sorted(set(paths), key=prefix):
        if not (kept and is_within(path, kept[-1])):
            kept.append(path)
    return kept


def owner(path: str, folders: Iterable[Folder]) -> Folder | None:
    """Of nested folders, a file belongs to the innermost."""
    around = (folder for folder in folders if is_within(path, folder.path))
    return max(around, key=lambda folder: len(folder.path), default=None)


def lineage(path: str) -> Iterator[str]:
    """The path and each folder above it, whichever system it is from."""
    system = posixpath if path.startswith("/") else ntpath
    yield path
    while (parent := system.dirname(path)) != path:
        yield (path := parent)
