"""One chunk's snippet: its best sentences or rows, each under its subject, with the matches marked.

`budget.py` decides how long a snippet may be.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mcp_fts.document import spans
from mcp_fts.document.lines import Layout
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.highlight.marks import Marked, Match, in_characters
from mcp_fts.search.highlight.segments import Kind, Segment, joined, segments
from mcp_fts.search.rank.score import ScoredChunk, Scorer

_LONGEST_CODE = 1200  # characters of a block of code that is shown whole
_IN_HEADING = 0.3  # what a term counts for that the heading has already given
_SHOWN = 0.5  # or that the snippet already shows
_NEARBY = 0.4  # or that stands in the segment before or after
_FAINT = {Kind.LEADER: 0.1, Kind.LABEL: 0.5}
# What a segment gains, in shares of the best one's weight, by following a chosen one or standing before it.
_AFTER, _BEFORE = 0.25, 0.15
_LEAD_IN = 2  # segments before a match, in its paragraph
_LEAST_GAIN = 0.1
_SUBSTANTIAL = (Kind.PROSE, Kind.ROW, Kind.CODE)


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...]
    terms: frozenset[Term]
    offset: int  # of its first match in the chunk's stored text
    lines: int  # line breaks before that
    is_complete: bool  # it shows all of the chunk's matches
    end: int = 0  # of its last segment in the chunk's stored text
    row: int | None = None


@dataclass(frozen=True)
class Cutter:
    """Called by the SQL function `passage()`."""

    scorer: Scorer
    chunk: ScoredChunk
    layout: Layout
    size: int  # characters to aim for
    keeps_opening: bool = False  # nothing in it can be understood without its first line

    def __call__(
        self,
        text: str,
        words: list[tuple[int, int, str]],
        length: int,
        header: str | None,
        stored: str | None,
    ) -> Snippet:
        """Return the snippet of a chunk, whose own text is the first `length` characters."""
        matches = in_characters(self.chunk.found, text, words)
        structure = spans.loaded(stored, text[:length], header, self.chunk.heading)
        parts = segments(text, length, structure, self.layout, matches, min(_LONGEST_CODE, 2 * self.size))
        if not parts:  # it has no letter
            return Snippet(text[:length].strip()[: self.size], (), frozenset(), 0, 0, True)
        chosen = _cited(parts, *self.chunk.cited) if self.chunk.cited else self._choose(parts)
        shown = [match for number in chosen for match in parts[number].matches]
        marked = joined(Marked(text, shown), parts, chosen)
        offset = shown[0].start if shown else parts[chosen[0]].start
        return Snippet(
            marked.text,
            tuple(marked.highlights),
            frozenset(match.term for match in shown),
            offset,
            text.count("\n", 0, offset),
            _typed(shown) == _typed(matches),
            max(parts[number].end for number in chosen),
            _first_row([parts[number] for number in chosen]),
        )

    def _choose(self, parts: list[Segment]) -> list[int]:
        """Return the segments to show: the best, then whichever adds most while there is room."""
        weights = [self._weights(part) if part.matches else {} for part in parts]
        weighty = {number for number, own in enumerate(weights) if own}
        best = max(range(len(parts)), key=partial(_in_context, parts, weights))
        if self.chunk.is_only_named:
            best = 0
        chosen = _with_subject(parts, best)
        if parts[best].kind not in _SUBSTANTIAL:  # a heading or a letterhead alone says nothing
            chosen |= _first_substantial(parts, best)
        if self.keeps_opening:
            chosen.add(0)
        top = sum(weights[best].values()) or 1
        passed = set(chosen)  # with those that were found not to fit
        passed.update(number for number, part in enumerate(parts) if _is_apart(part, parts[best]))
        sizes = list(map(len, parts))
        while candidates := self._fitting(sizes, chosen, weighty, passed):
            seen = {term for number in weighty & chosen for term in weights[number]}
            gains = {
                number: sum(w * (_SHOWN if term in seen else 1) for term, w in weights[number].items()) / top
                + _adjacency(parts, chosen, number)
                for number in candidates
            }
            number = max(gains, key=gains.__getitem__)
            if gains[number] < _LEAST_GAIN:
                break
            more = chosen | _with_subject(parts, number)
            if sum(sizes[each] for each in more) <= self.size:
                chosen = more
            passed |= {number, *chosen}
        return sorted(chosen)

    def _fitting(self, sizes: list[int], chosen: set[int], weighty: set[int], passed: set[int]) -> list[int]:
        """Return the segments that fit, and that have a match or stand next to a chosen one."""
        room = self.size - sum(sizes[number] for number in chosen)
        near = {*weighty, *(n + step for n in chosen for step in (-1, 1))} - passed - {-1, len(sizes)}
        return sorted(number for number in near if sizes[number] <= room)

    def _weights(self, part: Segment) -> dict[Term, float]:
        weights: dict[Term, float] = {}
        for _, term, tier in () if self.chunk.is_only_named else part.matches:
            share = _FAINT.get(part.kind, 1) * (_IN_HEADING if term in self.chunk.heading_terms else 1)
            weights[term] = max(weights.get(term, 0), share * self.scorer.terms[term].weights[tier])
        return weights


def _first_row(shown: list[Segment]) -> int | None:
    """Return the number of the first row of a sheet among these. A header counts only if it stands alone."""
    rows = [part for part in shown if part.row]
    return min(rows, key=lambda part: part.is_header).row if rows else None


def _cited(parts: list[Segment], start: int, end: int) -> list[int]:
    """Return the segments that reach into this part of the text, or else the last."""
    inside = [number for number, part in enumerate(parts) if part.end > start and part.start < end]
    return inside or [len(parts) - 1]


def _is_apart(part: Segment, best: Segment) -> bool:
    """Whether a segment is of another record than the best. Only whole records that match stand together."""
    return part.datum != best.datum and not (part.matches and part.is_whole_datum and best.is_whole_datum)


def _typed(matches: list[Match]) -> int:
    return sum(not match.term.implied for match in matches)


def _in_context(parts: list[Segment], weights: list[dict[Term, float]], number: int) -> tuple[float, bool]:
    """Return a segment's weight with that of its neighbours, and whether it is substantial, for ties."""
    own, subject = weights[number], parts[number].subject
    if not own:
        return 0, parts[number].kind in _SUBSTANTIAL
    around = {} if subject is None else dict(weights[subject])
    for other in (number - 1, number + 1):
        if 0 <= other < len(parts) and parts[other].kind is not Kind.ROW:
            around |= weights[other]
    nearby = sum(weight for term, weight in around.items() if term not in own)
    return sum(own.values()) + _NEARBY * nearby, parts[number].kind in _SUBSTANTIAL


def _with_subject(parts: list[Segment], number: int) -> set[int]:
    """Return the segments to show with this one: its subject, its speaker, and any that a phrase runs into.

    A short line that matches may be the middle of a record, such as a payee under its date and amount. So it
    comes with the short lines on both sides.
    """
    part, first, last = parts[number], number, number
    end = max((match.spans[-1][1] for match in part.matches), default=0)
    while last + 1 < len(parts) and parts[last + 1].start < end:
        last += 1
    if part.matches:
        while number - first < _LEAD_IN and _continues_record(parts, first):
            first -= 1
        last += _continues_record(parts, last + 1)
    shown = range(first, last + 1)
    above = (part.subject, *(parts[each].speaker for each in shown))
    return {*shown, *(each for each in above if each is not None)}


def _continues_record(parts: list[Segment], number: int) -> bool:
    """Whether a segment and the one before it are short lines of one paragraph."""
    is_joined = number < len(parts) and not parts[number].opens_paragraph
    return is_joined and parts[number - 1].kind is parts[number].kind is Kind.SHORT


def _first_substantial(parts: list[Segment], after: int) -> set[int]:
    """Return the first prose, row or code from this segment on, or else the next segment."""
    number = next((n for n in range(after, len(parts)) if parts[n].kind in _SUBSTANTIAL), None)
    return _with_subject(parts, min(after + 1, len(parts) - 1) if number is None else number)


def _adjacency(parts: list[Segment], chosen: set[int], number: int) -> float:
    """Return what a segment gains by standing next to a chosen one."""
    part, follows = parts[number], number - 1 in chosen
    if part.kind in (Kind.LEADER, Kind.LABEL):  # a further label starts another subject
        return 0
    if part.kind is Kind.ROW:  # beside a matching row under a header, another is just another record
        return _AFTER * (follows and not any(parts[n].matches and parts[n].has_header for n in chosen))
    if follows and parts[number - 1].introduces:
        return 1
    if part.kind is Kind.SHORT and any(later.matches for later in parts[number + 1 :]):
        return _LEAST_GAIN * follows  # further records that match come first
    following = parts[number + 1 : number + 1 + _LEAD_IN]
    leads_in = (
        number + 1 in chosen and not following[0].opens_paragraph and any(it.matches for it in following)
    )
    return _AFTER * follows + _BEFORE * leads_in
