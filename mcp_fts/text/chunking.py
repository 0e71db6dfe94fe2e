"""Sections to chunks: cut at the best boundaries, with nothing lost or doubled."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil

from mcp_fts.model.documents import CHUNK_BITS, HEADING_SEPARATOR, Chunk, Section
from mcp_fts.text import tables
from mcp_fts.text.navigation import is_navigation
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
        r"[.!?][\"'”“»«)]? |[。！？]",
        rf"[ \t{BREAK}]",
    )
]
_WORD_END = re.compile(rf"[\s{BREAK}]")
_PUNCTUATION = re.compile(r"[!-\"$-*,-/:-@\[-^`{-~]")  # without the signs of C++ and C#
_FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.M)
_NOT_WORD = re.compile(r"[\W_]+")


@dataclass(slots=True)
class _Run:
    """Sections that follow one another at one place."""

    place: Section
    line: int | None
    texts: list[str]
    next_line: int | None
    bare: bool  # nothing but headings so far


def chunk(sections: Iterable[Section], size: int) -> list[Chunk]:
    """Chunks of at most `size` characters of their own; larger only if there would be too many."""
    runs = _runs(sections)
    size = max(size, sum(len(text) for run in runs for text in run.texts) // MOST_CHUNKS)
    while len(chunks := _chunks(runs, size)) > MOST_CHUNKS:
        size *= 2
        if len(runs) > MOST_CHUNKS // 2:
            for run, following in zip(runs[::2], runs[1::2], strict=False):
                run.texts += following.texts
            runs = runs[::2]
    return chunks


def code_blocks(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """The spans of fenced code. A fence that is never closed opens none."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for fence in _FENCE.finditer(text, start):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None


def letters(text: str) -> str:
    """What is left of a heading without its markup."""
    return _NOT_WORD.sub("", text)


def _runs(sections: Iterable[Section]) -> list[_Run]:
    runs: list[_Run] = []
    for section in sections:
        text = normalise(section.text)
        if not text:
            continue
        if not text.endswith("\n"):
            text += "\n\n"
        next_line = None if section.line is None else section.line + text.count("\n")
        bare = _is_bare(section, text)
        if runs and _continues(last := runs[-1], section):
            last.texts.append(text)
            last.place, last.next_line, last.bare = section, next_line, last.bare and bare
        else:
            runs.append(_Run(section, section.line, [text], next_line, bare))
    return [run for run in runs if not all(map(str.isspace, run.texts))]


def _is_bare(section: Section, text: str) -> bool:
    title = section.heading[-1] if section.heading else ""
    if len(text) > 4 * len(title) + 80:  # more than the heading with its rules
        return False
    return letters(section.text) == letters(title)


def _continues(run: _Run, section: Section) -> bool:
    """Whether the section is at the same place, or is the first below a heading with no text."""
    place = run.place
    if (place.page, run.next_line) != (section.page, section.line) or _origin(place) != _origin(section):
        return False
    return place.heading == (section.heading[: len(place.heading)] if run.bare else section.heading)


def _origin(section: Section) -> tuple[str | None, bool, bool]:
    """A chunk's text has one origin, so that a citation can name it."""
    return section.attachment, section.ocr, section.quoted


def _chunks(runs: list[_Run], size: int) -> list[Chunk]:
    chunks = []
    start, previous, header = 0, "", None
    texts = ["".join(run.texts) for run in runs]
    for number, (run, text) in enumerate(zip(runs, texts, strict=True)):
        place, line = run.place, run.line
        heading = normalise(HEADING_SEPARATOR.join(place.heading))
        pieces = list(_pieces(text, size))
        runs_on = number + 1 < len(runs) and _runs_on(place, runs[number + 1].place)
        if number and not _holds_same_table(runs[number - 1].place, place):
            previous = ""
        ahead = [*pieces[1:], texts[number + 1] if runs_on else ""]
        for piece, following in zip(pieces, ahead, strict=True):
            header, previous = tables.carried_over(previous, header, piece), piece
            chunks.append(
                Chunk(
                    text=piece + _overlap(following),
                    length=len(piece),
                    start=start,
                    heading=heading,
                    page=place.page,
                    page_label=place.page_label,
                    line=line,
                    attachment=place.attachment,
                    header=header,
                    navigation=place.navigation
                    or is_navigation(piece, place.heading, paged=bool(place.page)),
                    ocr=place.ocr,
                    quoted=place.quoted,
                )
            )
            start += len(piece)
            if line is not None:
                line += piece.count("\n")
    return chunks


def _runs_on(place: Section, following: Section) -> bool:
    """Whether a sentence may go on from one into the other."""
    if _origin(place) != _origin(following):
        return False
    return place.page != following.page or place.heading == following.heading


def _holds_same_table(place: Section, following: Section) -> bool:
    """A table may go on under its own heading, and on the next page of a PDF, but not on the next sheet."""
    return place.attachment == following.attachment and (
        place.page == following.page or place.heading == following.heading
    )


def _overlap(following: str) -> str:
    """The first words of what follows."""
    if len(following) <= OVERLAP:
        return following
    end = _WORD_END.search(following, OVERLAP * 9 // 10, 2 * OVERLAP)
    if end:
        return following[: end.start()]
    return following[: max(following.rfind(" ", 0, OVERLAP), following.rfind("\n", 0, OVERLAP), 0)]


def _pieces(text: str, size: int) -> Iterator[str]:
    start = 0
    if len(text) > size:
        shape = _shape(text, size)
        while len(text) - start > size:
            end = _cut(shape, start, size)
            yield text[start:end]
            start = end
    yield text[start:]


def _shape(text: str, size: int) -> str:
    """The text, with no boundary inside a code block that fits and no blank line inside one that does not."""
    parts: list[str] = []
    position = 0
    for start, end in code_blocks(text):
        code = "x" * (end - start) if end - start < size else text[start:end].replace("\n\n", "x\n")
        parts += text[position:start], code
        position = end
    return "".join(parts) + text[position:]


def _cut(shape: str, start: int, size: int) -> int:
    """Where the piece from `start` ends: at the best boundary, as near as can be to an even share."""
    left = len(shape) - start
    share = left // ceil(left / size)
    even = (start + share // 2, min(start + size, len(shape) - share // 2))
    for boundaries, (low, high) in ((_BOUNDARIES, even), ([_WORD_END, _PUNCTUATION], (start, start + size))):
        for boundary in boundaries:
            if ends := [found.end() for found in boundary.finditer(shape, low, high)]:
                return min(ends, key=lambda end: abs(end - start - share))
    return start + size
