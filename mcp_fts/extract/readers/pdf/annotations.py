"""What is laid on a page: comments, form values, links and attached files."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.document.inline import hidden_address
from mcp_fts.extract.readers.pdf.glyphs import HYPHEN

_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD_FIELD = raw.FPDF_FORMFLAG_TEXT_PASSWORD


def read(pdf: pdfium.PdfDocument, page: pdfium.PdfPage, text: str) -> tuple[str, list[pdfium.PdfAttachment]]:
    """The page's notes, with the addresses that its `text` does not show, and its files."""
    notes, addresses, files = [], [], []
    handle = page.raw
    for index in range(raw.FPDFPage_GetAnnotCount(handle)):
        note = raw.FPDFPage_GetAnnot(handle, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_LINK:
            addresses.append(_address(pdf, note))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            notes.append(_field_value(pdf.formenv, note))
        elif kind != raw.FPDF_ANNOT_POPUP:
            notes.append(string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents")))
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(note)):
            files.append(pdfium.PdfAttachment(file, pdf))
        raw.FPDFPage_CloseAnnot(note)
    notes += _unshown(list(filter(None, addresses)), text)  # most links lead within the document
    return "\n".join(dict.fromkeys(filter(None, notes))), files


def _address(pdf: pdfium.PdfDocument, note: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
    if not action or not (size := raw.FPDFAction_GetURIPath(pdf.raw, action, None, 0)):
        return ""
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAction_GetURIPath(pdf.raw, action, buffer, size)
    return buffer.value.decode(errors="replace").strip().replace(" ", "%20")


def _unshown(addresses: list[str], text: str) -> Iterator[str]:
    shown = _unbroken(text) if addresses else ""
    for address in dict.fromkeys(addresses):
        if hidden_address(_unbroken(address), shown) and (hidden := hidden_address(address, text)):
            yield f"<{hidden}>"


def _unbroken(text: str) -> str:
    """An address in print may be broken anywhere."""
    return text.replace(" ", "").replace("\n", "").replace("-", "").replace(HYPHEN, "")


def _field_value(form: pdfium.PdfFormEnv | None, field: object) -> str:
    if form is None:  # merging files often loses the form and keeps its fields
        flags = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(field, b"Ff", flags)
        is_shown = not int(flags.value) & _PASSWORD_FIELD
        is_text = string(partial(raw.FPDFAnnot_GetStringValue, field, b"FT")) in ("Tx", "Ch")
        return string(partial(raw.FPDFAnnot_GetStringValue, field, b"V")) if is_text and is_shown else ""
    if raw.FPDFAnnot_GetFormFieldType(form, field) not in _TEXT_FIELDS:
        return ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FIELD:
        return ""
    return string(partial(raw.FPDFAnnot_GetFormFieldValue, form, field))


def string(get: Callable[[object, int], int]) -> str:
    """pdfium's way to give text: ask for its size in bytes, then have a buffer filled with UTF-16."""
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").strip("\0").strip()
