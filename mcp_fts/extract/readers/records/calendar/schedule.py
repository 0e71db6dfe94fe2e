"""When an event takes place: as days to filter by, and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from icalendar import vDuration

from mcp_fts.extract.readers.records.calendar import recurrence
from mcp_fts.extract.readers.records.calendar.recurrence import WEEKDAYS, Rule
from mcp_fts.extract.readers.records.calendar.zones import Zones, wall_time
from mcp_fts.extract.readers.records.content_lines import Component, Property
from mcp_fts.model.documents import Gap, Reason

_TIMES = ("DTSTART", "DTEND", "DUE", "DURATION", "RRULE", "RDATE", "EXDATE")
_CHANGED_ONWARDS = "Another event changes all days from then on. They are still given as first planned."
_NOT_UNDERSTOOD = "It is not written as a calendar should, so a filter on the date may miss this event."


@dataclass
class Schedule:
    start: date | None = None  # the first that takes place; a `datetime` unless it is for the whole day
    days: Sequence[date] = ()
    summary: list[str] = field(default_factory=list)  # its time, and how it repeats
    exceptions: list[str] = field(default_factory=list)  # a line for each kind
    is_void: bool = False  # each of its days has been removed or replaced
    gaps: list[Gap] = field(default_factory=list)


def schedule(event: Component, replaced: Sequence[Property], zones: Zones) -> Schedule:
    """Return an event's schedule, without the days that other events have `replaced`."""
    found = Schedule()
    # A to-do goes by when it is due.
    if begin := event.first("DUE") or event.first("DTSTART") or event.first("RECURRENCE-ID"):
        try:
            _add_time(found, event, begin, zones)
            if not event.first("RECURRENCE-ID"):  # some programs copy the rule into each changed day
                _add_series(found, event, replaced, zones)
        except (ValueError, OverflowError, IndexError):
            found.summary += [f"{it.name}:{it.text}" for it in event.all(*_TIMES)]
            part = "its further days" if found.start else "its day"
            found.gaps.append(Gap(Reason.DAMAGED, _NOT_UNDERSTOOD, part))
    return found


def _add_time(found: Schedule, event: Component, begin: Property, zones: Zones) -> None:
    found.start = start = zones.moment(begin)
    length = _length(event, start, zones)
    found.days = recurrence.days([wall_time(start, start)], length)
    due = "due " if begin.name == "DUE" else ""
    found.summary = [due + _period(event, begin, length, zones)]
    if due and (begun := event.first("DTSTART")):
        found.summary.append(f"starts {_named(zones.moment(begun))}")
    if original := event.first("RECURRENCE-ID"):
        planned = wall_time(zones.moment(original), start)
        before = _named(planned if isinstance(start, datetime) else planned.date())
        moved = "" if planned == wall_time(start, start) else f", moved from {before}"
        onwards = ", with a change that holds for all later ones" if original.parameter("RANGE") else ""
        found.summary.append(f"one date of a series{moved}{onwards}")


def _add_series(found: Schedule, event: Component, replaced: Sequence[Property], zones: Zones) -> None:
    start = found.start
    assert start

    def listed(properties: Sequence[Property]) -> list[datetime]:
        return sorted({wall_time(moment, start) for it in properties for moment in zones.moments(it)})

    rules = [Rule.parse(text, start, zones) for text in dict.fromkeys(it.text for it in event.all("RRULE"))]
    added, dropped, changed = listed(event.all("RDATE")), listed(event.all("EXDATE")), listed(replaced)
    if not (rules or added or changed):
        return
    starts = list(recurrence.starts(wall_time(start, start), rules, added, {*dropped, *changed}))
    found.days = recurrence.days(starts, _length(event, start, zones))
    found.is_void = not starts
    if starts:
        found.start = (
            starts[0].replace(tzinfo=start.tzinfo) if isinstance(start, datetime) else starts[0].date()
        )
    found.summary += [f"repeats {rule}" for rule in rules]
    if onwards := listed([it for it in replaced if it.parameter("RANGE")]):
        found.gaps.append(
            Gap(Reason.UNSUPPORTED, _CHANGED_ONWARDS, f"its changes from {onwards[0].date()} on")
        )
    found.exceptions = list(_exceptions(added, dropped, changed))
    if found.exceptions:
        found.summary.append("with exceptions" if rules else "and on further days")


def _exceptions(added: list[datetime], dropped: list[datetime], changed: list[datetime]) -> Iterator[str]:
    labels = "Also on", "Not on", "Moved, changed or cancelled, each in an event of its own"
    for label, moments in zip(labels, (added, dropped, changed), strict=True):
        if moments:
            yield f"{label}: {', '.join(dict.fromkeys(str(it.date()) for it in moments))}"


def _length(event: Component, start: date, zones: Zones) -> timedelta:
    if event.first("DUE"):
        return timedelta()
    if end := event.first("DTEND"):
        return max(wall_time(zones.moment(end), start) - wall_time(start, start), timedelta())
    return max(vDuration.from_ical(event.text("DURATION") or "PT0S"), timedelta())  # type: ignore[no-untyped-call]


def _period(event: Component, begin: Property, length: timedelta, zones: Zones) -> str:
    """Return its start and end in words. The end of whole days is written as the day after the last."""
    start = zones.moment(begin)
    if not isinstance(start, datetime) or event.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":
        first = wall_time(start, start).date()
        last = first + timedelta(max(length.days - 1, 0))
        return _named(first) if first == last else f"{_named(first)} to {_named(last)}"
    zone = f" ({name})" if (name := zones.name(begin)) else ""
    if not length:
        return _named(start) + zone
    if (end := event.first("DTEND")) and (other := zones.name(end)) not in (name, "", "UTC"):  # a flight
        return f"{_named(start)}{zone} to {_named(zones.moment(end))} ({other})"
    until = start + length
    return f"{_named(start)} to {f'{until:%H:%M}' if until.date() == start.date() else _named(until)}{zone}"


def _named(moment: date) -> str:
    hour = f" {moment:%H:%M}" if isinstance(moment, datetime) else ""
    return f"{WEEKDAYS[moment.weekday()]} {moment.isoformat()[:10]}{hour}"
