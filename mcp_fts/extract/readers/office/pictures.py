"""Pictures of print in an Office or OpenDocument package."""

import io
import posixpath
import re

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.ocr import inset
from mcp_fts.extract.readers.package import Package, attribute, resolve
from mcp_fts.extract.source import Source

_PICTURE = re.compile(r"(?:(?:^|/)media|^Pictures)/[^/]+\.(?:png|jpe?g|tiff?|bmp|gif|webp|heic)$", re.I)
_STATIONERY = re.compile(r"/(?:header|footer|slideMaster|slideLayout|notesMaster|theme)\d*\.xml$")


def attach_pictures(document: Document, package: Package, source: Source) -> None:
    """Attach the pictures that show print. A document without text may wrap scans, so then all count."""
    if not (parts := list(filter(_PICTURE.search, package.names()))):
        return
    own = (section for section in document.sections if not section.attachment)
    in_manual = sum(section.size for section in own) > inset.MANUAL_CHARACTERS
    has_text = any(section.text.strip() for section in document.sections)
    logos = _logos(package) if has_text else set()
    for part in parts:
        source.heartbeat()
        if part not in logos:
            data = package.open(part).read()
            if not has_text or _shows_print(data, in_manual=in_manual):
                attach(document, posixpath.basename(part), data, source)


def _logos(package: Package) -> set[str]:
    """Return the pictures of headers, footers and master pages."""
    holders = filter(_STATIONERY.search, package.names())
    linked = {part for holder in holders for _, part in package.links(holder).values()}
    return linked | {resolve("", attribute(element, "href")) for element in package.xml("styles.xml").iter()}


def _shows_print(data: bytes, *, in_manual: bool) -> bool:
    from mcp_fts.extract.readers.ocr import image  # most documents need no Pillow

    try:
        with parsing():
            picture = image.opened(io.BytesIO(data))
            if not inset.may_be_print(image.upright_size(picture), in_manual=in_manual):
                return False
            return inset.shows_print(image.preview(picture), in_manual=in_manual)
    except Unreadable:
        return True  # its reader will say what is wrong with it
