"""Which values of a property a condition names. Numbers go by size, days by date, the rest as it sorts."""

import re

from mcp_fts.model.filter_fields import TAG
from mcp_fts.query.filters import Condition, order
from mcp_fts.query.signs import LINK
from mcp_fts.query.values import iso_day, number
from mcp_fts.text.folding import fold

_DAY = re.compile(r"\d{4}-\d\d")
_WHOLE_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_YEAR = re.compile(r"\d{4}")


def spellings(condition: Condition) -> tuple[str, ...]:
    """Return a condition's values also as links and tags are stored: without their signs."""
    found: list[str] = []
    for value in condition.values:
        if link := LINK.fullmatch(value):  # it may name the note's folder or not
            folder, _, name = (target := link["name"].strip()).rpartition("/")
            found += [target, name, f"*/{target}"] if folder else [name, f"*/{name}"]
        elif condition.field == TAG:
            found.append(value.removeprefix("#"))
        found.append(value)
    return tuple(found)


def on_its_days(values: list[str], condition: Condition) -> list[str]:
    """Return the values that lie on a day or in a month that the condition names, in any notation."""
    days = tuple(day for it in condition.values if _WHOLE_DAY.fullmatch(day := iso_day(it)))
    return [value for value in values if _sortable(value).startswith(days)] if days else []


def is_within(value: str, condition: Condition) -> bool | None:
    """Return whether the value lies in the range, and None if it is of another kind than the ends."""
    assert condition.bounds
    within = True
    for bound, inside in zip(condition.bounds, (1, -1), strict=True):
        if bound is None:
            continue
        if (side := _compared(value, iso_day(bound))) is None:
            return None
        within &= side == inside or (side == 0 and bound not in condition.without)
    return within


def _sortable(value: str) -> str:
    """Return a value folded, and as YYYY-MM-DD if it is a day. A note's `today` is not the reader's."""
    return iso_day(fold(value)) if _YEAR.search(value) else fold(value)


def _compared(stored: str, bound: str) -> int | None:
    """Return -1, 0 or 1 for a value below, at or above the bound, and None if they are of different kinds."""
    value = _sortable(stored)
    is_day = bool(_DAY.match(value))
    if not (is_day and _YEAR.fullmatch(bound)):
        if (limit := number(bound)) is not None:
            size = number(value)
            return None if size is None else (size > limit) - (size < limit)
        if value[:1].isdigit() != bound[:1].isdigit() or is_day != bool(_DAY.match(bound)):
            return None
    # A month includes its days.
    end = order(bound)
    start = order(value)[: len(end)]
    return (start > end) - (start < end)
