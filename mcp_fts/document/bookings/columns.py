"""Which columns of a table give a row's day, amount, sign, currency and running balance."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import zip_longest

from mcp_fts.document.bookings import days, totals
from mcp_fts.document.bookings.balances import is_running
from mcp_fts.document.bookings.booking import Booking
from mcp_fts.model.documents import Columns, Span
from mcp_fts.text import figures

SAMPLE = 300  # rows that decide


def _names(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![^\W_])(?:{pattern})(?![^\W\d_])")


DEBIT = _names(
    r"soll|ausgaben?|belastung(?:en)?|lastschrift(?:en)?|\w*ausgang|ausgänge|abgang|auszahlung(?:en)?"
    r"|debits?|debet|withdrawals?|(?:paid|money) out|outflow|expenses?|charges"
)
CREDIT = _names(
    r"haben|einnahmen?|gutschrift(?:en)?|\w*eingang|eingänge|zugang|einzahlung(?:en)?"
    r"|credits?|deposits?|(?:paid|money) in|inflow|income"
)
BALANCE = _names(r"\w*saldo|kontostand|\w*bestand|balance")
_AMOUNT = _names(r"(?:buchungs|zahlungs)?betrag|umsatz|(?:transaction |billing )?amount")
_MONEY = _names(
    r"\w*(?:betrag|preis|kosten|summe|gebühr)|umsatz|brutto|netto|bezahlt|amount|price|costs?|fee|gross|net"
)
_FOREIGN = re.compile(r"(?i)fremd|origin|ursprung|foreign|local|convert|kurs\b|\brate\b|%")
_QUANTITY = _names(r"liter|kwh|km|kg|stunden|hours|menge|quantity")
_STATUS = _names(r"status|state")
_VOID = _names(r"storniert|abgelehnt|abgebrochen|fehlgeschlagen|reverted|declined|denied|failed|cancell?ed")
_LATER_DAY = _names(r"valuta\w*|wert\w*|value|settle\w*|available")
_OTHER_DAY = re.compile(
    r"(?i)geb\.|gebur|birth|fällig|\b(?:due|bis|until|ende?|dob)\b|ablauf|expir|gültig|valid"
)
_MINUS, _PLUS = ("s", "d", "dr", "db", "dbit", "-"), ("h", "c", "cr", "crdt", "+")
_CURRENCY = re.compile(rf"(?<![^\W_])(?:{figures.CURRENCY})(?![^\W_])")
_CODE = re.compile(rf"[A-Z]{{3}}|(?i:{figures.CURRENCY})")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Roles:
    """The numbers of a table's columns, by what they give."""

    table: Columns
    day: int | None
    signs: dict[
        int, int
    ]  # of each column that gives the amount: what to multiply by, or 0 if it may lack signs
    balance: int | None
    sign: int | None
    currency: int | None
    currencies: dict[int, str | None]  # as the name of a column of amounts gives it
    point: str | None
    status: int | None

    def booking(self, span: Span, text: str, calendar: days.Calendar) -> Booking:
        """Return what a row of this text states."""
        found = Booking(Span(*span[:4], self.table, None, span.row))
        if span.kind == "header":
            return found
        cells = defaultdict[int | None, str](str, enumerate(span.cells(text)))
        found.day, found.is_dated = calendar.of_cell(cells[self.day]), self.day is not None
        found.omits_day = found.is_dated and not cells[self.day]
        found.currency = figures.currency_code(cells[self.currency]) if cells[self.currency] else None
        for column, side in self.signs.items():
            if figure := figures.parse(cells[column], self.point):
                sign = side or _sign_of(cells[self.sign])
                value = -figure.value if sign < 0 else figure.value
                found.amount = value + found.amount if found.amount else value
                found.is_signed = figure.is_signed or bool(sign)
                found.currency = figure.currency or found.currency or self.currencies[column]
        found.tally = (totals.of_dated if found.day else totals.of_undated)(text[span.start : span.end])
        if self.status is not None and _VOID.search(cells[self.status]):
            found.tally = "void"
        if found.tally == "total" and self.table.is_ambiguous:
            stated = [it for at in self.table.amounts if (it := figures.parse(cells[at], self.point))]
            found.amount = stated[0].value if len(stated) == 1 else None
        if self.balance is not None and (balance := figures.parse(cells[self.balance], self.point)):
            found.balance = balance.value
        if found.tally == "balance" and found.amount is None:
            found.amount = found.balance
        return found


def roles(table: Columns, rows: Sequence[list[str]], point: str | None) -> Roles | None:
    """Return what the columns of a table with these first rows give, or None if neither days nor amounts.

    `point` is the decimal sign, unless the cells show another.
    """
    columns = [list(filter(None, cells)) for cells in zip_longest(*rows, fillvalue="")]
    columns += [[] for _ in table.names[len(columns) :]]
    names = [*table.names, *[""] * (len(columns) - len(table.names))]
    numeric = [at for at, cells in enumerate(columns) if _mostly(cells, _DIGIT.search)]
    dated = [
        at for at in numeric if _mostly(columns[at], days.DAY.match) and not _OTHER_DAY.search(names[at])
    ]
    money = [at for at in numeric if at not in dated and _is_money(names[at], columns[at])]
    if not (dated or money):
        return None
    point = figures.decimal_point(cell for at in money for cell in columns[at]) or point
    balance = next((at for at in money if BALANCE.search(names[at])), None)
    if balance is None:
        balance = _running_balance(money, rows, point)
    money = [at for at in money if at != balance and not BALANCE.search(names[at])]
    signs = _amounts(names, money, columns, rows)
    first = min(signs, default=0)
    lacks_signs = not any(it.is_signed for it in map(figures.parse, columns[first]) if it)
    marks = (at for at, cells in enumerate(columns) if lacks_signs and _gives_signs(names[at], cells))
    return Roles(
        table._replace(amounts=tuple(signs or money), is_ambiguous=bool(money and not signs)),
        min(dated, key=lambda at: bool(_LATER_DAY.search(names[at])), default=None),
        signs,
        balance,
        _nearest(first, marks),
        _nearest(first, (at for at, cells in enumerate(columns) if _gives_currency(names[at], cells))),
        {at: currency_in(f"{names[at]} {table.caption}") for at in signs},
        point,
        next((at for at, name in enumerate(names) if _STATUS.search(name)), None),
    )


def currency_in(name: str) -> str | None:
    """Return the code of the currency that a column's name or a caption gives."""
    found = _CURRENCY.search(name)
    return found and figures.currency_code(found[0])


def _mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(map(bool, map(test, cells))) > len(cells)


def _is_money(name: str, cells: Sequence[str]) -> bool:
    """Whether a column has amounts. Whole numbers need a name that says so, or a minus."""
    if not _mostly(cells, figures.parse) or _FOREIGN.search(name) or _QUANTITY.fullmatch(name):
        return False
    is_named = any(pattern.search(name) for pattern in (_MONEY, DEBIT, CREDIT, BALANCE, _CURRENCY))
    return is_named or any(
        figures.kind(cell) == "amount" or (cell[0] == "-" and cell[1:].isdigit()) for cell in cells
    )


def _amounts(
    names: Sequence[str], money: list[int], columns: Sequence[list[str]], rows: Sequence[list[str]]
) -> dict[int, int]:
    """Return the columns that give the amount, with their signs. There are none if it could be several."""
    if len(named := [at for at in money if _is_named_amount(names[at])]) == 1:
        return {named[0]: 0}
    # One of a pair may be empty in all these rows.
    possible = [at for at, cells in enumerate(columns) if at in money or not cells]
    debits, credits = ([at for at in possible if side.search(names[at])] for side in (DEBIT, CREDIT))
    if len(debits) == len(credits) == 1 and debits != credits:
        # A bank may print its debits with a minus as well. Among others, one with a minus is a refund.
        have_minus = _mostly(columns[debits[0]], lambda cell: (it := figures.parse(cell)) and it.value < 0)
        return {debits[0]: 1 if have_minus else -1, credits[0]: 1}
    if len(money) == 2 and not any(names):
        are_apart = not any(all(at < len(row) and row[at] for at in money) for row in rows)
        if are_apart and any(cell.startswith("-") for at in money for cell in columns[at]):
            return dict.fromkeys(money, 0)
    return {money[0]: 0} if len(money) == 1 else {}


def _is_named_amount(name: str) -> bool:
    """Whether a column is called just "Betrag" or "Amount", perhaps with its currency."""
    return bool(_AMOUNT.fullmatch(re.sub(r"\bin\b|\(.*", "", _CURRENCY.sub("", name)).strip(" ()[]")))


def _running_balance(money: list[int], rows: Sequence[list[str]], point: str | None) -> int | None:
    """Return the last column of amounts if it changes from row to row by one of the others."""

    def values(row: list[str], some: Sequence[int]) -> Iterator[Decimal]:
        return (it.value for at in some if at < len(row) and (it := figures.parse(row[at], point)))

    if len(money) not in (2, 3):
        return None
    pairs = [
        (amount, last)
        for row in rows
        for amount in values(row, money[:-1])
        for last in values(row, money[-1:])
    ]
    return money[-1] if is_running(pairs) else None


@lru_cache(64)
def _sign_of(cell: str) -> int:
    if cell.lower() in _MINUS or DEBIT.fullmatch(cell):
        return -1
    return 1 if cell.lower() in _PLUS or CREDIT.fullmatch(cell) else 0


def _gives_signs(name: str, cells: Sequence[str]) -> bool:
    """Whether a column marks debits and credits. One mark alone needs a name such as Soll/Haben."""
    signs = set(map(_sign_of, cells))
    return signs == {-1, 1} or (0 not in signs and bool(signs and DEBIT.search(name) and CREDIT.search(name)))


def _gives_currency(name: str, cells: Sequence[str]) -> bool:
    is_named = re.search(r"(?i)w(?:ä|ae)hrung|currency", name)
    test = _CODE.fullmatch if is_named else _CURRENCY.fullmatch
    return _mostly(cells, test) and not _FOREIGN.search(name)


def _nearest(column: int, others: Iterator[int]) -> int | None:
    """Return the one that stands closest to a column, and rather after it than before."""
    return min(others, key=lambda at: (abs(at - column), at < column), default=None)
