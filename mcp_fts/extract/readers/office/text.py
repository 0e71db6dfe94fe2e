"""Paragraphs, notes, comments, captions and the title, as all office formats have them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, groupby, islice, takewhile

from mcp_fts.document import builder, inline
from mcp_fts.document.blocks import Aside, Block, Caption, Item, Paragraph, Section, Table, Text
from mcp_fts.document.inline import Run

BODY_TEXT = 9  # the outline level of what is no heading

TITLE_STYLE = re.compile(r"title|titel|titre|titolo|t[ií]?tulo", re.I)  # Word drops the í from a style's id
CAPTION_STYLE = re.compile(r"caption|beschriftung|table|tabelle", re.I)

_OF_PICTURE = re.compile(r"(?i)\W*(?:fig|abb|bild|illustr|gra[fp]|chart|diagram|[fp]h?oto|listing|equation)")
_OPENING = 100  # paragraphs; a later one in the Title style heads a part, such as an annex
_MOST_TITLE_PARAGRAPHS = 3
_LONGEST_TITLE = 300  # characters; more is running text in the wrong style
_PROMPT = re.compile(r"\[.*\]")  # a template's, such as "[Document title]"


@dataclass(slots=True)
class Note(Paragraph):
    """A footnote or text box. It follows its paragraph or row, so as not to split that."""


def paragraph(
    runs: Sequence[Run],
    label: str = "",
    outline: int = BODY_TEXT,
    *,
    is_item: bool = False,
    is_caption: bool = False,
) -> list[Block]:
    """Return the block of a paragraph with this automatic number, or none if it is blank."""
    runs = [f"{label} ", *runs] if label else runs
    if not (shown := inline.text(runs)).strip():
        return []
    if outline < BODY_TEXT and (heading := builder.heading(outline, runs)).title.strip():
        return [heading]
    if is_caption and not _OF_PICTURE.match(shown):
        return [Caption(shown)]
    return [Item(shown) if is_item else Paragraph(shown)]


def noted(blocks: Iterable[Block]) -> list[Block]:
    """Return the blocks of a note, text box or margin: its paragraphs as one, and none as a heading."""
    found: list[Block] = []
    for is_text, alike in groupby(blocks, lambda block: isinstance(block, Text)):
        if not is_text:
            found += alike
        elif lines := [it.text for it in alike if isinstance(it, Text) and it.text.strip()]:
            found.append(Note("\n".join(lines)))
    return found


def comment(blocks: Iterable[Block], author: str = "", cell: str = "") -> Aside:
    author = " ".join(author.split())
    details = [f"{word} {value}" for word, value in (("by", author), ("on", cell)) if value]
    return Aside("comment", noted(blocks), " ".join(details) or None)


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with each caption above its table. One that has no table is a paragraph.

    A caption between two tables belongs to the side on which the document's other captions stand.
    """
    is_table = [isinstance(block, Table) for block in blocks] + [False]
    sides = {at: (is_table[at - 1], is_table[at + 1]) for at, it in enumerate(blocks) if type(it) is Caption}
    votes = list(sides.values())
    stand_below = votes.count((True, False)) > votes.count((False, True))
    found: list[Block] = []
    for at, block in enumerate(blocks):
        follows, precedes = sides.get(at, (False, False))
        if follows and (stand_below or not (precedes or at - 2 in sides)):
            found.insert(-1, block)
        elif isinstance(block, Caption) and not precedes:
            found.append(Paragraph(block.text))
        else:
            found.append(block)
    return found


class Opening:
    """A text's first paragraphs. One in the Title style beats the properties' title, often a template's."""

    def __init__(self) -> None:
        self._paragraphs: list[tuple[bool, str]] = []

    def add(self, runs: Sequence[Run], *, is_title: bool) -> None:
        if len(self._paragraphs) < _OPENING:
            self._paragraphs.append((is_title, inline.words(runs)))

    def title(self) -> str:
        """Return the first paragraphs in a row that have the Title style, or nothing if they are no title."""
        written = ((is_title, text) for is_title, text in self._paragraphs if text.strip())
        row = takewhile(lambda pair: pair[0], dropwhile(lambda pair: not pair[0], written))
        texts = dict.fromkeys(text for _, text in islice(row, _MOST_TITLE_PARAGRAPHS))
        title = " ".join(" ".join(texts).split())
        return "" if len(title) > _LONGEST_TITLE or _PROMPT.fullmatch(title) else title


def lone_chapter(sections: Iterable[Section]) -> str:
    """Return the outermost heading if there is only one, which then serves as a title."""
    chapters = {section.heading[0] for section in sections if section.heading}
    return chapters.pop() if len(chapters) == 1 else ""
