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
_WINGDINGS = dict(zip(b"\xa8\x6f\x71\xfe\xfd\x78\xfc\xfb", "☐☐☐☑☒☒✓✗", strict=True))


def symbol(code: int, font: str) -> str:
    """Any other picture of a font of pictures is an ornament."""
    if font == "Symbol":
        return _SYMBOL_FONT.get(code & 0xFF, "\ufffd")
    if font == "Wingdings":
        return _WINGDINGS.get(code & 0xFF, " ")
    return chr(code) if 0x20 <= code < 0xD000 else " "
