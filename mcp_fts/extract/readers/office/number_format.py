"""A spreadsheet's number as its cell shows it, from the format code (ECMA-376 part 1, 18.8.31).

Files store each code in its English form; the separators and short dates on screen are those of the
program's language. So `german` says whether a German program saved the workbook.
"""

import math
import operator
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from mcp_fts.text import dates

_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd hh:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
    # The short date differs by country, and so do the East Asian ones.
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
}
_BUILT_IN_GERMAN = _BUILT_IN | {
    14: "dd.mm.yyyy",
    15: "dd. mmm yy",
    16: "dd. mmm",
    17: "mmm yy",
    20: "hh:mm",
    21: "hh:mm:ss",
    22: "dd.mm.yyyy hh:mm",
}
# The second name of each month is the German one, unless both languages share the first.
_MONTHS = {
    False: [english.title() for english, *_ in dates.MONTHS],
    True: [(first if second == first[:3] else second).title() for first, second, *_ in dates.MONTHS],
}
_DAYS = {
    False: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    True: "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm|a/p|general|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.S)
_DATE_PART = re.compile(r"[ymdhs]+|\[[hms]+\]", re.I)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_LOCALE = re.compile(r"\[\$[^\]-]*-(?!f[48]00|x-)([^\]]+)\]", re.I)  # those left out mean "the system's"
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_COLOUR = re.compile(r"\[(?:red|blue|green|magenta|cyan|yellow|color ?\d+)\]", re.I)
_DAY_AND_MONTH = re.compile(
    rf"\b(?:\d\d?(?P<mark>[./-] ?)\d\d?|\d\d?(?:(?P<dash>[/-])|\.? ?){dates.MONTH_NAME}"
    rf"|(?P<month>{dates.MONTH_NAME})\.? \d\d?)\b(?P<dot>\.?)",
    re.I,
)
_FIRST_REAL_YEAR = 1905  # an earlier day is a small number in the wrong format
_DIGITS = frozenset("0#?")
_ARITHMETIC = Context(prec=1000, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


@dataclass(frozen=True)
class NumberStyle:
    """How one workbook shows numbers."""

    german: bool = False
    from_1904: bool = False  # the year from which dates count, in workbooks from old Macs

    def built_in(self, number: int) -> str:
        return (_BUILT_IN_GERMAN if self.german else _BUILT_IN).get(number, "General")

    def truth(self, value: bool) -> str:
        return ("FALSCH", "WAHR")[value] if self.german else ("FALSE", "TRUE")[value]

    @lru_cache(maxsize=4096)  # noqa: B019 - days and prices recur, and their rows then share one string
    def show(self, value: float, code: str) -> str:
        if code == "General" or not math.isfinite(value):
            return self._general(value)
        if self.german and code.lower().startswith(("[$-f800]", "[$-x-sysdate]")):
            code = "dddd, d. mmmm yyyy"
        tokens, shown = _section_for(value, code)
        try:
            if _is_date(tokens):
                locale = _LOCALE.search(code)
                german = locale[1].lower().endswith("07") or locale[1][:2] == "de" if locale else self.german
                return self._date(value, tokens, german).strip()
            return ("-" if shown < 0 else "") + self._number(abs(shown), tokens).strip()
        except (ArithmeticError, ValueError):  # where the cell shows ####
            return self._general(value)

    def serial(self, moment: datetime) -> float:
        return (moment - self._epoch(61)) / timedelta(days=1)

    def _epoch(self, days: float) -> datetime:
        if self.from_1904:
            return datetime(1904, 1, 1)
        return datetime(1899, 12, 30 if days >= 61 else 31)  # the count includes a 29 February 1900

    def _general(self, value: float) -> str:
        text = f"{value:.15g}"  # every digit, though a narrow column rounds: it may be an article number
        return text.replace(".", ",") if self.german else text

    def _date(self, value: float, tokens: Tokens, german: bool) -> str:
        seconds = round(abs(value) * 86400)
        moment = self._epoch(value) + timedelta(seconds=seconds)
        lowered = [token.lower() for token in tokens]
        twelve_hours = "am/pm" in lowered or "a/p" in lowered
        parts = [token.strip("[")[0] if _DATE_PART.fullmatch(token) else "" for token in lowered]
        shown = ["-" if value < 0 else ""]
        for position, token in enumerate(lowered):
            width = len(token)
            match parts[position]:
                case unit if unit and token[0] == "[":
                    elapsed = seconds // {"h": 3600, "m": 60, "s": 1}[unit]
                    shown.append(f"{elapsed:0{width - 2}}")
                case "y":
                    shown.append(str(moment.year)[0 if width > 2 else 2 :])
                case "m" if width > 2:
                    shown.append(_MONTHS[german][moment.month - 1][: {3: 3, 5: 1}.get(width)])
                case "m":
                    before, after = "".join(parts[:position]), "".join(parts[position + 1 :])
                    minutes = before.endswith("h") or after.startswith("s")
                    shown.append(f"{moment.minute if minutes else moment.month:0{width}}")
                case "d" if width > 2:
                    name = _DAYS[german].split()[moment.weekday()]
                    shown.append(name if width > 3 else name[: 2 if german else 3])
                case "d":
                    shown.append(f"{moment.day:0{width}}")
                case "h":
                    shown.append(f"{(moment.hour % 12 or 12) if twelve_hours else moment.hour:0{width}}")
                case "s":
                    shown.append(f"{moment.second:0{width}}")
                case _ if token in ("am/pm", "a/p"):
                    shown.append(tokens[position].split("/")[moment.hour >= 12])
                case _:
                    shown.append(_literal(tokens[position]))
        has_day = any(token in ("d", "dd") for token in lowered)
        has_month = "m" in "".join(parts).replace("hm", "").replace("ms", "")
        if has_day and has_month and "y" not in parts:
            return with_year("".join(shown), moment.year)
        return "".join(shown)

    def _number(self, value: float, tokens: Tokens) -> str:
        separator, group = (",", ".") if self.german else (".", ",")
        if (layout := _layout(tokens)) is None:
            general = self._general(value)
            return "".join(general if t.lower() in ("general", "@") else _literal(t) for t in tokens)
        if layout.is_fraction:
            whole, rest = divmod(Fraction(value).limit_denominator(999), 1)
            return f"{whole or ''} {rest}" if rest else str(whole)
        if layout.scientific is not None:
            return f"{value:.{layout.scientific}E}".replace(".", separator)
        exact = _ARITHMETIC.create_decimal(f"{value:.15g}").scaleb(layout.exponent, _ARITHMETIC)
        integer, _, fraction = f"{exact.quantize(layout.step, context=_ARITHMETIC):f}".partition(".")
        integer = integer.lstrip("0").zfill(layout.before.count("0"))
        if layout.is_grouped and integer:
            integer = f"{int(integer):,}".replace(",", group)
        fraction = fraction.rstrip("0").ljust(layout.after.count("0"), "0")
        left = _filled(layout.before[::-1], integer[::-1], backwards=True)
        return left + (separator if fraction else "") + _filled(layout.after, fraction)


class _Layout(NamedTuple):
    """What a part of a code says of any number."""

    before: Tokens  # the point
    after: Tokens
    step: Decimal  # to which it is rounded
    exponent: int  # of ten, by which it is scaled
    is_grouped: bool
    is_fraction: bool
    scientific: int | None  # the decimals of that notation


@lru_cache(maxsize=1024)
def _layout(tokens: Tokens) -> _Layout | None:
    """Return how these tokens lay out a number, or None if they have no place for a digit."""
    places = [position for position, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return None
    point = tokens.index(".") if "." in tokens else len(tokens)
    power = next((position for position, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    # A comma between digits groups them; one after the last divides by a thousand.
    commas = [position for position, token in enumerate(tokens) if token == ","]
    return _Layout(
        before=tuple(token for token in tokens[:point] if token != ","),
        after=tuple(token for token in tokens[point + 1 :] if token != ","),
        step=Decimal(1).scaleb(-sum(place > point for place in places)),
        exponent=2 * tokens.count("%") - 3 * sum(comma > places[-1] for comma in commas),
        is_grouped=any(places[0] < comma < places[-1] for comma in commas),
        is_fraction="?" in tokens and "/" in tokens,
        scientific=None if power is None else sum(point < place < power for place in places),
    )


@lru_cache(maxsize=1024)
def _is_date(tokens: Tokens) -> bool:
    return any(map(_DATE_PART.fullmatch, tokens))


def with_year(shown: str, year: int) -> str:
    """Return a day that is shown without its year with that, in the same notation, so that it is found."""
    if year < _FIRST_REAL_YEAR:
        return shown
    if not (day := _DAY_AND_MONTH.search(shown)):
        return f"{shown} ({year})"
    if mark := day["mark"] or day["dash"]:
        return f"{shown[: day.start('dot')]}{mark}{year}{shown[day.end() :]}"
    return f"{shown[: day.end()]}{',' if day['month'] else ''} {year}{shown[day.end() :]}"


def _filled(tokens: Tokens, digits: str, *, backwards: bool = False) -> str:
    """Return the tokens with a digit in each place, outwards from the point. The last takes the rest."""
    if len(tokens) == sum(map(tokens.count, _DIGITS)):  # nothing but places, as in most codes
        return digits[::-1] if backwards else digits
    last = max((position for position, token in enumerate(tokens) if token in _DIGITS), default=None)
    shown = [digits] if last is None else []
    for position, token in enumerate(tokens):
        if token in _DIGITS:
            taken = len(digits) if position == last else 1
            shown.append(digits[:taken])
            digits = digits[taken:]
        else:
            shown.append(_literal(token)[:: -1 if backwards else 1])
    return "".join(shown)[:: -1 if backwards else 1]


def _literal(token: str) -> str:
    if len(token) == 1:
        return "" if token == "@" else token
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1]
        case "_" | "*":  # padding
            return " " if token[0] == "*" else ""
        case "[":  # a currency sign, or else a colour, condition or language
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return token


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):  # the longest code that a spreadsheet accepts
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    numeric = [tokens for tokens in sections[1:3] if "@" not in tokens]
    return tuple(map(tuple, [sections[0], *numeric]))


def _section_for(value: float, code: str) -> tuple[Tokens, float]:
    """Return the part of the code that applies, and the value less any sign that this part writes itself."""
    sections = _sections(code)
    if _CONDITION.search(code):
        for tokens in sections:
            condition = _CONDITION.search("".join(tokens))
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return tokens, abs(value) if "-" in tokens else value
        return ("General",), value
    if value < 0 and len(sections) > 1:
        return sections[1], value if _is_only_coloured(sections[1], sections[0]) else -value
    return sections[2 if value == 0 and len(sections) > 2 else 0], value


@lru_cache(maxsize=1024)
def _is_only_coloured(negative: Tokens, positive: Tokens) -> bool:
    """Whether nothing but its colour tells a negative number from a positive one."""

    def signs(tokens: Tokens) -> set[str]:
        return set("".join(map(_literal, tokens))) - _DIGITS - set("., ")

    has_figure = any(token in _DIGITS or token.lower() == "general" for token in negative)
    return has_figure and any(map(_COLOUR.fullmatch, negative)) and signs(negative) <= signs(positive) - {"-"}
