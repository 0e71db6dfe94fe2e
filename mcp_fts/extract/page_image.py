"""A PDF page or an image as a picture of bounded size, for a model or the user to look at."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from mcp_fts.errors import InvalidRequest, Unreadable
from mcp_fts.extract.readers.ocr import image
from mcp_fts.extract.readers.pdf import highlights, pages
from mcp_fts.files import open_unheld
from mcp_fts.model.documents import Reason
from mcp_fts.model.source import Box, BoxedPage

LONGEST_SIDE = 1568  # pixels; Claude scales down anything larger
MOST_BYTES = 700_000  # in base64, this stays below the 1 MB that Claude Desktop accepts
# In base64, this stays below the 150,000 characters from which a host may put a reply into a file.
_MOST_BOXED_BYTES = 100_000
_EIGHT_LEVELS = [round(level * 7 / 255) * 255 // 7 for level in range(256)]


class _Drawn(NamedTuple):
    picture: Image.Image
    pages: int
    boxes: list[Box]


def render(path: Path, page: int | None) -> tuple[bytes, str]:
    """The picture's bytes and MIME type. Pages count from 1, and None is the first."""
    return _encoded(_drawn(path, 1 if page is None else page).picture)


def boxed(path: Path, page: int, text: str, parts: Sequence[tuple[int, int]]) -> BoxedPage:
    """Return a page as a small picture, with boxes around these parts of its indexed text."""
    picture, count, boxes = _drawn(path, page, text, parts)
    for version, options in _ever_smaller(picture):
        version.save(data := io.BytesIO(), "webp", method=1, **options)
        if data.tell() <= _MOST_BOXED_BYTES:
            break
    address = f"data:image/webp;base64,{b64encode(data.getvalue()).decode()}"
    return BoxedPage(page, count, address, *version.size, boxes)


def _ever_smaller(picture: Image.Image) -> Iterator[tuple[Image.Image, dict[str, Any]]]:
    """Yield versions of a picture with their WebP options, the best first."""
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    yield picture, {"quality": 70}
    # A full page of print stays sharp with few shades, at half the size of any lossy version.
    yield picture.point(_EIGHT_LEVELS * 3), {"lossless": True, "quality": 25}
    for side in (LONGEST_SIDE, 1200, 900, 600):
        picture.thumbnail((side, side))
        yield picture, {"quality": 30}


def _drawn(path: Path, number: int, text: str = "", parts: Sequence[tuple[int, int]] = ()) -> _Drawn:
    with open_unheld(path) as stream:
        is_pdf = b"%PDF-" in stream.read(4096)
        stream.seek(0)
        if is_pdf:
            with pages.opened(stream) as pdf:
                _check(number, len(pdf))
                sheet = pdf[number - 1]
                shown = sheet.render(LONGEST_SIDE / max(sheet.get_size())).to_pil().convert("RGB")
                return _Drawn(shown, len(pdf), highlights.boxes(sheet, text, parts))
        try:
            picture = image.opened(stream)
        except Unreadable as error:
            if error.gap.reason is Reason.NEEDS_OCR:
                raise InvalidRequest(f"{path.name} cannot be shown. {error.gap.detail}") from error
            raise InvalidRequest(f"{path.name} is no PDF or image that can be shown.") from error
        is_heic = picture.format == "HEIF"  # it opens at its main picture, which need not be the first
        _check(number, count := 1 if is_heic else getattr(picture, "n_frames", 1))
        if not is_heic:
            picture.seek(number - 1)
        picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        return _Drawn(image.upright(picture, "RGB"), count, [])


def _check(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise InvalidRequest(f"There is no page {number}: the pages run from 1 to {count}.")


def _encoded(picture: Image.Image) -> tuple[bytes, str]:
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    for kind, options in (("png", {}), *(("jpeg", {"quality": quality}) for quality in (85, 50, 15))):
        data = io.BytesIO()
        picture.save(data, kind, **options)
        if data.tell() <= MOST_BYTES:
            break
    return data.getvalue(), f"image/{kind}"
