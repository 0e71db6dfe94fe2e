"""Dates as files state them about themselves."""

from datetime import datetime, time

from mcp_fts.text import dates

_EARLIEST, _LATEST = 1900, 2200  # programs write years such as 0101 or 1601 for "none"


def parse(text: str) -> datetime | None:
    """An ISO 8601 date or time, or a text that starts with a day in any other notation."""
    text = text.strip()
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        found = next(dates.find(text), None)
        if not found or found.start or found.days[1:]:
            return None
        date = datetime.combine(found.days[0], time())
    return date if _EARLIEST <= date.year <= _LATEST else None
