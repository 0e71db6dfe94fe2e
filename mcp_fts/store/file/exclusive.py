"""Having an index to oneself for an upgrade. Older releases do not notice when the format changes."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw
import psutil

from mcp_fts.errors import InUse
from mcp_fts.store.file import locks
from mcp_fts.store.file.connection import be_patient, connect

_PATIENCE = 3  # seconds, in which a search ends, or another copy of this release has looked at the format


@contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """Hold the writer's lock, once no other process has the index open. Raises `InUse` if one does."""
    writer = locks.lock(f"{path}{locks.WRITER}")
    try:
        writer.acquire(_PATIENCE)
    except TimeoutError:
        raise _in_use(path) from None
    try:
        if _is_open_elsewhere(path):  # a server that waits for the lock would write as soon as it is free
            raise _in_use(path)
        yield
    finally:
        writer.release()


def _is_open_elsewhere(path: Path) -> bool:
    """Whether another connection exists. In WAL mode, even an idle one rules out an exclusive lock."""
    with closing(connect(path)) as connection:
        be_patient(connection, _PATIENCE)
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT").fetchall()
        except apsw.BusyError:
            return True
    return False


def _in_use(path: Path) -> InUse:
    return InUse(
        f"{path} has to be upgraded for this version of mcp-fts, and was left as it is because it is in use"
        f"{''.join(f', by {each}' for each in _users(path))}. Quit Claude Desktop and any older mcp-fts "
        "server or other program that has it open, then try again."
    )


def _users(path: Path) -> Iterator[str]:
    """Yield a description of each process that has the file open, as far as the system tells."""
    for process in psutil.process_iter(["name"]):
        # Listing every process's files takes seconds on Windows.
        name = (process.info["name"] or "").lower()
        if process.pid != os.getpid() and any(part in name for part in ("python", "mcp", "sqlite")):
            with suppress(psutil.Error):
                if any(file.path.startswith(str(path)) for file in process.open_files()):
                    parent = process.parent()
                    started = f", started by {parent.name()}" if parent else ""
                    yield f"process {process.pid} ({process.name()}{started})"
