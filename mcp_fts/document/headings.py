"""Headings to heading paths, and a text to the sections that they start."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_LONGEST_HEADING = 200  # it is stored with every chunk below it


class Mark(NamedTuple):
    """Where a heading, or a defined term, starts its section in a text."""

    offset: int  # in the text
    level: int  # smaller is further out
    title: str  # empty where a part ends and no other begins


class Part(NamedTuple):
    """The text from one mark to the next."""

    text: str
    heading: tuple[str, ...]
    line: int


class OpenHeadings:
    """The headings that are open at one point of a document."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, title: str) -> tuple[str, ...]:
        """Return the path from this heading on."""
        while self._open and self._open[-1][0] >= level:
            self._open.pop()
        if title := " ".join(title.split())[:_LONGEST_HEADING]:
            self._open.append((level, title))
        return tuple(title for _, title in self._open)


def split(text: str, headings: Iterable[Mark]) -> list[Part]:
    """Return the text, verbatim and with its line numbers, cut before each heading."""
    sections = []
    above = OpenHeadings()
    path: tuple[str, ...] = ()
    start, line = 0, 1
    for offset, level, title in (*headings, Mark(len(text), 0, "")):
        if offset > start:
            sections.append(Part(text[start:offset], path, line))
            line += text.count("\n", start, offset)
            start = offset
        path = above.enter(level, title)
    return sections


def subdivided(parts: Iterable[Part], terms: Callable[[str], Iterable[Mark]]) -> list[Part]:
    """Return the parts, cut at the terms that a function finds in each one's text."""
    return [
        Part(inner.text, part.heading + inner.heading, part.line + inner.line - 1)
        for part in parts
        for inner in split(part.text, terms(part.text))
    ]


def first_heading(sections: Iterable[Part]) -> str:
    return next((section.heading[0] for section in sections if section.heading), "")


def title_among(headings: Sequence[Mark], *, opens: bool) -> str:
    """Return the first heading if it is the title, and not that of a part. It `opens` the text or not."""
    if not headings:
        return ""
    first, *others = headings
    signs = (opens, first.level == 1, all(other.level > first.level for other in others))
    return " ".join(first.title.split())[:_LONGEST_HEADING] if sum(signs) >= 2 else ""
