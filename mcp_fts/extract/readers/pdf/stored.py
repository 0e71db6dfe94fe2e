"""What decides the look of a scanned page, for a hash that needs no rendering."""

import zlib
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_SAMPLE = 4096  # bytes
_PLAIN = 0.25  # data that shrinks to this share of its size is of a picture in one colour


def pictures(pdf: pdfium.PdfDocument, number: int) -> list[object] | None:
    """Return the page's pictures as they are stored and placed, or None if those do not decide its look.

    Annotations do not count, as OCR does not see them.
    """
    with closing(pdf[number - 1]) as page:
        parts: list[object] = [page.get_bbox(), page.get_rotation()]
        for image in page.get_objects(max_depth=1):
            if not isinstance(image, pdfium.PdfImage) or _is_masked(image):
                return None
            if not _has_detail(data := bytes(image.get_data())):
                return None
            parts += [image.get_matrix().get(), image.get_px_size(), len(data), data]
    return parts


def _is_masked(image: pdfium.PdfImage) -> bool:
    is_clipped = raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(image)) > 0
    return bool(is_clipped or raw.FPDFPageObj_HasTransparency(image))


def _has_detail(data: bytes) -> bool:
    """A picture in one colour may have the print in its own mask, which PDFium does not give."""
    sample = data[len(data) // 2 :][:_SAMPLE]
    return len(zlib.compress(sample, 1)) > _PLAIN * _SAMPLE
