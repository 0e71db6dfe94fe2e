"""A chunk as the segments from which a snippet is chosen, each with its kind and its subject."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_fts.model.documents import HEADING_SEPARATOR
from mcp_fts.search.highlight.marks import Marked, Match
from mcp_fts.text import tables
from mcp_fts.text.chunking import code_blocks, letters
from mcp_fts.text.lines import Layout, Span, is_row, is_sentence, lines
from mcp_fts.text.navigation import COMMENT, LEADER
from mcp_fts.text.normalise import BREAK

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


@dataclass(slots=True)
class Segment:
    start: int
    end: int
    kind: Kind
    subject: int | None = None  # the number of its label, or of its table's header
    opens_paragraph: bool = False
    introduces: bool = False  # it ends in a colon
    is_cut: bool = False  # its line goes on
    matches: list[Match] = field(default_factory=list)

    def __len__(self) -> int:
        return self.end - self.start


def segments(
    text: str, end: int, layout: Layout, heading: str, matches: list[Match], longest_code: int
) -> list[Segment]:
    """Those that start before `end`, with their matches. A block of code up to `longest_code` is one."""
    blocks = list(code_blocks(text))
    comments = (it.span() for it in COMMENT.finditer(text)) if layout == "wrapped" else ()
    unseen = [(a, b) for a, b in comments if not any(a <= match.start < b for match in matches)]
    titles = defaultdict(list)  # by their initials, which rule most lines out
    for title in map(letters, heading.split(HEADING_SEPARATOR)):
        titles[title[:1]].append(title)
    found: list[Segment] = []
    for start, stop in lines(text, layout):
        if start >= end:
            # A page may end inside a sentence.
            if found and layout == "wrapped" and text[start].islower() and text[found[-1].end - 1].isalpha():
                found[-1].is_cut = True
            break
        block = next((block for block in blocks if block[0] <= start < block[1]), None) if blocks else None
        if block and block[1] - block[0] <= longest_code:
            if not found or found[-1].end != block[1]:
                found.append(Segment(*block, Kind.CODE))
        elif unseen and not block and any(a <= start and stop <= b for a, b in unseen):
            continue
        elif (initial := _LETTER.search(text, start, stop)) and not (
            block and text.startswith(("```", "~~~"), start)
        ):
            kind = Kind.CODE if block else _kind(text[start:stop], layout, titles.get(initial[0], ()))
            for first, last in _pieces(text, start, stop):
                found.append(Segment(first, last, kind, is_cut=last < stop))
    if found and end < len(text) == found[-1].end and not is_sentence(text[found[-1].start :]):
        found[-1].is_cut = True  # by the end of the overlap
    starts = [each.start for each in found]
    for match in matches if found else ():
        found[max(bisect_right(starts, match.start) - 1, 0)].matches.append(match)
    _link_subjects(text, found)
    return found


def joined(marked: Marked, parts: list[Segment], chosen: list[int], *, has_lead: bool) -> Marked:
    """What is left out between two segments, or of a line, shows as an ellipsis.

    With `has_lead`, the first segment is a table's header from an earlier chunk.
    """
    text = marked.stored
    for previous, number in zip([None, *chosen], chosen, strict=False):
        part = parts[number]
        margin = text.rfind("\n", 0, part.start) + 1
        opens_line = not text[margin : part.start].strip()
        is_running = previous is not None and part.kind is parts[previous].kind is Kind.PROSE
        if previous is None:
            marked.text += _ELLIPSIS * bool(number and parts[number - 1].is_cut)
        elif previous < number - 1 or (has_lead and number == 1):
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
        is_indented = opens_line and not flows and part.kind is not Kind.LABEL
        marked.add(margin if is_indented else part.start, part.end, squeeze=flows)
    marked.text += _ELLIPSIS * parts[chosen[-1]].is_cut
    return marked


def _kind(line: str, layout: Layout, titles: Collection[str]) -> Kind:
    if is_row(line):
        return Kind.ROW
    if layout == "verbatim":
        return Kind.CODE
    if titles and len(line) <= _LONGEST and letters(line) in titles:
        return Kind.LABEL
    if line[-1].isalnum() and LEADER.search(line):
        return Kind.LEADER
    is_prose = (len(line) > _LONGEST_LABEL and " " in line) or is_sentence(line)
    return Kind.PROSE if is_prose and not _HEADER_FIELD.match(line) else Kind.SHORT


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    if end - start > _LONGEST:
        while end - start > 3 * _PIECE // 2:
            low, high = start + _PIECE // 2, start + _PIECE
            cuts = (text.rfind(gap, low, high) + len(gap) - 1 for gap in ("; ", ", ", " ", BREAK))
            cut = next((cut for cut in cuts if cut >= low), high)
            yield start, cut
            start = cut + text[cut].isspace()
    yield start, end


def _link_subjects(text: str, found: list[Segment]) -> None:
    label = None
    for number, (each, following) in enumerate(zip(found, [*found[1:], None], strict=False)):
        each.introduces = text[each.end - 1] == ":"
        each.opens_paragraph = not number or text.count("\n", found[number - 1].end, each.start) > 1
        is_above_text = (
            following and following.kind is not Kind.SHORT and "\n" in text[each.end : following.start]
        )
        if (
            each.kind is Kind.SHORT
            and each.opens_paragraph
            and is_above_text
            and text[each.end - 1] not in ",."
        ):
            each.kind = Kind.LABEL
        if each.kind is Kind.LABEL:
            label = number
        elif each.kind is not Kind.SHORT:
            each.subject = label
    for table in tables.tables(text):
        header = max((n for n, each in enumerate(found) if each.start < table.start), default=None)
        for each in found:
            if each.kind is Kind.ROW and table.start <= each.start < table.end:
                each.subject = header
