"""DOCX documents, from their XML.

office-oxide's tree lacks automatic numbers, ruby text and alignment tabs, and does not say what it left out.
"""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import linked, raised
from mcp_fts.extract.readers.office import drawing, fields, title
from mcp_fts.extract.readers.office.marks import LEAST_LIFT, MARK, symbol
from mcp_fts.extract.readers.office.numbering import numbered, whole
from mcp_fts.extract.readers.office.word.styles import BODY_TEXT, Style, Styles, value
from mcp_fts.extract.readers.package import Package, attribute, tag
from mcp_fts.extract.sections import MOST_EMPTY_CELLS, Flow, table_row
from mcp_fts.extract.source import Source

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom")
_UNSEEN = frozenset(
    {"pPr", "rPr", "del", "moveFrom", "sdtEndPr", "sectPr", "tblPr", "trPr", "tcPr", "rubyPr"}
)
_CODE = re.compile("[0-9a-fA-F]{1,4}")
_NOTES = ("footnote", "endnote", "comment")


def read(source: Source, package: Package, main: str) -> Document:
    document = package.described()
    reader = _Reader(source, package, main)
    reader.body()
    document.file_type, document.sections = "document", reader.flow.sections()
    document.title = title.among(reader.opening) or document.title or reader.lone_chapter()
    return document


class _Paragraph(fields.OpenFields):
    def __init__(self) -> None:
        super().__init__()
        self.asides: list[str] = []  # notes and text boxes, which follow it so as not to split a phrase
        self.is_prompt = False
        self.baseline = 0


class _Reader:
    def __init__(self, source: Source, package: Package, main: str) -> None:
        self.package, self.part = package, main
        self.flow = Flow(source)
        self.styles = Styles(package, main)
        self.opening: list[tuple[bool, str]] = []  # the first paragraphs, and whether each is a title
        self.notes: dict[tuple[str, str], tuple[str, Element]] = {}
        self.in_prompt = False
        for kind in _NOTES:
            part = package.linked(main, kind + "s")
            self.notes |= {(kind, attribute(note, "id")): (part, note) for note in package.xml(part)}

    def lone_chapter(self) -> str:
        chapters = {section.heading[0] for section in self.flow.sections() if section.heading}
        return chapters.pop() if len(chapters) == 1 else ""

    def body(self) -> None:
        self.package.open(self.part)  # the one part that must be there
        for block in self._within(self.package.xml(self.part), "p", "tbl"):
            if tag(block) == "tbl":
                self.flow.paragraph("\n".join(self._table(block)))
                continue
            style, text, asides = self._paragraph(block)
            if style.outline < BODY_TEXT:
                self.flow.heading(style.outline, text)
            elif style.list_id in ("", "0"):
                self.flow.paragraph(text)
            else:
                self.flow.item(text)
            for aside in asides:
                self.flow.paragraph(aside)
        for kind, part in self.package.links(self.part).values():
            if kind in ("header", "footer"):
                self.flow.margin(self._story(part, self.package.xml(part)))
        while self.notes:
            self.flow.margin(self._story(*self.notes.pop(next(iter(self.notes)))))

    def _within(self, parent: Element, *names: str) -> Iterator[Element]:
        """The outermost elements of these names, through content controls and whatever else wraps them."""
        for child in drawing.children(parent):
            if (name := tag(child)) in names:
                yield child
            elif name == "sdt":
                before, self.in_prompt = self.in_prompt, child.find("*/{*}showingPlcHdr") is not None
                yield from self._within(child, *names)
                self.in_prompt = before
            elif name not in _UNSEEN:
                yield from self._within(child, *names)

    def _story(self, part: str, root: Element) -> str:
        outer, self.part = self.part, part
        asides: list[str] = []
        lines = [*self._lines(root, asides), *asides]
        self.part = outer
        return "\n".join(filter(None, lines))

    def _lines(self, parent: Element, asides: list[str]) -> Iterator[str]:
        for block in self._within(parent, "p", "tbl"):
            if tag(block) == "tbl":
                yield from self._table(block)
            else:
                _, text, more = self._paragraph(block)
                asides += more
                yield text

    def _table(self, table: Element) -> Iterator[str]:
        yield from filter(None, [value(table, "{*}tblPr/{*}tblCaption")])
        asides: list[str] = []
        for row in self._within(table, "tr"):
            cells = _empty(whole(value(row, "{*}trPr/{*}gridBefore")))
            for cell in self._within(row, "tc"):
                cells.append(" ".join(self._lines(cell, asides)))
                cells += _empty(whole(value(cell, "{*}tcPr/{*}gridSpan")) - 1)
            yield from filter(None, [table_row(cells)])
        yield from filter(None, asides)

    def _paragraph(self, element: Element) -> tuple[Style, str, list[str]]:
        style, label, paragraph = Style(), "", _Paragraph()
        if len(element) and tag(properties := element[0]) == "pPr":
            style = self.styles.applied(properties, style)
            if style.list_id and not any(tag(it) in _REMOVED for it in properties.iterfind("{*}rPr/*")):
                label = self.styles.label(style)
        self._inline(element, paragraph)
        text = paragraph.text()
        if len(self.opening) < title.OPENING:
            self.opening.append((style.is_title, "" if paragraph.is_prompt or self.in_prompt else text))
        return style, numbered(label, text), ["".join(paragraph.readings), *paragraph.asides]

    def _inline(self, elements: Iterable[Element], paragraph: _Paragraph) -> None:
        pieces = paragraph.pieces
        is_raised, lift = False, 0  # of the run whose children these are
        for child in elements:
            match name := tag(child):
                case "t":
                    text = child.text or ""
                    if lift - paragraph.baseline >= LEAST_LIFT and pieces and MARK.fullmatch(text):
                        pieces.append(raised(text))
                    elif is_raised and pieces and pieces[-1].startswith("^"):  # an editor has split it
                        pieces.append(raised(pieces.pop()[1:] + text))
                    else:
                        pieces.append(raised(text) if is_raised else text)
                        paragraph.baseline = lift
                case "r":
                    self._inline(child, paragraph)
                case "pPr" | "proofErr" | "bookmarkStart" | "bookmarkEnd":  # common, and empty
                    pass
                case "rPr":
                    if any(
                        tag(it) == "vanish" and attribute(it, "val") not in ("0", "false") for it in child
                    ):
                        return  # hidden text, which no printout has
                    is_raised, lift = self._position(child)
                case "fldChar":
                    self._field(child, paragraph)
                case "instrText":
                    paragraph.instruct(child.text or "")
                case "hyperlink" | "fldSimple":
                    start = len(pieces)
                    self._inline(child, paragraph)
                    text = fields.shown(attribute(child, "instr"), paragraph.cut(start), paragraph.readings)
                    address = self.package.addresses(self.part).get(attribute(child, "id"), "")
                    anchor = attribute(child, "anchor")
                    pieces.append(linked(text, f"{address}#{anchor}" if anchor else address))
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    if note := self.notes.pop((name.removesuffix("Reference"), attribute(child, "id")), None):
                        paragraph.asides.append(self._story(*note))
                case "rt":
                    paragraph.readings += (text.text or "" for text in child.iterfind(".//{*}t"))
                case "drawing" | "pict" | "object":
                    paragraph.asides += self._drawn(child)
                case "sdtPr":
                    paragraph.is_prompt |= child.find("{*}showingPlcHdr") is not None
                case "sym":  # from a symbol font, unless it names a character of Unicode
                    code = attribute(child, "char")
                    pieces.append(
                        symbol(int(code, 16), attribute(child, "font")) if _CODE.fullmatch(code) else " "
                    )
                case "e" | "num" | "den" | "sub" | "sup":  # the parts of a formula
                    start = len(pieces)
                    self._inline(child, paragraph)
                    text = paragraph.cut(start)
                    forms = {
                        "sup": raised(text),
                        "num": f" {_bracketed(text)}",
                        "den": f"/{_bracketed(text)} ",
                    }
                    pieces.append(forms.get(name, f" {text}"))
                case _ if name in _CHARACTERS:
                    pieces.append(_CHARACTERS[name])
                case _ if name not in _UNSEEN:
                    self._inline(drawing.children(child), paragraph)

    def _position(self, properties: Element) -> tuple[bool, int]:
        is_raised, lift = False, 0
        for child in properties:
            match tag(child):
                case "rStyle":
                    is_raised = self.styles.named(attribute(child, "val")).is_raised
                case "vertAlign":
                    is_raised = attribute(child, "val") == "superscript"
                case "position":
                    lift = whole(attribute(child, "val"))
        return is_raised, lift

    def _field(self, mark: Element, paragraph: _Paragraph) -> None:
        match attribute(mark, "fldCharType"):
            case "begin":
                entries = [attribute(entry, "val") for entry in mark.iterfind(".//{*}listEntry")]
                chosen = whole(value(mark, ".//{*}result"))  # a form's list box stores no text of its choice
                paragraph.pieces += entries[chosen : chosen + 1]
                paragraph.begin()
            case "end":
                paragraph.end()

    def _drawn(self, element: Element) -> Iterator[str]:
        for child in drawing.children(element):
            if tag(child) == "txbxContent":
                yield self._story(self.part, child)
            elif (texts := drawing.own_text(self.package, self.part, child)) is not None:
                yield from texts
            else:
                yield from self._drawn(child)


def _empty(count: int) -> list[str]:
    return [""] * min(count, MOST_EMPTY_CELLS)


def _bracketed(term: str) -> str:
    """A fraction's term of more than one figure or letter."""
    return term if term.isalnum() else f"({term})"
