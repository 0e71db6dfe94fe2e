"""Step 1: a line's phrases as cells, each of a kind. A figure is a cell, together with its sign and unit."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import FILLER, Level, Phrase, Rules
from mcp_fts.text import dates, figures
from mcp_fts.text.figures import CURRENCY

# A value is an amount or a number, and `nil` says that there is none. A `code` is a range, time or reference.
Kind = Literal["amount", "number", "nil", "period", "date", "code", "word"]
VALUES = ("amount", "number")

_NOTES = re.compile(r"(?<=[\d)%])(?: ?(?:\(\w\)|[*†‡§¶]+|\(?[⁰¹²³⁴-⁹]+\)?),?)+$|~~")
_BEFORE_UNIT = re.compile(r"(?<=\d)\)(?= ?[a-z]+\.?$)")  # the bracket of a negative figure, as in "(1)pt"
_NIL = re.compile(
    rf"(?:(?:{CURRENCY}) ?)?(?:[-–—−‒#*†‡]+|\.\.\.?|(?i:n[./]?[am]\.?|nil|none|\(x\)|\(na\)))(?: ?%)?"
)
_JOINED_DIGITS = re.compile(r"\d(?: ?[-–/:] ?|, )\d|\d(?:st|nd|rd|th)|\d\.\d+\.\d\d?(?!\d)")
_RANGE = re.compile(r"\d+[.,]\d+ ?[-–] ?\d+[.,]\d+")
_YEAR_AND_WORD = re.compile(r"20\d\d [a-z]{2}\.")  # as in "2023 vs."
_LONG_WORD = re.compile(r"[^\W\d]{4}")
_NAMED_FIGURE = re.compile(rf"(?i)\b(?:{dates.MONTH_NAME}|euro|[mb]illions?)(?![a-z])")
_SCALED = re.compile(rf"(?:{CURRENCY}|Rs\.?|RM|[A-Z]\$) ?\d[\d.,]*(?: ?(?:[KMB]|[mb]n?|[mb]illion))?")
_CURRENCY = re.compile(rf"\(?(?:{CURRENCY})\(?")
_AFTER_FIGURE = re.compile(r"\)?%\)?|\)|[-+−]|[SH]|[CD][Rr]|pts?\.?|bps|\([a-z]\)|\*+")
_NOTE = re.compile(r"(?:\(\w\))+")
_DASHES = ("-", "–")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?\D*")
_FILLING = re.compile(r"(?:[.·…_] ?){2,}$")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True, eq=False)
class Cell:
    text: str
    kind: Kind
    left: float  # of a figure without its sign or unit, as that is what a column is flush with
    right: float
    phrase: Phrase
    sign: float = math.inf  # the left of a currency sign that stands apart before it

    @classmethod
    def of(cls, phrase: Phrase) -> "Cell":
        return cls(phrase.text, kind(phrase.text), phrase.left, phrase.right, phrase)


@dataclass(slots=True, eq=False)
class Cells:
    """One line of a table, or of the text around it."""

    cells: list[Cell]
    y: float
    size: float
    is_bold: bool
    is_data: bool  # it has a value, which is not its label

    @classmethod
    def of(cls, level: Level, vertical: Rules) -> "Cells":
        parts = (
            [part for phrase in level for part in cut_at_rules(phrase, vertical)] if vertical.all else level
        )
        cells = _with_units([Cell.of(it) for part in parts for it in _cut_at_figures(_unfilled(part))])
        cells = cells or [Cell.of(level[0])]
        main = max(level, key=lambda phrase: phrase.size)
        return cls(cells, main.y, main.size, all(phrase.style.bold for phrase in level), _is_data(cells))

    @property
    def opening(self) -> Cell:
        """Its first cell, or the second if the first is a bullet or the mark of a note."""
        return self.cells[1] if len(self.cells) > 1 and len(self.cells[0].text) < 5 else self.cells[0]

    @property
    def text(self) -> str:
        return " ".join([cell.text for cell in self.cells])


@lru_cache(4096)
def kind(text: str) -> Kind:
    if not _DIGIT.search(text):
        return "nil" if _NIL.fullmatch(text) else "word"
    if _LONG_WORD.search(text) and not _NAMED_FIGURE.search(text):  # a quick look
        return "word"
    text = _BEFORE_UNIT.sub("", _NOTES.sub("", text))
    found = None if _YEAR_AND_WORD.fullmatch(text) else figures.kind(text)
    if found == "number" and _JOINED_DIGITS.search(text) and not _RANGE.fullmatch(text):
        return "code"
    return found or ("amount" if _SCALED.fullmatch(text) else "word")


def cut_at_rules(phrase: Phrase, vertical: Rules) -> list[Phrase]:
    """Return the phrase in parts, where a rule runs between two of its words."""
    y = phrase.y - phrase.size / 3
    crossing = [it.at for it in vertical.between(phrase.left, phrase.right) if it.start < y < it.end]
    if not crossing:  # a quick look
        return [phrase]
    gaps = enumerate(pairwise(phrase.words), 1)
    return phrase.cut(at for at, (one, other) in gaps if any(one[2] - 1 < x < other[1] + 1 for x in crossing))


def _unfilled(phrase: Phrase) -> Phrase | None:
    """Return the phrase without the dots that lead from it to a figure, or None if it has nothing else."""
    if not FILLER.search(phrase.text[-9:]):
        return phrase
    words = list(phrase.words)
    while words and not words[-1][0].strip(".·…_ "):
        words.pop()
    if words and (dots := _FILLING.search(words[-1][0])):
        text, left, right = words[-1]
        words[-1] = text[: dots.start()], left, min(right, left + dots.start() * phrase.size / 2)
    return phrase.part(words) if words else None


def _cut_at_figures(phrase: Phrase | None) -> Iterator[Phrase]:
    """Yield its parts. Figures that fill their columns are only a space apart, as is a booking's day."""
    if phrase is None:
        return
    texts = [word[0] for word in phrase.words]
    if len(texts) == 1 or not _DIGIT.search(phrase.text):  # a quick look
        yield phrase
    elif all(kind(it) != "word" or _CURRENCY.fullmatch(it) or _AFTER_FIGURE.fullmatch(it) for it in texts):
        gaps = enumerate(pairwise(texts), 1)
        yield from phrase.cut(at for at, (one, other) in gaps if not _is_one_figure(one, other))
    else:
        days = next(at for at, text in enumerate([*texts[:-1], ""]) if kind(text) != "date")
        yield from phrase.cut(range(1, days + 1))


def _is_one_figure(one: str, other: str) -> bool:
    """Whether the space between them groups thousands, or stands in a day or a range, or after a sign."""
    digits = one.lstrip("-+−(€$£")
    if len(digits) <= 3 and digits.isdigit() and _THOUSANDS.fullmatch(other):
        return True
    return one[-1] in "+−(," or one in _DASHES or other in _DASHES or kind(one + other) == "period"


def _with_units(cells: list[Cell]) -> list[Cell]:
    """Return the cells with each sign or unit joined to its figure, wherever in the column it is set."""
    joined: list[Cell] = []
    trails = bool(cells) and bool(_CURRENCY.fullmatch(cells[-1].text))  # as in 12,00 €
    for at, cell in enumerate(cells):
        last = joined[-1] if joined else None
        following = cells[at + 1] if at + 1 < len(cells) else None
        if last and cell.kind in (*VALUES, "nil", "period") and _CURRENCY.fullmatch(last.text) and not trails:
            text = f"{last.text} {cell.text}"
            own: Kind = "nil" if cell.kind == "nil" else "amount"
            joined[-1] = Cell(text, own, cell.left, cell.right, cell.phrase, last.left)
        elif (
            last
            and last.kind in (*VALUES, "nil", "period")
            and _is_unit(last, cell, following, trails=trails)
        ):
            last.text += cell.text if cell.text[0] in ")-+−" else f" {cell.text}"
            last.kind = "amount" if kind(last.text) == "amount" else last.kind
        else:
            joined.append(cell)
    return joined


def _is_unit(figure: Cell, cell: Cell, following: Cell | None, *, trails: bool) -> bool:
    gap = (cell.left - figure.right) / figure.phrase.size
    if gap > tolerances.UNIT_GAP:
        return False
    if _CURRENCY.fullmatch(cell.text):
        return trails or (following is not None and following.kind == "word")
    if cell.text == "-":  # among further figures, it stands for none
        return not following or following.kind == "word"
    if _NOTE.fullmatch(cell.text):  # in the figure's own type, (1) may be a negative one
        return cell.kind == "word" or cell.phrase.size * 1.1 < figure.phrase.size or gap < tolerances.SPACE
    return bool(_AFTER_FIGURE.fullmatch(cell.text))


def _is_data(cells: list[Cell]) -> bool:
    if len(cells) > 1 and cells[0].kind in VALUES and cells[1].kind == "nil":
        return True
    return any(cell.kind in VALUES for cell in cells[1:]) and not _counts_up(cells)


def _counts_up(cells: list[Cell]) -> bool:
    """Whether its figures go up in ones, as those that name columns are."""
    numbers = [cell.text.strip("()") for cell in cells if cell.kind in VALUES]
    if len(numbers) < 3 or not all(map(str.isdecimal, numbers)):
        return False
    steps = {int(other) - int(one) for one, other in pairwise(numbers)}
    return steps == {1} and (numbers[0] == "1" or len(numbers) > 4)
