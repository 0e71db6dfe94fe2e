"""The file behind a document: whether it is still the indexed one, and a page of it as a picture."""

import os
import pickle
import stat
import subprocess
import sys

import apsw

from mcp_fts.crawl.disk import access, paths, walk
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.model.catalog import Picture
from mcp_fts.model.search import DocumentInfo
from mcp_fts.store import queries

_SQL = queries.load("research")
_SECONDS = 40  # clients give up after a minute
_PAINTER = "from mcp_fts.research.painter import main; main()"


def seems_changed(connection: apsw.Connection, document: int) -> bool:
    path, size, modified_ns, _ = connection.execute(_SQL["file_state"], (document,)).get
    try:
        status = os.lstat(paths.on_disk(path))
    except OSError:
        return True
    return (status.st_size, walk.modified(status)) != (size, modified_ns)


def picture(document: DocumentInfo, page: int) -> Picture:
    """Drawn by a process of its own, so that a PDF which crashes its library costs only this call."""
    if document.member or document.file_type not in ("pdf", "image"):
        raise InvalidRequest(
            "Only a PDF or image that is a file of its own can be shown. Read its text instead."
        )
    path = paths.on_disk(document.path)
    try:
        status = os.lstat(path)
    except OSError as error:
        raise InvalidRequest(f"{document.path} cannot be reached now ({error.strerror}).") from error
    if obstacle := access.obstacle(path, status):
        raise InvalidRequest(obstacle.detail)
    drawn: tuple[bytes, str] | str | None = None
    if stat.S_ISREG(status.st_mode) and not document.stale:
        drawn = _painted(path, document.content_hash, page)
    if drawn is None:
        raise InvalidRequest(
            f"{document.path} is not as it was indexed, so it is not shown. Reindex it first."
        )
    if isinstance(drawn, str):
        raise InvalidRequest(drawn)
    return Picture(document, page, *drawn)


def _painted(path: str, content_hash: str | None, page: int) -> tuple[bytes, str] | str | None:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _PAINTER],
            input=pickle.dumps((path, content_hash, page)),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.SubprocessError as error:
        raise FtsError("The page could not be drawn: the file is damaged or too complex.") from error
    drawn: tuple[bytes, str] | str | None = pickle.loads(done.stdout)
    return drawn
