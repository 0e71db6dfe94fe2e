"""Typed note marks and the signs of symbol fonts, as all office formats have them."""

import re

# A note's number may be typed, and lifted off the line instead of being set as a superscript.
MARK = re.compile(r"\d{1,3}\)?")
LEAST_LIFT = 4  # half-points; less only evens out a line

# Symbol fonts have their signs at the codes of other characters, or at those plus 0xF000.
SIGNS = dict(zip(b"\x2d\xa3\xb3\xb1\xb4\xb8\xb0\xb9\xbb\xa5\xae\xac", "−≤≥±×÷°≠≈∞→←", strict=True))
_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_SYMBOL_FONT = {code: chr(code) for code in range(0x20, 0x40)} | SIGNS | {0xB7: "•"}
_SYMBOL_FONT |= dict(enumerate(_GREEK, ord("a"))) | dict(enumerate(_GREEK.upper(), ord("A")))
_TICKS = {
    "Wingdings": dict(zip(b"\xa8\x6f\x71\xfe\xfd\x78\xfc\xfb", "☐☐☐☑☒☒✓✗", strict=True)),
    "Wingdings 2": dict(zip(b"\xa3\x2a\x52\x53\x54\x51\x50\x4f", "☐☐☑☒☒☒✓✗", strict=True)),
}
_PRIVATE = re.compile("[\uf000-\uf0ff]")


def symbol(code: int, font: str) -> str:
    """Return the sign that a font has at this code, or a space for an ornament."""
    if font == "Symbol":
        return _SYMBOL_FONT.get(code & 0xFF, "\ufffd")
    if font in _TICKS:
        return _TICKS[font].get(code & 0xFF, " ")
    return chr(code) if 0x20 <= code < 0xD000 else " "


def with_symbols(text: str, font: str) -> str:
    """Return the text with the boxes and ticks that its private characters are in this font."""
    if font not in _TICKS:
        return text
    return _PRIVATE.sub(lambda found: symbol(ord(found[0]), font), text)


def typed(text: str, font: str) -> str:
    """Return text that is set in this font. A lone letter in a font of pictures may be a box or a tick."""
    if font in _TICKS and len(sign := text.strip()) == 1 and ord(sign) < 0x100:
        return text.replace(sign, _TICKS[font].get(ord(sign), sign))
    return with_symbols(text, font)
