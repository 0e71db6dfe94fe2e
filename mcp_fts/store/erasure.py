"""Erasing deleted text from the bytes of the index file. A request is stored until it is met."""

import time
from contextlib import suppress

import apsw

from mcp_fts.errors import StoreError
from mcp_fts.store import history, pictures, queries
from mcp_fts.store.database import Database
from mcp_fts.store.file import segments, upkeep
from mcp_fts.store.file.connection import truncate_wal

# Erasing rewrites the whole file, so the traces of ordinary edits and deletions are left to gather.
ROUTINE_SECONDS = 23 * 3600

_SQL = queries.load("erasure")


def request(connection: apsw.Connection, within: int = 0, *, with_history: bool = False) -> None:
    """Call this in the transaction that deletes. `within` is in seconds."""
    connection.execute(_SQL["request"], (int(time.time()) + within,))
    if with_history:  # all of it: there is no telling which queries give the text away
        connection.execute(_SQL["request_step"], ("erase_history",))


def request_checkpoint(connection: apsw.Connection) -> None:
    connection.execute(_SQL["request_step"], ("erase_wal",))


def pending(connection: apsw.Connection) -> str | None:
    """What to tell the user, if an erasure is due."""
    if not _due(connection):
        return None
    cause = connection.execute(_SQL["error"]).get
    return (
        "Removed text can no longer be found, but is not yet erased from the bytes of the index. "
        + (f"{cause} " if cause else "")
        + "A running server, or the next indexing, finishes that as soon as it can."
    )


def erase(database: Database, patience: float) -> None:
    """Do what is due, waiting `patience` seconds for readers. No document may be written meanwhile."""
    try:
        _erase(database, patience)
    except StoreError as error:
        with suppress(StoreError), database.write() as connection:  # a full disk may refuse this too
            if connection.execute(_SQL["error"]).get != str(error):
                connection.execute(_SQL["set_error"], (str(error),))
        raise


def _erase(database: Database, patience: float) -> None:
    with database.read() as connection:
        due, tables = _due(connection), segments.tables(connection)
    if "erase_history" in due:
        history.erase(database.path)
        _done(database, "erase_history")
    if "erase_by" in due:
        with database.write() as connection:
            pictures.drop_unused(connection)
        upkeep.step("merging")
        for table in tables:
            with database.write() as connection:
                segments.forget(connection, table)
        upkeep.step("compacting")
        with database.writer() as connection:
            # secure_delete wipes a deleted row, but not the copies left behind when its page was split.
            connection.execute("VACUUM")
        with database.write() as connection:
            connection.execute(_SQL["done"], ("erase_by",))
            request_checkpoint(connection)
    if due & {"erase_by", "erase_wal"}:
        with database.writer() as connection:
            if not truncate_wal(connection, patience):
                raise StoreError(
                    "Another program, such as an open sqlite3 shell, is reading an older state of "
                    f"{database.path}. Close it."
                )
        _done(database, "erase_wal")


def _due(connection: apsw.Connection) -> set[str]:
    return {name for (name,) in connection.execute(_SQL["due"])}


def _done(database: Database, step: str) -> None:
    with database.write() as connection:
        connection.execute(_SQL["done"], (step,))
