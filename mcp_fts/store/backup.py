"""Backups: making, listing and restoring them."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from mcp_fts.errors import FtsError, InvalidRequest, NotFound, StoreError
from mcp_fts.model.catalog import BackupInfo, Restored
from mcp_fts.store import formats, migrate, queries, replacement, snapshot, words
from mcp_fts.store.connection import Damaged, connect, explained, make_file, make_folder, size_of, writing
from mcp_fts.store.database import Database
from mcp_fts.store.folders import prefix

_SQL = queries.load("backup")
_ELSEWHERE = (
    ".elsewhere"  # in the backup folder: the paths of backups that were written to other places or names
)


def create(database: Database, target: Path) -> BackupInfo:
    """Write one compact, verified file. If `target` is a folder, the file is named for the time."""
    target = target.absolute()
    if os.path.isdir(target):
        target = snapshot.free_name(target, "index")
    with database.read() as connection:
        snapshot.take(connection, database.path, target, complete=words.make_keys)
    if not database.read_only and (target.parent, target.suffix) != (database.backup_folder, ".db"):
        _remember(target, database.backup_folder)
    return describe(target)


def describe(path: Path) -> BackupInfo:
    """A plain copy of an index passes too, dated by its last change."""
    with _opened(path) as (connection, found):
        return _info(connection, path, found)


def listing(folder: Path) -> list[BackupInfo]:
    """The backups in a folder, newest first."""
    return _newest_first(info for _, info in _backups(_files_in(folder)))


def holding(folder: Path, paths: Iterable[str | Path], hashes: Iterable[str] = ()) -> list[BackupInfo]:
    """The known backups with a file at or below one of `paths`, or with one of these hashes under any name.

    Given no paths, those with any document. A damaged index that was set aside cannot be asked, so it is
    always named.
    """
    wanted, contents = [(path, prefix(path)) for path in map(str, paths)], json.dumps(list(hashes))

    def holds(connection: apsw.Connection) -> bool:
        by_path = any(connection.execute(_SQL["holds"], path).get for path in wanted)
        return by_path or bool(connection.execute(_SQL["holds_content"], (contents,)).get)

    files = _files_in(folder)
    found = [
        info
        for connection, info in _backups(dict.fromkeys([*files, *_remembered(folder)]))
        if (holds(connection) if wanted else info.documents)
    ]
    for file in files:
        if file.suffix == replacement.DAMAGED_SUFFIX:
            found.append(BackupInfo(str(file), int(file.stat().st_mtime), size_of(file), 0, ()))
    return _newest_first(found)


def restore(
    index_path: Path, source: Path, backup_folder: Path, *, migrations: Path = formats.MIGRATIONS
) -> Restored:
    """Replace the index's content by a backup's, in one transaction. No job may be running meanwhile."""
    with writing(index_path), snapshot.draft_in(index_path.parent) as draft:
        with _opened(source, migrations) as (connection, found):
            if index_path.exists() and index_path.samefile(source):
                raise InvalidRequest(f"{source} is the index itself. Name a backup to restore.")
            info = _info(connection, source, found)
            with closing(snapshot.copy(connection, draft)) as copy:
                if faults := snapshot.page_faults(copy):
                    raise apsw.CorruptError(faults[0])
        if found.pending:
            migrate.apply(draft, found.pending)
        replaced = replacement.install(draft, index_path, backup_folder, migrations)
    return Restored(
        backup=info,
        kept=str(replaced.kept) if replaced.kept else None,
        damaged=replaced.damaged,
        returned=tuple(folder for folder in info.folders if folder not in replaced.folders),
        dropped=tuple(folder for folder in replaced.folders if folder not in info.folders),
        missing=tuple(folder for folder in info.folders if not os.path.isdir(folder)),
    )


@contextmanager
def _opened(
    path: Path, migrations: Path = formats.MIGRATIONS
) -> Iterator[tuple[apsw.Connection, formats.Format]]:
    if not os.path.isfile(path):
        raise NotFound(f"There is no backup at {path}.")
    try:
        with explained(path), closing(connect(path, read_only=True)) as connection:
            yield connection, formats.inspect(connection, path, migrations)
    except Damaged as error:
        raise StoreError(f"{path} is damaged, or is no backup. Nothing was changed; try another.") from error


def _info(connection: apsw.Connection, path: Path, found: formats.Format) -> BackupInfo:
    return BackupInfo(
        path=str(path),
        created=found.backed_up or int(path.stat().st_mtime),
        size=size_of(path),
        documents=connection.execute(_SQL["documents"]).get,
        folders=tuple(folder for (folder,) in connection.execute(_SQL["folders"])),
    )


def _backups(files: Iterable[Path]) -> Iterator[tuple[apsw.Connection, BackupInfo]]:
    for file in files:
        with suppress(FtsError), _opened(file) as (connection, found):  # the folder may hold anything else
            if found.backed_up is not None:
                yield connection, _info(connection, file, found)


def _files_in(folder: Path) -> list[Path]:
    """The folder may hold documents too, and opening one that is only in the cloud would download it."""
    files = (file for file in folder.glob("*") if not file.name.startswith("."))
    return [file for file in files if file.suffix.lower() in (".db", replacement.DAMAGED_SUFFIX)]


def _newest_first(backups: Iterable[BackupInfo]) -> list[BackupInfo]:
    return sorted(backups, key=lambda info: (info.created, Path(info.path).stem), reverse=True)


def _remember(backup: Path, folder: Path) -> None:
    """So that forgetting can name this backup too."""
    with suppress(OSError):  # the backup itself is made
        make_folder(folder)
        with suppress(FileExistsError):
            make_file(folder / _ELSEWHERE)
        with (folder / _ELSEWHERE).open("ab") as file:
            file.write(os.fsencode(backup) + b"\0")


def _remembered(folder: Path) -> list[Path]:
    try:
        return [Path(os.fsdecode(path)) for path in (folder / _ELSEWHERE).read_bytes().split(b"\0") if path]
    except OSError:
        return []
