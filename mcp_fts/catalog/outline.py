"""A document's headings as a tree, and the section that a part of a heading names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mcp_fts.catalog.chunks import ChunkPlace
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.catalog import Outline, OutlineEntry
from mcp_fts.model.documents import HEADING_SEPARATOR
from mcp_fts.model.search import DocumentInfo
from mcp_fts.text.normalise import one_line
from mcp_fts.text.wording import bullets, counted

_ENTRY_SIZE = 35  # characters that a reply adds to a heading
_CANDIDATES = 12
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_NUMBERING = re.compile(r"^(?:§|art\.?|chapter|kapitel)? ?(?:[a-z]\.)?[\d.]+[a-z)]? ")


@dataclass
class Branch:
    """A heading, with the chunks under it and under its subheadings."""

    path: tuple[str, ...]
    chunks: list[ChunkPlace] = field(default_factory=list)

    def holds(self, other: "Branch") -> bool:
        return (
            len(self.path) < len(other.path) and self.chunks[0].id <= other.chunks[0].id <= self.chunks[-1].id
        )


def branches(chunks: Sequence[ChunkPlace]) -> list[Branch]:
    """In the order of the text. An attachment stands as a heading above its own."""
    found: list[Branch] = []
    stack: list[Branch] = []
    for chunk in chunks:
        path = tuple(filter(None, [chunk.attachment, *one_line(chunk.heading).split(HEADING_SEPARATOR)]))
        stack = [branch for branch in stack if path[: len(branch.path)] == branch.path]
        for depth in range(len(stack), len(path)):
            stack.append(Branch(path[: depth + 1]))
            found.append(stack[-1])
        for branch in stack:
            branch.chunks.append(chunk)
    return found


def outline(document: DocumentInfo, chunks: Sequence[ChunkPlace], offset: int, room: int) -> Outline:
    """As many levels as fit `room` characters. Where even the outermost do not, `offset` goes on."""
    every = branches(chunks)
    listed = _levels_that_fit(every, room)
    if offset and offset >= len(listed):
        raise InvalidRequest(f"`offset` is past the end: this outline has {len(listed)} headings.")
    end = offset + 1
    while end < len(listed) and (room := room - _size(listed[end])) > 0:
        end += 1
    notes = []
    if left_out := len(every) - len(listed):
        notes.append(
            f"Not listed: {counted(left_out, 'deeper heading')}. For those of one section, add `section`."
        )
    if not every:
        notes.append("This document has no headings. Search in it, or read it by `pages` or `offset`.")
    return Outline(
        document, [*map(_entry, listed[offset:end])], len(every), end if end < len(listed) else None, notes
    )


def find_section(chunks: Sequence[ChunkPlace], name: str) -> Branch:
    """By any part of its heading that fits no other as well. "Outer > inner" tells equal headings apart."""
    if not (every := branches(chunks)):
        raise NotFound("This document has no headings. Read it by `pages` or `offset`, or search in it.")
    *outer, wanted = _comparable(name).split(HEADING_SEPARATOR)
    below = [it for it in every if all(part in _comparable(" ".join(it.path[:-1])) for part in outer)]
    words = re.compile(rf"(?<![\w.]){re.escape(wanted)}(?!\.?\w)")
    tests: tuple[Callable[[str], object], ...] = (
        lambda title: wanted in (title, unnumbered(title)),
        words.search,
        lambda title: wanted in title and not wanted[-1:].isdigit(),  # § 1 is not § 12
    )
    for test in tests:
        found: list[Branch] = []
        for branch in below:
            if test(_comparable(branch.path[-1])) and not (found and found[-1].holds(branch)):
                found.append(branch)
        if len(found) == 1:
            return found[0]
        if found:
            named = [f"{HEADING_SEPARATOR.join(it.path[-3:])} (chunk {it.chunks[0].id})" for it in found]
            choices = "\n".join(bullets(named, _CANDIDATES))
            raise InvalidRequest(
                f"{name!r:.100} fits {len(found)} headings. Give more of one, or its `chunk_id`:\n{choices}"
            )
    raise NotFound(f"No heading has {name!r:.100}. With `outline`, the reply lists the headings.")


def unnumbered(title: str) -> str:
    """Of a title in lower case."""
    return _NUMBERING.sub("", title)


def _comparable(text: str) -> str:
    """As people type it: §2 for § 2, and ue for ü."""
    return one_line(text.casefold().translate(_UMLAUTS).replace("§", "§ "))


def _levels_that_fit(every: list[Branch], room: int) -> list[Branch]:
    """At least down to the first level that branches."""
    listed: list[Branch] = []
    for depth in sorted({len(branch.path) for branch in every}):
        deeper = [branch for branch in every if len(branch.path) <= depth]
        if len(listed) >= depth and sum(map(_size, deeper)) > room:
            break
        listed = deeper
    return listed


def _size(branch: Branch) -> int:
    return len(branch.path[-1]) + 2 * len(branch.path) + _ENTRY_SIZE


def _entry(branch: Branch) -> OutlineEntry:
    first, size = branch.chunks[0], sum(chunk.length for chunk in branch.chunks)
    place = first.page, first.page_label, first.line, first.attachment
    return OutlineEntry(branch.path[-1], len(branch.path), first.id, *place, size, first.attachment_type)
