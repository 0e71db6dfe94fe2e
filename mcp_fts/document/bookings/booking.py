"""A line while its day, amount and sign are being worked out."""

from dataclasses import dataclass
from decimal import Decimal

from mcp_fts.model.documents import Span, Tally, Values

_NO_VALUES = Values()


@dataclass(slots=True)
class Booking:
    span: Span
    day: str | None = None
    amount: Decimal | None = None
    currency: str | None = None
    is_signed: bool = False  # the document says whether it is a debit or a credit
    balance: Decimal | None = None  # the running one, after it
    tally: Tally | None = None
    is_dated: bool = False  # it stands among lines that have days, even if its own is not known
    omits_day: bool = False  # its cell in the column of days is empty

    def finished(self, currency: str | None) -> Span:
        """Return its span with its values. `currency` is the document's."""
        currency = self.currency or (None if self.amount is None else currency)
        values = Values(self.day, self.amount, currency, self.tally)
        return Span(*self.span[:5], values, self.span.row) if values != _NO_VALUES else self.span
