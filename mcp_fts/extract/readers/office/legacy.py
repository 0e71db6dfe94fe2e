"""DOC and PPT files: office-oxide's text, with what it leaves out taken from their records."""

import struct
import zlib
from dataclasses import replace
from typing import Any

import olefile

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office import oxide
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.slides.ppt import Presentation
from mcp_fts.extract.readers.office.word import doc
from mcp_fts.extract.source import MB, Source

_BROKEN = (struct.error, zlib.error, LookupError, ValueError, OSError, StopIteration, RecursionError)


def text(source: Source, file: "olefile.OleFileIO[Any]") -> Document:
    try:
        wordings = doc.wordings(lambda name: file.openstream(name).read())
    except _BROKEN:
        return _incomplete(oxide.read(source, "doc"))
    document = oxide.read(source, "doc", reword=wordings.take)
    if missed := oxide.lacking(wordings.untaken(), [section.text for section in document.sections]):
        document.sections.append(Section.verbatim(f"\n\n{missed}"))
    return document


def presentation(source: Source, file: "olefile.OleFileIO[Any]") -> Document:
    try:
        records = Presentation(
            *(file.openstream(name).read() for name in ("PowerPoint Document", "Current User"))
        )
        lines = records.lines()
    except _BROKEN:
        return _incomplete(oxide.read(source, "ppt"))
    document = oxide.read(source, "ppt", further=lines)
    for number in records.missing_slides():
        document.gaps.append(replace(damaged("a slide is missing").gap, part=f"slide {number}"))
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
