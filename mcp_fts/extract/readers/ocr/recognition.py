"""From a picture to its text: straighten it, run an engine, and judge the result."""

import re

from PIL import Image, ImageOps

from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.layout import Item
from mcp_fts.extract.readers.ocr import layout, networks
from mcp_fts.extract.readers.ocr.flatten import flattened
from mcp_fts.extract.readers.ocr.reading import Reading
from mcp_fts.extract.readers.ocr.screening import may_hold_text
from mcp_fts.extract.readers.ocr.straighten import straightened
from mcp_fts.extract.readers.ocr.tesseract import BLOCK, SPARSE, Tesseract
from mcp_fts.extract.source import Source

MOST_PIXELS = 16_000_000  # A4 at 400 dots an inch
_SCREEN_PIXELS = 2_500_000  # smaller pictures are enlarged: Tesseract wants letters some 20 pixels high
_WORD = re.compile(r"\w{3}|\d[.,]\d")


def recognise(picture: Image.Image, source: Source, *, typeset: bool = False) -> tuple[list[Item], bool]:
    """Return the lines and tables in a greyscale picture, and whether print was left unread.

    It needs an engine. A `typeset` page is level and sharp: what one try does not read of it is in
    another script.
    """
    sized = ImageOps.scale(picture, min(1, (MOST_PIXELS / (picture.width * picture.height)) ** 0.5))
    program, has_rapidocr = ocr.engines()
    if has_rapidocr and (program is None or networks.starts()):
        program = None
    elif sized.width * sized.height < _SCREEN_PIXELS:
        sized = ImageOps.scale(sized, 2)
    level = sized if typeset else straightened(sized)
    seen = typeset or may_hold_text(level)
    best = (
        _by_tesseract(program, level, source, persist=seen, once=typeset) if program else _by_rapidocr(level)
    )
    # What is left of an illegible picture is noise, but for the words that the engine is sure of.
    boxes = [box for box in best.boxes if best.legible or (box.sure and _WORD.search(box.text))]
    if not any(_WORD.search(box.text) for box in boxes):
        return [], seen
    return layout.arranged(boxes), best.doubtful


def _by_rapidocr(picture: Image.Image) -> Reading:
    from mcp_fts.extract.readers.ocr import rapid  # it needs OpenCV, which only the `ocr` extra has

    return rapid.read(picture)


def _by_tesseract(
    program: Tesseract, picture: Image.Image, source: Source, *, persist: bool, once: bool
) -> Reading:
    """Return the best of several tries. Without `persist`, a blank page or a photograph costs only one."""
    flat = flattened(picture)

    def attempt(turn: int, mode: str) -> Reading:
        boxes = program.read(flat.rotate(turn, expand=True), mode, source.settings.max_read_seconds)
        source.heartbeat()
        return Reading(picture.rotate(turn, expand=True), boxes)

    first = attempt(0, BLOCK)
    if once or first.clean or not (persist or first.legible):
        return first
    turn, block = 0, first
    for further in (180, 90, 270):
        if not block.upright and (turned := attempt(further, BLOCK)).characters > block.characters:
            turn, block = further, turned
    if block.clean:
        return block
    # The one mode stumbles over columns whose lines are not level; the other drops lone digits.
    sparse = attempt(turn, SPARSE)
    better = sparse.characters > block.characters
    return sparse.completed(block) if better else block.completed(sparse)
