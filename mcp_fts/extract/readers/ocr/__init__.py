"""Text from pictures, by the `tesseract` program and by rapidocr: which are there, and what is missing."""

from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from mcp_fts import bundled
from mcp_fts.config import Settings
from mcp_fts.extract.readers.ocr import tesseract
from mcp_fts.model.documents import Gap, Reason

GARBLED = "Its fonts do not say which letters they show, so its text layer is gibberish."

_VERSION = 3  # raise it when OCR gives other text: scans and pictures are then read again
_INSTALL = (
    "Install Tesseract with its German data (macOS: `brew install tesseract tesseract-lang`; Debian or "
    "Ubuntu: `apt install tesseract-ocr tesseract-ocr-deu`; Windows: the UB Mannheim installer, with "
    "German ticked), or install mcp-fts with its `ocr` extra."
)
_INSTALL_WITHOUT_TERMINAL = (
    "Install the program Tesseract with its German data, or have your scanner's program save a "
    "searchable PDF."
)


class Engines(NamedTuple):
    tesseract: tesseract.Tesseract | None
    rapidocr: bool


def engines() -> Engines:
    """Tesseract does not count if it lacks German and rapidocr is there to do better."""
    program = tesseract.find()
    return Engines(
        None if program and program.language != "deu" and _has_rapidocr() else program, _has_rapidocr()
    )


def recipe(settings: Settings) -> str | None:
    """The engines and how they are used; None if there is none or OCR is turned off."""
    if not settings.ocr:
        return None
    program, rapidocr = engines()
    names = [f"tesseract {program.language}"] if program else []
    names += ["rapidocr"] if rapidocr else []
    return f"{', '.join(names)} (version {_VERSION})" if names else None


def advice(settings: Settings) -> str | None:
    """What is missing for OCR, and how to get it."""
    install = _INSTALL_WITHOUT_TERMINAL if bundled.active() else _INSTALL
    if not settings.ocr:
        return "OCR is turned off. Set `ocr = true` in config.toml to read scans."
    if recipe(settings) is None:
        return f"No OCR engine is installed. {install}"
    if (program := engines().tesseract) and program.language != "deu":
        return f"Tesseract has no German data, so it misreads umlauts. {install}"
    return None


def gap(
    settings: Settings, part: str | None = None, cause: str = "It is a picture, with no text layer."
) -> Gap:
    """For pictures of text that are not read now."""
    remedy = "OCR has not read it yet." if recipe(settings) else advice(settings)
    return Gap(Reason.NEEDS_OCR, f"{cause} {remedy}", part)


def doubt(part: str | None) -> Gap:
    """For print that OCR saw and could not read."""
    detail = "OCR could not read all of the print, so words and figures may be missing or wrong."
    return Gap(Reason.ILLEGIBLE, f"{detail} Look at the picture, or scan it again.", part)


@cache
def _has_rapidocr() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))
