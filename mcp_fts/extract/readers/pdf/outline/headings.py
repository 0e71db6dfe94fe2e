"""Headings, told by their type and numbering. In doubt there is none, as a wrong one misleads.

Runs of lines that stand out from the body are candidates. Those that have a heading's shape, in a style that
leads into text time and again, are headings. Each lies within the last one that outranks it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mcp_fts.document.writer import is_caption, is_unit
from mcp_fts.extract.readers.layout import Item, Line, texts
from mcp_fts.extract.readers.layout.geometry import FILLER, Style
from mcp_fts.extract.readers.pdf.outline import letterheads, numbering
from mcp_fts.extract.readers.pdf.outline.numbering import Number
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.text import dates, figures

LARGER = 1.08  # times the body's size
MOST_LINES = 3
LONGEST = 160  # characters

_SMALLER = 0.89  # times the body's size; bold type that is smaller is a figure's or a note's
_LEADING = 1.4  # times a line's size; a longer step down to it leaves a gap
_WRAPPED = 1.75  # times its size; a longer step leads to another run
_NUMBER_ABOVE = 4  # times its size: so far may "Chapter 2" stand above its name
_LONGEST_PLAIN = 90  # characters, if it is no larger than the body and has no number
_ACRONYM = 7  # characters
_BODY = 1000  # characters; fewer in a larger type may be a title or a lead
_FOLLOWING = 2  # lines, in which the text below a heading begins

WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff\uac00-\ud7a3]{2}")
_PROSE = re.compile(r"(?:[^\W\d_]{2,}[,.]? +){4}|[\u3040-\u9fff]{12}")
_ENTRY = re.compile(r"[^\d ] \d{1,4}$")  # of a table of contents, with its page
_NO_HEADING = re.compile(r"[,;=]$|^[•·▪◦*–-]|@\w+\.\w|://|www\.|\ufffd|\b(?:Seite|Page) \d")
_FIGURE = re.compile(r"(?i:Abb(?:ildung)?|Fig(?:ure)?|Listing)\.? ?\d")
_CITATION = re.compile(r"[a-zäöü(\d]|Abs\b|Absatz|Satz\b|Nr\.|[A-Z]\w*[A-Z]\b(?![A-ZÄÖÜ ]*$)|\w*G[BO]?\b")


class Start(NamedTuple):
    """Where a section starts among a page's items."""

    at: int
    lines: int  # that print its heading
    level: int
    title: str | None = None  # if it is not what those print; empty where sections end and none begins


@dataclass(slots=True, eq=False)
class Run:
    """Lines in one style that may be one heading."""

    page: Page
    at: int  # among the page's items
    lines: list[Line]
    text: str
    number: Number | None

    @property
    def style(self) -> Style:
        return self.lines[-1].style

    @property
    def following(self) -> Sequence[Item]:
        end = self.at + len(self.lines)
        return self.page.items[end : end + _FOLLOWING]

    @property
    def look(self) -> tuple[Style, bool]:
        """Its type, and whether it is in capitals."""
        return self.style, self.text.isupper() and len(self.text) > _ACRONYM


def find(pages: Sequence[Page], ignored: Collection[Line]) -> dict[int, list[Start]]:
    """Return the starts of sections by their page's number. The title and running heads are `ignored`."""
    pages = [page for page in pages if not page.ocr]  # a scanner only guesses at sizes
    body, is_letter = body_style(pages), letterheads.is_letter(pages)
    candidates = [
        run
        for page in pages
        for run in runs(page, body, ignored)
        if run.number or not (is_letter and page.number == 1)
    ]
    shaped = [run for run in candidates if _has_shape(run, body) and _stands_alone(run, body, ignored)]
    headings = _in_heading_styles(shaped, body)
    found = defaultdict(list)
    for run, start in _nested(candidates, headings, body):
        found[run.page.number].append(start)
    return found


def body_style(pages: Sequence[Page]) -> Style:
    """Return the largest type that holds much of the prose: small print or code may hold more."""
    characters: dict[Style, float] = defaultdict(float)
    for page in pages:
        for item in page.items:
            characters[item.style] += sum(map(len, texts([item]))) * (1 if is_prose(item) else 0.1)
    most = max(characters.values(), default=0)
    common = (style for style, count in characters.items() if count == most or count > max(most / 4, _BODY))
    return max(common, key=lambda style: (style.size, characters[style]), default=Style(0))


def runs(page: Page, body: Style, ignored: Collection[Line] = ()) -> Iterator[Run]:
    """Yield what stands out from the body, or begins like "§ 3"."""
    run = None
    for at, line in enumerate(page.items):
        if not isinstance(line, Line) or not line.style.size or line in ignored:
            continue
        if run and run.at + len(run.lines) == at and _goes_on(run, line, body):
            run.lines.append(line)
            run.text += f" {line.text}"
            continue
        if run:
            yield run
        number = numbering.of(line.text)
        is_marked = stands_out(line.style, body) or (number and (number.word or line.text.isupper()))
        run = Run(page, at, [line], line.text, number) if is_marked else None
    if run:
        yield run


def stands_out(style: Style, body: Style) -> bool:
    is_other = style.bold > body.bold or style.italic > body.italic or style.colour != body.colour
    return style.size >= body.size * LARGER or (is_other and style.size >= body.size * _SMALLER)


def is_prose(item: Item, body: Style | None = None) -> bool:
    """Whether it is a line of running text, in no larger type than the body's."""
    if not isinstance(item, Line) or (body and item.end.size >= body.size * LARGER):
        return False
    return bool(_PROSE.search(item.text))


def is_wording(text: str) -> bool:
    """Whether it may name something, and is no address, amount, day, caption or part of a sentence."""
    if _NO_HEADING.search(text) or FILLER.search(text) or _FIGURE.match(text) or is_caption(text):
        return False
    if letterheads.ADDRESS.search(text) or _is_unit(text):
        return False
    if any(amount.currency or amount.end == len(text) for amount in figures.amounts(text)):
        return False
    return not any(day.end - day.start > len(text) / 2 for day in dates.find(text))


def _is_unit(text: str) -> bool:
    return text.startswith("(") and is_unit(text)


def _goes_on(run: Run, line: Line, body: Style) -> bool:
    last = run.lines[-1]
    if last.text.endswith("-") and line.text.isupper():  # in small capitals, the rest of a word is smaller
        return True
    if not stands_out(line.style, body) or numbering.of(line.text) or _is_unit(line.text):
        return False
    step = (line.y - last.y) / max(line.style.size, last.style.size)
    if run.number and run.number.length >= len(run.text):
        return 0 < step < _NUMBER_ABOVE and line.style.size >= last.style.size * 0.8
    if line.style.size >= body.size * LARGER:  # a title's words may differ in slant and colour
        return line.style.size == last.style.size and line.style.bold == last.end.bold and 0 < step < _WRAPPED
    return line.style == last.end and 0 < step < _WRAPPED


def _has_shape(run: Run, body: Style) -> bool:
    """Whether its own words and type are a heading's."""
    text, number, last = run.text, run.number, run.lines[-1]
    name = text[number.length :] if number else text
    if len(run.lines) > MOST_LINES or len(text) > LONGEST or not is_wording(text):
        return False
    if not (WORD.search(name) or (number and number.word)):
        return False
    if max(line.parts for line in run.lines) > 1 + bool(number):  # the cells of a row
        return False
    if not stands_out(last.end, body):
        if text.isupper():  # small capitals end in a smaller type
            return not text.endswith(".")
        is_cited = _CITATION.match(name) or name.endswith(":") or name[-1:].isdigit()
        return not (stands_out(run.style, body) or is_cited) and len(text) <= _LONGEST_PLAIN
    if number:
        return bool(number.word) or not text.endswith(".")
    if run.style.size < body.size * LARGER and (len(text) > _LONGEST_PLAIN or text[0].islower()):
        return False
    return not text.endswith(".") and not letterheads.COMPANY.search(text)


def _stands_alone(run: Run, body: Style, ignored: Collection[Line]) -> bool:
    """Whether it is set off from the line above, and is no entry in a table of contents."""
    near = run.page.items[max(run.at - 2, 0) : run.at + len(run.lines) + 2]
    entries = sum(isinstance(it, Line) and bool(_ENTRY.search(it.text)) for it in near)
    if entries > 2:
        return False
    above, first = run.page.items[run.at - 1], run.lines[0]
    if not isinstance(above, Line) or run.style.size >= body.size * LARGER:
        return True
    if above in ignored and stands_out(run.style, body):  # a statement's name follows its company's closely
        return True
    if not 0 < first.y - above.y < first.style.size * _LEADING:
        return True
    return bool(run.number) and (above.text.endswith(".") or stands_out(above.style, body))


def _in_heading_styles(found: list[Run], body: Style) -> set[Run]:
    """Return those whose style leads into text time and again, as that of a cover or a figure does not."""
    leading: set[Run] = set()
    below = None
    for run in reversed(found):
        # A chapter may open with its first section.
        opens = (
            below in leading
            and below
            and below.lines[0] in run.following[:1]
            and below.style.size <= run.style.size
        )
        if opens or any(not isinstance(it, Line) or is_prose(it, body) for it in run.following):
            leading.add(run)
        below = run
    uses, leads = Counter(map(_kind, found)), Counter(map(_kind, leading))
    proven = {look for look, count in leads.items() if count >= max(2, uses[look] / 3)}
    styles = {style for style, _ in proven}
    kept = set()
    for run in found:
        is_large = run.style.size >= body.size * LARGER
        if _kind(run) in proven:
            keep = run in leading or bool(run.number) or (is_large and run.page.number > 1)
        else:  # such as a preface among numbered chapters
            keep = (
                is_large
                and (run.page.number > 1 or bool(run.number))
                and (run.style in styles or run in leading)
            )
        if keep:
            kept.add(run)
    return kept


def _kind(run: Run) -> tuple[Style, str | None]:
    return run.style, run.number and run.number.word


def _nested(candidates: list[Run], headings: set[Run], body: Style) -> Iterator[tuple[Run, Start]]:
    """Yield the start of each heading, and an end wherever a line that is none outranks an open one."""
    ordered = [run for run in candidates if run in headings]
    followed = {ordered[at] for at in numbering.followed([run.number for run in ordered])}
    pages: dict[Style, set[int]] = defaultdict(set)
    for run in headings:
        pages[run.style].add(run.page.number)

    # Where one heading directly follows another, their types show which is further out.
    opens = Counter(
        (one.look, other.look) for one, other in pairwise(ordered) if other.lines[0] in one.following[:1]
    )

    def outranks(one: Run, other: Run) -> bool:
        if abs(one.style.size - other.style.size) > 0.5:
            return one.style.size > other.style.size
        return opens[one.look, other.look] > 2 * opens[other.look, one.look]

    def holds(outer: Run, inner: Run) -> bool:
        if (
            outer.number
            and inner.number
            and (within := numbering.holds(outer.number, inner.number)) is not None
        ):
            return within
        if outer in followed:  # its section ends at the next number, whatever type stands in between
            return inner not in followed or not outranks(inner, outer)
        is_unique = len(pages[outer.style]) == 1 or outer.page.number == 1
        if is_unique and inner.page is not outer.page and not outer.number:
            return False  # it may be a cover's, and nothing like it will come to end it
        return outranks(outer, inner)

    above: list[Run] = []
    for run in candidates:
        is_heading = run in headings
        is_division = run.number and run.number.word and stands_out(run.style, body)
        if not (
            is_heading or is_division or (run.style.size >= body.size * LARGER and WORD.search(run.text))
        ):
            continue
        level = next((at for at, outer in enumerate(above) if not holds(outer, run)), len(above))
        if is_heading:
            above[level:] = [run]
            yield run, Start(run.at, len(run.lines), level)
        elif level < len(above):
            del above[level:]
            yield run, Start(run.at, 0, level, "")
