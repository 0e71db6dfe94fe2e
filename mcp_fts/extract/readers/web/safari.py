"""Safari's web archives: a property list of a page, its frames, and their pictures and scripts."""

import mimetypes
import plistlib
from collections.abc import Iterator
from typing import Any

from mcp_fts.document.blocks import Document
from mcp_fts.extract.clean.decoding import decoded
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.source import Source

_MAIN, _FRAMES = "WebMainResource", "WebSubframeArchives"


def read(source: Source) -> Iterator[Document]:
    archive = plistlib.loads(source.data())
    if _MAIN not in archive:
        raise damaged("it holds no page")
    for page in source.nested(*_file("page", archive[_MAIN])):
        for number, frame in enumerate(_frames(archive, {id(archive)}), 1):
            name, data = _file(f"frame {number}", frame)
            if data:
                attach(page, name, data, source)
        yield page


def _frames(archive: dict[str, Any], seen: set[int]) -> Iterator[dict[str, Any]]:
    for frame in archive.get(_FRAMES, ()):
        if id(frame) not in seen:  # a binary list can hold itself
            seen.add(id(frame))
            yield frame.get(_MAIN, {})
            yield from _frames(frame, seen)


def _file(stem: str, resource: dict[str, Any]) -> tuple[str, bytes]:
    """Safari also archives a text, a picture or a PDF that it shows."""
    data, kind = resource.get("WebResourceData", b""), resource.get("WebResourceMIMEType") or "text/html"
    if not isinstance(data, bytes):
        raise damaged("a page has no content")
    if kind.startswith("text/") or "html" in kind:
        data = decoded(data, str(resource.get("WebResourceTextEncodingName", "")).lower()).encode()
    suffix = ".xhtml" if "xhtml" in kind else mimetypes.MimeTypes().guess_extension(kind)
    return stem + (suffix or ""), data
