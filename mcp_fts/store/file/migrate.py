"""Create an index file, or bring one to the current format.

sqlite-utils uses Python's own SQLite. Two SQLites in one process undo each other's file locks, so it only
ever gets a file to which this process has no APSW connection.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import apsw

from mcp_fts.errors import StoreError
from mcp_fts.files import real_path
from mcp_fts.store.file import schema
from mcp_fts.store.file.connection import (
    PATIENCE,
    connect,
    make_file,
    make_folder,
    side_files,
    size_of,
    writing,
)

# Two chunks rarely fit into a page of the default 4,096 bytes, which would leave a third of the file empty.
PAGE_SIZE = 16384


def migrate(path: Path, migrations: Path, backup_folder: Path) -> None:
    """Any number of processes may call this together; the first does the work."""
    from filelock import FileLock

    path = Path(real_path(path))
    with writing(path):
        make_folder(path.parent)
        with FileLock(path.with_name(path.name + "-migrate.lock"), mode=0o600):
            if size_of(path):
                _upgrade(path, migrations, backup_folder)
            else:
                _create(path, migrations)


def apply(path: Path, scripts: Iterable[Path]) -> None:
    """All of the scripts, or none."""
    import sqlite_utils

    _refuse_if_open(path)
    steps = sqlite_utils.Migrations("mcp-fts")
    for script in scripts:
        steps(name=script.stem)(lambda db, file=script: db.executescript(file.read_text("utf-8")))
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE)) as connection:
            database = sqlite_utils.Database(connection, execute_plugins=False)
            if not size_of(path):
                connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
                connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # for `maintenance.tidy`
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            steps.apply(database)
            connection.commit()
    except sqlite3.Error as error:
        raise StoreError(f"The index could not be brought to this version's format: {error}.") from error


def _create(path: Path, migrations: Path) -> None:
    """Built aside and renamed, so that no process ever meets half an index."""
    draft = path.with_name(path.name + ".new")
    for leftover in (draft, *side_files(draft), *side_files(path)):
        leftover.unlink(missing_ok=True)
    make_file(draft)
    apply(draft, schema.scripts(migrations))
    with closing(connect(draft)) as connection:
        connection.pragma("journal_mode", "WAL")
    draft.replace(path)


def _upgrade(path: Path, migrations: Path, backup_folder: Path) -> None:
    with closing(connect(path)) as connection:
        pending = schema.inspect(connection, path, migrations).pending
    if not pending:
        return
    from mcp_fts.store.file import exclusive, snapshot

    _refuse_if_open(path)
    with exclusive.alone_with(path):
        # This file names the backup until the upgrade is done, so that a next try replaces it.
        unfinished = path.with_name(path.name + "-upgrade")
        if superseded := _backup_of_killed_upgrade(unfinished, pending[0]):
            superseded.unlink(missing_ok=True)  # the index itself is still in that format
        kept = snapshot.free_name(backup_folder, "before-upgrade")
        unfinished.write_text(f"{pending[0].stem}\n{kept}", "utf-8", "surrogateescape")
        with closing(connect(path)) as connection:
            snapshot.take(connection, path, kept)
        try:
            apply(path, pending)
        except StoreError as error:
            kept.unlink()  # the index is as it was
            raise StoreError(
                f"{error} {path} is unchanged, and still works with the version before."
            ) from error
        unfinished.unlink()


def _backup_of_killed_upgrade(unfinished: Path, first: Path) -> Path | None:
    """Return the backup of an earlier try from the same format. One from another format has succeeded."""
    if not unfinished.exists():
        return None
    step, _, backup = unfinished.read_text("utf-8", "surrogateescape").partition("\n")
    return Path(backup) if step == first.stem and Path(backup).match("before-upgrade-*.db") else None


def _refuse_if_open(path: Path) -> None:
    for connection in apsw.connections():
        with suppress(apsw.Error):  # another thread has just closed it, or is using it
            if connection.filename and Path(connection.filename) == Path(real_path(path)):
                raise StoreError(
                    f"{path} needs upgrading, but this program has it open. Close that `Index` first."
                )
