"""The lock files beside an index, by which processes agree on who writes documents."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Endings added to the index's name.
WRITER = "-writer.lock"  # its holder runs the jobs
YIELD = "-yield.lock"  # its holder asks the writer to step aside


def lock(path: str) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and most searches never get here

    return FileLock(path, mode=0o600)


def try_acquire(file_lock: "BaseFileLock") -> bool:
    try:
        file_lock.acquire(blocking=False)
    except TimeoutError:
        return False
    return True


def is_held(path: str) -> bool:
    if not os.path.exists(path):
        return False
    probe = lock(path)
    try:
        return not try_acquire(probe)
    except PermissionError:  # as on a read-only disk, where nobody is writing
        return False
    finally:
        probe.release()
