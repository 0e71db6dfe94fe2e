"""Putting other content into an index file that servers may have open, and keeping what it held."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import apsw

from mcp_fts.errors import Damaged, StoreError
from mcp_fts.files import real_path
from mcp_fts.store import erasure, queries
from mcp_fts.store.file import migrate, schema, snapshot, upkeep, written
from mcp_fts.store.file.connection import (
    be_patient,
    connect,
    explained,
    make_file,
    make_folder,
    side_files,
    size_of,
    truncate_wal,
)
from mcp_fts.store.tables.folders import listed, set_listed

DAMAGED_SUFFIX = ".damaged"

_SQL = queries.load("backup")
_UNKNOWN_IDS = 1_000_000  # skipped when a damaged index cannot say which ids it has used
_BLOCK = 1 << 20
_PATIENCE = 60  # seconds; no job is running, so only another program can hold the file for longer
# How every index starts (fileformat2.html): the name, the page size, WAL mode, and four constants.
_HEADER = b"SQLite format 3\0" + migrate.PAGE_SIZE.to_bytes(2) + bytes([2, 2, 0, 64, 32, 32])


@dataclass(frozen=True)
class Replaced:
    kept: Path | None
    damaged: bool
    folders: tuple[str, ...]


def install(draft: Path, path: Path, backup_folder: Path, migrations: Path) -> Replaced:
    """Give the index at `path` the content of `draft`, a verified copy of a backup."""
    if not size_of(path):
        migrate.migrate(path, migrations, backup_folder)
    with closing(connect(draft)) as content:
        with _connect(path) as index:
            replaced = _keep(index, path, backup_folder, migrations)
            last_ids = _last_ids(index, content)
            current_list = {} if replaced.damaged else listed(index)
        upkeep.step("replacing the index")
        content.pragma("synchronous", "OFF")
        set_listed(content, current_list)  # the backup's own would look like a change, and erase its folders
        for name, last in last_ids.items():
            content.execute(_SQL["keep_last_id"], {"name": name, "id": last})
        if replaced.damaged:
            _empty(path)
        with _connect(path) as index:
            if (page_size := index.pragma("page_size")) != content.pragma("page_size"):
                content.pragma("page_size", page_size)  # that of a file in WAL mode cannot change
                content.execute("VACUUM")
            snapshot.copy_pages(content, index)
            index.pragma("journal_mode", "WAL")
            if not truncate_wal(index, seconds=2):  # the old pages may have been waiting to be erased
                erasure.request_checkpoint(index)
    return replaced


def _keep(index: apsw.Connection, path: Path, backup_folder: Path, migrations: Path) -> Replaced:
    folders: tuple[str, ...] = ()
    try:
        with explained(path):
            if schema.inspect(index, path, migrations).backed_up is not None:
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
        written.record(path, "backup", kept)
        _copy_bytes(path, kept)
        return Replaced(kept, True, folders)


def _copy_bytes(path: Path, target: Path) -> None:
    make_folder(target.parent)
    make_file(target)
    with _raw(path) as file, target.open("wb") as copy:
        for offset in range(0, size := file.xFileSize(), _BLOCK):
            copy.write(file.xRead(min(_BLOCK, size - offset), offset))
    if size_of(wal := side_files(path)[0]):
        shutil.copy(wal, side_files(target)[0])


def _last_ids(index: apsw.Connection, content: apsw.Connection) -> dict[str, int]:
    """The highest ids that the index has given out. A client may still hold one, so none may come again."""
    with suppress(apsw.CorruptError, apsw.NotADBError, UnicodeDecodeError):
        return dict(index.execute(_SQL["last_ids"]))
    return {name: last + _UNKNOWN_IDS for name, last in content.execute(_SQL["last_ids"])}


def _empty(path: Path) -> None:
    """SQLite's documented way to reset a file, however damaged, under its locks."""
    # Unless it sees that the file is in WAL mode, it waits for every running server to close it.
    with _raw(path) as file:
        if file.xFileSize() < len(_HEADER) or file.xRead(len(_HEADER), 0) != _HEADER:
            file.xWrite(_HEADER, 0)
    with _connect(path) as index:
        with suppress(apsw.CorruptError, apsw.NotADBError):
            index.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        index.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, True)
        index.execute("VACUUM")


def _connect(path: Path) -> closing[apsw.Connection]:
    be_patient(connection := connect(path), _PATIENCE)
    return closing(connection)


@contextmanager
def _raw(path: Path) -> Iterator[apsw.VFSFile]:
    """The file's bytes, through SQLite: closing a descriptor of our own would drop this process's locks."""
    file = apsw.VFSFile("", real_path(path), [apsw.SQLITE_OPEN_MAIN_DB | apsw.SQLITE_OPEN_READWRITE, 0])
    try:
        yield file
    finally:
        file.xClose()
