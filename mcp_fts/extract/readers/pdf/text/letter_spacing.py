"""Words whose letters are set apart, so that pdfium puts a space after each."""

import re
from itertools import pairwise
from statistics import median_low

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.extract.readers.pdf.text.baselines import Baselines
from mcp_fts.extract.readers.pdf.text.glyphs import MOVED

_SIGN = re.compile(r" [^\W\d_] [^\W\d_] [^\W\d_](?!\w)")  # it starts with a literal, and so is found fast
_SPACED = re.compile(r"(?<!\S)(?:\S{1,3} {1,3}){3,}\S{1,3}(?!\w)")  # kerning leaves pairs such as AT together
_FOUR_LETTERS = re.compile(r"[^\W\d_]{4}")
_NO_VOWEL = re.compile("[b-df-hj-np-tv-xz]+")
_LONGEST_RISE = 7  # letters of a word that may be in the order of the alphabet by chance
# In units of the type's size:
_WIDEST = 1.05  # letters further apart are a table's cells
_NO_SPACE = 0.2  # the narrowest space between ordinary words is wider
_TIGHT = 0.03  # as the letters of an ordinary word stand
_WORD_GAP = 0.14  # so much wider is the gap between words


def mended(drawn: str, layer: pdfium.PdfTextPage, baselines: Baselines) -> str:
    """Return the text with such words closed up, and still one character for each of pdfium's."""

    def closed_up(run: re.Match[str]) -> str:
        pairs = list(pairwise(index for index in range(*run.span()) if drawn[index] != " "))
        if not (_SIGN.search(run[0]) and _may_be_words(run[0].replace(" ", ""))):
            return run[0]
        gaps = {pair: baselines.step(*pair).gap for pair in pairs if baselines.are_level(*pair)}
        spaces = {(one, other): gap for (one, other), gap in gaps.items() if other > one + 1}
        usual = median_low(spaces.values() or [_WIDEST])
        # Short words beside single letters are not part of them.
        tight = {at for pair, gap in gaps.items() if gap < _TIGHT < _NO_SPACE < usual for at in pair}
        spaces = {pair: gap for pair, gap in spaces.items() if tight.isdisjoint(pair)}
        narrow = [pair for pair, gap in spaces.items() if gap < usual + _WORD_GAP]
        added = [(one, other) for one, other in narrow if raw.FPDFText_IsGenerated(layer.raw, one + 1)]
        # Spaces that were typed stay, unless their widths tell the words apart.
        if not usual < _WIDEST or (not added and len(narrow) == len(spaces)):
            return run[0]
        within = {index for one, other in added or narrow for index in range(one + 1, other)}
        return "".join(MOVED if index in within else drawn[index] for index in range(*run.span()))

    return _SPACED.sub(closed_up, drawn) if _SIGN.search(drawn) else drawn


def _may_be_words(characters: str) -> bool:
    """Whether they may be words, rather than an alphabet, a formula or the days of a week."""
    letters = [character for character in characters.lower() if character.isalpha()]
    in_order = sum(0 <= ord(other) - ord(one) <= 2 for one, other in pairwise(characters))
    rising = sum(one < other for one, other in pairwise(characters))
    if rising > max(len(characters) * 0.8, _LONGEST_RISE):
        return False
    is_wording = len(letters) > len(characters) / 2 and not _NO_VOWEL.fullmatch("".join(letters))
    return is_wording and in_order < len(characters) * 0.55 and bool(_FOUR_LETTERS.search(characters))
