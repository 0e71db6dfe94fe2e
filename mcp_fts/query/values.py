"""Dates, sizes and languages as people type them."""

import calendar
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from mcp_fts.errors import InvalidRequest
from mcp_fts.text import dates, figures
from mcp_fts.text.folding import fold

Span = tuple[int, int]  # both ends are included

_DAYS_AGO = {"today": 0, "heute": 0, "now": 0, "yesterday": 1, "gestern": 1}
_DATES = (
    r"(?P<year>\d{4})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4}|\d\d)",
    r"(?P<month>\d\d?)[-/.](?P<year>\d{4})",
    r"(?:(?P<day>\d\d?)(?:\.|st|nd|rd|th)? ?)?(?P<month>[a-zä]{3,9})\.? (?P<year>\d{4})",
    r"(?P<month>[a-zä]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_EITHER_ORDER = r"(\d\d?)[-/](\d\d?)[-/](\d{4})"
_WITH_TIME = r"(.+?)(?:t|,? )(\d\d?)(:\d\d)(:\d\d(?:\.\d+)?)? ?(z|[-+][\d:]+)?"

_ISO_START = re.compile(r"\d{4}-\d\d")
_DECIMAL = re.compile(r"-?\d+\.\d+")  # as YAML means it, also with three decimals
_SCALE = re.compile(r" ?(?:/ ?(?:5|10|100)|%)$")

_SIZE = r"(\d{1,15}|\d{1,3}(?:[., ]\d{3}){1,4})(?:[.,](\d{1,2}|\d{4,9}))? ?(?:([kmgt])(i?)b?|b|bytes?)?"

# ISO 639-1, then ISO 639-2 and the names in English, German and the language itself.
_LANGUAGES = {
    "ar": "ara arabic arabisch",
    "cs": "ces cze czech tschechisch čeština",
    "da": "dan danish dänisch dansk",
    "de": "deu ger german deutsch",
    "el": "ell gre greek griechisch",
    "en": "eng english englisch",
    "es": "spa spanish spanisch español",
    "fa": "fas per persian farsi persisch",
    "fi": "fin finnish finnisch suomi",
    "fr": "fra fre french französisch français",
    "he": "heb hebrew hebräisch",
    "hi": "hin hindi",
    "hr": "hrv croatian kroatisch hrvatski",
    "hu": "hun hungarian ungarisch magyar",
    "id": "ind indonesian indonesisch",
    "it": "ita italian italienisch italiano",
    "ja": "jpn japanese japanisch",
    "ko": "kor korean koreanisch",
    "nb": "no nob nor norwegian norwegisch norsk",
    "nl": "nld dut dutch niederländisch nederlands",
    "pl": "pol polish polnisch polski",
    "pt": "por portuguese portugiesisch português",
    "ro": "ron rum romanian rumänisch română",
    "ru": "rus russian russisch",
    "sv": "swe swedish schwedisch svenska",
    "th": "tha thai",
    "tr": "tur turkish türkisch türkçe",
    "uk": "ukr ukrainian ukrainisch",
    "vi": "vie vietnamese vietnamesisch",
    "zh": "zho chi chinese chinesisch",
}
_LANGUAGE_CODES = {name: code for code, names in _LANGUAGES.items() for name in names.split()}


def language_code(text: str) -> str:
    """`German`, `deu` and `de-AT` to `de`."""
    name = re.split("[-_]", fold(text))[0]
    return _LANGUAGE_CODES.get(name, name)


def size(text: str) -> int:
    """`5 MB` to bytes. A kB is 1000 bytes and a KiB is 1024."""
    found = re.fullmatch(_SIZE, fold(text))
    if not found:
        raise InvalidRequest(f"{text!r} is not a size. Write it like 5000, 200 kB or 1.5 MB.")
    whole, fraction, prefix, binary = found.groups()
    if prefix and not fraction and re.fullmatch(r"\d+[.,]\d{3}", whole):
        units, thousandths = re.split("[.,]", whole)
        if int(units):
            raise InvalidRequest(
                f"The size {text!r} is ambiguous. Write {units}{thousandths} or {units}.{thousandths}0."
            )
        whole, fraction = units, thousandths
    unit: int = (1024 if binary else 1000) ** ("kmgt".index(prefix) + 1 if prefix else 0)
    return round(float(re.sub(r"\D", "", whole) + "." + (fraction or "0")) * unit)


def days(text: str) -> tuple[str, str]:
    """The first and last day of a year, month or day, as YYYY-MM-DD. A time is left aside."""
    timed = re.fullmatch(_WITH_TIME, fold(text))
    with _as_date(text):
        first, last = _days(timed[1] if timed else fold(text), text)
    return first.isoformat(), last.isoformat()


def period(text: str) -> Span:
    """The first and last second of a year, month, day, minute or second, in local time."""
    with _as_date(text):
        if timed := re.fullmatch(_WITH_TIME, fold(text)):
            day, hour, minute, second, zone = timed.groups("")
            clock = time.fromisoformat(f"{hour:0>2}{minute}{second}{zone.upper()}")
            start = dates.seconds(datetime.combine(_days(day, text)[0], clock))
            return start, start if second else start + 59
        first, last = _days(fold(text), text)
        end = time(23, 59, 59, fold=1)  # the later one, where clocks go back at midnight
        return dates.seconds(datetime.combine(first, time.min)), dates.seconds(datetime.combine(last, end))


@contextmanager
def _as_date(text: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InvalidRequest(
            f"{text!r} is not a date. Write it like 2024, 2024-03, 31.03.2024 or 2024-03-31T14:30."
        ) from error


def _days(text: str, typed: str) -> tuple[date, date]:
    """The first and last day that the text names. Raises ValueError."""
    if text in _DAYS_AGO:
        return (date.today() - timedelta(_DAYS_AGO[text]),) * 2
    if found := re.fullmatch(_EITHER_ORDER, text):
        one, other, year = map(int, found.groups())
        low, high = sorted((one, other))
        if 0 < low < high <= 12:
            raise InvalidRequest(
                f"{typed!r} is ambiguous. Write {date(year, other, one)} or {date(year, one, other)}."
            )
        return (date(year, low, high),) * 2
    found = next(filter(None, (re.fullmatch(shape, text) for shape in _DATES)), None)
    if not found:
        if period := dates.whole_period(text):  # any other notation of a day, or two days
            return period
        raise ValueError(text)
    parts = found.groupdict()
    year = dates.full_year(parts["year"])
    if not parts["month"]:
        return date(year, 1, 1), date(year, 12, 31)
    month = dates.month(parts["month"]) or int(parts["month"])
    if parts.get("day"):
        return (date(year, month, int(parts["day"])),) * 2
    return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def number(text: str) -> Decimal | None:
    """Return the size of a property's value, such as `7.5`, `7/10` or `1.200,50 €`. None if it has none."""
    figure = figures.parse(_SCALE.sub("", text).upper(), "." if _DECIMAL.fullmatch(text) else None)
    return figure.value if figure else None


def iso_day(text: str) -> str:
    """Return a folded text as YYYY-MM-DD or YYYY-MM if it is a day or a month, and any other as it is."""
    if _ISO_START.match(text) or number(text) is not None:
        return text
    try:
        first, last = days(text)
    except InvalidRequest:
        return text
    if first == last:
        return first
    return first[:7] if days(first[:7]) == (first, last) else text
