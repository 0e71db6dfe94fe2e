"""Whether an added folder or a mount point is there, and is the one that was indexed."""

import os
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from mcp_fts.crawl.disk import access, drives, paths
from mcp_fts.model.crawl import Mount, Requester

MISSING = "It is missing. If it is on a drive or share, connect that."
_UNMOUNTED = "It is empty and not the folder that it was, as when a drive or share is not connected."
_SILENT = "It does not answer. If it is on a share or in a vault, connect or unlock that."
_OTHER_DRIVE = (
    "Another drive is at its path, with few of its files. Connect the first one. If this one has replaced "
    "it, the user can add the folder again."
)
_LEFT_BY_WINDOWS = ("desktop.ini", "thumbs.db")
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
        is_empty = _is_empty(disk)
        if not known:
            return None
        if is_empty:
            return _UNMOUNTED if _is_bare_mount_point(disk, known) else None
        return _OTHER_DRIVE if _is_other_drive(disk, known) and not _holds_most(indexed(path)) else None
    except (FileNotFoundError, NotADirectoryError):
        return MISSING
    except OSError as error:
        return access.explain(error).detail


def identity(disk: str, status: os.stat_result) -> str:
    """Device, inode and volume. Older indexes have only the first two."""
    return f"{status.st_dev}:{status.st_ino}:{drives.volume(disk, status)}"


def has_content(names: Sequence[str]) -> bool:
    """A file manager may leave its hidden files even in a bare mount point."""
    return any(
        name.endswith(".icloud") or not (name.startswith(".") or name.lower() in _LEFT_BY_WINDOWS)
        for name in names
    )


def vouched(path: str, indexed: Indexed, requester: Requester) -> str | None:
    """Return the identity to record for a folder that is being added, or None if it stays in doubt.

    The user is believed, unless the folder is empty, as a bare mount point is. A model cannot see which drive
    is plugged in, so it must find one of the files. A server's list names the folder at every start.
    """
    with suppress(OSError):
        if requester == "list" or _is_empty(disk := paths.on_disk(path)):
            return None
        if requester == "user" or any(os.path.lexists(paths.on_disk(file)) for file, _ in indexed(path)):
            return identity(disk, os.stat(disk))
    return None


def _is_empty(disk: str) -> bool:
    with os.scandir(disk) as listing:
        return not any(has_content([entry.name]) for entry in listing)


def _is_bare_mount_point(disk: str, known: Mount) -> bool:
    """Whether an empty folder is not the known one, emptied. One that was deleted and made again is newer."""
    status, (device, inode, *_) = os.stat(disk), known.identity.split(":")
    if device != str(status.st_dev) or _is_other_drive(disk, known):
        return True
    return inode != str(status.st_ino) and status.st_ctime_ns <= known.since_ns


def _is_other_drive(disk: str, known: Mount) -> bool:
    """Whether the folder may be on another drive than before. Older indexes recorded no volume."""
    status, (device, inode, *recorded) = os.stat(disk), known.identity.split(":", 2)
    volume = drives.volume(disk, status)
    if recorded == [volume] or (not recorded and device == str(status.st_dev)):
        return False
    # The system's disk is not doubted, whatever it was called before. But where another drive was mounted, it
    # has another folder, and a stray file in that must not erase the drive's documents.
    return volume != drives.SYSTEM or inode != str(status.st_ino)


def _holds_most(files: Iterable[tuple[str, int]]) -> bool:
    """Whether most of the files are there, and half of all unchanged: two cameras use the same names."""
    total = present = unchanged = 0
    for path, size in files:
        total += 1
        with suppress(OSError):
            status = os.lstat(paths.on_disk(path))
            present += 1
            unchanged += status.st_size == size or stat.S_ISDIR(status.st_mode)  # a package has no own size
    return not total or (2 * present > total and 2 * unchanged >= total)
