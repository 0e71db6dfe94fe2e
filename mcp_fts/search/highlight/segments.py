"""A chunk as the segments from which a snippet is chosen, each with its kind and its subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_fts.model.documents import HEADING_SEPARATOR
from mcp_fts.search.highlight.marks import Match
from mcp_fts.text import tables
from mcp_fts.text.chunking import code_blocks
from mcp_fts.text.lines import Layout, Span, is_row, is_sentence, lines
from mcp_fts.text.navigation import LEADER
from mcp_fts.text.normalise import BREAK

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
    is_cut: bool = False  # its line goes on
    matches: list[Match] = field(default_factory=list)

    def __len__(self) -> int:
        return self.end - self.start


def segments(text: str, end: int, layout: Layout, heading: str, longest_code: int) -> list[Segment]:
    """Those that start before `end`. A block of code up to `longest_code` characters is one."""
    blocks = list(code_blocks(text))
    titles = heading.split(HEADING_SEPARATOR)
    found: list[Segment] = []
    for start, stop in lines(text, layout):
        if start >= end:
            break
        block = next((block for block in blocks if block[0] <= start < block[1]), None)
        if block and block[1] - block[0] <= longest_code:
            if not found or found[-1].end != block[1]:
                found.append(Segment(*block, Kind.CODE))
        elif _LETTER.search(text, start, stop) and not (block and text.startswith(("```", "~~~"), start)):
            kind = Kind.CODE if block else _kind(text[start:stop], layout, titles)
            found += (Segment(*piece, kind, is_cut=piece[1] < stop) for piece in _pieces(text, start, stop))
    _link_subjects(text, found)
    return found


def _kind(line: str, layout: Layout, titles: list[str]) -> Kind:
    if is_row(line):
        return Kind.ROW
    if layout == "verbatim":
        return Kind.CODE
    if line.strip("# ") in titles:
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
        opens_paragraph = not number or text.count("\n", found[number - 1].end, each.start) > 1
        is_above_text = (
            following and following.kind is not Kind.SHORT and "\n" in text[each.end : following.start]
        )
        if each.kind is Kind.SHORT and opens_paragraph and is_above_text and text[each.end - 1] not in ",.":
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
