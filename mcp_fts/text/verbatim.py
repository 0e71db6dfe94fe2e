"""Whether a quote stands in a text word for word.

Letter case, spacing, hyphens within words, quotation marks, Markdown's emphasis and a table's bars make no
difference. Every other word, figure, sign and mark of punctuation does.
"""

import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from mcp_fts import cancel
from mcp_fts.model.source import Verdict
from mcp_fts.text.normalise import MARKS, normalise

_LETTER = r"[^\W\d_]"
_DASHES = "-‐‑‒–—−"
_IGNORED = "\"'„“”‚‘’«»‹›`´*_|¦\\\\•·▪◦●■" + "".join(MARKS)
# "Ein- und Auszug" is no broken word.
_HYPHEN = r"[-‐‑¬](?:\s+(?!(?:und|oder|bzw|sowie|and|or)\b))?"
_JOINT = rf"(?<=\d)[.,:/'’](?=\d)|(?<={_LETTER})(?:['’]|{_HYPHEN})(?={_LETTER})"
_TOKEN = re.compile(rf"((?:(?<![\w.])\.(?=\d))?[^\W_]+(?:(?:{_JOINT})[^\W_]+)*|~~|[^\s{_IGNORED}])")
_WITHIN_WORD = re.compile(r"[-‐‑¬\s]")
_STRUCK = re.compile(r"~~[^~\n]+~~")
_EMPHASIS = re.compile(r"\*\*(.+?)\*\*", re.S)  # a reply sets it around a part of a word too
_OMISSION = re.compile(r"[\[(](?:…|\.{3})[\])]|…|\.(?: ?\.){2,}")
_LINE_OR_OMISSION = re.compile(rf"(\n|{_OMISSION.pattern})")
_NOTE_MARK = re.compile("[⁰¹²³⁴-⁹]+")
_FIGURE = re.compile(r"\.?\d|[€$£]")
_NEGATION = re.compile(
    r"not|no|never|neither|nor|none|cannot|without|\w+n't|nicht|nichts|nie|niemals|weder|ohne|kein\w*|☐"
)
_PREPOSITIONS = ("without", "ohne")  # negations of nothing but what follows them
_RULES = frozenset("-=^~+")  # with which a heading is underlined
_PUNCTUATION = frozenset(".,;:!?")
_APART = re.compile(r"\||\n\s*\n")  # between cells and paragraphs
_REST_OF_LINE = re.compile(".*")

_STANDS = ("exact", "abridged")

_STRETCH = 500_000  # characters that are looked at in one go: their tokens take forty bytes for each
_OVERLAP = 20_000  # characters on either side of a stretch
_LONGEST_OMISSION = 3000  # characters
_MARGIN = 200  # characters at the foot or the head of a page, which a quote may pass over
_CLAUSE = 8  # tokens by which the nearest wording is completed on either side
_CANDIDATES = 20  # places that are compared in full for the nearest wording
_LEAST_LIKENESS = 65  # of 100
_PREFERENCE = 5  # points of likeness for the place that was named

Extent = tuple[int, int]  # a start and an end


class Finding(NamedTuple):
    verdict: Verdict
    parts: list[Extent]  # of the text: the quote's, or else the nearest wording
    wording: Extent | None = None  # what the text says, if the quote misstates it
    left_out: Sequence[Extent] = ()  # what an abridged or distorted quote lacks
    has_label: bool = False  # whether a row is quoted under its table's caption or header, as replies show it


class _Part(NamedTuple):
    """What a quote has between two omissions."""

    keys: list[str]
    tables: Sequence[Sequence[Extent]] = ()  # for each label above it, the rows that have this label

    def may_start_at(self, offset: int) -> bool:
        return all(any(start <= offset < end for start, end in rows) for rows in self.tables)


class _Tokens:
    """A text's words, figures and signs as they are compared, with the extent of each."""

    def __init__(self, text: str, start: int = 0, end: int = sys.maxsize) -> None:
        self.text = text
        pieces = _TOKEN.split(text[start:end])
        offsets = list(accumulate(map(len, pieces), initial=start))[1:]
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]
        self.keys = list(map(cache(_key), pieces[1::2]))
        for struck in _STRUCK.finditer(text, start, end):  # it no longer counts, so it is not the same word
            for at in range(self.first_from(struck.start()) + 1, self.first_from(struck.end()) - 1):
                self.keys[at] = f"~{self.keys[at]}"

    def first_from(self, offset: int) -> int:
        return bisect_left(self.starts, offset)

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def space_before(self, at: int) -> str:
        """Return what lies between a token and the one before. The text's two ends count as line breaks."""
        return self.text[self.ends[at - 1] : self.starts[at]] if 0 < at < len(self.keys) else "\n"

    def extent(self, run: range) -> Extent:
        return self.starts[run[0]], self.ends[run[-1]]

    def is_figure(self, at: int) -> bool:
        return bool(_FIGURE.match(self.key(at)))

    def opens_block(self, at: int) -> bool:
        """Whether a token is the first of a paragraph, a list's item or a table's row."""
        if not self.key(at) or "\n" not in (space := self.space_before(at)):
            return False
        line = _REST_OF_LINE.match(self.text, self.starts[at])
        return bool(_APART.search(space) or self.keys[at] == "-" or (line and "|" in line[0]))

    def is_optional(self, at: int) -> bool:
        """Whether a quote may lack this token: a dash in prose, a line's markup or a footnote's mark."""
        key = self.key(at)
        if key in _RULES and key * 3 in self.text[max(self.starts[at] - 2, 0) : self.ends[at] + 2]:
            return True
        if key == "-":
            return not (self.is_figure(at + 1) or (self.is_figure(at - 1) and not self.space_before(at)))
        if key in ("#", ">"):
            starts_line = "\n" in self.space_before(at) or self.key(at - 1) == key
            return starts_line and not (key == ">" and self.is_figure(at + 1))
        return bool(_NOTE_MARK.fullmatch(key)) and not self.key(at - 1).endswith((*"0123456789)⁻⁺",))


def _key(token: str) -> str:
    return "-" if token in _DASHES else _WITHIN_WORD.sub("", token).lower().replace("’", "'") or token


def find(
    quote: str,
    text: str,
    breaks: Sequence[int] = (),
    named: Sequence[Extent] = (),
    labels: Mapping[str, Sequence[Extent]] | None = None,
) -> Finding:
    """Return how a quote stands in stored text, whose pages begin at the offsets of `breaks`.

    Of several places, one in the `named` parts of the text is taken, then a faithful one, then the first.
    `labels` has the captions and headers of tables, each with its rows. Replies set them above any of these
    rows, in a form that the text need not have, and so may a quote.
    """
    quote = normalise(_EMPHASIS.sub(r"\1", quote))
    found = _find(_parts(quote), text, breaks, named)
    if labels and found.verdict not in _STANDS:
        parts = _labelled_parts(quote, labels)
        if any(part.tables for part in parts):
            labelled = _find(parts, text, breaks, named)
            if labelled.verdict in _STANDS:
                return labelled._replace(has_label=True)
    return found


def _parts(quote: str) -> list[_Part]:
    return [_Part(keys) for part in _OMISSION.split(quote) if (keys := _trimmed(_Tokens(part)))]


def _labelled_parts(quote: str, labels: Mapping[str, Sequence[Extent]]) -> list[_Part]:
    """Return the parts without the lines that are labels. Each of those binds the part after it."""
    rows: dict[tuple[str, ...], list[Extent]] = {}
    for label, extents in labels.items():
        if keys := _trimmed(_Tokens(label)):
            rows.setdefault(tuple(keys), []).extend(extents)
    parts: list[_Part] = []
    above: list[Sequence[Extent]] = []

    def add(lines: list[str]) -> None:
        for part in _parts("".join(lines)):
            parts.append(part._replace(tables=tuple(above)))
            above.clear()

    lines: list[str] = []
    for line in _LINE_OR_OMISSION.split(quote):
        if extents := rows.get(tuple(_trimmed(_Tokens(line))), []):
            add(lines)
            lines = []
            above.append(extents)
        else:
            lines.append(line)
    add(lines)
    return [] if above else parts  # nothing would check a label without a row


def _find(parts: list[_Part], text: str, breaks: Sequence[int], named: Sequence[Extent]) -> Finding:
    if not parts:
        return Finding("absent", [])

    def rank(found: Finding) -> tuple[bool, bool, int]:
        is_named = any(start < high and low < end for start, end in found.parts for low, high in named)
        return not is_named, found.verdict == "distorted", sum(end - start for start, end in found.left_out)

    best: list[Finding] = []
    similar: list[tuple[float, Extent]] = []
    for low in range(0, len(text), _STRETCH):
        cancel.check()
        tokens = _Tokens(text, max(low - _OVERLAP, 0), low + _STRETCH + _OVERLAP)
        own = range(tokens.first_from(low), tokens.first_from(low + _STRETCH))
        best += (_judged(tokens, runs) for runs in _places(tokens, parts, breaks) if runs[0].start in own)
        best = sorted(best, key=rank)[:1]
        if not best:
            similar += _similar(tokens, parts, named)
        elif rank(best[0]) == (not named, False, 0):  # no later place could be better
            break
    if best:
        return best[0]
    if not similar:
        return Finding("absent", [])
    _, wording = max(similar, key=lambda each: each[0])
    return Finding("differs", [wording], wording)


def _trimmed(part: _Tokens) -> list[str]:
    """Return the keys without the punctuation at either end, which belongs to the quoting sentence.

    The `>` that a reply sets before each line is dropped too.
    """
    kept = [
        at
        for at, key in enumerate(part.keys)
        if key not in _PUNCTUATION and not (key == "-" and part.is_optional(at))
    ]
    inner = range(kept[0], kept[-1] + 1) if kept else ()
    return [part.keys[at] for at in inner if not (part.keys[at] == ">" and part.is_optional(at))]


def _places(tokens: _Tokens, parts: list[_Part], breaks: Sequence[int]) -> Iterator[list[range]]:
    """Yield the runs of tokens of each place at which the parts follow each other closely enough."""
    first, *others = (
        [
            runs
            for at, key in enumerate(tokens.keys)
            if key == part.keys[0]
            and (runs := _followed(tokens, at, part.keys, breaks))
            and part.may_start_at(tokens.starts[at])
        ]
        for part in parts
    )
    for runs in first:
        for places in others:
            following = bisect_left(places, runs[-1].stop, key=lambda place: place[0].start)
            if following == len(places):
                break
            if tokens.starts[places[following][0].start] - tokens.ends[runs[-1][-1]] > _LONGEST_OMISSION:
                break
            runs = runs + places[following]
        else:
            yield runs


def _followed(tokens: _Tokens, start: int, keys: list[str], breaks: Sequence[int]) -> list[range]:
    """Return the run of tokens from `start` on that has these keys, or nothing if there is none.

    There are two runs if a page's footer or the next one's header stands between them.
    """
    at, line_ends = start, []
    for done, key in enumerate(keys):
        if done and "\n" in tokens.space_before(at):
            line_ends.append((at, done))
        while tokens.key(at) != key and tokens.is_optional(at):
            at += 1
        if tokens.key(at) != key:
            break
        at += 1
    else:
        return [range(start, at)]
    for end, done in reversed(line_ends):
        for resumed in _overleaf(tokens, end, breaks):
            if rest := _followed(tokens, resumed, keys[done:], ()):
                return [range(start, end), *rest]
    return []


def _overleaf(tokens: _Tokens, end: int, breaks: Sequence[int]) -> list[int]:
    """Return the tokens that begin the next page's first lines, if a run ends near the foot of its own."""
    following = bisect_left(breaks, offset := tokens.ends[end - 1])
    if following == len(breaks) or breaks[following] - offset > _MARGIN:
        return []
    head = range(tokens.first_from(breaks[following]), tokens.first_from(breaks[following] + _MARGIN))
    return [at for at in head if "\n" in tokens.space_before(at)]


def _judged(tokens: _Tokens, runs: list[range]) -> Finding:
    parts = [tokens.extent(run) for run in runs]
    gaps = [range(before.stop, after.start) for before, after in pairwise(runs)]
    decisive = [at for run in runs for at in _decisive_neighbours(tokens, run)]
    for gap in gaps:
        if not any(tokens.keys[at] in ".!?" for at in gap):  # another sentence's negation is its own
            borders = [at for at in range(gap.start, gap.stop + 1) if tokens.opens_block(at)]
            others = range(borders[0], borders[-1]) if borders else ()  # as is another row's or item's
            decisive += (at for at in gap if at not in others and _NEGATION.fullmatch(tokens.keys[at]))
    if decisive := sorted({at for at in decisive if not any(at in run for run in runs)}):
        whole = range(min(runs[0].start, decisive[0]), max(runs[-1].stop, decisive[-1] + 1))
        lacking = [tokens.extent(range(at, at + 1)) for at in decisive]
        return Finding("distorted", parts, tokens.extent(_clause(tokens, whole)), lacking)
    left_out = [tokens.extent(gap) for gap in gaps if any(tokens.keys[at][-1].isalnum() for at in gap)]
    return Finding("abridged" if left_out else "exact", parts, None, left_out)


def _decisive_neighbours(tokens: _Tokens, run: range) -> Iterator[int]:
    """Yield the tokens beside a run without which it says something else: a negation, or a figure's part."""
    first, before, after = run.start, run.start - 1, run.stop
    for at in (before, before - 1):
        is_apart = _APART.search(tokens.space_before(at + 1)) or tokens.opens_block(at + 1)
        if is_apart or tokens.key(at) in _PUNCTUATION:
            break
        if _NEGATION.fullmatch(tokens.key(at)):
            yield at
        if "\n" in tokens.space_before(first):  # the line above may be a heading, such as "NO WARRANTY"
            break
    goes_on = after < len(tokens.keys) and tokens.text[tokens.starts[after]].islower()
    negates = _NEGATION.fullmatch(tokens.key(after)) and tokens.key(after) not in _PREPOSITIONS
    if goes_on and negates and not _APART.search(tokens.space_before(after)):
        yield after
    if tokens.is_figure(first):
        yield from _signs(tokens, first)
    if tokens.is_figure(after - 1):
        space = tokens.space_before(after)
        is_minus = tokens.key(after) == "-" and not space and tokens.space_before(after + 1)
        if is_minus or _goes_on(tokens, after):
            yield after


def _signs(tokens: _Tokens, figure: int) -> Iterator[int]:
    """Yield what stands before a figure and changes its value: a minus, brackets, or its thousands."""
    before = figure - 1
    if _goes_on(tokens, figure):
        yield before
    if tokens.key(before) in ("€", "$", "£") and not tokens.space_before(figure):
        before -= 1
    space = tokens.space_before(before + 1)
    is_bullet = space and "\n" in tokens.space_before(before)
    if tokens.key(before) == "-" and space in ("", " ") and not is_bullet:
        yield before
    if tokens.key(before) == "(" and tokens.key(figure + 1) == ")":  # as accounts write a loss
        yield from (before, figure + 1)


def _goes_on(tokens: _Tokens, at: int) -> bool:
    """Whether a token continues the figure before it, as in 12 500."""
    pair = tokens.key(at - 1) + tokens.space_before(at) + tokens.key(at)
    return bool(re.fullmatch(r"\d{1,3} \d{3}(?:[.,]\d+)?", pair))


def _similar(tokens: _Tokens, parts: list[_Part], named: Sequence[Extent]) -> Iterator[tuple[float, Extent]]:
    """Yield wordings that are like the quote, with their likeness: of those with most of its rarer words."""
    wanted = [key for part in parts for key in part.keys]
    unstruck = [key.removeprefix("~") for key in tokens.keys]
    size, counts = len(wanted), Counter(unstruck)
    weights = {key: counts[key] ** -0.5 for key in wanted if counts[key] and key[-1].isalnum()}
    if not weights:
        return
    shared = np.convolve([weights.get(key, 0.0) for key in unstruck], np.ones(size))[size - 1 :]
    candidates = {}
    for start, end in named:
        if (low := tokens.first_from(start)) < (high := tokens.first_from(end)):
            candidates[low + int(shared[low:high].argmax())] = _PREFERENCE
    for _ in range(_CANDIDATES):
        candidates.setdefault(at := int(shared.argmax()), 0)
        shared[max(at - size, 0) : at + size] = 0

    for at, preference in candidates.items():
        around = range(max(at - size, 0), min(at + 2 * size, len(tokens.keys)))
        likeness, run = _aligned(tokens, around, " ".join(wanted))
        if likeness >= _LEAST_LIKENESS:
            yield likeness + preference, tokens.extent(_clause(tokens, run))


def _aligned(tokens: _Tokens, around: range, wanted: str) -> tuple[float, range]:
    """Return the likeness of the run among these tokens that is most like the wanted text, and that run."""
    keys = tokens.keys[around.start : around.stop]
    # Padded, since a text that is shorter than the quote would be looked for in the quote.
    found = fuzz.partial_ratio_alignment(wanted, " ".join(keys).ljust(len(wanted) + 1))
    assert found  # only a cut-off makes it None
    ends = list(accumulate(len(key) + 1 for key in keys))
    first, last = bisect_left(ends, found.dest_start + 2), bisect_left(ends, found.dest_end)
    return found.score, around[first : last + 1] or around


def _clause(tokens: _Tokens, run: range) -> range:
    """Return a run with the tokens that complete its clause, as far as they are few."""

    def is_border(at: int) -> bool:
        if not 0 < at < len(tokens.keys) or tokens.key(at - 1) in _PUNCTUATION:
            return True
        return "\n" in tokens.space_before(at) and not tokens.text[tokens.starts[at]].islower()

    start, stop = run.start, run.stop
    while not is_border(start) and run.start - start < _CLAUSE:
        start -= 1
    while not is_border(stop) and stop - run.stop < _CLAUSE:
        stop += 1
    return range(start, stop)
