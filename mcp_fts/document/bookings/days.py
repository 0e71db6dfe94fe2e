"""The day with which a line or a cell begins, also where it leaves out the year."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from statistics import median_high

from mcp_fts.document.dating import order, periods
from mcp_fts.text import dates, language

_YEAR_LONG = timedelta(370)
_LONG_PERIOD = timedelta(300)  # of a statement for a whole year
_OPENING = 4000  # characters whose days tell when a document is from

_WITHOUT_YEAR = rf"""
      (?P<day>[0-3]?\d)\.(?P<month>[01]?\d)(?:\.|(?=\ \d\d\.\d\d\.\d\d))
    | (?P<first>\d\d)/(?P<second>\d\d)
    | (?P<day_before>[0-3]?\d)\.?[ -]?(?P<name_after>{dates.MONTH_NAME})\.?
    | (?P<name_before>{dates.MONTH_NAME})\.?\ (?P<day_after>[0-3]?\d)
"""
DAY = re.compile(
    rf"(?P<whole>{dates.PATTERN}) | {dates.START}(?:{_WITHOUT_YEAR})(?![\w/]|[.,]\d)", re.X | re.I
)
# Before a line's day may stand a list's mark, a weekday or a running number.
_BEFORE_DAY = re.compile(rf"[ \t]*(?:[-*•|.\[] ?)?\**{dates.WEEKDAY}(?:\d{{1,4}} +(?=\d\d[./]\d\d[./]))?")
_ALONE_AFTER = re.compile(r"[\s:*]*")
_YEAR = re.compile(rf"(?<![\d.,/-]){dates.YEAR}(?![\d/-]|[.,]\d)")


def leading(text: str, start: int, end: int) -> re.Match[str] | None:
    """Return the day with which the line between these offsets begins."""
    before = _BEFORE_DAY.match(text, start, end)
    return DAY.match(text, before.end() if before else start, end)


def stated(line: str) -> str | None:
    """Return the whole and unambiguous day with which a line begins, as YYYY-MM-DD."""
    found = leading(line, 0, len(line))
    days = dates.readings(found["whole"]) if found and found["whole"] else ()
    return days[0].isoformat() if len(days) == 1 else None


class Calendar:
    """Reads the days of one document, by its order of day and month and by its period."""

    def __init__(self, text: str, issued: date | None) -> None:
        self._text = text
        self._issued = issued
        self._read: dict[str, str | None] = {}

    def day(self, found: re.Match[str] | None) -> str | None:
        """Return a match of `DAY` as YYYY-MM-DD, or None if the document does not tell which day it is."""
        if found is None:
            return None
        if found[0] not in self._read:
            day = self._one_of(dates.readings(found[0])) if found["whole"] else self._with_year(found)
            self._read[found[0]] = day.isoformat() if day else None
        return self._read[found[0]]

    def of_sheet(self, name: str) -> "Calendar":
        """Return the calendar of a sheet, whose name may give the year that its days leave out."""
        if len(years := _YEAR.findall(name)) != 1:
            return self
        own = Calendar(self._text, self._issued)
        own._last_day = date(int(years[0]), 12, 31)
        return own

    def of_cell(self, cell: str) -> str | None:
        """Return the day with which a cell begins."""
        return self._read.get(cell) or self.day(DAY.match(cell))

    def of_line_alone(self, text: str, start: int, end: int) -> str | None:
        """Return the day that is all of a line."""
        found = leading(text, start, end)
        return self.day(found) if found and _ALONE_AFTER.fullmatch(text, found.end(), end) else None

    def of_headings(self, headings: Sequence[str]) -> str | None:
        """Return the day of the innermost heading that has one. Its year may be a heading further out."""
        for heading in reversed(headings):
            if len(whole := list(dates.find(heading))) == 1 and not dates.OTHER_DAY.search(
                heading[: whole[0].start]
            ):
                return self.day(DAY.match(heading, whole[0].start))
            found = leading(heading, 0, len(heading))
            # 3.1. is the number of a section.
            if found and (found["name_after"] or found["name_before"]):
                years = _YEAR.findall(" ".join(headings))
                return Calendar(years[-1], None).day(found) if years else self.day(found)
        return None

    def _one_of(self, days: Sequence[date]) -> date | None:
        if len(days) < 2:
            return days[0] if days else None
        return None if self._is_day_first is None else days[not self._is_day_first]

    def _with_year(self, found: re.Match[str]) -> date | None:
        if found["first"]:
            day, month = int(found["first"]), int(found["second"])
            if day <= 12 and day != month and self._is_day_first is None:
                return None
            day, month = (day, month) if day > 12 or self._is_day_first else (month, day)
        else:
            day = int(found["day"] or found["day_before"] or found["day_after"])
            name = found["name_after"] or found["name_before"]
            month = (name and dates.month(name.lower())) or int(found["month"])
        return self._last_day and dates.latest(month, day, self._last_day)

    @cached_property
    def _is_day_first(self) -> bool | None:
        return order.is_day_first(self._text, language.detect(self._text[:_OPENING]))

    @cached_property
    def _last_day(self) -> date | None:
        """The end of the year, around the document's own days, in which those without a year must lie."""
        opening = self._text[:_OPENING]
        period = periods.first(opening, self._one_of)
        if period and period[1] - period[0] > _LONG_PERIOD:
            return period[1]
        days = [self._one_of(it.days) or it.days[0] for it in dates.find(opening)]
        days = days or [it.days[0] for it in dates.months(opening)] or list(filter(None, [self._issued]))
        for reach in (_YEAR_LONG, _YEAR_LONG / 2) if days else ():
            middle = median_high(days)
            near = [day for day in days if abs(day - middle) <= reach]
            if (spare := _YEAR_LONG - (max(near) - min(near))) >= timedelta():
                return max(near) + spare / 3  # a statement is rather dated after its bookings than before
        years = set(_YEAR.findall(opening))
        return date(int(years.pop()), 12, 31) if len(years) == 1 else None
