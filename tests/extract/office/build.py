"""Builds small Office files."""

import io
import itertools
import struct

import olefile

from tests.extract.containers import RELATION, relations, saved, unzipped, zipped

SPACES = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATION}"'
LINK = (
    f'<Relationship Id="web" Type="{RELATION}/hyperlink" '
    'Target="https://example.org/a" TargetMode="External"/>'
)


def run(words, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{words}</w:t></w:r>"


def docx(body, *, numbering="", styles="", links=(), parts=None):
    related = relations(("numbering", "numbering.xml"), ("styles", "styles.xml"), *links)
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(("officeDocument", "word/document.xml")),
            "word/_rels/document.xml.rels": related.replace("</", LINK + "</"),
            "word/document.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {SPACES}>{numbering}</w:numbering>",
            "word/styles.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
            **(parts or {}),
        }
    )


def streams(name):
    file = olefile.OleFileIO(io.BytesIO(saved(name)))
    return {path[0]: file.openstream(path).read() for path in file.listdir()}


def replaced(name, part, old, new):
    parts = unzipped(saved(name))
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def record(kind, body=b"", flags=0):
    """A record of a PPT file. One with the flags 15 holds others."""
    return struct.pack("<HHI", flags, kind, len(body)) + body


def edited(*stored):
    """The two streams of a PPT file that has these records under the keys 1, 2 and so on."""
    *offsets, directory = itertools.accumulate(map(len, stored), initial=0)
    stream = b"".join(stored) + record(
        6002, struct.pack(f"<{len(stored) + 1}I", len(stored) << 20 | 1, *offsets)
    )
    return stream + record(4085, struct.pack("<8x3I", 0, directory, 1)), struct.pack("<16xI", len(stream))


def records(*pairs):
    kinds = (bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) for kind, _ in pairs)
    return b"".join(kind + bytes([len(body)]) + body for kind, (_, body) in zip(kinds, pairs, strict=True))


def wide(words):
    return struct.pack("<I", len(words)) + words.encode("utf-16-le")


def xlsb(*more, state=0):
    """A workbook of one row, after which its sheet has `more` records. The third format is struck."""

    cells = [
        (7, bytes(12)),
        (5, struct.pack("<IId", 2, 1, 45352)),
        (2, struct.pack("<3I", 3, 0, 12 << 2 | 2)),
    ]
    formats = [
        (44, b"\xa4\0" + wide(r"dd\.mm\.yyyy")),
        (43, bytes(8)),
        (43, b"\0\0\x08" + bytes(5)),
        (617, b""),
        (47, bytes(16)),
        (47, b"\0\0\xa4" + bytes(13)),
        (47, bytes(4) + b"\1" + bytes(11)),
    ]
    links = ("worksheet", "sheet.bin"), ("styles", "styles.bin"), ("sharedStrings", "strings.bin")
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(("officeDocument", "xl/workbook.bin")),
            "xl/_rels/workbook.bin.rels": relations(*links),
            "xl/workbook.bin": records((156, struct.pack("<II", state, 0) + wide("r0") + wide("Kosten"))),
            "xl/sheet.bin": records((0, bytes(17)), *cells, *more),
            "xl/styles.bin": records(*formats),
            "xl/strings.bin": records((19, b"\0" + wide("Miete"))),
        }
    )


def counted(data):
    return struct.pack("<I", len(data)) + data


def packaged(name, data):
    """A file as Windows' Packager wraps it."""
    path = b"C:\\Akten\\" + name.encode("cp1252") + b"\0"
    return b"\2\0label\0" + path + b"\0\0\3\0" + counted(path) + counted(data)


def rtf_object(program, native):
    stored = struct.pack("<II", 0x501, 2) + counted(program + b"\0") + bytes(8) + counted(native)
    return rb"{\rtf1 Anbei{\object\objemb{\*\objdata " + stored.hex("\n", 40).encode() + b"}}}"
