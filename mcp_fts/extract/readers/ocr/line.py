"""Reading one line of print: cheaply first, and again in another framing where a word is in doubt."""

from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from mcp_fts.extract.readers.ocr import networks
from mcp_fts.extract.readers.ocr.detection import Corners, Region
from mcp_fts.extract.readers.ocr.networks import LINE_HEIGHT, STEP, Character

# Margins above and below the print, in its own height:
_USUAL, _SNUG, _WIDE = 0.25, 0.12, 0.3
_NARROWED = 0.75  # of a line's width: time grows with it, and most print is wider than the network needs
_SHORT = 3  # heights; so short a line is not worth narrowing
_TRAINED_WIDTH = 320  # to which short lines were padded in training
# Steps of the network for each character. With too few, it reads `000` as `00` and is sure of that.
_CRAMPED, _ROOMY = 1.4, 2
_STROKE, _WIDENED = 9, 3  # the pixels that a stroke needs, and the most that a line is widened for them
_SETTLED, _SETTLED_FIGURE = 0.7, 0.9  # the confidence in every character that ends the tries
_AGREED = 0.9  # the mean confidence with which two tries that agree end them
_HIGHEST, _WIDEST = 4 * LINE_HEIGHT, 6400  # pixels of a cutout, and of the network's input: 400 characters
_SPACE = 0.4  # of the print's height, between two words
_FAINT = 0.06  # of the strongest row's edges; a row with less is outside the print
_THINNEST = 0.35  # of its region's height; thinner print is a dash, or was not measured well


class Text(NamedTuple):
    """A line, or some of its words, as they were recognised."""

    characters: list[Character]

    @property
    def text(self) -> str:
        return "".join(it.text for it in self.characters).strip()

    @property
    def confidence(self) -> float:
        return fmean(it.confidence for it in self.characters) if self.text else 0

    @property
    def is_settled(self) -> bool:
        """Return whether no character is in doubt. More is asked of figures, which no context mends."""
        least = _SETTLED_FIGURE if any(map(str.isdigit, self.text)) else _SETTLED
        return bool(self.text) and all(it.confidence >= least for it in self.characters if it.text != " ")

    @property
    def has_guessed_digit(self) -> bool:
        """Return whether a digit is in much doubt, which the mean of a long line hides."""
        return any(it.text.isdigit() and it.confidence < _SETTLED for it in self.characters)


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

    def part(self, start: float, end: float) -> "Cutout":
        """Return what lies between two shares of its width."""
        width, height = self.picture.size
        left = min(round(start * width), width - 1)
        return self._replace(picture=self.picture.crop((left, 0, max(left + 1, round(end * width)), height)))

    def framed(self, margin: float) -> Image.Image:
        """Return the print with a margin above and below it."""
        space = margin * (self.bottom - self.top)
        top, bottom = round(self.top - space), round(self.bottom + space)
        frame = Image.new("L", (self.picture.width, max(1, bottom - top)), self.paper)
        frame.paste(self.picture, (0, -top))
        return frame


def cut_out(pixels: NDArray[np.uint8], region: Region) -> Cutout:
    """Return the region. Its print is measured, since detection leaves much space around small type."""
    scale = min(1, _HIGHEST / region.height)
    width, height = max(2, round(scale * region.width)), max(3, round(scale * region.height))
    corners = np.array([(0, 0), (width, 0), (width, height)], np.float32)
    mapping = cv2.getAffineTransform(region.corners[:3].astype(np.float32), corners)
    level = cv2.warpAffine(
        pixels, mapping, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    cut = Image.fromarray(level)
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
    """Return the first try, in which each run of doubtful words is read again with its neighbours."""
    if _width(line.framed(_USUAL)) > _WIDEST:
        gap = _middle_gap(line)
        return Text(
            [*read(line.part(0, gap)).characters, Character(" ", 1, gap), *read(line.part(gap, 1)).characters]
        )
    first = glance(line)
    if _narrowed(line.framed(_USUAL)) < _CRAMPED * STEP * len(first.text):
        return _reread(line, first, keep=False)
    if not first.text:
        return first
    characters: list[Character] = []
    for start, end, piece, is_doubtful in _pieces(first):
        characters += (_reread(line.part(start, end), piece) if is_doubtful else piece).characters
        characters.append(Character(" ", 1, end))
    return Text(characters[:-1])


def _middle_gap(line: Cutout) -> float:
    """Return the place of the clearest space in its middle third, as a share of its width."""
    rows = np.asarray(line.framed(0), np.float32)
    space = np.ones(max(1, round(_SPACE * len(rows))))
    ink = np.convolve(np.abs(rows - line.paper).sum(axis=0), space, "same")
    third = len(ink) // 3
    return (third + int(ink[third : 2 * third].argmin())) / len(ink)


def _pieces(line: Text) -> Iterator[tuple[float, float, Text, bool]]:
    """Yield where each piece starts and ends, its text, and whether it is in doubt. Spaces part them."""
    characters = line.characters
    spaces = [at for at, it in enumerate(characters[1:-1], 1) if it.text == " "]
    bounds = list(zip([-1, *spaces], [*spaces, len(characters)], strict=True))
    doubts = [not Text(characters[before + 1 : after]).is_settled for before, after in bounds]
    for is_doubtful, run in groupby(range(len(bounds)), lambda at: any(doubts[max(0, at - 1) : at + 2])):
        words = list(run)
        before, after = bounds[words[0]][0], bounds[words[-1]][1]
        start = characters[before].place if before >= 0 else 0
        end = characters[after].place if after < len(characters) else 1
        yield start, end, Text(characters[before + 1 : after]), is_doubtful


def _reread(line: Cutout, first: Text, *, keep: bool = True) -> Text:
    """Return the most confident of up to two more tries and, with `keep`, the first."""
    roomy = _ROOMY * STEP * len(first.text)
    frame = line.framed(_SNUG)
    second = _recognised(frame, max(roomy, _narrowed(frame)))
    best = max(first, second, key=_confidence) if keep else second
    if best.is_settled or (first.text == second.text and best.confidence >= _AGREED):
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
    """Return the width for a cheap try. Condensed print is widened, which its many strokes give away."""
    narrowed = _width(frame) * (1 if frame.width < _SHORT * frame.height else _NARROWED)
    return max(narrowed, min(_STROKE * _strokes(frame), _WIDENED * _width(frame)))


def _strokes(frame: Image.Image) -> float:
    """Return how many strokes cross the middle of a line."""
    middle = np.asarray(frame)[frame.height * 9 // 20 : frame.height * 11 // 20 + 1].mean(axis=0)
    return np.count_nonzero(np.diff(middle > (middle.min() + middle.max()) / 2)) / 2


def _recognised(frame: Image.Image, width: float, padded_to: int = 0) -> Text:
    scaled = frame.resize(
        (round(np.clip(width, LINE_HEIGHT / 2, _WIDEST)), LINE_HEIGHT), Image.Resampling.BICUBIC
    )
    padded = Image.new("L", (max(scaled.width, padded_to), LINE_HEIGHT), "grey")
    padded.paste(scaled)
    return Text(networks.characters(padded))
