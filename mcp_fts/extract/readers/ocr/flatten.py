"""Dark print on even white, for Tesseract, which parts ink from paper by one threshold for a whole page."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

_CELLS = 150  # along a side of the copy in which the paper's shade is measured
_WINDOW = 9  # cells; wider than any stroke, narrower than a shadow
_BLACK, _DARK = 40, 110  # grey levels
_GRAIN = 1  # grey levels, on average
_DIMMER = 0.6  # of the brightest shade


def flattened(picture: Image.Image) -> Image.Image:
    """A greyscale picture without shadows and backgrounds. Light print on dark becomes dark too."""
    cell = max(1, round((picture.width * picture.height) ** 0.5 / _CELLS))
    shade = picture.reduce(cell).filter(ImageFilter.MedianFilter(_WINDOW))
    paper = shade.resize(picture.size, Image.Resampling.BILINEAR)
    flat = Image.fromarray(_evened()[np.asarray(picture), np.asarray(paper)])
    flat.paste(255, mask=_desk(picture, paper, shade, cell).resize(picture.size, Image.Resampling.NEAREST))
    return flat


def _evened() -> NDArray[np.uint8]:
    """The new grey level, by the old one and the paper's."""
    level, paper = np.ogrid[:256, :256]
    dark_print = np.where(paper < _BLACK, 1, level / np.maximum(paper, 1))
    light_print = np.where(paper < _DARK, (255 - level) / np.maximum(255 - paper, 1), 1)
    return (255 * np.where(level > paper, light_print, dark_print)).astype(np.uint8)


def _desk(picture: Image.Image, paper: Image.Image, shade: Image.Image, cell: int) -> Image.Image:
    """A mask of what is darker than the sheet and has a grain, which Tesseract would read.

    Grain strays to both sides of its shade, and print to one.
    """
    lighter, darker = (
        np.asarray(ImageChops.subtract(*pair).reduce(cell).filter(ImageFilter.BoxBlur(_WINDOW // 2)), float)
        for pair in ((picture, paper), (paper, picture))
    )
    grainy = np.minimum(lighter, darker) > np.maximum(_GRAIN, np.maximum(lighter, darker) / 2)
    desk = grainy & (np.asarray(shade) < _DIMMER * np.asarray(shade).max())
    wide = Image.fromarray(desk).convert("L").filter(ImageFilter.MinFilter(_WINDOW))  # no line of print is
    return wide.filter(ImageFilter.MaxFilter(_WINDOW + 4))
