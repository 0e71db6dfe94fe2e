"""A matching line as a reply shows it: marked, under its table's header, and with its context."""

from mcp_fts.catalog.threads import OwnWords
from mcp_fts.model.documents import Columns
from mcp_fts.model.lines import Line
from mcp_fts.search.highlight.marks import Extent, Marked, Match, in_characters
from mcp_fts.search.lines.matcher import LineMatch
from mcp_fts.text.normalise import one_line, visible
from mcp_fts.text.tokens import token_spans

LONGEST_LINE = 1500  # characters; of a longer one, what stands around its matches is shown
_MOST_WINDOWS = 10


class Quoter:
    """Serves the matches of one document."""

    def __init__(self, matches: list[LineMatch], context: int, own_words: OwnWords) -> None:
        self._own_words = own_words
        self._matches = matches
        self._context = context

    def line(self, number: int) -> Line:
        match = self._matches[number]
        start, end, span = match.spans[match.number]
        text = match.run.text[start:end]
        found = in_characters(list(match.found), text, token_spans(text.encode()))
        marked, end = Marked(text, found), 0
        for left, right in _windows(found[:_MOST_WINDOWS], len(text)):
            marked.text += "…" * (left > end)
            marked.add(left, end := right, squeeze=True)
        marked.text += "…" * (end < len(text))
        row = span.row if span else None
        quotation = self._own_words.checked(
            match.run.quotation(start, marked.text, tuple(marked.highlights), row)
        )
        table, is_header = (span and span.table) or Columns(), bool(span and span.kind == "header")
        header = None if is_header else visible(table.header)[:LONGEST_LINE] or None
        before, after = self._around(number)
        return Line(
            quotation,
            header,
            one_line(table.caption) or None,
            match.values,
            tuple(line for line in before if line != header),
            after,
            is_header,
            is_incomplete=bool(found) and found[-1].start >= end,
        )

    def _around(self, number: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """No line is shown twice, lest an amount be added twice."""
        match, context = self._matches[number], self._context
        first, end = max(match.number - context, 0), match.number + 1 + context
        if number and (earlier := self._matches[number - 1]).run is match.run:
            first = max(first, earlier.number + 1 + context)
        if (following := self._matches[number + 1 : number + 2]) and following[0].run is match.run:
            end = min(end, following[0].number)
        before, after = (
            tuple(_plain(match.run.text[start:stop]) for start, stop, _ in spans)
            for spans in (match.spans[first : match.number], match.spans[match.number + 1 : end])
        )
        return before, after


def _windows(found: list[Match], length: int) -> list[Extent]:
    """The parts of a line to show."""
    if length <= LONGEST_LINE or not found:
        return [(0, min(length, LONGEST_LINE))]
    radius = LONGEST_LINE // len(found) // 2
    windows: list[Extent] = []
    for match in found:
        left, right = max(match.start - radius, 0), min(match.start + radius, length)
        windows.append((windows.pop()[0] if windows and left <= windows[-1][1] else left, right))
    return windows


def _plain(line: str) -> str:
    text = one_line(line)
    return text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + "…"
