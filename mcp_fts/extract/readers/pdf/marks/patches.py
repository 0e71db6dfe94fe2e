"""Text that a white rectangle was drawn over, as a PDF editor does to correct it."""

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import Any

from mcp_fts.extract.readers.layout.geometry import Phrase, overlap
from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.drawing import Drawing
from mcp_fts.extract.readers.pdf.marks.sheet import Sheet

_LETTERS = 0.6  # times the type's size: how high above the baseline they reach
_PAPER = 235  # of 255


def take_covered(sheet: Sheet, shown: Drawing) -> list[Phrase]:
    """Take the words that patches hide off the sheet, and return them."""

    @cache
    def places() -> dict[int, int]:
        return {_address(each): at for at, each in enumerate(shown.objects)}

    @cache
    def place(order: int) -> int:
        """Return when a character was drawn, among all the page's objects."""
        return places().get(_address(unchecked.text_object(sheet.layer.raw, order)), len(shown.objects))

    covered = []
    for patch in shown.patches:
        left, top, right, bottom = patch.area.edges(sheet.turn)
        for phrase in sheet.between(top, bottom):
            is_within = (
                left < phrase.right and phrase.left < right and top < phrase.y - phrase.size * _LETTERS
            )
            if not is_within or place(phrase.order) >= patch.place:
                continue
            runs = groupby(phrase.words, lambda word: left - 1 < word[1] and word[2] < right + 1)  # noqa: B023
            parts = {phrase.part(list(words)): is_under for is_under, words in runs}
            if hidden := [part for part in parts if parts[part] and _is_hidden(part, sheet, place)]:
                covered += hidden
                sheet.phrases.remove(phrase)
                for part in parts.keys() - hidden:
                    sheet.add(part)
    return covered


def _is_hidden(phrase: Phrase, sheet: Sheet, place: Callable[[int], int]) -> bool:
    """Whether later text stands in its place, or nothing does.

    Only a look can tell. A patch may be clipped or translucent, and text that is drawn anew on top of it is
    listed by pdfium only once.
    """
    level = sheet.between(phrase.y - phrase.size / 2, phrase.y + phrase.size / 2)
    if any(overlap(it, phrase) > phrase.size and place(it.order) > place(phrase.order) for it in level):
        return True
    rows = sheet.pixels(phrase.left + 1, phrase.y - phrase.size * _LETTERS, phrase.right - 1, phrase.y - 1)
    return all(min(row) >= _PAPER for row in rows)


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0
