"""One chunk's passage: the sentences around its best matches, with the matches marked."""

import re
from typing import NamedTuple

from mcp_fts.search.expand.terms import Term
from mcp_fts.search.match.positions import Occurrence
from mcp_fts.search.rank.score import Scorer
from mcp_fts.text.normalise import BREAK, SIGN_MARKS, visible

LENGTH = 220  # characters to aim for
_SLACK = 100  # how far past that a sentence may be followed to its start or end
_LONGEST_CODE = 1200
_ELLIPSIS = "…"

# After a sentence, a paragraph or an item. "z. B." and "3. Mai" end no sentence.
_BOUNDARY = re.compile(
    r"[.!?。！？\n]"  # the sign comes first, as `re` finds that quickly
    r"(?:(?:(?<=\w{3}[.!?])|(?<=[)\]”“\"][.!?]))[\"”“’)]*\s+(?![a-zäöü])"
    r"|(?<=[。！？])|(?<=\n)(?:\s*\n|(?= *(?:[-*•#>|]|\d+\.) )))"
)
_TABLE_ROW = re.compile(r"(?m)^.* \| .*\n")
_CODE_BLOCK = re.compile(r"(?ms)^ {0,3}(```|~~~).*?^ {0,3}\1[`~]*$")
_SIGNS = {mark: sign for sign, mark in SIGN_MARKS.items()}
_JOINED = re.compile(rf"[^\w\s]{{0,2}}|[{BREAK}_]+")  # what may stand inside one mark: RE-2024/0815


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...]
    terms: frozenset[Term]
    offset: int  # of its first match in the chunk's stored text
    lines: int  # line breaks before that


class _Match(NamedTuple):
    spans: list[tuple[int, int]]
    term: Term
    weight: float


def snippet(
    scorer: Scorer, found: list[Occurrence], text: str, length: int, words: list[tuple[int, int, str]]
) -> Snippet:
    """`words` are the text's, with offsets in UTF-8. Its first `length` characters are the chunk's own."""
    matches = _in_characters(scorer, found, text, words)
    first, last = _densest(matches) if matches else (0, 0)
    start, end = _widen(text, first, last, max(length, last))
    shown = [match for match in matches if match.spans[0][0] >= start and match.spans[-1][1] <= end]

    pieces = [_ELLIPSIS if start and not _starts_sentence(text, start) else ""]
    highlights: list[tuple[int, int]] = []
    size, done = len(pieces[0]), start
    for left, right in _merged(text, shown):
        before, word = visible(text[done:left]), visible(text[left:right])
        highlights.append((size + len(before), size := size + len(before) + len(word)))
        pieces += [before, word]
        done = right
    pieces.append(visible(text[done:end]).rstrip())
    if text[end:length].strip() and not _starts_sentence(text, end):
        pieces.append(_ELLIPSIS)
    offset = shown[0].spans[0][0] if shown else start
    terms = frozenset(match.term for match in shown)
    return Snippet("".join(pieces), tuple(highlights), terms, offset, text.count("\n", 0, offset))


def _in_characters(
    scorer: Scorer, found: list[Occurrence], text: str, words: list[tuple[int, int, str]]
) -> list[_Match]:
    spans: dict[int, tuple[int, int]] = {}
    utf8, byte, character = text.encode(), 0, 0
    for position in sorted({position for occurrence in found for position in occurrence.positions}):
        start, _, word = words[position]
        character += len(utf8[byte:start].decode())
        byte = start
        spans[position] = character, character + len(word) + len(_SIGNS.get(word[-1], ""))
    return [
        _Match([spans[position] for position in positions], term, scorer.terms[term].weights[tier])
        for positions, term, tier in found
    ]


def _densest(matches: list[_Match]) -> tuple[int, int]:
    """The start and end of the run of matches, short enough for a passage, with the most weight."""
    flat = [(spans[0][0], spans[-1][1], term, weight) for spans, term, weight in matches]
    best, best_weight = (0, 0), -1.0
    for number, (start, end, term, weight) in enumerate(flat):
        held, repeats = {term: weight}, 1
        for _, later, other, more in flat[number + 1 :]:
            if later - start > LENGTH:
                break
            repeats += 1
            if later > end:
                end = later
            if more > held.get(other, 0):
                held[other] = more
        if (total := sum(held.values()) * (1 + min(repeats, 4) / 50)) > best_weight:
            best, best_weight = (start, end), total
    return best


def _widen(text: str, first: int, last: int, limit: int) -> tuple[int, int]:
    """From the matches out to whole sentences, or to the whole code block."""
    if "```" in text or "~~~" in text:
        for block in _CODE_BLOCK.finditer(text):
            if block.start() < last and first < block.end() and len(block[0]) <= _LONGEST_CODE:
                first, last = min(first, block.start()), max(last, block.end())
    room = max(0, LENGTH - (last - first))
    earliest, latest = max(0, first - room // 2 - _SLACK), min(len(text), last + room + _SLACK)
    cuts = _cuts(text, earliest, latest)
    start = max((cut for cut in cuts if cut <= first), default=None)
    if start is None:
        start = _break_after(text, max(0, first - room // 2 - _SLACK // 4), first)
    ends = [cut for cut in cuts if cut >= last and cut > start] + [limit] * (limit <= latest)
    if not ends:
        return start, _break_before(text, last, min(max(start + LENGTH, last + _SLACK // 4), len(text)))
    # A sentence that the chunk's end cuts is followed into the overlap; the next one is not.
    return start, max((cut for cut in ends if cut <= min(start + LENGTH, limit)), default=min(ends))


def _cuts(text: str, start: int, end: int) -> list[int]:
    cuts = [0] * (start == 0) + [found.end() for found in _BOUNDARY.finditer(text, start, end)]
    if " | " in text:
        cuts += [cut for row in _TABLE_ROW.finditer(text, start, end) for cut in row.span()]
    return cuts


def _starts_sentence(text: str, position: int) -> bool:
    return text[position - 1] == "\n" or position in _cuts(text, max(0, position - 20), position + 4)


def _break_after(text: str, earliest: int, latest: int) -> int:
    found = (text.find(gap, earliest, latest) + 1 for gap in ("\n", " ", BREAK))
    return next((position for position in found if position), latest)


def _break_before(text: str, earliest: int, latest: int) -> int:
    found = (text.rfind(gap, earliest, latest) for gap in (" ", "\n", BREAK))
    return next((position for position in found if position > 0), earliest)


def _merged(text: str, matches: list[_Match]) -> list[tuple[int, int]]:
    """The spans to mark. The words of one match that no space parts are marked as one."""
    spans: list[tuple[int, int]] = []
    for match in matches:
        for number, (start, end) in enumerate(match.spans):
            if number and _JOINED.fullmatch(text, spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and not visible(text[merged[-1][1] : start]):
            start, before = merged.pop()
            end = max(end, before)
        merged.append((start, end))
    return merged
