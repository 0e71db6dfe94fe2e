"""Where a page's words stand: the text layer as phrases.

This runs for every word of every PDF, so its loops over words are left to `map` and its like, which run in C.
"""

import ctypes
import math
import re
from array import array
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, count, pairwise, repeat
from operator import add, sub
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import FILLER, RIGHT_TO_LEFT, Phrase, Style, Word, worded
from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.text import glyphs, right_to_left
from mcp_fts.extract.readers.pdf.text.glyphs import HYPHEN, MOVED, SUPERSCRIPTS
from mcp_fts.extract.readers.pdf.text.typefaces import Turn, Typefaces

_LINE_END = re.compile(f"[\n{HYPHEN}]")
_SPACED_DOTS = re.compile(r"\. \.(?: \.){2,}")  # they are taken for one word, which spares measuring each
_LOOSE_MOVED = re.compile(f"{MOVED}+(?:(?= )|$)|{MOVED}(?<= .){MOVED}*")
_NOTE_MARK = re.compile(
    rf"([{SUPERSCRIPTS}](?<!\S.)[{SUPERSCRIPTS}]*+)(?=\w\w)"
)  # before a note's first word
_LETTER = re.compile(r"[^\W\d_⁰¹²³⁴-⁹]")
_LAST_LETTER = re.compile(r".*([^\W_⁰¹²³⁴-⁹])")

_BATCH = 2048  # characters that are measured in one go
_OPENING = 8  # characters of a bullet, mark or number, whose type may not be the line's
_SHORT_LINE = 150  # characters; a longer one is no heading, so the type of its end is not looked at
_LABEL = 40  # characters; the style of a longer line does not matter to a table
_DIGIT = 0.62  # times the type's size: the widest
_EVEN = 0.15  # times the type's size; gaps that differ by less are alike
_NARROWEST = 0.15  # times the type's size, for each character; a line that takes less runs downwards


class Measured(NamedTuple):
    by_turn: dict[Turn, list[Phrase]]  # each as if the page were turned to make them upright
    loose: list[str]  # lines at a slant, such as a watermark, or written downwards


class _Words(NamedTuple):
    words: list[Word]
    gaps: list[float]  # after each
    starts: list[int]  # the index of each one's first character
    lasts: list[int]


def measured(layer: pdfium.PdfTextPage, drawn: str, *, styled: bool) -> Measured:
    """Return the phrases of the drawn text. A phrase's `order` is the index of its first character.

    Unless the page is `styled`, as the search for headings needs it, long lines count as plain.
    """
    return _Gauge(layer, drawn, styled).measured()


def _edges(layer: pdfium.PdfTextPage, indexes: Sequence[int], turn: Turn, *, right: bool) -> list[float]:
    """Return the left edges or the right edges of these characters."""
    boxes, places = _room()
    edges: list[float] = []
    for start in range(0, len(indexes), _BATCH):
        batch = indexes[start : start + _BATCH]
        deque(map(unchecked.loose_box, repeat(layer.raw), batch, places), maxlen=0)
        edges += boxes[(2 * right - turn) % 4 : 4 * len(batch) : 4]
    return edges if turn < 2 else [-edge for edge in edges]


@cache
def _room() -> tuple["array[float]", list[object]]:
    """Return room for the left, top, right and bottom of many boxes, and a pointer to each box.

    Making the pointers costs half as much as measuring. They can be shared, as pdfium is used under a lock.
    """
    boxes = array("f", bytes(16 * _BATCH))
    view = (ctypes.c_float * len(boxes)).from_buffer(boxes)
    return boxes, [ctypes.byref(view, 16 * at) for at in range(_BATCH)]


def _gaps(lefts: Sequence[float], rights: Sequence[float]) -> list[float]:
    return list(map(abs, map(sub, lefts[1:], rights)))


@lru_cache(64)
def _plain(size: float) -> Style:
    return Style(round(size * 2) / 2)


class _Gauge:
    def __init__(self, layer: pdfium.PdfTextPage, drawn: str, styled: bool) -> None:
        self._layer, self._drawn, self._styled = layer, drawn, styled
        self._typefaces = Typefaces(layer)
        self._last = Style(0)  # in which the last phrase ended
        self._turned: dict[Turn, _Words] = {}
        self._has_right_to_left = not drawn.isascii() and bool(RIGHT_TO_LEFT.search(drawn))
        self._split()
        has_fillers = any(sign in drawn for sign in ("....", ". . .", "……", "… …", "___", "··"))
        self._fillers = list(compress(count(), map(FILLER.search, self._texts))) if has_fillers else []

    def measured(self) -> Measured:
        found = Measured(defaultdict(list), [])
        leans: dict[Turn, list[float]] = defaultdict(list)
        first = 0
        for line_end in (*(it.end() for it in _LINE_END.finditer(self._drawn)), len(self._drawn)):
            end = bisect_left(self._starts, line_end, first)
            if first == end:
                continue
            setting = turn, lean, _, _ = self._typefaces.setting(
                index := self._letter(self._starts[first], self._lasts[end - 1])
            )
            if turn is not None and (phrases := self._line(first, end, turn, index, setting[2:])):
                found.by_turn[turn] += phrases
                leans[turn].append(lean)
            else:
                found.loose.append(" ".join(self._texts[first:end]))
            first = end
        for turn, phrases in found.by_turn.items():
            if slope := median(leans[turn]):  # of a scanner's text, on a page that lay askew
                for phrase in phrases:
                    phrase.y += slope * phrase.left
        return found

    def _split(self) -> None:
        """Find the text of each word, and the indexes of its first and last characters."""
        text = self._drawn
        if ". . ." in text:
            text = _SPACED_DOTS.sub(lambda dots: dots[0].replace(" ", "\0"), text)
        for space in "\r\n\xa0":
            text = text.replace(space, " ")
        if MOVED in text:
            text = _LOOSE_MOVED.sub(lambda moved: " " * len(moved[0]), text)
        pieces = text.replace(HYPHEN, " ").split(" ")
        lengths = list(map(len, pieces))
        starts = map(add, accumulate(lengths, initial=0), count())
        self._starts = list(compress(starts, lengths))
        self._lasts = list(map(add, self._starts, map(sub, filter(None, lengths), repeat(1))))
        self._texts = list(filter(None, pieces))
        for hyphen in re.finditer(HYPHEN, text):
            if (at := bisect_left(self._lasts, hyphen.start()) - 1) >= 0:
                self._texts[at], self._lasts[at] = self._texts[at] + "-", hyphen.start()
        self._texts = glyphs.readable(self._texts)
        if not text.isascii() and _NOTE_MARK.search(text):
            self._texts = [_NOTE_MARK.sub(r"\1 ", it) if it[0] in SUPERSCRIPTS else it for it in self._texts]
        for at in compress(count(), map(glyphs.BOX_CODES.__contains__, self._texts)):
            if b"Wingdings" in self._typefaces.font(self._starts[at]):
                self._texts[at] = glyphs.BOX_CODES[self._texts[at]]

    def _words(self, turn: Turn) -> _Words:
        if turn not in self._turned:
            lefts = _edges(self._layer, self._starts, turn, right=False)
            rights = _edges(self._layer, self._lasts, turn, right=True)
            words = list(zip(self._texts, lefts, rights, strict=True))
            self._turned[turn] = _Words(words, _gaps(lefts, rights), self._starts, self._lasts)
        return self._turned[turn]

    def _leftward_words(self, start: int, end: int, turn: Turn) -> _Words:
        edges = (_edges(self._layer, range(start, end), turn, right=right) for right in (False, True))
        words, indexes = right_to_left.words(self._drawn[start:end], *edges)
        _, lefts, rights = zip(*words, strict=True)
        starts = [start + index for index in indexes]
        return _Words(words, _gaps(lefts, rights), starts, starts)

    def _line(
        self, first: int, end: int, turn: Turn, index: int, setting: tuple[float, float]
    ) -> list[Phrase]:
        """Return the phrases of these words, or none if they do not stand along a baseline."""
        (y, size), own, text = setting, self._words(turn), None
        if self._has_right_to_left and RIGHT_TO_LEFT.search(
            self._drawn, own.starts[first], own.lasts[end - 1] + 1
        ):
            own = self._leftward_words(own.starts[first], own.lasts[end - 1] + 1, turn)
            first, end, text = 0, len(own.words), worded
        cuts, phrases = self._cuts(own, first, end, size), list[Phrase]()
        if cuts and not text and (apart := self._unfused(own, first, end, turn, size)):
            own, first, end, text = apart, 0, len(apart.words), worded
            cuts = self._cuts(own, first, end, size)
        for cut in (*cuts, end):
            start, last, words = own.starts[first], own.lasts[cut - 1], own.words[first:cut]
            if phrases:
                index = self._letter(start, last)
                _, _, y, size = self._typefaces.setting(index)
            left, right = words[0][1], words[-1][2]
            if not (size and math.isfinite(left + right)):
                return []
            if right - left < (last - start - _OPENING) * size * _NARROWEST and not words[0][0].isascii():
                return []
            if self._styled or cuts or last - start < _LABEL:
                style, closing = self._styles(index, last, size)
            else:
                style = closing = _plain(size)
            joined = text(words) if text else " ".join(self._texts[first:cut])
            phrases.append(Phrase(joined, words, left, right, y, size, style, closing, start))
            first = cut
        return phrases

    def _unfused(self, own: _Words, first: int, end: int, turn: Turn, size: float) -> _Words | None:
        """Return a row's words anew if pdfium ran the figures of two cells together."""
        found, digit = _Words([], [], [], []), size * _DIGIT
        if not [
            text for text, left, right in own.words[first:end] if right - left > len(text) * digit + size
        ]:
            return None
        for at in range(first, end):
            (text, left, right), start, last = own.words[at], own.starts[at], own.lasts[at]
            pieces = [(0, last - start + 1, own.words[at])]
            if (
                right - left > len(text) * digit + size
                and text[-1].isdigit()
                and last - start + 1 == len(text)
            ):
                lefts = _edges(self._layer, range(start, last + 1), turn, right=False)
                cuts = [n for n in range(1, len(text)) if lefts[n] - lefts[n - 1] > digit + size]
                pieces = [
                    (a, b, (text[a:b], lefts[a], lefts[b - 1] + digit))
                    for a, b in pairwise([0, *cuts, len(text)])
                ]
            for a, b, word in pieces:
                found.words.append(word)
                found.starts.append(start + a)
                found.lasts.append(start + b - 1)
        if len(found.words) == end - first:
            return None
        _, all_lefts, rights = zip(*found.words, strict=True)
        return found._replace(gaps=_gaps(all_lefts, rights))

    def _cuts(self, own: _Words, first: int, end: int, size: float) -> list[int]:
        """Return the words of a line at which further phrases begin."""
        gaps, widest, cuts = own.gaps[first : end - 1], size * tolerances.WORD_GAP, []
        if gaps and max(gaps) > widest and not self._is_justified(own, first, end, size):
            cuts = [at for at, gap in enumerate(gaps, first + 1) if gap > widest]
        if self._fillers and own.starts is self._starts:
            filled = self._fillers[bisect_left(self._fillers, first) : bisect_left(self._fillers, end - 1)]
            cuts = sorted({*cuts, *(at + 1 for at in filled)}) if filled else cuts
        return cuts

    def _is_justified(self, own: _Words, first: int, end: int, size: float) -> bool:
        """Whether its words are parted by spaces that were all stretched alike, and so are no cells."""
        gaps = own.gaps[first : end - 1]
        if len(gaps) < 2 or max(gaps) - min(gaps) > size * _EVEN:
            return False
        if all(word[0][-1].isdigit() for word in own.words[first + 1 : end]):
            return False
        return not any(
            unchecked.is_generated(self._layer.raw, last + 1) for last in own.lasts[first : end - 1]
        )

    def _letter(self, start: int, last: int) -> int:
        """Return the index of a phrase's first letter, as a bullet, mark or number may be in another type."""
        if self._drawn[start].isalpha():
            return start
        letter = _LETTER.search(self._drawn, start, min(last + 1, start + _OPENING))
        return letter.start() if letter else start

    def _styles(self, index: int, last: int, size: float) -> tuple[Style, Style]:
        """Return the styles in which a phrase begins and ends. The end matters only after a change."""
        style = closing = self._typefaces.style(index, size)
        if self._styled and (style.bold or style != self._last) and last - index < _SHORT_LINE:
            letter = _LAST_LETTER.match(self._drawn, index, last + 1)
            if letter:
                closing = self._typefaces.style(letter.start(1), self._typefaces.setting(letter.start(1))[3])
        self._last = closing
        return style, closing
