"""Blocks as the index stores them: plain text, and beside it the spans that keep their structure."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, dropwhile, groupby
from typing import NamedTuple

from mcp_fts.document.blocks import Caption, Code, Datum, Entry, Grid, Heading, Message, Section, Text
from mcp_fts.model.documents import CELL_SEPARATOR, Columns, Span, SpanKind, Values
from mcp_fts.text.figures import CURRENCY
from mcp_fts.text.stopwords import ANY_STOP_WORD

_KINDS: dict[type[Text], SpanKind] = {
    Heading: "heading",
    Code: "code",
    Entry: "entry",
    Message: "message",
    Datum: "datum",
}

_CAPTION_LINES = 4  # above a table, in which its title and unit are looked for
_KEPT_LINES = 12  # of a block, for the start of a sentence
_LONGEST_CAPTION = 200  # characters
_SHORTEST_SENTENCE = 5  # words
_NUMBERED = re.compile(
    r"(?i)\W*(?:table|tabelle|tab\.|exhibit) ?[A-Z]?[\d.-]*\d\w?(?:[.:–-]| [-–A-ZÄÖÜ]|$)(?-i:(?![a-z]))"
)
_SCALE = r"millions?|thousands?|billions?|Mio|Mrd|Tsd|Millionen|Milliarden|Tausend|TEUR|T€|TCHF|1[.,]000|'000"
_UNIT = re.compile(
    rf"\b[Ii][Nn] (?:(?:{CURRENCY}) ?)?(?:(?i:{_SCALE})|{CURRENCY}|%|Prozent|percent)(?!\w| ?\d)"
    rf"|(?<=\()(?:(?:{CURRENCY}) ?)?(?i:{_SCALE})\b"
)
_BRACKETS = re.compile(r"\([^()]*\)")
_BARE_UNIT = re.compile(r"(?i)[(\[]|(?:(?:alle?|amounts|figures|angaben|beträge|werte) )*in ")
_OF_TABLE = re.compile(
    r"(?i)\b(?:tables?|tabelle|follow(?:s|ing)|below|folg(?:t|ende)|nach(?:steh|folg)ende)"
)
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{4})[.!?](?: (?=[A-ZÄÖÜ])|$)|(?<![^\d)])[.!?]$|(?<=\))\. ")


class _Line(NamedTuple):
    text: str
    kind: type[Text]  # of its block


def is_caption(line: str) -> bool:
    """Whether a line begins like "Table 3: Sales"."""
    return bool(_NUMBERED.match(line))


def is_unit(line: str) -> bool:
    """Whether a line gives the unit of figures, as "(in millions)" does."""
    return bool(_UNIT.search(line))


class Writer:
    """Writes the sections of one document in turn, as a table may go on from one into the next."""

    def __init__(self) -> None:
        self._columns: dict[int, Columns] = {}  # by the identity of their `Header`
        self._above: deque[Text] = deque(maxlen=_CAPTION_LINES)  # since the last table
        self._page: tuple[str | None, int | None] = None, None
        self._follows_table = False  # the first block of `_above` does
        self._has_captions_above = self._has_units_above = False  # as the document's tables so far show

    def write(self, section: Section) -> tuple[str, list[Span]]:
        if (section.attachment, section.page) != self._page:
            self._page = section.attachment, section.page
            self._above.clear()
            self._follows_table = False
        pieces: list[str] = []
        spans: list[Span] = []
        at = 0
        for block in section.blocks:
            if isinstance(block, Grid):
                text = self._write_rows(block, at, spans)
            else:
                text = block.text
                if (kind := _KINDS.get(type(block))) and text.strip():
                    spans.append(_span(block, kind, at))
                self._follows_table &= len(self._above) < _CAPTION_LINES
                self._above.append(block)
            pieces += text, block.end
            at += len(text) + len(block.end)
        return "".join(pieces), spans

    def _write_rows(self, grid: Grid, at: int, spans: list[Span]) -> str:
        if id(grid.header) not in self._columns:
            self._columns[id(grid.header)] = Columns(grid.header.names(), self._caption())
        columns, pieces = self._columns[id(grid.header)], list[str]()
        self._above.clear()
        self._follows_table = True
        for number, row in enumerate(grid.rows):
            text, end = row.text, row.end
            if len(row.cells) > 1 or columns.names:
                bars = _bars(tuple(map(len, row.cells[:-1])))
                kind: SpanKind = "header" if number < grid.header_rows else "row"
                spans.append(Span(at, at + len(text), kind, bars, columns, None, row.number))
            pieces += text, end
            at += len(text) + len(end)
        return "".join(pieces)

    def _caption(self) -> str:
        """Return what names the next table or gives its unit, from the paragraphs above it."""
        paragraphs = _paragraphs(self._above)
        if self._follows_table and paragraphs and self._may_stand_below(paragraphs[0]):
            paragraphs[0] = list(dropwhile(lambda line: not _is_own_caption(line), paragraphs[0][1:]))
        # A paragraph of prose parts all that is above it from the table.
        last = max((at for at, lines in enumerate(paragraphs) if _is_prose(lines)), default=0)
        found = list(_caption_parts([line for lines in paragraphs[last:] for line in lines]))
        self._has_captions_above |= any(map(is_caption, found))
        self._has_units_above |= any(map(is_unit, found))
        return " ".join(found)

    def _may_stand_below(self, lines: list[_Line]) -> bool:
        """Whether the lines right below a table may open with that one's caption or unit."""
        text, kind = lines[0]
        if kind in (Caption, Heading):
            return False
        if is_caption(text):
            return not self._has_captions_above
        return not self._has_units_above and bool(_BARE_UNIT.match(text)) and is_unit(text)


def _span(block: Text, kind: SpanKind, at: int) -> Span:
    """Return the span of a block that starts at this offset, without the white space around it."""
    text = block.text
    start, end = at + len(text) - len(text.lstrip()), at + len(text.rstrip())
    values = Values(block.day.isoformat()) if isinstance(block, Entry) and block.day else None
    if not isinstance(block, Message):
        return Span(start, end, kind, values=values)
    time_end = len(block.time)
    label_end = text.find(":", time_end) + 1 if block.has_speaker else 0
    return Span(start, end, kind, (time_end, max(label_end, time_end)), values=values)


def _paragraphs(blocks: Iterable[Text]) -> list[list[_Line]]:
    """Return the lines of each paragraph, from the last heading or listing on."""
    found: list[list[_Line]] = []
    for block in blocks:
        # A heading right below another is that one's second line.
        is_new = isinstance(block, Heading) and not (found and found[-1][0].kind is Heading)
        if isinstance(block, Code) or (is_new and not is_unit(block.text)):
            found.clear()
        if not isinstance(block, Code):
            lines = map(str.strip, block.text.rstrip().rsplit("\n", _KEPT_LINES)[-_KEPT_LINES:])
            found += (
                [_Line(it, type(block)) for it in own] for has_text, own in groupby(lines, bool) if has_text
            )
    return found


def _is_prose(lines: list[_Line]) -> bool:
    """Whether a paragraph ends in a sentence, and neither is a caption nor speaks of a table."""
    text = " ".join([line.text for line in lines])
    is_sentence = text.endswith(".") and len(text.split()) >= _SHORTEST_SENTENCE
    return is_sentence and lines[0].kind is not Caption and not _OF_TABLE.search(text)


def _is_own_caption(line: _Line) -> bool:
    return is_caption(line.text) and len(line.text) <= _LONGEST_CAPTION


def _caption_parts(lines: list[_Line]) -> Iterator[str]:
    """Yield the captions and units among the last of these lines."""
    for at in range(len(lines))[-_CAPTION_LINES:]:
        before, line = lines[at - 1].text if at else "", lines[at].text
        if lines[at].kind is Caption or _is_own_caption(lines[at]):
            yield line[:_LONGEST_CAPTION]
        elif is_caption(before) and _is_rest_of_caption(before, line) and at > len(lines) - _CAPTION_LINES:
            yield line
        elif unit := _unit(lines[:at], line, lines[at + 1 :]):
            yield unit


def _unit(above: list[_Line], line: str, below: list[_Line]) -> str:
    """Return the unit that a line gives to the table, as a label or in a sentence that introduces it."""
    own = f"{_open_bracket(above[-1].text) if above else ''} {line}".strip()
    if not (unit := _UNIT.search(own)):
        return ""
    rest = " ".join(it.text for it in below)
    around = next((it for it in _BRACKETS.finditer(own) if it.start() < unit.start() < it.end()), None)
    if not around:
        is_label = len(own) <= _LONGEST_CAPTION // 2 and not own.endswith(".") and not _open_bracket(own)
        return own if is_label and not _SENTENCE_END.search(rest) else ""
    start = _SENTENCE_END.split(" ".join([*(it.text for it in above), own[: around.start()]]))[-1]
    end, *further = _SENTENCE_END.split(f"{own[around.end() :]} {rest}".strip())
    is_last = not further or not (end or any(further))
    return around[0] if is_last or own == around[0] or _OF_TABLE.search(f"{start} {end}") else ""


@lru_cache(4096)  # rows share these, which saves a large sheet much memory
def _bars(widths: tuple[int, ...]) -> tuple[int, ...]:
    """Return where the bar stands after each of a row's cells. An empty first cell has no space before it."""
    steps = (width + len(CELL_SEPARATOR) for width in widths[1:])
    return tuple(accumulate(steps, initial=widths[0] and widths[0] + 1)) if widths else ()


def _open_bracket(line: str) -> str:
    """Return the end of a line from a bracket that closes only on the next."""
    return line[line.rfind("(") :] if line.rfind("(") > line.rfind(")") else ""


def _is_rest_of_caption(caption: str, line: str) -> bool:
    """Whether a line goes on with the caption above it, or has the name that a bare number lacks."""
    is_open = len(caption.split()) <= 2 or line[0].islower() or caption.rpartition(" ")[2] in ANY_STOP_WORD
    return len(line) <= _LONGEST_CAPTION and (is_open or caption.endswith(","))
