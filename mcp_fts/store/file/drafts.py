"""Temporary copies of an index. A lock tells one that is in use from one that a killed process left."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mcp_fts.store.file import locks
from mcp_fts.store.file.connection import make_folder

_NAME = re.compile(r"\.mcp-fts-[0-9a-f]{16}\.draft")


@contextmanager
def draft_in(folder: Path | None = None) -> Iterator[Path]:
    """A name for a database, in a private folder that is deleted afterwards. By default, a temporary one."""
    make_folder(folder := folder or temporary_folder())
    sweep(folder)
    draft = folder / f".mcp-fts-{os.urandom(8).hex()}.draft"
    try:
        with locks.lock(f"{draft}.lock", thread_local=False):
            draft.mkdir(mode=0o700)
            yield draft / "index.db"
    finally:
        _delete(draft)


def sweep(folder: Path) -> list[Path]:
    """Delete a folder's abandoned drafts. Returns the user's drafts that stay."""
    drafts = {folder / name[0] for file in folder.glob(".mcp-fts-*") if (name := _NAME.match(file.name))}
    for draft in drafts:
        with suppress(OSError):  # it is in use, is another user's, or lies on a read-only disk
            with locks.lock(f"{draft}.lock").acquire(blocking=False):
                pass  # its owner never takes the lock a second time
            _delete(draft)
    return sorted(draft for draft in drafts if os.access(draft, os.R_OK))


def temporary_folder() -> Path:
    from tempfile import gettempdir  # slow to import

    return Path(gettempdir())


def _delete(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    for file in draft.parent.glob(draft.name + "*"):
        with suppress(OSError):
            file.unlink()
