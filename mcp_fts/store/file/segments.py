"""FTS5 keeps a table as segments, and a deleted row's words stay in them until they are merged."""

import apsw

from mcp_fts.store import queries

_SQL = queries.load("maintenance")


def tables(connection: apsw.Connection) -> list[str]:
    return [name for (name,) in connection.execute(_SQL["fts_tables"])]


def statement(name: str, table: str) -> str:
    """One of the statements in `maintenance.sql` that apply to any FTS5 table."""
    return _SQL[name].format(table=table.replace('"', '""'))


def merge(connection: apsw.Connection, table: str) -> None:
    """Make the table one segment, which is quickest to search."""
    connection.execute(statement("optimize", table))


def forget(connection: apsw.Connection, table: str) -> None:
    """Make the table one segment that has no trace of deleted rows."""
    merge(connection, table)
    # FTS5 drops its notes of deletion, which name the words, only in a merge into its highest level.
    # "optimize" falls short of that when all segments share a lower one, as in small tables.
    if connection.execute(statement("highest_level_is_empty", table)).get:
        connection.execute(statement("rebuild", table))
        merge(connection, table)
