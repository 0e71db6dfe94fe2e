"""Sections to chunks: cut at the best boundaries, with nothing lost or doubled."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from mcp_fts.document import spans as stored_spans
from mcp_fts.document.blocks import Heading, Section
from mcp_fts.document.navigation import is_navigation
from mcp_fts.document.writer import Writer
from mcp_fts.model.documents import CHUNK_BITS, HEADING_SEPARATOR, Chunk, Span
from mcp_fts.text import sentences
from mcp_fts.text.normalise import BREAK, normalise

MOST_CHUNKS = (1 << CHUNK_BITS) - 1
OVERLAP = 200

# A cut goes after one of these, the best first.
_BOUNDARIES = [
    re.compile(pattern)
    for pattern in (
        r"\n\n(?=\S)",  # what is indented belongs to the paragraph before it
        r"\n[ \t]*\n",
        r"\n(?<=[.!?]\n)",
        r"\n",
        sentences.BOUNDARY,
        rf"[ \t{BREAK}]",
    )
]
_WORD_END = re.compile(rf"[\s{BREAK}]")
_PUNCTUATION = re.compile(r"[!-\"$-*,-/:-@\[-^`{-~]")  # without the signs of C++ and C#
_LETTER = re.compile(r"[^\W_]")


@dataclass(slots=True)
class Run:
    """Sections that follow one another at one place."""

    place: Section
    line: int | None
    next_line: int | None
    bare: bool  # nothing but headings so far
    texts: list[str]
    spans: list[Span]
    length: int
    day: str | None = None  # of the dated heading under which it starts
    overleaf: int | None = None  # the offset of a list or table that goes on overleaf

    @property
    def text(self) -> str:
        if len(self.texts) > 1:
            self.texts = ["".join(self.texts)]
        return self.texts[0]

    def extend(self, other: "Run") -> None:
        self.spans += (span.moved(self.length) for span in other.spans)
        if other.overleaf is not None:
            self.overleaf = self.length + other.overleaf
        self.texts += other.texts
        self.length += other.length


def chunk(runs: list[Run], size: int) -> list[Chunk]:
    """Return chunks of at most `size` characters of their own; larger only if there would be too many."""
    size = max(size, sum(run.length for run in runs) // MOST_CHUNKS)
    while len(chunks := _chunks(runs, size)) > MOST_CHUNKS:
        size *= 2
        if len(runs) > MOST_CHUNKS // 2:
            runs.sort(key=lambda run: run.place.role or "")  # a joined run has the first one's role
            for run, following in zip(runs[::2], runs[1::2], strict=False):
                run.extend(following)
            runs = runs[::2]
    return chunks


def written(sections: Iterable[Section]) -> list[Run]:
    """Return the sections as text and spans."""
    runs: list[Run] = []
    writer = Writer()
    for section in sections:
        section.rewrite(normalise)
        text, spans = writer.write(section)
        if not text:
            continue
        if not text.endswith("\n"):
            text += "\n\n"
        next_line = None if section.line is None else section.line + text.count("\n")
        run = Run(section, section.line, next_line, _is_bare(section), [text], spans, len(text))
        if section.overleaf is not None:
            run.overleaf = sum(len(it.text) + len(it.end) for it in section.blocks[: section.overleaf])
        if runs and _continues(last := runs[-1], section):
            last.extend(run)
            last.place, last.next_line, last.bare = section, next_line, last.bare and run.bare
        else:
            runs.append(run)
    return [run for run in runs if not all(map(str.isspace, run.texts))]


def _is_bare(section: Section) -> bool:
    return all(isinstance(block, Heading) or not _LETTER.search(block.text) for block in section.blocks)


def _continues(run: Run, section: Section) -> bool:
    """Whether the section is at the same place, or is the first below a heading with no text."""
    place = run.place
    if (place.page, run.next_line) != (section.page, section.line) or _origin(place) != _origin(section):
        return False
    return place.heading == (section.heading[: len(place.heading)] if run.bare else section.heading)


def _origin(section: Section) -> tuple[object, ...]:
    """Return where its text comes from. A chunk has one origin, so that a citation can name it."""
    return section.attachment, section.ocr, section.quoted, section.role, section.role_detail


def _chunks(runs: list[Run], size: int) -> list[Chunk]:
    chunks = []
    start = 0
    for number, run in enumerate(runs):
        place, line, day = run.place, run.line, run.day
        heading = normalise(HEADING_SEPARATOR.join(place.heading))
        pieces = list(_pieces(run.text, run.spans, size))
        runs_on = number + 1 < len(runs) and _runs_on(place, runs[number + 1].place)
        at, ends = 0, [span.end for span in run.spans]
        ahead = [*pieces[1:], runs[number + 1].text if runs_on else ""]
        for piece, following in zip(pieces, ahead, strict=True):
            first = bisect_left(ends, at + 1)
            own = run.spans[first : bisect_left(run.spans, at + len(piece), first, key=lambda it: it.start)]
            chunks.append(
                Chunk(
                    text=piece + _overlap(_within_datum(following, own, at + len(piece))),
                    length=len(piece),
                    start=start,
                    heading=heading,
                    page=place.page,
                    page_label=place.page_label,
                    line=line,
                    attachment=place.attachment,
                    header=_open_header(own, at),
                    navigation=place.navigation
                    or is_navigation(
                        piece, place.heading, has_rows=any(it.table for it in own), paged=bool(place.page)
                    ),
                    ocr=place.ocr,
                    quoted=place.quoted,
                    role=place.role,
                    role_detail=place.role_detail,
                    spans=stored_spans.dumped(own, at),
                    day=day,
                    chart=place.chart,
                    overleaf=_overleaf(run, at, len(piece)),
                    attachment_type=place.attachment_type,
                )
            )
            day = next((it.values.day for it in reversed(own) if it.kind == "heading" and it.values), day)
            start, at = start + len(piece), at + len(piece)
            if line is not None:
                line += piece.count("\n")
    return chunks


def _overleaf(run: Run, start: int, length: int) -> int | None:
    """Return the offset in a piece of the run from which it belongs to what goes on overleaf."""
    if run.overleaf is None or run.overleaf >= start + length:
        return None
    return max(run.overleaf - start, 0)


def _runs_on(place: Section, following: Section) -> bool:
    """Whether a sentence may go on from one into the other."""
    if _origin(place) != _origin(following):
        return False
    return place.page != following.page or place.heading == following.heading


def _open_header(spans: Sequence[Span], start: int) -> str | None:
    """Return the header of the table that a chunk starts in, if its row is in an earlier chunk."""
    first = spans[0] if spans else None
    return (
        (first.table.header or None)
        if first and first.table and first.kind == "row" and first.start <= start
        else None
    )


def _within_datum(following: str, spans: Sequence[Span], cut: int) -> str:
    """Return the text after a cut, but only to the end of the record that the spans before it end in."""
    return following[: max(spans[-1].end - cut, 0)] if spans and spans[-1].kind == "datum" else following


def _overlap(following: str) -> str:
    """Return the first words of what follows."""
    if len(following) <= OVERLAP:
        return following
    end = _WORD_END.search(following, OVERLAP * 9 // 10, 2 * OVERLAP)
    if end:
        return following[: end.start()]
    return following[: max(following.rfind(" ", 0, OVERLAP), following.rfind("\n", 0, OVERLAP), 0)]


def _pieces(text: str, spans: Sequence[Span], size: int) -> Iterator[str]:
    start = 0
    if len(text) > size:
        shape = _shape(text, spans, size)
        edges = _edges(text, spans)
        while len(text) - start > size:
            last = bisect_right(edges, start + size)
            end = edges[last - 1] if last and edges[last - 1] > start else _cut(shape, start, size)
            yield text[start:end]
            start = end
    yield text[start:]


def _edges(text: str, spans: Sequence[Span]) -> list[int]:
    """Return the places between the records of a data file, where a line starts if there is one."""
    return [
        text.rfind("\n", before.end, span.start) + 1 or span.start
        for before, span in pairwise(spans)
        if span.kind == "datum"
    ]


def _shape(text: str, spans: Sequence[Span], size: int) -> str:
    """Return the text with no boundary inside a span that fits, nor between a header and its first row."""
    parts: list[str] = []
    position = 0
    for start, end, kind, *_ in spans:
        if kind == "header":
            while text.startswith("\n", end):
                end += 1
        masked = "x" * (end - start) if end - start < size else text[start:end].replace("\n\n", "x\n")
        parts += text[position:start], masked
        position = end
    return "".join(parts) + text[position:]


def _cut(shape: str, start: int, size: int) -> int:
    """Return where the piece from `start` ends: at the best boundary, and near to an even share."""
    left = len(shape) - start
    share = left // ceil(left / size)
    even = (start + share // 2, min(start + size, len(shape) - share // 2))
    for boundaries, (low, high) in ((_BOUNDARIES, even), ([_WORD_END, _PUNCTUATION], (start, start + size))):
        for boundary in boundaries:
            if ends := [found.end() for found in boundary.finditer(shape, low, high)]:
                return min(ends, key=lambda end: abs(end - start - share))
    return start + size
