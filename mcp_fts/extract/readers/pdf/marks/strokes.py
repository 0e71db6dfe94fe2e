"""Text that is struck out, by a drawn line or by an annotation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import mode

from mcp_fts.document import inline
from mcp_fts.extract.readers.layout.geometry import Phrase, Rule, Rules, Word, worded
from mcp_fts.extract.readers.pdf import unchecked
from mcp_fts.extract.readers.pdf.drawing import Area
from mcp_fts.extract.readers.pdf.marks.sheet import Sheet

# In units of the type's size:
_LOWEST, _HIGHEST = 0.17, 0.45  # above the baseline, a stroke runs through the small letters
_OVERSHOOT = 0.5  # a stroke that reaches further beyond the words is a table's or a chart's

_MOSTLY = 0.85  # of a word's width, of its letters, or of a stroke's length
_CONTRAST = 30  # of 255


def strike(sheet: Sheet, rules: Rules, marked: Sequence[Area]) -> None:
    """Mark the words that a rule runs through, or that lie in the areas of a StrikeOut annotation."""
    if not (rules.all or marked):
        return
    areas = [area.edges(sheet.turn) for area in marked]
    for phrase in sheet.phrases:
        y, size = phrase.y, phrase.size
        through = rules.between(y - size * _HIGHEST, y - size * _LOWEST)
        spans = [(rule.start, rule.end) for rule in through if _is_stroke(rule, phrase, sheet)]
        spans += [(left, right) for left, top, right, bottom in areas if top < y - size / 3 < bottom]
        if spans:
            phrase.words = list(_struck(phrase, spans))
            phrase.text = worded(phrase.words)


def _is_stroke(rule: Rule, phrase: Phrase, sheet: Sheet) -> bool:
    """Whether a rule ends with the words, runs through their letters, and is not hidden behind a label."""
    left, right, reach = max(rule.start, phrase.left), min(rule.end, phrase.right), phrase.size * _OVERSHOOT
    level = sheet.between(phrase.y - reach / 2, phrase.y + reach / 2)
    ends = (any(it.left - reach < x < it.right + reach for it in level) for x in (rule.start, rule.end))
    if left >= right or not all(ends) or not _crosses_letters(rule, phrase, sheet):
        return False
    around = b"".join(sheet.pixels(left, phrase.y - phrase.size, right, phrase.y))
    across = list(zip(*sheet.pixels(left + 2, rule.at - 1, right - 2, rule.at + 1), strict=True))
    paper = mode(around or [0])
    inked = sum(any(abs(shade - paper) > _CONTRAST for shade in shades) for shades in across)
    return inked > len(across) * (1 + _MOSTLY) / 2


def _crosses_letters(rule: Rule, phrase: Phrase, sheet: Sheet) -> bool:
    """Whether it crosses several. The bar of a fraction does not, nor the line below a note's mark."""
    crossed = []
    for index in range(phrase.order, min(phrase.order + len(phrase.text), sheet.layer.count_chars())):
        x0, y0, x1, y1 = sheet.layer.get_charbox(index)
        left, top, right, bottom = Area(complex(x0, y0), complex(x1, y1)).edges(sheet.turn)
        is_letter = chr(min(unchecked.code(sheet.layer.raw, index), 0xFFFF)).isalnum()
        if is_letter and rule.start < (left + right) / 2 < rule.end:
            crossed.append(top < rule.at < bottom - phrase.size * _LOWEST / 2)
    return sum(crossed) > max(len(crossed) * _MOSTLY, 1)


def _struck(phrase: Phrase, spans: Sequence[tuple[float, float]]) -> Iterator[Word]:
    """Yield its words, with each struck run of them as one."""

    def is_struck(word: Word) -> bool:
        _, left, right = word
        return (
            sum(max(min(right, end) - max(left, start), 0) for start, end in spans) > (right - left) * 2 / 3
        )

    for struck, run in groupby((part for word in phrase.words for part in _parts(word, spans)), is_struck):
        words = list(run)
        if struck:
            yield inline.text([inline.Struck(worded(words))]), words[0][1], words[-1][2]
        else:
            yield from words


def _parts(word: Word, spans: Sequence[tuple[float, float]]) -> list[Word]:
    """Return a word in two if a stroke begins or ends in it, as an old figure may touch the new one."""
    text, left, right = word
    for x in (x for span in spans for x in span if left < x < right):
        at = round(len(text) * (x - left) / (right - left))
        if 1 < at < len(text) - 1:
            return [(text[:at], left, x), (text[at:], x, right)]
    return [word]
