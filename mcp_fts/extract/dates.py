"""Dates as files state them about themselves."""

from datetime import datetime

_EARLIEST, _LATEST = 1900, 2200  # programs write years such as 0101 or 1601 for "none"


def parse(text: str) -> datetime | None:
    """An ISO 8601 date or time, or a German date."""
    text = text.strip()
    try:
        date = datetime.strptime(text, "%d.%m.%Y") if "." in text[:3] else datetime.fromisoformat(text)
    except ValueError:
        return None
    return date if _EARLIEST <= date.year <= _LATEST else None
