"""Keeping the index file small, quick and free of deleted text."""

from mcp_fts.store import erasure
from mcp_fts.store.database import Database
from mcp_fts.store.file import segments
from mcp_fts.store.file.connection import side_files, size_of, truncate_wal
from mcp_fts.store.integrity import check

__all__ = ["check", "optimize", "tidy"]


def tidy(database: Database) -> None:
    """After a large run: merge each FTS5 table, drop the freed pages, and empty the WAL if readers allow."""
    for table in _tables(database):
        with database.write() as connection:
            segments.merge(connection, table)
    with database.writer() as connection:
        connection.execute("PRAGMA incremental_vacuum").fetchall()
        truncate_wal(connection, seconds=2)


def optimize(database: Database, *, patience: float = 10) -> tuple[int, int]:
    """Merge and compact, which erases deleted text. Returns the bytes on disk before and after."""
    before = _size(database)
    with database.write() as connection:
        erasure.request(connection)
    erasure.erase(database, patience)
    with database.writer() as connection:
        truncate_wal(connection, seconds=0)  # of the note that the erasure is done
    return before, _size(database)


def _tables(database: Database) -> list[str]:
    with database.read() as connection:
        return segments.tables(connection)


def _size(database: Database) -> int:
    return size_of(database.path) + size_of(side_files(database.path)[0])
