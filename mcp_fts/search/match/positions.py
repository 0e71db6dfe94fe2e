"""Where the terms stand in a text. Scores and highlights both come from here."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from mcp_fts.search.expand.terms import Form, Sequence, Term, Tier
from mcp_fts.text.morphology.dictionary import LANGUAGES
from mcp_fts.text.tokens import tokens


class Occurrence(NamedTuple):
    positions: tuple[int, ...]  # of its words in the text, in order
    term: Term
    tier: Tier
    extent: tuple[int, int] | None = None  # in characters, if its signs count. Mere signs have no words


class Locator:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._forms: dict[str, list[tuple[Term, Form]]] = defaultdict(list)
        self._sequences: list[tuple[Term, Sequence]] = []
        self._wanted: set[str] = set()
        self._shapes: list[tuple[Term, re.Pattern[str]]] = []
        for term in terms:
            if term.shape:
                self._shapes.append((term, term.shape))
                continue
            for word, form in term.forms.items():
                self._forms[word].append((term, form))
            for sequence in term.sequences:
                self._sequences.append((term, sequence))
                self._wanted.update(*sequence.slots)
        self._wanted.update(self._forms)

    def find(self, words: list[str], text: str, language: str | None = None) -> list[Occurrence]:
        """The occurrences in `text`, whose words these are, in order."""
        found = self._by_words(words, text, language)
        if shaped := [it for term, shape in self._shapes for it in _by_shape(term, shape, text)]:
            return sorted(found + shaped, key=lambda occurrence: occurrence.positions)
        return found

    def _by_words(self, words: list[str], text: str, language: str | None) -> list[Occurrence]:
        wanted = self._wanted
        if wanted.isdisjoint(words):
            return []
        hits = [(at, word) for at, word in enumerate(words) if word in wanted]
        # A form that only the other language's keys lead to is probably another word.
        native = (None, language) if language in LANGUAGES else (None, *LANGUAGES)
        found = [
            Occurrence((position,), term, form.tier if form.language in native else Tier.PART)
            for position, word in hits
            for term, form in self._forms.get(word, ())
        ]
        if self._sequences:
            taken = {(occurrence.positions[0], occurrence.term) for occurrence in found}
            at, places = dict(hits), defaultdict(list)
            for position, word in hits:
                places[word].append(position)
            for term, sequence in self._sequences:
                as_typed = true = None
                for positions, tier in _matches(sequence, at, places):
                    if sequence.check:
                        true = _positions(sequence.check(text), text) if true is None else true
                        if true.isdisjoint(positions):
                            continue
                    if (positions[0], term) not in taken:
                        taken.add((positions[0], term))
                        if term.literal:
                            as_typed = _starts(term.literal.pattern, text) if as_typed is None else as_typed
                            tier = tier if positions[0] in as_typed else max(tier, term.literal.otherwise)
                        found.append(Occurrence(positions, term, tier))
            found.sort(key=lambda occurrence: occurrence.positions)
        return found


def _by_shape(term: Term, shape: re.Pattern[str], text: str) -> Iterator[Occurrence]:
    """Yield the matches of a pattern. One without a word has the position of the next."""
    position = done = 0
    for found in shape.finditer(text):
        position += len(tokens(text[done : found.start()]))
        done = found.start()
        length = max(len(tokens(found[0])), 1)
        yield Occurrence(tuple(range(position, position + length)), term, Tier.EXACT, found.span())


def _starts(pattern: re.Pattern[str], text: str) -> set[int]:
    """The positions of the words at which the pattern is found."""
    return _positions((found.start() for found in pattern.finditer(text)), text)


def _positions(offsets: Iterable[int], text: str) -> set[int]:
    """Of the words that start at these offsets."""
    return set(accumulate(len(tokens(text[start:end])) for start, end in pairwise([0, *offsets])))


def _matches(
    sequence: Sequence, at: dict[int, str], places: dict[str, list[int]]
) -> Iterator[tuple[tuple[int, ...], Tier]]:
    """Yield a sequence's matches, given the wanted words by position and their positions by word."""
    slots, size = sequence.slots, len(sequence.slots)
    if not (openings := places.keys() & slots[0].keys()):
        return
    used: set[int] = set()
    for start in sorted([position for word in openings for position in places[word]]):
        if all(at.get(start + i) in slot for i, slot in enumerate(slots)):
            used.update(positions := tuple(range(start, start + size)))
            yield positions, max(sequence.tier, *(slot[at[start + i]].tier for i, slot in enumerate(slots)))
    if sequence.slop:
        own = [hit for hit in at.items() if hit[0] not in used and any(hit[1] in slot for slot in slots)]
        first = 0
        while first <= len(own) - size:
            last = bisect_left(own, (own[first][0] + size + sequence.slop, ""))
            if last - first >= size and (positions := _fill(sequence, own[first:last])):
                yield positions, Tier.PART
                first = bisect_left(own, (positions[-1] + 1, ""))
            else:
                first += 1


def _fill(sequence: Sequence, window: list[tuple[int, str]]) -> tuple[int, ...]:
    """A word of the window for each slot, if there are enough; a word fills only one."""
    empty = sorted(sequence.slots, key=len)
    positions = []
    for position, word in window:
        if (slot := next((slot for slot in empty if word in slot), None)) is not None:
            empty.remove(slot)
            positions.append(position)
    return () if empty else tuple(positions)
