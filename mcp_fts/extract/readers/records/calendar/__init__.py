"""Calendars (iCalendar): each event, to-do or journal entry is a document, and so is a whole series."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from mcp_fts.document.blocks import Document
from mcp_fts.extract.readers.records import content_lines, malformed
from mcp_fts.extract.readers.records.calendar.event import Event
from mcp_fts.extract.readers.records.calendar.zones import Zones
from mcp_fts.extract.readers.records.content_lines import Component, Property
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source

_KINDS = ("VEVENT", "VTODO", "VJOURNAL")
_OF_THE_EXPORT = ("DTSTAMP",)  # Google writes the time of exporting into every event
_INHERITED = ("SUMMARY", "LOCATION")  # Outlook leaves them out of a changed day if they are the series'


def read(source: Source) -> Iterator[Document]:
    text = content_lines.text_of(source)
    return malformed.documents(_records(text, source), source, partial(content_lines.unfolded, text))


def _records(text: str, source: Source) -> Iterator[Record]:
    for head, components in _calendars(text, source):
        zones = Zones(head.text("X-WR-TIMEZONE"), [it for it in components if it.kind == "VTIMEZONE"])
        events = _latest([it for it in components if it.kind in _KINDS])
        changed_days = _join_series(events)
        for component in events:
            replaced = [] if component.first("RECURRENCE-ID") else changed_days.get(component.text("UID"), [])
            event = Event(component, replaced, zones, head.text("X-WR-CALNAME"), head.text("METHOD").upper())
            around = (
                component.kind,
                sorted(replaced),
                zones.fingerprint(component),
                event.calendar,
                event.method,
            )
            read = partial(malformed.or_text, event.document, component.written)
            yield Record.of(f"{component.written(_OF_THE_EXPORT)}{around}", read)


def _calendars(text: str, source: Source) -> list[tuple[Component, list[Component]]]:
    """Return each calendar's own properties, and its components. A file may be several, joined."""
    calendars: list[tuple[Component, list[Component]]] = [(Component(""), [])]
    for component in content_lines.components(text, (*_KINDS, "VTIMEZONE")):
        source.heartbeat()
        if component.kind:
            calendars[-1][1].append(component)
        elif component.first("VERSION") or component.first("PRODID"):
            calendars.append((component, []))
        else:
            calendars[-1][0].properties += component.properties
    return calendars


def _latest(events: list[Component]) -> list[Component]:
    """Return the events without those of which the file also has a later revision."""

    def identity(event: Component) -> tuple[str, str]:
        return event.text("UID"), event.text("RECURRENCE-ID")

    def revision(event: Component) -> int:
        return int(number) if (number := event.text("SEQUENCE")[:18]).isdecimal() else 0

    latest = {identity(it): revision(it) for it in sorted(events, key=revision)}
    return [it for it in events if not it.text("UID") or revision(it) == latest[identity(it)]]


def _join_series(events: list[Component]) -> dict[str, list[Property]]:
    """Complete the changed days from their series, and return by its UID the days that they replace."""
    series = {it.text("UID"): it for it in events if not it.first("RECURRENCE-ID")}
    replaced = defaultdict(list)
    for event in events:
        if (original := event.first("RECURRENCE-ID")) and (uid := event.text("UID")) and uid in series:
            replaced[uid].append(original)
            own = {it.name for it in event.properties}
            event.properties += series[uid].all(*(name for name in _INHERITED if name not in own))
            if "STATUS" not in own and series[uid].text("STATUS").upper() == "CANCELLED":
                event.properties += series[uid].all("STATUS")
    return replaced
