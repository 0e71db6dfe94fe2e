"""Builds Pages, Numbers and Keynote documents. A message is a dict by field, and a list repeats a field."""

import cramjam


def varint(number):
    return bytes([number & 0x7F | 0x80]) + varint(number >> 7) if number > 0x7F else bytes([number])


def message(fields):
    data = b""
    for field, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                data += varint(field << 3) + varint(value)
            else:
                body = message(value) if isinstance(value, dict) else value
                body = body.encode() if isinstance(body, str) else body
                data += varint(field << 3 | 2) + varint(len(body)) + body
    return data


def stream(objects):
    """`objects` has each one's type and message, by identifier."""
    data = b""
    for identifier, (kind, fields) in objects.items():
        header = message({1: identifier, 2: {1: kind, 3: len(body := message(fields))}})
        data += varint(len(header)) + header + body
    return data


def iwa(data):
    blocks = (bytes(cramjam.snappy.compress_raw(data[at : at + 200])) for at in range(0, len(data), 200))
    return b"".join(b"\0" + len(block).to_bytes(3, "little") + block for block in blocks)


def parts(objects):
    return {"Index/Document.iwa": iwa(stream(objects))}


def to(*identifiers):
    return [{1: identifier} for identifier in identifiers]


def runs(targets):
    return {1: [{1: start, 2: to(target) if target else []} for start, target in targets.items()]}


def letter(words):
    return parts({1: (10000, {4: to(2)}), 2: (2001, {3: words})})
