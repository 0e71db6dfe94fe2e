"""Keeping the index file small, quick and free of deleted text."""

from mcp_fts import bundled
from mcp_fts.errors import StoreError
from mcp_fts.store import segments
from mcp_fts.store.connection import side_files, size_of, truncate_wal
from mcp_fts.store.database import Database
from mcp_fts.store.integrity import check

__all__ = ["check", "optimize", "scrub", "tidy"]


def tidy(database: Database) -> None:
    """After a large run: merge each FTS5 table, drop the freed pages, and empty the WAL if readers allow."""
    for table in _tables(database):
        with database.write() as connection:
            segments.merge(connection, table)
    with database.writer() as connection:
        connection.execute("PRAGMA incremental_vacuum").fetchall()
        truncate_wal(connection, seconds=2)


def scrub(database: Database, *, patience: float = 120) -> None:
    """Leave no deleted text in the file or its WAL. Waits `patience` seconds for readers that see it."""
    if not _compact(database, patience):
        how = (
            f"use optimize_index, with {bundled.setting(bundled.UPKEEP_TOOLS)} on"
            if bundled.active()
            else "run `mcp-fts optimize`"
        )
        raise StoreError(
            f"The text can no longer be found, but its bytes are still in {database.path}, because another "
            f"program is reading an older state of it. Close that program, then {how}."
        )


def optimize(database: Database) -> tuple[int, int]:
    """Merge and compact, which also scrubs. Returns the bytes on disk before and after."""
    before = _size(database)
    scrub(database)
    return before, _size(database)


def _compact(database: Database, patience: float) -> bool:
    for table in _tables(database):
        with database.write() as connection:
            segments.forget(connection, table)
    with database.writer() as connection:
        # secure_delete wipes a deleted row, but not the copies that it left behind when its page was split.
        connection.execute("VACUUM")
        return truncate_wal(connection, patience)


def _tables(database: Database) -> list[str]:
    with database.read() as connection:
        return segments.tables(connection)


def _size(database: Database) -> int:
    return size_of(database.path) + size_of(side_files(database.path)[0])
