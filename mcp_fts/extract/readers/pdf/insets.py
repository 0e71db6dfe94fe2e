"""Pictures on a page that is otherwise text."""

import ctypes
import re
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.ocr import inset
from mcp_fts.extract.readers.pdf import glyphs, unchecked
from mcp_fts.extract.source import MB, Source

if TYPE_CHECKING:
    from PIL.Image import Image

_IMAGE = re.compile(rb"/Subtype\s*/Image")
_SEARCHED = 30 * MB  # a larger file is sure to have pictures
_SMALLEST = 0.02  # of the page's area
_LETTERHEAD = 0.15  # of the page's height, at its top and bottom
_CAPTION = 100  # characters; with more on it, a picture is a background, or a scan that has its text
_DEEPEST = 15  # forms inside one another
_MOST_PIXELS = 50_000_000  # that are decoded in full


class Inset(NamedTuple):
    place: int  # among the page's pictures
    checksum: int  # a logo has the same on every page


def may_have(source: Source, *, in_manual: bool) -> bool:
    """A look at the bytes spares a long document one at each object. It misses only inline pictures."""
    return not in_manual or source.size() > _SEARCHED or bool(_IMAGE.search(source.data()))


def find(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, *, in_manual: bool) -> Iterator[Inset]:
    """Those that may show print, to judge by their size and place."""
    for place, (image, forms) in enumerate(_images(page)):
        if min(pixels := image.get_px_size()) < 2:  # a rule
            continue
        left, bottom, right, top = box = forms.on_rect(*image.get_bounds())
        (_, foot, _, head), (width, height) = page.get_bbox(), page.get_size()
        is_upright = (top - bottom > right - left) == (page.get_rotation() % 180 == 0)
        shown = (min(pixels), max(pixels)) if is_upright else (max(pixels), min(pixels))
        margin = (head - foot) * _LETTERHEAD
        if (
            inset.may_be_print(shown, in_manual=in_manual)
            and (right - left) * (top - bottom) > width * height * _SMALLEST
            and top > foot + margin
            and bottom < head - margin
            and not _has_text(layer, box)
        ):
            yield Inset(place, zlib.crc32(image.get_data()))


def pictures(page: pdfium.PdfPage, insets: list[Inset]) -> Iterator["Image"]:
    """In greyscale."""
    from mcp_fts.extract.readers.ocr.image import upright  # most PDFs need no Pillow

    images = [image for image, _ in _images(page)]
    for image in (images[each.place] for each in insets):
        width, height = image.get_px_size()
        bitmap = image.get_bitmap(render=True, scale_to_original=width * height < _MOST_PIXELS)
        yield upright(bitmap.to_pil(), "L").rotate(-page.get_rotation(), expand=True)


def _has_text(layer: pdfium.PdfTextPage, box: glyphs.Box) -> bool:
    characters = len(layer.get_text_bounded(*box).strip())
    return characters > (0 if glyphs.is_invisible(layer) else _CAPTION)


def _images(page: pdfium.PdfPage) -> Iterator[tuple[pdfium.PdfImage, pdfium.PdfMatrix]]:
    """Each with the matrix of the forms that hold it. `get_objects` would wrap every word of the page."""

    def among(objects: Iterator[Any], forms: pdfium.PdfMatrix, depth: int) -> Iterator[Any]:
        for each in objects:
            kind = unchecked.object_type(each)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                yield pdfium.PdfObject(each, page=page), forms
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
                matrix = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(each, ctypes.byref(matrix))
                count = raw.FPDFFormObj_CountObjects(each)
                inner = (raw.FPDFFormObj_GetObject(each, index) for index in range(count))
                yield from among(inner, pdfium.PdfMatrix.from_raw(matrix).multiply(forms), depth + 1)

    handle = page.raw
    outermost = (unchecked.page_object(handle, index) for index in range(raw.FPDFPage_CountObjects(handle)))
    return among(outermost, pdfium.PdfMatrix(), 0)
