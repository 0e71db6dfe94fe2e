"""Reading one line of print: cheaply first, and again in another framing while a character is in doubt."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from mcp_fts.extract.readers.ocr import networks
from mcp_fts.extract.readers.ocr.detection import Corners, Region
from mcp_fts.extract.readers.ocr.networks import LINE_HEIGHT, STEP, Text

# Margins above and below the print, in its own height:
_USUAL, _SNUG, _WIDE = 0.25, 0.12, 0.3
_NARROWED = 0.75  # of a line's width: time grows with it, and most print is wider than the network needs
_SHORT = 3  # heights; so short a line is not worth narrowing
_TRAINED_WIDTH = 320  # to which short lines were padded in training
# Steps of the network for each character. With too few, it reads `000` as `00` and is sure of that.
_CRAMPED, _ROOMY = 1.4, 2
_SETTLED, _SETTLED_FIGURE = 0.7, 0.9  # the confidence in every character that ends the tries
_HIGHEST, _WIDEST = 4 * LINE_HEIGHT, 6400  # pixels of a cutout, and of the network's input: 400 characters
_FAINT = 0.06  # of the strongest row's edges; a row with less is outside the print
_THINNEST = 0.35  # of its region's height; thinner print is a dash, or was not measured well


class Cutout(NamedTuple):
    """A region as a level picture, and the rows in which it has print."""

    picture: Image.Image
    top: float
    bottom: float

    @property
    def paper(self) -> int:
        return ImageStat.Stat(self.picture).median[0]

    def extent(self, region: Region) -> Corners:
        """Return the corners of the print in the picture that the region was cut from."""
        space = _SNUG * (self.bottom - self.top)
        top, bottom = np.clip(np.array([self.top - space, self.bottom + space]) / self.picture.height, 0, 1)
        upper, down = region.corners[:2], region.corners[[3, 2]] - region.corners[:2]
        return np.concatenate([upper + top * down, (upper + bottom * down)[::-1]])

    def framed(self, margin: float) -> Image.Image:
        """Return the print with a margin above and below it."""
        space = margin * (self.bottom - self.top)
        top, bottom = round(self.top - space), round(self.bottom + space)
        frame = Image.new("L", (self.picture.width, max(1, bottom - top)), self.paper)
        frame.paste(self.picture, (0, -top))
        return frame


def cut_out(picture: Image.Image, region: Region) -> Cutout:
    """Return the region. Its print is measured, since detection leaves much space around small type."""
    scale = min(1, _HIGHEST / region.height)
    size = max(2, round(scale * region.width)), max(3, round(scale * region.height))
    corners = region.corners[[0, 3, 2, 1]].clip(0, picture.size).flatten().tolist()
    cut = picture.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)
    edges = np.square(np.diff(np.asarray(cut, np.float32), axis=1)).mean(axis=1)
    third = cut.height // 3
    strongest = third + int(edges[third : 2 * third].argmax())
    top, bottom = strongest - _reach(edges[strongest::-1]), strongest + _reach(edges[strongest:])
    if bottom - top < _THINNEST * cut.height:
        return Cutout(cut, cut.height * (1 - _THINNEST) / 2, cut.height * (1 + _THINNEST) / 2)
    return Cutout(cut, top, bottom)


def glance(line: Cutout) -> Text:
    """Return the result of the first try alone."""
    frame = line.framed(_USUAL)
    return _recognised(frame, _narrowed(frame))


def read(line: Cutout) -> Text:
    """Return the most confident of up to three tries."""
    first = glance(line)
    is_cramped = _narrowed(line.framed(_USUAL)) < _CRAMPED * STEP * len(first.text)
    settled = _SETTLED_FIGURE if any(map(str.isdigit, first.text)) else _SETTLED
    if first.least >= settled and not is_cramped:
        return first
    roomy = _ROOMY * STEP * len(first.text)
    frame = line.framed(_SNUG)
    second = _recognised(frame, max(roomy, _narrowed(frame)))
    best = second if is_cramped else max(first, second, key=_confidence)
    if best.least >= settled:
        return best
    frame = line.framed(_WIDE)
    return max(best, _recognised(frame, max(roomy, _width(frame)), _TRAINED_WIDTH), key=_confidence)


def _reach(edges: NDArray[np.float32]) -> int:
    """Return after how many rows the print ends: at the paper, or between this line and the next."""
    return int(np.argmax(edges <= edges.min() + _FAINT * (edges[0] - edges.min())))


def _confidence(text: Text) -> float:
    return text.confidence


def _width(frame: Image.Image) -> float:
    return frame.width * LINE_HEIGHT / frame.height


def _narrowed(frame: Image.Image) -> float:
    return _width(frame) * (1 if frame.width < _SHORT * frame.height else _NARROWED)


def _recognised(frame: Image.Image, width: float, padded_to: int = 0) -> Text:
    scaled = frame.resize(
        (round(np.clip(width, LINE_HEIGHT / 2, _WIDEST)), LINE_HEIGHT), Image.Resampling.BICUBIC
    )
    padded = Image.new("L", (max(scaled.width, padded_to), LINE_HEIGHT), "grey")
    padded.paste(scaled)
    return networks.text(padded)
