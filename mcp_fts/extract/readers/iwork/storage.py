"""A storage: the text of a body, box, note or cell in an IWA document, with tables of what applies where.

Positions count UTF-16 code units.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mcp_fts.extract.readers.iwork.iwa import Message, Objects

_STYLES, _ATTACHMENTS, _FIELDS, _FOOTNOTES, _SECTIONS, _DELETIONS = 5, 9, 11, 16, 17, 22
_HIGHLIGHTS, _OVERLAPPING_HIGHLIGHTS = 23, 25
_PLACEHOLDER, _LINK = 2031, 2032
_MOST_PARENTS = 20

_PARAGRAPH = re.compile("[^\n\r\4\5\f\u2029]+.?|.", re.S)  # with the break that ends it
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_FILLER = "\0"
_SHOWN = str.maketrans(
    {_FILLER: None, "\ufffc": " ", "\x0e": " ", "\u2028": "\n", **dict.fromkeys("\r\4\5\f\u2029", "\n")}
)


class Paragraph(NamedTuple):
    text: str
    style: int  # the object's identifier, or 0
    anchored: list[int]  # objects that belong to it, such as a table, a footnote or a comment


def paragraphs(storage: Message, objects: Objects) -> Iterator[Paragraph]:
    """Without a template's placeholder text, and without what a tracked change has deleted."""
    text = _ASTRAL.sub(lambda found: found[0] + _FILLER, storage.text(3))
    fields = [(*run, objects[run[2]].kind) for run in _runs(storage, _FIELDS, len(text))]
    deleted = list(_runs(storage, _DELETIONS, len(text)))
    shown = list(text)
    for start, end, *_ in deleted + [field for field in fields if field[3] == _PLACEHOLDER]:
        shown[start:end] = _FILLER * len(shown[start:end])
    styles = list(_runs(storage, _STYLES, len(text)))
    anchors = [
        (start, target)
        for table in (_ATTACHMENTS, _FOOTNOTES, _SECTIONS, _HIGHLIGHTS)
        for start, _, target in _runs(storage, table, len(text))
        if table == _SECTIONS or not any(first <= start < end for first, end, _ in deleted)
    ]
    anchors += ((start, target) for start, _, target, kind in fields if kind == _LINK)
    for entry in storage.at(_OVERLAPPING_HIGHLIGHTS).all(1):
        anchors += ((entry.at(1).number(1), target) for target in entry.references(2))
    anchors.sort(reverse=True)
    for found in _PARAGRAPH.finditer(text):
        anchored = []
        while anchors and anchors[-1][0] < found.end():
            anchored.append(anchors.pop()[1])
        style = bisect_right(styles, found.start(), key=lambda run: run[0])
        own = "".join(shown[found.start() : found.end()]).translate(_SHOWN).strip()
        yield Paragraph(own, styles[style - 1][2] if style else 0, anchored)
    if anchors:
        yield Paragraph("", 0, [target for _, target in reversed(anchors)])


def style_name(identifier: int, objects: Objects) -> str:
    """A paragraph with formatting of its own has a style without a name, whose parent is the one chosen."""
    style = objects[identifier].at(1) if identifier else Message()
    for _ in range(_MOST_PARENTS):
        if 1 in style or 3 not in style:
            break
        style = objects.one(style, 3).at(1)
    return style.text(1)


def _runs(storage: Message, table: int, length: int) -> Iterator[tuple[int, int, int]]:
    """The start, end and object of each run that has one."""
    entries = storage.at(table).all(1)
    ends = [entry.number(1) for entry in entries[1:]] + [length]
    for entry, end in zip(entries, ends, strict=False):
        for target in entry.references(2):
            yield entry.number(1), end, target
