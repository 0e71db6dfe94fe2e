"""The days on which a series takes place, and its rule in words."""

import heapq
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby, islice, takewhile

from dateutil.rrule import rrulestr

from mcp_fts.extract.readers.records.calendar.zones import Zones, wall_time
from mcp_fts.model.documents import HORIZON
from mcp_fts.text.wording import counted

WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_MONTHS = "January February March April May June July August September October November December".split()
_UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", -1: "last", -2: "last but one"}
_WEEKDAY = re.compile(r"([+-]?\d+)?(MO|TU|WE|TH|FR|SA|SU)")
_LAST_DAY = date.fromisoformat(HORIZON)
_MOST_STARTS = 500_000  # more than every hour for fifty years


@dataclass(frozen=True)
class Rule:
    """An RRULE. It counts in wall time, so that a series keeps its hour when the clocks change."""

    parts: dict[str, str]  # without UNTIL
    until: datetime | None

    @classmethod
    def parse(cls, text: str, start: date, zones: Zones) -> "Rule":
        """Raises `ValueError` for a rule that cannot be followed."""
        pairs = (part.partition("=") for part in text.upper().replace(" ", "").split(";"))
        parts = {name: value for name, _, value in pairs if value and not name.startswith("X-")}
        if parts.get("FREQ") not in _UNITS or int(parts.get("INTERVAL", 1)) < 1:
            raise ValueError(text)
        if int(parts.get("COUNT", 1)) < 1:  # some programs write -1 for "no limit"
            del parts["COUNT"]
        if "UNTIL" not in parts:
            return cls(parts, None)
        end = zones.parse(parts.pop("UNTIL"))
        return cls(
            parts, wall_time(end, start) if isinstance(end, datetime) else datetime.combine(end, time.max)
        )

    def starts(self, first: datetime) -> Iterator[datetime]:
        rule = rrulestr(";".join(f"{name}={value}" for name, value in self.parts.items()), dtstart=first)
        return takewhile(lambda start: start <= (self.until or datetime.max), islice(rule, _MOST_STARTS))

    def __str__(self) -> str:
        """Return it as in `every 2 weeks on Monday until 2024-06-24`. A rare part stays as it is written."""
        parts = {name: value for name, value in self.parts.items() if name != "WKST"}
        unit, interval = _UNITS[parts.pop("FREQ")], int(parts.pop("INTERVAL", 1))
        words = [f"every {unit}" if interval == 1 else f"every {interval} {unit}s"]
        if parts.get("BYDAY", "").isalpha() and re.fullmatch(r"-?\d", parts.get("BYSETPOS", "")):
            parts["BYDAY"] = parts.pop("BYSETPOS") + parts["BYDAY"]  # Outlook's way to say "first Monday"
        if days := parts.pop("BYDAY", ""):
            words.append("on " + _WEEKDAY.sub(_weekday, days).replace(",", ", "))
        if days := parts.pop("BYMONTHDAY", ""):
            words.append("on the last day" if days == "-1" else f"on day {days.replace(',', ', ')}")
        if months := parts.pop("BYMONTH", ""):
            words.append("in " + ", ".join(_MONTHS[int(month) - 1] for month in months.split(",")))
        if count := parts.pop("COUNT", ""):
            words.append(f"({counted(int(count), 'time')})")
        if self.until:
            words.append(f"until {self.until.date()}")
        return " ".join([*words, *(f"{name}={value}" for name, value in parts.items())])


def starts(
    first: datetime, rules: Sequence[Rule], added: Iterable[datetime], removed: Collection[datetime]
) -> Iterator[datetime]:
    """Yield a series' starts in order: up to the horizon, and those of the first day after it."""
    every = heapq.merge(sorted([first, *added]), *(rule.starts(first) for rule in rules))
    removed_days = {it.date() for it in removed}
    for day, same_day in groupby(every, key=datetime.date):
        own = list(dict.fromkeys(same_day))
        if day in removed_days:
            # The day alone decides where it can: programs leave the old hour when a series gets a new one.
            own = [it for it in own if it not in removed] if len(own) > 1 else []
        yield from own
        if own and day > _LAST_DAY:
            return


def days(starts: Iterable[datetime], length: timedelta) -> list[date]:
    """Return the days that events of this length touch, in order. An end at 0:00 touches no further one."""
    found: list[date] = []
    reach = max(length - timedelta(seconds=1), timedelta())
    following, limit = 0, _LAST_DAY.toordinal() + 1  # as ordinals, which are quicker to count with
    for start in starts:
        first = start.toordinal()
        last = min((start + reach).toordinal(), max(first, limit))
        found += map(date.fromordinal, range(max(first, following), last + 1))
        following = max(following, last + 1)
    return found


def _weekday(found: re.Match[str]) -> str:
    name = next(it for it in WEEKDAYS if it.upper().startswith(found[2]))
    return f"the {_ORDINALS.get(int(found[1]), found[1] + '.')} {name}" if found[1] else name
