"""A quick look at a picture, so that OCR is not spent on photographs without text.

Print is a band of close, sharp strokes with calm above and below it. Leaves and gravel have the strokes
but not the calm; a horizon has the calm but not the strokes. In doubt the answer is yes.
"""

import re
from collections.abc import Iterator

from PIL import Image, ImageChops

from mcp_fts.extract.readers.ocr.straighten import straightened

_TILTED_SIDE = 1200  # of the copy that is straightened for a second look
_SIDES = (1800, 900, 450, 200)  # looked at in several sizes, for small print and for large
_STRIP = 24  # pixels; a few letters
_CONTRAST = 20  # grey levels between neighbouring pixels that make an edge
_BLURRED = 7  # the same, for print that is out of focus
# A strip's row by its share of edges: calm, dense or between.
_KINDS = bytes(ord("c" if share <= 11 else "d" if share >= 70 else "-") for share in range(256))
_BAND = re.compile(rb"cc-{0,6}+(?=d{4})([d-]{4,24}+)(?=cc)")
_SKEW = 3  # pixels that a line may rise or fall from one strip to the next
_SHORTEST_LINE = 3  # strips
_BLURRED_LINE = 6


def may_hold_text(picture: Image.Image) -> bool:
    """For a greyscale picture."""
    if _has_line(picture):
        return True
    level = straightened(_reduced(picture, _TILTED_SIDE), keystone=False)
    blurred = _bands(_reduced(level, _SIDES[-2]), _BLURRED)
    return _has_line(level) or any(length >= _BLURRED_LINE for length, _ in blurred)


def has_print(picture: Image.Image, squares: int, *, askew: bool) -> bool:
    """Whether its lines are together so many times as long as they are high."""
    if any(_length(view) >= squares for view in _turned_views(picture)):
        return True
    return askew and has_print(
        straightened(_reduced(picture, _TILTED_SIDE), keystone=False), squares, askew=False
    )


def _length(picture: Image.Image) -> float:
    return sum(_STRIP * _counted(length, _SHORTEST_LINE) / height for length, height in _bands(picture))


def printed_area(picture: Image.Image) -> float:
    """Roughly how many pixels the level lines of print cover, also those that are out of focus."""
    views = list(_views(picture))
    looks = [(view, _CONTRAST, 2) for view in views]
    # Grain makes faint bands too, but short ones.
    looks += [(view, faint, _SHORTEST_LINE) for view in views[-2:] for faint in (_BLURRED, _BLURRED - 2)]
    return max(
        _covered(view, contrast, shortest) * (picture.width / view.width) ** 2
        for view, contrast, shortest in looks
    )


def _covered(picture: Image.Image, contrast: int, shortest: int) -> int:
    return _STRIP * sum(height * _counted(length, shortest) for length, height in _bands(picture, contrast))


def _counted(length: int, shortest: int) -> int:
    """The strips that a band adds: a line counts from its start, once it is long enough."""
    return length if length == shortest else length > shortest


def _has_line(picture: Image.Image) -> bool:
    return any(length >= _SHORTEST_LINE for view in _turned_views(picture) for length, _ in _bands(view))


def _turned_views(picture: Image.Image) -> Iterator[Image.Image]:
    return (turned for view in _views(picture) for turned in (view, view.rotate(90, expand=True)))


def _views(picture: Image.Image) -> Iterator[Image.Image]:
    for side in _SIDES:
        picture = _reduced(picture, side)
        yield picture


def _reduced(picture: Image.Image, side: int) -> Image.Image:
    """A long receipt is judged by its area, not its length."""
    return picture.reduce(max(1, round((picture.width * picture.height) ** 0.5 / side)))


def _bands(picture: Image.Image, contrast: int = _CONTRAST) -> Iterator[tuple[int, int]]:
    """For each band in a strip: through how many strips it has run so far, and its height."""
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(
        lambda step: 255 * (step >= contrast)
    )
    strips = edges.reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE)
    lengths: dict[int, int] = {}  # by the place of a band's middle
    for band in _BAND.finditer(strips.tobytes().translate(_KINDS)):
        middle = sum(band.span(1)) // 2
        beside = middle - strips.width
        lengths[middle] = 1 + max(lengths.get(beside + rise, 0) for rise in range(-_SKEW, _SKEW + 1))
        yield lengths[middle], len(band[1])
