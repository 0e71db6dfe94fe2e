"""Bytes to text, in whatever encoding they were saved."""

import re
from functools import cache

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

_HOLE = re.compile(rb"\0{16}(?:\0{4})*+")  # what a crash leaves in a log; whole characters of any width
_COLOURS = re.compile(rb"\x1b\[[0-9;]*[mK]")  # a terminal's codes, as logs keep them
_CONTROLS = bytes([*range(9), *range(14, 32)])
_STRAYS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def as_text(data: bytes) -> str | None:
    """The text, with every line ending in a line feed; None if the bytes are no text."""
    data = _COLOURS.sub(b"", data) if b"\x1b" in data else data
    if (text := as_utf8(data)) is None:
        import chardet

        found = chardet.detect(
            data, include_encodings=_encodings(), max_bytes=len(data), prefer_superset=True
        )
        if found["encoding"] is None:
            return None
        text = data.decode(found["encoding"], "replace")
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def as_utf8(data: bytes) -> str | None:
    """Also with stray bytes of Windows-1252, which would have a detector misread all the other umlauts.

    None if it has more of those than of true UTF-8, or control codes, as binary data and UTF-16 have.
    """
    if len(data.translate(None, _CONTROLS)) < len(data):
        return None
    try:
        return data.decode()
    except UnicodeDecodeError:
        valid = data.decode(errors="ignore")
    strays = len(data) - len(valid.encode())
    is_utf8 = strays <= len(valid) - len(valid.encode("ascii", "ignore"))
    return data.decode(errors="surrogateescape").translate(_STRAYS) if is_utf8 else None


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
