"""The title that a PDF's first page prints, in its largest type."""

import re
from collections.abc import Collection, Sequence

from mcp_fts.extract.readers.layout import Line
from mcp_fts.extract.readers.layout.geometry import Style
from mcp_fts.extract.readers.pdf.outline import headings, letterheads
from mcp_fts.extract.readers.pdf.outline.headings import Run
from mcp_fts.extract.readers.pdf.outline.letterheads import ADDRESS, COMPANY
from mcp_fts.extract.readers.pdf.pages import Page

PAGES = 3  # so many show whether the first page's largest type is a title's or a heading's
_LARGER = 1.15  # times the body's size
_COVER_SIZE = 14  # points; so large is prominent on a page with no body to compare it with
_LOGO_WORDS = 2
_NOTE_MARKS = "*∗†‡ "

_BOILERPLATE = re.compile(  # of any document, so it names none
    r"inhalt(?:sverzeichnis)?|(?:table of )?contents|abstract|einleitung|introduction|vorwort|preface"
    r"|präambel|preamble|zusammenfassung|literatur|references|entwurf|draft|kopie|copy|original|duplikat"
    r"|vertraulich|confidential|for immediate release"
    r"|united states|(?:united states )?securities and exchange commission.*",
    re.I,
)
_KIND = re.compile(  # of document: what tells a title from a letterhead
    r"(?:rechnung|vertrag|bescheid|bescheinigung|bestätigung|angebot|mahnung|kündigung|quittung|gutschrift"
    r"|auszug|(?:liefer|gut|ungs)schein|satzung|nachweis|vereinbarung|antrag|protokoll|zeugnis|vollmacht"
    r"|bedingungen|ordnung|bericht|lebenslauf"
    r"|\b(?:invoice|receipt|statement|contract|agreement|certificate|quotation|notice|report|vitae))\b",
    re.I,
)


def find(pages: Sequence[Page], running: Collection[Line]) -> list[Line]:
    """Return the lines of the title, or none if the largest type may be a sender's name or a heading."""
    if not pages or pages[0].number != 1 or pages[0].ocr:
        return []
    page, body = pages[0], headings.body_style(pages[:1])
    is_cover = len(pages) > 1 and not any(headings.is_prose(line, body) for line in page.lines)
    least = min(body.size * _LARGER, _COVER_SIZE) if is_cover else body.size * _LARGER
    runs = [
        it for it in headings.runs(page, Style(0)) if it.style.size >= least and headings.WORD.search(it.text)
    ]
    best = _chosen(sorted(runs, key=lambda run: -run.style.size), pages, running, is_cover=is_cover)
    if (
        not best
        or (best.number and best.number.series != "A")
        or _BOILERPLATE.fullmatch(best.text)
        or not headings.is_wording(best.text)
    ):
        return []
    if len(best.text) > headings.LONGEST:
        return []
    alike = (line for each in pages[:PAGES] for line in each.lines if line.style == best.style)
    is_peer = not is_cover and any(line.text not in best.text for line in alike)  # one heading of several
    above = sum(headings.is_prose(line, body) and line.y < best.lines[0].y for line in page.lines)
    return [] if is_peer or above > headings.MOST_LINES else best.lines


def text(printed: str) -> str:
    return " ".join(printed.split()).rstrip(_NOTE_MARKS)


def _chosen(
    runs: list[Run], pages: Sequence[Page], running: Collection[Line], *, is_cover: bool
) -> Run | None:
    """Return the largest run or, where that is a sender's name or logo, one that names a kind of document."""
    if not runs:
        return None
    best = runs[0]
    kinds = (run for run in runs if _KIND.search(run.text) and not COMPANY.search(run.text))
    if letterheads.is_letter(pages) or _is_letterhead(best) or best.lines[0] in running:
        return next(kinds, None)
    return next(kinds, best) if len(best.text.split()) <= _LOGO_WORDS and not is_cover else best


def _is_letterhead(run: Run) -> bool:
    """Whether it is a firm's name, or a name that an address follows, there or in the footer."""
    addresses = [line for line in run.page.lines if ADDRESS.search(line.text)]
    return bool(COMPANY.search(run.text)) or any(
        it in run.following or run.text in it.text for it in addresses
    )
