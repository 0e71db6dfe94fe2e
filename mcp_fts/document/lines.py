"""A text's lines as a reader counts them: rows, items, lines of code, and the sentences of running text."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from mcp_fts.model.documents import Span
from mcp_fts.text import dates, sentences
from mcp_fts.text.figures import ends_in_amount
from mcp_fts.text.markup import RULE

# verbatim: only a line break ends a line. flowing: a sentence does too. wrapped: a line break may not.
Layout = Literal["verbatim", "flowing", "wrapped"]

_VERBATIM = ("code", "data", "spreadsheet")
_WRAPPED = ("text", "markdown", "pdf", "email", "image")
_WRAP_WIDTHS = range(30, 140)  # no shorter or longer line was broken to fit a margin

_LINES_PER_STOP = 6  # running text has a full stop or colon at least so often
_LONGEST_RECORD = 300  # characters

_PHYSICAL = re.compile(r"\S(?:.*\S)?")
_ITEM = re.compile(
    r"(?:[-*+•–>$]|#+|>>>|\.\.\.?|\(?[a-z]\)) "
    rf"|\(?\d{{1,3}}[.)] (?!(?i:{dates.MONTH_NAME})\b)"
)
_LABELLED = re.compile(r"[A-ZÄÖÜ][\w-]{1,20}: ")  # as a mail's headers are
# A record starts with a date, an address or a log's level.
_RECORD = re.compile(r"\d[\d.:/-]{4}|\[|[A-Z]{4,5}\b|\w{3} +\d+ \d\d:")
_DIGIT = re.compile(r"\d")


class Line(NamedTuple):
    start: int
    end: int
    span: Span | None = None  # that it is or, of code and data, lies in


def layout_of(file_type: str, extension: str | None) -> Layout:
    if file_type in _VERBATIM or extension == "log":
        return "verbatim"
    return "wrapped" if file_type in _WRAPPED else "flowing"


def lines(text: str, spans: Sequence[Span], layout: Layout, *, by_sentence: bool = True) -> Iterator[Line]:
    """Yield the lines in order, without the white space around them. A paragraph may be kept as one."""
    done = 0
    for span in spans:
        start, end = max(span.start, done), min(span.end, len(text))
        if start > done + 1:
            yield from _prose(text, done, start, layout, by_sentence)
        if span.kind in ("code", "datum"):
            yield from (Line(*line.span(), span) for line in _PHYSICAL.finditer(text, start, end))
        elif start < end:
            yield Line(start, end, span)
        done = max(end, done)
    yield from _prose(text, done, len(text), layout, by_sentence)


def _prose(text: str, start: int, end: int, layout: Layout, by_sentence: bool) -> Iterator[Line]:
    for first, last in _paragraphs(text, start, end, wrapped=layout == "wrapped"):
        may_be_cut = by_sentence and layout != "verbatim" and sentences.END.search(text, first, last)
        if may_be_cut and not _is_record(text[first:last]):
            yield from (Line(*each) for each in sentences.split(text, first, last))
        else:
            yield Line(first, last)


def _paragraphs(text: str, start: int, end: int, *, wrapped: bool) -> Iterator[tuple[int, int]]:
    """Yield the physical lines, with those joined that were only broken to fit a margin."""
    if not wrapped:
        yield from map(re.Match.span, _PHYSICAL.finditer(text, start, end))
        return
    run: list[re.Match[str]] = []
    for line in chain(_PHYSICAL.finditer(text, start, end), [None]):
        if run and not (line and _may_wrap(text, run[-1], line)):
            if len(run) > 1 and _is_running_text([each[0] for each in run]):
                yield run[0].start(), run[-1].end()
            else:
                yield from map(re.Match.span, run)
            run = []
        run += [line] if line else []


def _may_wrap(text: str, above: re.Match[str], below: re.Match[str]) -> bool:
    line, following = above[0], below[0]
    if len(line) not in _WRAP_WIDTHS or text.count("\n", above.end(), below.start()) > 1:
        return False
    if line.startswith(("#", ">>> ", "$ ")):
        return False
    if _ITEM.match(following) or RULE.fullmatch(line) or RULE.fullmatch(following):
        return False
    last_word = line.rpartition(" ")[2]
    if following[0].islower() or (last_word.isalpha() and last_word.islower()):
        are_records = _RECORD.match(line) and _RECORD.match(following)
        return not (are_records or (_LABELLED.match(line) and _LABELLED.match(following)))
    is_record = _RECORD.match(following) or _LABELLED.match(following) or ends_in_amount(line)
    return not (is_record or ends_in_amount(following) or sentences.has_full_stop(line))


def _is_running_text(run: list[str]) -> bool:
    """Whether these are prose. The lines of a list or a statement end in amounts, or lack full stops."""
    if 2 * sum(map(ends_in_amount, run)) > len(run):
        return False
    if len(sentences.PAUSE.findall("\n".join(run))) * _LINES_PER_STOP >= len(run):
        return True
    return all(line[0].islower() for line in run[1:]) and not any(map(_DIGIT.search, run))


def _is_record(line: str) -> bool:
    """Whether a line is never cut into sentences, lest it lose its day or its amount."""
    return (
        len(line) <= _LONGEST_RECORD
        and "\n" not in line
        and bool(_RECORD.match(line) or ends_in_amount(line))
    )
