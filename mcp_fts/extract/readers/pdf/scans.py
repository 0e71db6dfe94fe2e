"""Pages of a PDF that are pictures of text: telling them from others, and reading them by OCR."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers import layout
from mcp_fts.extract.readers.layout import Item, Line

if TYPE_CHECKING:
    from PIL.Image import Image

_STAMP = 100  # characters; a scanner or fax may add so many to a page that is a picture
_MARGIN_STAMPS = 1000  # or so many, if all stand in the margins
_MARGIN = 0.1  # of the page, on each side
_OUTLINED = 100  # shapes; so many on a page without text may be letters drawn as outlines
_OCR_SCALE = 300 / 72
_COARSEST_SCAN = 70 / 72
_TYPESET_PIXELS = 4_000_000  # A4 at 200 dots an inch
_SCREENING_PIXELS = 1_500_000


def is_scan(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, text: str) -> bool:
    stamped = len(text) < _STAMP or (len(text) < _MARGIN_STAMPS and not _inner_text(page, layer))
    return stamped and _is_picture(page, bool(text))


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
    return covered > 0 or any(islice(page.get_objects(), _OUTLINED, None))


def may_hold_text(pdf: pdfium.PdfDocument, number: int) -> bool:
    from mcp_fts.extract.readers.ocr import screening  # most PDFs need no NumPy

    return screening.may_hold_text(_rendered(pdf, number, _SCREENING_PIXELS))


def _rendered(pdf: pdfium.PdfDocument, number: int, pixels: int) -> "Image":
    with closing(pdf[number - 1]) as page:
        scale = min(_resolution(page), (pixels / (page.get_width() * page.get_height())) ** 0.5)
        picture: Image = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False).to_pil()
    return picture


def _resolution(page: pdfium.PdfPage) -> float:
    """Return the pixels to a point that OCR wants. A page that is one picture has no more than that has."""
    objects = list(islice(page.get_objects(), 2))
    if len(objects) != 1 or not isinstance(scan := objects[0], pdfium.PdfImage):
        return _OCR_SCALE
    left, bottom, right, top = scan.get_bounds()
    own = max(scan.get_px_size()) / max(right - left, top - bottom, 1)
    # With so few, the print may be in the picture's mask, whose size PDFium does not give.
    return _OCR_SCALE if own < _COARSEST_SCAN else float(min(_OCR_SCALE, own))


def for_ocr(pdf: pdfium.PdfDocument, number: int, *, typeset: bool) -> "Image":
    from mcp_fts.extract.readers.ocr.recognition import MOST_PIXELS

    return _rendered(pdf, number, _TYPESET_PIXELS if typeset else MOST_PIXELS)


def with_stamp(items: Sequence[Item], stamp: Sequence[Item]) -> list[Item]:
    """Return what OCR has read on a page, after those lines of the page's own text that it lacks."""
    text = " ".join(layout.texts(items))
    return [*(Line(line) for line in layout.texts(stamp) if line not in text), *items]
