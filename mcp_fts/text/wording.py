"""Counts, lists and dates as notes and replies word them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def timestamp(seconds: float | None) -> str | None:
    """ISO 8601 in local time; None also for a date beyond the calendar."""
    if seconds is None:
        return None
    try:
        return datetime.fromtimestamp(seconds).isoformat(timespec="seconds")
    except (OverflowError, OSError, ValueError):  # Windows has no local time before 1970
        with suppress(OverflowError):
            return (datetime(1970, 1, 1) + timedelta(seconds=int(seconds))).isoformat()
    return None


def day(seconds: float | None) -> str:
    return (timestamp(seconds) or "undated")[:10]


def minute(seconds: float | None) -> str:
    return (timestamp(seconds) or "undated")[:16].replace("T", " ")
