"""The values of a line that is no row and no booking. As with sentences, storing them would gain little."""

import re

from mcp_fts.document.bookings import days, totals
from mcp_fts.model.documents import Values
from mcp_fts.text import figures

_LONGEST = 1000  # characters
_STRUCK = re.compile(r"~~.*?~~", re.S)
_DIGIT = re.compile(r"\d")


def values(line: str, day: str | None, currency: str | None) -> Values:
    """Return what a line states under a heading of this day, in a document of this currency."""
    if len(line) > _LONGEST or not _DIGIT.search(line):
        return Values(day)
    day = days.stated(line) or day
    stated = list(figures.amounts(_STRUCK.sub("", line)))
    if len({figure.value for figure in stated}) != 1:
        return Values(day)
    return Values(day, stated[0].value, stated[0].currency or currency, totals.mentioned(line))
