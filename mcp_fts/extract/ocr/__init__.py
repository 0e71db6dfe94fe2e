"""Text from pictures, by the `tesseract` program or else by rapidocr."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mcp_fts import bundled
from mcp_fts.config import Settings
from mcp_fts.extract.ocr import tesseract
from mcp_fts.model.documents import Gap, Reason

if TYPE_CHECKING:
    from PIL.Image import Image

    from mcp_fts.extract.source import Source

_INSTALL = (
    "Install Tesseract with its German data (macOS: `brew install tesseract tesseract-lang`; Debian or "
    "Ubuntu: `apt install tesseract-ocr tesseract-ocr-deu`; Windows: the UB Mannheim installer, with "
    "German ticked), or install mcp-fts with its `ocr` extra."
)
_INSTALL_WITHOUT_TERMINAL = (
    "Install the program Tesseract with its German data, or have your scanner's program save a "
    "searchable PDF."
)


def recipe(settings: Settings) -> str | None:
    """The engine and its languages; None if there is none or it is turned off."""
    if not settings.ocr:
        return None
    if program := _tesseract():
        return f"tesseract {program.languages}"
    return "rapidocr" if _has_rapidocr() else None


def advice(settings: Settings) -> str | None:
    """What is missing for OCR, and how to get it."""
    install = _INSTALL_WITHOUT_TERMINAL if bundled.active() else _INSTALL
    if not settings.ocr:
        return "OCR is turned off. Set `ocr = true` in config.toml to read scans."
    if recipe(settings) is None:
        return f"No OCR engine is installed. {install}"
    if (program := _tesseract()) and "deu" not in program.languages:
        return f"Tesseract has no German data, so it misreads umlauts. {install}"
    return None


def ready(source: "Source") -> bool:
    return source.ocr and recipe(source.settings) is not None


def gap(settings: Settings, part: str | None = None) -> Gap:
    """For pictures of text that are not read now."""
    remedy = "It is read by OCR after all other files." if recipe(settings) else advice(settings)
    return Gap(Reason.NEEDS_OCR, f"It is a picture, with no text layer. {remedy}", part)


def recognise(picture: "Image", settings: Settings) -> str:
    """The text in a greyscale picture. Call it only when `ready`."""
    if program := _tesseract():
        return program.recognise(picture, settings.max_read_seconds)
    from mcp_fts.extract.ocr import rapid

    return rapid.recognise(picture)


def _tesseract() -> tesseract.Tesseract | None:
    """Tesseract, unless it lacks German and rapidocr is there to do better."""
    program = tesseract.find()
    return None if program and "deu" not in program.languages and _has_rapidocr() else program


@cache
def _has_rapidocr() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))
