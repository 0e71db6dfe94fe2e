"""Figures as German and English paperwork writes them. This is the one definition of an amount."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from mcp_fts.text import dates

# An amount has cents or a currency. A period is a year, month or quarter, such as may name a column.
Kind = Literal["amount", "number", "date", "period"]

_SYMBOLS = {"€": "EUR", "Euro": "EUR", "EURO": "EUR", "$": "USD", "US$": "USD", "£": "GBP", "¥": "JPY"}
_SYMBOLS |= {
    "₹": "INR",
    "Fr.": "CHF",
    "SFr.": "CHF",
    "A$": "AUD",
    "S$": "SGD",
    "C$": "CAD",
    "zł": "PLN",
    "Kč": "CZK",
}
_CODES = "EUR USD GBP CHF JPY CNY CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BGN TRY INR SGD HKD ZAR BRL MXN DM"
CURRENCIES = sorted([*_SYMBOLS, *_CODES.split()], key=len, reverse=True)
CURRENCY = "|".join(map(re.escape, CURRENCIES))

_MINUS = "-−–‑\ufffd"  # a PDF's minus sign may be a glyph without a name
_SIGN = f"[{_MINUS}+]"
_WHOLE = (
    r"[1-9]\d{{0,2}}(?P<group>[{marks}])\d{{3}}(?:(?P=group)\d{{3}})*"
    r"|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # as in India
    r"|\d+"
)
_FIGURE = rf"""
    (?P<open>\(\ ?)? (?:(?P<sign>{_SIGN})\ ?)?
    (?:(?P<before>{CURRENCY})\ ?(?P<inner>\(|{_SIGN}\ ?)?)?
    (?P<whole>WHOLE) (?:(?P<point>[.,])(?P<fraction>\d+|[-–—]{{1,2}}))?
    (?:\ ?(?P<closed>\))|\ ?(?P<trailing>{_SIGN})(?=\ ?(?:{CURRENCY})))?
    (?:\ ?(?P<after>{CURRENCY})(?![^\W\d]))?
"""
_MARK = rf"(?:(?P<mark>{_SIGN}|\)|\ ?(?:[SH]|[CD][Rr]|DB)|\ {_SIGN}(?=\ *$))(?![\w.,-]))?"
_IN_CELL = re.compile(_FIGURE.replace("WHOLE", _WHOLE.format(marks=r".,'’\ ")) + _MARK + r"\ ?\*?", re.X)
# In running text, a space also stands between two figures, and digits also belong to days and numbers.
# Yet a colon may follow a label, and a comma may part the amounts of a list: 19.99,20.00.
_START = r"(?:(?<![\w'’])(?<!\d[.,:/])(?<!\w-)(?<!\ [.,])|(?<=\.\d\d,))"
_END = r"(?:(?!\w|[.,:/]\d|\ ?%)|(?<=\.\d\d)(?=,\d))"
_IN_TEXT = {
    spaced: re.compile(
        _START + _FIGURE.replace("WHOLE", _WHOLE.format(marks=".,'’" + r"\ " * spaced)) + _MARK + _END,
        re.X | re.M,
    )
    for spaced in (False, True)
}
_CENTS = r"(?<=\d.)(?:\d\d(?!\d)|[-–—])"
_CLUE = re.compile(rf"\.{_CENTS}|,{_CENTS}|{CURRENCY}")  # each branch starts with a literal
_DEBIT_MARKS = (*_MINUS, "S", "DR", "Dr", "DB")

_UNIT = r"%|‰|°C?|[mb]illions?|[^\W\d]{1,3}[²³]?\.?"
_MEASURE = re.compile(rf"[(<>≤≥~±]? ?{_SIGN}? ?\.?\d[\d.,:/ –-]*(?:{_UNIT})?\)?%?\**")
_PERIOD = re.compile(
    rf"(?:(?:FY|GJ|Q[1-4]|H[12]|KW ?\d\d?|(?:0?[1-9]|1[0-2])[./]|(?i:{dates.MONTH_NAME})\.?)[ /-]?)?"
    rf"{dates.YEAR}(?:[ /–-]{{1,3}}(?:{dates.YEAR}|\d\d|Q[1-4]))?|(?i:{dates.MONTH_NAME})\.?[ -]\d\d"
)
_DAY_WITHOUT_YEAR = re.compile(r"[0-3]?\d\.[01]?\d\.")
_BEFORE_VALUE, _AFTER_VALUE = ("| ", '": ', '":'), re.compile(r" \||[,}\n]|$")  # of a cell, or in JSON
_FRACTION = re.compile(r"\d([.,])(?:\d\d?|\d{4,}|(?<=\b0.)\d+)(?![.,]?\d)")
_PLAIN = re.compile(r"(-?[0-9]{1,20})[.,]([0-9]{2})")
_NOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹\u200b "
_LONGEST = 36  # characters
_DIGIT = re.compile(r"\d")


class Figure(NamedTuple):
    start: int
    end: int
    value: Decimal
    currency: str | None  # its ISO code
    is_amount: bool
    is_signed: bool  # it says itself whether it is a debit or a credit


def parse(cell: str, point: str | None = None) -> Figure | None:
    """Return the number that is all of a cell. `point` is the decimal sign, which decides what 1.234 is."""
    if plain := _PLAIN.fullmatch(cell):  # as nearly all of a large export are, at a fifth of the cost
        return Figure(
            0, len(cell), Decimal(f"{plain[1]}.{plain[2]}"), None, is_amount=True, is_signed=cell[0] == "-"
        )
    found = _IN_CELL.fullmatch(cell.rstrip(_NOTE_MARKS)) if len(cell) <= _LONGEST else None
    return _figure(found, point) if found else None


def amounts(text: str, *, spaced: bool = False) -> Iterator[Figure]:
    """Yield the amounts in running text. With `spaced`, a space may group thousands."""
    if not may_be_in(text):
        return
    for found in _IN_TEXT[spaced].finditer(text):
        if not _is_day(found) and (figure := _figure(found, None)) and figure.is_amount:
            yield figure


def may_be_in(text: str) -> bool:
    """Whether a text has cents or a currency, without which it has no amount."""
    return bool(_CLUE.search(text))


def occurrences(size: Decimal, text: str) -> Iterator[int]:
    """Yield where the digits of an amount of this size start, in any notation and with any sign.

    Without cents or a currency it must have grouped thousands, or be all of a cell and no year.
    """
    for digits in re.finditer(r"(?<!\d)" + "[.,'’ ]?".join(str(int(size))) + r"(?!\d)", text):
        start, end = digits.span()
        window = max(start - _LONGEST, 0), end + _LONGEST
        for found in (it for pattern in _IN_TEXT.values() for it in pattern.finditer(text, *window)):
            figure = _figure(found, None) if found.start("whole") == start else None
            if figure and abs(figure.value) == size and not _is_day(found) and _may_be_amount(figure, found):
                yield start
                break


def ends_in_amount(line: str) -> bool:
    tail = line[-_LONGEST:]
    return bool(_DIGIT.search(tail[-8:])) and any(figure.end == len(tail) for figure in amounts(tail))


@lru_cache(4096)
def kind(cell: str) -> Kind | None:
    """Return what kind of figure a cell is, or None if it has words."""
    cell = cell.rstrip(_NOTE_MARKS)
    if len(cell) > _LONGEST or not _DIGIT.search(cell):
        return None
    if _PERIOD.fullmatch(cell):
        return "period"
    if figure := parse(cell):
        return "amount" if figure.is_amount else "number"
    if _DAY_WITHOUT_YEAR.fullmatch(cell) or any(
        it.start == 0 and not cell[it.end :].strip(" T:0123456789") for it in dates.find(cell)
    ):
        return "date"
    return "number" if _MEASURE.fullmatch(cell) else None


def currency_code(written: str) -> str:
    return _SYMBOLS.get(written) or _SYMBOLS.get(written.upper(), written.upper())


def decimal_point(cells: Iterable[str]) -> str | None:
    """Return the decimal sign of these figures, if any of them shows which it is."""
    signs = Counter(found[1] for cell in cells if (found := _FRACTION.search(cell)))
    return max(signs, key=signs.__getitem__, default=None)


def _is_day(found: re.Match[str]) -> bool:
    return bool(_DAY_WITHOUT_YEAR.fullmatch(found.string, found.start(), found.end() + 1))


def _may_be_amount(figure: Figure, found: re.Match[str]) -> bool:
    if figure.is_amount or found["group"] not in (None, " "):
        return True
    text = found.string
    is_year = re.fullmatch(dates.YEAR, found[0]) and figure.value % 50
    is_cell = text.endswith(_BEFORE_VALUE, 0, figure.start) and _AFTER_VALUE.match(text, figure.end)
    return bool(is_cell and not is_year)


def _figure(found: re.Match[str], point: str | None) -> Figure | None:
    whole, fraction = found["whole"], found["fraction"] or ""
    if found["point"] and found["point"] == found["group"]:
        return None
    if point and point == found["group"] and not fraction and whole.count(point) == 1:
        whole, fraction = whole.split(point)
    has_cents = len(fraction) == 2 or fraction[:1] in ("-", "–", "—")
    value = Decimal(f"{re.sub(r'[^0-9]', '', whole) or whole}.{fraction if fraction.isdigit() else ''}")
    marks = [(found[name] or "").strip() for name in ("sign", "inner", "trailing", "mark")]
    is_bracketed = (found["open"] or "(" in marks) and (found["closed"] or ")" in marks)
    is_negative = is_bracketed or any(mark in _DEBIT_MARKS for mark in marks)
    currency = found["before"] or found["after"]
    return Figure(
        *found.span(),
        -value if is_negative else value,
        currency and currency_code(currency),
        is_amount=bool(has_cents or currency),
        is_signed=bool(is_negative or any(mark not in "()" for mark in marks)),
    )
