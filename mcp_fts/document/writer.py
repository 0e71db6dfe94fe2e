"""Blocks as the index stores them: plain text, and beside it the spans that keep their structure."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from mcp_fts.document.blocks import Caption, Code, Entry, Grid, Heading, Section, Text
from mcp_fts.model.documents import CELL_SEPARATOR, Columns, Span, SpanKind
from mcp_fts.text.figures import CURRENCY
from mcp_fts.text.stopwords import ANY_STOP_WORD

_KINDS: dict[type[Text], SpanKind] = {Heading: "heading", Code: "code", Entry: "entry"}

_CAPTION_LINES = 4  # above a table, in which its title and unit are looked for
_LONGEST_CAPTION = 200  # characters
_NUMBERED = re.compile(
    r"(?i)\W*(?:table|tabelle|tab\.|exhibit) ?[A-Z]?[\d.-]*\d\w?(?:[.:–-]| [-–A-ZÄÖÜ]|$)(?-i:(?![a-z]))"
)
_SCALE = r"millions?|thousands?|billions?|Mio|Mrd|Tsd|Millionen|Milliarden|Tausend|TEUR|T€|TCHF|1[.,]000|'000"
_UNIT = re.compile(
    rf"\b[Ii][Nn] (?:(?:{CURRENCY}) ?)?(?:(?i:{_SCALE})|{CURRENCY}|%|Prozent|percent)(?!\w| ?\d)"
    rf"|(?<=\()(?:(?:{CURRENCY}) ?)?(?i:{_SCALE})\b"
)
_BRACKETS = re.compile(r"\([^()]*\)")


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

    def write(self, section: Section) -> tuple[str, list[Span]]:
        if (section.attachment, section.page) != self._page:
            self._page = section.attachment, section.page
            self._above.clear()
        pieces: list[str] = []
        spans: list[Span] = []
        at = 0
        for block in section.blocks:
            if isinstance(block, Grid):
                text = self._write_rows(block, at, spans)
            else:
                text = block.text
                if (kind := _KINDS.get(type(block))) and text.strip():
                    spans.append(Span(at + len(text) - len(text.lstrip()), at + len(text.rstrip()), kind))
                self._above.append(block)
            pieces += text, block.end
            at += len(text) + len(block.end)
        return "".join(pieces), spans

    def _write_rows(self, grid: Grid, at: int, spans: list[Span]) -> str:
        if id(grid.header) not in self._columns:
            self._columns[id(grid.header)] = Columns(grid.header.names(), " ".join(self._caption()))
        columns, pieces = self._columns[id(grid.header)], list[str]()
        self._above.clear()
        for number, row in enumerate(grid.rows):
            text, end = row.text, row.end
            if len(row.cells) > 1 or columns.names:
                bars = _bars(tuple(map(len, row.cells[:-1])))
                kind: SpanKind = "header" if number < grid.header_rows else "row"
                spans.append(Span(at, at + len(text), kind, bars, columns))
            pieces += text, end
            at += len(text) + len(end)
        return "".join(pieces)

    def _caption(self) -> Iterator[str]:
        """Yield what names the next table or gives its unit, from the lines above it."""
        lines = [
            (line.strip(), isinstance(block, Caption))
            for block in self._above
            if not isinstance(block, Code)
            for line in block.text.rstrip().rsplit("\n", _CAPTION_LINES)[-_CAPTION_LINES:]
            if line.strip()
        ]
        lines = lines[-_CAPTION_LINES:]
        for (before, _), (line, is_declared) in pairwise([("", False), *lines]):
            if is_declared or (is_caption(line) and len(line) <= _LONGEST_CAPTION):
                yield line[:_LONGEST_CAPTION]
            elif is_caption(before) and _is_rest_of_caption(before, line):
                yield line
            elif unit := _UNIT.search(line := f"{_open_bracket(before)} {line}".strip()):
                around = (it[0] for it in _BRACKETS.finditer(line) if it.start() < unit.start() < it.end())
                is_label = (
                    len(line) <= _LONGEST_CAPTION // 2 and not line.endswith(".") and not _open_bracket(line)
                )
                yield from filter(None, [next(around, line if is_label else "")])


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
