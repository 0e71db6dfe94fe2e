"""A page's phrases of one direction, which the marks on it change."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

import pypdfium2 as pdfium

from mcp_fts.extract.readers.layout.geometry import Phrase, Style
from mcp_fts.extract.readers.pdf.text.typefaces import Turn, on_page

_PIXELS = 1_500_000  # of the picture in which marks are looked at
_USUAL_SIZE = 10  # points


class Sheet:
    def __init__(self, layer: pdfium.PdfTextPage, phrases: Sequence[Phrase], turn: Turn) -> None:
        self.layer, self.turn = layer, turn
        self.phrases = sorted(phrases, key=attrgetter("y"))

    def between(self, top: float, bottom: float) -> list[Phrase]:
        """Return the phrases whose baselines lie between these heights."""
        start, end = (bisect_left(self.phrases, y, key=attrgetter("y")) for y in (top, bottom))
        return self.phrases[start:end]

    def add(self, phrase: Phrase) -> None:
        insort(self.phrases, phrase, key=attrgetter("y"))

    def write(self, text: str, left: float, right: float, y: float, beside: Phrase | None) -> None:
        """Put text on the page, in the size of the phrase that it stands beside and drawn along with it."""
        size, order = (beside.size, beside.order) if beside else (_USUAL_SIZE, 0)
        style = Style(beside.style.size if beside else size)
        self.add(Phrase(text, [(text, left, right)], left, right, y, size, style, style, order))

    def pixels(self, left: float, top: float, right: float, bottom: float) -> list[bytes]:
        """Return an area as a viewer shows it, in rows of greyscale along the text."""
        picture = self._picture
        to_bitmap = picture.get_posconv(self.layer.page).to_bitmap
        points = (on_page(corner, self.turn) for corner in (complex(left, top), complex(right, bottom)))
        xs, ys = zip(*(to_bitmap(point.real, point.imag) for point in points), strict=True)
        start, end = max(min(xs), 0), min(max(xs) + 1, picture.width)
        offsets = (y * picture.stride for y in range(max(min(ys), 0), min(max(ys) + 1, picture.height)))
        rows = [bytes(picture.buffer[at + start : at + end]) for at in offsets if start < end]
        is_sideways = (self.turn + self.layer.page.get_rotation() // 90) % 2
        return list(map(bytes, zip(*rows, strict=True))) if is_sideways else rows

    @cached_property
    def _picture(self) -> pdfium.PdfBitmap:
        page = self.layer.page
        scale = (_PIXELS / (page.get_width() * page.get_height())) ** 0.5
        return page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)
