"""Glyphs that a font gives no name arrive as control characters. Ligatures are mended, and the rest marked.

Which character stands for which ligature differs from font to font, so the dictionaries decide.
"""

import re
from collections import defaultdict

from mcp_fts.extract.readers.pdf.glyphs import UNREAD
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.text.morphology.dictionary import dictionary

_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ft", "tt", "ti", "tz", "ch", "ck", "Th", "Qu", "ß")
_UNNAMED = "\1-\x08\x0b\x0c\x0e-\x1fÿ"  # ÿ is where TeX's fonts have ß
_CONTROL = re.compile("[\1-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_IN_WORD = re.compile(f"[{_UNNAMED}](?:(?=[a-z]{{2}})|(?<=[a-z]{{2}}.))")
_BESIDE_LETTER = re.compile(f"[{_UNNAMED}](?:(?=[a-z])|(?<=[a-zäöü].))")
_WORD = re.compile(rf"(?<![^\W\d_])([^\W\d_ÿ]*+)([{_UNNAMED}])([^\W\d_ÿ]*+)")
_SHORTEST_WORD = 4  # letters, with the ligature as one
_SAMPLE = 30  # words for each character
_SURE = 3  # words


def mend(pages: list[Page]) -> None:
    pages = [page for page in pages if "ÿ" in page.text or _CONTROL.search(page.text)]
    affected = [page for page in pages if _IN_WORD.search(page.text)]
    words: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for page in affected:
        for before, character, after in _WORD.findall(page.text):
            if len(letters := before + after) + 1 >= _SHORTEST_WORD and letters[1:].islower():
                words[character].add((before, after))
    meanings = {
        character: _meaning(character, sorted(around)[:_SAMPLE]) for character, around in words.items()
    }
    for page in affected:
        page.text = _BESIDE_LETTER.sub(lambda found: meanings.get(found[0], found[0]), page.text)
    for page in pages:
        page.text = _CONTROL.sub(UNREAD, page.text)  # it may be a minus sign


def _meaning(character: str, around: list[tuple[str, str]]) -> str:
    """The ligature that makes the most real words, if that is a fair share of them."""
    known = dict.fromkeys((*_LIGATURES, ""), 0)  # "" wins for a bullet or a quotation mark
    for language in ("en", "de"):
        look_up = dictionary(language)
        for letters in known:
            words = [(before + letters + after).lower() for before, after in around]
            known[letters] = max(known[letters], sum(bool(look_up(w) or look_up(w.title())) for w in words))
        best = max(known, key=known.__getitem__)
        if known[best] >= max(_SURE, len(around) * 2 / 3):
            break
    return best if best and known[best] >= len(around) / 3 else character
