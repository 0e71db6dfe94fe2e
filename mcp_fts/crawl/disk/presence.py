"""Whether an added folder or a mount point is there, and is the one that was indexed."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mcp_fts.crawl.disk import access, drives, paths
from mcp_fts.model.crawl import Mount

MISSING = "It is missing. If it is on a drive or share, connect that."
_UNMOUNTED = "It is empty and not the folder that it was, as when a drive or share is not connected."
_SILENT = "It does not answer. If it is on a share or in a vault, connect or unlock that."
_OTHER_DRIVE = (
    "Another drive is at its path. Connect the first one, or else remove the folder and add it again."
)
_ANSWER_SECONDS = 20  # a sleeping disk takes some ten

Indexed = Callable[[str], Iterable[tuple[str, int]]]  # the indexed files below a path, with their sizes


def absence(path: str, known: Mount | None, indexed: Indexed) -> str | None:
    """Why a folder is offline, given what it was when it last had content. None if it is there."""
    if not drives.answers(paths.openable(path), _ANSWER_SECONDS):
        return _SILENT
    disk = paths.on_disk(path)
    if not os.path.isabs(disk):  # a path of another operating system
        return MISSING
    try:
        with os.scandir(disk) as listing:
            is_empty = not any(has_content([entry.name]) for entry in listing)
        if not known:
            return None
        if is_empty:
            return _UNMOUNTED if _is_bare_mount_point(disk, known) else None
        return _OTHER_DRIVE if _is_other_drive(disk, known) and not _is_copy(indexed(path), known) else None
    except (FileNotFoundError, NotADirectoryError):
        return MISSING
    except OSError as error:
        return access.explain(error).detail


def identity(disk: str, status: os.stat_result) -> str:
    """Device, inode and volume. Older indexes have only the first two."""
    return f"{status.st_dev}:{status.st_ino}:{drives.volume(disk, status)}"


def has_content(names: Sequence[str]) -> bool:
    """A file manager may leave its hidden files even in a bare mount point."""
    return any(not name.startswith(".") or name.endswith(".icloud") for name in names)


def _is_bare_mount_point(disk: str, known: Mount) -> bool:
    """Of an empty folder. One that was deleted and made again is on the same drive, and is newer."""
    status, (device, inode, *_) = os.stat(disk), known.identity.split(":")
    if device != str(status.st_dev) or _is_other_drive(disk, known):
        return True
    return inode != str(status.st_ino) and status.st_ctime_ns <= known.since_ns


def _is_other_drive(disk: str, known: Mount) -> bool:
    now, before = (each.split(":", 2) for each in (identity(disk, os.stat(disk)), known.identity))
    return now[2] != before[2] if before[2:] else now[0] != before[0]


def _is_copy(files: Iterable[tuple[str, int]], known: Mount) -> bool:
    """As a new disk to which the folder was copied. An older backup of it would erase what it lacks.

    Where no volume was recorded, the drive may be the same under a new number, so most files will do.
    """
    found = (_has_size(path, size) for path, size in files)
    if known.identity.split(":")[2:]:
        return all(found)
    counts = Counter(found)
    return counts[True] > counts[False] or not counts


def _has_size(path: str, size: int) -> bool:
    try:
        status = os.lstat(paths.on_disk(path))
    except OSError:
        return False
    return status.st_size == size or stat.S_ISDIR(status.st_mode)  # a package has the size of its parts
