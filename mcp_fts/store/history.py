"""Searches and opened documents, in a file of its own: searching writes to no index, and no backup has it."""

import logging
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from mcp_fts.errors import Damaged, StoreError
from mcp_fts.files import real_path
from mcp_fts.model.research_options import described
from mcp_fts.model.search import SearchRequest
from mcp_fts.store import queries
from mcp_fts.store.file.connection import be_patient, connect, make_file, writing

MOST_ENTRIES = 20_000

_SQL = queries.load("history")
_LONGEST = 2000  # characters of a query

log = logging.getLogger(__name__)


def file_of(index: Path) -> Path:
    real = Path(real_path(index))
    return real.with_name(real.name + "-history.db")


def add_search(index: Path, request: SearchRequest, total: int, seconds: float) -> None:
    filters = described(request.filters)[:_LONGEST] or None
    _add(index, query=request.query[:_LONGEST], filters=filters, total=total, seconds=seconds)


def add_opened(index: Path, path: str, member: str | None) -> None:
    _add(index, path=path, member=member)


def entries(index: Path, since: float) -> list[Any]:
    """Newest first."""
    return _run(file_of(index), "entries", (since,))


def erase(index: Path) -> None:
    """Down to the file's bytes. It is emptied and not deleted, as another process may have it open."""
    _run(file_of(index), "erase")


def _add(index: Path, **known: object) -> None:
    entry = dict.fromkeys(("query", "filters", "total", "seconds", "path", "member")) | known
    try:
        with suppress(FileExistsError):
            make_file(file_of(index))
        _run(file_of(index), "add", entry | {"most": MOST_ENTRIES}, patience=0.5)
    except (OSError, StoreError, UnicodeError) as error:  # a search must not fail for its history
        log.warning("The history was not written: %s", error)


def _run(file: Path, statement: str, bindings: Any = None, patience: float = 3) -> list[Any]:
    """A file that is missing holds nothing, and one that is damaged is thrown away."""
    if not file.exists():
        return []
    try:
        with writing(file), closing(connect(file)) as connection:
            be_patient(connection, patience)
            connection.pragma("secure_delete", True)
            connection.pragma("journal_mode", "MEMORY")  # so that no other file ever holds an entry
            connection.pragma("synchronous", "OFF")
            connection.execute(_SQL["create"])
            return connection.execute(_SQL[statement], bindings).fetchall()
    except Damaged:
        file.unlink(missing_ok=True)
        return []
