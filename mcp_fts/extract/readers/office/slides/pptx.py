"""PPTX presentations: each slide with its notes page and comments, then what their masters show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Aside, Block, Document, Paragraph
from mcp_fts.document.inline import Run
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office import drawing, text
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen, begin_slide
from mcp_fts.extract.readers.package import Package, attribute, tag
from mcp_fts.extract.source import Source

_TITLES = ("title", "ctrTitle")
_MARGINS = ("hdr", "ftr")
_MASTERS = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")
_ON_MASTER = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}  # the kinds of placeholder that it has


def read(source: Source, package: Package, main: str) -> Document:
    document, reader = package.described(), _Reader(source, package, main)
    package.open(main)  # the one part that must be there
    links = package.links(main)
    reader.masters(main, "handoutMaster")
    for number, entry in enumerate(package.xml(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        part = next((links[key][1] for name, key in entry.items() if "}" in name and key in links), "")
        if package.has_content(part):
            reader.slide(number, part)
        else:
            document.gaps.append(replace(damaged("a slide is missing").gap, part=f"slide {number}"))
    document.file_type, document.sections = "presentation", reader.builder.sections()
    document.title = document.title or next((s.heading[0] for s in document.sections[:1] if s.heading), "")
    return document


class _Reader:
    def __init__(self, source: Source, package: Package, main: str) -> None:
        self.builder = source.builder()
        self._package = package
        self._template = cache(package.xml)
        self._shown_masters: set[str] = set()
        lists = (package.xml(package.linked(main, kind)) for kind in ("commentAuthors", "authors"))
        self._authors = {it.get("id"): it.get("name", "") for authors in lists for it in authors}

    def slide(self, number: int, part: str) -> None:
        root, title = self._package.xml(part), list[Run]()
        for kind, shape in _shapes(root):
            body = shape.find("{*}txBody")
            if kind in _TITLES and body is not None and not title:
                title = drawing.runs(body.iterfind("{*}p"), self._package.addresses(part))
                shape.remove(body)
        begin_slide(self.builder, number, title, is_hidden=root.get("show") in ("0", "false"))
        for tree in root.iterfind("{*}cSld/{*}spTree"):
            self.builder.extend(as_seen(self._placed(part, tree)))
        for kind, target in self._package.links(part).values():
            if kind == "notesSlide":
                self._notes(target)
            elif kind == "comments":
                self.builder.extend(self._comments(target))
        self.masters(part, *_MASTERS)

    def masters(self, part: str, *kinds: str) -> None:
        """Add the text of the layouts and masters of these kinds that a part is based on."""
        for kind, target in self._package.links(part).values():
            if kind in kinds and target not in self._shown_masters:
                self._shown_masters.add(target)
                for role, shape in _shapes(self._template(target)):
                    if role in ("", *_MARGINS):  # the others only prompt: "Click to edit the title"
                        self._add_margin(target, shape)
                self.masters(target, "slideMaster")

    def _add_margin(self, part: str, shape: Element) -> None:
        for block in drawing.blocks(self._package, part, shape):
            self.builder.margin([block])

    def _notes(self, part: str) -> None:
        notes: list[Block] = []
        for kind, shape in _shapes(self._package.xml(part)):
            if kind in (*_MARGINS, "dt"):
                self._add_margin(part, shape)
            else:
                notes += drawing.blocks(self._package, part, shape)
        self.builder.add(Aside("speaker note", notes))
        self.masters(part, "notesMaster")

    def _comments(self, part: str) -> Iterator[Aside]:
        """Yield the comments and their replies. The older kind has plain text."""
        for comment in self._package.xml(part).iter():
            if tag(comment) in ("cm", "reply"):
                bodies = comment.iterfind("{*}txBody")
                blocks = [block for body in bodies for block in drawing.blocks(self._package, part, body)]
                author = self._authors.get(comment.get("authorId"), "")
                yield text.comment([Paragraph(comment.findtext("{*}text", "")), *blocks], author)

    def _placed(self, part: str, group: Element) -> Iterator[Shape]:
        """Yield the shapes of a slide or group. A group is seen as one, and has an order of its own."""
        for shape in drawing.children(group):
            if tag(shape) == "AlternateContent":
                yield from self._placed(part, shape)
                continue
            is_group = tag(shape) == "grpSp"
            blocks = (
                as_seen(self._placed(part, shape)) if is_group else drawing.blocks(self._package, part, shape)
            )
            has_text = tag(shape) == "graphicFrame" or any(it.text for it in shape.iterfind(".//{*}t"))
            yield Shape(list(blocks), self._box(part, shape) if has_text else None)

    def _box(self, part: str, shape: Element) -> Box | None:
        """Return where a shape is. A placeholder that was not moved is where its layout or master has it."""
        if (box := _own_box(shape)) or (holder := _holder(shape)) is None:
            return box
        layout, kind = self._package.linked(part, "slideLayout"), holder.get("type", "obj")
        for each_kind, each in _shapes(self._template(layout)):
            if (its := _holder(each)) is not None and its.get("idx", "0") == holder.get("idx", "0"):
                box, kind = box or _own_box(each), each_kind
        master = self._template(self._package.linked(layout, "slideMaster"))
        inherited = (_own_box(each) for its, each in _shapes(master) if its == _ON_MASTER.get(kind, kind))
        return box or next(inherited, None)


def _shapes(page: Element) -> Iterator[tuple[str, Element]]:
    """Yield each shape of a page, with the kind of placeholder that it fills, if any."""

    def within(group: Element) -> Iterator[tuple[str, Element]]:
        for shape in drawing.children(group):
            if tag(shape) in ("grpSp", "AlternateContent"):
                yield from within(shape)
            else:
                holder = _holder(shape)
                yield "" if holder is None else attribute(holder, "type") or "body", shape

    for tree in page.iterfind("{*}cSld/{*}spTree"):
        yield from within(tree)


def _holder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _own_box(shape: Element) -> Box | None:
    for frame in (*shape.findall("{*}xfrm"), *shape.findall("*/{*}xfrm")):
        corner, size = frame.find("{*}off"), frame.find("{*}ext")
        if corner is not None and size is not None:
            return Box(
                *(whole(it) for it in (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy")))
            )
    return None
