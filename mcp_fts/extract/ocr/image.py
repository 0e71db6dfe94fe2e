"""Scans, screenshots and photographs, read by OCR if they look as if they held text."""

from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from mcp_fts.errors import Unreadable
from mcp_fts.extract import ocr
from mcp_fts.extract.ocr.screening import may_hold_text
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Reason, Section

_ICON = 128  # pixels; nothing as small as this on both sides is a document
_SCREENING_SIDE = 1200
_OCR_PIXELS = 16_000_000  # A4 at 400 dots an inch
_SCREEN_PIXELS = 1_000_000  # smaller pictures are enlarged: OCR wants letters some 20 pixels high


def read(source: Source) -> Iterator[Document]:
    document = Document()
    picture = opened(source.stream)
    if max(picture.size) > _ICON:
        if not source.ocr and ocr.recipe(source.settings):  # not even decoded until its turn comes
            document.gaps.append(ocr.gap(source.settings))
        else:
            _read_pages(picture, source, document)
    yield document


def opened(stream: BinaryIO) -> Image.Image:
    try:
        # Only these: for some others, Pillow would start a program.
        return Image.open(stream, formats=("JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "AVIF"))
    except Image.DecompressionBombError as error:
        raise Unreadable(Reason.TOO_LARGE, "The picture has too many pixels. Save a smaller copy.") from error
    except UnidentifiedImageError as error:
        raise Unreadable(Reason.DAMAGED, "The picture is damaged. Open it and save it again.") from error


def upright(picture: Image.Image, mode: str) -> Image.Image:
    """As a viewer shows it: turned as the camera was held, and on white."""
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value * (1 / 256))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert(mode)


def _read_pages(picture: Image.Image, source: Source, document: Document) -> None:
    if picture.format in ("JPEG", "MPO"):  # it can be decoded small, which settles most photographs
        picture.draft("L", (_SCREENING_SIDE, _SCREENING_SIDE))
        if not may_hold_text(upright(picture, "L")):
            return
        source.stream.seek(0)
        picture = opened(source.stream)
    paged = picture.format == "TIFF"  # the frames of other formats are an animation or a preview
    for number, frame in enumerate(ImageSequence.Iterator(picture) if paged else [picture], 1):
        source.heartbeat()
        page = upright(frame, "L")
        if not may_hold_text(page):
            continue
        if not ocr.ready(source):
            document.gaps.append(ocr.gap(source.settings))
            return
        text = ocr.recognise(_sized(page), source.settings)
        document.sections.append(Section(text, page=number if paged else None))


def _sized(page: Image.Image) -> Image.Image:
    pixels = page.width * page.height
    return ImageOps.scale(page, 2 if pixels < _SCREEN_PIXELS else min(1, (_OCR_PIXELS / pixels) ** 0.5))
