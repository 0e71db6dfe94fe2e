"""Scans, screenshots and photographs, read by OCR if they look as if they held text."""

import re
import struct
from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial
from typing import BinaryIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from mcp_fts.document.blocks import Document, Section
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.layout.blocks import Blocks
from mcp_fts.extract.readers.ocr import kept, layout
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason

_ICON = 128  # pixels; nothing as small as this on both sides is a document
_SCREENING_SIDE = 1200
# Pillow knows dozens more. Their decoders are less tried, and for some it would start a program.
_FORMATS = ("JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "AVIF")
_HEIF = re.compile(rb"....ftyp(?:he[iv][cxms]|mif1|msf1)", re.S)
_HEAD = 12  # bytes
_NO_HEIF_DECODER = (
    "It is a HEIC picture, and the decoder for those is missing. Install mcp-fts with its `ocr` extra, "
    "or save the picture as JPEG."
)


def read(source: Source) -> Iterator[Document]:
    picture = opened(source.stream)
    document = Document(created=taken(picture))
    if max(picture.size) > _ICON:
        _read_pages(picture, source, document)
    yield document


def opened(stream: BinaryIO) -> Image.Image:
    """Return the picture, not yet decoded. Raises `Unreadable` unless it has a format that is read."""
    stream.seek(0)
    is_heif = bool(_HEIF.match(stream.read(_HEAD)))
    formats = (*_FORMATS, "HEIF") if is_heif and _load_heif_decoder() else _FORMATS
    try:
        return Image.open(stream, formats=formats)
    except Image.DecompressionBombError as error:
        raise Unreadable(Reason.TOO_LARGE, "The picture has too many pixels. Save a smaller copy.") from error
    except UnidentifiedImageError as error:
        if is_heif and "HEIF" not in formats:
            # With this reason, it is read again once the extra's engine is there.
            raise Unreadable(Reason.NEEDS_OCR, _NO_HEIF_DECODER) from error
        raise Unreadable(Reason.DAMAGED, "The picture is damaged. Open it and save it again.") from error


@cache
def _load_heif_decoder() -> bool:
    """Register the `ocr` extra's HEIF decoder with Pillow, and return whether there is one."""
    try:
        import pillow_heif

        pillow_heif.register_heif_opener(
            thumbnails=False, depth_images=False, aux_images=False, decode_threads=1
        )
    except ImportError:
        return False
    return True


def taken(picture: Image.Image) -> datetime | None:
    """Return the date in its EXIF data, for which the picture is not decoded."""
    try:
        exif = Image.Image.getexif(picture)  # PNG's own method decodes it, to look behind the pixels
        stated = (
            exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal),
            exif.get(ExifTags.Base.DateTime),
        )
    except (OSError, SyntaxError, ValueError, struct.error):  # damaged EXIF data must not cost the text
        return None
    written = (re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", str(each).strip("\0")) for each in stated)
    return next(filter(None, map(dates.parse, written)), None)


def upright(picture: Image.Image, mode: str) -> Image.Image:
    """Return it as a viewer shows it: turned as the camera was held, and on white."""
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value * (1 / 256))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert(mode)


def upright_size(picture: Image.Image) -> tuple[int, int]:
    """Return its size as a viewer shows it, without decoding it."""
    is_turned = Image.Image.getexif(picture).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (picture.height, picture.width) if is_turned else picture.size


def preview(picture: Image.Image) -> Image.Image:
    """Return it in greyscale, for screening. A JPEG is decoded small, and must be opened again for more."""
    picture.draft("L", (_SCREENING_SIDE, _SCREENING_SIDE))
    return upright(picture, "L")


def _read_pages(picture: Image.Image, source: Source, document: Document) -> None:
    """With an engine, a picture is not even decoded until its turn comes."""
    paged = picture.format == "TIFF"  # the frames of other formats are an animation or a preview
    count = getattr(picture, "n_frames", 1) if paged else 1
    file = kept.digest_of_file(source)
    waiting, doubtful = [], []
    for number in range(1, count + 1):
        source.heartbeat()
        decode = partial(_with_print, picture, number, source)
        if found := kept.recognised(source, kept.digest_of(file, number), decode):
            if found.items:
                blocks = Blocks(layout.joined).of(found.items)
                document.sections.append(Section(blocks, page=number if paged else None, ocr=True))
            if found.in_doubt:
                doubtful.append(number)
        elif ocr.recipe(source.settings):
            waiting.append(number)
        elif decode():
            waiting.append(number)
            break
    if waiting:
        document.gaps.append(ocr.gap(source.settings, named_pages(waiting) if document.sections else None))
    if doubtful:
        part = named_pages(doubtful) if paged else "some of the print"
        document.gaps.append(ocr.doubt(part if document.sections else None))


def _with_print(picture: Image.Image, number: int, source: Source) -> Image.Image | None:
    """Return one of its pages in greyscale, unless that seems to show no print."""
    from mcp_fts.extract.readers.ocr.screening import may_hold_text  # a known picture needs no NumPy

    if picture.format in ("JPEG", "MPO"):  # it can be decoded small, which settles most photographs
        if not may_hold_text(preview(picture)):
            return None
        picture = opened(source.stream)
    elif picture.format == "TIFF":
        picture.seek(number - 1)
    page = upright(picture, "L")
    return page if may_hold_text(page) else None
