"""What a file is: ours or not, of which format, an index or a backup."""

from dataclasses import dataclass
from pathlib import Path

import apsw

from mcp_fts.errors import StoreError
from mcp_fts.shipped import SHIPPED
from mcp_fts.store.file.connection import explained, side_files, size_of, transaction

MIGRATIONS = SHIPPED / "migrations"
APPLICATION_ID = int.from_bytes(b"mfts")

# What every format, past and future, must answer.
_APPLIED = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'mcp-fts'"
_COUNT = "SELECT count(*) FROM _sqlite_migrations WHERE migration_set = 'mcp-fts'"
_BACKED_UP = "SELECT value FROM state WHERE name = 'backed_up'"


class ForeignDatabase(StoreError):
    """The file is another program's database."""


@dataclass(frozen=True)
class Schema:
    pending: tuple[Path, ...]  # the migrations that the file lacks
    backed_up: int | None  # when, if the file is a backup


def scripts(migrations: Path) -> list[Path]:
    return sorted(migrations.glob("*.sql"))


def inspect(connection: apsw.Connection, path: Path, migrations: Path = MIGRATIONS) -> Schema:
    """Raises `StoreError` for a foreign, newer or damaged file, which closing then leaves as it is."""
    # The last connection to close would move another program's WAL into the file.
    connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, size_of(side_files(path)[0]) > 0)
    with explained(path), transaction(connection):
        if connection.pragma("application_id") != APPLICATION_ID:
            raise ForeignDatabase(
                f"{path} is not an mcp-fts index, and was left as it is. Move it away, or name another file."
            )
        applied = {name for (name,) in connection.execute(_APPLIED)}
        known = scripts(migrations)
        if applied - {script.stem for script in known}:
            raise _too_new(path)
        backed_up = connection.execute(_BACKED_UP).get
    connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
    return Schema(tuple(script for script in known if script.stem not in applied), backed_up)


def refuse_newer(connection: apsw.Connection, path: Path, known: int) -> None:
    """Raise `StoreError` if an open index has since got more than the `known` number of migrations."""
    if connection.execute(_COUNT).get > known:
        raise _too_new(path)


def _too_new(path: Path) -> StoreError:
    return StoreError(
        f"{path} was written by a newer mcp-fts, and was left as it is. Update mcp-fts, and restart it."
    )
