"""Headings to heading paths, and a text to the sections that they start."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcp_fts.model.documents import Section

_LONGEST_HEADING = 200  # it is stored with every chunk below it


class Heading(NamedTuple):
    offset: int  # in the text
    level: int  # smaller is further out
    title: str  # empty where a part ends and no other begins


class OpenHeadings:
    """The headings that are open at one point of a document."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, title: str) -> tuple[str, ...]:
        """The path from this heading on."""
        while self._open and self._open[-1][0] >= level:
            self._open.pop()
        if title := " ".join(title.split())[:_LONGEST_HEADING]:
            self._open.append((level, title))
        return tuple(title for _, title in self._open)


def split(text: str, headings: Iterable[Heading]) -> list[Section]:
    """The text, verbatim and with its line numbers, cut before each heading."""
    sections = []
    above = OpenHeadings()
    path: tuple[str, ...] = ()
    start, line = 0, 1
    for offset, level, title in (*headings, Heading(len(text), 0, "")):
        if offset > start:
            sections.append(Section(text[start:offset], path, line=line))
            line += text.count("\n", start, offset)
            start = offset
        path = above.enter(level, title)
    return sections


def first_heading(sections: Iterable[Section]) -> str:
    return next((section.heading[0] for section in sections if section.heading), "")


def title_among(headings: Sequence[Heading], *, opens: bool) -> str:
    """The first heading, if it is the document's title and not that of a part. It `opens` the text or not."""
    if not headings:
        return ""
    first, *others = headings
    signs = (opens, first.level == 1, all(other.level > first.level for other in others))
    return " ".join(first.title.split())[:_LONGEST_HEADING] if sum(signs) >= 2 else ""
