"""Where a page's words stand: spans of them on one baseline, parted by more than a space."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.glyphs import HYPHEN, SPACES

_LINE = re.compile(f"[^{SPACES}](?:[^\r\n{HYPHEN}]*[^{SPACES}])?")
_WORD = re.compile(f"[^{SPACES}](?:[^ \xa0]*[^{SPACES}])?")
_GAP = 0.7  # times the type's size; a monospaced space has 0.6
_EVEN = 0.15  # times the type's size; gaps that differ by less are alike
_SPARSE = 0.66  # of its height for each character; a line of prose or code takes less room
_SPELLED = 0.2  # of a page's spaces; if so many are glyphs, its program draws every space between words


class Word(NamedTuple):
    start: int  # in the drawn text
    end: int
    left: float
    right: float


@dataclass(slots=True, eq=False)
class Span:
    """In points, with the page turned so that its text is upright."""

    text: str
    words: list[Word]
    left: float
    right: float
    y: float  # of its baseline, from the bottom
    size: float

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    def part(self, words: list[Word]) -> "Span":
        text = self.text[words[0].start - self.start : words[-1].end - self.start]
        return Span(text, words, words[0].left, words[-1].right, self.y, self.size)


def is_monospaced(spans: list[Span]) -> bool:
    """Whether most of them are."""
    pitches = sorted((span.right - span.left) / len(span.text) / span.size for span in spans)
    usual = pitches[len(pitches) // 2] if pitches else 0
    return sum(abs(pitch - usual) < 0.004 for pitch in pitches) > len(pitches) * 0.8


class Layout:
    """Measures on demand, as a look at every word costs half as much as reading the page."""

    def __init__(self, layer: pdfium.PdfTextPage, drawn: str) -> None:
        self._handle, self._drawn = layer.raw, drawn
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._box_pointer = ctypes.byref(self._box)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._lines = [line.span() for line in _LINE.finditer(drawn)]
        sample = self._lines[:: len(self._lines) // 5 + 1]
        turns = Counter(self._turn(start) for start, _ in sample)
        self._turns = max(turns.keys() - {-1}, key=turns.__getitem__, default=0)

    def sparse_lines(self) -> Iterator[list[Span]]:
        """The lines that take more room than their characters need. Only their ends are looked at first."""
        for start, end in self._lines:
            if self._drawn.find(" ", start, end) > 0:
                left, _, height = self._edges(start)
                if self._edges(end - 1)[1] - left > (end - start) * height * _SPARSE:
                    yield self._spans(start, end, spelled=False)

    def spans(self) -> list[Span]:
        """All upright ones, in the order in which they are drawn."""
        spaces = [space.start() for space in re.finditer(" ", self._drawn)]
        spaces = spaces[:: len(spaces) // 40 + 1]
        glyphs = sum(not unchecked.is_generated(self._handle, space) for space in spaces)
        spelled = glyphs > len(spaces) * _SPELLED
        return [span for start, end in self._lines for span in self._spans(start, end, spelled=spelled)]

    def _spans(self, start: int, end: int, *, spelled: bool) -> list[Span]:
        spans: list[Span] = []
        span, edges = None, self._edges
        for found in _WORD.finditer(self._drawn, start, end):
            first, last = found.span()
            word = Word(first, last, edges(first)[0], edges(last - 1)[1])
            if (
                span
                and abs(word.left - span.right) < span.size * _GAP
                and not (spelled and self._is_apart(span.words[-1], word))
            ):
                span.words.append(word)
                span.right = word.right
            elif span := self._opened(word):
                spans.append(span)
        for span in spans:
            span.text = self._drawn[span.start : span.end]
        if self._is_justified(spans):
            spans[0].text = self._drawn[spans[0].start : spans[-1].end]
            return [spans[0].part([span.words[0] for span in spans])]
        return spans

    def _is_justified(self, spans: list[Span]) -> bool:
        """Whether they are the words of a line whose spaces were all stretched alike."""
        if len(spans) < 3 or any(span.words[1:] for span in spans) or is_monospaced(spans):
            return False
        gaps = [following.left - span.right for span, following in pairwise(spans)]
        is_spaced = not any(unchecked.is_generated(self._handle, span.end) for span in spans[:-1])
        return is_spaced and max(gaps) - min(gaps) < spans[0].size * _EVEN

    def _opened(self, word: Word) -> Span | None:
        if self._turn(word.start) != self._turns:
            return None
        size = abs(unchecked.font_size(self._handle, word.start))
        size *= math.hypot(self._matrix.c, self._matrix.d)
        unchecked.origin(self._handle, word.start, ctypes.byref(self._x), ctypes.byref(self._y))
        x, y = self._x.value, self._y.value
        y = (y, -x, -y, x)[self._turns]
        is_sound = size > 0 and math.isfinite(size + y + word.left + word.right)
        return Span("", [word], word.left, word.right, y, size) if is_sound else None

    def _is_apart(self, before: Word, word: Word) -> bool:
        """Cells may stand as close as words do, but each is drawn by itself, with no space between."""
        if not unchecked.is_generated(self._handle, before.end):
            return False
        one, other = (raw.FPDFText_GetTextObject(self._handle, at) for at in (before.end - 1, word.start))
        return bool(ctypes.cast(one, ctypes.c_void_p).value != ctypes.cast(other, ctypes.c_void_p).value)

    def _turn(self, index: int) -> int:
        """The quarter turns of a glyph, counterclockwise; -1 for one at a slant, such as a watermark's."""
        unchecked.matrix(self._handle, index, ctypes.byref(self._matrix))
        turns = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(turns) % 4 if math.isfinite(turns) and abs(turns - round(turns)) < 0.01 else -1

    def _edges(self, index: int) -> tuple[float, float, float]:
        """A glyph's left, right and height."""
        box = self._box
        unchecked.loose_box(self._handle, index, self._box_pointer)
        if self._turns == 0:
            return box.left, box.right, box.top - box.bottom
        if self._turns == 2:
            return -box.right, -box.left, box.top - box.bottom
        width = box.right - box.left
        return (box.bottom, box.top, width) if self._turns == 1 else (-box.top, -box.bottom, width)
