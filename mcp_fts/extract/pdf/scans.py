"""Pages of a PDF that are pictures of text: telling them from others, and reading them by OCR."""

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.source import Source

_STAMP = 100  # characters; a scanner or fax may add so many to a page that is a picture
_MARGIN_STAMPS = 1000  # or so many, if all stand in the margins
_MARGIN = 0.1  # of the page, on each side
_OUTLINED = 100  # shapes; so many on a page without text may be letters drawn as outlines
_OCR_SCALE = 300 / 72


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
    return covered > 0 or raw.FPDFPage_CountObjects(page) > _OUTLINED


def recognised(page: pdfium.PdfPage, stamp: str, source: Source) -> tuple[str, bool]:
    """The page's text, and whether some of it is in doubt."""
    from mcp_fts.extract.ocr.recognition import MOST_PIXELS, recognise  # most PDFs need no NumPy

    scale = min(_OCR_SCALE, (MOST_PIXELS / (page.get_width() * page.get_height())) ** 0.5)
    picture = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False).to_pil()
    text, doubtful = recognise(picture, source)
    return "\n".join(
        [*(line for line in stamp.split("\n") if line.strip() not in text), text]
    ).strip(), doubtful
