"""Knowing a file or folder again after it, or a folder above it, has been renamed.

An inode survives a rename, but is soon given to another file once its own is deleted. So an identity is an
inode with its time of birth.
"""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress

from mcp_fts.crawl.disk import paths

_WITNESSES = 8  # entries by whose times a folder is known, on a drive that keeps no time of birth
# statx(2)
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, _STATX_SIZE, _BTIME_OFFSET = -100, 0x100, 0x800, 256, 80


def identities(path: str) -> list[str]:
    """The path's own, and that of its place: an editor that saves a file often gives it a new inode."""
    if not (own := _own(disk := paths.on_disk(path))):
        return []
    return own + [f"{parent}/{os.path.basename(path)}" for parent in _own(os.path.dirname(disk))]


def is_own(identity: str) -> bool:
    return "/" not in identity


def inode_of(identity: str) -> int:
    return int(identity.partition(":")[0])


def is_same_file(path: str, known: Iterable[str]) -> bool:
    """Whether a file is one of the known ones. Saving on macOS and Windows keeps the time of birth."""
    own = [each for each in known if is_own(each)]
    try:
        status = os.lstat(disk := paths.on_disk(path))
    except OSError:
        return False
    if born := _birth(disk, status):
        return any(each.endswith(f":{born}") for each in own)
    return status.st_ino in map(inode_of, own)


class Recogniser:
    """Finds the paths that have one of some identities. Most are ruled out without asking the disk."""

    def __init__(self, known: Iterable[tuple[str, str]]) -> None:
        """`known` pairs each identity with the path that had it."""
        self._paths = dict(known)
        self._inodes = {inode_of(each) for each in self._paths if is_own(each)}
        self._names = {each.partition("/")[2] for each in self._paths if not is_own(each)}

    def earlier_path(self, path: str, status: os.stat_result, inode: int) -> str | None:
        if not self._paths or (inode not in self._inodes and os.path.basename(path) not in self._names):
            return None
        candidates = (*identities(path), f"{inode}:{status.st_mtime_ns}")
        return next(filter(None, map(self._paths.get, candidates)), None)


def _own(disk: str) -> list[str]:
    try:
        status = os.lstat(disk)
    except OSError:
        return []
    if not status.st_ino:
        return []
    if born := _birth(disk, status):
        return [f"{status.st_ino}:{born}"]
    times: list[int] = []
    if stat.S_ISDIR(status.st_mode):
        with suppress(OSError), os.scandir(disk) as entries:
            times = sorted(entry.stat(follow_symlinks=False).st_mtime_ns for entry in entries)
    return [f"{status.st_ino}:{time}" for time in (status.st_mtime_ns, *times[:_WITNESSES])]


def _birth(disk: str, status: os.stat_result) -> int | None:
    """Return the time of birth in nanoseconds, if the drive keeps it. On Linux, Python does not ask."""
    if sys.platform == "win32":
        return int(getattr(status, "st_birthtime_ns", status.st_ctime_ns))
    if sys.platform != "linux":
        return int(status.st_birthtime * 1e9)
    result = ctypes.create_string_buffer(_STATX_SIZE)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    if not statx or statx(_AT_FDCWD, os.fsencode(disk), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, result):
        return None
    (mask,), (seconds, nanoseconds) = (
        struct.unpack_from("I", result),
        struct.unpack_from("qI", result, _BTIME_OFFSET),
    )
    return seconds * 10**9 + nanoseconds if mask & _STATX_BTIME else None
