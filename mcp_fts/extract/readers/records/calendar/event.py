"""An event as its owner knows it: name, time and place on one line, then its people and description."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Entry, Section
from mcp_fts.extract import dates
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers.records.calendar.schedule import schedule
from mcp_fts.extract.readers.records.calendar.zones import Zones
from mcp_fts.extract.readers.records.content_lines import Component, Property
from mcp_fts.extract.readers.web import html
from mcp_fts.text import language

_ANSWERS = {"ACCEPTED": "accepted", "DECLINED": "declined", "TENTATIVE": "tentative"}
_LABELS = {
    "URL": "Link",
    "CONFERENCE": "Link",
    "X-GOOGLE-CONFERENCE": "Link",
    "ATTACH": "Attached",
    "CONTACT": "Contact",
    "RESOURCES": "Resources",
    "COMMENT": "Comment",
    "CATEGORIES": "Categories",
}
# Any other name that is no extension's starts a line of a description that its writer did not fold.
_STANDARD = frozenset(
    "ACKNOWLEDGED ATTENDEE BEGIN CLASS COLOR COMPLETED CREATED DESCRIPTION DTEND DTSTAMP DTSTART DUE "
    "DURATION END EXDATE GEO IMAGE LAST-MODIFIED LOCATION ORGANIZER PERCENT-COMPLETE PRIORITY RDATE "
    "RECURRENCE-ID RELATED-TO REQUEST-STATUS RRULE SEQUENCE STATUS SUMMARY TRANSP UID".split()
)
_MARKUP = re.compile(r"<br\s*/?>|</(?:a|b|i|u|p|li|div|span|html-blob)>|&#\d+;", re.I)
_BRACKETED_ADDRESS = re.compile(r"<(?=[\w.+-]+@|(?:https?|mailto|tel|sip):)", re.I)  # as Outlook writes it
_MAILTO = re.compile(r"^mailto:", re.I)


@dataclass(frozen=True, slots=True)
class Event:
    component: Component
    replaced: Sequence[Property]  # the days of its series that are events of their own
    zones: Zones
    calendar: str  # its name
    method: str  # what the file is for, such as REQUEST, REPLY or CANCEL in a mail

    def document(self) -> Document | None:
        event = self.component
        when = schedule(event, self.replaced, self.zones)
        if when.is_void and self.replaced:
            return None
        is_cancelled = when.is_void or self.method == "CANCEL" or event.text("STATUS").upper() == "CANCELLED"
        title, place = (" ".join(event.text(name).split()) for name in ("SUMMARY", "LOCATION"))
        head = [title, "cancelled" if is_cancelled else _state(event), *when.summary, place]
        lines = [" · ".join(filter(None, head)), *_details(event), *when.exceptions]
        description = _description(event)
        organiser = event.first("ORGANIZER")
        changes = (dates.parse(event.text(name)) for name in ("LAST-MODIFIED", "CREATED", "DTSTAMP"))
        return Document(
            [Section([Entry(line) for line in lines]), *description],
            title=title,
            author=(organiser.parameter("CN") or _address(organiser)) if organiser else "",
            subject=self.calendar,
            created=when.start if isinstance(when.start, datetime) else None,  # it orders one day's events
            modified=next(filter(None, changes), None),
            issued=when.start,
            language=language.detect("\n".join([title, place, *(it.text for it in description)])),
            standing="cancelled" if is_cancelled else None,
            tags=[tag for it in event.all("CATEGORIES") for tag in it.parts(",") if tag],
            occurrences=when.days[1:],
            gaps=[*when.gaps, BREAKS_OFF] if event.breaks_off else when.gaps,
        )


def _state(event: Component) -> str:
    status = event.text("STATUS").upper()
    if event.kind == "VTODO":
        return "☒ to-do, done" if status == "COMPLETED" or event.first("COMPLETED") else "☐ to-do, open"
    return "tentative" if status == "TENTATIVE" else ""


def _details(event: Component) -> Iterator[str]:
    for name, label in (("ORGANIZER", "Organiser"), ("ATTENDEE", "Invited")):
        if people := event.all(name):
            yield f"{label}: {', '.join(map(_person, people))}"
    for it in event.properties:
        if it.value and it.name in _LABELS:
            yield " ".join(f"{_LABELS[it.name]}: {it.parameter('FILENAME')} {it.text}".split())
        elif it.name not in _STANDARD and it.name not in _LABELS and not it.name.startswith("X-"):
            yield f"{it.name}:{it.value}"


def _person(found: Property) -> str:
    name, address = found.parameter("CN"), _address(found)
    person = f"{name} <{address}>" if name and name != address else address
    answer = _ANSWERS.get(found.parameter("PARTSTAT").upper())
    return f"{person} ({answer})" if answer else person


def _address(found: Property) -> str:
    return found.parameter("EMAIL") or _MAILTO.sub("", found.text)


def _description(event: Component) -> list[Section]:
    """Return its text. Google writes HTML there, and Outlook may have only an HTML form beside it."""
    text = "\n\n".join(it.text for it in event.all("DESCRIPTION"))
    if not text.strip():
        return html.sections(markup) if (markup := event.text("X-ALT-DESC")) else []
    if _MARKUP.search(text):
        return html.sections(_BRACKETED_ADDRESS.sub("&lt;", text).replace("\n", "<br>"))
    return [Section(recognise.blocks(text))]
