"""A page of an indexed file as a picture."""

import os
import re
import stat
from dataclasses import replace

from mcp_fts.config import Settings
from mcp_fts.crawl.disk import access, paths
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pool import run_once
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.model.catalog import Excerpt, Picture

_SECONDS = 40  # clients give up after a minute


def picture(settings: Settings, start: Excerpt, page: str, *, by_chunk: bool) -> Picture:
    """A page of the excerpt's document; by default the first or, if `by_chunk`, the excerpt's own.

    A worker draws it, so that a PDF which crashes its library costs only this call.
    """
    if not (document := start.document) or document.member or document.file_type not in ("pdf", "image"):
        raise InvalidRequest(
            "Only a PDF or image that is a file of its own can be shown. Read its text instead."
        )
    if page and not re.fullmatch(r"\s*[0-9]{1,9}\s*", page):
        raise InvalidRequest("A picture shows one page. Give its number as `pages`, counted from 1.")
    number = int(page) if page else (start.pieces[0].page if start.pieces and by_chunk else None) or 1
    try:
        status = os.lstat(path := paths.on_disk(document.path))
    except OSError as error:
        raise InvalidRequest(f"{document.path} cannot be reached now ({error.strerror}).") from error
    if obstacle := access.obstacle(path, status):
        raise InvalidRequest(obstacle.detail)
    drawn = None
    if stat.S_ISREG(status.st_mode) and not document.stale:
        drawn = run_once(
            replace(settings, max_read_seconds=_SECONDS), protocol.Draw(path, document.content_hash, number)
        )
    if drawn is None:
        raise InvalidRequest(
            f"{document.path} is not as it was indexed, so it is not shown. Reindex it first."
        )
    if isinstance(drawn, protocol.Lost):
        raise FtsError("The page could not be drawn: the file is damaged or too complex.")
    if isinstance(drawn, Exception):
        raise drawn
    return Picture(document, number, *drawn)
