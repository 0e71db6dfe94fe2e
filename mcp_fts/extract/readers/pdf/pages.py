"""One page of a PDF: its text layer or its picture, and what people wrote on it."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.errors import Unreadable
from mcp_fts.extract.readers.ocr.inset import MANUAL_PAGES
from mcp_fts.extract.readers.ocr.layout import NOT_SIGN_HYPHEN
from mcp_fts.extract.readers.pdf import (
    annotations,
    character_maps,
    ending,
    glyphs,
    insets,
    letter_spacing,
    scans,
    superscripts,
    tables,
)
from mcp_fts.extract.readers.pdf.baselines import Baselines
from mcp_fts.extract.readers.pdf.glyphs import HYPHEN
from mcp_fts.model.documents import Reason

DAMAGED = "The PDF is damaged. Download or export it again."

_PDFIUM = threading.RLock()  # it is not thread-safe, not even for different files

_LINE_END_HYPHEN = re.compile(r"(?:-(?<=\w-)(?<!\d[.,]\d\d-)|\xad)\n(?=\w)")  # but not the minus of 7,50-
_ROW = re.compile(r".* \| ")


@dataclass(slots=True)
class Page:
    number: int
    label: str | None
    text: str
    notes: str  # comments, form values and the addresses of links
    needs_ocr: bool
    lines: Sequence[glyphs.Line] = ()  # if they were measured
    ocr: bool = False  # its text was read from its picture
    garbled: bool = False  # it needs OCR as its fonts have a wrong character map
    last_table: tables.Table | None = None  # it may go on overleaf
    pictures: Sequence[insets.Inset] = ()  # amid its text
    inset_text: str = ""  # what OCR read in them
    files: Sequence[pdfium.PdfAttachment] = ()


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


def read(
    pdf: pdfium.PdfDocument, number: int, *, measure: bool, illustrated: bool, before: Sequence[Page]
) -> Page:
    """Without OCR. Only in an `illustrated` document are pictures amid the text looked for."""
    label = annotations.string(partial(raw.FPDF_GetPageLabel, pdf, number - 1))
    found = Page(number, label if label not in ("", str(number)) else None, "", "", needs_ocr=False)
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
        drawn, baselines = glyphs.drawn(layer), Baselines(layer)
        sound = character_maps.sound_text(layer, drawn, baselines)
        found.garbled = sound is not None
        found.ocr = bool(drawn) and glyphs.is_invisible(layer)  # a scanner's own OCR may have misread too
        if not found.ocr:
            drawn = letter_spacing.mended(superscripts.mended(drawn, baselines), layer, baselines)
        text = glyphs.text(drawn) if sound is None else sound
        found.needs_ocr = found.garbled or scans.is_scan(page, layer, text)
        if not found.needs_ocr:
            found.lines = glyphs.lines(layer, drawn) if measure and text else []
            drawn, found.last_table = tables.with_rows(
                layer, drawn, before[-1].last_table if before else None
            )
            text = glyphs.text(drawn) if found.last_table else text
            if illustrated:
                found.pictures = list(insets.find(page, layer, in_manual=len(pdf) > MANUAL_PAGES))
        found.text = with_hyphens(superscripts.parted(text))
        found.notes, found.files = annotations.read(pdf, page, text)
    return found


def with_hyphens(text: str) -> str:
    """With one mark for all kinds of hyphen at a line's end."""
    text = NOT_SIGN_HYPHEN.sub("-", text) if "¬" in text else text
    return _LINE_END_HYPHEN.sub(_hyphen, text) if "-\n" in text or "\xad" in text else text


def _hyphen(end: re.Match[str]) -> str:
    """A row does not go on in the next line, nor a line in a row."""
    text = end.string
    line = text[text.rfind("\n", 0, end.start()) + 1 : end.start()]
    return end[0] if _ROW.match(line) or _ROW.match(text, end.end()) else HYPHEN
