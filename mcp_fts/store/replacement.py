"""Putting other content into an index file that servers may have open, and keeping what it held."""

import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import apsw

from mcp_fts.errors import StoreError
from mcp_fts.store import formats, migrate, queries, snapshot
from mcp_fts.store.connection import (
    Damaged,
    connect,
    explained,
    make_file,
    make_folder,
    side_files,
    size_of,
    truncate_wal,
)

DAMAGED_SUFFIX = ".damaged"

_SQL = queries.load("backup")
_UNKNOWN_IDS = 1_000_000  # skipped when a damaged index cannot say which ids it has used
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Replaced:
    kept: Path | None
    damaged: bool
    folders: tuple[str, ...]


def install(draft: Path, path: Path, backup_folder: Path, migrations: Path) -> Replaced:
    """Give the index at `path` the content of `draft`, a verified copy of a backup."""
    if not size_of(path):
        migrate.migrate(path, migrations, backup_folder)
    with closing(connect(path)) as index, closing(connect(draft)) as content:
        replaced = _keep(index, path, backup_folder, migrations)
        content.pragma("synchronous", "OFF")
        content.execute(_SQL["unmark"])
        for name, last in _last_ids(index, content).items():
            content.execute(_SQL["keep_last_id"], {"name": name, "id": last})
        if replaced.damaged:
            _empty(index)
        if (page_size := index.pragma("page_size")) != content.pragma("page_size"):  # a WAL's cannot change
            content.pragma("page_size", page_size)
            content.execute("VACUUM")
        snapshot.copy_pages(content, index)
        index.pragma("journal_mode", "WAL")
        truncate_wal(index, seconds=2)
    return replaced


def _keep(index: apsw.Connection, path: Path, backup_folder: Path, migrations: Path) -> Replaced:
    folders: tuple[str, ...] = ()
    try:
        with explained(path):
            if formats.inspect(index, path, migrations).backed_up is not None:
                raise StoreError(f"{path} is a backup, which is only ever read. Restore into an index.")
            folders = tuple(folder for (folder,) in index.execute(_SQL["folders"]))
            if not folders:
                return Replaced(None, False, folders)
            snapshot.take(index, path, kept := snapshot.free_name(backup_folder, "before-restore"))
            return Replaced(kept, False, folders)
    except Damaged as error:
        if isinstance(error.__cause__, apsw.NotADBError) and path.suffix != ".db":  # a document, perhaps
            raise StoreError(f"{path} is no index, and was left as it is. Name another file.") from error
        kept = snapshot.free_name(backup_folder, "index", DAMAGED_SUFFIX)
        _copy_bytes(path, kept)
        return Replaced(kept, True, folders)


def _copy_bytes(path: Path, target: Path) -> None:
    make_folder(target.parent)
    make_file(target)
    # Through SQLite: closing a descriptor of our own would drop this process's locks on the file.
    file = apsw.VFSFile("", str(path.resolve()), [apsw.SQLITE_OPEN_MAIN_DB | apsw.SQLITE_OPEN_READONLY, 0])
    try:
        with target.open("wb") as copy:
            for offset in range(0, size := file.xFileSize(), _BLOCK):
                copy.write(file.xRead(min(_BLOCK, size - offset), offset))
    finally:
        file.xClose()
    if size_of(wal := side_files(path)[0]):
        shutil.copy(wal, side_files(target)[0])


def _last_ids(index: apsw.Connection, content: apsw.Connection) -> dict[str, int]:
    """The highest ids that the index has given out. A client may still hold one, so none may come again."""
    with suppress(apsw.CorruptError, apsw.NotADBError):
        return dict(index.execute(_SQL["last_ids"]))
    return {name: last + _UNKNOWN_IDS for name, last in content.execute(_SQL["last_ids"])}


def _empty(index: apsw.Connection) -> None:
    """SQLite's documented way to reset a file, however damaged, under its locks."""
    index.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, True)
    index.pragma("page_size", migrate.PAGE_SIZE)
    index.execute("VACUUM")
    index.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, False)
