"""rapidocr, the engine of the `ocr` extra. Its models come in its wheel, so it downloads nothing."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

if TYPE_CHECKING:
    from PIL.Image import Image

_STEPS = ("Det", "Cls", "Rec")  # find the lines, turn them, read them


def recognise(picture: "Image") -> str:
    return "\n".join(_engine()(picture.convert("RGB")).txts or ())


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
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # every core already has a worker
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
