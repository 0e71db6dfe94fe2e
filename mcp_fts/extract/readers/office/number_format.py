"""A spreadsheet's number as its cell shows it, from the format code (ECMA-376 part 1, 18.8.31).

Files store each code in its English form; the separators and short dates on screen are those of the
program's language. So `german` says whether a German program saved the workbook.
"""

import math
import operator
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from functools import lru_cache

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
_MONTHS = {
    False: "January February March April May June July August September October November December",
    True: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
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

    def show(self, value: float, code: str) -> str:
        if code == "General" or not math.isfinite(value):
            return self._general(value)
        if self.german and code.lower().startswith(("[$-f800]", "[$-x-sysdate]")):
            code = "dddd, d. mmmm yyyy"
        tokens, shown = _section_for(value, code)
        try:
            if any(map(_DATE_PART.fullmatch, tokens)):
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
                    shown.append(_MONTHS[german].split()[moment.month - 1][: {3: 3, 5: 1}.get(width)])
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
        return "".join(shown)

    def _number(self, value: float, tokens: Tokens) -> str:
        places = [position for position, token in enumerate(tokens) if token in _DIGITS]
        if not places:
            general = self._general(value)
            return "".join(general if t.lower() in ("general", "@") else _literal(t) for t in tokens)
        if "?" in tokens and "/" in tokens:
            whole, rest = divmod(Fraction(value).limit_denominator(999), 1)
            return f"{whole or ''} {rest}" if rest else str(whole)
        point = tokens.index(".") if "." in tokens else len(tokens)
        separator, group = (",", ".") if self.german else (".", ",")
        for position, token in enumerate(tokens):
            if token.lower() in ("e+", "e-"):
                decimals = sum(point < place < position for place in places)
                return f"{value:.{decimals}E}".replace(".", separator)

        # A comma between digits groups them; one after the last divides by a thousand.
        commas = [position for position, token in enumerate(tokens) if token == ","]
        grouped = any(places[0] < comma < places[-1] for comma in commas)
        exponent = 2 * tokens.count("%") - 3 * sum(comma > places[-1] for comma in commas)
        exact = _ARITHMETIC.create_decimal(f"{value:.15g}").scaleb(exponent, _ARITHMETIC)
        step = _ARITHMETIC.create_decimal(1).scaleb(-sum(place > point for place in places))
        integer, _, fraction = f"{exact.quantize(step, context=_ARITHMETIC):f}".partition(".")

        before = [token for token in tokens[:point] if token != ","]
        after = [token for token in tokens[point + 1 :] if token != ","]
        integer = integer.lstrip("0").zfill(before.count("0"))
        if grouped and integer:
            integer = f"{int(integer):,}".replace(",", group)
        fraction = fraction.rstrip("0").ljust(after.count("0"), "0")
        left = _filled(before[::-1], integer[::-1], backwards=True)
        return left + (separator if fraction else "") + _filled(after, fraction)


def _filled(tokens: list[str], digits: str, *, backwards: bool = False) -> str:
    """The tokens with a digit in each place, going outwards from the point. The last takes all the rest."""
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
    """The part of the code that applies, and the value less any sign that this part writes itself."""
    sections = _sections(code)
    if _CONDITION.search(code):
        for tokens in sections:
            condition = _CONDITION.search("".join(tokens))
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return tokens, abs(value) if "-" in tokens else value
        return ("General",), value
    if value < 0 and len(sections) > 1:
        return sections[1], -value
    return sections[2 if value == 0 and len(sections) > 2 else 0], value
