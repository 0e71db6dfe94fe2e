"""A chunk as the segments from which a snippet is chosen, each with its kind and its subject."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_fts.document.lines import Layout, lines
from mcp_fts.model.documents import Columns, Span
from mcp_fts.search.highlight.marks import Extent, Marked, Match
from mcp_fts.text.markup import COMMENT, LEADER, code_blocks
from mcp_fts.text.normalise import BREAK, one_line, visible
from mcp_fts.text.sentences import is_sentence

_ELLIPSIS = "…"
_LONGEST = 450  # characters; a longer line is cut into pieces
_PIECE = 150
_LONGEST_LABEL = 80
_LETTER = re.compile(r"[^\W_]")
_HEADER_FIELD = re.compile(r"(?i)(?:from|to|cc|bcc|date|subject|von|an|datum|betreff|gesendet|sent): ")


class Kind(Enum):
    PROSE = auto()
    ROW = auto()
    CODE = auto()
    LABEL = auto()  # a heading or a term, above the text that it names
    SHORT = auto()  # any other line: of an address, a form or a list
    LEADER = auto()  # an entry of a table of contents


_KINDS = {
    "heading": Kind.LABEL,
    **dict.fromkeys(("code", "datum"), Kind.CODE),
    **dict.fromkeys(("header", "row", "entry", "message"), Kind.ROW),
}


@dataclass(slots=True)
class Segment:
    start: int
    end: int
    kind: Kind
    subject: int | None = None  # the number of its label, or of its table's header
    opens_paragraph: bool = False
    introduces: bool = False  # it ends in a colon
    is_cut: bool = False  # its line goes on
    table: Columns | None = None  # of a row
    is_header: bool = False
    row: int | None = None  # its number in a sheet
    datum: Span | None = None  # the record of a data file that it is, or is a part of
    speaker: int | None = None  # the number of the label of the long message that it is a part of
    matches: list[Match] = field(default_factory=list)

    def __len__(self) -> int:
        return self.end - self.start

    @property
    def is_whole_datum(self) -> bool:
        return self.datum is not None and (self.start, self.end) == self.datum[:2]

    @property
    def has_header(self) -> bool:
        return bool(self.table and self.table.names and not self.is_header)


def segments(
    text: str, end: int, spans: Sequence[Span], layout: Layout, matches: list[Match], longest_code: int
) -> list[Segment]:
    """Return those that start before `end`, with their matches. Code up to `longest_code` stays whole."""
    comments = (it.span() for it in COMMENT.finditer(text)) if layout == "wrapped" else ()
    unseen = [(a, b) for a, b in comments if not any(a <= match.start < b for match in matches)]
    found: list[Segment] = []
    for start, stop, span in lines(text, list(_opened(text, spans)), layout):
        if start >= end:
            # A page may end inside a sentence.
            if found and layout == "wrapped" and text[start].islower() and text[found[-1].end - 1].isalpha():
                found[-1].is_cut = found[-1].kind is not Kind.ROW
            break
        is_code = span is not None and span.kind in ("code", "datum")
        datum = span if span and span.kind == "datum" else None
        if span and is_code and span.start >= 0 and span.end <= min(end, span.start + longest_code):
            if not found or found[-1].end != span.end:
                found.append(Segment(span.start, span.end, Kind.CODE, datum=datum))
        elif not is_code and any(a <= start and stop <= b for a, b in unseen):
            continue
        elif (
            _LETTER.search(text, start, stop) and not (is_code and text.startswith(("```", "~~~"), start))
        ) or any(start <= match.start < stop for match in matches if match.term.signs):
            kind = _KINDS[span.kind] if span else _kind(text[start:stop], layout)
            for first, last in _pieces(text, start, stop):
                found.append(part := Segment(first, last, kind, is_cut=last < stop, datum=datum))
                if span and span.table:
                    part.table, part.is_header, part.row = span.table, span.kind == "header", span.row
    if found and end < len(text) == found[-1].end and not is_sentence(text[found[-1].start :]):
        found[-1].is_cut = True  # by the end of the overlap
    starts = [each.start for each in found]
    for match in matches if found else ():
        found[max(bisect_right(starts, match.start) - 1, 0)].matches.append(match)
    _link_subjects(text, found)
    _link_speakers(text, spans, found)
    return found


def joined(marked: Marked, parts: list[Segment], chosen: list[int]) -> Marked:
    """Return the chosen segments as one text, with an ellipsis for what is left out.

    A table's caption and header stand above the first of its rows, wherever the document has them.
    """
    text, table = marked.stored, None
    for previous, number in zip([None, *chosen], chosen, strict=False):
        part = parts[number]
        margin = text.rfind("\n", 0, part.start) + 1
        opens_line = not text[margin : part.start].strip()
        is_running = previous is not None and part.kind is parts[previous].kind is Kind.PROSE
        above = _table_top(part, marked.text) if part.table != table else ""
        table = part.table
        if above:
            marked.text += "\n" * (previous is not None) + above
            marked.text += f"\n{_ELLIPSIS}\n" if part.has_header else "\n"
        elif previous is None:
            marked.text += _ELLIPSIS * bool(number and parts[number - 1].is_cut)
        elif part.datum != parts[previous].datum:
            marked.text += "\n" if previous == number - 1 else f"\n{_ELLIPSIS}\n"
        elif previous < number - 1:
            marked.text += (" " if is_running or parts[previous].is_cut else "\n") + _ELLIPSIS
            marked.text += " " if part.kind is Kind.PROSE or not opens_line else "\n"
        elif opens_line and (part.opens_paragraph or not (is_running and text[part.start].isalpha())):
            marked.text += "\n" * (1 + part.opens_paragraph)
        else:
            marked.text += " " * (parts[previous].end < part.start)
        # Prose that is no sentence may be unmarked code, whose line breaks and indentation matter.
        flows = part.kind is Kind.ROW or (
            part.kind is Kind.PROSE and (part.is_cut or is_sentence(text[part.start : part.end]))
        )
        marked.add(margin if opens_line and not flows else part.start, part.end, squeeze=flows)
    marked.text += _ELLIPSIS * parts[chosen[-1]].is_cut
    return marked


def _is_long_message(text: str, span: Span) -> bool:
    """Whether a span is a message that is too long to show whole, or has a listing."""
    if span.kind != "message" or not span.bars:
        return False
    return span.end - span.start > _LONGEST or text.find("\n```", span.start, span.end) >= 0


def _opened(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Yield the spans, but of a long message only its label and its listings, so that the rest is prose."""
    for span in spans:
        if _is_long_message(text, span):
            body = span.start + span.bars[-1]
            yield Span(span.start, body, "heading")
            yield from (Span(body + a, body + b, "code") for a, b in code_blocks(text[body : span.end]))
        else:
            yield span


def _link_speakers(text: str, spans: Sequence[Span], found: list[Segment]) -> None:
    """Tie the segments of a long message to its label, and none to a heading in another message."""
    starts = [each.start for each in found]
    for span in spans:
        if span.kind == "message":
            first = bisect_left(starts, span.start)
            for each in found[first : bisect_left(starts, span.end)]:
                each.speaker = first if _is_long_message(text, span) else None
                if each.subject is not None and each.subject < first:
                    each.subject = None


def _table_top(row: Segment, shown: str) -> str:
    """Return the caption and header of a row's table, as far as they are not being shown anyway."""
    if row.table is None:
        return ""
    caption, header = visible(row.table.caption), visible(row.table.header)
    has_caption = one_line(caption) in one_line(shown)  # the page may print it in several lines
    return "\n".join(filter(None, ["" if has_caption else caption, header * row.has_header]))


def _kind(line: str, layout: Layout) -> Kind:
    if layout == "verbatim":
        return Kind.CODE
    if LEADER.search(line):
        return Kind.LEADER
    is_prose = len(line) > _LONGEST_LABEL or is_sentence(line)
    return Kind.PROSE if is_prose and not _HEADER_FIELD.match(line) else Kind.SHORT


def _pieces(text: str, start: int, end: int) -> Iterator[Extent]:
    if end - start > _LONGEST:
        while end - start > 3 * _PIECE // 2:
            low, high = start + _PIECE // 2, start + _PIECE
            cuts = (text.rfind(gap, low, high) + len(gap) - 1 for gap in ("; ", ", ", " ", BREAK))
            cut = next((cut for cut in cuts if cut >= low), high)
            yield start, cut
            start = cut + text[cut].isspace()
    yield start, end


def _link_subjects(text: str, found: list[Segment]) -> None:
    label = header = None
    for number, (each, following) in enumerate(zip(found, [*found[1:], None], strict=False)):
        each.introduces = text[each.end - 1] == ":"
        each.opens_paragraph = not number or text.count("\n", found[number - 1].end, each.start) > 1
        is_above_text = each.opens_paragraph and following and following.kind is not Kind.SHORT
        if each.kind is Kind.SHORT and is_above_text and text[each.end - 1] not in ",.!?":
            each.kind = Kind.LABEL
        if each.kind is Kind.LABEL:
            label = number
        elif each.kind is not Kind.SHORT:
            each.subject = label
        if each.is_header:
            # One of several header rows does not name the columns alone.
            is_whole = each.table and text[each.start : each.end].strip() == each.table.header
            header = number if is_whole else None
        elif each.has_header:
            each.subject = header if header is not None and found[header].table == each.table else None
