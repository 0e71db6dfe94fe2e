"""One page of a PDF: its text layer or its picture, and what people wrote on it."""

import ctypes
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.errors import Unreadable
from mcp_fts.extract import ocr
from mcp_fts.extract.pdf import glyphs
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason

DAMAGED = "The PDF is damaged. Download or export it again."
HYPHEN = "\ufffe"  # pdfium's stand-in for a hyphen together with the line's end after it

_PDFIUM = threading.RLock()  # it is not thread-safe, not even for different files

_STAMP = 100  # characters; a scanner or fax may add so many to a page that is a picture
_MARGIN_STAMPS = 1000  # or so many, if all stand in the margins
_MARGIN = 0.1  # of the page, on each side
_OUTLINED = 100  # shapes; so many on a page without text may be letters drawn as outlines
_OCR_SCALE = 300 / 72
_OCR_PIXELS = 16_000_000
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LINE_END_HYPHEN = re.compile(r"(?:-(?<=\w-)|\xad)\n(?=\w)")
_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FIELD = raw.FPDF_FORMFLAG_TEXT_PASSWORD


@dataclass(slots=True)
class Page:
    number: int
    label: str | None
    text: str
    notes: str  # comments and form values
    needs_ocr: bool
    lines: Sequence[glyphs.Line] = ()  # if they were measured


@contextmanager
def opened(stream: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            pdf = pdfium.PdfDocument(stream)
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


def read(pdf: pdfium.PdfDocument, number: int, source: Source, *, measure: bool) -> Page:
    with closing(pdf[number - 1]) as page:
        with closing(page.get_textpage()) as layer:
            text = glyphs.text(layer).strip()
            lines = glyphs.lines(layer) if measure and text else []
            stamped = len(text) < _STAMP or (len(text) < _MARGIN_STAMPS and not _inner_text(page, layer))
        garbled = len(_UNMAPPED.findall(text, 0, 300)) > min(len(text), 300) / 3  # fonts without a map
        needs_ocr = garbled or (stamped and _is_picture(page, bool(text)))
        lines = [] if needs_ocr else lines
        if needs_ocr and ocr.ready(source):
            text, needs_ocr = _recognised(page, "" if garbled else text, source), False
        notes = "\n".join(dict.fromkeys(filter(None, _notes(pdf, page))))
    label = _string(partial(raw.FPDF_GetPageLabel, pdf, number - 1))
    text = _LINE_END_HYPHEN.sub(HYPHEN, text) if "-\n" in text or "\xad" in text else text
    return Page(number, label if label and label != str(number) else None, text, notes, needs_ocr, lines)


def _inner_text(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> str:
    left, bottom, right, top = page.get_bbox()
    x, y = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return str(layer.get_text_bounded(left + x, bottom + y, right - x, top - y)).strip()


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    """Whether a page with little or no text shows more than that."""
    covered = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        while image.container:  # only an outermost object's bounds are in the page's units
            image = image.container
        left, bottom, right, top = image.get_bounds()
        covered += (right - left) * (top - bottom)
    if has_text:
        return bool(covered > page.get_width() * page.get_height() / 2)
    return covered > 0 or raw.FPDFPage_CountObjects(page) > _OUTLINED


def _recognised(page: pdfium.PdfPage, stamp: str, source: Source) -> str:
    scale = min(_OCR_SCALE, (_OCR_PIXELS / (page.get_width() * page.get_height())) ** 0.5)
    picture = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False).to_pil()
    text = ocr.recognise(picture, source.settings).strip()
    return "\n".join([*(line for line in stamp.split("\n") if line.strip() not in text), text]).strip()


def _notes(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET:
            yield _field_value(pdf.formenv, note)
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            yield _string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
        raw.FPDFPage_CloseAnnot(note)


def _field_value(form: pdfium.PdfFormEnv | None, field: object) -> str:
    if form is None:  # merging files often loses the form and keeps its fields
        flags = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(field, b"Ff", flags)
        is_shown = not int(flags.value) & _PASSWORD_FIELD
        is_text = _string(partial(raw.FPDFAnnot_GetStringValue, field, b"FT")) in ("Tx", "Ch")
        return _string(partial(raw.FPDFAnnot_GetStringValue, field, b"V")) if is_text and is_shown else ""
    if raw.FPDFAnnot_GetFormFieldType(form, field) not in _TEXT_FIELDS:
        return ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FIELD:
        return ""
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, field))


def _string(get: Callable[[object, int], int]) -> str:
    """pdfium's way to give text: ask for its size in bytes, then have a buffer filled with UTF-16."""
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").strip("\0").strip()
