"""Bytes to text, in whatever encoding they were saved."""

import re
from functools import cache

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

_HOLE = re.compile(rb"\0{16}(?:\0{4})*+")  # what a crash leaves in a log; whole characters of any width
_COLOURS = re.compile(rb"\x1b\[[0-9;]*[mK]")  # a terminal's codes, as logs keep them


def as_text(data: bytes) -> str | None:
    """The text, with every line ending in a line feed; None if the bytes are no text."""
    import chardet

    data = _COLOURS.sub(b"", data)
    found = chardet.detect(
        data, include_encodings=_encodings(), max_bytes=len(data) or 1, prefer_superset=True
    )
    encoding = found["encoding"]
    if encoding is None:
        return None
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes) -> str:
    text = as_text((b"\0" in data and _HOLE.sub(b"", data)) or data)
    if text is None:
        raise Unreadable(Reason.DAMAGED, "It holds binary data instead of text. Save it again as text.")
    return text


@cache
def _encodings() -> list[str]:
    """Today's, and those of Excel's CSV for Macintosh and MS-DOS. More would misread short German text."""
    from chardet import EncodingEra
    from chardet.registry import REGISTRY

    modern = [known.name for known in REGISTRY.values() if known.era & EncodingEra.MODERN_WEB]
    return [*modern, "mac-roman", "cp850"]
