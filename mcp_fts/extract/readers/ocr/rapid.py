"""rapidocr, the engine of the `ocr` extra. Its models come in its wheel, so it downloads nothing."""

import math
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageStat

from mcp_fts.errors import Unreadable
from mcp_fts.extract.readers.ocr.boxes import Box
from mcp_fts.extract.readers.ocr.reading import Reading
from mcp_fts.model.documents import Reason

_STEPS = ("Det", "Cls", "Rec")  # find the lines, turn them, read them
_FINDING_PIXELS = 2_000_000  # lines are found in a copy of this size, and read from the picture itself
_PROBES = 4  # lines that are read both ways up
_PADDING = 0.15  # of a box's height, on each side
_MARGIN = 0.15  # added above and below a line: without it, spaces are lost
_LINE = 5  # heights; anything shorter may be a logo or a speck
_SURE, _NOISE = 0.9, 0.5

Corners = NDArray[np.float64]  # clockwise from the top left


def read(picture: Image.Image) -> Reading:
    """For a level picture, whichever way up."""
    lines = _lines(picture)
    if sum(width - height for width, height in map(_size, lines)) < 0:
        picture, lines = _turned(picture, lines)
    # Its own classifier decides line by line, and turns some lines of an upright page over.
    probes = [_cut(picture, line) for line in sorted(lines, key=lambda line: -_size(line)[0])[:_PROBES]]
    if sum(_text(probe.rotate(180))[1] - _text(probe)[1] for probe in probes) > 0:
        picture, lines = _turned(*_turned(picture, lines))
    boxes, smudged = [], 0.0
    for line in lines:
        text, score = _text(_cut(picture, line))
        (x, y), (width, height) = line.mean(axis=0), _size(line)
        dx, dy = max(1, width / 2 - _PADDING * height), height / 2 - _PADDING * height
        if text and score >= _NOISE:
            boxes.append(Box(text, x - dx, y - dy, x + dx, y + dy, score >= _SURE))
        elif width > _LINE * height:
            smudged += 4 * dx * dy
    return Reading(picture, boxes, smudged)


def starts() -> bool:
    try:
        _engine()
    except Unreadable:
        return False
    return True


def _lines(picture: Image.Image) -> list[Corners]:
    scale = min(1, (_FINDING_PIXELS / (picture.width * picture.height)) ** 0.5)
    small = ImageOps.scale(picture, scale).convert("RGB")
    found = getattr(_engine()(small, use_det=True, use_rec=False), "boxes", None)
    return [] if found is None else list(found / scale)


def _text(line: Image.Image) -> tuple[str, float]:
    margin = round(_MARGIN * line.height)
    line = ImageOps.expand(line, (0, margin), ImageStat.Stat(line).median[0])
    found = _engine()(line.convert("RGB"), use_det=False, use_rec=True)
    return (found.txts[0].strip(), found.scores[0]) if found.txts else ("", 0)


def _size(line: Corners) -> tuple[int, int]:
    return max(1, round(math.dist(line[0], line[1]))), max(1, round(math.dist(line[0], line[3])))


def _cut(picture: Image.Image, line: Corners) -> Image.Image:
    corners = line[[0, 3, 2, 1]].flatten().tolist()
    return picture.transform(_size(line), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)


def _turned(picture: Image.Image, lines: list[Corners]) -> tuple[Image.Image, list[Corners]]:
    """By a quarter, anticlockwise."""
    turned = [np.roll(line[:, ::-1] * (1, -1) + (0, picture.width), -1, axis=0) for line in lines]
    return picture.rotate(90, expand=True), turned


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    try:
        import_module("onnxruntime")
    except ImportError as error:
        missing = "the Microsoft Visual C++ Redistributable" if os.name == "nt" else "what it lacks"
        advice = f"The OCR engine does not start ({error}). Install {missing}, then reindex with force."
        raise Unreadable(Reason.NEEDS_OCR, advice) from error
    rapidocr = import_module("rapidocr")
    models = Path(rapidocr.__path__[0], "models")
    return rapidocr.RapidOCR(
        params={
            # Given no path, it would download a model that it misses.
            **{f"{step}.model_path": str(max(models.glob(f"*_{step.lower()}_*.onnx"))) for step in _STEPS},
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,  # it would shrink a long receipt to 2,000 pixels
            "Det.limit_side_len": 64,  # and enlarge a narrow one
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # every core already has a worker
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
