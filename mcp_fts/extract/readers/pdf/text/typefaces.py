"""The type of a glyph: its direction, baseline, size and style."""

import ctypes
import math
import re
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.layout.geometry import Style
from mcp_fts.extract.readers.pdf import unchecked

_BOLD = re.compile(
    rb"(?i:bold|black|heavy|demi)|-Medi\b|-MediI|[-,]Bd|^(?:\w{6}\+)?(?:CM|SF|EC)\w*(?:BX|SX|B\d)"
)
_ITALIC = re.compile(rb"(?i:ital|oblique)|-\w*It\b|^(?:\w{6}\+)?(?:CM|SF|EC)\w*(?:TI|SL)\d")
_HEAD = re.compile(rb"(?s)\x5f\x0f\x3c\xf5.{28}(?P<style>..)")  # from its magic number to its `macStyle`
_BOLD_WEIGHT = 600  # pdfium guesses a weight from the stems, so a font's name is the better sign
_NO_WEIGHT = 2000  # Microsoft Print to PDF gives every font stems as wide as a letter, and no name
_DARK = 80  # of 255; text with no more of any colour counts as black
_SLANT = 0.06  # of a quarter turn; a scanner's text may lean so much
_TINY = 2  # points; a font of bitmaps claims less, as its size is in its own matrix
_LONGEST_NAME = 128  # bytes

Turn = int  # quarter turns, counterclockwise


def upright(point: complex, turn: Turn) -> complex:
    """Return a point of the page as it lies once text of this turn is upright, with y growing downwards."""
    return (point * (1, -1j, -1, 1j)[turn]).conjugate()


def on_page(point: complex, turn: Turn) -> complex:
    """Return the point of the page that `upright` gives this one for."""
    return point.conjugate() * (1, 1j, -1, -1j)[turn]


class Typefaces:
    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._layer, self._handle = layer, layer.raw
        self._matrix, self._name = raw.FS_MATRIX(), ctypes.create_string_buffer(_LONGEST_NAME)
        self._origin, self._colour = (ctypes.c_double * 2)(), (ctypes.c_uint * 4)()
        self._weights: dict[bytes, int] = {}  # by the names of fonts that state none
        self._to_matrix = ctypes.byref(self._matrix)
        self._to_origin = [ctypes.byref(self._origin, 8 * part) for part in range(2)]
        self._to_colour = [ctypes.byref(self._colour, 4 * part) for part in range(4)]

    def setting(self, index: int) -> tuple[Turn | None, float, float, float]:
        """Return its turn, by how much it leans beyond that, its upright baseline and its size.

        The turn is None for a glyph at a slant, such as a watermark's, or one that has no place.
        """
        handle, matrix = self._handle, self._matrix
        unchecked.matrix(handle, index, self._to_matrix)
        unchecked.origin(handle, index, *self._to_origin)
        x, y = self._origin
        size = abs(unchecked.font_size(handle, index)) * math.hypot(matrix.c, matrix.d)
        if size < _TINY:
            left, bottom, right, top = self._layer.get_charbox(index, loose=True)
            size = max(top - bottom, right - left)
        if not (size and math.isfinite(size + x + y)):
            return None, 0, 0, 0
        if not matrix.b and matrix.a > 0:
            return 0, 0, -y, size
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if not abs(lean := turns - round(turns, 0)) < _SLANT:
            return None, 0, 0, 0
        turn = round(turns) % 4
        return turn, lean * math.pi / 2, upright(complex(x, y), turn).imag, size

    def style(self, index: int, size: float) -> Style:
        unchecked.fill_colour(self._handle, index, *self._to_colour)
        font, weight = self.font(index), unchecked.font_weight(self._handle, index)
        if weight > _NO_WEIGHT:
            if font not in self._weights:
                self._weights[font] = _BOLD_WEIGHT if self._has_bold_file(index) else 0
            weight = self._weights[font]
        return _style(size, font, weight, bytes(self._colour))

    def font(self, index: int) -> bytes:
        self._name.value = b""
        unchecked.font_info(self._handle, index, self._name, _LONGEST_NAME, None)
        return self._name.value

    def _has_bold_file(self, index: int) -> bool:
        """Whether the glyph's font is a TrueType file whose `head` table says that it is bold."""
        font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(self._handle, index))
        size = ctypes.c_size_t()
        raw.FPDFFont_GetFontData(font, None, 0, size)
        buffer = (ctypes.c_uint8 * size.value)()
        raw.FPDFFont_GetFontData(font, buffer, size.value, size)
        head = _HEAD.search(memoryview(buffer))
        return bool(head and head["style"][-1] & 1)


@lru_cache(1024)
def _style(size: float, font: bytes, weight: int, colour: bytes) -> Style:
    parts = memoryview(colour).cast("I")[:3].tolist()
    shade = int.from_bytes(bytes(parts)) if max(parts) > _DARK else 0
    is_bold = weight >= _BOLD_WEIGHT or bool(_BOLD.search(font))
    return Style(round(size * 2) / 2, is_bold, bool(_ITALIC.search(font)), shade)
