"""A text's lines as a reader counts them: rows, items, lines of code, and the sentences of running text."""

import re
from collections.abc import Iterator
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

_PHYSICAL = re.compile(r"\S(?:.*\S)?")
_ROW = re.compile(tables.ROW)
_ITEM = re.compile(
    r"(?:[-*+•–>$]|#+|>>>|\.\.\.?|\(?[a-z]\)) "
    r"|\(?\d{1,3}[.)] (?!Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)"
)
_LABELLED = re.compile(r"[A-ZÄÖÜ][\w-]{1,20}: ")  # as a mail's headers are
_RECORD = re.compile(
    r"\d[\d.:/-]{4}|\[|[A-Z]{4,5}\b|\w{3} +\d+ \d\d:"
)  # starts with a date, an address or a level
_AMOUNT = re.compile(r"\d[.,]\d\d ?(?:[-+€$£]|[A-Z]{1,3})?$")
_FULL_STOP = re.compile(r"[.!?。！？][\"”“’»«)*]*$")
_SENTENCE_END = re.compile(
    r"[.!?。！？]"  # the sign comes first, as `re` finds that quickly
    r"(?:(?:(?<=\w{3}.)|(?<=[)\]”“\"`*].)|(?<=[!?]))[\"”“’)]*(?=\s+[^\sa-zäöü\d€$£])|(?<=[。！？]))"
)
# Without a vowel, as MwSt. and bzw., or one of the common others.
_ABBREVIATION = re.compile(
    r"(?i)(?:(?<![^\W\d])[b-df-hj-np-tv-xz]+|str|\b(?:abs|abb|approx|art|corp|evtl|exkl|fig|inc|incl|inkl|max|"
    r"min|mio|prof|tel|usw))\.$"
)


def layout_of(file_type: str, extension: str | None) -> Layout:
    if file_type in _VERBATIM or extension == "log":
        return "verbatim"
    return "wrapped" if file_type in _WRAPPED else "flowing"


def lines(text: str, layout: Layout, *, sentences: bool = True) -> Iterator[Span]:
    """In order, and without the white space around them. Without `sentences`, a paragraph is one line.

    Where in doubt, a line is rather too long than cut.
    """
    done = 0
    for start, end in (*code_blocks(text), (len(text), len(text))):
        if layout == "verbatim":
            start = done
        for block in _blocks(text, done, start, wrapped=layout == "wrapped"):
            yield from _sentences(text, *block) if sentences else [block]
        yield from (line.span() for line in _PHYSICAL.finditer(text, start, end))
        done = end


def is_row(line: str) -> bool:
    return "|" in line and bool(_ROW.match(line))


def is_sentence(line: str) -> bool:
    return (line.count(" ") >= 3 or BREAK in line) and bool(_FULL_STOP.search(line[-6:]))


def _blocks(text: str, start: int, end: int, *, wrapped: bool) -> Iterator[Span]:
    """Physical lines, with those joined that were only broken to fit a margin."""
    first = last = None
    for line in _PHYSICAL.finditer(text, start, end):
        if first and last and not (wrapped and _runs_on(text, last, line)):
            yield first.start(), last.end()
            first = None
        first, last = first or line, line
    if first and last:
        yield first.start(), last.end()


def _runs_on(text: str, above: re.Match[str], below: re.Match[str]) -> bool:
    line, following = above[0], below[0]
    if len(line) not in _WRAP_WIDTHS or text.count("\n", above.end(), below.start()) > 1:
        return False
    if (
        is_row(line)
        or is_row(following)
        or line.startswith(("#", ">>> ", "$ "))
        or tables.RULE.fullmatch(line)
    ):
        return False
    if _ITEM.match(following) or tables.RULE.fullmatch(following):
        return False
    last_word = line.rpartition(" ")[2]
    if following[0].islower() or (last_word.isalpha() and last_word.islower()):
        return not any(start.match(line) and start.match(following) for start in (_RECORD, _LABELLED))
    is_record = _RECORD.match(following) or _LABELLED.match(following) or _AMOUNT.search(line[-12:])
    return not (is_record or _AMOUNT.search(following[-12:]) or _FULL_STOP.search(line[-6:]))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for found in () if is_row(text[start:end]) else _SENTENCE_END.finditer(text, start, end):
        if found.end() < end and not _ABBREVIATION.search(
            text, max(start, found.start() - 8), found.start() + 1
        ):
            yield start, found.end()
            start = found.end()
            while text[start].isspace():
                start += 1
    yield start, end
