"""OpenDocument texts, spreadsheets, presentations and drawings. Cells are stored as they are displayed."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import linked, raised
from mcp_fts.extract.faults import locked
from mcp_fts.extract.readers.office import title
from mcp_fts.extract.readers.office.numbering import numbered
from mcp_fts.extract.readers.office.ole.objects import Objects
from mcp_fts.extract.readers.office.opendocument.styles import Styles
from mcp_fts.extract.readers.office.pictures import attach_pictures
from mcp_fts.extract.readers.package import Package, attribute, described, resolve, tag
from mcp_fts.extract.sections import MOST_EMPTY_CELLS, Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FILE_TYPES = {"spreadsheet": "spreadsheet", "presentation": "presentation"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_ASIDES = frozenset(
    {"note", "annotation", "frame", "custom-shape", "g", "rect", "ellipse", "line", "ruby-text"}
)
_UNSEEN = frozenset(
    {"tracked-changes", "note-citation", "binary-data", "number", "script", "page-number", "page-count"}
)
_MOST_REPEATS = 20  # a file may say "this row a million times"; past this, the text says so too


def read(source: Source) -> Iterator[Document]:
    package = Package(source)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise locked()
    document = described(package.xml("meta.xml"))
    mimetype = package.open("mimetype").read(100).decode("latin-1") if "mimetype" in package else ""
    kind = mimetype.strip().rpartition(".")[2].removesuffix("-template")
    document.file_type = _FILE_TYPES.get(kind, "document")
    reader = _Reader(source, package)
    if kind == "spreadsheet":
        reader.sheets()
    else:
        reader.body()
    document.title = reader.title or document.title
    document.sections = reader.flow.sections()
    objects = Objects(document, source)
    for part in reader.foreign:
        objects.add(package.open(part).read(), posixpath.basename(part))
    document.gaps += reader.unread()
    attach_pictures(document, package, source)
    yield document


class _Reader:
    def __init__(self, source: Source, package: Package) -> None:
        self.package = package
        self.flow = Flow(source)
        self.title = ""
        self.objects: set[str] = set()  # read once each, even if one holds itself
        self.foreign: dict[str, None] = {}  # the parts that hold other programs' objects
        self.labels: dict[Element, str] = {}
        self.styles = Styles()
        self.common = package.xml("styles.xml")
        self.masters = self.common.findall(".//{*}master-page")
        for styles in self.common.iterfind("{*}styles"):
            self.styles.learn(styles)

    def unread(self) -> list[Gap]:
        """Embedded documents with text that nothing led to."""
        parts = (name for name in self.package.names() if name.endswith("/content.xml"))
        missed = [self.package.xml(part) for part in parts if not self.package.was_read(part)]
        if not any("".join(root.itertext()).strip() for root in missed):
            return []
        return [
            Gap(
                Reason.UNSUPPORTED,
                "It has objects in a place that is not read. Export it as PDF.",
                "embedded objects",
            )
        ]

    def sheets(self) -> None:
        """Row by row, since a sheet's whole tree would be many times the size of its text."""
        number = depth = 0
        for event, element in iterparse(self.package.open("content.xml"), ("start", "end")):
            if element.tag == _TABLE + "table":
                depth += 1 if event == "start" else -1
                if event == "start" and depth == 1:
                    number += 1
                    self.flow.page(number, attribute(element, "name"))
            elif event == "end" and element.tag.endswith("}automatic-styles"):
                self.styles.learn(element)
            elif event == "end" and depth == 1 and element.tag in (_TABLE + "table-row", _TABLE + "shapes"):
                self.flow.line("\n".join(self._lines(element)))
                element.clear()
        self._page_margins()

    def body(self) -> None:
        self.package.open("content.xml")  # the one part that must be there
        root = self.package.xml("content.xml")
        for styles in root.iterfind("{*}automatic-styles"):
            self.styles.learn(styles)
        self.labels = self.styles.labels(root)
        slides = root.findall("{*}body/*/{*}page")
        if not slides:
            for content in root.iterfind("{*}body/*"):
                self._blocks(content)
            self._page_margins()
            self.title = _title(root, self.styles)
            return
        declared = {
            attribute(e, "name"): e.text or "" for e in root.iterfind("{*}body/*/*") if "-decl" in e.tag
        }
        for number, slide in enumerate(slides, 1):
            titles = [frame for frame in slide if attribute(frame, "class") == "title"]
            self.flow.page(number, " ".join(line for frame in titles for line in self._lines(frame)))
            for shape in slide:
                self.flow.paragraph("\n".join(self._lines(shape)))
            for side in ("header", "footer"):
                self.flow.margin(declared.get(attribute(slide, f"use-{side}-name"), ""))
        used = {attribute(slide, "master-page-name") for slide in slides}
        for master in self.masters:
            for shape in master if attribute(master, "name") in used else ():
                # The other placeholders only prompt: "Click to edit the title".
                if attribute(shape, "class") in ("", "header", "footer") and tag(shape) != "notes":
                    self.flow.margin("\n".join(self._lines(shape)))

    def _page_margins(self) -> None:
        for styles in self.common.iterfind("{*}automatic-styles"):  # their names are also those of the body's
            self.styles.learn(styles)
        for master in self.masters:
            for margin in master:
                if attribute(margin, "display") != "false":
                    self.flow.margin("\n".join(self._lines(margin)))

    def _blocks(self, parent: Element) -> None:
        for block in parent:
            if tag(block) == "h":
                heading, *asides = self._lines(block)
                level = attribute(block, "outline-level")
                self.flow.heading(int(level) if level.isdecimal() else 1, heading)
                self.flow.paragraph("\n".join(asides))
            elif tag(block) == "section" or (
                tag(block).startswith("list") and block.find(".//{*}h") is not None  # numbered headings
            ):
                self._blocks(block)
            else:
                self.flow.paragraph("\n".join(self._lines(block)))

    def _lines(self, element: Element) -> Iterator[str]:
        match tag(element):
            case "p" | "h":
                asides: list[Element] = []
                yield numbered(self.labels.get(element, ""), _inline(element, asides, self.styles))
                yield from filter(
                    None, ["".join("".join(a.itertext()) for a in asides if tag(a) == "ruby-text")]
                )
                for aside in asides:
                    yield from self._lines(aside)
            case "table-row":
                comments: list[Element] = []
                if row := table_row(self._cells(element, comments)):
                    yield from _repeated(row, int(element.get(_TABLE + "number-rows-repeated", 1)))
                for comment in comments:
                    yield from self._lines(comment)
            case "object" | "object-ole":
                yield from self._object(resolve("", attribute(element, "href")))
            case "math":
                yield " ".join(
                    e.text for e in element.iter() if e.text and e.text.strip() and tag(e) != "annotation"
                )
            case "title" | "desc" if element.text:  # a picture's description
                yield element.text
            case name if name not in _UNSEEN:
                for child in element:
                    yield from self._lines(child)

    def _object(self, name: str) -> Iterator[str]:
        if (part := f"{name}/content.xml") not in self.package:
            if name in self.package:
                self.foreign[name] = None
        elif part not in self.objects:
            self.objects.add(part)
            root = self.package.xml(part)
            for body in root.findall("{*}body") or [root]:  # a formula has none
                yield from self._lines(body)

    def _cells(self, row: Element, comments: list[Element]) -> Iterator[str]:
        for cell in row:
            count = int(cell.get(_TABLE + "number-columns-repeated", 1))
            lines: list[str] = []
            for child in cell:
                if tag(child) == "annotation":
                    comments.append(child)
                else:
                    lines += self._lines(child)
            text = " ".join(lines)
            yield from _repeated(text, count) if text.strip() else [""] * min(count, MOST_EMPTY_CELLS)


def _title(root: Element, styles: Styles) -> str:
    """A paragraph with formatting of its own has an automatic style, whose parent is the one chosen."""
    automatic = root.iterfind("{*}automatic-styles/{*}style")
    parents = {attribute(style, "name"): attribute(style, "parent-style-name") for style in automatic}
    paragraphs = (element for element in root.iterfind("{*}body//*") if tag(element) in ("p", "h"))
    named = ((attribute(paragraph, "style-name"), _inline(paragraph, [], styles)) for paragraph in paragraphs)
    return title.among((bool(title.STYLE.fullmatch(parents.get(name, name))), text) for name, text in named)


def _inline(element: Element, asides: list[Element], styles: Styles) -> str:
    """A paragraph's own text. Notes, comments and frames in it are put aside, so as not to split a phrase."""
    pieces = [element.text or ""]
    for child in element:
        name = tag(child)
        if name in _ASIDES or child.find("{*}p") is not None:
            asides.append(child)
        elif name not in _UNSEEN and child.text not in ("???", "<footer>", "<header>"):  # unfilled fields
            text = _SPACES.get(name) or _inline(child, asides, styles)
            if name == "a":
                text = linked(text, attribute(child, "href"))
            pieces.append(raised(text) if attribute(child, "style-name") in styles.raised else text)
        pieces.append(child.tail or "")
    return "".join(pieces)


def _repeated(text: str, count: int) -> list[str]:
    return [text] * count if count <= _MOST_REPEATS else [f"{text} (× {count})"]
