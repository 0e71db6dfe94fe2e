"""Where a text's matches stand, in characters, and how they are marked."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.match.positions import Occurrence
from mcp_fts.text.normalise import BREAK, SIGN_MARKS, visible

Extent = tuple[int, int]  # start and end

_SIGNS = {mark: sign for sign, mark in SIGN_MARKS.items()}
_JOINED = re.compile(rf"[^\w\s]{{0,2}}|[{BREAK}_]+")  # what may stand inside one mark: RE-2024/0815


class Match(NamedTuple):
    spans: list[Extent]  # of its words
    term: Term
    tier: Tier

    @property
    def start(self) -> int:
        return self.spans[0][0]


class Marked:
    """Text as a reader sees it, put together from pieces of stored text."""

    def __init__(self, stored: str, matches: Iterable[Match]) -> None:
        self.text = ""
        self.highlights: list[Extent] = []
        self.stored = stored
        self._spans = _merged(stored, matches)

    def add(self, start: int, end: int, *, squeeze: bool = False) -> None:
        """`squeeze` makes one space of any white space."""
        for left, right in self._spans:
            if start <= left < end:
                self.text += _shown(self.stored[start:left], squeeze)
                start = min(right, end)
                begins = len(self.text)
                self.text += visible(self.stored[left:start])
                self.highlights.append((begins, len(self.text)))
        self.text += _shown(self.stored[start:end], squeeze)


def in_characters(found: list[Occurrence], text: str, words: list[tuple[int, int, str]]) -> list[Match]:
    """`words` are the text's, with offsets in UTF-8."""
    spans: dict[int, Extent] = {}
    utf8, byte, character = text.encode(), 0, 0
    for position in sorted({position for it in found if not it.extent for position in it.positions}):
        start, _, word = words[position]
        character += len(utf8[byte:start].decode())
        byte = start
        spans[position] = character, character + len(word) + len(_SIGNS.get(word[-1], ""))
    return [
        Match([extent] if extent else [spans[position] for position in positions], term, tier)
        for positions, term, tier, extent in found
    ]


def _shown(stored: str, squeeze: bool) -> str:
    return visible(re.sub(r"\s{2,}|[\n\t]", " ", stored) if squeeze else stored)


def _merged(text: str, matches: Iterable[Match]) -> list[Extent]:
    """The spans to mark. The words of one match that no space parts are marked as one."""
    spans: list[Extent] = []
    for match in matches:
        for number, (start, end) in enumerate(match.spans):
            if number and _JOINED.fullmatch(text, spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
    merged: list[Extent] = []
    for start, end in sorted(spans):
        if merged and not visible(text[merged[-1][1] : start]):
            start, before = merged.pop()
            end = max(end, before)
        merged.append((start, end))
    return merged
