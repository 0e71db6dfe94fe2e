"""OpenDocument texts, spreadsheets, presentations and drawings. Cells are stored as they are displayed."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document
from mcp_fts.document.builder import Builder
from mcp_fts.extract.faults import locked
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.opendocument import sheets, slides
from mcp_fts.extract.readers.office.opendocument.content import Content, Embedded
from mcp_fts.extract.readers.office.pictures import attach_pictures
from mcp_fts.extract.readers.package import Package, attribute, described
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_FILE_TYPES = {"spreadsheet": "spreadsheet", "presentation": "presentation"}
_UNREAD = Gap(
    Reason.UNSUPPORTED, "It has objects in a place that is not read. Export it as PDF.", "embedded objects"
)


def read(source: Source) -> Iterator[Document]:
    package = Package(source)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise locked()
    document = described(package.xml("meta.xml"))
    mimetype = package.open("mimetype").read(100).decode("latin-1") if "mimetype" in package else ""
    kind = mimetype.strip().rpartition(".")[2].removesuffix("-template")
    document.file_type = _FILE_TYPES.get(kind, "document")
    builder, embedded, common = source.builder(), Embedded(package), package.xml("styles.xml")
    content = Content(source, embedded, is_workbook=kind == "spreadsheet")
    for styles in common.iterfind("{*}styles"):
        content.styles.learn(styles)
    stream = package.open("content.xml")  # the one part that must be there
    if kind == "spreadsheet":
        sheets.read(source, stream, content, builder)
        _add_margins(common, content, builder)
    else:
        content.learn(root := package.xml("content.xml"))
        if root.find("{*}body/*/{*}page") is not None:
            slides.read(root, common, content, builder)
        else:
            blocks = [block for body in root.iterfind("{*}body/*") for block in content.within(body)]
            builder.extend(text.with_captions(blocks))
            document.title = content.opening.title() or document.title
            _add_margins(common, content, builder)
    document.sections = builder.sections()
    objects = Objects(document, source)
    for part in embedded.foreign:
        objects.add(package.open(part).read(), posixpath.basename(part))
    if _has_unread_objects(package):
        document.gaps.append(_UNREAD)
    attach_pictures(document, package, source)
    yield document


def _add_margins(common: Element, content: Content, builder: Builder) -> None:
    for styles in common.iterfind("{*}automatic-styles"):  # their names are also those of the body's
        content.styles.learn(styles)
    for margin in common.iterfind(".//{*}master-page/*"):
        if attribute(margin, "display") != "false":
            builder.margin(text.noted(content.blocks(margin)))


def _has_unread_objects(package: Package) -> bool:
    """Whether there are embedded documents with text that nothing led to."""
    parts = (name for name in package.names() if name.endswith("/content.xml"))
    missed = [package.xml(part) for part in parts if not package.was_read(part)]
    return any("".join(root.itertext()).strip() for root in missed)
