"""A storage: the text of a body, box, note or cell in an IWA document, with tables of what applies where.

Positions count UTF-16 code units.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from mcp_fts.document import inline
from mcp_fts.extract.readers.iwork.iwa import Message, Objects

_STYLES, _RUN_STYLES, _ATTACHMENTS, _FIELDS, _FOOTNOTES, _SECTIONS, _DELETIONS = 5, 8, 9, 11, 16, 17, 22
_HIGHLIGHTS, _OVERLAPPING_HIGHLIGHTS = 23, 25
_PLACEHOLDER, _LINK = 2031, 2032
BOLD, STRUCK = 1, 12  # properties of a style's characters
_MOST_PARENTS = 20

_PARAGRAPH = re.compile("[^\n\r\4\5\f\u2029]+.?|.", re.S)  # with the break that ends it
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_FILLER = "\0"
_SHOWN = str.maketrans(
    {_FILLER: None, "\ufffc": " ", "\x0e": " ", "\u2028": "\n", **dict.fromkeys("\n\r\4\5\f\u2029", " ")}
)


class Styles:
    """What a document's styles say. Each has only what differs from its parent."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self.name = cache(self._name)
        self.has = cache(self._has)

    def _name(self, identifier: int) -> str:
        """Return the name that was chosen. A paragraph with formatting of its own has a style without one."""
        return next((it.at(1).text(1) for it in self._lineage(identifier) if 1 in it.at(1)), "")

    def _has(self, identifier: int, field: int) -> bool | None:
        """Whether a style's characters have this property, or None if it does not say."""
        own = (style.at(11) for style in self._lineage(identifier))
        return next((bool(it.number(field)) for it in own if field in it), None)

    def _lineage(self, identifier: int) -> Iterator[Message]:
        for _ in range(_MOST_PARENTS):
            if identifier not in self._objects:
                return
            yield (style := self._objects[identifier])
            identifier = next(iter(style.at(1).references(3)), 0)


class Paragraph(NamedTuple):
    runs: list[inline.Run]
    style: int  # the object's identifier, or 0
    anchored: list[int]  # objects that belong to it, such as a table, a footnote or a comment


def paragraphs(storage: Message, objects: Objects, styles: Styles) -> Iterator[Paragraph]:
    """Yield the paragraphs, without a template's placeholder text and what a tracked change has deleted."""
    text = _ASTRAL.sub(lambda found: found[0] + _FILLER, storage.text(3))
    fields = [(*run, objects[run[2]].kind) for run in _runs(storage, _FIELDS, len(text))]
    deleted = list(_runs(storage, _DELETIONS, len(text)))
    shown = list(text)
    for start, end, *_ in deleted + [field for field in fields if field[3] == _PLACEHOLDER]:
        shown[start:end] = _FILLER * len(shown[start:end])
    own_styles = list(_runs(storage, _STYLES, len(text)))
    struck: list[bool | None] = [None] * len(text)
    for start, end, style in _runs(storage, _RUN_STYLES, len(text)):
        struck[start:end] = [styles.has(style, STRUCK)] * len(struck[start:end])
    links = [(start, objects[target].text(2)) for start, _, target, kind in fields if kind == _LINK]
    links.reverse()
    anchors = [
        (start, target)
        for table in (_ATTACHMENTS, _FOOTNOTES, _SECTIONS, _HIGHLIGHTS)
        for start, _, target in _runs(storage, table, len(text))
        if table == _SECTIONS or not any(first <= start < end for first, end, _ in deleted)
    ]
    for entry in storage.at(_OVERLAPPING_HIGHLIGHTS).all(1):
        anchors += ((entry.at(1).number(1), target) for target in entry.references(2))
    anchors.sort(reverse=True)
    for found in _PARAGRAPH.finditer(text):
        anchored = []
        while anchors and anchors[-1][0] < found.end():
            anchored.append(anchors.pop()[1])
        at = bisect_right(own_styles, found.start(), key=lambda run: run[0])
        style = own_styles[at - 1][2] if at else 0
        runs, start = list[inline.Run](), found.start()
        for is_struck, alike in groupby(struck[start : found.end()]):
            end = start + len(list(alike))
            is_struck = styles.has(style, STRUCK) if is_struck is None else is_struck
            runs.append(inline.run("".join(shown[start:end]).translate(_SHOWN), is_struck=bool(is_struck)))
            start = end
        while links and links[-1][0] < found.end():
            runs = inline.with_link(runs, links.pop()[1])
        yield Paragraph(runs, style, anchored)
    if anchors:
        yield Paragraph([], 0, [target for _, target in reversed(anchors)])


def _runs(storage: Message, table: int, length: int) -> Iterator[tuple[int, int, int]]:
    """Yield the start, end and object of each run that has one."""
    entries = storage.at(table).all(1)
    ends = [entry.number(1) for entry in entries[1:]] + [length]
    for entry, end in zip(entries, ends, strict=False):
        for target in entry.references(2):
            yield entry.number(1), end, target
