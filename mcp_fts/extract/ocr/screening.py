"""A quick look at a picture, so that OCR is not spent on photographs without text.

Print is a band of close, sharp strokes with calm above and below it. Leaves and gravel have the strokes
but not the calm; a horizon has the calm but not the strokes. In doubt the answer is yes.
"""

import re

from PIL import Image, ImageChops

_SIDES = (1600, 400)  # looked at in two sizes, for small print and for large
_STRIP = 40  # pixels; about a word's width
_CONTRAST = 24  # grey levels between neighbouring pixels that make an edge
_EDGES = [255 * (difference >= _CONTRAST) for difference in range(256)]
# A strip's row by its share of edges: calm, dense or between.
_KINDS = bytes(ord("c" if share <= 7 else "d" if share >= 38 else "-") for share in range(256))
_WORD = re.compile(rb"cc-{0,12}+d(?=-?d-?d-?d)[d-]{3,40}+(?=c)")
_FEWEST_WORDS = 3


def may_hold_text(picture: Image.Image) -> bool:
    """For a greyscale picture."""
    for side in _SIDES:
        # A long receipt is judged by its area, not its length.
        picture = picture.reduce(max(1, round((picture.width * picture.height) ** 0.5 / side)))
        if any(_words(view) >= _FEWEST_WORDS for view in (picture, picture.rotate(90, expand=True))):
            return True
    return False


def _words(picture: Image.Image) -> int:
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(_EDGES)
    columns = edges.reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE)
    return len(_WORD.findall(columns.tobytes().translate(_KINDS)))
