"""A text's lines as a reader counts them: rows, items, lines of code, and the sentences of running text."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Literal

from mcp_fts.text import tables
from mcp_fts.text.chunking import code_blocks
from mcp_fts.text.normalise import BREAK

Span = tuple[int, int]
# verbatim: only a line break ends a line. flowing: a sentence does too. wrapped: a line break may not.
Layout = Literal["verbatim", "flowing", "wrapped"]

_VERBATIM = ("code", "data", "spreadsheet")
_WRAPPED = ("text", "markdown", "pdf", "email", "image")
_WRAP_WIDTHS = range(30, 140)  # no shorter or longer line was broken to fit a margin

_LINES_PER_STOP = 6  # running text has a full stop or colon at least so often
_LONGEST_RECORD = 300  # characters
_LEAST_WORDS = 4  # in a sentence that stands alone

_PHYSICAL = re.compile(r"\S(?:.*\S)?")
_ROW = re.compile(tables.ROW)
_ITEM = re.compile(
    r"(?:[-*+•–>$]|#+|>>>|\.\.\.?|\(?[a-z]\)) "
    r"|\(?\d{1,3}[.)] (?!Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)"
)
_LABELLED = re.compile(r"[A-ZÄÖÜ][\w-]{1,20}: ")  # as a mail's headers are
# A record starts with a date, an address or a log's level.
_RECORD = re.compile(r"\d[\d.:/-]{4}|\[|[A-Z]{4,5}\b|\w{3} +\d+ \d\d:")
_AMOUNT = re.compile(r"(?:\d[.,]\d\d ?(?:[-+€$£]|[A-Z]{1,3})?|\d ?(?:€|EUR|Euro|USD|CHF)|[€$£] ?[\d.,]*\d)$")
_STOP = re.compile(r"[.!?。！？:;](?:[\"”“’»«)*]*(?:\s|$))")
_DIGIT = re.compile(r"\d")
_FULL_STOP = re.compile(r"[.!?。！？][\"”“’»«)*]*$")
_SENTENCE_END = re.compile(
    r"[.!?。！？]"  # the sign comes first, as `re` finds that quickly
    r"(?:(?:(?<=\w{3}.)|(?<=[)\]”“\"`*].)|(?<=[!?]))[\"”“’)]*(?=\s+[^\sa-zäöü\d€$£])|(?<=[。！？]))"
)
# Without a vowel as MwSt., cut short as monatl., or one of the common others.
_ABBREVIATION = re.compile(
    r"(?i)(?:(?<![^\W\d])[b-df-hj-np-tv-xz]+|[bdfgknt]l|[ch]hl|hrl|str|\b(?:abs|abb|allg|approx|art|corp|fig|gem|"
    r"inc|incl|insg|max|min|mio|prof|tel|usw|vers))\.$"
)


def layout_of(file_type: str, extension: str | None) -> Layout:
    if file_type in _VERBATIM or extension == "log":
        return "verbatim"
    return "wrapped" if file_type in _WRAPPED else "flowing"


def lines(text: str, layout: Layout, *, sentences: bool = True) -> Iterator[Span]:
    """In order, and without the white space around them. Without `sentences`, a paragraph is one line."""
    done = 0
    for start, end in (*code_blocks(text), (len(text), len(text))):
        if layout == "verbatim":
            start = done
        for block in _paragraphs(text, done, start, wrapped=layout == "wrapped"):
            if sentences and _SENTENCE_END.search(text, *block):
                yield from _sentences(text, *block)
            else:
                yield block
        yield from map(re.Match.span, _PHYSICAL.finditer(text, start, end))
        done = end


def is_row(line: str) -> bool:
    return "|" in line and bool(_ROW.match(line))


def is_sentence(line: str) -> bool:
    return (line.count(" ") >= 3 or BREAK in line) and bool(_FULL_STOP.search(line[-6:]))


def _paragraphs(text: str, start: int, end: int, *, wrapped: bool) -> Iterator[Span]:
    """Physical lines, with those joined that were only broken to fit a margin."""
    if not wrapped:
        yield from map(re.Match.span, _PHYSICAL.finditer(text, start, end))
        return
    run: list[re.Match[str]] = []
    for line in chain(_PHYSICAL.finditer(text, start, end), [None]):
        if run and not (line and _may_wrap(text, run[-1], line)):
            if run[1:] and _is_running_text([each[0] for each in run]):
                yield run[0].start(), run[-1].end()
            else:
                yield from map(re.Match.span, run)
            run = []
        run += [line] if line else []


def _may_wrap(text: str, above: re.Match[str], below: re.Match[str]) -> bool:
    line, following = above[0], below[0]
    if len(line) not in _WRAP_WIDTHS or text.count("\n", above.end(), below.start()) > 1:
        return False
    if is_row(line) or is_row(following) or line.startswith(("#", ">>> ", "$ ")):
        return False
    if _ITEM.match(following) or tables.RULE.fullmatch(line) or tables.RULE.fullmatch(following):
        return False
    last_word = line.rpartition(" ")[2]
    if following[0].islower() or (last_word.isalpha() and last_word.islower()):
        return not any(start.match(line) and start.match(following) for start in (_RECORD, _LABELLED))
    is_record = _RECORD.match(following) or _LABELLED.match(following) or _has_amount(line)
    return not (is_record or _has_amount(following) or _FULL_STOP.search(line[-6:]))


def _is_running_text(run: list[str]) -> bool:
    """Lines of a list or a statement are as long as wrapped ones, but end in amounts or lack full stops."""
    if 2 * sum(map(_has_amount, run)) > len(run):
        return False
    if len(_STOP.findall("\n".join(run))) * _LINES_PER_STOP >= len(run):
        return True
    return all(line[0].islower() for line in run[1:]) and not any(map(_DIGIT.search, run))


def _has_amount(line: str) -> bool:
    return bool(_AMOUNT.search(line[-16:]))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """A row or a record is never cut, lest it lose its amount."""
    line = text[start:end]
    is_record = (
        len(line) <= _LONGEST_RECORD and "\n" not in line and (_RECORD.match(line) or _has_amount(line))
    )
    for found in () if is_record or is_row(line) else _SENTENCE_END.finditer(text, start, end):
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
    """A shorter piece is likelier to stand beside an abbreviation than to be a sentence."""
    return len(text[start : min(end, start + 200)].replace(BREAK, " ").split()) >= _LEAST_WORDS
