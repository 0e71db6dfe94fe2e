"""What a statement's balances tell: the signs that it does not print, and whether a booking was misread."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from mcp_fts.document.bookings import totals
from mcp_fts.document.bookings.booking import Booking

_MOST_UNSIGNED = 8  # bookings between two balances. With more, some choice of signs would fit by chance
_LEAST_RUNNING = 3
_CARD = re.compile(r"(?i)minimum (?:payment|due)|credit limit|payment due date")


class Balance(NamedTuple):
    place: int  # how many bookings stand before it
    value: Decimal
    label: str


def is_running(pairs: Sequence[tuple[Decimal, Decimal]]) -> bool:
    """Whether in these pairs the second figure changes by the first, with the oldest or the newest on top."""
    fits = sum(
        bool(change := abs(balance - earlier)) and change in (abs(amount), abs(other))
        for (other, earlier), (amount, balance) in pairwise(pairs)
    )
    return fits > 0 and 3 * fits >= len(pairs) - 1


def give_signs(bookings: Sequence[Booking], balances: Sequence[Balance], text: str) -> None:
    """Make the debits negative, where a statement marks only its credits, or nothing."""
    marked = [it.amount for it in bookings if it.is_signed and it.amount]
    unmarked = [it for it in bookings if not it.is_signed]
    if marked and min(marked) > 0:
        _negate(unmarked)
    elif len(marked) < len(unmarked) and max(marked, default=-1) < 0 and _CARD.search(text):
        _negate(bookings)  # a card's statement counts what is owed
    elif not marked:
        for between, change in _stretches(bookings, balances):
            _solve(between, change)


def mismatch(bookings: Sequence[Booking], balances: Sequence[Balance]) -> tuple[Decimal, Decimal] | None:
    """Return the sum of the bookings and the change of the balance, if the two differ."""
    values = {it.value for it in balances}

    def fits(start: int, end: int) -> bool:
        total = _sum(bookings[start:end])
        return any(value + total in values for value in values)

    if not (ends := _first_and_last(balances, len(bookings))) or fits(0, len(bookings)):
        return None
    # A file may hold several statements, each between its own two balances.
    parts = [(before, after) for before, after in pairwise(balances) if before.place < after.place]
    for before, after in parts if len(parts) > 1 else ():
        total, change = _sum(bookings[before.place : after.place]), after.value - before.value
        if abs(total) != abs(change):
            return total, change
    return None if len(parts) > 1 else (_sum(bookings), ends[1] - ends[0])


def jumps(bookings: Sequence[Booking]) -> bool:
    """Whether the running balance has a gap. In any order of rows, only one may start from no other's."""
    if len(bookings) < _LEAST_RUNNING or any(it.balance is None for it in bookings):
        return False
    after = {(it.currency, it.balance) for it in bookings}
    before = [(it.currency, (it.balance or 0) - (it.amount or 0)) for it in bookings]
    starts = sum(it not in after for it in before)
    # If hardly any row follows from another, the column is something else.
    return len({it.currency for it in bookings}) < starts <= (len(bookings) + 1) / 2


def is_checked(bookings: Sequence[Booking], balances: Sequence[Balance]) -> bool:
    """Whether there are two balances, and the bookings lead from one to the other."""
    return bool(_first_and_last(balances, len(bookings))) and not mismatch(bookings, balances)


def _first_and_last(balances: Sequence[Balance], count: int) -> tuple[Decimal, Decimal] | None:
    """Return the opening and the closing balance, which are known by their labels or else by their places."""
    opening = [it for it in balances if totals.OPENING.search(it.label)] or [
        it for it in balances if not it.place
    ]
    closing = [it for it in balances if totals.CLOSING.search(it.label)] or [
        it for it in balances if it.place == count
    ]
    return (
        (opening[0].value, closing[0].value)
        if count and opening and closing and opening[0] != closing[0]
        else None
    )


def _stretches(
    bookings: Sequence[Booking], balances: Sequence[Balance]
) -> Iterator[tuple[Sequence[Booking], Decimal]]:
    """Yield the bookings between each two known balances, with the change of the balance."""
    is_newest_first = (bookings[0].day or "") > (bookings[-1].day or "")
    known = [
        (at + (not is_newest_first), it.balance) for at, it in enumerate(bookings) if it.balance is not None
    ]
    if (
        not known
        and (ends := _first_and_last(balances, len(bookings)))
        and len({it.value for it in balances}) == 2
    ):
        yield bookings, ends[1] - ends[0]
        return
    known += [(it.place, it.value) for it in balances]
    for (start, before), (end, after) in pairwise(sorted(known, key=lambda it: it[0])):
        yield bookings[start:end], before - after if is_newest_first else after - before


def _solve(bookings: Sequence[Booking], change: Decimal) -> None:
    """Give the bookings the one choice of signs by which they add up to the change, if there is just one."""
    sizes = [it.amount or Decimal() for it in bookings]
    few = len(sizes) <= _MOST_UNSIGNED
    choices = (
        product(*((size, -size) for size in sizes)) if few else [tuple(sizes), tuple(-it for it in sizes)]
    )
    if len(fitting := {signed for signed in choices if sum(signed) == change}) == 1:
        for booking, amount in zip(bookings, fitting.pop(), strict=True):
            booking.amount, booking.is_signed = amount, True


def _negate(bookings: Sequence[Booking]) -> None:
    for booking in bookings:
        booking.amount, booking.is_signed = booking.amount and -booking.amount, True


def _sum(bookings: Sequence[Booking]) -> Decimal:
    return sum((it.amount for it in bookings if it.amount), Decimal())
