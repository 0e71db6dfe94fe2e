"""Level a picture's lines of print, by projection profiles: edges pile up best along the lines."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

_PIXELS = 800_000  # of the copy that is measured
_CONTRAST = 40  # grey levels between a stroke and the paper around it
_REACH = 3  # pixels from a stroke to that paper
_POINTS = 12_000
_LEVEL = 0.15  # degrees; less is not worth the blur of resampling
_TAPERS = np.linspace(-0.3, 0.3, 13)  # how much the lines draw together over a picture's side
_SIDEWAYS = 2.5  # so much sharper it must be: a receipt's letters stand in columns too
_GAIN = 1.1  # a taper must sharpen the profile so much, or it may be chance

Points = NDArray[np.complex128]
Values = NDArray[np.floating]


def straightened(picture: Image.Image, *, keystone: bool = True) -> Image.Image:
    """A greyscale picture without tilt and keystone. It may still be upside down or, rarely, sideways."""
    side = math.sqrt(picture.width * picture.height)
    small = picture.reduce(max(1, round(side / _PIXELS**0.5)))
    points = _strokes(small)
    if len(points) < 50:
        return picture
    upright, sideways = (_best_angle(points, np.arange(-45, 45, 1.0) + turn) for turn in (0, 90))
    angle = sideways if _sharpness(points, sideways) > _SIDEWAYS * _sharpness(points, upright) else upright
    angle = _best_angle(points, angle + np.arange(-1, 1, 0.1))
    if keystone:
        unit = math.sqrt(small.width * small.height)
        tapered, taper = _best_pair(points, angle + np.arange(-6, 6.1, 0.5), _TAPERS / unit)
        tapered, taper = _best_pair(points, tapered + np.arange(-0.6, 0.7, 0.1), taper + _TAPERS / unit / 6)
        if _sharpness(points, tapered, taper) > _GAIN * _sharpness(points, angle):
            return _warped(picture, tapered, taper * unit / side)
    return _warped(picture, angle, 0) if abs(angle) > _LEVEL else picture


def _strokes(picture: Image.Image) -> Points:
    """A sample of the pixels of thin strokes, as x + iy from the centre. A sheet's edge has none."""
    grey = np.asarray(picture, np.int16)
    contrast = np.zeros_like(grey)
    for axis in (0, 1):
        before, after = grey - np.roll(grey, _REACH, axis), grey - np.roll(grey, -_REACH, axis)
        contrast = np.maximum(contrast, np.maximum(np.minimum(before, after), -np.maximum(before, after)))
    y, x = np.nonzero(contrast > min(_CONTRAST, max(8, contrast.max() // 3)))  # print may be faint
    chance = np.random.default_rng(0)
    chosen = chance.choice(len(x), min(len(x), _POINTS), replace=False)
    # Without the jitter, the grid of pixels would itself be lines, at 45 degrees.
    jitter = chance.random(len(chosen)) + 1j * chance.random(len(chosen))
    return np.asarray(x[chosen] + 1j * y[chosen] + jitter - complex(*picture.size) / 2)


def _best_angle(points: Points, angles: Values) -> float:
    return float(max(angles, key=lambda angle: _sharpness(points, angle)))


def _best_pair(points: Points, angles: Values, tapers: Values) -> tuple[float, float]:
    angle, taper = max(product(angles, tapers), key=lambda pair: _sharpness(points, *pair))
    return float(angle), float(taper)


def _sharpness(points: Points, angle: float, taper: float = 0) -> float:
    turned = points * np.exp(-1j * math.radians(angle))
    heights = turned.imag / np.maximum(1 + taper * turned.real, 0.3)
    profile = np.bincount((heights - heights.min()).astype(int), minlength=4)
    steps = profile[3:] - profile[:-3]
    return float(steps @ steps)


def _warped(picture: Image.Image, angle: float, taper: float) -> Image.Image:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    width, height = picture.size
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ _shift(-width / 2, -height / 2)
    corners = turn @ np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
    most = 0.4 / np.abs(corners[0]).max()  # a long strip's far end must not swell without bound
    keystone = np.array([[1, 0, 0], [0, 1, 0], [np.clip(taper, -most, most), 0, 1]])
    x, y, depth = keystone @ corners
    x, y = x / depth, y / depth
    back = np.linalg.inv(_shift(-x.min(), -y.min()) @ keystone @ turn)
    return picture.transform(
        (round(np.ptp(x)), round(np.ptp(y))),
        Image.Transform.PERSPECTIVE,
        (back / back[2, 2]).flatten()[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=ImageStat.Stat(picture).median[0],
    )


def _shift(x: float, y: float) -> NDArray[np.float64]:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
