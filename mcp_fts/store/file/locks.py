"""The lock files beside an index, by which processes agree on who writes documents."""

import os
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Endings added to the index's name.
WRITER = "-writer.lock"  # its holder runs the jobs
YIELD = "-yield.lock"  # its holder asks the writer to step aside

_TURN_SECONDS = 5  # a turn takes microseconds, unless its process has been stopped


def lock(path: str, *, thread_local: bool = True) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and most searches never get here

    return FileLock(path, mode=0o600, thread_local=thread_local)


def try_acquire(file_lock: "BaseFileLock") -> bool:
    """False if the lock has a holder."""
    with _turn(file_lock.lock_file):
        return _acquire(file_lock)


def is_held(path: str) -> bool:
    if not os.path.exists(path):
        return False
    try:
        with _turn(path):
            probe = lock(path)
            try:
                return not _acquire(probe)
            finally:
                probe.release()
    except OSError:  # as on a read-only disk, where nobody is writing
        return False


def _turn(path: str) -> AbstractContextManager[object]:
    """A lock can be probed only by taking it. Probers take turns, so that none passes for a holder."""
    return lock(path.removesuffix(".lock") + "-probe.lock").acquire(_TURN_SECONDS, poll_interval=0.001)


def _acquire(file_lock: "BaseFileLock") -> bool:
    try:
        file_lock.acquire(blocking=False)
    except TimeoutError:
        return False
    return True
