"""Days in the notations of German and English. Queries, matching and dating all read them here."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

MONTHS = tuple(
    tuple(names.split())
    for names in (
        "january januar jänner jan jän",
        "february februar feb febr",
        "march märz maerz marz mar mär mrz",
        "april apr",
        "may mai",
        "june juni jun",
        "july juli jul",
        "august aug",
        "september sep sept",
        "october oktober oct okt",
        "november nov",
        "december dezember dec dez",
    )
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(MONTHS, 1) for name in names}
_FIRST_SHORT_YEAR = 1969  # as POSIX reads two digits

_INITIALS = "".join(sorted({name[0] for name in _MONTH_NUMBERS}))  # one look at these spares trying each name
MONTH_NAME = f"(?:(?=[{_INITIALS}])(?:{'|'.join(sorted(_MONTH_NUMBERS, key=len, reverse=True))}))"
YEAR, _ORDINAL = r"(?:19|20)\d\d", "(?:st|nd|rd|th)"
WEEKDAY = (
    r"(?i:(?:mo|di|mi|do|fr|sa|so|tu|we|th|su)(?:[a-z]{0,7}(?:tag|day|woch)|[a-z]?)\.?,?\ (?:de[nm]\ )?)?"
)
# A short year after a space needs more: in "3 March 24 people came" it is none.
_NOTATIONS = (
    rf"\d\d?\.\ ?\d\d?\.(?:\ ?{YEAR}|\d\d)",
    rf"\d\d?/\d\d?/(?:{YEAR}|\d\d)",
    rf"\d\d?-\d\d?-{YEAR} | \d\d-\d\d-\d\d",
    rf"{YEAR}(?:-\d\d?-|/\d\d?/|\.\d\d\.)\d\d?",
    rf"{YEAR}[01]\d[0-3]\d",
    rf"\d\d?(?:\.|{_ORDINAL}(?:\sof)?)?\s{{0,2}}{MONTH_NAME}\.?,?\s{{0,2}}{YEAR}",
    rf"\d\d?(?:-{MONTH_NAME}-|/{MONTH_NAME}/|\.{MONTH_NAME}\.)(?:{YEAR}|\d\d)",
    rf"\d\d?(?:{MONTH_NAME}|\.\s{MONTH_NAME}\.?\s)\d\d | \d\d\ {MONTH_NAME}\ \d\d(?!\ ?[^\W\d])",
    rf"{MONTH_NAME}\.?\s\d\d?{_ORDINAL}?(?:,\s?|\s){YEAR}",
)
# How every notation starts. One look ahead spares most words trying each.
START = r"(?=\d|[^\W\d]{3,9}+\.?\s\d)"
# Not a part of a longer number or version, such as 10.3.3.24. A time may follow.
PATTERN = (
    rf"(?<![^\W_]){START}(?<!\d[./])(?i:{'|'.join(_NOTATIONS)})(?=T\d|[.,/-](?!\d)|[-,]\d\d|[^\w.,/-]|_|$)"
)
_DATE = re.compile(PATTERN, re.VERBOSE)
_CLUE = re.compile(
    r"[0-9](?:[./-] ?\d\d?[./-]|(?<=[a-zA-Z.,/ \n-]\d)(?:(?<=1)9|(?<=2)0)\d\d|[ .-]*+\w{3,9}[ .-]*+\d\d\b)"
)
_PARTS = re.compile(rf"\d+|{MONTH_NAME}", re.I)
_MONTH_OF_YEAR = rf"(?:(?:0?[1-9]|1[0-2])[./]|{MONTH_NAME}\.? ){YEAR}|{YEAR}-(?:0[1-9]|1[0-2])"
_MONTH = re.compile(rf"(?<![\w./-])(?:{_MONTH_OF_YEAR})(?![./-]?\w)", re.I)
_OPEN_START = re.compile(
    r"(?<![\w.,])(?P<start>(?P<day>\d\d?)\.(?:(?P<month>\d\d?)\.?)?) ?(?:[-–]|bis(?: zum)?) ?$"
)
_OPEN_START_CLUE = re.compile(r"\.(?:\d\d?\.?)? ?(?:[-–]|bis)")
_LONGEST_START = 16
# Before a day in a title or heading, these make it a deadline or the like.
OTHER_DAY = re.compile(r"(?i)\b(?:ab|bis|seit|zum|per|until|by|from|since|as of|at|ended|ending|due) $")
_VERSION = re.compile(r"(?i)(?:\bv|version|release)\W{0,2}$")


class Written(NamedTuple):
    start: int
    end: int
    days: tuple[date, ...]  # two for 03/04/2024: with the day first, then with the month first


def find(text: str) -> Iterator[Written]:
    """Yield the days of a text. The start of a period, as in 01.03.-31.03.2024, borrows from its end."""
    for found in _DATE.finditer(text):
        start, end = found.span()
        days = readings(found[0])
        if not days or (found[0][-3] == "." and _VERSION.search(text, max(start - 10, 0), start)):
            continue
        if opening := _OPEN_START.search(text, max(start - _LONGEST_START, 0), start):
            day, month = int(opening["day"]), int(opening["month"] or days[0].month)
            if first := latest(month, day, days[0]):
                yield Written(*opening.span("start"), (first,))
        yield Written(start, end, days)


def months(text: str) -> Iterator[Written]:
    """Yield the months that a text names with their year and without a day, each as its first day."""
    for found in _MONTH.finditer(text):
        year, name = sorted(_PARTS.findall(found[0]), key=lambda part: not re.fullmatch(YEAR, part))
        yield Written(*found.span(), (date(int(year), month(name.lower()) or int(name), 1),))


def whole_month(text: str) -> date | None:
    """Return the first day of the month that is all of this text."""
    return next((it.days[0] for it in months(text) if it.end - it.start == len(text)), None)


def whole_period(text: str) -> tuple[date, date] | None:
    """Return the ends of the day, or of the period between two days, that is all of this text."""
    found = list(find(text))
    if (
        not found
        or found[2:]
        or (found[0].start, found[-1].end) != (0, len(text))
        or any(it.days[1:] for it in found)
    ):
        return None
    return found[0].days[0], found[-1].days[0]


def latest(month: int, day: int, limit: date) -> date | None:
    """Return the last such day up to the limit, and within a year of it."""
    with suppress(ValueError):
        return date(limit.year - ((month, day) > (limit.month, limit.day)), month, day)
    return None


def may_be_in(text: str) -> bool:
    """A quick look, which spares most text the whole pattern."""
    return bool(_CLUE.search(text))


def may_have_period(text: str) -> bool:
    """Whether a text may have a period whose start borrows from its end, by a quick look."""
    return bool(_OPEN_START_CLUE.search(text))


def month(name: str) -> int | None:
    """The number of the month whose name, in lower case, starts so."""
    return next((number for full, number in _MONTH_NUMBERS.items() if full.startswith(name)), None)


def full_year(written: str) -> int:
    return int(written) if len(written) > 2 else _FIRST_SHORT_YEAR + (int(written) - _FIRST_SHORT_YEAR) % 100


def seconds(moment: datetime) -> int:
    """Since 1970. A time without a zone is local."""
    if moment.tzinfo is None and not 1970 < moment.year < 3000:  # Windows has no local time there
        moment = moment.replace(tzinfo=UTC)
    return int(moment.timestamp())


@lru_cache(4096)
def readings(written: str) -> tuple[date, ...]:
    """Return the days that a match of `PATTERN` can be."""
    parts = _PARTS.findall(written) if not written.isdigit() else [written[:4], written[4:6], written[6:]]
    first, second, last = parts
    if first.isalpha():
        orders = [(last, first, second)]
    elif len(first) == 4:
        orders = [(first, second, last)]
    else:
        orders = [(last, second, first), *[(last, first, second)] * (second.isdigit() and "." not in written)]
    days = []
    for year, of_month, day in orders:
        with suppress(ValueError):
            days.append(
                date(full_year(year), _MONTH_NUMBERS.get(of_month.lower()) or int(of_month), int(day))
            )
    return tuple(dict.fromkeys(days))
