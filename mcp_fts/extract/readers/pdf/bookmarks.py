"""The headings that a PDF's bookmarks give, and pages cut into sections at headings."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pypdfium2 as pdfium

from mcp_fts.document.blocks import Section
from mcp_fts.document.headings import Mark, OpenHeadings
from mcp_fts.document.recognise import blocks
from mcp_fts.extract.readers.pdf.pages import Page

_NOT_WORD = re.compile(r"[^\w\n]+")
_NUMBERING = re.compile(r"(?:chapter|kapitel|appendix|anhang|part|teil)?(?:[a-z]?\d*|[ivx]+)")
_WRAPPED = 15  # a line of so many letters that begins a title is taken for its first line

Marks = dict[int, list[tuple[int, str]]]  # level and title, by page number


def sections(pages: list[Page], headings: dict[int, list[Mark]]) -> list[Section]:
    parts = []
    above = OpenHeadings()
    path: tuple[str, ...] = ()
    for page in pages:
        text = _with_notes(page)
        start = 0
        for offset, level, title in headings.get(page.number, ()):
            parts.append(
                Section(
                    blocks(text[start:offset], "".join(path[-1:])),
                    path,
                    page.number,
                    page.label,
                    ocr=page.ocr,
                )
            )
            start, path = offset, above.enter(level, title)
        parts.append(
            Section(blocks(text[start:], "".join(path[-1:])), path, page.number, page.label, ocr=page.ocr)
        )
        parts.append(Section(blocks(page.inset_text), path, page.number, page.label, ocr=True))
    return [part for part in parts if part.text.strip()]


def read(pdf: pdfium.PdfDocument) -> Marks:
    marks = defaultdict(list)
    for mark in pdf.get_toc():
        target = mark.get_dest()
        if target and (index := target.get_index()) is not None:
            try:
                marks[index + 1].append((mark.level, mark.get_title()))
            except UnicodeDecodeError:
                continue
    return marks


def headings(pages: list[Page], marks: Marks) -> dict[int, list[Mark]]:
    marked = (page for page in pages if page.number in marks)
    return {page.number: list(_located(_with_notes(page), marks[page.number])) for page in marked}


def _with_notes(page: Page) -> str:
    return f"{page.text}\n\n{page.notes}" if page.notes else page.text


def _located(text: str, marks: list[tuple[int, str]]) -> Iterator[Mark]:
    """Each bookmark at the line that prints its title, or else where the one before it is."""
    lines = text.split("\n")
    keys = _key(text).split("\n")
    line = offset = 0
    for level, title in marks:
        wanted = _key(title)
        found = next((n for n in range(line, len(keys)) if _prints(keys[n], wanted)), line)
        offset += sum(len(passed) + 1 for passed in lines[line:found])
        line = found
        yield Mark(offset, level, title)


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).casefold()


def _prints(line: str, title: str) -> bool:
    if title and line.endswith(title):
        return bool(_NUMBERING.fullmatch(line[: -len(title)]))
    return len(line) >= _WRAPPED and title.startswith(line)
