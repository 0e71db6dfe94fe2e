"""Filters and clauses that test a line's own day or amount."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

import apsw
from pyroaring import BitMap

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import AMOUNT, DAY_FIELDS
from mcp_fts.model.search import Filter
from mcp_fts.query import filters
from mcp_fts.query.filters import Period
from mcp_fts.store.bitmaps import parse_ids, to_bitmap
from mcp_fts.store.queries import load
from mcp_fts.text import figures

_SQL = load("search")
_NO_LIMIT = Decimal("Infinity")

ALWAYS = "", "9999"


@dataclass(frozen=True)
class DayTest:
    condition: filters.Condition  # the same for a document's date
    periods: Sequence[Period]

    def holds(self, day: str) -> bool:
        for first, last in self.periods:
            if first <= day <= last:
                return not self.condition.negated
        return self.condition.negated


@dataclass(frozen=True)
class AmountTest:
    ranges: Sequence[tuple[Decimal, Decimal]]
    is_signed: bool  # else it is the size that counts
    negated: bool

    def holds(self, amount: Decimal | None) -> bool:
        if amount is None:
            return self.negated
        value = amount if self.is_signed else abs(amount)
        return any(least <= value <= most for least, most in self.ranges) != self.negated


def is_of_lines(given: Filter, custom_fields: Collection[str]) -> bool:
    """Whether a filter is on a field that a line has. A facet of the user's takes the place of one."""
    field = given.field.strip().lower()
    return field in (*DAY_FIELDS, AMOUNT) and field not in custom_fields


def tests(given: Sequence[Filter]) -> list[DayTest | AmountTest]:
    """Return the tests that these filters stand for, all of which must hold."""
    on_amount = [it for it in filters.merged(given, (AMOUNT, *DAY_FIELDS)) if it.field == AMOUNT]
    on_day = filters.conditions(it for it in given if it.field.strip().lower() != AMOUNT)
    return [*map(day_test, on_day), *map(_amount_test, on_amount)]


def day_test(condition: filters.Condition) -> DayTest:
    """Return the test of a condition on `date`, `year` or `month`."""
    return DayTest(condition, condition.periods)


def with_lines_in(connection: apsw.Connection, periods: Sequence[Period]) -> BitMap:
    """Return the documents whose lines' days begin before the end of a period, and end after its start."""
    found = (connection.execute(_SQL["with_lines_in"], period).get or "" for period in periods)
    return BitMap().union(*(to_bitmap(parse_ids(ids)) for ids in found))


def _amount_test(given: Filter) -> AmountTest:
    values = [_number(value) for value in given.values]
    ends = [None if end is None else _number(end) for end in (given.start, given.end)]
    least, most = -_NO_LIMIT if ends[0] is None else ends[0], _NO_LIMIT if ends[1] is None else ends[1]
    if least > most:
        raise InvalidRequest(f"The range {least} to {most} on amount ends before it starts. Swap its ends.")
    # No size is below nothing, so "up to 0" can only mean the debits.
    is_signed = most == 0 or any(it is not None and it < 0 for it in (*values, *ends))
    ranges = [(value, value) for value in values] or [(least, most)]
    return AmountTest(ranges, is_signed, given.operator in ("not", "not_in"))


def _number(value: object) -> Decimal:
    if figure := figures.parse(str(value)):
        return figure.value
    raise InvalidRequest(f"{str(value)[:40]!r} is not an amount. Write it like 100, 49.90 or -1.234,50.")
