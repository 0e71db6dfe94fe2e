"""The values of a line that is no row and no booking. As with sentences, storing them would gain little."""

import re

from mcp_fts.document.bookings import days, totals
from mcp_fts.model.documents import Values
from mcp_fts.text import figures

_LONGEST = 1000  # characters
_STRUCK = re.compile(r"~~.*?~~", re.S)
_DIGIT = re.compile(r"\d")
_CENTS_OR_CURRENCY = re.compile(rf"[.,](?:\d\d|[-–—])|{figures.CURRENCY}")
_SPACED_GROUP = re.compile(r"\d \d{3}")
_SEPARATING_DASH = re.compile(r"(?<=\S) [-–—] ")
_AFTER_WORD = re.compile(r"(?:\b[a-zäöü]+|:) $")


def values(line: str, day: str | None, currency: str | None) -> Values:
    """Return what a line states under a heading of this day, in a document of this currency."""
    if len(line) > _LONGEST or not _DIGIT.search(line):
        return Values(day)
    day = days.stated(line) or day
    if not (figure := amount(line)):
        return Values(day)
    tally = totals.of_dated(line) if day else totals.mentioned(line)
    return Values(day, figure.value, figure.currency or currency, tally)


def amount(line: str) -> figures.Figure | None:
    """Return the one amount of a sentence or an item. Beside one with a currency, others do not count."""
    line = _SEPARATING_DASH.sub(", ", _STRUCK.sub("", line))
    if not _CENTS_OR_CURRENCY.search(line):  # a quick look
        return None
    stated = list(figures.amounts(line))
    spaced = list(figures.amounts(line, spaced=True)) if _SPACED_GROUP.search(line) else stated
    if spaced != stated:  # "für 1 299,00" is one figure, while "Posten 1 299,00" may be two
        grouped = (it for it in spaced if it not in stated)
        stated = spaced if all(_AFTER_WORD.search(line, 0, it.start) for it in grouped) else []
    stated = [it for it in stated if it.currency] or stated
    return stated[0] if len({it.value for it in stated}) == 1 else None
