"""Raised digits become superscripts, lest $740 with note 1 read as $7401."""

import re

from mcp_fts.extract.readers.pdf.text.baselines import Baselines, Step
from mcp_fts.extract.readers.pdf.text.glyphs import MOVED, SPACES, SUPERSCRIPTS

_RAISED = dict(zip("0123456789+-−–", SUPERSCRIPTS + "⁻⁻", strict=True))
_FIGURE = re.compile(r"[0-9](?:[0-9,.]*[0-9])?")
_SIGNS = "+-−–"
# In units of the size of the type that they are raised from:
_LOWEST, _HIGHEST = 0.18, 0.8
_SMALLER = 0.9
_TOUCHING, _NEAR = 0.12, 0.45
_KERNED = -0.5
_LONGEST = 3  # digits of a mark that stands apart; a longer figure is a value beside a larger label
_REACH = 8  # characters that may be raised along with a digit, as in 2ⁿ⁺¹


def mended(drawn: str, baselines: Baselines) -> str:
    """Return the text with its raised digits as such, and still one character for each of pdfium's."""
    changes: dict[int, str] = {}
    for figure in _FIGURE.finditer(drawn):
        start, end = figure.span()
        before = _neighbour(drawn, start, -1)
        opens_line = before is None or "\n" in drawn[before:start]
        if before is not None and not opens_line:
            if drawn[before] in _SIGNS:  # it may be raised too
                before = _neighbour(drawn, before, -1) or 0
            if baselines.are_level(before, end - 1):
                continue
        if not _mark_after(drawn, start, end, baselines, changes) and opens_line:
            _mark_before(drawn, start, end, baselines, changes)
    if not changes:
        return drawn
    characters = list(drawn)
    for index, character in changes.items():
        characters[index] = character
    return "".join(characters)


def _neighbour(drawn: str, index: int, way: int) -> int | None:
    """Return the next glyph in that direction."""
    index += way
    while 0 <= index < len(drawn):
        if drawn[index] not in SPACES:
            return index
        index += way
    return None


def _mark_after(drawn: str, start: int, end: int, baselines: Baselines, changes: dict[int, str]) -> bool:
    """Whether the figure ends in digits that are raised from what they follow."""
    first = start if end - start > 2 and baselines.are_level(start, end - 1) else end - 1
    while first > start and baselines.are_level(first - 1, first):
        first -= 1
    base = first - 1 if first > start else _neighbour(drawn, first, -1)
    for _ in range(_REACH):
        if base is None or base != first - 1 or not baselines.are_level(base, first):
            break
        first, base = base, _neighbour(drawn, base, -1)
    if base is None or not baselines.are_near(base, first):
        return False
    step = baselines.step(base, first)
    if not _is_raised(step, drawn[first:end]):
        return False
    _raise(drawn, first, end, changes)
    # pdfium may take the steps up and down for the ends of lines.
    _join(drawn, base, first, step.gap, changes)
    after = _neighbour(drawn, end - 1, 1)
    if after is not None and "\n" in drawn[end:after] and baselines.are_level(base, after):
        _join(drawn, end - 1, after, baselines.step(end - 1, after).gap, changes)
    return True


def _mark_before(drawn: str, start: int, end: int, baselines: Baselines, changes: dict[int, str]) -> None:
    """Raise the mark with which a footnote or a statute's sentence begins."""
    last = end - 1 if end - start > 2 and baselines.are_level(start, end - 1) else start
    while last < end - 1 and baselines.are_level(last, last + 1):
        last += 1
    base = _neighbour(drawn, last, 1)
    if base is not None and not baselines.are_level(last, base) and baselines.are_near(last, base):
        step = baselines.step(base, last)
        if step.size < _SMALLER and _is_raised(step, drawn[start : last + 1]):
            _raise(drawn, start, last + 1, changes)


def _is_raised(step: Step, mark: str) -> bool:
    if not (_LOWEST < step.rise < _HIGHEST and _KERNED < step.gap < _NEAR):
        return False
    if step.gap < _TOUCHING:
        return step.size < 1.01
    return step.size < _SMALLER and sum(map(str.isdigit, mark)) <= _LONGEST


def _raise(drawn: str, start: int, end: int, changes: dict[int, str]) -> None:
    changes.update((index, _RAISED[drawn[index]]) for index in range(start, end) if drawn[index] in _RAISED)


def _join(drawn: str, one: int, other: int, gap: float, changes: dict[int, str]) -> None:
    if "\n" in drawn[one:other] and gap > _KERNED:
        changes.update(dict.fromkeys(range(one + 1, other), MOVED))
        changes[other - 1] = " " if gap > _TOUCHING else MOVED
