"""The headings that a PDF's bookmarks give, each at the lines that print it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.layout import Line
from mcp_fts.extract.readers.pdf.outline.headings import Start
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.text.folding import letters

_NUMBERING = re.compile(r"(?:chapter|kapitel|appendix|anhang|part|teil)?(?:[a-z]?\d*|[ivx]+)")
_WRAPPED = 15  # a line of so many letters that begins a title is taken for its first line


class Bookmark(NamedTuple):
    level: int
    title: str
    top: float | None  # the height that it leads to, from the page's bottom


def read(pdf: pdfium.PdfDocument) -> dict[int, list[Bookmark]]:
    """Return the bookmarks by the number of their page."""
    marks = defaultdict(list)
    for mark in pdf.get_toc():
        target = mark.get_dest()
        if target and (index := target.get_index()) is not None:
            try:
                marks[index + 1].append(Bookmark(mark.level, mark.get_title(), _top(target)))
            except UnicodeDecodeError:
                continue
    return marks


def headings(pages: Sequence[Page], marks: dict[int, list[Bookmark]]) -> dict[int, list[Start]]:
    return {page.number: list(_located(page, marks[page.number])) for page in pages if page.number in marks}


def _top(target: pdfium.PdfDest) -> float | None:
    mode, place = target.get_view()
    at = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0}.get(mode, len(place))
    return (place[at] or None) if at < len(place) else None


def _located(page: Page, marks: list[Bookmark]) -> Iterator[Start]:
    """Yield each at the line that prints its title, or else where it leads, or else at the one before it."""

    @cache
    def key(at: int) -> str:
        return _key(item.text) if isinstance(item := page.items[at], Line) else ""

    at, end = 0, len(page.items)
    for level, title, top in marks:
        wanted, ahead = _key(title), range(at, end)
        below = [n for n in ahead if top and not page.turn and page.items[n].y > -top - 1]
        # A running head may print the title too, above the place that the bookmark leads to.
        printing = next((n for n in (*below, *ahead) if _printed(key(n), wanted)), None)
        if printing is None:
            at = below[0] if below else at
            yield Start(at, 0, level, title)
            continue
        at, count, printed = printing, 1, _printed(key(printing), wanted)
        while (
            at + count < end and key(at + count) and wanted.startswith(printed := printed + key(at + count))
        ):
            count += 1
        yield Start(at, count, level, title)


def _key(text: str) -> str:
    return letters(text).casefold()


def _printed(line: str, title: str) -> str:
    """Return the title or its first line, if that is what a line prints, perhaps after a number. Else ""."""
    start = len(line) - len(title) if title and line.endswith(title) else line.find(title[:_WRAPPED])
    is_printed = start >= 0 and _NUMBERING.fullmatch(line[:start]) and title.startswith(line[start:])
    return line[start:] if is_printed else ""
