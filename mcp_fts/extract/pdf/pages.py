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
from mcp_fts.extract.pdf import glyphs, scans, tables
from mcp_fts.extract.pdf.glyphs import HYPHEN
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason
from mcp_fts.text.tables import ROW

DAMAGED = "The PDF is damaged. Download or export it again."

_PDFIUM = threading.RLock()  # it is not thread-safe, not even for different files

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LINE_END_HYPHEN = re.compile(r"(?:-(?<=\w-)(?<!\d[.,]\d\d-)|\xad)\n(?=\w)")  # but not the minus of 7,50-
_ROW = re.compile(ROW)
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
    ocr: bool = False  # its text was read from its picture
    doubtful: bool = False  # OCR saw more print than it could read
    last_table: tables.Table | None = None  # it may go on overleaf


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


def read(
    pdf: pdfium.PdfDocument, number: int, source: Source, *, measure: bool, before: Sequence[Page]
) -> Page:
    with closing(pdf[number - 1]) as page:
        with closing(page.get_textpage()) as layer:
            drawn = glyphs.drawn(layer)
            text = glyphs.text(drawn)
            lines = glyphs.lines(layer) if measure and text else []
            by_scanner = bool(text) and glyphs.is_invisible(layer)  # its own OCR may have misread too
            scanned = scans.is_scan(page, layer, text)
            drawn, table = tables.with_rows(layer, drawn, before[-1].last_table if before else None)
        garbled = len(_UNMAPPED.findall(text, 0, 300)) > min(len(text), 300) / 3  # fonts without a map
        needs_ocr = garbled or scanned
        text = glyphs.text(drawn) if table and not needs_ocr else text
        lines = [] if needs_ocr else lines
        recognised, doubtful = needs_ocr and ocr.ready(source), False
        if recognised:
            text, doubtful = scans.recognised(page, "" if garbled else text, source)
        notes = "\n".join(dict.fromkeys(filter(None, _notes(pdf, page))))
    label = _string(partial(raw.FPDF_GetPageLabel, pdf, number - 1))
    text = _LINE_END_HYPHEN.sub(_hyphen, text) if "-\n" in text or "\xad" in text else text
    label = label if label != str(number) else ""
    needs_ocr = needs_ocr and not recognised
    return Page(
        number, label or None, text, notes, needs_ocr, lines, recognised or by_scanner, doubtful, table
    )


def _hyphen(end: re.Match[str]) -> str:
    """A row does not go on in the next line, nor a line in a row."""
    text = end.string
    line = text[text.rfind("\n", 0, end.start()) + 1 : end.start()]
    return end[0] if _ROW.match(line) or _ROW.match(text, end.end()) else HYPHEN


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
