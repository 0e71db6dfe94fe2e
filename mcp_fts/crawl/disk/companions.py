"""Reads the second file that a reader may look at, under the rules that hold for any file."""

import os
import stat
from functools import lru_cache

from mcp_fts.config import Settings
from mcp_fts.crawl.disk import access
from mcp_fts.extract.source import MB
from mcp_fts.files import open_unheld


def content(path: str | None, settings: Settings) -> bytes | None:
    """Return a file's bytes, or None if it is missing, a link, only in the cloud or too large."""
    if path is None:
        return None
    try:
        status = os.lstat(path)
        is_plain = stat.S_ISREG(status.st_mode) and not access.obstacle(path, status)
        if is_plain and status.st_size <= settings.max_text_mb * MB:
            return _read(path, status.st_mtime_ns, status.st_size)
    except OSError:  # which is reported where it is read for itself
        pass
    return None


@lru_cache(1)  # thousands of files have the same companion
def _read(path: str, modified_ns: int, size: int) -> bytes:
    with open_unheld(path) as stream:
        return stream.read(size)
