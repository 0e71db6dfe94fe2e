"""Backups: making, listing and restoring them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import apsw

from mcp_fts.errors import Damaged, FtsError, InvalidRequest, NotFound, StoreError
from mcp_fts.model.catalog import BackupInfo, Restored
from mcp_fts.store import backfill, queries
from mcp_fts.store.backup import replacement
from mcp_fts.store.database import Database
from mcp_fts.store.file import migrate, schema, snapshot, upkeep
from mcp_fts.store.file.connection import connect, explained, size_of, writing
from mcp_fts.store.file.drafts import draft_in

_SQL = queries.load("backup")


class HeldFile(NamedTuple):
    id: int
    path: str
    content_hash: str | None  # None for an empty file too: it is no copy of another


def create(database: Database, target: Path, listed_by: Path | None = None) -> BackupInfo:
    """Write one compact, verified file. If `target` is a folder, the file is named for the time."""
    target = target.absolute()
    if os.path.isdir(target):
        target = snapshot.free_name(target, "index")
    with database.read() as connection:
        snapshot.take(connection, database.path, target, backfill.finish, listed_by)
    return describe(target)


def describe(path: Path) -> BackupInfo:
    """A plain copy of an index passes too, dated by its last change."""
    with _opened(path) as (connection, found):
        return _info(connection, path, found)


def listing(folder: Path) -> list[BackupInfo]:
    """The backups in a folder, newest first."""
    backups = []
    for file in candidates(folder):
        with suppress(FtsError), _opened(file) as (connection, found):  # the folder may hold anything else
            if found.backed_up is not None:
                backups.append(_info(connection, file, found))
    return sorted(backups, key=lambda info: (info.created, Path(info.path).stem), reverse=True)


def candidates(folder: Path) -> list[Path]:
    """The folder may hold documents too, and opening one that is only in the cloud would download it."""
    files = (file for file in folder.glob("*") if not file.name.startswith("."))
    return sorted(file for file in files if file.suffix.lower() in (".db", replacement.DAMAGED_SUFFIX))


def held_files(connection: apsw.Connection) -> list[HeldFile]:
    return list(map(HeldFile._make, connection.execute(_SQL["files"])))


def files_of(backup: Path) -> list[HeldFile]:
    with _opened(backup) as (connection, _):
        return held_files(connection)


def restore(
    index_path: Path,
    source: Path,
    backup_folder: Path,
    *,
    prepare: Callable[[Database], None] = lambda _: None,
    migrations: Path = schema.MIGRATIONS,
) -> Restored:
    """Replace the index's content by a backup's, in one transaction. No job may be running meanwhile.

    `prepare` may change that content before any search can see it.
    """
    with writing(index_path), draft_in(index_path.parent) as draft:
        with _opened(source, migrations) as (connection, found):
            if index_path.exists() and index_path.samefile(source):
                raise InvalidRequest(f"{source} is the index itself. Name a backup to restore.")
            info = _info(connection, source, found)
            upkeep.step("verifying the backup")
            with closing(snapshot.copy(connection, draft)) as copy:
                if faults := snapshot.page_faults(copy):
                    raise apsw.CorruptError(faults[0])
                copy.execute(_SQL["unmark"])
        if found.pending:
            migrate.apply(draft, found.pending)
        with closing(Database(draft, migrations=migrations)) as content:
            prepare(content)
            with content.read() as connection:
                folders = _folders(connection)
        replaced = replacement.install(draft, index_path, backup_folder, migrations)
    outcome = compare(info, folders, replaced.folders)
    return replace(
        outcome, kept=str(replaced.kept) if replaced.kept else None, damaged=replaced.damaged, done=True
    )


def compare(backup: BackupInfo, folders: Sequence[str], present: Sequence[str]) -> Restored:
    """What becomes of the `present` folders when a backup's take their place."""
    return Restored(
        backup,
        returned=tuple(folder for folder in folders if folder not in present),
        dropped=tuple(folder for folder in present if folder not in folders),
        missing=tuple(folder for folder in folders if not os.path.isdir(folder)),
    )


@contextmanager
def _opened(
    path: Path, migrations: Path = schema.MIGRATIONS
) -> Iterator[tuple[apsw.Connection, schema.Schema]]:
    if not os.path.isfile(path):
        raise NotFound(f"There is no backup at {path}.")
    try:
        with explained(path), closing(connect(path, read_only=True)) as connection:
            yield connection, schema.inspect(connection, path, migrations)
    except Damaged as error:
        raise StoreError(f"{path} is damaged, or is no backup. Nothing was changed; try another.") from error


def _info(connection: apsw.Connection, path: Path, found: schema.Schema) -> BackupInfo:
    return BackupInfo(
        name=path.name,
        path=str(path),
        created=found.backed_up or int(path.stat().st_mtime),
        size=size_of(path),
        documents=connection.execute(_SQL["documents"]).get,
        folders=_folders(connection),
    )


def _folders(connection: apsw.Connection) -> tuple[str, ...]:
    return tuple(folder for (folder,) in connection.execute(_SQL["folders"]))
