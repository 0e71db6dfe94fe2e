"""DOC and PPT files. office-oxide reads those whose records are too old or too damaged to follow."""

import struct
import zlib
from typing import Any

import olefile

from mcp_fts.document.blocks import Document
from mcp_fts.extract.readers.office import oxide
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.ole.properties import described
from mcp_fts.extract.readers.office.slides import ppt
from mcp_fts.extract.readers.office.slides.presentation import Presentation
from mcp_fts.extract.readers.office.word import binary, doc
from mcp_fts.extract.source import MB, Source

_BROKEN = (struct.error, zlib.error, LookupError, ValueError, OSError, StopIteration, RecursionError)
_WORD_97 = 0xC1
_IS_ENCRYPTED, _HAS_SECOND_TABLE = 0x100, 0x200


def text(source: Source, file: "olefile.OleFileIO[Any]") -> Document:
    try:
        main = file.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", main)
        if version >= _WORD_97 and not flags & _IS_ENCRYPTED:
            table = file.openstream("1Table" if flags & _HAS_SECOND_TABLE else "0Table").read()
            data = file.openstream("Data").read() if file.exists("Data") else b""
            return doc.read(source, binary.File(main, table, data), described(file))
    except _BROKEN:
        return _incomplete(oxide.read(source, "doc"))
    return oxide.read(source, "doc")


def presentation(source: Source, file: "olefile.OleFileIO[Any]") -> Document:
    try:
        records = Presentation(
            *(file.openstream(name).read() for name in ("PowerPoint Document", "Current User"))
        )
        document = ppt.read(source, records, described(file))
    except _BROKEN:
        return _incomplete(oxide.read(source, "ppt"))
    if document.gaps and not any(section.page for section in document.sections):  # no slide could be found
        document.sections = oxide.read(source, "ppt").sections
    objects = Objects(document, source)
    try:
        for data in records.objects(source.settings.max_file_mb * MB + 1):
            objects.add(data)
    except _BROKEN:
        return _incomplete(document)
    return document


def _incomplete(document: Document) -> Document:
    if oxide.INCOMPLETE not in document.gaps:
        document.gaps.append(oxide.INCOMPLETE)
    return document
