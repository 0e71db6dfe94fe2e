"""A cell's number, date or duration as it is displayed, by way of a spreadsheet's format code."""

import re
from datetime import datetime, timedelta

from mcp_fts.extract.readers.office.number_format import NumberStyle

DECIMAL, CURRENCY, PERCENT = 0, 1, 2
EPOCH = datetime(2001, 1, 1)

_MOST_PLACES = 30  # a higher number means "as many as it takes"
_DAY = 86400
_SYMBOLS = {"EUR": "€", "USD": "$", "GBP": "£", "JPY": "¥"}
_PATTERN_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|.", re.S)
_DATE_CODES = {"a": "AM/PM", "y": "yyyy", "EEEE": "dddd", **dict.fromkeys(("E", "EE", "EEE"), "ddd")}


class Values:
    def __init__(self, locale: str) -> None:
        self._style = NumberStyle(german=locale.startswith("de") and "CH" not in locale)

    def truth(self, value: bool) -> str:
        return self._style.truth(value)

    def number(
        self,
        value: float,
        kind: int = DECIMAL,
        places: int | None = None,
        grouped: bool = False,
        currency: str = "",
    ) -> str:
        if kind not in (DECIMAL, CURRENCY, PERCENT):  # such as a fraction
            return self._style.show(value, "General")
        if places is None or not 0 <= places <= _MOST_PLACES:
            digits = f"{value * 100 if kind == PERCENT else value:.15g}"
            if "e" in digits:
                return self._style.show(value, "General")
            places = len(digits.partition(".")[2])
        code = ("#,##0" if grouped else "0") + ("." + "0" * places if places else "")
        if kind == CURRENCY and currency.isalpha():
            symbol = _SYMBOLS.get(currency)
            after = self._style.german or not symbol
            code = f'{code}" {symbol or currency}"' if after else f'"{symbol}"{code}'
        return self._style.show(value, code + "%" * (kind == PERCENT))

    def date(self, seconds: float, pattern: str = "") -> str:
        """Return a date in one of Unicode's patterns, such as `d. MMMM y`."""
        code = _date_code(pattern) or self._style.built_in(22 if seconds % _DAY else 14)
        moment = EPOCH + timedelta(seconds=seconds)
        if moment.year < 1900:  # before a spreadsheet's first day
            return moment.date().isoformat()
        return self._style.show(self._style.serial(moment), code)

    def duration(self, seconds: float) -> str:
        return self._style.show(seconds / _DAY, "[h]:mm:ss")


def _date_code(pattern: str) -> str:
    """Return a pattern as a format code, or nothing if no code can say it, as for a week's number."""
    codes: list[str] = []
    for found in _PATTERN_PART.finditer(pattern):
        if not found[1]:
            codes += ("\\" + character for character in found[0].strip("'"))
        elif found[0] in _DATE_CODES or found[1] in "yMdHhms":
            codes.append(_DATE_CODES.get(found[0], found[0].lower()))
        else:
            return ""
    return "".join(codes)
