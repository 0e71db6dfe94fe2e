"""The bookings of a printed statement. Each begins with its day, and may go on for several lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from mcp_fts.document.bookings import days, prose, totals
from mcp_fts.document.bookings.balances import is_running
from mcp_fts.document.bookings.booking import Booking
from mcp_fts.document.bookings.columns import BALANCE
from mcp_fts.model.documents import Span
from mcp_fts.text import figures, sentences
from mcp_fts.text.figures import Figure

_MOST_LINES = 14  # of one booking
_USUAL_LINES = 4  # that the last one of a page may have, whatever the others do
_LONGEST_LINE = 300  # characters
_LONGEST_DETAIL = 110  # a longer line below a booking is the page's footer
_PHYSICAL = re.compile(r"\S(?:.*\S)?")
_BETWEEN = re.compile(rf"(?:[\s|*]|{days.DAY.pattern}|{figures.CURRENCY})*+", re.X)
_RESUMED = re.compile(r"\s\d\d\.\d\d\.\d\d")  # the value date, after the amount of a day's further booking
_PAGE_END = re.compile(r"(?i)\b(?:seite|page|blatt) \d|^[-_=]{5}")
_HEADER = re.compile(r"(?im)^.*\b(?:datum|date|buchung|tag|valuta)\b.*$")
_GROUPED = re.compile(r"(?<!\d)[1-9]\d*[.,'’]?\d{3}[.,]\d\d(?![.,]?\d)")
_SPACED = re.compile(r"(?:(?:[-+]|\.\d\d |(?i:saldo|stand|balance) )\d{1,3} \d|\d 0)\d\d[.,]\d\d\b")
_SPACED_CLUE = re.compile(r"[.,](?<=\d \d{3}.)\d\d")  # far quicker to find than either of those
_TWO_DAYS = re.compile(
    r"(\d\d\.\d\d\.\d{4}) +\d\d\.\d\d\.\d{4} "
)  # of booking and of value, after other text
_ITEM = re.compile(r"[-*•] +(?!\d+[.,]\d\d(?![.\d]))\S")
_UNTIL = re.compile(rf"\ ?(?:[-–]|bis)\ ?(?:{days.DAY.pattern})", re.X)


class Style(NamedTuple):
    """How a bank sets its bookings, where the text alone can be read in several ways."""

    is_amount_above: bool = False  # on a line of its own, before the line with the day
    omits_same_day: bool = False  # a day's further bookings do not repeat it


STYLES = (Style(), Style(is_amount_above=True), Style(omits_same_day=True))


@dataclass(slots=True)
class Line:
    """A line of the text or a row of a table, with the values that it states itself."""

    own: Booking
    has_day: bool
    notation: str = ""  # of its day: the signs between the numbers
    is_row: bool = False  # its values come from columns
    is_item: bool = False  # of a list, so it is no part of the line above
    is_bare: bool = False  # it is nothing but an amount
    is_last: bool = False  # its amount is at its end
    before_last: Figure | None = None  # the amount before that, which is its own if the last is a balance


class Reader:
    """Reads the lines of one document."""

    def __init__(self, whole: str, calendar: days.Calendar) -> None:
        self._whole = whole
        self._calendar = calendar
        self._is_spaced = bool(_SPACED_CLUE.search(whole)) and (
            len(_SPACED.findall(whole)) > len(_GROUPED.findall(whole))
        )

    def lines(self, text: str, start: int, end: int) -> Iterator[Line]:
        for found in _PHYSICAL.finditer(text, start, end):
            yield self.line(text, Span(*found.span(), "entry"))

    def line(self, text: str, span: Span) -> Line:
        if span.end - span.start > _LONGEST_LINE:
            return Line(Booking(span), has_day=False)
        content = text[span.start : span.end]
        day = days.leading(content, 0, len(content))
        if day and _UNTIL.match(content, day.end()):
            day = None
        elif not day and (both := _TWO_DAYS.search(content)):
            day = days.DAY.match(both[1])
        notation = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", day[0])) if day else ""
        line = Line(Booking(span, self._calendar.day(day), is_dated=bool(day)), bool(day), notation)
        line.own.tally = (totals.of_dated if day else totals.of_undated)(content)
        if day and _ITEM.match(content):
            line.is_item = True
            if figure := prose.amount(content):
                _take(line.own, figure)
            return line
        stated = list(figures.amounts(content, spaced=self._is_spaced))
        if stated and _BETWEEN.fullmatch(content, stated[-1].end):
            _take(line.own, stated[-1])
            line.is_last, line.is_bare = True, not content[: stated[-1].start].strip(" |")
            if stated[1:] and _BETWEEN.fullmatch(content, stated[-2].end, stated[-1].start):
                line.before_last = stated[-2]
        elif day and len(stated) == 1:
            _take(line.own, stated[0])
        return line

    def drop_other_days(self, lines: Sequence[Line]) -> None:
        """Pass over a day without an amount that is not written as most are: a dateline, or a time stamp."""
        notations = Counter(line.notation for line in lines if line.notation)
        usual = max(notations, key=notations.__getitem__, default="")
        for line in lines:
            if line.notation not in ("", usual) and line.own.amount is None:
                line.has_day = line.own.is_dated = False

    def set_balances_apart(self, lines: Sequence[Line]) -> None:
        """Where the last figure of a line is the running balance, take the one before it as the amount."""
        doubles = [(line.own, line.before_last) for line in lines if line.before_last and not line.own.tally]
        pairs = [(figure.value, own.amount) for own, figure in doubles if own.amount is not None]
        if pairs and (is_running(pairs) or any(map(_ends_in_balance, _HEADER.findall(self._whole)))):
            for own, figure in doubles:
                own.balance = own.amount
                _take(own, figure)


def bookings(text: str, lines: Sequence[Line], style: Style) -> list[Booking]:
    """Return the bookings, balances and totals of a page. The lines are left as they are."""
    lines = _with_amounts_moved(lines, style)
    starts = [at for at, line in enumerate(lines) if _starts(text, line, style)]
    groups = [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    joined: list[tuple[Booking, list[Line]]] = []
    for group in groups:
        booking, has_earlier = _with_amount(group), bool(joined and not joined[-1][0].tally)
        if booking.amount is not None or group[0].is_item:
            if has_earlier and not (booking.tally or group[0].has_day):
                booking.day, booking.is_dated = joined[-1][0].day, joined[-1][0].is_dated
            if booking.is_dated or booking.tally or group[0].is_row:
                joined.append((booking, list(group)))
        elif has_earlier and not booking.tally:
            joined[-1][1].extend(group)  # its day was the value date, or a part of the text
    lengths = [len(group) for booking, group in joined[:-1] if booking.is_dated and not booking.tally]
    for number, (booking, group) in enumerate(joined, 1):
        is_followed = number < len(joined)
        most = _MOST_LINES if is_followed else min(max([_USUAL_LINES, *lengths]), _MOST_LINES)
        if booking.is_dated and not booking.tally:
            booking.span = booking.span._replace(
                end=max(booking.span.end, _end(text, group[:most], is_followed))
            )
    return [booking for booking, _ in joined]


def is_plain_list(lines: Sequence[Line]) -> bool:
    """Whether every line from the first booking to the last ends in an amount, so that none is a detail."""
    dated = [at for at, line in enumerate(lines) if line.has_day and line.is_last]
    between = lines[dated[0] : dated[-1]] if dated[1:] else []
    return bool(between) and all(line.is_last and not line.is_bare for line in between)


def hides_amounts(text: str, booking: Booking) -> bool:
    """Whether a booking of several lines has two that end in an amount with no currency or with its own."""
    lines = text[booking.span.start : booking.span.end].split("\n")
    last = (it for line in lines for it in figures.amounts(line) if it.end == len(line.rstrip()))
    return (
        len(lines) > 1 and len({abs(it.value) for it in last if it.currency in (None, booking.currency)}) > 1
    )


def _take(booking: Booking, figure: Figure) -> None:
    booking.amount, booking.currency, booking.is_signed = figure.value, figure.currency, figure.is_signed


def _ends_in_balance(header: str) -> bool:
    return bool(BALANCE.search(" ".join(header.split()[-2:]))) and not re.search(r"\d", header)


def _starts(text: str, line: Line, style: Style) -> bool:
    """Whether a line may begin a booking, or is a balance or a total."""
    own = line.own
    if line.has_day or (own.tally and own.amount is not None) or own.tally == "balance":
        return True
    if not line.is_last or line.is_bare:
        return line.is_row and own.amount is not None
    is_resumed = own.balance is not None or _RESUMED.search(text, own.span.end - 9, own.span.end)
    return style.omits_same_day or bool(is_resumed and not line.is_row and text[own.span.end - 3] == ".")


def _with_amounts_moved(lines: Sequence[Line], style: Style) -> list[Line]:
    """Return the lines, with an amount that stands above its day or label joined to that line."""
    moved: list[Line] = []
    for line in lines:
        lacks_amount = line.own.amount is None and (line.has_day or line.own.tally)
        if style.is_amount_above and lacks_amount and moved and moved[-1].is_bare:
            line = replace(line, own=_joined(line.own, moved.pop().own))
        moved.append(line)
    return moved


def _with_amount(group: Sequence[Line]) -> Booking:
    """Return the booking that the first line begins. Its amount may stand further down."""
    first = group[0].own
    reach = 2 if first.tally else _MOST_LINES
    below = [line for line in group[1:reach] if line.is_bare or (line.is_last and _is_set_off(line))]
    return _joined(first, below[0].own) if first.amount is None and below else replace(first)


def _is_set_off(line: Line) -> bool:
    """Whether an amount at the end of a further line is the booking's, and not a part of its text."""
    return line.own.is_signed or line.own.balance is not None


def _joined(booking: Booking, other: Booking) -> Booking:
    """Return a booking with the amount of another line, and reaching over both."""
    start, end = min(booking.span.start, other.span.start), max(booking.span.end, other.span.end)
    span = booking.span._replace(end=end) if start == booking.span.start else Span(start, end, "entry")
    return replace(other, span=span, day=booking.day, tally=booking.tally, is_dated=booking.is_dated)


def _end(text: str, group: Sequence[Line], is_followed: bool) -> int:
    """Return where a booking's text ends. Unless another follows, a gap or a sentence is the page's own."""
    end = group[0].own.span.end
    for line in group[1:]:
        span = line.own.span
        content = text[span.start : span.end]
        is_apart = text.count("\n", end, span.start) > 1 or sentences.is_sentence(content)
        is_other = (
            len(content) > _LONGEST_DETAIL or _PAGE_END.search(content) or text[end : span.start].strip()
        )
        if is_other or (is_apart and not is_followed):
            break
        end = span.end
    return end
