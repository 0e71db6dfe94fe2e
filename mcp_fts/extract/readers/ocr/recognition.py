"""From a picture to its text: straighten it, try the engines, and judge the result."""

import re

from PIL import Image, ImageOps

from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.layout import Item
from mcp_fts.extract.readers.ocr import layout, rapid
from mcp_fts.extract.readers.ocr.flatten import flattened
from mcp_fts.extract.readers.ocr.reading import Reading
from mcp_fts.extract.readers.ocr.screening import may_hold_text
from mcp_fts.extract.readers.ocr.straighten import straightened
from mcp_fts.extract.readers.ocr.tesseract import BLOCK, SPARSE
from mcp_fts.extract.source import Source

MOST_PIXELS = 16_000_000  # A4 at 400 dots an inch
_SCREEN_PIXELS = 2_500_000  # smaller pictures are enlarged: Tesseract wants letters some 20 pixels high
_WORD = re.compile(r"\w{3}|\d[.,]\d")
_CLEARLY_MORE = 1.05


def recognise(picture: Image.Image, source: Source, *, typeset: bool = False) -> tuple[list[Item], bool]:
    """Return the lines and tables in a greyscale picture, and whether print was left unread.

    Call it only when `ocr.ready`. A `typeset` page is level and sharp: what one try
    does not read of it is in another script.
    """
    level = _sized(picture) if typeset else straightened(_sized(picture))
    seen = typeset or may_hold_text(level)
    best = _read(level, source, persist=seen, once=typeset)
    # What is left of an illegible picture is noise, but for the words that the engine is sure of.
    boxes = [box for box in best.boxes if best.legible or (box.sure and _WORD.search(box.text))]
    if not any(_WORD.search(box.text) for box in boxes):
        return [], seen
    return layout.arranged(boxes), best.doubtful


def _read(picture: Image.Image, source: Source, *, persist: bool, once: bool) -> Reading:
    """Without `persist`, a blank page or a picture in a PDF costs only one try."""
    program, has_rapidocr = ocr.engines()
    if program is None:
        return rapid.read(picture)
    flat = flattened(picture)

    def by_tesseract(turn: int, mode: str) -> Reading:
        boxes = program.read(flat.rotate(turn, expand=True), mode, source.settings.max_read_seconds)
        source.heartbeat()
        return Reading(picture.rotate(turn, expand=True), boxes)

    # Tesseract is the faster engine, and as good on a clean page.
    first = by_tesseract(0, BLOCK)
    if once or first.clean or not (persist or first.legible):
        return first
    if has_rapidocr and rapid.starts():
        second = rapid.read(picture)
        return first if first.characters > _CLEARLY_MORE * second.characters else second
    turn, block = 0, first
    for further in (180, 90, 270):
        if not block.upright and (turned := by_tesseract(further, BLOCK)).characters > block.characters:
            turn, block = further, turned
    if block.clean:
        return block
    # The one mode stumbles over columns whose lines are not level; the other drops lone digits.
    sparse = by_tesseract(turn, SPARSE)
    better = sparse.characters > block.characters
    return sparse.completed(block) if better else block.completed(sparse)


def _sized(page: Image.Image) -> Image.Image:
    pixels = page.width * page.height
    return ImageOps.scale(page, 2 if pixels < _SCREEN_PIXELS else min(1, (MOST_PIXELS / pixels) ** 0.5))
