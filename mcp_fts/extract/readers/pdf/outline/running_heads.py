"""The lines that recur at the top and bottom of pages, and the sentences that they stand in the way of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from mcp_fts.extract.readers.layout import Item, Line
from mcp_fts.extract.readers.pdf.pages import Page

_MARGIN = 2  # lines at a page's top or bottom that may be a header or footer
_RUNNING_LINE = 30  # characters; a shorter last line is a label or the end of its paragraph
_PAGE_NUMBER = re.compile(r"\W*(?:(?:seite|page|s\.|p\.) ?)?\0(?: ?(?:/|von|of) ?\d+)?\W*", re.I)
_WORD = re.compile(r"\w+")
_OUTER_NUMBER = re.compile(r"^\d+ | \d+$")
_NUMBERED = re.compile(r"\W?\w* ?\d+")  # as "§ 3" and "Chapter 2", which differ only in their numbers

_Key = tuple[str, int]


def find(pages: Sequence[Page]) -> set[Line]:
    """Return the lines that recur at one height in the margins, whatever page number they hold."""

    def key(line: Line) -> tuple[str, float, int]:
        text = line.text if _NUMBERED.fullmatch(line.text) else _OUTER_NUMBER.sub("", line.text)
        return text, line.style.size, round(line.y / 4)

    keyed = {line: key(line) for page in pages for line in _margins(page)}
    counts = Counter(keyed.values())
    for lines in (page.lines for page in pages):  # a head that fills the margin may have a further line
        if len(lines) > _MARGIN and all(counts[keyed[line]] > 1 for line in lines[:_MARGIN]):
            keyed[lines[_MARGIN]] = key(lines[_MARGIN])
    counts = Counter(keyed.values())
    return {line for line, own in keyed.items() if counts[own] > 1}


def join_pages(pages: Sequence[Page]) -> None:
    """Where a sentence goes on overleaf, take out the page number and running head between its halves.

    No text is lost by it: a page is cited with its number, and a running head stays at least once.
    """
    heads = Counter(key for page in pages for key in {_key(line, page) for line in _margins(page)})

    def furniture(items: Sequence[Item], page: Page) -> list[_Key]:
        keys = (_key(line, page) if isinstance(line, Line) else ("", 0) for line in items[:-1][:_MARGIN])
        return list(takewhile(lambda key: heads[key] > 1 or _PAGE_NUMBER.fullmatch(key[0]), keys))

    for page, following in pairwise(pages):
        if not (page.items and following.items):
            continue
        footer = furniture(page.items[::-1], page)
        last = page.items[-1 - len(footer)]
        if not isinstance(last, Line) or len(last.text) < _RUNNING_LINE:
            continue
        if not (last.text[-1].isalpha() or last.text[-1] in ",-\xad¬"):
            continue
        heads.subtract(footer)
        header = furniture(following.items, following)
        heads.subtract(header)
        del page.items[len(page.items) - len(footer) :], following.items[: len(header)]
        first = following.items[0]
        if (
            last.text[-1] in "-\xad¬"
            and last.text[-2].isalpha()
            and isinstance(first, Line)
            and first.text[0].isalpha()
        ):
            rest_of_word, _, first.text = first.text.partition(" ")
            page.items.append(Line(rest_of_word))
            if not first.text:
                del following.items[0]


def _margins(page: Page) -> Iterator[Line]:
    lines = page.lines
    yield from dict.fromkeys(lines[:_MARGIN] + lines[-_MARGIN:])


def _key(line: Line, page: Page) -> _Key:
    """Return the line with a mark for its page's own number, and its height: the body repeats lines too."""
    number, text = page.label or str(page.number), line.text
    if number in text:
        text = _WORD.sub(lambda word: "\0" if word[0] == number else word[0], text)
    return text, round(line.y / 4)
