"""Arabic and Hebrew, put in order by where their glyphs stand. pdfium turns some of their words round."""

import re
from collections.abc import Sequence

from mcp_fts.extract.readers.layout.geometry import RIGHT_TO_LEFT, Word
from mcp_fts.extract.readers.pdf.text import glyphs

_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*")
_PIECE = re.compile(f"[^{glyphs.SPACES}]+")
_TOUCHING = 1.0  # points
_OPENING, _CLOSING = str.maketrans(")]", "(["), str.maketrans("([", ")]")


def words(line: str, lefts: Sequence[float], rights: Sequence[float]) -> tuple[list[Word], list[int]]:
    """Return a line's words from left to right, each spelled as it is read, and a character of each."""
    pieces = [list(range(*found.span())) for found in _PIECE.finditer(line)]
    runs: list[list[int]] = []
    for piece in sorted(pieces, key=lambda piece: min(lefts[at] for at in piece)):
        if runs and min(lefts[at] for at in piece) - max(rights[at] for at in runs[-1]) < _TOUCHING:
            runs[-1] += piece
        else:
            runs.append(piece)
    for run in runs:
        run.sort(key=lambda at: -rights[at])
    texts = glyphs.readable([_spelled("".join(line[at] for at in run)) for run in runs])
    found = [
        (text, min(lefts[at] for at in run), rights[run[0]]) for text, run in zip(texts, runs, strict=True)
    ]
    return found, [run[0] for run in runs]


def _spelled(leftwards: str) -> str:
    """Return a word whose characters are given from right to left."""
    if not RIGHT_TO_LEFT.search(leftwards):
        return leftwards[::-1]
    word = _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], leftwards)
    # Programs differ in whether they mirror brackets.
    return (
        word[:1].translate(_OPENING) + word[1:].translate(_CLOSING)
        if "(" not in word or ")" not in word
        else word
    )
