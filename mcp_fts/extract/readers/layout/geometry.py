"""What stands on a page, and where. The page is turned so that its text is upright, and y grows downwards."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple, Protocol

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.text.markup import DOTS

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
FILLER = re.compile(rf"{DOTS}|___")  # it leads to a figure, or is written on

Word = tuple[str, float, float]  # its text, left and right


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    colour: int = 0  # as 0xRRGGBB; 0 for any dark grey


class Extent(Protocol):
    @property
    def left(self) -> float: ...

    @property
    def right(self) -> float: ...


@dataclass(slots=True, eq=False)
class Phrase:
    """Words on one baseline with no more than a space between them."""

    text: str
    words: Sequence[Word]
    left: float
    right: float
    y: float  # of its baseline
    size: float
    style: Style  # of its first letter
    end: Style  # of its last
    order: int  # in which it was drawn

    def part(self, words: Sequence[Word]) -> "Phrase":
        """Return a phrase of these words, in its type and on its baseline."""
        return Phrase(
            worded(words),
            words,
            words[0][1],
            words[-1][2],
            self.y,
            self.size,
            self.style,
            self.end,
            self.order,
        )

    def cut(self, places: Iterable[int]) -> list["Phrase"]:
        """Return it in parts, of which one begins at each of these words."""
        edges = [0, *places, len(self.words)]
        return [self.part(self.words[a:b]) for a, b in pairwise(edges)] if len(edges) > 2 else [self]


Level = list[Phrase]  # the phrases on one baseline, from left to right


@dataclass(slots=True, eq=False)
class Line:
    """A line of text outside tables."""

    text: str
    left: float = 0
    right: float = 0
    y: float = 0
    style: Style = Style(0)  # noqa: RUF009
    end: Style = Style(0)  # noqa: RUF009
    parts: int = 1  # its phrases
    ends_paragraph: bool = False

    @classmethod
    def of(cls, level: Level) -> "Line":
        first, last = level[0], level[-1]
        if len(level) == 1:
            return cls(first.text, first.left, first.right, first.y, first.style, first.end)
        # A bullet or a note's mark is not in the line's own type.
        main = next((phrase for phrase in level if len(phrase.text) > 1), first)
        return cls(read(level), first.left, last.right, main.y, main.style, last.end, len(level))


class Rule(NamedTuple):
    at: float  # its y if it is horizontal, else its x
    start: float
    end: float


class Rules:
    """The straight lines of one direction, each in one piece however it was drawn."""

    def __init__(self, pieces: Iterable[Rule] = ()) -> None:
        lines: list[list[Rule]] = []
        for piece in sorted(pieces):
            if lines and piece.at - lines[-1][0].at < tolerances.SNAP:
                lines[-1].append(piece)
            else:
                lines.append([piece])
        self.all: list[Rule] = []
        for line in lines:
            joined: list[Rule] = []
            for _, start, end in sorted(line, key=itemgetter(1)):
                if joined and start < joined[-1].end + tolerances.JOIN:
                    joined[-1] = Rule(line[0].at, joined[-1].start, max(end, joined[-1].end))
                else:
                    joined.append(Rule(line[0].at, start, end))
            self.all += joined
        if len(self.all) > tolerances.MOST_RULES:
            self.all = []
        self._places = [rule.at for rule in self.all]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.all[bisect_left(self._places, low) : bisect_right(self._places, high)]


class Ruling(NamedTuple):
    horizontal: Rules = Rules()
    vertical: Rules = Rules()
    shades: Sequence[tuple[float, float, float, float]] = ()  # coloured areas: left, top, right and bottom


def levels(phrases: Iterable[Phrase]) -> list[Level]:
    """Return the phrases by their baselines from the top down, in whatever order they were drawn."""
    found: list[Level] = []
    y = size = 0.0  # of the largest type on the last baseline
    for phrase in sorted(phrases, key=attrgetter("y")):
        step = phrase.y - y
        if found and step < min(
            tolerances.BASELINE * max(size, phrase.size), tolerances.RAISED * min(size, phrase.size)
        ):
            found[-1].append(phrase)
            if phrase.size <= size:
                continue
        else:
            found.append([phrase])
        y, size = phrase.y, phrase.size
    return [_closed_up(level) if len(level) > 1 else level for level in found]


def read(level: Level) -> str:
    """Return the text of a line's phrases, in the direction of its script."""
    text = " ".join([phrase.text for phrase in level])
    return " ".join([phrase.text for phrase in reversed(level)]) if is_right_to_left(text) else text


def worded(words: Sequence[Word]) -> str:
    """Return the text of words that stand from left to right, in the order in which they are read."""
    text = " ".join([word[0] for word in words])
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return text
    runs = groupby((word[0] for word in words), lambda word: bool(RIGHT_TO_LEFT.search(word)))
    texts = [" ".join(list(run)[:: -1 if is_leftwards else 1]) for is_leftwards, run in runs]
    return " ".join(reversed(texts) if is_right_to_left(text) else texts)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def overlap(one: Extent, other: Extent) -> float:
    """Return the width that they share, which is negative if they are apart."""
    return min(one.right, other.right) - max(one.left, other.left)


def are_flush(one: Extent, other: Extent, size: float) -> bool:
    """Whether they are aligned at the left, at the right or in the middle."""
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < size * tolerances.FLUSH


def _closed_up(level: Level) -> Level:
    """Return the phrases from left to right, with those joined that only the order of drawing parted."""
    runs: list[Level] = []
    for phrase in sorted(level, key=attrgetter("left")):
        last = runs[-1][-1] if runs else None
        if (
            last
            and phrase.left - last.right < phrase.size * tolerances.SPACE
            and not FILLER.search(last.text)
        ):
            runs[-1].append(phrase)
        else:
            runs.append([phrase])
    return [_joined(run) if len(run) > 1 else run[0] for run in runs]


def _joined(run: Level) -> Phrase:
    words = list(run[0].words)
    for last, phrase in pairwise(run):
        is_one_word = max(abs(phrase.left - last.right), abs(phrase.y - last.y)) < (
            phrase.size * tolerances.TOUCHING
        )
        if is_one_word:
            (text, left, _), (rest, _, right) = words.pop(), phrase.words[0]
            words.append((text + rest, left, right))
        words += phrase.words[is_one_word:]
    whole = max(run, key=lambda phrase: len(phrase.text)).part(words)
    whole.right, whole.end = max(phrase.right for phrase in run), run[-1].end
    return whole
