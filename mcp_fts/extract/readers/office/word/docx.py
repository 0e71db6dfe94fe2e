"""DOCX documents, from their XML.

office-oxide's tree lacks automatic numbers, ruby text and alignment tabs, and does not say what it left out.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from xml.etree.ElementTree import Element

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block, Document
from mcp_fts.document.inline import Run, raised
from mcp_fts.extract.readers.office import drawing, marks, tables, text
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.office.word import fields
from mcp_fts.extract.readers.office.word.styles import Font, Style, Styles, is_on, shading, value
from mcp_fts.extract.readers.package import Package, attribute, tag
from mcp_fts.extract.source import Source

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom")
_UNSEEN = frozenset("pPr rPr del moveFrom sdtPr sdtEndPr sectPr tblPr trPr tcPr rubyPr".split())
_CODE = re.compile("[0-9a-fA-F]{1,4}")
_NOTES = ("footnote", "endnote", "comment")
_FIRST_ROW = 0x20  # among the bits that say which parts of its style a table uses


def read(source: Source, package: Package, main: str) -> Document:
    document, builder = package.described(), source.builder()
    reader = _Reader(source, package, main)
    package.open(main)  # the one part that must be there
    builder.extend(text.with_captions(reader.blocks(package.xml(main))))
    for kind, part in package.links(main).values():
        if kind in ("header", "footer"):
            builder.margin(reader.story(part, package.xml(part)))
    while reader.notes:
        builder.margin(reader.note(next(iter(reader.notes))))
    document.file_type, document.sections = "document", builder.sections()
    document.title = reader.opening.title() or document.title or text.lone_chapter(document.sections)
    return document


class _Paragraph(fields.OpenFields):
    def __init__(self, font: Font) -> None:
        super().__init__()
        self.font = font
        self.asides: list[Block] = []  # notes, comments and text boxes
        self.is_prompt = False
        self.baseline = 0


class _Reader:
    def __init__(self, source: Source, package: Package, main: str) -> None:
        self.source, self.package, self.part = source, package, main
        self.styles = Styles(package, main)
        self.opening = text.Opening()
        self.notes: dict[tuple[str, str], tuple[str, Element]] = {}
        self.in_prompt = False
        self.box = ""  # of the content control that has begun, until it takes the place of its first sign
        self.light_runs = 0  # so many have not been bold
        for kind in _NOTES:
            part = package.linked(main, kind + "s")
            self.notes |= {(kind, attribute(note, "id")): (part, note) for note in package.xml(part)}

    def blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        for block in self._within(parent, "p", "tbl"):
            self.source.heartbeat()
            found += self._table(block) if tag(block) == "tbl" else self._paragraph(block)
        return found

    def story(self, part: str, root: Element) -> list[Block]:
        """Return the blocks of a note, text box, header or footer."""
        outer = self.part, self.light_runs
        self.part = part
        found = text.noted(self.blocks(root))
        self.part, self.light_runs = outer
        return found

    def note(self, key: tuple[str, str]) -> list[Block]:
        """Take the footnote, endnote or comment of this kind and id, which is then not given again."""
        if key not in self.notes:
            return []
        part, note = self.notes.pop(key)
        blocks = self.story(part, note)
        return [text.comment(blocks, attribute(note, "author"))] if key[0] == "comment" else blocks

    def _within(self, parent: Element, *names: str) -> Iterator[Element]:
        """Yield the outermost elements of these names, through whatever wraps them."""
        for child in drawing.children(parent):
            if (name := tag(child)) in names:
                yield child
            elif name == "sdt":
                before, self.in_prompt = self.in_prompt, _is_prompt(child)
                self.box = _box(child)
                yield from self._within(child, *names)
                self.in_prompt, self.box = before, ""
            elif name not in _UNSEEN:
                yield from self._within(child, *names)

    def _table(self, table: Element) -> list[Block]:
        widths = (whole(attribute(it, "w")) for it in table.iterfind("{*}tblGrid/{*}gridCol"))
        edges = list(accumulate((width or tables.COLUMN for width in widths), initial=0))

        def edge(column: int) -> int:
            return (
                edges[column]
                if column < len(edges)
                else edges[-1] + (column + 1 - len(edges)) * tables.COLUMN
            )

        lines = []
        for row in self._within(table, "tr"):
            if row.find("{*}trPr/{*}del") is not None:
                continue
            column, cells = max(whole(value(row, "{*}trPr/{*}gridBefore")), 0), list[tables.Cell]()
            for cell in self._within(row, "tc"):
                first, column = column, column + max(whole(value(cell, "{*}tcPr/{*}gridSpan")), 1)
                light_runs, blocks = self.light_runs, self.blocks(cell)
                if cells and _continues(cell, "hMerge"):
                    cells[-1].right = edge(column)
                    cells[-1].blocks += blocks
                else:
                    look = tables.Look(light_runs == self.light_runs, shading(cell))
                    cells.append(tables.Cell(blocks, edge(first), edge(column), look))
                    cells[-1].is_continued = _continues(cell, "vMerge")
            lines.append(tables.Line(cells, is_on(row, "{*}trPr/{*}tblHeader")))
        if lines and self._sets_off_first_row(table):
            for first_cell in lines[0].cells:
                first_cell.look = tables.Look(is_bold=True)
        return tables.blocks(lines, value(table, "{*}tblPr/{*}tblCaption"))

    def _sets_off_first_row(self, table: Element) -> bool:
        """Whether the table's style does. Word turns the header row on in any table, even if none shows."""
        look = table.find("{*}tblPr/{*}tblLook")
        if look is None or not self.styles.named(value(table, "{*}tblPr/{*}tblStyle")).sets_off_first_row:
            return False
        bits = attribute(look, "val")
        is_in_bits = bool(_CODE.fullmatch(bits) and int(bits, 16) & _FIRST_ROW)
        return attribute(look, "firstRow") in drawing.TRUE or is_in_bits

    def _paragraph(self, element: Element) -> list[Block]:
        style, label = Style(), ""
        if len(element) and tag(properties := element[0]) == "pPr":
            style = self.styles.applied(properties, style)
            if style.list_id and not any(tag(it) in _REMOVED for it in properties.iterfind("{*}rPr/*")):
                label = self.styles.label(style)
        self._inline(element, paragraph := _Paragraph(style.font))
        runs = paragraph.runs()
        self.opening.add([] if paragraph.is_prompt or self.in_prompt else runs, is_title=style.is_title)
        is_item = style.list_id not in ("", "0")
        own = text.paragraph(runs, label, style.outline, is_item=is_item, is_caption=style.is_caption)
        readings = [text.Note("".join(paragraph.readings))] if paragraph.readings else []
        return [*own, *readings, *paragraph.asides]

    def _inline(self, elements: Iterable[Element], paragraph: _Paragraph) -> None:
        pieces, font = paragraph.pieces, paragraph.font  # until the run whose children these are has its own
        for child in elements:
            match name := tag(child):
                case "t":
                    self._write(marks.typed(child.text or "", font.name or ""), font, paragraph)
                case "r":
                    self._inline(child, paragraph)
                case "pPr" | "proofErr" | "bookmarkStart" | "bookmarkEnd":  # common, and empty
                    pass
                case "rPr":
                    if (font := self.styles.font(child, paragraph.font)).is_hidden:
                        return  # no printout has it
                case "fldChar" if attribute(child, "fldCharType") == "begin":
                    paragraph.begin()
                    paragraph.choose(_choice(child))
                case "fldChar" if attribute(child, "fldCharType") == "end":
                    paragraph.end()
                case "instrText":
                    paragraph.instruct(child.text or "")
                case "hyperlink" | "fldSimple":
                    runs = self._runs(child, paragraph)
                    runs = fields.shown(attribute(child, "instr"), runs, paragraph.readings)
                    address = self.package.addresses(self.part).get(attribute(child, "id"), "")
                    anchor = attribute(child, "anchor")
                    pieces += inline.with_link(runs, f"{address}#{anchor}" if anchor else address)
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    paragraph.asides += self.note((name.removesuffix("Reference"), attribute(child, "id")))
                case "rt":
                    paragraph.readings += (it.text or "" for it in child.iterfind(".//{*}t"))
                case "drawing" | "pict" | "object":
                    paragraph.asides += (it for block in self._drawn(child) for it in text.noted([block]))
                case "sdt":
                    paragraph.is_prompt |= _is_prompt(child)
                    self.box = _box(child)
                    self._inline(child, paragraph)
                    self.box = ""
                case "sym":  # from a symbol font, unless it names a character of Unicode
                    code = int(digits, 16) if _CODE.fullmatch(digits := attribute(child, "char")) else 0
                    self._write(marks.symbol(code, attribute(child, "font")), font, paragraph)
                case "e" | "num" | "den" | "sub" | "sup":
                    term = inline.words(self._runs(child, paragraph))
                    pieces.append(_in_formula(name, term))
                case _ if name in _CHARACTERS:
                    pieces.append(inline.run(_CHARACTERS[name], is_struck=bool(font.is_struck)))
                case _ if name not in _UNSEEN:
                    self._inline(drawing.children(child), paragraph)

    def _runs(self, element: Element, paragraph: _Paragraph) -> list[Run]:
        start = len(paragraph.pieces)
        self._inline(element, paragraph)
        return paragraph.cut(start)

    def _write(self, written: str, font: Font, paragraph: _Paragraph) -> None:
        pieces, lift = paragraph.pieces, font.lift or 0
        if self.box and written:
            written, self.box = self.box + written[1:], ""
        if not font.is_bold and written.strip():
            self.light_runs += 1
        if lift - paragraph.baseline >= marks.LEAST_LIFT and pieces and marks.MARK.fullmatch(written):
            written = raised(written)
        elif font.is_raised:
            last = pieces[-1] if pieces else ""
            if isinstance(last, str) and last.startswith("^"):  # an editor has split it
                written = last[1:] + written
                pieces.pop()
            written = raised(written)
        else:
            paragraph.baseline = lift
        pieces.append(inline.run(written, is_struck=bool(font.is_struck)))

    def _drawn(self, element: Element) -> Iterator[Block]:
        for child in drawing.children(element):
            if tag(child) == "txbxContent":
                yield from self.story(self.part, child)
            elif (own := drawing.own_blocks(self.package, self.part, child)) is not None:
                yield from own
            else:
                yield from self._drawn(child)


def _is_prompt(control: Element) -> bool:
    return control.find("*/{*}showingPlcHdr") is not None


def _box(control: Element) -> str:
    """Return the state of a content control that is a check box. Its own sign may be of any font."""
    box = control.find("{*}sdtPr/{*}checkbox")
    return "" if box is None else inline.check_box(is_on(box, "{*}checked"))


def _choice(mark: Element) -> str:
    if (box := mark.find("*/{*}checkBox")) is not None:
        is_set = box.find("{*}checked") is not None
        return inline.check_box(is_on(box, "{*}checked" if is_set else "{*}default"))
    entries = [attribute(entry, "val") for entry in mark.iterfind("*/{*}ddList/{*}listEntry")]
    chosen = value(mark, "*/{*}ddList/{*}result") or value(mark, "*/{*}ddList/{*}default")
    return fields.choice(fields.LIST_BOX, None, whole(chosen), entries)


def _continues(cell: Element, merge: str) -> bool:
    found = cell.find(f"{{*}}tcPr/{{*}}{merge}")
    return found is not None and attribute(found, "val") != "restart"


def _in_formula(part: str, term: str) -> str:
    """Return a term of a formula. That of a fraction has brackets if it is more than a figure or a name."""
    bracketed = term if term.isalnum() else f"({term})"
    return {"sup": raised(term), "num": f" {bracketed}", "den": f"/{bracketed} "}.get(part, f" {term}")
