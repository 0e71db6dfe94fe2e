"""Where a sentence ends."""

import re
from collections.abc import Iterator

from mcp_fts.text.normalise import BREAK

_STOPS, _CLOSERS = "[.!?。！？]", "[\"'”“’»«)*]*"
_LEAST_WORDS = 4  # in a sentence that stands alone

BOUNDARY = rf"[.!?]{_CLOSERS} |[。！？]"  # a likely end, which will do for cutting a chunk
PAUSE = re.compile(rf"(?:{_STOPS}|[:;]){_CLOSERS}(?:\s|$)")
_FULL_STOP = re.compile(rf"{_STOPS}{_CLOSERS}$")
END = re.compile(
    r"[.!?。！？]"  # the sign comes first, as `re` finds that quickly
    r"(?:(?:(?<=\w{3}.)|(?<=[)\]”“\"`*].)|(?<=[!?]))[\"”“’)]*(?=\s+[^\sa-zäöü\d€$£])|(?<=[。！？]))"
)
# Without a vowel as MwSt., cut short as monatl., or one of the common others.
_ABBREVIATION = re.compile(
    r"(?i)(?:(?<![^\W\d])[b-df-hj-np-tv-xz]+|[bdfgknt]l|[ch]hl|hrl|str|\b(?:abs|abb|allg|approx|art|corp|fig|gem|"
    r"inc|incl|insg|max|min|mio|prof|tel|usw|vers))\.$"
)


def has_full_stop(line: str) -> bool:
    return bool(_FULL_STOP.search(line[-6:]))


def is_sentence(line: str) -> bool:
    return (line.count(" ") >= _LEAST_WORDS - 1 or BREAK in line) and has_full_stop(line)


def is_ended(text: str, following: str) -> bool:
    """Whether a text ends in a full stop after which these words begin another sentence."""
    return has_full_stop(text) and not (following[:1].islower() or _ABBREVIATION.search(text[-9:]))


def split(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence in a paragraph."""
    for found in END.finditer(text, start, end):
        cut = found.end()
        if (
            _is_long_enough(text, start, cut)
            and _is_long_enough(text, cut, end)
            and not _ABBREVIATION.search(text, max(start, found.start() - 8), found.start() + 1)
        ):
            yield start, cut
            start = cut
            while text[start].isspace():
                start += 1
    yield start, end


def _is_long_enough(text: str, start: int, end: int) -> bool:
    """Whether a piece may be a sentence. A shorter one is likelier to stand beside an abbreviation."""
    opening = text[start : min(end, start + 200)].replace(BREAK, " ")
    return len(opening.split(maxsplit=_LEAST_WORDS - 1)) == _LEAST_WORDS
