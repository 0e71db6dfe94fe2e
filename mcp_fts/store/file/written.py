"""A list, beside the index, of the backups and exports written from it, so that forgetting can name them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from mcp_fts.files import real_path
from mcp_fts.store.file.connection import make_file

ENDING = "-written"  # added to the index's name

WrittenKind = Literal["backup", "export"]


def record(index: Path, kind: WrittenKind, file: Path) -> None:
    """Call this before writing the file: a process that is killed meanwhile leaves a draft beside it."""
    with suppress(OSError):  # a read-only home is no reason to make no backup
        with suppress(FileExistsError):
            make_file(_list_of(index))
        with _list_of(index).open("ab") as entries:
            entries.write(os.fsencode(f"{kind} {file.absolute()}") + b"\0")


def recorded(index: Path, kind: WrittenKind) -> list[Path]:
    entries = (entry.partition(" ") for entry in read_list(_list_of(index)))
    return list(dict.fromkeys(Path(file) for its_kind, _, file in entries if its_kind == kind))


def forget_below(index: Path, folder: Path) -> None:
    """For a home folder that has moved with its backups and exports, which are found there unlisted."""
    entries = read_list(listed := _list_of(index))
    kept = [entry for entry in entries if not Path(entry.partition(" ")[2]).is_relative_to(folder)]
    if kept != entries:
        listed.write_bytes(b"".join(os.fsencode(entry) + b"\0" for entry in kept))


def read_list(file: Path) -> list[str]:
    try:
        return [os.fsdecode(entry) for entry in file.read_bytes().split(b"\0") if entry]
    except OSError:
        return []


def _list_of(index: Path) -> Path:
    return Path(real_path(index) + ENDING)
