"""One page of a PDF as lines and tables, with what people wrote on it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.document.blocks import Aside, Paragraph
from mcp_fts.errors import Unreadable
from mcp_fts.extract.readers import layout
from mcp_fts.extract.readers.layout import Found, Item, Line
from mcp_fts.extract.readers.layout.geometry import levels
from mcp_fts.extract.readers.ocr.inset import MANUAL_PAGES
from mcp_fts.extract.readers.pdf import annotations, charts, drawing, ending, insets, scans
from mcp_fts.extract.readers.pdf.marks import boxes, fields, patches, strokes
from mcp_fts.extract.readers.pdf.marks.sheet import Sheet
from mcp_fts.extract.readers.pdf.text import character_maps, glyphs, letter_spacing, superscripts, words
from mcp_fts.extract.readers.pdf.text.baselines import Baselines
from mcp_fts.extract.readers.pdf.text.typefaces import Turn
from mcp_fts.model.documents import Reason

DAMAGED = "The PDF is damaged. Download or export it again."

_PDFIUM = threading.RLock()  # it is not thread-safe, not even for different files


class Note(NamedTuple):
    """A comment, or text that cannot be seen."""

    aside: Aside
    y: float


@dataclass(slots=True)
class Page:
    number: int
    label: str | None = None
    items: list[Item] = field(default_factory=list)  # in the order of reading
    turn: Turn = 0  # of most of its text
    notes: list[Note] = field(default_factory=list)
    addresses: Sequence[str] = ()  # of its links, where it does not print them
    needs_ocr: bool = False
    ocr: bool = False  # its text was read from its picture
    garbled: bool = False  # it needs OCR as its fonts have a wrong character map
    is_chart: bool = False  # it is mostly charts or pictures
    pictures: Sequence[insets.Inset] = ()  # amid its text
    insets: list[Item] = field(default_factory=list)  # what OCR read in them
    files: Sequence[pdfium.PdfAttachment] = ()

    @property
    def lines(self) -> list[Line]:
        return [item for item in self.items if isinstance(item, Line)]

    @property
    def text(self) -> str:
        """Its words, for counting and looking up."""
        return "\n".join(layout.texts(self.items))

    def rewrite(self, change: Callable[[str], str]) -> None:
        for item in self.items:
            if isinstance(item, Line):
                item.text = change(item.text)
            else:
                item.rewrite(change)


@contextmanager
def opened(stream: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            pdf = _loaded(stream)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                detail = "It is locked. Open it with its password and save or print a copy without one."
                raise Unreadable(Reason.PASSWORD, detail) from error
            raise Unreadable(Reason.DAMAGED, DAMAGED) from error
        with closing(pdf):
            if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:  # its pages only say "Please wait..."
                raise Unreadable(Reason.UNSUPPORTED, "It is an XFA form. Print it to PDF from Adobe Reader.")
            pdf.init_forms(raw.FPDF_FORMFILLINFO(version=2))
            yield pdf


def _loaded(stream: BinaryIO) -> pdfium.PdfDocument:
    """Return the document, or what is left of it if the file breaks off."""
    try:
        return pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        is_cut = error.err_code == raw.FPDF_ERR_FORMAT and ending.breaks_off(stream)
        if is_cut and (restored := ending.restored(stream)):
            return pdfium.PdfDocument(restored)
        raise


def read(pdf: pdfium.PdfDocument, number: int, before: Sequence[Item], *, styled: bool) -> Page:
    """Return the page without OCR. A table may go on from the items of the page `before`.

    Only the lines of a `styled` page can be searched for a title or headings.
    """
    label = annotations.string(partial(raw.FPDF_GetPageLabel, pdf, number - 1))
    found = Page(number, label if label not in ("", str(number)) else None)
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
        drawn, baselines = glyphs.drawn(layer), Baselines(layer)
        sound = character_maps.sound_text(layer, drawn, baselines)
        found.garbled = sound is not None
        found.ocr = bool(drawn) and glyphs.is_invisible(layer)  # a scanner's own OCR may have misread too
        if sound is not None:
            drawn = sound
        elif not found.ocr:
            drawn = letter_spacing.mended(superscripts.mended(drawn, baselines), layer, baselines)
        found.needs_ocr = found.garbled or scans.is_scan(page, layer, drawn.strip(glyphs.SPACES))
        shown, laid_on = drawing.read(page), annotations.read(pdf, page)
        measured = words.measured(layer, drawn, styled=styled)
        _lay_out(found, layer, measured, shown, laid_on, before)
        if not found.needs_ocr:
            found.pictures = list(insets.find(page, layer, shown, in_manual=len(pdf) > MANUAL_PAGES))
        if not (found.needs_ocr or found.ocr):  # a scan is a picture of text
            found.is_chart = charts.dominate(page, shown, measured.by_turn.get(found.turn, []), found.turn)
        found.files = laid_on.files
        if laid_on.addresses:
            found.addresses = list(annotations.unshown(laid_on.addresses, found.text))
    return found


def _lay_out(
    page: Page,
    layer: pdfium.PdfTextPage,
    measured: words.Measured,
    shown: drawing.Drawing,
    laid_on: annotations.Annotations,
    before: Sequence[Item],
) -> None:
    """Fill in the page's items and notes. Text in other directions follows that in the main one."""
    by_turn = measured.by_turn
    turns = sorted(by_turn, key=lambda turn: -sum([len(it.text) for it in by_turn[turn]])) or [0]
    page.turn = turns[0]
    for turn in turns:
        sheet, ruling = Sheet(layer, by_turn.get(turn, []), turn), shown.ruling(turn)
        if covered := patches.take_covered(sheet, shown):
            text = "\n".join(Line.of(level).text for level in levels(covered))
            page.notes.append(Note(Aside("covered text", [Paragraph(text)]), covered[0].y))
        strokes.strike(sheet, ruling.horizontal, laid_on.struck)
        if turn == page.turn:
            boxes.tick(
                sheet,
                [it for it in shown.small if not any(it.area.meets(own.area) for own in laid_on.fields)],
            )
            fields.fill_in(sheet, laid_on.fields)
            page.items = layout.arranged(sheet.phrases, ruling, before)
        else:
            page.items += map(_unmeasured, layout.arranged(sheet.phrases, ruling))
    page.items += map(Line, measured.loose)
    for text, author, area in dict.fromkeys(laid_on.comments):
        aside = Aside("comment", [Paragraph(text)], f"by {author}" if author else None)
        page.notes.append(Note(aside, area.edges(page.turn)[3]))


def _unmeasured(item: Item) -> Item:
    """Return a line without its place and type, which cannot be compared with those of the main text."""
    return item if isinstance(item, Found) else Line(item.text)
