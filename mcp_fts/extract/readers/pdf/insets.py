"""Pictures on a page that is otherwise text."""

import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium

from mcp_fts.extract.readers.ocr import inset
from mcp_fts.extract.readers.pdf import drawing
from mcp_fts.extract.readers.pdf.drawing import Drawing
from mcp_fts.extract.readers.pdf.text import glyphs

if TYPE_CHECKING:
    from PIL.Image import Image

_SMALLEST = 0.02  # of the page's area
_LETTERHEAD = 0.15  # of the page's height, at its top and bottom
_CAPTION = 100  # characters; with more on it, a picture is a background, or a scan that has its text
_MOST_PIXELS = 50_000_000  # that are decoded in full


class Inset(NamedTuple):
    place: int  # among the page's pictures
    checksum: int  # a logo has the same on every page


def find(
    page: pdfium.PdfPage, layer: pdfium.PdfTextPage, drawn: Drawing, *, in_manual: bool
) -> Iterator[Inset]:
    """Yield the pictures that may show print, to judge by their size and place."""
    for place, (image, forms) in enumerate(_images(page, drawn)):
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
    """Yield the pictures in greyscale."""
    from mcp_fts.extract.readers.ocr.image import upright  # most PDFs need no Pillow

    images = [image for image, _ in _images(page, drawing.read(page))]
    for image in (images[each.place] for each in insets):
        width, height = image.get_px_size()
        bitmap = image.get_bitmap(render=True, scale_to_original=width * height < _MOST_PIXELS)
        yield upright(bitmap.to_pil(), "L").rotate(-page.get_rotation(), expand=True)


def _has_text(layer: pdfium.PdfTextPage, box: glyphs.Box) -> bool:
    characters = len(layer.get_text_bounded(*box).strip())
    return characters > (0 if glyphs.is_invisible(layer) else _CAPTION)


def _images(page: pdfium.PdfPage, shown: Drawing) -> list[tuple[pdfium.PdfImage, pdfium.PdfMatrix]]:
    return [(pdfium.PdfObject(handle, page=page), forms) for handle, forms in shown.pictures]
