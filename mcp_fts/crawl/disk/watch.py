"""Learns from the system which paths have changed."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from mcp_fts.crawl.disk import drives, paths
from mcp_fts.extract.containers import maildir
from mcp_fts.files import real_path

if TYPE_CHECKING:
    from watchfiles import Change

Batch = set[tuple["Change", str]]
Batches = Generator[Batch, None, None]

_SETTLE_SECONDS = 0.4  # a file is read once it has been quiet for this long,
_RESTLESS_SECONDS = 60  # or, like a log, has not been quiet for this long
_POLL_SECONDS = 30  # between the scans of a drive that a watch would hold
_CHECK_MS = 1000
_FLOOD = 100  # changes in one batch; Windows' buffer holds few more
_HALT_SECONDS = 3  # between two batches, as when the process was stopped
_FAULT_RETRY_SECONDS = 60  # then an incomplete watch is tried again
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.25, 120

_log = logging.getLogger(__name__)


class Changes:
    """Paths that have changed, each held back until it has settled."""

    def __init__(self) -> None:
        self._times: dict[
            str, tuple[float, float, bool]
        ] = {}  # its first and last change; whether it existed
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._times)

    def add(self, changed: Iterable[str]) -> None:
        self._note({path: _exists(path) for path in changed})

    def add_folders(self, folders: Iterable[str]) -> None:
        """Added ones, without a look at them, which may hang."""
        self._note(dict.fromkeys(folders, False))

    def discard(self, folders: Iterable[str]) -> None:
        """Of added ones, whose scan is about to begin."""
        with self._lock:
            for folder in folders:
                self._times.pop(folder, None)

    def _note(self, existing: dict[str, bool]) -> None:
        now = time.monotonic()
        with self._lock:
            for path, exists in existing.items():
                self._times[path] = self._times.get(path, (now,))[0], now, exists

    def settled(self) -> set[str]:
        now = time.monotonic()
        with self._lock:
            due = {
                path: existed
                for path, (first, last, existed) in self._times.items()
                if now - last > _SETTLE_SECONDS or now - first > _RESTLESS_SECONDS
            }
            for path in due:
                del self._times[path]
        # One that has gone since is about to be reported again, together with its new place if it has moved.
        return {path for path, existed in due.items() if not existed or _exists(path)}


class _Stop:
    """A stop event for the library. Being asked is the first sign that the watch is in place."""

    def __init__(self, event: threading.Event, asked: Callable[[], None]) -> None:
        self._event = event
        self._asked = asked

    def is_set(self) -> bool:
        self._asked()
        return self._event.is_set()


class Watcher:
    """Watches folders in a thread. Whenever it may have missed something, it reports them as a whole.

    `mounts` are the mount points below them. Paths that start with `index` are the index's own files.
    """

    def __init__(self, folders: Sequence[str], mounts: Sequence[str], index: str, changes: Changes) -> None:
        self.folders = folders
        self.mounts = mounts
        self.fault: str | None = None  # why changes are being missed
        self.begun = threading.Event()  # it has reported the folders as a whole for the first time
        self._own = (index + "-", index + ".")
        self._index = index
        self._changes = changes
        self._polled: list[str] = []
        self._last_poll = time.monotonic()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._main, name="mcp-fts watcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(2)  # it may be stuck in a share that has gone

    def _main(self) -> None:
        retry = _FIRST_RETRY_SECONDS
        while not self._stop.is_set():
            began = time.monotonic()
            try:
                self._watch()
            except Exception as error:  # a name that is not UTF-8, a lost share, the limit on watches
                _log.info("Watching the folders failed, so they are scanned: %s", error)
                self.fault = _fault(error)
                self._report_all()
                retry = _FIRST_RETRY_SECONDS if time.monotonic() - began > retry else retry * 2
                self._stop.wait(min(retry, _LAST_RETRY_SECONDS))

    def _watch(self) -> None:
        """Returns when the watch has to be set up anew."""
        identities = self._identities()
        there = [folder for folder in self.folders if identities[folder]]
        self._polled = list(filter(drives.is_held_by_watching, there))
        present = paths.outermost(paths.on_disk(folder) for folder in there if folder not in self._polled)
        if not present:
            self.fault = None
            self._report_all()
            while not self._stop.wait(_CHECK_MS / 1000) and self._identities() == identities:
                self._poll()
            return
        batches, first, self.fault = self._set_up(present)
        began = last = time.time()
        overflowed = False
        with closing(batches):
            for batch in chain([first], batches):
                self._report(batch)
                self._poll()
                # The library drops the system's notice of an overflow. It takes a flood, or a long halt.
                overflowed |= len(batch) >= _FLOOD or time.time() - last > _HALT_SECONDS
                last = time.time()
                may_be_deaf = overflowed or (self.fault and last - began > _FAULT_RETRY_SECONDS)
                if may_be_deaf and (not batch or last - began > _RESTLESS_SECONDS):
                    return
                # A watch stays with a folder that was replaced, and the new one may even get its inode.
                replaced = any(change.name == "deleted" and path in present for change, path in batch)
                if replaced or self._identities() != identities or not (overflowed or self._covers(batch)):
                    return

    def _report_all(self) -> None:
        self._changes.add_folders(self.folders)
        self.begun.set()

    def _poll(self) -> None:
        if self._polled and time.monotonic() - self._last_poll > _POLL_SECONDS:
            self._last_poll = time.monotonic()
            self._changes.add_folders(self._polled)

    def _set_up(self, folders: Sequence[str]) -> tuple[Batches, Batch, str | None]:
        """Also the first batch, and why the watch is incomplete. Left to itself, the library hides that."""
        fault = None
        try:
            batches, first = self._begin(folders, strict=True)
        except OSError as error:
            (batches, first), fault = self._begin(folders, strict=False), _fault(error)
        return batches, first, fault

    def _begin(self, folders: Sequence[str], *, strict: bool) -> tuple[Batches, Batch]:
        """Reports the folders as a whole once the watch is in place, so that no change falls in between."""
        report_once = cache(self._report_all)
        batches = self._batches(folders, _CHECK_MS, _Stop(self._stop, report_once), strict=strict)
        first = next(batches, set())
        report_once()
        return batches, first

    def _batches(
        self, folders: Sequence[str], timeout_ms: int, stop: _Stop | threading.Event, *, strict: bool
    ) -> Batches:
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)  # it logs each batch
        return watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=200,
            step=min(timeout_ms, 50),
            stop_event=stop,
            rust_timeout=timeout_ms,
            yield_on_timeout=True,
            ignore_permission_denied=not strict,
        )

    def _report(self, batch: Batch) -> None:
        changed: set[str] = set()
        for change, path in batch:
            # Windows and macOS report a folder as modified whenever a file in it is.
            noise = sys.platform != "linux" and change.name == "modified" and os.path.isdir(path)
            if not (noise or path == self._index or path.startswith(self._own)):
                changed |= _meant(path)
        self._changes.add(changed)  # at once, so that both ends of a move settle together

    def _covers(self, batch: Batch) -> bool:
        """Whether the folders among these changes are watched as well as `fault` says.

        Linux needs a watch for each folder, and the library is silent if it cannot add one. A folder's mode
        may also have changed since that was tried.
        """
        if sys.platform != "linux":
            return True
        found = {
            (change.name, path) for change, path in batch if change.name != "deleted" and _is_folder(path)
        }
        if any(change == "modified" for change, _ in found):
            return False
        if found and not self.fault:
            try:
                with closing(
                    self._batches(paths.outermost(path for _, path in found), 1, self._stop, strict=True)
                ) as trial:
                    next(trial, None)
            except OSError:
                return False
        return True

    def _identities(self) -> dict[str, tuple[int, int, int] | None]:
        import psutil

        # No event tells of a drive that is mounted in a watched folder.
        mounted = (
            (each.mountpoint for each in psutil.disk_partitions(all=True)) if sys.platform != "win32" else ()
        )
        inside = [path for path in mounted if any(paths.is_within(path, top) for top in self.folders)]
        return {path: _identity(paths.on_disk(path)) for path in (*self.folders, *self.mounts, *inside)}


def _fault(error: Exception) -> str:
    """The message names no path, since that may be one that the user keeps out."""
    if isinstance(error, PermissionError):
        return "Not all folders can be watched, because one of them may not be read."
    if "limit" in str(error) or "Too many open files" in str(error):
        return (
            "Not all folders can be watched, because the system's limit is reached (see fs.inotify on Linux)."
        )
    return "The folders cannot be watched at the moment."


def _exists(path: str) -> bool:
    return os.path.lexists(paths.on_disk(path))


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _identity(path: str) -> tuple[int, int, int] | None:
    status = drives.status(path)
    return (status.st_dev, status.st_ino, status.st_mode) if status else None


def _meant(path: str) -> set[str]:
    """The stored paths that an event is about."""
    folder, name = os.path.split(path)
    names = {name, name[1:-7]} if name.startswith(".") and name.endswith(".icloud") else {name}
    real = real_path(folder)  # the system may have reached this folder through a link
    meant = {paths.stored(os.path.join(real, name)) for name in names}
    if name in maildir.SIGNS:  # a hidden folder may have become one of mail
        meant.add(paths.stored(real))
    return meant
