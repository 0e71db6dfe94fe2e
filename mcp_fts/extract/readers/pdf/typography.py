"""A title and headings, told by their type and numbering. In doubt there is none: a wrong one misleads."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise

from mcp_fts.document.headings import Mark
from mcp_fts.extract.readers.pdf.glyphs import Line, Style
from mcp_fts.extract.readers.pdf.pages import Page

TITLE_PAGES = 3  # so many show whether the first page's largest type is a title's or a heading's

_LARGER = 1.08  # times the body's size
_TITLE_LARGER = 1.15
_COVER_SIZE = 14  # points; so large is prominent on a page with no body to compare it with
_LEADING = 1.45  # times a line's size; a longer step down to it leaves a gap
_WRAPPED = 1.75  # times its size; a longer step leads to another block
_CELLS = 0.8  # times its size; a line that takes more room for each character has columns
_MOST_LINES = 3
_BODY = 1000  # characters; fewer in a larger type may be a title or a lead
_LOGO_WORDS = 2
_LONGEST = 150  # characters
_LONGEST_PLAIN = 70  # characters, if no larger than the body
_LETTER_PAGES = 2  # a document so short that gives an address is taken for a letter

_DIVISIONS = {"teil": -2, "part": -2, "kapitel": -1, "chapter": -1, "anhang": -1, "appendix": -1}
_DIVISIONS |= {"anlage": -1, "annex": -1, "abschnitt": 0, "section": 0}
_NUMBER = re.compile(
    rf"(?:(?P<word>§|(?i:art\.|artikel|article|{'|'.join(_DIVISIONS)})) ?(?:\d+[a-z]?|[IVX]+|[A-Z])"
    r"|(?P<decimal>(?:[1-9]\d?|[A-Z](?=\.\d))(?:\.\d\d?)*)|(?:[IVX]+|[A-H])(?=\.))[.:]?(?: |$)"
)
_WORD = re.compile(r"[^\W\d_]{3}")
_NOT_WORD = re.compile(r"\W+")
_PROSE = re.compile(r"(?:[^\W\d_]{2,}[,.]? +){5}")
_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d\d?[./]\d\d?[./]\d{{4}}|\d{{4}}-\d\d-\d\d|\b(?:{_MONTH})\w*\.? (?:\d\d?, )?\d{{4}}", re.I
)
_ADDRESS = re.compile(
    r"\b\d{5} +[A-ZÄÖÜ][a-zäöü]|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\b(?:A|CH)-\d{4} "
    r"|(?i:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|postfach) \d|\d \w+ (?:Street|Road|Avenue|Lane)\b"
)
_LEADER = re.compile(r"(?:\. ?){4}|…{2}|_{3}")
_ENTRY = re.compile(r"[^\d ] \d{1,4}$")  # of a table of contents, with its page
_NO_HEADING = re.compile(
    rf"{_LEADER.pattern}|[,;=]$|^[•·▪◦*–-]|@\w+\.\w|://|www\.|[\x00-\x08\ufffd]"
    r"|\d[.,]\d\d ?(?:€|EUR|CHF|USD|%)|[€$£] ?\d|\d ?€|\d,\d\d$|\b(?:Seite|Page) \d"
    r"|^(?:Abb(?:ildung)?|Fig(?:ure)?|Tab(?:elle|le)?|Listing)\.? ?\d"
)
_PART = re.compile(  # of any document, so it names none
    r"inhalt(?:sverzeichnis)?|(?:table of )?contents|abstract|einleitung|introduction|vorwort|preface"
    r"|präambel|preamble|zusammenfassung|literatur|references|entwurf|draft|kopie|copy",
    re.I,
)
_NOTE_MARKS = "*∗†‡ "
_CITATION = re.compile(r"[a-zäöü(\d]|Abs\b|Absatz|Satz\b|Nr\.|[A-Z]\w*[A-Z]\b(?![A-ZÄÖÜ ]*$)|\w*G[BO]?\b")
_COMPANY = re.compile(r"\b(?:g?GmbH|mbH|AG|KG|OHG|GbR|SE|eG|e\. ?V|Ltd|Limited|Inc|LLC|LLP|plc)\b")
_LETTER = re.compile(
    r"^(?:Sehr geehrte|Guten Tag|Dear |(?:Liebe[rs]?|Hallo) .{,40}[,!]$)|\bIBAN\b"
    r"|(?i:\b(?:rechnungs|kunden|invoice |customer |account )-?(?:n[or]\b|num|dat)|\bsubtotal\b)",
    re.M,
)
_KIND = re.compile(  # of document: what tells a title from a letterhead
    r"(?:rechnung|vertrag|bescheid|bescheinigung|bestätigung|angebot|mahnung|kündigung|quittung|gutschrift"
    r"|auszug|(?:liefer|gut|ungs)schein|satzung|nachweis|vereinbarung|antrag|protokoll|zeugnis|vollmacht|bedingungen|ordnung|bericht|lebenslauf"
    r"|\b(?:invoice|receipt|statement|contract|agreement|certificate|quotation|notice|report|vitae))\b",
    re.I,
)


@dataclass(slots=True)
class _Block:
    """Lines in one style that may be one heading."""

    page: Page
    start: int  # in the page's lines
    lines: list[Line]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def style(self) -> Style:
        return self.lines[-1].style

    @property
    def following(self) -> Sequence[Line]:
        return self.page.lines[self.start + len(self.lines) :]


def title(pages: list[Page]) -> str:
    block = _title(pages)
    return heading.title.rstrip(_NOTE_MARKS) if block and (heading := _placed(block, 0)) else ""


def headings(pages: list[Page]) -> dict[int, list[Mark]]:
    """By page number."""
    body = _body(pages)
    running = _running(pages)
    titled = _title(pages)
    letter = _is_letter(pages)
    blocks = [
        block
        for page in pages
        for block in _blocks(page, body)
        if block != titled
        and _margin_key(block.lines[0]) not in running
        and _is_heading(block, body)
        and (_NUMBER.match(block.text) or not (letter and page.number == 1))
    ]
    if sum(_is_named(block.text) and _stands_out(block.style, body) for block in blocks) > 1:
        blocks = [block for block in blocks if _stands_out(block.style, body)]  # a plain "§ 3" then cites one
    blocks = _in_heading_styles(blocks, body)
    found = defaultdict(list)
    for block, level in zip(blocks, _levels(blocks), strict=True):
        if heading := _placed(block, level):
            found[block.page.number].append(heading)
    return {number: sorted(on_page) for number, on_page in found.items()}


def _title(pages: list[Page]) -> _Block | None:
    if not pages or pages[0].number != 1 or not pages[0].lines:
        return None
    page, body = pages[0], _body(pages[:1])
    is_cover = len(pages) > 1 and not any(_is_prose(line, body) for line in page.lines)
    least = min(body.size * _TITLE_LARGER, _COVER_SIZE) if is_cover else body.size * _TITLE_LARGER
    blocks = [block for block in _blocks(page, Style(0, False)) if block.style.size >= least]
    running = _running(pages[:TITLE_PAGES])
    blocks = [block for block in blocks if _WORD.search(block.text)]
    blocks.sort(key=lambda block: -block.style.size)
    if not blocks or (len(pages) == 1 and len(page.lines) <= _MOST_LINES):  # a logo or a figure
        return None
    best = blocks[0]
    kinds = (block for block in blocks if _KIND.search(block.text) and not _COMPANY.search(block.text))
    if _is_letter(pages) or _is_letterhead(best) or _margin_key(best.lines[0]) in running:
        if not (named := next(kinds, None)):
            return None
        best = named
    elif len(best.text.split()) <= _LOGO_WORDS and not is_cover:
        best = next(kinds, best)
    text = best.text
    if (
        len(best.lines) > _MOST_LINES + 1
        or len(text) > _LONGEST
        or _NUMBER.match(text)
        or _PART.fullmatch(text)
    ):
        return None
    if _NO_HEADING.search(text) or _ADDRESS.search(text) or not _WORD.search(_DATE.sub("", text)):
        return None
    alike = (line for each in pages[:TITLE_PAGES] for line in each.lines if line.style == best.style)
    is_peer = not is_cover and any(line.text not in text for line in alike)  # one heading of several
    is_late = sum(_is_prose(line, body) and line.y > best.lines[0].y for line in page.lines) > _MOST_LINES
    return None if is_peer or is_late else best


def _is_letter(pages: list[Page]) -> bool:
    """Or a bill: what is prominent on its first page is mostly the sender."""
    text = pages[0].text if pages else ""
    return bool(_LETTER.search(text) or (len(pages) <= _LETTER_PAGES and _ADDRESS.search(text)))


def _is_letterhead(block: _Block) -> bool:
    """A firm's name, or a name that an address follows, there or in a line such as the footer."""
    addresses = [line for line in block.page.lines if _ADDRESS.search(line.text)]
    below = block.following[:2]
    return bool(_COMPANY.search(block.text)) or any(a in below or block.text in a.text for a in addresses)


def _body(pages: list[Page]) -> Style:
    """The largest type that holds much of the prose: small print, tables or code may hold more."""
    characters: dict[Style, float] = defaultdict(float)
    for page in pages:
        for line in page.lines:
            characters[line.style] += len(line.text) * (1 if _PROSE.search(line.text) else 0.1)
    most = max(characters.values(), default=0)
    common = (style for style, count in characters.items() if count == most or count > max(most / 4, _BODY))
    return max(common, key=lambda style: (style.size, characters[style]), default=Style(0, False))


def _running(pages: list[Page]) -> set[tuple[str, int]]:
    """The lines that recur at one height, at the top or bottom of their pages."""
    seen: Counter[tuple[str, int]] = Counter()
    for page in pages:
        lines = sorted(page.lines, key=lambda line: line.y)
        seen.update({_margin_key(line) for line in lines[:2] + lines[-3:]})
    return {key for key, count in seen.items() if count > 1}


def _margin_key(line: Line) -> tuple[str, int]:
    """Without a page number, but with a heading's own."""
    return line.text if _is_named(line.text) else line.text.strip("0123456789 "), round(line.y)


def _blocks(page: Page, body: Style) -> Iterator[_Block]:
    """What stands out from the body, or begins like "§ 3"."""
    block = None
    for index, line in enumerate(page.lines):
        if block and not _NUMBER.match(line.text) and _goes_on(block, line, body):
            block.lines.append(line)
            continue
        if block:
            yield block
        is_marked = _stands_out(line.style, body) or _is_named(line.text)
        block = _Block(page, index, [line]) if is_marked else None
    if block:
        yield block


def _goes_on(block: _Block, line: Line, body: Style) -> bool:
    last = block.lines[-1]
    step = (last.y - line.y) / max(line.style.size, last.style.size)
    if not _stands_out(line.style, body):
        return False
    if _NUMBER.fullmatch(block.text):  # "Chapter 2" above its name
        return -1 < step < 4 and line.style.size >= last.style.size * 0.8
    return line.style.size == last.style.size and line.style.bold == last.end.bold and 0 < step < _WRAPPED


def _stands_out(style: Style, body: Style) -> bool:
    return style.size >= body.size * _LARGER or (style.bold > body.bold and style.size >= body.size * 0.9)


def _is_heading(block: _Block, body: Style) -> bool:
    """By its own shape and that of its neighbours."""
    text, first, last = block.text, block.lines[0], block.lines[-1]
    number = _NUMBER.match(text)
    name = text[number.end() :] if number else text
    named = _is_named(text)
    if len(block.lines) > _MOST_LINES or len(text) > _LONGEST or not (_WORD.search(name) or named):
        return False
    if _NO_HEADING.search(text) or _ADDRESS.search(text) or (_DATE.search(text) and len(text) < 30):
        return False
    if not number and (_COMPANY.search(text) or not text[0].isalpha() or text.endswith((".", ":"))):
        return False
    above = block.page.lines[block.start - 1] if block.start else None
    below = next(iter(block.following), None)
    if (above and abs(above.y - first.y) < 1) or (below and abs(below.y - last.y) < 1):  # cells of one row
        return False
    if any(line.width > (len(line.text) + 3) * line.style.size * _CELLS for line in block.lines):
        return False
    if _is_entry(block):
        return False
    if block.style.size >= body.size * _LARGER:
        return last.end.size >= body.size * _LARGER or last.end.bold
    is_apart = not above or not 0 < above.y - first.y < first.style.size * _LEADING
    if _stands_out(block.style, body):
        is_shown = bool(above and above.text.endswith(":"))  # a command or an amount that the text announces
        fits = bool(number) or (len(text) <= _LONGEST_PLAIN and not is_shown)
        return last.end.bold and fits and (is_apart or named) and not text.endswith(".")
    is_apart = is_apart or bool(above and (above.text.endswith(".") or _stands_out(above.style, body)))
    is_cited = _CITATION.match(name) or name.endswith((".", ":")) or name[-1:].isdigit()
    return is_apart and len(text) <= _LONGEST_PLAIN and block.style.size >= body.size and not is_cited


def _is_entry(block: _Block) -> bool:
    """Whether it is in a table of contents. A chapter's entry often has no leader, or wraps before it."""
    near = block.page.lines[max(block.start - 2, 0) : block.start + len(block.lines) + 2]
    entries = sum(bool(_LEADER.search(line.text) or _ENTRY.search(line.text)) for line in near)
    if _ENTRY.search(block.text) and not _NUMBER.fullmatch(block.text):
        return entries > 2
    return any(line.style == block.style and _LEADER.search(line.text) for line in block.following[:1])


def _is_named(text: str) -> bool:
    """Whether it begins like "§ 3" or "Artikel 4"."""
    return bool((number := _NUMBER.match(text)) and number["word"])


def _is_prose(line: Line, body: Style) -> bool:
    return not _stands_out(line.style, body) and bool(_PROSE.search(line.text))


def _in_heading_styles(blocks: list[_Block], body: Style) -> list[_Block]:
    """Those whose style leads into prose time and again, as that of a cover, figure or table does not."""
    by_style = defaultdict(list)
    for block in blocks:
        by_style[block.style, bool(_NUMBER.match(block.text))].append(block)
    leading = {id(block) for block in blocks if any(_is_prose(line, body) for line in block.following[:2])}
    for block, below in reversed(list(pairwise(blocks))):  # a chapter may open with its first section
        is_next = block.page is below.page and block.start + len(block.lines) == below.start
        if is_next and id(below) in leading and _NUMBER.match(block.text):
            leading.add(id(block))
    counts = {key: sum(id(block) in leading for block in alike) for key, alike in by_style.items()}
    proven = {key for key, count in counts.items() if count >= max(2, len(by_style[key]) / 3)}
    kept = []
    for block in blocks:
        is_large, leads = block.style.size >= body.size * _LARGER, id(block) in leading
        if _NUMBER.match(block.text):
            keep = (block.style, True) in proven or (is_large and leads)
        elif (block.style, True) in proven:  # a preface or index among numbered chapters, but not the author
            is_part = bool(_PART.fullmatch(block.text))
            keep = (is_part and leads) or (is_large and block.page.number > 1)
        else:
            keep = (block.style, False) in proven and (leads or (is_large and block.page.number > 1))
        if keep:
            kept.append(block)
    return kept


def _levels(blocks: list[_Block]) -> list[int]:
    """By size, and within one size by the depth of the number. With no number, that of its style."""
    depths = [_depth(block.text) for block in blocks]
    usual: dict[Style, Counter[int]] = defaultdict(Counter)
    for block, depth in zip(blocks, depths, strict=True):
        if depth is not None:
            usual[block.style][depth] += 1
    keys = []
    for block, depth in zip(blocks, depths, strict=True):
        if depth is None:
            depth = max(usual[block.style], key=usual[block.style].__getitem__, default=9)
        keys.append((-block.style.size, depth))
    order = sorted(set(keys))
    return [order.index(key) for key in keys]


def _depth(text: str) -> int | None:
    if not (number := _NUMBER.match(text)):
        return None
    if number["word"]:
        return _DIVISIONS.get(number["word"].lower(), 1)
    return number["decimal"].count(".") + 2 if number["decimal"] else 0


def _placed(block: _Block, level: int) -> Mark | None:
    """The block in its page's text, whose words were mended after the lines were measured."""
    lines = block.page.text.split("\n")
    keys = [_letters(line) for line in lines]
    places = []
    for line in block.lines:
        wanted = _letters(line.text)
        if not (alike := [wanted] if wanted in keys else get_close_matches(wanted, keys, 1, 0.8)):
            return None
        matching = (index for index, key in enumerate(keys) if key == alike[0])
        places.append(min(matching, key=lambda index: abs(index - block.start)))
    offset = sum(len(line) + 1 for line in lines[: places[0]])
    words = (word for index in dict.fromkeys(places) for word in lines[index].split())
    return Mark(offset, level, " ".join(words))


def _letters(text: str) -> str:
    """Without the accents, hyphens and spaces that mending changes."""
    return _NOT_WORD.sub("", unicodedata.normalize("NFKD", text))
