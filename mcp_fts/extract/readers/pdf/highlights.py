"""Where parts of a page's indexed text stand on the page.

The indexed text differs from the text layer in its spacing, signs and order, as in a table. So both are
reduced to their letters, and a part is placed run by run, each the longest that the layer has.
"""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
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
_APART = 40  # points from one character to the next, beyond which each gets its own box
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
        self._line_starts = [0, *(self.count_before(it.end()) for it in re.finditer("\n|$", text))]

    def count_before(self, offset: int) -> int:
        return bisect_left(self.offsets, offset)

    def lines_around(self, start: int, end: int) -> tuple[int, int]:
        """Return where the lines with these letters start and end."""
        starts = self._line_starts
        return starts[bisect_right(starts, start) - 1], starts[bisect_left(starts, end)]


def boxes(page: pdfium.PdfPage, text: str, parts: Sequence[tuple[int, int]]) -> list[Box]:
    """Return a box for each line of these parts of the text. A word that the layer lacks gets none."""
    if not parts:
        return []
    with closing(page.get_textpage()) as layer:
        drawn = glyphs.drawn(layer)
        indexed, printed = _Letters(text), _Letters(drawn)
        found: list[Box | None] = []
        for start, end in parts:
            words = [
                (indexed.count_before(word.start()), indexed.count_before(word.end()))
                for word in _WORD.finditer(text, start, end)
            ]
            for first, last in _runs(indexed, words, printed.text):
                for line in _LINE.finditer(drawn, printed.offsets[first], printed.offsets[last] + 1):
                    inked = [at for at in range(*line.span()) if drawn[at] not in glyphs.SPACES]
                    found += (_around(page, it) for it in _phrases(map(layer.get_charbox, inked)))
    return [box for box in dict.fromkeys(found) if box]


def _phrases(characters: Iterable[glyphs.Box]) -> list[list[glyphs.Box]]:
    """Return the characters in groups that stand together. What pdfium calls a line may be several."""
    phrases: list[list[glyphs.Box]] = []
    for character in characters:
        if not phrases or math.dist(phrases[-1][-1][:2], character[:2]) > _APART:
            phrases.append([])
        phrases[-1].append(character)
    return phrases


def _runs(indexed: _Letters, words: list[tuple[int, int]], printed: str) -> Iterator[tuple[int, int]]:
    """Yield the first and the last printed letter of each run of these indexed words."""
    done, previous = 0, None
    while done < len(words):
        start, count = words[done][0], 0
        while done + count < len(words) and indexed.text[start : words[done + count][1]] in printed:
            count += 1
        if count:
            end = words[done + count - 1][1]
            if (place := _place(indexed, start, end, printed, previous)) is not None:
                previous = place + end - start
                yield place, previous - 1
        done += max(count, 1)


def _place(indexed: _Letters, start: int, end: int, printed: str, previous: int | None) -> int | None:
    """Return where a run is printed: amid the same letters, or else nearest to where it is expected.

    The letters of its own lines count first, as the lines may be in another order.
    """
    run, (line_start, line_end) = indexed.text[start:end], indexed.lines_around(start, end)
    before, after = indexed.text[max(start - _CONTEXT, 0) : start], indexed.text[end : end + _CONTEXT]
    expected = start * len(printed) / len(indexed.text) if previous is None else previous

    def alike(place: int) -> tuple[int, int]:
        left = Postfix.similarity(before, printed[max(place - _CONTEXT, 0) : place])
        right = Prefix.similarity(after, printed[place + len(run) : place + len(run) + _CONTEXT])
        return min(left, start - line_start) + min(right, line_end - end), left + right

    places = [found.start() for found in re.finditer(f"(?={re.escape(run)})", printed)]
    best = max(places, key=lambda place: (alike(place), -abs(place - expected)))
    _, around = alike(best)
    return best if len(places) == 1 or len(run) + around >= _SURE else None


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
