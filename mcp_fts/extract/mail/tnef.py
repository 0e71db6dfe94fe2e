"""The files inside `winmail.dat`, in which Outlook wraps a mail's attachments ([MS-OXTNEF])."""

import re
import struct

import compressed_rtf

SIGNATURE = b"\x78\x9f\x3e\x22"

_RECORD = struct.Struct("<BHHI")  # level, id, type, length; the data and a checksum follow
_START, _SHORT_NAME, _DATA, _PROPERTIES, _MAIL_PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005, 0x9003
# Among the properties: the type and id of the one wanted, a count of one, and its length.
_LONG_NAME = re.compile(rb"([\x1e\x1f])\0\x07\x37\x01\0\0\0(....)", re.S)
_RICH_TEXT = re.compile(rb"\x02\x01\x09\x10\x01\0\0\0(....)", re.S)


def files(data: bytes) -> list[tuple[str, bytes]]:
    """Each file's name and content. The mail's own rich text counts as one."""
    attachments: list[dict[int, bytes]] = [{}]
    position = len(SIGNATURE) + 2
    while position + _RECORD.size <= len(data):
        _, key, _, length = _RECORD.unpack_from(data, position)
        position += _RECORD.size
        if key == _START:
            attachments.append({})
        attachments[-1][key] = data[position : position + length]
        position += length + 2
    found = [(_name(records), records[_DATA]) for records in attachments if _DATA in records]
    if rich_text := _RICH_TEXT.search(attachments[0].get(_MAIL_PROPERTIES, b"")):
        found.append(("message.rtf", compressed_rtf.decompress(_value(rich_text))))
    return found


def _name(records: dict[int, bytes]) -> str:
    if long := _LONG_NAME.search(records.get(_PROPERTIES, b"")):
        return _value(long).decode("utf-16-le" if long[1] == b"\x1f" else "cp1252", "replace").rstrip("\0")
    return records.get(_SHORT_NAME, b"").decode("cp1252", "replace").rstrip("\0") or "attachment"


def _value(found: re.Match[bytes]) -> bytes:
    return found.string[found.end() : found.end() + int.from_bytes(found.groups()[-1], "little")]
