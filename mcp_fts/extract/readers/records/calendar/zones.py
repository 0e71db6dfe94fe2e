"""A calendar's times, in the zones in which its owner sees them."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from typing import cast

from icalendar import Timezone
from icalendar.timezone import TZP

from mcp_fts.extract.readers.records.content_lines import Component, Property

_DAY_LENGTH = len("20240312")


class Zones:
    def __init__(self, default: str, definitions: Sequence[Component]) -> None:
        """`default` names the zone of the whole calendar, if it has one."""
        self._default = default
        self._definitions = {it.text("TZID"): it.written() for it in definitions}
        self._known: dict[str, tzinfo | None] = {"": None}

    def fingerprint(self, event: Component) -> list[str]:
        """Return all that decides how an event's times are read, beside the event itself."""
        names = {it.parameter("TZID") for it in event.properties if "TZID" in it.parameters}
        own = sorted(name for name in names if not getattr(self._zone(name), "key", None))
        return [self._default, *(self._definitions.get(name, "") for name in own)]

    def moment(self, found: Property) -> date:
        """Return a property's day or time. Raises `ValueError` if it is neither."""
        return self.parse(found.text, found.parameter("TZID"))

    def moments(self, found: Property) -> list[date]:
        """Return the days or times of a list. Of a period, that is its start."""
        return [self.parse(it.partition("/")[0], found.parameter("TZID")) for it in found.parts(",") if it]

    def parse(self, text: str, zone: str = "") -> date:
        if len(text.replace("-", "").removesuffix("Z")) == _DAY_LENGTH:
            return date.fromisoformat(text.removesuffix("Z"))
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            return moment.astimezone(self._zone(self._default) or UTC)
        return moment.replace(tzinfo=self._zone(zone or self._default))

    def name(self, found: Property) -> str:
        """Return the name of the zone in which `moment` gives a time; none for a day or a floating time."""
        if not isinstance(moment := self.moment(found), datetime):
            return ""
        if moment.tzinfo is UTC:
            return "UTC"
        return getattr(moment.tzinfo, "key", None) or found.parameter("TZID") or self._default

    def _zone(self, name: str) -> tzinfo | None:
        if name not in self._known:
            self._known[name] = self._look_up(name)
        return self._known[name]

    def _look_up(self, name: str) -> tzinfo | None:
        """Return the zone with this IANA or Windows name, or else the one that the file defines."""
        provider = TZP()  # the library's shared one remembers the definitions of other files
        with suppress(ValueError, KeyError, OSError), warnings.catch_warnings(action="ignore"):
            if zone := provider.timezone(name):
                return zone
            definition = Timezone.from_ical(f"BEGIN:VTIMEZONE\n{self._definitions[name]}END:VTIMEZONE\n")
            return cast(tzinfo, cast(Timezone, definition).to_tz(provider, lookup_tzid=False))
        return None


def wall_time(moment: date, start: date) -> datetime:
    """Return a moment as the clocks show it where an event starts, without a zone. A day starts at 0:00."""
    if not isinstance(moment, datetime):
        return datetime(moment.year, moment.month, moment.day)
    if moment.tzinfo and isinstance(start, datetime) and start.tzinfo:
        moment = moment.astimezone(start.tzinfo)
    return moment.replace(tzinfo=None)
