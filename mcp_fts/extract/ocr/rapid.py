"""rapidocr, the engine of the `ocr` extra. Its models come in its wheel, so it downloads nothing."""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image


def recognise(picture: "Image") -> str:
    return "\n".join(_engine()(picture.convert("RGB")).txts or ())


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    return import_module("rapidocr").RapidOCR(
        params={
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # every core already has a worker
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
