"""Running text out of typeset pages: words and sentences are joined across line ends and page breaks."""

import re
from collections import Counter
from itertools import pairwise

from mcp_fts.extract.readers.pdf.glyphs import HYPHEN
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.text import language
from mcp_fts.text.morphology.dictionary import dictionary

_MARGIN = 2  # lines at a page's top or bottom that may be a header or footer
_RUNNING_LINE = 30  # characters; a shorter last line is a label or the end of its paragraph
_PAGE_NUMBER = re.compile(r"\W*(?:(?:seite|page|s\.|p\.) ?)?\0(?: ?(?:/|von|of) ?\d+)?\W*", re.I)
_LINE = re.compile(f"[^\n{HYPHEN}]*[\n{HYPHEN}]|.+")
_WORD = re.compile(r"\w*")
_LONGEST_WORD = 40
_SUSPENDED = re.compile(r"(?:und|oder|bzw|sowie)\b|(?:and|or) \w+-")  # Haupt- und Nebenkosten
_SHORTEST_HALF = 3
_PUNCTUATION = ".,;:!?()[]\"'„“”‘’»«"


def mend(pages: list[Page]) -> None:
    _join_pages(pages)
    if any(HYPHEN in page.text for page in pages):
        written = set[str]().union(*(page.text.lower().split() for page in pages))
        words = {word.strip(_PUNCTUATION) for word in written}
        english = language.detect(" ".join(page.text for page in pages)) == "en"
        for page in pages:
            page.text = _join_words(page.text, words, english)


def _join_pages(pages: list[Page]) -> None:
    """Where a sentence goes on overleaf, take out the page number and running head between its halves.

    No text is lost by it: a page is cited with its number, and a running head stays at least once.
    """
    heads = Counter(key for page in pages for key in _margins(page))

    def furniture(lines: list[str], page: Page) -> list[str]:
        keys = []
        for line in lines[:-1][:_MARGIN]:
            key = _key(line, page)
            if _is_row(line, page) or (heads[key] < 2 and not _PAGE_NUMBER.fullmatch(key)):
                break
            keys.append(key)
        return keys

    for page, following in pairwise(pages):
        if not (page.text and following.text):
            continue
        above, below = _lines(page), _lines(following)
        footer = furniture(above[::-1], page)
        last = above[-1 - len(footer)].rstrip()
        if len(last) < _RUNNING_LINE or not (last[-1].isalpha() or last[-1] in f",-\xad{HYPHEN}"):
            continue
        if _is_row(last, page):
            continue
        heads.subtract(footer)
        header = furniture(below, following)
        heads.subtract(header)
        page.text = "".join(above[: len(above) - len(footer)]).rstrip()
        following.text = "".join(below[len(header) :]).lstrip()
        if last[-1] in f"-\xad{HYPHEN}" and last[-2].isalpha() and following.text[:1].isalpha():
            rest_of_word, *others = following.text.split(None, 1)
            page.text, following.text = page.text[:-1] + HYPHEN + rest_of_word, "".join(others)


def _is_row(line: str, page: Page) -> bool:
    """A table's header recurs as a running head does, and a running head may have bars of its own."""
    return bool(page.last_table) and " | " in line


def _lines(page: Page) -> list[str]:
    """With their ends."""
    return _LINE.findall(page.text)


def _margins(page: Page) -> set[str]:
    lines = _lines(page)
    return {_key(line, page) for line in lines[:_MARGIN] + lines[-_MARGIN:]}


def _key(line: str, page: Page) -> str:
    """The line, with a mark in place of its page's own number."""
    number = page.label or str(page.number)
    if number not in line:
        return line.strip()
    return _WORD.sub(lambda word: "\0" if word[0] == number else word[0], line.strip())


def _join_words(text: str, words: set[str], english: bool) -> str:
    pieces = text.split(HYPHEN)
    return pieces[0] + "".join(_joint(*pair, words, english) + pair[1] for pair in pairwise(pieces))


def _joint(before: str, after: str, words: set[str], english: bool) -> str:
    """What a line-end hyphen becomes: nothing, unless there is a sign that it belongs to the word."""
    left = "".join(_WORD.findall(before[: -_LONGEST_WORD - 1 : -1])[:1])[::-1]
    right = "".join(_WORD.findall(after, 0, _LONGEST_WORD)[:1])
    if (left + right).lower() in words and not right[:1].isdigit():
        return ""
    if _SUSPENDED.match(after):
        return "- "
    if left[-1:].isdigit() or right[:1].isdigit() or f"{left}-{right}".lower() in words:
        return "-"
    if english and _is_open_compound(left.lower(), right.lower()):
        return "-"
    # PDF-Datei, E-Mail and IT-gestützt keep it; VER-TRAG and Ver-trag do not.
    return "" if right.islower() != left.isupper() and not right.istitle() else "-"


def _is_open_compound(left: str, right: str) -> bool:
    """Such as dual-encoder. A German one is joined: it is written as one word, and found by its parts."""
    known = dictionary("en")
    halves = all(len(half) >= _SHORTEST_HALF and known(half) for half in (left, right))
    return halves and not (known(left + right) or known((left + right).title()))
