"""Word, Excel and PowerPoint files, old and new, told apart by their content."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

import olefile

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.containers.compound_file import CompoundFile
from mcp_fts.extract.faults import BREAKS_OFF, damaged, locked
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.office import legacy, oxide, parts
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.pictures import attach_pictures
from mcp_fts.extract.readers.office.slides import pptx
from mcp_fts.extract.readers.office.word import docx
from mcp_fts.extract.readers.package import Package
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason

# What the programs write when nobody gave a title.
_NO_TITLE = re.compile(r"(?:powerpoint[ -]pr(?:e|ä)sentation|(?:slide|folie) 1|no slide title)", re.I)
_BARE_WORKSHEET = re.compile(rb"\x09[\0\2\4\x08]")  # Excel 2 to 4 wrote no container
# Word 1 and 2, Word for DOS and Write, Word for the Mac, WordPerfect, Lotus 1-2-3 and Works.
_ANCIENT = re.compile(rb"[\x9b\xdb]\xa5|[12]\xbe\0\0|\xfe[27]\0|\xffWPC|[\0\xff]\0[\2\x1a]\0[\0-\6][\4\x10]")


def read(source: Source) -> Iterator[Document]:
    head = source.stream.read(8)
    document = _modern(source) if head.startswith(b"PK") else _legacy(source, head)
    if _NO_TITLE.fullmatch(document.title):
        document.title = ""
    yield document


def _modern(source: Source) -> Document:
    package = Package(source)
    usual = (name for name in ("word/document.xml", "ppt/presentation.xml") if name in package)
    main = package.linked("", "officeDocument") or next(usual, "")
    if main.lower().endswith(".bin"):
        from mcp_fts.extract.readers.office.sheets import xlsb

        document = xlsb.read(source, package)
    elif "workbook" in main.lower() or main.lower().startswith("xl/"):
        from mcp_fts.extract.readers.office.sheets import xlsx

        document = xlsx.read(source, package)
    else:
        is_slides = "presentation" in main.lower()
        try:
            document = (pptx if is_slides else docx).read(source, package, main)
        except (ParseError, RecursionError):  # office-oxide forgives more than expat, but reads less
            document = oxide.read(source, "pptx" if is_slides else "docx")
            document.gaps = [oxide.INCOMPLETE]
    for part in parts.chunks(package):
        attach(document, posixpath.basename(part), package.open(part).read(), source)
    objects = Objects(document, source)
    for part in parts.embedded(package):
        objects.add(package.open(part).read() if part in package else b"", posixpath.basename(part))
    if oxide.INCOMPLETE not in document.gaps:
        document.gaps += parts.missing(package) + parts.unread(package)
    attach_pictures(document, package, source)
    return document


def _legacy(source: Source, head: bytes) -> Document:
    if _BARE_WORKSHEET.match(head):
        return _workbook(source)
    if _ANCIENT.match(head):
        raise _other_program()
    if head != olefile.MAGIC:
        raise damaged("it holds no Word, Excel or PowerPoint document")
    file = CompoundFile(source.stream)
    streams = {path[0].lower() for path in file.listdir()}
    if streams & {"encryptedpackage", "encryptedsummary"}:
        raise locked()
    if "worddocument" in streams:
        document = legacy.text(source, file)
    elif "powerpoint document" in streams:
        document = legacy.presentation(source, file)
    elif streams & {"workbook", "book"}:
        document = _workbook(source)
    elif any(name >= " " for name in streams) and file.is_whole():  # more than OLE's own
        raise _other_program()
    else:
        raise damaged("it holds no Word, Excel or PowerPoint document")
    Objects(document, source).add_folders(file)
    if oxide.INCOMPLETE not in document.gaps and not file.is_whole():
        document.gaps.append(BREAKS_OFF)
    return document


def _workbook(source: Source) -> Document:
    from mcp_fts.extract.readers.office.sheets import xls

    return xls.read(source)


def _other_program() -> Unreadable:
    advice = "It is from a very old version, or another program. Open it and save it in a current format."
    return Unreadable(Reason.UNSUPPORTED, advice)
