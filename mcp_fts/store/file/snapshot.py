"""Copies of an index, consistent while it is being written."""

import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

import apsw

from mcp_fts.errors import Damaged, InvalidRequest
from mcp_fts.store import pictures, queries
from mcp_fts.store.file import segments, upkeep, written
from mcp_fts.store.file.connection import connect, make_file, transaction, writing
from mcp_fts.store.file.drafts import draft_in

_SQL = queries.load("backup")
_FAULTS = 10

Step = Callable[[apsw.Connection], None]


def take(
    source: apsw.Connection,
    path: Path,
    target: Path,
    complete: Step = lambda _: None,
    listed_by: Path | None = None,
) -> None:
    """Write a backup of the index at `path`. `target` appears only when it is whole and verified.

    `complete` does to the copy what indexing had yet to do: nobody will write to it later. `listed_by` is the
    index that should know of the backup, if that is another one.
    """
    exists = InvalidRequest(
        f"{target} exists already, and a backup never replaces a file. Give another name."
    )
    with writing(target):
        if os.path.lexists(target):
            raise exists
        written.record(listed_by or path, "backup", target)
        with draft_in(target.parent) as draft:
            try:
                _write(source, draft, complete)
            except (apsw.CorruptError, UnicodeDecodeError) as error:
                raise Damaged(f"{path} is damaged, so no backup was made.") from error
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            try:
                make_file(target)  # claims the name: a rename would replace what has appeared meanwhile
            except FileExistsError:
                raise exists from None
            draft.replace(target)


def _write(source: apsw.Connection, draft: Path, complete: Step) -> None:
    upkeep.step("copying")
    with closing(copy(source, draft)) as connection:
        upkeep.step("compacting the copy")
        with transaction(connection):
            connection.execute(_SQL["mark"], {"now": int(time.time())})
            complete(connection)
            pictures.drop_unused(connection)
            for table in segments.tables(connection):
                segments.forget(connection, table)
        connection.execute("VACUUM")
        upkeep.step("verifying the copy")
        if faults := page_faults(connection):
            raise apsw.CorruptError(faults[0])


def copy(source: apsw.Connection, target: Path) -> apsw.Connection:
    """A connection to a new file with the same content. It has no journal: after an error, discard it."""
    make_file(target)
    connection = connect(target)
    try:
        connection.pragma("synchronous", "OFF")
        copy_pages(source, connection)
        connection.pragma("journal_mode", "OFF")  # which ends WAL mode, so the file stands alone
    except BaseException:
        connection.close()
        raise
    return connection


def copy_pages(source: apsw.Connection, target: apsw.Connection) -> None:
    with target.backup("main", source, "main") as backup:
        backup.step()  # all in one step, and so from one snapshot


def page_faults(connection: apsw.Connection) -> list[str]:
    """SQLite's own check, which covers the structure of FTS5 tables too, but not whether text is UTF-8."""
    faults = [fault for (fault,) in connection.execute(f"PRAGMA integrity_check({_FAULTS})") if fault != "ok"]
    for (table,) in [] if faults else connection.execute(_SQL["tables"]).fetchall():
        try:
            deque(connection.execute(f'SELECT * FROM "{table}"'), maxlen=0)
        except UnicodeDecodeError:
            faults.append(f"table {table} holds text that is not valid")
    return faults


def free_name(folder: Path, label: str, suffix: str = ".db") -> Path:
    """Such as `before-restore-2026-12-31-093000.db`."""
    stem = f"{label}-{time.strftime('%Y-%m-%d-%H%M%S')}"
    names = (folder / (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix) for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
