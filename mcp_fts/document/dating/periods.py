"""The period that a statement covers."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import pairwise

from mcp_fts.text import dates

_LONGEST = timedelta(370)
_UNTIL = re.compile(r"(?i)\s{0,3}(?:[-–—]|bis(?: zum| einschl\w*\.?)?|to|through|until)\s{0,3}")


def first(text: str, choose: Callable[[Sequence[date]], date | None]) -> tuple[date, date] | None:
    """Return the ends of the first period of up to a year. `choose` picks one of a day's readings."""
    for one, other in pairwise(dates.find(text)):
        if _UNTIL.fullmatch(text, one.end, other.start):
            start, end = choose(one.days), choose(other.days)
            if start and end and timedelta() <= end - start <= _LONGEST:
                return start, end
    return None
