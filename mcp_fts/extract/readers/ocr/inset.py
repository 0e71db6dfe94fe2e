"""Which of the pictures amid a document's text are worth OCR: a pasted receipt, but no logo or figure."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

MANUAL_PAGES = 20  # a longer document is taken for a manual or a book
MANUAL_CHARACTERS = 50_000  # the same, where there are no pages

_SMALLEST = 60, 300  # pixels, on the shorter side and the longer
_SHEET = 600  # pixels high; a dialog box has fewer
_PHOTOGRAPH = 500_000  # pixels; a picture so large may be of a sheet that lies askew
# In squares of a line's height, each of which holds a letter or two:
_A_SENTENCE = 20
_A_RECEIPT = 80


def may_be_print(size: tuple[int, int], *, in_manual: bool) -> bool:
    """By its size in pixels. A manual's screenshots and diagrams lie, where a sheet of paper stands."""
    width, height = size
    is_sheet = height > width and height >= _SHEET
    return min(size) >= _SMALLEST[0] and max(size) >= _SMALLEST[1] and (is_sheet or not in_manual)


def shows_print(picture: "Image", *, in_manual: bool) -> bool:
    """For a greyscale picture: whether it has more than a logo's lettering or a figure's labels."""
    from mcp_fts.extract.readers.ocr.screening import has_print  # most documents need no NumPy

    askew = picture.width * picture.height > _PHOTOGRAPH and not in_manual
    return has_print(picture, _A_RECEIPT if in_manual else _A_SENTENCE, askew=askew)
