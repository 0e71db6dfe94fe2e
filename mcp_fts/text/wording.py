"""Counts, lists and dates as notes and replies word them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first(items: Sequence[str], most: int | None = None, total: int | None = None) -> list[str]:
    """Up to `most` items, and then how many more there are. `total` counts those that were never passed."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    return [*shown, f"and {rest:,} more"] if rest > 0 else shown


def some(items: Sequence[str], most: int | None = None, total: int | None = None) -> str:
    """`first`, in a sentence."""
    parts = first(items, most, total)
    cut = len(parts) > len(items[:most])
    return f"{', '.join(parts[:-1])} {parts[-1]}" if cut else ", ".join(parts)


def bullets(items: Sequence[str], most: int | None = None, total: int | None = None) -> list[str]:
    """`first`, as the lines of a list."""
    return [f"- {item}" for item in first(items, most, total)]


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    choices = list(choices)
    guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name[:60], choices, 1))
    return f"There is no {what} {name!r:.60}.{guess} There are: {', '.join(choices) or 'none'}."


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


def pages_left(pages: int, seconds: int | None) -> str:
    """Such as "120 pages left for OCR, about 3 minutes"; empty if there is none."""
    if not pages:
        return ""
    left = f"{counted(pages, 'page')} left for OCR"
    if seconds is None:
        return left
    if seconds < 60:
        return f"{left}, under a minute"
    minutes = round(seconds / 60)
    about = counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")
    return f"{left}, about {about}"


def figure(value: Decimal, currency: str | None = None) -> str:
    """Return a sum with all its decimals, and at least two if it has any or is money: -1,097.60 EUR."""
    places = max(-int(value.as_tuple().exponent), 0)
    return f"{value:,.{max(places, 2) if places or currency else 0}f} {currency or ''}".strip()
