"""Words that are broken at a line's end, joined again."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from mcp_fts.text import language
from mcp_fts.text.morphology.dictionary import dictionary

# Not the minus of 7,50-. OCR programs write ¬.
_BREAK = re.compile(r"(?:-(?<=\w-)(?<!\d[.,]\d\d-)|\xad|¬(?<=[^\W\d]{2}¬))\n(?=\w)")
_WORD = re.compile(r"\w*")
_LONGEST_WORD = 40
_SUSPENDED = re.compile(r"(?:und|oder|bzw|sowie)\b|(?:and|or) \w+-")  # Haupt- und Nebenkosten
_SHORTEST_HALF = 3
_PUNCTUATION = ".,;:!?()[]\"'„“”‘’»«"


class Hyphens:
    """Decides by the words of one document which hyphens at a line's end belong to their word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def joined(self, text: str) -> str:
        """Return the text with each line that ends in a broken word joined to the next."""
        if "-\n" not in text and "\xad" not in text and "¬" not in text:
            return text
        pieces = _BREAK.split(text)
        return pieces[0] + "".join(self._joint(*pair) + pair[1] for pair in pairwise(pieces))

    @cached_property
    def _words(self) -> set[str]:
        written = set[str]().union(*(text.lower().split() for text in self._texts))
        return {word.strip(_PUNCTUATION) for word in written}

    @cached_property
    def _is_english(self) -> bool:
        return language.detect(" ".join(self._texts)) == "en"

    def _joint(self, before: str, after: str) -> str:
        """Return what the hyphen becomes: nothing, unless there is a sign that it belongs to the word."""
        left = "".join(_WORD.findall(before[: -_LONGEST_WORD - 1 : -1])[:1])[::-1]
        right = "".join(_WORD.findall(after, 0, _LONGEST_WORD)[:1])
        if (left + right).lower() in self._words and not right[:1].isdigit():
            return ""
        if _SUSPENDED.match(after):
            return "- "
        if left[-1:].isdigit() or right[:1].isdigit() or f"{left}-{right}".lower() in self._words:
            return "-"
        if self._is_english and _is_open_compound(left.lower(), right.lower()):
            return "-"
        # PDF-Datei, E-Mail and IT-gestützt keep it; VER-TRAG and Ver-trag do not.
        return "" if right.islower() != left.isupper() and not right.istitle() else "-"


def _is_open_compound(left: str, right: str) -> bool:
    """Whether it is one like dual-encoder. A German one is written as one word, and found by its parts."""
    known = dictionary("en")
    halves = all(len(half) >= _SHORTEST_HALF and known(half) for half in (left, right))
    return halves and not (known(left + right) or known((left + right).title()))
