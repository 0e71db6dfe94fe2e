"""`winmail.dat`, in which Outlook wraps a mail's text and attachments ([MS-OXTNEF])."""

import struct
from collections.abc import Iterator

import compressed_rtf

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import BREAKS_OFF, reading_part
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.source import Source

SIGNATURE = b"\x78\x9f\x3e\x22"

_RECORD = struct.Struct("<BHHI")  # level, id, type, length; the data and a checksum follow
_START, _SHORT_NAME, _DATA, _PROPERTIES, _MAIL_PROPERTIES, _BODY = (
    0x9002,
    0x8010,
    0x800F,
    0x9005,
    0x9003,
    0x800C,
)
# Property ids and types, from [MS-OXPROPS] and [MS-OXCDATA].
_NAMES, _CONTENT = (0x3707, 0x3704, 0x3001), 0x3701
_BODIES = {0x1013: "message.html", 0x1009: "message.rtf", 0x1000: "message.txt"}  # the richest first
_OBJECT, _NARROW, _WIDE, _BINARY, _MULTIPLE = 0x0D, 0x1E, 0x1F, 0x102, 0x1000
_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}  # any other fixed type takes four bytes
_GUID, _FIRST_NAMED = 16, 0x8000
_LEVELS = (b"\1", b"\2")  # of the mail's records and an attachment's

_Records = dict[int, bytes]  # by id


def read(source: Source) -> Iterator[Document]:
    document = Document()
    with reading_part("the rest of the file", document.gaps):
        for name, data in files(source.data()):
            attach(document, name, data, source)
    yield document


def files(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and content, and then raise `Unreadable` if the data breaks off."""
    (mail, *attachments), is_whole = _records(data)
    yield from _files(mail, attachments)
    if not is_whole:
        raise Unreadable(BREAKS_OFF.reason, BREAKS_OFF.detail)


def _files(mail: _Records, attachments: list[_Records]) -> Iterator[tuple[str, bytes]]:
    """Yield the attachments, and the mail's own text as one more file."""
    for records in attachments:
        properties = _properties(records.get(_PROPERTIES, b""))
        names = (
            *map(properties.get, _NAMES),
            records.get(_SHORT_NAME, b"").decode("cp1252", "replace").encode(),
        )
        name = next(filter(None, names), b"attachment").decode(errors="replace").rstrip("\0")
        yield name, properties.get(_CONTENT) or records.get(_DATA, b"")
    properties = _properties(mail.get(_MAIL_PROPERTIES, b""))
    for key, name in _BODIES.items():
        if body := properties.get(key):
            yield name, compressed_rtf.decompress(body) if name.endswith("rtf") else body
            return
    if body := mail.get(_BODY, b"").rstrip(b"\0"):
        yield "message.txt", body


def _records(data: bytes) -> tuple[list[_Records], bool]:
    """Return the records of the mail and then of each attachment, and whether the last one is whole."""
    found: list[_Records] = [{}]
    position = len(SIGNATURE) + 2
    while data.startswith(_LEVELS, position):
        if position + _RECORD.size > len(data):
            return found, False
        level, key, _, length = _RECORD.unpack_from(data, position)
        position += _RECORD.size
        if position + length > len(data) and key in (_PROPERTIES, _MAIL_PROPERTIES):  # these are read whole
            return found, False
        if key == _START:
            found.append({})
        found[0 if level == 1 else -1][key] = data[position : position + length]
        position += length + 2
    # Some servers add a line break. Anything else is the remains of further records.
    return found, position <= len(data) and not data[position:].strip()


def _properties(data: bytes) -> dict[int, bytes]:
    """The first value of each text or binary property. Text comes in UTF-8."""
    found: dict[int, bytes] = {}
    position = 0

    def take(size: int) -> bytes:
        nonlocal position
        if position + size > len(data):
            raise ValueError("its list of properties is cut short")
        start, position = position, position + size + -size % 4
        return data[start : start + size]

    def number() -> int:
        return int.from_bytes(take(4), "little")

    for _ in range(number() if data else 0):
        key, kind = divmod(number(), 1 << 16)
        if key >= _FIRST_NAMED:
            take(_GUID)
            take(number() if number() else 4)
        has_length = (base := kind & ~_MULTIPLE) in (_OBJECT, _NARROW, _WIDE, _BINARY)
        for _ in range(number() if has_length or kind & _MULTIPLE else 1):
            value = take(number() if has_length else _SIZES.get(base, 4))
            if base in (_NARROW, _WIDE):
                value = (
                    value.decode("utf-16-le" if base == _WIDE else "cp1252", "replace").rstrip("\0").encode()
                )
            if has_length:
                found.setdefault(key, value[_GUID:] if base == _OBJECT else value)
    return found
