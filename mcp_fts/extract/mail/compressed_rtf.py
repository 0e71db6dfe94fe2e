"""Outlook's compression of rich text ([MS-OXRTFCP]): LZ77 over a ring of 4,096 bytes."""

_RING = 4096
_HEADER = 16
# The specification fills the ring with this before the first byte.
_PRELUDE = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor "
    rb"MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    b"\r\n"
    rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)


def decompress(data: bytes) -> bytes:
    if data[8:12] != b"LZFu":  # stored as it is
        return data[_HEADER:]
    text = bytearray(_RING) + _PRELUDE
    start, position = len(text), _HEADER
    while position < len(data):
        flags = data[position]
        position += 1
        for bit in range(8):
            if not flags >> bit & 1:
                text += data[position : position + 1]
                position += 1
                continue
            offset, length = divmod(int.from_bytes(data[position : position + 2]), 16)
            position += 2
            distance = (len(text) - offset) % _RING
            if not distance or position > len(data):
                return bytes(text[start:])
            for _ in range(length + 2):  # one by one, since a run may overlap itself
                text.append(text[-distance])
    return bytes(text[start:])
