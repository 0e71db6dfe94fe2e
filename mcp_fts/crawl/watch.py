"""Learns from the system which paths have changed."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterable, Sequence

from mcp_fts.crawl import paths

_SETTLE_SECONDS = 0.4  # a file is read once it has been quiet for this long,
_RESTLESS_SECONDS = 60  # or, like a log, has not been quiet for this long
_CHECK_MS = 1000
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.25, 120

_log = logging.getLogger(__name__)


class Changes:
    """Paths that have changed, each held back until it has settled."""

    def __init__(self) -> None:
        self._times: dict[str, tuple[float, float]] = {}  # of its first and its last change
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._times)

    def add(self, changed: Iterable[str]) -> None:
        now = time.monotonic()
        with self._lock:
            for path in changed:
                self._times[path] = self._times.get(path, (now,))[0], now

    def settled(self) -> set[str]:
        now = time.monotonic()
        with self._lock:
            due = {
                path
                for path, (first, last) in self._times.items()
                if now - last > _SETTLE_SECONDS or now - first > _RESTLESS_SECONDS
            }
            for path in due:
                del self._times[path]
        return due


class Watcher:
    """Watches folders in a thread. Whenever it may have missed something, it reports them as a whole.

    `mounts` are the mount points below them. Paths that start with `index` are the index's own files.
    """

    def __init__(self, folders: Sequence[str], mounts: Sequence[str], index: str, changes: Changes) -> None:
        self.folders = folders
        self.mounts = mounts
        self._own = (index + "-", index + ".")
        self._index = index
        self._changes = changes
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
            except (
                Exception
            ) as error:  # a name that is not UTF-8, the system's limit on watches, a lost share
                _log.info("Watching the folders failed, so they are scanned: %s", error)
                self._changes.add(self.folders)
                retry = _FIRST_RETRY_SECONDS if time.monotonic() - began > retry else retry * 2
                self._stop.wait(min(retry, _LAST_RETRY_SECONDS))

    def _watch(self) -> None:
        """Returns when a folder has come, gone or been replaced: a watch stays with the old one, silently."""
        import watchfiles

        identities = self._identities()
        present = [paths.on_disk(folder) for folder in self.folders if identities[folder]]
        if not present:
            self._changes.add(self.folders)
            while not self._stop.wait(_CHECK_MS / 1000) and self._identities() == identities:
                pass
            return
        batches = watchfiles.watch(
            *paths.outermost(present),
            watch_filter=None,
            debounce=200,
            stop_event=self._stop,
            rust_timeout=_CHECK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        logging.getLogger("watchfiles").setLevel(logging.WARNING)  # it logs each batch
        for number, batch in enumerate(batches):
            if number == 0:  # only now is the watch known to be in place
                self._changes.add(self.folders)
            changed: set[str] = set()
            for change, path in batch:
                # Windows and macOS report a folder as modified whenever a file in it is.
                noise = sys.platform != "linux" and change.name == "modified" and os.path.isdir(path)
                if not (noise or path == self._index or path.startswith(self._own)):
                    changed |= _meant(path)
            self._changes.add(changed)  # at once, so that both ends of a move settle together
            # A folder that is deleted and made again may even get its old inode.
            deleted = any(change.name == "deleted" and path in present for change, path in batch)
            if deleted or self._identities() != identities:
                return

    def _identities(self) -> dict[str, tuple[int, int, int] | None]:
        return {path: _identity(paths.on_disk(path)) for path in (*self.folders, *self.mounts)}


def _identity(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_mode


def _meant(path: str) -> set[str]:
    """The stored paths that an event is about."""
    folder, name = os.path.split(path)
    names = {name, name[1:-7]} if name.startswith(".") and name.endswith(".icloud") else {name}
    real = os.path.realpath(folder)  # the system may have reached this folder through a link
    return {paths.stored(os.path.join(real, name)) for name in names}
