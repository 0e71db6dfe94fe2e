"""Where a text holds private keys, whatever wraps their lines.

Quotes, comment signs, log prefixes and page breaks have too many forms to list. So a key is a marker and
then pieces of base64 that outweigh what lies between them.
"""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

TOKEN = re.compile(r"""[A-Za-z0-9+/]++(?:==?+(?!["']?[\w+/]))?""")  # `name=value` has no padding

_DASH = "[-\u2010-\u2015\u2212]"  # word processors and typesetters change hyphens
_SPACE = r"(?:%20|\W){1,12}+"
_PRIVATE = r"\s?".join("PRIVATE")  # a narrow column may break it anywhere
_LABEL = rf"{_SPACE}(?:[A-Z0-9]++{_SPACE}){{0,4}}?(?:{_PRIVATE}|SECRET){_SPACE}K\s?E\s?Y(?: BLOCK)?"
# Each pattern starts with a literal, which `re` finds many times faster than alternatives.
_OPENINGS = (re.compile(f"BEGIN{_LABEL}(?: ?{_DASH}+)?"), re.compile(rf"Private{_DASH}Lines: ?\d+"))
_CLOSING = re.compile(f"END{_LABEL}")
# The key's own closing marker, or the start of a certificate or public key.
_BOUNDARY = re.compile(
    rf"(?P<closing>(?:(?<!{_DASH}){_DASH}++ ?)?END{_LABEL}|Private{_DASH}(?:MAC|Hash)|{_DASH}{{2}} ?END\b)"
    rf"|{_DASH} ?BEGIN\b|Public{_DASH}Lines|\b(?:ssh|ecdsa)-[\w@.-]{{1,40}}\sAAAA"
)
_BECH32 = "[02-9AC-HJ-NP-Z]"
_AGE = re.compile(
    rf"AGE{_DASH}SECRET{_DASH}KEY{_DASH}(?:PQ{_DASH})?1"
    rf"((?>\W{{0,20}}{_BECH32}|.{{1,200}}?{_BECH32}(?={_BECH32}{{9}})){{58}}[0-9A-Z]*|[0-9A-Z]{{30,}})",
    re.S,
)
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[+/]")
_PLAIN = re.compile(r"[+/]*(?:[A-Z]?[a-z]*|[A-Z]+|\d+)")
_HEX = re.compile(r"[0-9a-f]+|[0-9A-F]+")
_WORD = re.compile(r"(?<![\w+/])(?:[A-Z]?[^\W\dA-Z_]{2,}+|[A-Z]{3,}+)(?![\w+/])")
_DIGIT = re.compile(r"\d")
_LINE = re.compile(r".+")

# All in characters.
_SHORTEST_KEY = 40  # PuTTY writes an Ed25519 key in 48
_LONGEST_KEY = 100_000  # with a log's prefixes
_LONGEST_PREFIX = 200  # of a log line
_LONGEST_GAP = 5000  # between two pieces, such as footnotes or speaker notes
_LONGEST_OPEN_GAP = 1000  # the same, where no closing marker vouches for the key
_GAP_PER_PIECE = 20  # one character of base64 outweighs so many between the pieces
_PROSE_COST = 12  # more than a name such as `TLSv1` weighs


class Span(NamedTuple):
    start: int
    end: int


def has_marker(text: str) -> bool:
    """A quick look that rules out nearly all texts."""
    return "BEGIN" in text or "SECRET" in text or "PRIVATE" in text or bool(_OPENINGS[1].search(text))


def find(text: str) -> list[list[Span]]:
    """For each key, the spans that hold its body. Its markers, and prose between its lines, lie outside."""
    markers = sorted(Span(*found.span()) for opening in _OPENINGS for found in opening.finditer(text))
    # No body reaches past the next marker, so the text is read once however many there are.
    limits = pairwise([*markers, Span(len(text), len(text))])
    bodies = (_body(text, marker, following.start) for marker, following in limits)
    tails = _tails(text, markers)
    return sorted(chain(filter(None, bodies), tails, ([Span(*key.span(1))] for key in _AGE.finditer(text))))


def is_piece(token: str) -> bool:
    """Whether a token looks like base64, which changes case far more often than words and names do."""
    if len(token) >= _SHORTEST_KEY and token.count("/") * 10 < len(token):
        return not _HEX.fullmatch(token)
    if token.endswith("=") and len(token) % 4 == 0:
        return True
    if len(token) < 4 or token in (token.lower(), token.upper()):
        return False
    syllables = len(_SYLLABLE.findall(token.lstrip("+/")))
    return syllables > 2 and syllables * 3 > len(token)


def _body(text: str, marker: Span, limit: int) -> list[Span]:
    boundary = _BOUNDARY.search(text, marker.end, limit)
    limit = boundary.start() if boundary else limit
    closed = bool(boundary and boundary["closing"])
    wrapping = _wrapping(text, marker)

    prose: list[Span] = []
    score = best = total = width = 0
    joint = ""  # what came before the last piece of the body
    position = end = marker.end
    for token in TOKEN.finditer(text, position, limit):
        gap = token.start() - position
        if gap > (_LONGEST_GAP if closed else _LONGEST_OPEN_GAP):
            break
        if is_piece(token[0]):
            width = len(token[0])
            lines = list(_prose(text, Span(position, token.start()), wrapping, width))
            prose += lines
            weight = width - (_PROSE_COST if lines and not token[0].endswith("=") else 0)
            total += weight  # between both markers, long gaps do not count against a key
            score += weight - gap // _GAP_PER_PIECE
            if score > best:
                best, end, joint = score, token.end(), text[position : token.start()]
            position = token.end()
    is_whole = closed and limit - position <= _LONGEST_GAP
    if (total if is_whole else best) < _SHORTEST_KEY:
        return []
    if is_whole:
        prose += _prose(text, Span(position, limit), wrapping, width)
        end = limit
    else:
        end = _last_line_end(text, end, limit, joint)
    edges = [marker.end, *(edge for line in sorted(set(prose)) if line.end <= end for edge in line), end]
    return [span for span in map(Span, edges[::2], edges[1::2]) if text[span.start : span.end].strip()]


def _tails(text: str, markers: list[Span]) -> Iterator[list[Span]]:
    """The keys that have only their closing marker, as in a patch's hunk or the end of a log."""
    starts, floor = [marker.start for marker in markers], 0
    for closing in _CLOSING.finditer(text):
        if bisect(starts, closing.start()) == bisect_left(starts, floor):
            start = end = closing.start()
            for token in reversed(list(TOKEN.finditer(text, max(floor, end - _LONGEST_KEY), end))):
                if start - token.end() > _LONGEST_OPEN_GAP:
                    break
                if len(token[0]) >= _SHORTEST_KEY and is_piece(token[0]):
                    if text.count("\n", token.end(), start) > 2:  # the last line may be too short to tell
                        break
                    start = token.start()
            if start < end:
                yield [Span(start, end)]
        floor = closing.end()


def _wrapping(text: str, marker: Span) -> set[str]:
    """The words on the marker's line, which may come again on each line, as a log's prefix does."""
    before = text[max(0, marker.start - _LONGEST_PREFIX) : marker.start].rpartition("\n")[2]
    after = text[marker.end : marker.end + _LONGEST_PREFIX].partition("\n")[0]
    is_alone = not any(map(is_piece, TOKEN.findall(after)))
    return set(_WORD.findall(f"{before} {after}" if is_alone else before))


def _last_line_end(text: str, end: int, limit: int, joint: str) -> int:
    """A last line may be too short to look like base64, but it is joined on as the one before it was."""
    last = TOKEN.match(text, end + len(joint), limit)
    is_joined = last and _DIGIT.sub("", text[end : last.start()]) == _DIGIT.sub("", joint)
    return last.end() if last and is_joined and not _PLAIN.fullmatch(last[0]) else end


def _prose(text: str, gap: Span, wrapping: set[str], width: int) -> Iterator[Span]:
    """The lines of a gap that say something of their own. A word as wide as the pieces may be one."""
    for line in _LINE.finditer(text, *gap):
        words = [word for word in _WORD.findall(line[0]) if word not in wrapping and len(word) != width]
        if len(words) > 1 or not all(map(str.isascii, words)):
            yield Span(*line.span())
