"""A quick look at a picture, so that OCR is not spent on photographs without text.

Print is a band of close, sharp strokes with calm above and below it. Leaves and gravel have the strokes
but not the calm; a horizon has the calm but not the strokes. In doubt the answer is yes.
"""

import re

from PIL import Image, ImageChops

_SIDES = (1800, 900, 450, 200)  # looked at in several sizes, for small print and for large
_STRIP = 24  # pixels; a few letters
_CONTRAST = 20  # grey levels between neighbouring pixels that make an edge
_EDGES = [255 * (difference >= _CONTRAST) for difference in range(256)]
# A strip's row by its share of edges: calm, dense or between.
_KINDS = bytes(ord("c" if share <= 11 else "d" if share >= 70 else "-") for share in range(256))
_BAND = re.compile(rb"cc-{0,6}+(?=d{4})([d-]{4,24}+)(?=cc)")
_SKEW = 3  # pixels that a line may rise or fall from one strip to the next
_SHORTEST_LINE = 3  # strips


def may_hold_text(picture: Image.Image) -> bool:
    """For a greyscale picture."""
    for side in _SIDES:
        # A long receipt is judged by its area, not its length.
        picture = picture.reduce(max(1, round((picture.width * picture.height) ** 0.5 / side)))
        if any(_longest_line(view) >= _SHORTEST_LINE for view in (picture, picture.rotate(90, expand=True))):
            return True
    return False


def _longest_line(picture: Image.Image) -> int:
    """The most strips side by side that one band runs through."""
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(_EDGES)
    strips = edges.reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE)
    lengths: dict[int, int] = {}  # by the place of a band's middle
    for band in _BAND.finditer(strips.tobytes().translate(_KINDS)):
        middle = sum(band.span(1)) // 2
        beside = middle - strips.width
        lengths[middle] = 1 + max(lengths.get(beside + rise, 0) for rise in range(-_SKEW, _SKEW + 1))
    return max(lengths.values(), default=0)
