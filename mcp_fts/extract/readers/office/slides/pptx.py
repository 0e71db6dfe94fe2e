"""PPTX presentations: each slide with its notes page and comments, then what their masters show."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office import drawing
from mcp_fts.extract.readers.package import Package, attribute, tag, texts
from mcp_fts.extract.sections import Flow
from mcp_fts.extract.source import Source

_TITLES = ("title", "ctrTitle")
_MARGINS = ("hdr", "ftr")
_MASTERS = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")


def read(source: Source, package: Package, main: str) -> Document:
    document, flow = package.described(), Flow(source)
    package.open(main)  # the one part that must be there
    links = package.links(main)
    _masters(package, main, flow, "handoutMaster")
    for number, entry in enumerate(package.xml(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        part = next((links[key][1] for name, key in entry.items() if "}" in name and key in links), "")
        if not package.has_content(part):
            document.gaps.append(replace(damaged("a slide is missing").gap, part=f"slide {number}"))
            continue
        shapes = list(_shapes(package, part))
        flow.page(number, next((text for role, text in shapes if role in _TITLES), ""))
        for _, text in sorted(shapes, key=lambda shape: shape[0] not in _TITLES):
            flow.paragraph(text)
        for kind, target in package.links(part).values():
            if kind == "notesSlide":
                for role, text in _shapes(package, target):
                    (flow.margin if role in (*_MARGINS, "dt") else flow.paragraph)(text)
                _masters(package, target, flow, "notesMaster")
            elif kind == "comments":
                root = package.xml(target)
                for text in (*texts(root, "text"), *drawing.blocks(package, target, root)):
                    flow.paragraph(text)
        _masters(package, part, flow, *_MASTERS)
    document.file_type, document.sections = "presentation", flow.sections()
    document.title = document.title or next((s.heading[0] for s in document.sections[:1] if s.heading), "")
    return document


def _masters(package: Package, part: str, flow: Flow, *kinds: str) -> None:
    for kind, target in package.links(part).values():
        if kind in kinds and target in package and not package.was_read(target):
            for role, text in _shapes(package, target):
                if role in ("", *_MARGINS):  # the other placeholders only prompt: "Click to edit the title"
                    flow.margin(text)
            _masters(package, target, flow, "slideMaster")


def _shapes(package: Package, part: str) -> Iterator[tuple[str, str]]:
    """Each text of a page, with the kind of placeholder that it fills, if any."""

    def within(group: Element) -> Iterator[tuple[str, str]]:
        for shape in drawing.children(group):
            if tag(shape) in ("grpSp", "AlternateContent"):
                yield from within(shape)
            else:
                holder = shape.find("*/{*}nvPr/{*}ph")
                role = "" if holder is None else attribute(holder, "type") or "body"
                for child in shape:  # a shape's description is not the title that it holds
                    kind = "" if role in _TITLES and tag(child) != "txBody" else role
                    yield from ((kind, text) for text in drawing.blocks(package, part, child))

    for tree in package.xml(part).iterfind("{*}cSld/{*}spTree"):
        yield from within(tree)
