"""Glyphs that a font gives no name arrive as control characters. Ligatures are mended, and the rest marked.

Which character stands for which ligature differs from font to font, so the dictionaries decide.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from mcp_fts.extract.readers.pdf.text.glyphs import UNREAD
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


def mender(texts: Sequence[str]) -> Callable[[str], str] | None:
    """Return what mends any line of a document with these texts, or None if none needs it."""
    texts = [text for text in texts if "ÿ" in text or _CONTROL.search(text)]
    words: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for text in filter(_IN_WORD.search, texts):
        for before, character, after in _WORD.findall(text):
            if len(letters := before + after) + 1 >= _SHORTEST_WORD and letters[1:].islower():
                words[character].add((before, after))
    meanings = {
        character: _meaning(character, sorted(around)[:_SAMPLE]) for character, around in words.items()
    }

    def mended(line: str) -> str:
        return _CONTROL.sub(UNREAD, _BESIDE_LETTER.sub(lambda found: meanings.get(found[0], found[0]), line))

    return mended if texts else None


def _meaning(character: str, around: list[tuple[str, str]]) -> str:
    """Return the ligature that makes the most real words, if that is a fair share of them."""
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
