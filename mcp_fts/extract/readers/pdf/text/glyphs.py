"""A page's text layer: its text, with letters mended that are built from several glyphs."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.pdf import unchecked

HYPHEN = "\ufffe"  # pdfium's stand-in for a hyphen together with the line's end after it
UNREAD = "\ufffd"
MOVED = "\uffff"  # keeps the place of an accent that has joined its letter, or of a space that is none
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
SPACES = f" \r\n\xa0{MOVED}"  # `str.strip` would also take control codes, which stand for glyphs
# The check boxes of Wingdings, which arrive as its codes, with or without an offset into the private area.
_BOXES = {"o": "☐", "q": "☐", "¨": "☐", "x": "☒", "ý": "☒", "þ": "☒", "ü": "✓"}
BOX_CODES = _BOXES | {chr(0xF000 + ord(code)): box for code, box in _BOXES.items()}

# A glyph without a name arrives as its code in the font, which may be one that means something else.
_AMBIGUOUS = re.compile(f"[\0\2\t\r\n{HYPHEN}](?<!\r\n)(?!(?<=\r)\n)")
# It may be a minus sign. Beside a letter it may be a ligature, which only the whole document shows.
_NAMELESS = re.compile("[\1-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f](?![a-z])(?<![a-zäöü].)")
_INK = 0.1  # points; a glyph so wide and high is no space
_SOFT_MINUS = re.compile(r"\xad(?:(?=[ \t]?\d)|(?<=\d.))")  # some fonts call their dash a soft hyphen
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


def is_invisible(layer: pdfium.PdfTextPage) -> bool:
    """Whether the text is such as OCR lays over a scan, whose sizes and places are only guesses."""
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer.raw, 0))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def drawn(layer: pdfium.PdfTextPage) -> str:
    """Return one character for each of pdfium's, so that an offset leads to a glyph."""
    found: str = layer.get_text_range()
    if len(found) != (count := layer.count_chars()):  # pdfium leaves some control codes out
        codes = (unchecked.code(layer.raw, index) for index in range(count))
        found = "".join(chr(code) if code <= 0x10FFFF else UNREAD for code in codes)

    def told_apart(code: re.Match[str]) -> str:
        if code[0].isspace():
            left, bottom, right, top = layer.get_charbox(code.start())
            return UNREAD if min(right - left, top - bottom) > _INK else code[0].replace("\t", " ")
        if raw.FPDFText_IsHyphen(layer.raw, code.start()):
            return HYPHEN
        return "\2" if code[0] == "\2" else UNREAD

    if any(code in found for code in f"\0\2\t{HYPHEN}") or _has_lone_break(found):
        found = _AMBIGUOUS.sub(told_apart, found)
    return _with_accents(layer, list(found)) if _ACCENT.search(found) else found


def text(drawn: str) -> str:
    """Return drawn text without the stand-ins that keep its offsets."""
    found = drawn.replace(MOVED, "").replace("\r\n", "\n").replace("\r", "\n")
    if "¨" in found:
        found = _UMLAUT.sub(lambda pair: _accented(pair[1], "¨") or pair[0], found)
    if "\xad" in found:
        found = _SOFT_MINUS.sub("-", found)
    return found.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip(SPACES)


def readable(words: Sequence[str]) -> list[str]:
    """Return each word of drawn text as it reads. A null stands for a space within one."""
    found = text("\t".join(words)).replace(HYPHEN, "-").replace("\0", " ")
    return _NAMELESS.sub(UNREAD, found).split("\t") if words else []


def _has_lone_break(found: str) -> bool:
    return found.count("\r") + found.count("\n") != 2 * found.count("\r\n")


def _with_accents(layer: pdfium.PdfTextPage, characters: list[str]) -> str:
    """Return the text with each loose accent put on the letter that it is drawn over."""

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
        while before > 0 and not characters[before].strip(SPACES):
            before -= 1
        while after < len(characters) - 1 and not characters[after].strip(SPACES):
            after += 1
        between = "".join(characters[before + 1 : after])
        if between:
            characters[before + 1 : after] = [""] * (after - before - 1)
            characters[accent] = "" if touch(before, after) else "\n" if "\n" in between else " "
    return "".join(character or MOVED for character in characters)


@cache
def _accented(letter: str, accent: str) -> str | None:
    whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])
    return whole if len(whole) == 1 and whole.isalpha() else None
