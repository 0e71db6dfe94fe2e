"""A page's text layer: its text, with letters mended that are built from several glyphs, and its type."""

import ctypes
import math
import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_ACCENTS = dict(
    zip(
        "¨´`ˆ˜¸ˇ˘˙˚˝˛",
        "\u0308\u0301\u0300\u0302\u0303\u0327\u030c\u0306\u0307\u030a\u030b\u0328",
        strict=True,
    )
)
_ACCENT = re.compile("[¨´ˆ˜¸ˇ˘˙˚˝˛]|`(?<=[a-z]`)(?=[aeiou])")  # most graves are quotes in code
_UMLAUT = re.compile("¨([aouAOU])")  # wherever it is drawn: unlike ´ and `, it never stands for a quote
_LOOSE = " " + "".join(_ACCENTS)
_REACH = 150  # characters; pdfium may put an accent anywhere in its line, often at the end
_WORD_GAP = 0.12  # of a line's height
_BOLD = re.compile(
    rb"(?i:bold|black|heavy|demi)|-Medi\b|-MediI|[-,]Bd|^(?:\w{6}\+)?(?:CM|SF|EC)\w*(?:BX|SX|B\d)"
)
_BOLD_WEIGHT = 600  # pdfium guesses a weight from the stems, so a font's name is the better sign
_SHORT_LINE = 100  # characters; a longer one is no heading, so its end is not looked at

Box = tuple[float, float, float, float]  # left, bottom, right, top


class Style(NamedTuple):
    size: float  # in points
    bold: bool


class Line(NamedTuple):
    text: str
    style: Style  # of its first character
    end: Style  # of its last
    y: float  # of its baseline, from the bottom
    width: float


def lines(layer: pdfium.PdfTextPage) -> list[Line]:
    """The upright lines. None for a scan's invisible text, whose sizes are only the guesses of OCR."""
    handle = layer.raw
    if (
        raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, 0))
        == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    ):
        return []
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()

    def look(position: int) -> tuple[Style, float, float]:
        index = raw.FPDFText_GetCharIndexFromTextIndex(handle, position)
        name.value = b""
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        is_upright = raw.FPDFText_GetMatrix(handle, index, matrix) and abs(matrix.b) < matrix.a / 100
        size = abs(raw.FPDFText_GetFontSize(handle, index) * matrix.d) if is_upright else 0
        bold = _is_bold(name.value) or raw.FPDFText_GetFontWeight(handle, index) >= _BOLD_WEIGHT
        return Style(round(size * 2, 0) / 2, bold), x.value, y.value

    found = []
    position = 0  # in UTF-16 units, as pdfium counts
    for line in layer.get_text_range().split("\n"):
        units = len(line.encode("utf-16-le")) // 2
        words = " ".join(line.split())
        if words.strip(_LOOSE):  # a loose accent may come as a line of its own
            style, left, baseline = look(position + len(line) - len(line.lstrip()))
            end, right = style, left
            if len(words) <= _SHORT_LINE:
                end, right, _ = look(position + units - 1 - len(line) + len(line.rstrip()))
            if 0 < style.size < math.inf and math.isfinite(baseline):
                found.append(Line(words, style, end, baseline, right - left))
        position += units + 1
    return found


@lru_cache(256)
def _is_bold(font: bytes) -> bool:
    return bool(_BOLD.search(font))


def text(layer: pdfium.PdfTextPage) -> str:
    found: str = layer.get_text_range()
    if _ACCENT.search(found):
        found = _UMLAUT.sub(lambda pair: _accented(pair[1], "¨") or pair[0], _with_accents(layer))
    return found.replace("\r\n", "\n").replace("\r", "\n")


def _with_accents(layer: pdfium.PdfTextPage) -> str:
    """The text, with each loose accent put on the letter that it is drawn over."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
    characters = [chr(code) if 0 < code <= 0x10FFFF else " " for code in codes]

    @cache
    def box(index: int) -> Box:
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        return left, bottom, right, top

    def is_over(accent: int, letter: int) -> bool:
        left, bottom, right, top = box(accent)
        around = box(letter)
        return around[0] < (left + right) / 2 < around[2] and around[1] < (bottom + top) / 2 < around[3]

    def touch(before: int, after: int) -> bool:
        first, second = box(before), box(after)
        height = first[3] - first[1]
        return abs(second[0] - first[2]) < _WORD_GAP * height and abs(second[1] - first[1]) < height / 2

    moved = []
    for accent in [index for index, character in enumerate(characters) if character in _ACCENTS]:
        near = range(max(accent - _REACH, 0), min(accent + _REACH, len(characters)))
        for letter in sorted(near, key=lambda index: abs(index - accent)):
            if (whole := _accented(characters[letter], characters[accent])) and is_over(accent, letter):
                characters[letter], characters[accent] = whole, ""
                moved.append(accent)
                break
    for accent in moved:  # pdfium took the step to the accent and back for a space
        before = after = accent
        while before > 0 and not characters[before].strip():
            before -= 1
        while after < len(characters) - 1 and not characters[after].strip():
            after += 1
        between = "".join(characters[before + 1 : after])
        if between:
            characters[before + 1 : after] = [""] * (after - before - 1)
            characters[accent] = "" if touch(before, after) else "\n" if "\n" in between else " "
    joined = "".join(characters).replace("\2", "\ufffe")  # a line-end hyphen, as the text layer gives it
    return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@cache
def _accented(letter: str, accent: str) -> str | None:
    whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])
    return whole if len(whole) == 1 and whole.isalpha() else None
