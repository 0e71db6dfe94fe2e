"""A page of an indexed file as a picture."""

import os
import re
import stat
from dataclasses import replace
from typing import Any

from mcp_fts.config import Settings
from mcp_fts.crawl.disk import access, paths
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pool import run_once
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.model.catalog import Excerpt, Picture
from mcp_fts.model.search import DocumentInfo
from mcp_fts.model.source import BoxedPage

_SECONDS = 40  # clients give up after a minute
_NO_PICTURE = "Only a PDF or image that is a file of its own can be shown. Read its text instead."


def has_picture(document: DocumentInfo) -> bool:
    return not document.member and document.file_type in ("pdf", "image")


def picture(settings: Settings, start: Excerpt, page: str, *, by_chunk: bool) -> Picture:
    """A page of the excerpt's document; by default the first or, if `by_chunk`, the excerpt's own."""
    if not (document := start.document) or not has_picture(document):
        raise InvalidRequest(_NO_PICTURE)
    if page and not re.fullmatch(r"\s*[0-9]{1,9}\s*", page):
        raise InvalidRequest("A picture shows one page. Give its number as `pages`, counted from 1.")
    number = int(page) if page else (start.pieces[0].page if start.pieces and by_chunk else None) or 1
    task = protocol.Draw(paths.on_disk(document.path), document.content_hash, number)
    return Picture(document, number, *_drawn(settings, document, task))


def boxed_page(
    settings: Settings, document: DocumentInfo, page: int, text: str, parts: tuple[tuple[int, int], ...]
) -> BoxedPage:
    """Return a page's picture, with boxes around these parts of its indexed text."""
    if not has_picture(document):
        raise InvalidRequest(_NO_PICTURE)
    task = protocol.DrawBoxed(paths.on_disk(document.path), document.content_hash, page, text, parts)
    drawn: BoxedPage = _drawn(settings, document, task)
    return drawn


def _drawn(settings: Settings, document: DocumentInfo, task: protocol.Draw) -> Any:
    """Return a worker's answer. A PDF which crashes its library thus costs only this call."""
    try:
        status = os.lstat(task.path)
    except OSError as error:
        raise InvalidRequest(f"{document.path} cannot be reached now ({error.strerror}).") from error
    if obstacle := access.obstacle(task.path, status):
        raise InvalidRequest(obstacle.detail)
    drawn = None
    if stat.S_ISREG(status.st_mode) and not document.stale:
        drawn = run_once(replace(settings, max_read_seconds=_SECONDS), task)
    if drawn is None:
        raise InvalidRequest(
            f"{document.path} is not as it was indexed, so it is not shown. Reindex it first."
        )
    if isinstance(drawn, protocol.Lost):
        raise FtsError("The page could not be drawn: the file is damaged or too complex.")
    if isinstance(drawn, Exception):
        raise drawn
    return drawn
