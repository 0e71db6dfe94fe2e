"""Where a document has the section, clause or page that a citation names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile

import apsw

from mcp_fts.catalog.chunks import ChunkPlace, ChunkRun
from mcp_fts.document.clauses import Extent, clauses, sentence_start
from mcp_fts.model.documents import HEADING_SEPARATOR, innermost
from mcp_fts.query.citations import DIVISIONS, PAGE, PARAGRAPH, SENTENCE, Citation, Step
from mcp_fts.text.folding import letters

# What a document may call a division instead, if it has none of the cited kind. "" is a bare number.
_OTHER_KINDS = {
    "§": ("section", ""),
    "section": ("", "§", "clause", "article"),
    "clause": ("", "§", "section", "article"),
    "article": ("",),
    "chapter": ("",),
}
_WORDS = {kind: re.compile(rf"(?:{words})\s*", re.IGNORECASE) for kind, words in DIVISIONS.items()}
_HEADING_NUMBER = re.compile(r"((?:\d+[a-zA-Z]?|[IVX]+|[A-Z])(?:\.\d+)*)(?!\.?\d|\w)([.):]?)")
_ENTRY = 120  # characters. Beside a longer clause of its number, a shorter one is an entry of the contents


@dataclass(frozen=True)
class Place:
    """The cited text, as offsets into the text of a run of chunks."""

    run: ChunkRun
    extent: Extent  # of the division or page, or of the first subdivision that is cited
    focus: Extent  # within that, of the innermost one
    is_heading: bool = True  # the document marks it, and it is not merely a numbered line
    missing: Step | None = None  # the first subdivision that was not found
    is_subdivided: bool = False

    @cached_property
    def chunks(self) -> list[ChunkPlace]:
        first, last = self.run.number_at(self.extent.start), self.run.number_at(self.extent.end - 1)
        return self.run.chunks[first : last + 1]


def places(connection: apsw.Connection, chunks: Sequence[ChunkPlace], citation: Citation) -> list[Place]:
    """Return the places that a citation fits among these successive chunks, in the order of the text."""
    first, *steps = citation.steps
    found = _pages(connection, chunks, first) if first.kind == PAGE else _division(connection, chunks, first)
    for step in steps:
        if step.kind in DIVISIONS:  # Part II Item 7. A filing's items count on, and need not stand under it
            inner = [it for place in found for it in _division(connection, place.chunks, step)]
            found = inner or (_division(connection, chunks, step) if step.kind == "item" else [])
        else:
            narrowed = [_subdivision(place, step) for place in found]
            found = [it for it in narrowed if not it.missing] or narrowed
    return found


def _pages(connection: apsw.Connection, chunks: Sequence[ChunkPlace], step: Step) -> list[Place]:
    """Return the pages that are printed with this number, or else the file's page."""
    own = [it for it in chunks if it.page and not it.attachment]
    pages = {it.page for it in own if (it.page_label or "").lower() == step.number.lower()}
    pages = pages or {it.page for it in own if str(it.page) == step.number}
    found: dict[int | None, Place] = {}
    for page, run in groupby(own, lambda it: it.page):
        if page in pages and page not in found:
            found[page] = _whole(connection, list(run))
    return list(found.values())


def _division(connection: apsw.Connection, chunks: Sequence[ChunkPlace], step: Step) -> list[Place]:
    """Return the sections whose heading starts with the number, or else the numbered lines."""
    titles = {title for path in {it.heading for it in chunks} for title in path.split(HEADING_SEPARATOR)}
    numbers = {title: number for title in titles if (number := _numbered(title))}
    used = {kind for kind, _ in numbers.values()}
    kinds = (step.kind,) if step.kind in used else (step.kind, *_OTHER_KINDS.get(step.kind, ()))
    for kind in (*kinds, "") if "." in step.number else kinds:
        if wanted := {title for title, number in numbers.items() if number == (kind, step.number.lower())}:
            return list(_under(connection, chunks, wanted))
    outer, _, last = step.number.rpartition(".")
    if outer:
        for place in _division(connection, chunks, step._replace(number=outer)):
            for written in (step.number, last):
                inner = _subdivision(place, Step(PARAGRAPH, written, step.text))
                if not inner.missing:
                    return [replace(inner, is_heading=False, is_subdivided=False)]
    if not chunks or (step.kind in used and not outer):
        return []
    lines = _lines(_whole(connection, chunks), step, kinds)
    return [it for line in lines for it in _headed_by(connection, line)] or lines


def _numbered(title: str) -> tuple[str, str] | None:
    """Return the kind and the number with which a heading starts."""
    for kind, words in _WORDS.items():
        if (word := words.match(title)) and (number := _HEADING_NUMBER.match(title, word.end())):
            return kind, number[1].lower()
    number = _HEADING_NUMBER.match(title)
    return ("", number[1].lower()) if number and (title[0].isdigit() or number[2]) else None


def _under(connection: apsw.Connection, chunks: Sequence[ChunkPlace], titles: set[str]) -> Iterator[Place]:
    """Yield the sections with one of these headings, each with its subsections."""

    def outermost(chunk: ChunkPlace) -> tuple[str, ...]:
        path = chunk.heading.split(HEADING_SEPARATOR)
        return next((tuple(path[: depth + 1]) for depth, title in enumerate(path) if title in titles), ())

    sections = [(path, list(run)) for path, run in groupby(chunks, outermost) if path]
    # A comment stands apart from the text that it is on, under the same heading.
    sections = [it for it in sections if not it[1][0].role] or sections
    least = min(len(path) for path, _ in sections)
    for path, run in sections:
        if len(path) == least or not path[-1][0].isdigit():  # a deeper "3." counts within another section
            place = _whole(connection, run)
            start = place.run.text.find(path[-1][:20], 0, run[0].length)  # outer headings may precede it
            yield replace(place, focus=Extent(max(start, 0), place.extent.end))


def _lines(whole: Place, step: Step, kinds: Sequence[str]) -> list[Place]:
    found = clauses(whole.run.text, whole.extent, step.number)
    for kind in (*kinds, "") if "." in step.number else kinds:
        extents = [it.extent for it in found if (_WORDS[kind].fullmatch(it.word) if kind else not it.word)]
        extents = [it for it in extents if it.end - it.start > _ENTRY] or extents
        if extents:
            margin = _indent(whole.run.text, extents[0])
            outermost = [it for it in extents if _indent(whole.run.text, it) == margin]
            return [Place(whole.run, it, it, is_heading=False) for it in outermost]
    return []


def _headed_by(connection: apsw.Connection, line: Place) -> Iterator[Place]:
    """Yield the section of which a numbered line is the heading. A PDF's bookmarks often lack the numbers."""
    run, start = line.run, line.extent.start
    number = run.number_at(start)
    heading = run.chunks[number].heading
    title = letters(innermost(heading))
    printed = letters(run.text[start : line.extent.end].strip().partition("\n")[0].partition(" ")[2])
    if title and printed == title and not (number and run.chunks[number - 1].heading == heading):
        below = heading + HEADING_SEPARATOR
        own = takewhile(lambda it: (it.heading + HEADING_SEPARATOR).startswith(below), run.chunks[number:])
        place = _whole(connection, list(own))
        yield replace(place, focus=Extent(start - run.starts[number], place.extent.end))


def _indent(text: str, extent: Extent) -> int:
    line = text[extent.start : extent.start + _ENTRY]
    return len(line) - len(line.lstrip())


def _subdivision(place: Place, step: Step) -> Place:
    """Return the place narrowed to a subdivision, or with that as missing."""
    if place.missing:
        return place
    text, focus = place.run.text, place.focus
    inside = Extent(focus.start + 1, focus.end)  # the first line has the outer number
    if step.kind == SENTENCE:
        start = sentence_start(text, focus, int(step.number)) if step.number.isdigit() else None
        if start is None:
            return replace(place, missing=step)
        return replace(place, focus=Extent(start, focus.end), is_subdivided=True)
    found = [it for it in clauses(text, inside, step.number) if it.word in ("", "(")]
    if step.kind == PARAGRAPH:
        found.sort(key=lambda it: it.word != "(")
        # Where paragraphs are in brackets, a "7." is a point of one of them.
        if found and found[0].word != "(" and any(it.word == "(" for it in clauses(text, inside, "1")):
            found = found if not step.number[0].isdigit() or "." in step.number else []
    else:
        found.sort(key=lambda it: it.word == "(")
    if not found:
        return replace(place, missing=step)
    extent = found[0].extent
    return replace(
        place, extent=place.extent if place.is_subdivided else extent, focus=extent, is_subdivided=True
    )


def _whole(connection: apsw.Connection, chunks: Sequence[ChunkPlace]) -> Place:
    run = ChunkRun(connection, chunks[0].id, chunks[-1].id)
    return Place(run, Extent(0, len(run.text)), Extent(0, len(run.text)))
