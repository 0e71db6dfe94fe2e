"""One chunk's snippet: its best sentences or rows, each under its subject, with the matches marked.

`budget.py` decides how long a snippet may be.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from mcp_fts.search.expand.terms import Term
from mcp_fts.search.highlight.marks import Marked, in_characters
from mcp_fts.search.highlight.segments import Kind, Segment, segments
from mcp_fts.search.rank.score import ScoredChunk, Scorer
from mcp_fts.text.lines import Layout, is_sentence

_ELLIPSIS = "…"
_LONGEST_CODE = 1200  # characters of a block of code that is shown whole
_IN_HEADING = 0.3  # what a term counts for that the heading has already given
_SHOWN = 0.5  # or that the snippet already shows
_NEARBY = 0.4  # or that stands in the segment before or after
_FAINT = {Kind.LEADER: 0.1, Kind.LABEL: 0.5}
# What a segment gains, in shares of the best one's weight, by following a chosen one or standing before it.
_AFTER, _BEFORE = 0.25, 0.15
_LEAST_GAIN = 0.1
_SUBSTANTIAL = (Kind.PROSE, Kind.ROW, Kind.CODE)


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...]
    terms: frozenset[Term]
    offset: int  # of its first match in the chunk's stored text
    lines: int  # line breaks before that
    is_complete: bool  # it shows all of the chunk's matches


@dataclass(frozen=True)
class Cutter:
    """Called by the SQL function `passage()`."""

    scorer: Scorer
    chunk: ScoredChunk
    layout: Layout
    size: int  # characters to aim for

    def __call__(
        self, text: str, length: int, header: str | None, words: list[tuple[int, int, str]]
    ) -> Snippet:
        """The first `length` characters are the chunk's own. `header` is that of a table which began earlier."""
        matches = in_characters(self.chunk.found, text, words)
        lead = f"{header}\n" if header else ""
        if lead:
            text, length = lead + text, len(lead) + length
            matches = [
                it._replace(spans=[(a + len(lead), b + len(lead)) for a, b in it.spans]) for it in matches
            ]
        parts = segments(text, length, self.layout, self.chunk.heading, min(_LONGEST_CODE, 2 * self.size))
        if not parts:
            return Snippet(text[:length].strip()[: self.size], (), frozenset(), 0, 0, True)
        starts = [part.start for part in parts]
        for match in matches:
            parts[max(bisect_right(starts, match.start) - 1, 0)].matches.append(match)
        chosen = self._choose(parts)
        shown = [match for number in chosen for match in parts[number].matches]
        marked = _joined(text, parts, chosen, Marked(text, shown), bool(lead))
        if len(text) > length and parts[chosen[-1]].end == len(text) and not is_sentence(marked.text):
            marked.text += _ELLIPSIS  # the overlap ends inside its line
        offset = shown[0].start if shown else max(parts[chosen[0]].start, len(lead))
        return Snippet(
            marked.text,
            tuple(marked.highlights),
            frozenset(match.term for match in shown),
            offset - len(lead),
            text.count("\n", len(lead), offset),
            all(match.term.implied for match in matches if match not in shown),
        )

    def _choose(self, parts: list[Segment]) -> list[int]:
        """The best segment, then whichever adds most while there is room."""
        weights = [self._weights(part) for part in parts]
        best = max(range(len(parts)), key=lambda number: _in_context(parts, weights, number))
        chosen = _with_subject(parts, best)
        if parts[best].kind not in _SUBSTANTIAL:  # a heading or a letterhead alone says nothing
            chosen |= _first_substantial(parts, best)
        top = sum(weights[best].values()) or 1
        left = set(range(len(parts))) - chosen
        while left:
            seen = {term for number in chosen for term in weights[number]}
            gains = {
                number: sum(w * (_SHOWN if term in seen else 1) for term, w in weights[number].items()) / top
                + _adjacency(parts, chosen, number)
                for number in left
                if weights[number] or number - 1 in chosen or number + 1 in chosen
            }
            room = self.size - sum(len(parts[number]) for number in chosen)
            for number in sorted(gains, key=lambda number: (-gains[number], number)):
                more = _with_subject(parts, number) - chosen
                left.discard(number)
                if gains[number] >= _LEAST_GAIN and sum(len(parts[each]) for each in more) <= room:
                    chosen |= more
                    left -= more
                    break
            else:
                break
        return sorted(chosen)

    def _weights(self, part: Segment) -> dict[Term, float]:
        weights: dict[Term, float] = {}
        for _, term, tier in part.matches:
            share = _FAINT.get(part.kind, 1) * (_IN_HEADING if term in self.chunk.heading_terms else 1)
            weights[term] = max(weights.get(term, 0), share * self.scorer.terms[term].weights[tier])
        return weights


def _in_context(parts: list[Segment], weights: list[dict[Term, float]], number: int) -> tuple[float, int]:
    """Without any match, the first substantial segment is best."""
    own, subject = weights[number], parts[number].subject
    around: dict[Term, float] = {}
    for other in (number - 1, number + 1, *([] if subject is None else [subject])):
        if 0 <= other < len(parts) and (other == subject or parts[other].kind is not Kind.ROW):
            around |= weights[other]
    nearby = sum(weight for term, weight in around.items() if term not in own) if own else 0
    return sum(own.values()) + _NEARBY * nearby, parts[number].kind in _SUBSTANTIAL


def _with_subject(parts: list[Segment], number: int) -> set[int]:
    """With the segments too that a phrase of it runs into."""
    subject, last = parts[number].subject, number
    end = max((match.spans[-1][1] for match in parts[number].matches), default=0)
    while last + 1 < len(parts) and parts[last + 1].start < end:
        last += 1
    return {*range(number, last + 1), *([] if subject is None else [subject])}


def _first_substantial(parts: list[Segment], after: int) -> set[int]:
    number = next((n for n in range(after, len(parts)) if parts[n].kind in _SUBSTANTIAL), None)
    if number is not None:
        return _with_subject(parts, number)
    return set(range(after, min(after + 2, len(parts))))


def _adjacency(parts: list[Segment], chosen: set[int], number: int) -> float:
    """Other rows are other records, and a further label starts another subject."""
    part = parts[number]
    if part.kind in (Kind.LEADER, Kind.LABEL):
        return 0
    if part.kind is Kind.ROW:
        return _AFTER * (
            number - 1 in chosen
            and not any(
                parts[n].matches for n in chosen if parts[n].kind is Kind.ROW and parts[n].subject is not None
            )
        )
    leads_on = number + 1 in chosen and parts[number + 1].kind is not Kind.LABEL
    return _AFTER * (number - 1 in chosen) + _BEFORE * leads_on


def _joined(text: str, parts: list[Segment], chosen: list[int], marked: Marked, has_lead: bool) -> Marked:
    """What is left out between two segments, or of a line, shows as an ellipsis."""
    for previous, number in zip([None, *chosen], chosen, strict=False):
        part = parts[number]
        margin = text.rfind("\n", 0, part.start) + 1
        opens_line = not text[margin : part.start].strip()
        if previous is None:
            marked.text += _ELLIPSIS * bool(number and parts[number - 1].is_cut)
        elif previous == number - 1 and not (has_lead and number == 1):
            between = text[parts[previous].end : part.start]
            wraps = (
                part.kind is parts[previous].kind is Kind.PROSE
                and between.count("\n") < 2
                and text[part.start].isalpha()
            )
            marked.text += (
                " " * bool(between) if wraps or not opens_line else "\n" * min(between.count("\n"), 2)
            )
        else:
            is_running = parts[previous].is_cut or part.kind is parts[previous].kind is Kind.PROSE
            marked.text += (" " if is_running else "\n") + _ELLIPSIS
            marked.text += " " if is_running or part.kind is Kind.PROSE else "\n"
        # Prose that is no sentence may be unmarked code, whose line breaks matter.
        is_verbatim = part.kind is not Kind.ROW and not (
            part.kind is Kind.PROSE and (part.is_cut or is_sentence(text[part.start : part.end]))
        )
        marked.add(
            margin if is_verbatim and opens_line and part.kind is not Kind.LABEL else part.start,
            part.end,
            squeeze=not is_verbatim,
        )
    marked.text += _ELLIPSIS * parts[chosen[-1]].is_cut
    return marked
