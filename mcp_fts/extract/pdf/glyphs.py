"""A page's text layer, with the letters mended that typesetters build from several glyphs."""

import re
import unicodedata
from functools import cache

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
_REACH = 150  # characters; pdfium may put an accent anywhere in its line, often at the end
_WORD_GAP = 0.12  # of a line's height

Box = tuple[float, float, float, float]  # left, bottom, right, top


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
