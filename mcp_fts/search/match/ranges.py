"""Whether the value of a property lies in a range. Numbers go by size, and all else as it sorts."""

import re

from mcp_fts.query.filters import Condition, order
from mcp_fts.query.values import number
from mcp_fts.text.folding import fold

_DAY = re.compile(r"\d{4}-\d\d")
_YEAR = re.compile(r"\d{4}")


def is_within(value: str, condition: Condition) -> bool:
    assert condition.bounds
    for bound, inside in zip(condition.bounds, (1, -1), strict=True):
        if bound is None:
            continue
        allowed = (inside,) if bound in condition.without else (inside, 0)
        if _compared(fold(value), bound) not in allowed:
            return False
    return True


def _compared(value: str, bound: str) -> int | None:
    """Return -1, 0 or 1 for a value below, at or above the bound, and None if they are of different kinds."""
    if (limit := number(bound)) is not None and not (_YEAR.fullmatch(bound) and _DAY.match(value)):
        size = number(value)
        return None if size is None else (size > limit) - (size < limit)
    if value[:1].isdigit() != bound[:1].isdigit() or (_DAY.match(bound) and not _DAY.match(value)):
        return None
    # A month includes its days.
    end = order(bound)
    start = order(value)[: len(end)]
    return (start > end) - (start < end)
