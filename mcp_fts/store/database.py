"""Connections to the index file."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import apsw

from mcp_fts import cancel
from mcp_fts.errors import IndexGone, IsBackup, NotFound, StoreError
from mcp_fts.store import functions
from mcp_fts.store.file import schema
from mcp_fts.store.file.connection import connect, explained, side_files, size_of, transaction, truncate_wal

WAL_LIMIT = 64 << 20  # bytes; a commit that leaves more empties the WAL
# The system caches the file too, so ours can be small. There is no mmap: it would count the whole file
# towards a server's memory, turn a lost drive into a crash, and keep Windows from shrinking the file.
_CACHE_KIB = 4_000
_WRITER_CACHE_KIB = 16_000
_IDLE_READERS = 2
_STEPS_PER_CHECK = 20_000  # of SQLite's virtual machine: about a millisecond

_opening = threading.Lock()  # no thread may look at a file while another migrates it


class Database:
    """One index file. Safe to share between threads: each transaction borrows a connection of its own.

    The file is created or upgraded if need be, an upgrade after a backup into `backup_folder`. With
    `read_only`, and for a backup, it is never written: an older format is upgraded in a temporary copy, and
    `complete` does to that what indexing would do next.
    """

    def __init__(
        self,
        path: Path,
        *,
        read_only: bool = False,
        backup_folder: Path | None = None,
        migrations: Path = schema.MIGRATIONS,
        complete: Callable[[apsw.Connection], None] = lambda _: None,
    ) -> None:
        self._complete = complete
        self.path = path
        self.read_only = read_only
        self.backup_folder = backup_folder or path.parent / "backups"
        self._migrations = migrations
        self._format = len(schema.scripts(migrations))
        self._is_backup = False
        self._file = path
        self._drafts = ExitStack()
        self._readers = _Pool(self._reader, _IDLE_READERS)
        self._writers = _Pool(self._writer, 1)
        try:
            with _opening:
                self._open()
        except OSError as error:
            raise StoreError(f"{path} cannot be opened: {error.strerror}.") from error

    @contextmanager
    def read(self) -> Iterator[apsw.Connection]:
        """A snapshot: everything read inside sees the index as it was at one moment."""
        with (
            explained(self.path),
            self._readers.borrow(self._identity()) as connection,
            transaction(connection),
        ):
            cancel.check()
            schema.refuse_newer(connection, self.path, self._format)
            connection.set_progress_handler(cancel.checker(), _STEPS_PER_CHECK)
            try:
                yield connection
            finally:
                connection.set_progress_handler(None)

    @contextmanager
    def write(self, *, small_statements: bool = False) -> Iterator[apsw.Connection]:
        """A transaction, committed unless the block raises.

        A statement first copies the pages that it changes to a temporary file, or a small one to memory.
        """
        with self.writer(temp_store="MEMORY" if small_statements else "FILE") as connection:
            with transaction(connection, "BEGIN IMMEDIATE"):
                schema.refuse_newer(connection, self.path, self._format)
                yield connection
            # SQLite restarts the WAL only at a moment without readers, which a busy server never has.
            if size_of(side_files(self._file)[0]) > WAL_LIMIT:
                with suppress(apsw.FullError, apsw.IOError):  # the commit stands
                    truncate_wal(connection, seconds=1)

    @contextmanager
    def writer(self, temp_store: str = "FILE") -> Iterator[apsw.Connection]:
        """A connection that may write, outside any transaction, as VACUUM and checkpoints need it."""
        if self._is_backup:
            raise IsBackup(f"{self.path} is a backup, which is only ever read.")
        if self.read_only:
            raise StoreError(f"{self.path} is open for reading only.")
        with explained(self.path), self._writers.borrow(self._identity()) as connection:
            try:
                connection.pragma("temp_store", temp_store)
                yield connection
            finally:
                connection.release_memory()  # its large cache pays only within a transaction

    def close(self) -> None:
        self._readers.close()
        self._writers.close()
        self._drafts.close()

    def _open(self) -> None:
        if self.path.is_dir():
            raise StoreError(f"{self.path} is a folder. Name a file, such as {self.path / 'index.db'}.")
        if size_of(self.path):
            with explained(self.path), closing(connect(self.path)) as connection:
                found = schema.inspect(connection, self.path, self._migrations)
            self._is_backup = found.backed_up is not None
            self.read_only |= self._is_backup
            if not found.pending:
                return
        elif self.read_only:
            raise NotFound(f"There is no index at {self.path}.")

        if self.read_only:
            self._upgrade_copy()
        else:
            from mcp_fts.store.file.migrate import migrate

            migrate(self.path, self._migrations, self.backup_folder)

    def _upgrade_copy(self) -> None:
        from mcp_fts.store.file import drafts, migrate, snapshot

        copy = self._drafts.enter_context(drafts.draft_in())
        with self.read() as connection:
            snapshot.copy(connection, copy).close()
        self._readers.close()
        migrate.apply(copy, schema.scripts(self._migrations))
        with closing(connect(copy)) as connection, transaction(connection):
            self._complete(connection)
        self._file = copy

    def _identity(self) -> int:
        """Changes if the user deletes the index and makes a new one while we run."""
        try:
            return os.stat(self._file).st_ino
        except OSError as error:
            raise IndexGone(f"{self.path} cannot be reached any more ({error.strerror}).") from error

    def _reader(self) -> apsw.Connection:
        # Only a connection that may write tidies away the WAL when it is the last to close.
        connection = connect(self._file, read_only=self._is_backup)
        functions.register(connection)
        connection.pragma("cache_size", -_CACHE_KIB)
        return connection

    def _writer(self) -> apsw.Connection:
        connection = connect(self._file)
        connection.pragma("secure_delete", True)
        connection.pragma("synchronous", "NORMAL")  # a power cut may cost the last commits, never the file
        connection.pragma("journal_size_limit", WAL_LIMIT)
        connection.pragma("cache_size", -_WRITER_CACHE_KIB)
        return connection


class _Pool:
    def __init__(self, connect: Callable[[], apsw.Connection], most_idle: int) -> None:
        self._connect = connect
        self._most_idle = most_idle
        self._idle: list[apsw.Connection] = []
        self._file: int | None = None
        self._lock = threading.RLock()

    @contextmanager
    def borrow(self, file: int) -> Iterator[apsw.Connection]:
        with self._lock:
            if file != self._file:
                self.close()
                self._file = file
            idle = self._idle.pop() if self._idle else None
        connection = idle or self._connect()
        try:
            yield connection
        finally:
            with self._lock:
                if keep := file == self._file and len(self._idle) < self._most_idle:
                    self._idle.append(connection)
            if not keep:
                connection.close(force=True)

    def close(self) -> None:
        """Connections that are in use are closed when they come back."""
        with self._lock:
            self._file = None
            while self._idle:
                self._idle.pop().close(force=True)
