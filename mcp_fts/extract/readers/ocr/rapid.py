"""The engine of the `ocr` extra: it reads a picture's plain lines first, and looks closer at the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from mcp_fts.extract.readers.ocr import detection, line
from mcp_fts.extract.readers.ocr.boxes import Box
from mcp_fts.extract.readers.ocr.detection import Corners, Pixels, Region
from mcp_fts.extract.readers.ocr.reading import Reading

_PROBES, _PROBE_LENGTH = 16, 6  # up to so many lines decide which way is up, each by so many of its heights
_DECIDED = 0.6  # the summed lead in confidence of one way up
_PADDING = 0.25  # of a line's height, at each end
_PRINT = 0.8  # of a line's height, without the margin that is blanked with it
_COVERED = 0.7  # of a line's width
_WORD, _LINE = 2, 6.5  # heights; anything shorter than a line may be a logo or a speck
_SIDEWAYS = 8  # characters; a rule or a column of marks may pass for fewer
_APART = 5  # heights from one such line to the next, so that each is a paragraph
_SURE, _LIKELY, _NOISE = 0.9, 0.7, 0.5  # confidences


class _Line(NamedTuple):
    box: Box
    confidence: float
    paper: int  # its grey level
    extent: Corners  # of its print, without the space that its region has above and below
    has_guessed_digit: bool

    @property
    def is_long(self) -> bool:
        return self.box.right - self.box.left > _LINE * self.box.height


def read(picture: Image.Image) -> Reading:
    """Return the reading of a level picture, whichever way up it is."""
    picture, regions = _upright(picture, detection.coarse(picture) or detection.close(picture))
    pixels = np.asarray(picture)
    settled: list[_Line] = []
    unsettled: list[_Line] = []
    small, sideways = [], []
    for region in regions:
        if turned := _sideways(pixels, region):
            sideways.append(turned)
            continue
        if detection.is_small(region, picture):
            small.append(region)
            continue
        found = _line(pixels, region)
        is_settled = found.box.sure and not detection.is_small(region, picture, len(found.box.text))
        (settled if is_settled else unsettled).append(found)
    rest = _without(picture, settled + sideways)
    closer = _looked_closer(rest, settled, detection.CLOSER)
    if any(it.box.sure and it.is_long and detection.is_tiny(it.box.height, picture) for it in closer):
        closer = _merged(closer, _looked_closer(rest, settled, detection.CLOSEST))
    # Small print in which the close look sees no letters is faint or blurred.
    unsettled += [_line(pixels, it) for it in small if not _overlaps(_box(it.corners), closer)]
    lines = settled + _merged(unsettled, closer)
    smudged = sum(it.box.area for it in lines if it.confidence < _NOISE and it.is_long)
    boxes = [
        it.box._replace(sure=False) if it.has_guessed_digit else it.box
        for it in lines
        if it.confidence >= _NOISE
    ]
    return Reading(picture, [*boxes, *_below(picture.height, sideways)], smudged)


def _looked_closer(rest: Image.Image, settled: list[_Line], times: int) -> list[_Line]:
    pixels = np.asarray(rest)
    return [it for region in detection.close(rest, times) if _is_print(it := _line(pixels, region), settled)]


def _sideways(pixels: Pixels, region: Region) -> _Line | None:
    """Return the line if the region has one that runs up or down, as in a letter's margin."""
    if region.height < _LINE * region.width:
        return None
    ways = (_line(pixels, Region(np.roll(region.corners, turn, axis=0))) for turn in (1, -1))
    found = max(ways, key=lambda it: it.confidence)
    return found if found.box.sure and len(found.box.text) >= _SIDEWAYS else None


def _below(bottom: float, lines: list[_Line]) -> Iterator[Box]:
    """Yield their boxes below the page, where they join none of its rows."""
    for box in (it.box for it in lines):
        bottom += _APART * box.height
        yield box._replace(left=0, top=bottom - box.height, right=box.right - box.left, bottom=bottom)


def _line(pixels: Pixels, region: Region) -> _Line:
    cutout = line.cut_out(pixels, region)
    found = line.read(cutout)
    extent = cutout.extent(region)
    box = _box(extent, found.text, found.confidence >= _SURE)
    return _Line(box, found.confidence, cutout.paper, extent, found.has_guessed_digit)


def _box(corners: Corners, text: str = "", sure: bool = False) -> Box:
    """Return the level box of the same size and middle, without the space at both ends."""
    region = Region(corners)
    x, y = corners.mean(axis=0)
    dx, dy = max(1, region.width / 2 - _PADDING * region.height), _PRINT * region.height / 2
    return Box(text, x - dx, y - dy, x + dx, y + dy, sure)


def _overlaps(box: Box, lines: list[_Line]) -> bool:
    return any(box.overlaps(it.box) for it in lines)


def _is_print(found: _Line, settled: list[_Line]) -> bool:
    """Return whether a line of the close look counts, which also finds specks and ornaments."""
    if found.is_long:
        return found.confidence >= _LIKELY
    is_cell = any(
        it.box.top < found.box.middle < it.box.bottom and found.box.height > it.box.height / 2
        for it in settled
    )
    return found.confidence >= (_NOISE if is_cell else _SURE)


def _merged(first: list[_Line], closer: list[_Line]) -> list[_Line]:
    """Return both readings as one. A line gives way if the close look covers it, and is sure of some."""

    def gives_way(box: Box) -> bool:
        others = [it.box for it in closer if box.overlaps(it.box)]
        covered = sum(it.right - it.left for it in others) >= _COVERED * (box.right - box.left)
        return covered and any(it.sure for it in others)

    kept = [it for it in first if not gives_way(it.box)]
    legible = [it for it in kept if it.confidence >= _NOISE]
    return kept + [it for it in closer if not _overlaps(it.box, legible)]


def _without(picture: Image.Image, lines: list[_Line]) -> Image.Image:
    """Return a copy in which these lines are blank."""
    rest = picture.copy()
    for it in lines:
        ImageDraw.Draw(rest).polygon(it.extent.flatten().tolist(), it.paper)
    return rest


def _upright(picture: Image.Image, regions: list[Region]) -> tuple[Image.Image, list[Region]]:
    # A lone digit is higher than wide, and says nothing of how the lines run.
    words = [it for it in regions if max(it.width, it.height) > _WORD * min(it.width, it.height)]
    if sum(it.width - it.height for it in words) < 0:
        picture, regions = _turned(picture, regions)
    return _turned(*_turned(picture, regions)) if _is_upside_down(picture, regions) else (picture, regions)


def _is_upside_down(picture: Image.Image, regions: list[Region]) -> bool:
    """Return what its longest lines say together. A row of stars says nothing, and no line decides alone."""
    pixels, lead = np.asarray(picture), 0.0
    for region in sorted(regions, key=lambda it: -it.width)[:_PROBES]:
        cut, top, bottom = line.cut_out(pixels, region)
        start = cut.crop((0, 0, min(cut.width, _PROBE_LENGTH * cut.height), cut.height))
        upright = line.glance(line.Cutout(start, top, bottom))
        turned = line.glance(line.Cutout(start.rotate(180), cut.height - bottom, cut.height - top))
        better = max(upright, turned, key=lambda it: it.confidence)
        if better.confidence >= _LIKELY and sum(map(str.isalnum, better.text)) > len(better.text) / 2:
            lead += np.clip(turned.confidence - upright.confidence, -_DECIDED / 2, _DECIDED / 2)
        if abs(lead) >= _DECIDED:
            break
    return bool(lead > 0)


def _turned(picture: Image.Image, regions: list[Region]) -> tuple[Image.Image, list[Region]]:
    """Return both turned by a quarter, anticlockwise."""
    turned = [
        it._replace(corners=np.roll(it.corners[:, ::-1] * (1, -1) + (0, picture.width), -1, axis=0))
        for it in regions
    ]
    return picture.rotate(90, expand=True), turned
