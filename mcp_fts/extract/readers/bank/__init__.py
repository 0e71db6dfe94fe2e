"""A bank's statements in MT940 and CAMT, laid out as its CSV export would be."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from mcp_fts.document.blocks import Document, Row, Table
from mcp_fts.extract.source import Source

OPENING, CLOSING = "Anfangssaldo", "Endsaldo"

_NAMES = ["Buchungstag", "Valuta", "Name", "Verwendungszweck", "Weitere Angaben", "Betrag", "Währung"]


@dataclass
class Entry:
    """A booking or a balance."""

    day: date | None
    amount: Decimal | None
    currency: str
    purpose: str = ""
    name: str = ""  # of the other party
    value_day: date | None = None
    further: list[str] = field(default_factory=list)

    def row(self) -> Row:
        days = (f"{day:%Y-%m-%d}" if day else "" for day in (self.day, self.value_day))
        # Three decimals would read as thousands.
        places = 2 if self.amount is None or self.amount == round(self.amount, 2) else 5
        amount = "" if self.amount is None else f"{self.amount:.{places}f}"
        further = "; ".join(dict.fromkeys(filter(None, self.further)))
        return Row([*days, self.name, self.purpose, further, amount, self.currency])


@dataclass
class Statement:
    account: str = ""
    entries: list[Entry] = field(default_factory=list)
    further: list[str] = field(default_factory=list)  # whatever else it has


def document(statements: Iterable[Statement], source: Source) -> Document:
    """Return a table for each statement, dated by the last day of all."""
    builder, days = source.builder(), list[date]()
    for statement in statements:
        if statement.entries:
            rows = [Row(list(_NAMES)), *(entry.row() for entry in statement.entries)]
            builder.add(Table(rows, 1, f"Kontoauszug {statement.account}", is_single=True))
        builder.paragraph("\n".join(dict.fromkeys(statement.further)))
        days += (entry.day for entry in statement.entries if entry.day)
    return Document(builder.sections(), "spreadsheet", issued=max(days, default=None))
