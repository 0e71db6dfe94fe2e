"""One connection to an index or backup, and SQLite's errors in the user's terms."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import apsw

from mcp_fts.errors import Damaged, StoreError
from mcp_fts.files import real_path

PATIENCE = 3600.0  # seconds to wait for another writer; compacting a very large index takes minutes
_POLL = 0.005


def connect(path: Path, *, read_only: bool = False) -> apsw.Connection:
    """Open a file that exists. Nothing is read from it yet."""
    flags = apsw.SQLITE_OPEN_READONLY if read_only else apsw.SQLITE_OPEN_READWRITE
    connection = apsw.Connection(str(path), flags=flags)
    be_patient(connection, PATIENCE)
    return connection


def be_patient(connection: apsw.Connection, seconds: float) -> None:
    # SQLite's own timeout backs off to 100 ms, which misses the gaps between batches, and ignores Ctrl-C.
    connection.set_busy_handler(partial(_wait, seconds))


def _wait(seconds: float, attempts: int) -> bool:
    time.sleep(_POLL)
    return attempts * _POLL < seconds


@contextmanager
def transaction(connection: apsw.Connection, begin: str = "BEGIN") -> Iterator[None]:
    """Committed unless the block raises."""
    connection.execute(begin)
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:  # after a fault of the disk, SQLite may have rolled back by itself
            connection.execute("ROLLBACK")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what SQLite says about the file or its disk into a `StoreError`. Faults in our SQL pass."""
    try:
        yield
    except apsw.NotADBError as error:
        raise Damaged(f"{path} is not an mcp-fts index, or is damaged.") from error
    except (apsw.CorruptError, UnicodeDecodeError) as error:  # SQLite never checks its text
        raise Damaged(f"{path} is damaged.") from error
    except apsw.FullError as error:
        raise StoreError(
            f"The disk is full, so the work on {path} has stopped. Nothing is lost: free some space and "
            "try again. Backing up, compacting and checking need room for two copies of the index."
        ) from error
    except apsw.IOError as error:
        raise StoreError(
            f"The disk failed to read or write {path}. See that it is connected and not full, then try again."
        ) from error
    except (apsw.CantOpenError, apsw.ReadOnlyError, apsw.PermissionsError) as error:
        raise StoreError(
            f"{path} cannot be opened or changed. Check that you may write to the file and to its folder."
        ) from error
    except apsw.BusyError as error:
        raise StoreError(
            f"Another program keeps {path} to itself. Close it (an open sqlite3 shell?) and try again."
        ) from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Like `explained`, for work that also makes files and folders."""
    try:
        with explained(path):
            yield
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}.") from error


def make_folder(folder: Path) -> None:
    """Create what is missing of a folder, for its owner alone."""
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def make_file(path: Path) -> None:
    """Create an empty file for its owner alone, or raise `FileExistsError`. Its WAL inherits the mode."""
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))


def side_files(path: Path) -> list[Path]:
    """SQLite's files beside a database: the WAL, its shared memory and the rollback journal."""
    real = Path(real_path(path))
    return [real.with_name(real.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def truncate_wal(connection: apsw.Connection, seconds: float) -> bool:
    """Move the WAL into the file and empty it. False if readers of an older state outlast `seconds`."""
    deadline = time.monotonic() + seconds
    be_patient(connection, min(seconds, 1.0))  # other writers wait while we do, so let them in between
    try:
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
            if time.monotonic() >= deadline:
                return False
            time.sleep(4 * _POLL)
        return True
    finally:
        be_patient(connection, PATIENCE)
