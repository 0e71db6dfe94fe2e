"""Bytes to text, in whatever encoding they were saved."""

import re
from contextlib import suppress
from functools import cache

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

_ENOUGH_TO_DETECT = 200  # bytes. In a few words, umlauts pass for Cyrillic
_HOLE = re.compile(rb"\0{16}(?:\0{4})*+")  # what a crash leaves in a log; whole characters of any width
_COLOURS = re.compile(rb"\x1b\[[0-9;]*[mK]")  # a terminal's codes, as logs keep them
_CONTROLS = bytes([*range(9), *range(14, 26), *range(27, 32)])  # but not Ctrl-Z, which ends old files
_STRAYS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
# The end of „weiß“ in Windows-1252 happens to be a letter of N'Ko in UTF-8.
_STRAYS |= {0x07C0 + offset: "ß" + _STRAYS[0xDC80 + offset] for offset in range(64)}
_STRAY, _USUAL = "\udc80-\udcff\u07c0-\u07ff", "\xa0-\u017f\u2010-\u20ac"
_KINDS = [re.compile(f"[{each}]") for each in (_STRAY, _USUAL, f"^\0-\x7f{_STRAY}{_USUAL}")]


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

    None if those outnumber its true umlauts and quotes, or if it has control codes, as UTF-16 has.
    """
    if len(data.translate(None, _CONTROLS)) < len(data):
        return None
    if b"\xdf" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()
    text = data.decode(errors="surrogateescape")
    strays, usual, unusual = (len(kind.findall(text)) for kind in _KINDS)
    return text.translate(_STRAYS) if usual >= strays + unusual or usual + unusual >= 10 * strays else None


def decoded(data: bytes, charset: str | None) -> str:
    """By the declared encoding, unless it is plainly UTF-8. Latin-1 means Windows' superset of it."""
    if not data.isascii() and (text := as_utf8(data)):
        return text
    with suppress(LookupError, ValueError):
        return data.decode("cp1252" if charset == "iso-8859-1" else charset or "ascii")
    with suppress(ValueError):
        return data.decode()
    return (len(data) >= _ENOUGH_TO_DETECT and as_text(data)) or data.decode("cp1252", "replace")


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
