"""What is laid on a page: comments, the fields of a form, strokes through text, links and attached files."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.document.inline import check_box, hidden_address
from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.drawing import Area

_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_PASSWORD_FIELD = raw.FPDF_FORMFLAG_TEXT_PASSWORD
_PUSH_BUTTON = 1 << 16  # among a field's flags


class Comment(NamedTuple):
    text: str
    author: str
    area: Area


class Field(NamedTuple):
    value: str
    area: Area
    is_box: bool = False


@dataclass(slots=True)
class Annotations:
    comments: list[Comment] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    struck: list[Area] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    files: list[pdfium.PdfAttachment] = field(default_factory=list)


def read(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Annotations:
    found, handle = Annotations(), page.raw
    for index in range(raw.FPDFPage_GetAnnotCount(handle)):
        note = unchecked.annotation(handle, index)
        kind = unchecked.annotation_type(note)
        if kind == raw.FPDF_ANNOT_LINK:
            found.addresses += filter(None, [_address(pdf, note)])  # most links lead within the document
        elif kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += _field(pdf.formenv, note)
        elif kind != raw.FPDF_ANNOT_POPUP and (text := _entry(note, b"Contents")):
            if _entry(note, b"IT").lower() == "freetexttypewriter":  # a form without fields is filled in so
                found.fields.append(Field(text, _area(note)))
            else:
                found.comments.append(Comment(text, _entry(note, b"T"), _area(note)))
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += _marked(note)
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(note)):
            found.files.append(pdfium.PdfAttachment(file, pdf))
        unchecked.close_annotation(note)
    return found


def unshown(addresses: list[str], text: str) -> Iterator[str]:
    """Yield those addresses of links that the page's text does not print."""
    shown = _unbroken(text)
    for address in dict.fromkeys(addresses):
        if hidden_address(_unbroken(address), shown) and (hidden := hidden_address(address, text)):
            yield f"<{hidden}>"


def string(get: Callable[[object, int], int]) -> str:
    """Return text as pdfium gives it: it is asked for the size in bytes, and then fills a buffer."""
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").strip("\0").strip()


def _entry(note: Any, key: bytes) -> str:
    return string(partial(raw.FPDFAnnot_GetStringValue, note, key))


def _area(note: Any) -> Area:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, box)
    return Area(complex(box.left, box.bottom), complex(box.right, box.top))


def _marked(note: Any) -> list[Area]:
    """Return the area of each line that it marks."""
    found, corners = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, corners)
        xs = corners.x1, corners.x2, corners.x3, corners.x4
        ys = corners.y1, corners.y2, corners.y3, corners.y4
        found.append(Area(complex(min(xs), min(ys)), complex(max(xs), max(ys))))
    return found or [_area(note)]


def _address(pdf: pdfium.PdfDocument, note: Any) -> str:
    action = unchecked.action(unchecked.link(note))
    if (
        not action
        or unchecked.action_type(action) != raw.PDFACTION_URI
        or not (size := raw.FPDFAction_GetURIPath(pdf.raw, action, None, 0))
    ):
        return ""
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAction_GetURIPath(pdf.raw, action, buffer, size)
    return buffer.value.decode(errors="replace").strip().replace(" ", "%20")


def _unbroken(text: str) -> str:
    """Return the text without spaces and hyphens, as an address in print may be broken anywhere."""
    return text.replace(" ", "").replace("\n", "").replace("-", "")


def _field(form: pdfium.PdfFormEnv | None, widget: Any) -> Iterator[Field]:
    """Yield what a field shows, unless that is nothing or a password."""
    if form is None:  # merging files often loses the form and keeps its fields
        number = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(widget, b"Ff", number)
        flags, kind = int(number.value), _entry(widget, b"FT")
        is_box = kind == "Btn" and not flags & _PUSH_BUTTON
        value = _entry(widget, b"V") if kind in ("Tx", "Ch") else ""
    else:
        flags, own = (
            raw.FPDFAnnot_GetFormFieldFlags(form, widget),
            raw.FPDFAnnot_GetFormFieldType(form, widget),
        )
        is_box = own in _BOXES
        value = string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget)) if own in _TEXT_FIELDS else ""
    if raw.FPDFAnnot_GetFlags(widget) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return
    if is_box:
        state = _entry(widget, b"AS") or _entry(widget, b"V")
        yield Field(check_box(state not in ("", "Off")), _area(widget), is_box=True)
    elif value and not flags & _PASSWORD_FIELD:
        yield Field(value, _area(widget))
