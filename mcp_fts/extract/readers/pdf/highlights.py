"""Where parts of a page's indexed text stand on the page.

The indexed text differs from the text layer in its spacing, signs and order, as in a table. So both are
reduced to their letters, and a part is placed run by run, each the longest that the layer has.
"""

import ctypes
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from rapidfuzz.distance import Postfix, Prefix

from mcp_fts.extract.readers.pdf.text import glyphs
from mcp_fts.model.source import Box

_WORD = re.compile(r"[\w%€$£§]+")
_LINE = re.compile(f"[^\r\n{glyphs.HYPHEN}]+")
_CONTEXT = 60  # letters on either side, which tell the places of a repeated word apart
_SURE = 4  # letters; a shorter run with nothing alike around it may be a piece of any word
_MARGIN = 1.5  # points around the ink
_GRID = 100_000  # pdfium maps a point to whole pixels, so the page is taken to have this many a side


class _Letters:
    """A text's letters, digits and units in lower case, and the offset of each in the text."""

    def __init__(self, text: str) -> None:
        found = [
            (letter, offset)
            for word in _WORD.finditer(text)
            for offset in range(*word.span())
            for letter in unicodedata.normalize("NFKC", text[offset]).lower()
        ]
        self.text = "".join(letter for letter, _ in found)
        self.offsets = [offset for _, offset in found]

    def count_before(self, offset: int) -> int:
        return bisect_left(self.offsets, offset)


def boxes(page: pdfium.PdfPage, text: str, parts: Sequence[tuple[int, int]]) -> list[Box]:
    """Return a box for each line of these parts of the text. A word that the layer lacks gets none."""
    if not parts:
        return []
    with closing(page.get_textpage()) as layer:
        drawn = glyphs.drawn(layer)
        indexed, printed = _Letters(text), _Letters(drawn)
        found = []
        for start, end in parts:
            words = [
                (indexed.count_before(word.start()), indexed.count_before(word.end()))
                for word in _WORD.finditer(text, start, end)
            ]
            for first, last in _runs(indexed.text, words, printed.text):
                for line in _LINE.finditer(drawn, printed.offsets[first], printed.offsets[last] + 1):
                    inked = [at for at in range(*line.span()) if drawn[at] not in glyphs.SPACES]
                    if inked and (box := _around(page, [layer.get_charbox(at) for at in inked])):
                        found.append(box)
    return list(dict.fromkeys(found))


def _runs(indexed: str, words: list[tuple[int, int]], printed: str) -> Iterator[tuple[int, int]]:
    """Yield the first and the last printed letter of each run of these indexed words."""
    done, previous = 0, None
    while done < len(words):
        start, count = words[done][0], 0
        while done + count < len(words) and indexed[start : words[done + count][1]] in printed:
            count += 1
        if count:
            end = words[done + count - 1][1]
            if (place := _place(indexed, start, end, printed, previous)) is not None:
                previous = place + end - start
                yield place, previous - 1
        done += max(count, 1)


def _place(indexed: str, start: int, end: int, printed: str, previous: int | None) -> int | None:
    """Return where a run is printed: amid the same letters, or else nearest to where it is expected."""
    run = indexed[start:end]
    before, after = indexed[max(start - _CONTEXT, 0) : start], indexed[end : end + _CONTEXT]
    expected = start * len(printed) / len(indexed) if previous is None else previous

    def alike(place: int) -> int:
        printed_before = printed[max(place - _CONTEXT, 0) : place]
        printed_after = printed[place + len(run) : place + len(run) + _CONTEXT]
        return Postfix.similarity(before, printed_before) + Prefix.similarity(after, printed_after)

    places = [found.start() for found in re.finditer(f"(?={re.escape(run)})", printed)]
    best = max(places, key=lambda place: (alike(place), -abs(place - expected)))
    return best if len(places) == 1 or len(run) + alike(best) >= _SURE else None


def _around(page: pdfium.PdfPage, characters: list[glyphs.Box]) -> Box | None:
    """Return the box around these characters as the page is shown, or None if it is cropped away."""
    lefts, bottoms, rights, tops = zip(*characters, strict=True)
    corners = (min(lefts) - _MARGIN, min(bottoms) - _MARGIN), (max(rights) + _MARGIN, max(tops) + _MARGIN)
    (left, right), (top, bottom) = map(sorted, zip(*(_shown(page, *it) for it in corners), strict=True))
    return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None


def _shown(page: pdfium.PdfPage, x: float, y: float) -> tuple[float, float]:
    """Return a point as fractions of the page's picture, which is rotated and cropped as the page says."""
    across, down = ctypes.c_int(), ctypes.c_int()
    raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, x, y, across, down)
    return min(max(across.value / _GRID, 0), 1), min(max(down.value / _GRID, 0), 1)
