"""Word, Excel and PowerPoint files, old and new, told apart by their content."""

import posixpath
import re
from collections.abc import Iterator

import olefile

from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import damaged, locked
from mcp_fts.extract.nested.attachments import attach
from mcp_fts.extract.nested.pictures import attach_pictures
from mcp_fts.extract.office import title, word_powerpoint
from mcp_fts.extract.package import Package
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Reason

# What the programs write when nobody gave a title.
_NO_TITLE = re.compile(r"(?:powerpoint[ -]pr(?:e|ä)sentation|(?:slide|folie) 1|no slide title)", re.I)
_BARE_WORKSHEET = re.compile(rb"\x09[\0\2\4\x08]")  # Excel 2 to 4 wrote no container


def read(source: Source) -> Iterator[Document]:
    head = source.stream.read(8)
    document = _modern(source) if head.startswith(b"PK") else _legacy(source, head)
    if _NO_TITLE.fullmatch(document.title):
        document.title = ""
    yield document


def _modern(source: Source) -> Document:
    package = Package(source)
    main = package.linked("", "officeDocument").lower()
    if main.endswith(".bin"):
        raise Unreadable(Reason.UNSUPPORTED, "It is a binary workbook (XLSB). Open it and save it as XLSX.")
    if "workbook" in main or main.startswith("xl/"):
        from mcp_fts.extract.office import xlsx

        document = xlsx.read(source, package)
    elif "presentation" in main:
        document = word_powerpoint.read(source, "pptx")
    else:
        document = word_powerpoint.read(source, "docx")
        document.title = title.of_docx(package, main) or document.title
    for part in _embedded(package):
        attach(document, posixpath.basename(part), package.open(part).read(), source)
    attach_pictures(document, package, source)
    return document


def _embedded(package: Package) -> list[str]:
    """Office files placed in this one, such as a workbook in a letter. A chart's own data is no such file."""
    holders = (name for name in package.names() if name.endswith(".xml") and "/charts/" not in name)
    links = (link for holder in holders for link in package.links(holder).values())
    return sorted({part for kind, part in links if kind == "package" and part in package})


def _legacy(source: Source, head: bytes) -> Document:
    if head == olefile.MAGIC:
        streams = {path[0].lower() for path in olefile.OleFileIO(source.stream).listdir()}
    else:
        streams = {"book"} if _BARE_WORKSHEET.match(head) else set()
    if streams & {"encryptedpackage", "encryptedsummary"}:
        raise locked()
    if "worddocument" in streams:
        return word_powerpoint.read(source, "doc")
    if "powerpoint document" in streams:
        return word_powerpoint.read(source, "ppt")
    if streams & {"workbook", "book"}:
        from mcp_fts.extract.office import xls

        return xls.read(source)
    raise damaged("it holds no Word, Excel or PowerPoint document")
