"""Where a picture has lines of print. Time grows with the pixels, so only parts are looked at closely."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mcp_fts.extract.readers.ocr import networks
from mcp_fts.extract.readers.ocr.networks import STRIDE

_COARSE_PIXELS = 700_000  # A4 at 85 dots an inch
CLOSER, CLOSEST = 2, 4  # times the coarse scale
_STRIP_PIXELS = 400_000  # given to the network at once, which takes some 300 bytes for each
# In pixels of the coarse scale. Below these, lines run together or go missing:
_SMALL_REGION, _SMALL_CHARACTER = 12, 3  # the one's height, the other's width
_TINY_PRINT = 4.5  # high; the close look too sees only some of such letters
_CORE = 0.3  # the probability from which a pixel belongs to a line
_LIKELY = 0.5  # the least mean probability of a line
_THINNEST = 3  # pixels of a core
_GROWTH = 1.6  # from a line's core to its region, as the network was trained
# What may be a letter, in pixels of the close look:
_AROUND = 15  # the side of a square that is mostly paper
_CONTRAST = 40  # grey levels between a stroke and the paper
_LOWEST, _HIGHEST = 7, STRIDE  # what is higher shows at the coarse scale
_SOLID = 0.6  # of its bounds, filled by a dash
_LONGEST = 15  # heights; the letters of a word may touch, and a rule is longer

Corners = NDArray[np.float64]  # clockwise from the top left
Pixels = NDArray[np.uint8]
Probabilities = NDArray[np.float32]


class Region(NamedTuple):
    """A rectangle around a line of print, or around a cell of one."""

    corners: Corners

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])

    def holds_any(self, points: NDArray[np.float64]) -> bool:
        """Return whether one of the points lies within its bounds."""
        inside = (points >= self.corners.min(axis=0)) & (points <= self.corners.max(axis=0))
        return bool(inside.all(axis=1).any())


def coarse(picture: Image.Image) -> list[Region]:
    """Return the regions that a level greyscale picture shows when it is made small."""
    return _regions(_probabilities(_scaled(picture, _coarse_scale(picture))), picture.size)


def is_small(region: Region, picture: Image.Image, characters: int = 0) -> bool:
    """Return whether a region of `coarse`, with so many characters, has print too small to be trusted."""
    scale = _coarse_scale(picture)
    length = region.width - region.height  # without the space at both ends
    return region.height * scale < _SMALL_REGION or 0 < length * scale < _SMALL_CHARACTER * characters


def is_tiny(height: float, picture: Image.Image) -> bool:
    """Return whether print is too low for the `CLOSER` look, in a picture with the pixels for another."""
    scale = _coarse_scale(picture)
    return height * scale < _TINY_PRINT and CLOSER * scale < 1


def close(picture: Image.Image, times: int = CLOSER) -> list[Region]:
    """Return the regions found at a larger scale, for which only the parts with letters are looked at."""
    pixels = _scaled(picture, times * _coarse_scale(picture))
    letters = _letters(pixels)
    probabilities = np.zeros(pixels.shape, np.float32)
    for band in _bands(letters, pixels.shape):
        probabilities[band] = _probabilities(pixels[band])
    middles = (letters[:, :2] + letters[:, 2:] / 2) * picture.size / pixels.shape[::-1]
    return [region for region in _regions(probabilities, picture.size) if region.holds_any(middles)]


def _coarse_scale(picture: Image.Image) -> float:
    return min(1, math.sqrt(_COARSE_PIXELS / (picture.width * picture.height)))


def _scaled(picture: Image.Image, scale: float) -> Pixels:
    width, height = (max(1, round(side * scale / STRIDE)) * STRIDE for side in picture.size)
    return np.asarray(picture.resize((width, height), Image.Resampling.BICUBIC))


def _letters(pixels: Pixels) -> NDArray[np.int32]:
    """Return left, top, width and height of each mark that has a letter's size, dark or light."""
    ink = (cv2.absdiff(pixels, cv2.medianBlur(pixels, _AROUND)) > _CONTRAST).astype(np.uint8)
    marks = np.asarray(cv2.connectedComponentsWithStats(ink)[2][1:], np.int32)
    _, _, width, height, area = marks.T
    is_dash = (width > height) & (area > _SOLID * width * height)
    return marks[(height >= _LOWEST) & (height <= _HIGHEST) & (width <= _LONGEST * height) & ~is_dash, :4]


def _bands(letters: NDArray[np.int32], shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
    """Yield the rows and columns of each band of a picture that has letters, in whole strides."""
    cells = np.zeros((shape[0] // STRIDE, shape[1] // STRIDE), bool)
    for left, top, width, height in letters:
        cells[_strides(top, height), _strides(left, width)] = True
    edges = np.flatnonzero(np.diff(cells.any(axis=1), prepend=False, append=False))
    for first, end in edges.reshape(-1, 2):
        columns = np.flatnonzero(cells[first:end].any(axis=0))
        yield slice(first * STRIDE, end * STRIDE), slice(columns[0] * STRIDE, (columns[-1] + 1) * STRIDE)


def _strides(start: int, length: int) -> slice:
    """Return the strides that a mark touches, with half a stride of paper on both sides."""
    return slice(max(0, start - STRIDE // 2) // STRIDE, (start + length + STRIDE // 2) // STRIDE + 1)


def _probabilities(pixels: Pixels) -> Probabilities:
    """Run the network on overlapping strips, so that its memory does not grow with the picture."""
    height, width = pixels.shape
    step = max(1, _STRIP_PIXELS // width // STRIDE) * STRIDE
    strips = []
    for top in range(0, height, step):
        above = min(top, STRIDE)
        strips.append(
            networks.line_probabilities(pixels[top - above : top + step + STRIDE])[above : above + step]
        )
    return np.concatenate(strips)


def _regions(probabilities: Probabilities, size: tuple[int, int]) -> list[Region]:
    """Return them in the pixels of a picture of this size. rapidocr's own code drops all past a thousand."""
    cores = cv2.dilate((probabilities > _CORE).astype(np.uint8), np.ones((2, 2), np.uint8))
    found = []
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (one, other), angle = cv2.minAreaRect(outline)
        left, top, width, height = cv2.boundingRect(outline)
        around = probabilities[top : top + height, left : left + width]
        if min(one, other) >= _THINNEST and around[around > _CORE].mean() >= _LIKELY:
            growth = _GROWTH * one * other / (one + other)
            corners = np.array(cv2.boxPoints((centre, (one + growth, other + growth), angle)), float)
            found.append(Region(_clockwise(corners) * size / probabilities.shape[::-1]))
    return found


def _clockwise(corners: Corners) -> Corners:
    across = corners[corners[:, 0].argsort()]
    left, right = (side[side[:, 1].argsort()] for side in (across[:2], across[2:]))
    return np.array([left[0], right[0], right[1], left[1]])
