"""PaddleOCR's two networks, run by onnxruntime. They come in rapidocr's wheel, so nothing is downloaded."""

import os
import string
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

STRIDE = 32  # both sides of a picture for detection are multiples of it
LINE_HEIGHT = 48  # of a picture for recognition
STEP = 8  # pixels of its width, for which the network names one class

_USUAL = frozenset(string.printable + "äöüÄÖÜß€£§°²³–„“”’•")
_UNUSUAL = 0.1


class Character(NamedTuple):
    text: str
    confidence: float
    place: float  # as a share of the line's width


def starts() -> bool:
    """Return whether onnxruntime can be loaded on this computer."""
    try:
        _session("det")
    except Unreadable:
        return False
    return True


def line_probabilities(picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return for each pixel of a greyscale picture how likely it lies in the core of a line of print."""
    return _run("det", picture).reshape(picture.shape)


def characters(line: Image.Image) -> list[Character]:
    """Return what a greyscale picture of one line says."""
    steps = _run("rec", np.asarray(line))
    best = steps.argmax(axis=1)
    # CTC decoding: a character may last several steps, and class 0 stands between characters.
    found = []
    for first, end in pairwise(np.flatnonzero(np.diff(best, prepend=-1, append=-1))):
        if number := best[first]:
            likelihoods = steps[first + steps[first:end, number].argmax()]
            if _priors()[number] < 1:
                number = (likelihoods * _priors()).argmax()
            found.append(
                Character(_alphabet()[number], float(likelihoods[number]), (first + end) / 2 / len(best))
            )
    return found


@cache
def _priors() -> NDArray[np.float32]:
    """Return a weight for each class. Most are Chinese, and a faint zero may look more like one of those."""
    return np.array([0] + [1 if it in _USUAL else _UNUSUAL for it in _alphabet()[1:]], np.float32)


def _run(step: str, picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    levels = picture.astype(np.float32) / 127.5 - 1
    result: NDArray[np.float32] = _session(step).run(None, {"x": np.stack([levels] * 3)[None]})[0][0]
    return result


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(step: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    try:
        runtime = import_module("onnxruntime")
    except ImportError as error:
        missing = "the Microsoft Visual C++ Redistributable" if os.name == "nt" else "what it lacks"
        advice = f"The OCR engine does not start ({error}). Install {missing}, then reindex with force."
        raise Unreadable(Reason.NEEDS_OCR, advice) from error
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # every core already has a worker
    options.enable_mem_pattern = False  # no two inputs have one size
    options.log_severity_level = 4
    model = max(Path(import_module("rapidocr").__path__[0], "models").glob(f"*_{step}_*.onnx"))
    return runtime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
