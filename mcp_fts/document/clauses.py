"""Numbered clauses that are not marked as headings: the lines that start with `(3)`, `4.2` or `b)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp_fts.text import sentences
from mcp_fts.text.markup import LEADER

_MARGIN = r"^(?P<indent>[ \t]*)(?:[#>*-]+[ \t]+)?[*_]*"
_NUMBER = r"(?:\d{1,4}[a-zA-Z]?|[A-Z])(?:\.\d{1,3})*|[a-z]|[ivx]{2,4}|[IVX]{2,5}"
_LABEL = re.compile(
    rf"{_MARGIN}(?P<before>\(|§ ?|[A-Z][A-Za-z]{{2,9}}\.? (?=\d|[IVX]+\b))?(?P<number>{_NUMBER})"
    r"(?P<after>\.?\)|[.:]?)[*_]*(?=\s|$)",
    re.MULTILINE,
)
# A line that was wrapped inside a reference starts with a number too.
_REFERRING = re.compile(r"(?i)(?:§|\b(?:sections?|clause|abs\.|absatz|satz|nr\.|nummer|ziffer))\s*$")
_TITLE = re.compile(r"[ \t]*$|[ \t]+(?:[-–—] )?[*_(\"„“]*(?!Abs\b|Absatz\b|Satz\b)[A-ZÄÖÜ]", re.MULTILINE)
_SENTENCE_NUMBER = re.compile(r"^(\d{1,2})[ \t]{2,}(?=\S)", re.MULTILINE)


class Extent(NamedTuple):
    start: int
    end: int


class Clause(NamedTuple):
    """A numbered line, with the text up to the next of its list."""

    extent: Extent
    word: str  # before its number: "(", "§", "Section" or the like; empty for a bare number


class _Label(NamedTuple):
    start: int
    indent: int
    word: str
    number: str
    is_closed: bool  # by a bracket

    @property
    def series(self) -> tuple[object, ...]:
        return self.word.lower(), self.is_closed, self.number.rpartition(".")[0], self.number[0].isdigit()


def clauses(text: str, within: Extent, number: str) -> list[Clause]:
    """Return the clauses with this number, the least indented first.

    A number counts only where its list has another, since a day or an amount may start a line too. A clause
    ends where the next of its list or of an outer one starts, or else where `within` does.
    """
    labels = list(_labels(text, within))
    found = []
    for place, label in enumerate(labels):
        if label.number.lower() != number.lower():
            continue
        following = next((it for it in labels[place + 1 :] if _ends(label, it)), None)
        is_listed = following or any(_follows(it, label) for it in labels[:place])
        if is_listed or label.word == "(":
            extent = Extent(label.start, following.start if following else within.end)
            found.append((label.indent, Clause(extent, label.word)))
    return [clause for _, clause in sorted(found)]


def sentence_start(text: str, within: Extent, number: int) -> int | None:
    """Return where a sentence starts: by its printed number, or else by a count that may be off."""
    if printed := {int(it[1]): it.start() for it in reversed([*_SENTENCE_NUMBER.finditer(text, *within)])}:
        return printed.get(number)
    starts = [start for start, _ in sentences.split(text, *within)]
    return starts[number - 1] if 0 < number <= len(starts) else None


def _labels(text: str, within: Extent) -> Iterator[_Label]:
    for found in _LABEL.finditer(text, *within):
        word, number, start = (found["before"] or "").strip(), found["number"], found.start()
        if word == "(" and ")" not in found["after"]:
            continue
        if word not in ("", "(") and not (found["after"] or _TITLE.match(text, found.end())):
            continue
        if not (word or found["after"] or ("." in number and _TITLE.match(text, found.end()))):
            continue
        line = text[start : found.end() + 200].partition("\n")[0]
        is_wrapped = text[start - 2 : start] != "\n\n" and _REFERRING.search(text[max(start - 14, 0) : start])
        if not LEADER.search(line) and not is_wrapped:
            yield _Label(start, len(found["indent"]), word, number, ")" in found["after"])


def _follows(first: _Label, second: _Label) -> bool:
    """Whether the second is the next of the first one's list: 4 or 3a after 3, and c after b."""
    if (
        first.series != second.series or abs(first.indent - second.indent) > 1
    ):  # 9 and 10 may be set flush right
        return False
    (one, letter), (other, next_letter) = _last_place(first.number), _last_place(second.number)
    return other == one + 1 or (other == one and next_letter > letter)


def _ends(label: _Label, later: _Label) -> bool:
    """Whether a later label is the next of the same list, or of one above it: 4.3, 5 or 5.1 after 4.2."""
    if _follows(label, later):
        return True
    outer, inner = label.number.split("."), later.number.split(".")
    return later.indent <= label.indent and any(
        inner[:depth] == outer[:depth]
        and outer[depth].isdigit()
        and inner[depth] == str(int(outer[depth]) + 1)
        for depth in range(min(len(outer) - 1, len(inner)))
        if inner[depth + 1 :] == ["1"] or later.indent < label.indent
    )


def _last_place(number: str) -> tuple[int, str]:
    place = number.rpartition(".")[2]
    if digits := re.match(r"\d+", place):
        return int(digits[0]), place[digits.end() :]
    return (ord(place), "") if len(place) == 1 else (0, place)
