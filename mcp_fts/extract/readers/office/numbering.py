"""The automatic numbers of lists and headings, which a file does not store but has its program count."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_PLACEHOLDER = re.compile(r"%(\d)")
_ROMAN = dict(
    zip(
        "M CM D CD C XC L XL X IX V IV I".split(),
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)
_MOST_SPELLED = 4000  # letters and Roman numerals grow with the number


@dataclass(frozen=True, slots=True)
class Level:
    pattern: str = ""  # such as "§ %1" or "%1.%2", where %1 is the outermost level; empty for a bullet
    style: str = "decimal"  # by Word's name
    start: int = 1
    legal: bool = False  # outer levels are shown in figures too
    restart: int | None = None  # only the levels outside this one start it anew; by default, all above it


class Counter:
    """The count of one list. Levels are numbered from 0."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def label(self, levels: Mapping[int, Level], depth: int, start: int | None = None) -> str:
        """Count one more paragraph, and give its number."""
        if (level := levels.get(depth)) is None:
            return ""
        counts = self._counts
        for outer, above in levels.items():
            if outer < depth:
                counts.setdefault(outer, above.start)
            elif outer > depth and (above.restart is None or depth < above.restart):
                counts.pop(outer, None)
        counts[depth] = counts.get(depth, level.start - 1) + 1 if start is None else start

        def filled(found: re.Match[str]) -> str:
            if (which := (int(found[1]) - 1) % 10) not in counts or which not in levels:
                return ""
            style = levels[which].style
            return numeral(counts[which], "decimal" if level.legal and style != "decimalZero" else style)

        return (
            ""
            if level.style == "bullet"
            else _PLACEHOLDER.sub(filled, level.pattern).replace("..", ".").strip()
        )


def numeral(number: int, style: str) -> str:
    """Return a number in this style. One that is not known here, such as words, gives figures."""
    if style in ("none", "bullet"):
        return ""
    if not style.endswith(("Letter", "Roman")) or not 0 < number < _MOST_SPELLED:
        return f"{number:02}" if style == "decimalZero" else str(number) + "." * (style == "ordinal")
    if style.endswith("Letter"):
        text = chr(ord("A") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.lower() if style.startswith("lower") else text


def whole(text: str | None, default: int = 0) -> int:
    """Return an attribute's whole number, or the default if it is none."""
    return int(text) if text and len(text) < 10 and text.removeprefix("-").isdecimal() else default
