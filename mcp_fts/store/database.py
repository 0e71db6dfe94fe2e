"""Connections to the index file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from mcp_fts.store import functions
from mcp_fts.store.migrate import migrate

_BUSY_MS = 60_000


class Database:
    """One index file. Safe to share between threads: each transaction borrows a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        migrate(path)
        self._readers: list[apsw.Connection] = []
        self._writers: list[apsw.Connection] = []

    @contextmanager
    def read(self) -> Iterator[apsw.Connection]:
        """A snapshot: everything read inside sees the index as it was at one moment."""
        try:
            connection = self._readers.pop()
        except IndexError:
            connection = self._connect()
            functions.register(connection)
        try:
            with connection:
                yield connection
        finally:
            self._readers.append(connection)

    @contextmanager
    def write(self) -> Iterator[apsw.Connection]:
        """A transaction, committed unless the block raises."""
        try:
            connection = self._writers.pop()
        except IndexError:
            connection = self._connect()
            connection.transaction_mode = "IMMEDIATE"
        try:
            with connection:
                yield connection
        finally:
            self._writers.append(connection)

    def close(self) -> None:
        for pool in (self._readers, self._writers):
            while pool:
                pool.pop().close()

    def _connect(self) -> apsw.Connection:
        connection = apsw.Connection(str(self.path))
        connection.set_busy_timeout(_BUSY_MS)
        connection.pragma("secure_delete", True)
        connection.pragma("synchronous", "NORMAL")
        return connection
