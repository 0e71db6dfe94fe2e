"""Gives each row and booking of a document its day and amount, once, for the spans to store."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from mcp_fts.document.bookings import balances, columns, days, statement, totals
from mcp_fts.document.bookings.balances import Balance
from mcp_fts.document.bookings.booking import Booking
from mcp_fts.document.bookings.statement import Line
from mcp_fts.document.chunking import Run
from mcp_fts.model.documents import SPOKEN_TYPES, LineSummary, Span, Values
from mcp_fts.text import dates, figures

_WITHOUT_BOOKINGS = ("code", "data")
_LEAST_DAY_LINES = 3  # that make a diary of a text without headings; a letter has one or two
_OPENING = 20_000  # characters in which the currency is looked for
_MAIN_SHARE = 0.8  # of all that name a currency
_LINE_START = re.compile(
    r"\n[ \t*•|.\[-]*+(?:[A-Z][a-zä]{1,9}\.?,? (?:de[nm] )?|[A-Z]{3} )?\d[\d./ -][\w./ ,-]{2,20}"
)
# Each branch starts with a literal, which `re` finds quickly.
_CURRENCY = re.compile(
    "|".join(rf"{it}(?<![^\W\d]{it})(?![^\W\d])" for it in map(re.escape, figures.CURRENCIES))
)
_FRACTION = r"(?<=\d.)(?:\d\d(?![.,]?\d)|-)"
_CENTS = re.compile(rf"\.{_FRACTION}|,{_FRACTION}|€|\$|£|EUR|Euro")


def add_values(runs: Sequence[Run], file_type: str, issued: date | None) -> LineSummary:
    """Give the spans of a document's runs their values, and return what is stored about all of them."""
    if file_type in _WITHOUT_BOOKINGS:
        return LineSummary()
    stated = {span.values.day for run in runs for span in run.spans if span.values}  # by their reader
    by_attachment = defaultdict(list)
    for run in runs:
        if run.place.attachment or file_type not in SPOKEN_TYPES:  # a chat is no statement of account
            by_attachment[run.place.attachment].append(run)
    parts = [_Part(own, file_type, issued) for own in by_attachment.values()]
    doubts = [doubt for part in parts if (doubt := part.read())]
    known = {day for day in stated.union(*(part.days for part in parts)) if day}
    currency = parts[0].currency if len({part.currency for part in parts}) == 1 else None
    return LineSummary(min(known, default=None), max(known, default=None), currency, next(iter(doubts), None))


class _Reading(NamedTuple):
    """The lines with values in each run, and of all those the bookings and the balances."""

    by_run: list[list[Booking]]
    bookings: list[Booking]
    balances: list[Balance]


@dataclass
class _Part:
    """A document's own text, or one of its attachments."""

    runs: list[Run]
    file_type: str
    issued: date | None

    def __post_init__(self) -> None:
        self._text = "\n" + "".join([run.text for run in self.runs])
        self._calendar = days.Calendar(self._text, self.issued)
        self.currency: str | None = None
        self.days: set[str | None] = set()

    def read(self) -> str | None:
        """Set the spans and days of its runs. Return why its amounts are in doubt, if they are."""
        starts = [
            it for line in set(_LINE_START.findall(self._text)) if (it := days.leading(line, 1, len(line)))
        ]
        self.days.update(self._calendar.day(it) for it in starts if it["whole"])
        rows = self._rows()
        is_printed = bool(starts and self.file_type != "spreadsheet" and _CENTS.search(self._text))
        reading = self._statement(rows) if is_printed else None
        if not (reading and reading.bookings):
            reading = self._reading([list(own.values()) for own in rows])
        doubt = self._doubt(reading)
        self.currency = self._main_currency(reading)
        for run, own in zip(self.runs, reading.by_run, strict=True):
            if own:
                run.spans = _merged(run.spans, [booking.finished(self.currency) for booking in own])
                self.days.update(booking.day for booking in own)
        self._date_headings()
        if len(starts) >= _LEAST_DAY_LINES and not reading.bookings:
            self._date_entries()
        return doubt

    def _rows(self) -> list[dict[int, Booking]]:
        """Return for each run the rows whose columns give values, by where they start."""
        samples: dict[int, list[list[str]]] = defaultdict(list)
        tables = {}
        for run in self.runs:
            for span in run.spans:
                if span.kind == "row" and span.table and len(samples[id(span.table)]) < columns.SAMPLE:
                    samples[id(span.table)].append(span.cells(run.text))
                    tables[id(span.table)] = span.table, run.place.decimal_point
        roles = {key: columns.roles(table, samples[key], point) for key, (table, point) in tables.items()}
        found: list[dict[int, Booking]] = []
        for run in self.runs:
            found.append({})
            is_sheet = self.file_type == "spreadsheet"
            calendar = self._calendar.of_sheet("".join(run.place.heading)) if is_sheet else self._calendar
            for span in run.spans:
                if own := roles.get(id(span.table)):
                    found[-1][span.start] = own.booking(span, run.text, calendar)
        return found

    def _may_be_statement(self, rows: list[dict[int, Booking]], reader: statement.Reader) -> bool:
        """Whether some run has both a day and an amount. Most of a long text need not be read for this."""
        for run, own in zip(self.runs, rows, strict=True):
            if own or figures.may_be_in(run.text):
                stated = [*own.values(), *(line.own for line in _lines(run, own, reader))]
                if any(it.is_dated for it in stated) and any(it.amount is not None for it in stated):
                    return True
        return False

    def _statement(self, rows: list[dict[int, Booking]]) -> _Reading | None:
        """Return the bookings in the style that the balances bear out, or else in the one that finds most."""
        reader = statement.Reader(self._text, self._calendar)
        if not self._may_be_statement(rows, reader):
            return None
        lines = [list(_lines(run, own, reader)) for run, own in zip(self.runs, rows, strict=True)]
        every = [line for own in lines for line in own]
        reader.drop_other_days(every)
        reader.set_balances_apart(every)
        readings = []
        for style in statement.STYLES:
            found = [
                statement.bookings(run.text, own, style) for run, own in zip(self.runs, lines, strict=True)
            ]
            reading = self._reading([_with_rows(own, other) for own, other in zip(found, rows, strict=True)])
            if balances.is_checked(reading.bookings, reading.balances):
                return reading
            if not style.omits_same_day or statement.is_plain_list(every):
                readings.append(reading)
        # An amount between two days is the later one's, unless the first day then has none.
        return max(reversed(readings), key=lambda reading: (len(reading.bookings), len(reading.balances)))

    def _reading(self, by_run: list[list[Booking]]) -> _Reading:
        reading = _Reading(by_run, [], [])
        for run, own in zip(self.runs, by_run, strict=True):
            _mark_sums(run.text, own)
            _repeat_days(own)
            for it in own:
                if it.tally == "balance" and it.amount is not None:
                    label = run.text[it.span.start : it.span.end]
                    reading.balances.append(Balance(len(reading.bookings), it.amount, label))
                elif it.is_dated and not it.tally and it.amount is not None:
                    reading.bookings.append(it)
        if reading.bookings:
            balances.give_signs(reading.bookings, reading.balances, self._text[:_OPENING])
        return reading

    def _main_currency(self, reading: _Reading) -> str | None:
        """Return the one that nearly all amounts name. A booking's text may be of a purchase abroad."""
        if not _CENTS.search(self._text, 0, _OPENING):
            return None
        named, seen = Counter[str](), 0
        for run, own in zip(self.runs, reading.by_run, strict=True):
            for start, end in _gaps([it.span for it in own if it.is_dated and not it.tally], len(run.text)):
                if (seen := seen + end - start) - (end - start) < _OPENING:
                    named.update(
                        map(
                            figures.currency_code,
                            _CURRENCY.findall(run.text, start, min(end, start + _OPENING)),
                        )
                    )
        named.update(it.currency for it in reading.bookings[: columns.SAMPLE] if it.currency)
        return next((code for code in named if named[code] >= _MAIN_SHARE * named.total()), None)

    def _doubt(self, reading: _Reading) -> str | None:
        if found := balances.mismatch(reading.bookings, reading.balances):
            return f"its bookings add up to {found[0]:,.2f}, but its balance changes by {found[1]:,.2f}"
        if balances.jumps(reading.bookings):
            return "its running balance changes by more than its bookings"
        if self.file_type != "spreadsheet" and not balances.is_checked(reading.bookings, reading.balances):
            by_run = zip(self.runs, reading.by_run, strict=True)
            if any(statement.hides_amounts(run.text, it) for run, own in by_run for it in own if it.day):
                return "a further line of a booking ends in an amount, which was not added"
        is_unsigned = reading.bookings and not any(it.is_signed for it in reading.bookings)
        opening = self._text[:_OPENING].split("\n") if is_unsigned else ()
        if any(columns.DEBIT.search(line) and columns.CREDIT.search(line) for line in opening):
            return "it has debits and credits, but its amounts were read without signs"
        return None

    def _date_headings(self) -> None:
        """Give each run the day of its heading. A single dated heading is a title, and dates the document."""
        headings = {run.place.heading for run in self.runs}
        found = {it: self._calendar.of_headings(it) for it in headings if _may_be_dated(it)}
        if len(set(found.values()) - {None}) > 1:
            self.days.update(found.values())
            for run in self.runs:
                run.day = found.get(run.place.heading)

    def _date_entries(self) -> None:
        """Make headings of the lines that are only a day, if they follow the calendar as in a diary."""
        found = [(run, span) for run in self.runs for span in self._day_lines(run)]
        order = [span.values.day or "" for _, span in found if span.values]
        if len(set(order)) < _LEAST_DAY_LINES or order not in (sorted(order), sorted(order, reverse=True)):
            return
        self.days.update(order)
        by_run, day, heading = defaultdict(list), None, None
        for run, span in found:
            by_run[id(run)].append(span)
        for run in self.runs:
            run.day = run.day or (day if run.place.heading == heading else None)
            run.spans = _merged(run.spans, by_run[id(run)])
            last = by_run[id(run)][-1].values if by_run[id(run)] else None
            day, heading = last.day if last else run.day, run.place.heading

    def _day_lines(self, run: Run) -> Iterator[Span]:
        for start, end in _gaps(run.spans, len(run.text)):
            for line in re.finditer(r"(?m)^[ \t]*(\S.{3,40})$", run.text[start:end]):
                first, last = start + line.start(1), start + line.end(1)
                if day := self._calendar.of_line_alone(run.text, first, last):
                    yield Span(first, last, "heading", values=Values(day))


def _may_be_dated(headings: Sequence[str]) -> bool:
    return dates.may_be_in(" ".join(headings)) or any(days.leading(it, 0, len(it)) for it in headings)


def _gaps(spans: Sequence[Span], length: int) -> Iterator[tuple[int, int]]:
    """Yield the stretches of a text of this length that lie outside the spans."""
    return zip([0, *(it.end for it in spans)], [*(it.start for it in spans), length], strict=True)


def _lines(run: Run, rows: dict[int, Booking], reader: statement.Reader) -> Iterator[Line]:
    """Yield a run's lines and rows in order, without headings and code."""
    for (start, end), span in zip(_gaps(run.spans, len(run.text)), [*run.spans, None], strict=True):
        yield from reader.lines(run.text, start, end)
        if span and span.kind in ("row", "entry"):
            row = rows.get(span.start)
            table = row and row.span.table
            # Without names, the columns of a printed table tell no more than the end of its line does.
            is_read = row and table and (table.names or (row.is_dated and not table.is_ambiguous))
            yield Line(row, bool(row.day), is_row=True) if row and is_read else reader.line(run.text, span)


def _with_rows(bookings: list[Booking], rows: dict[int, Booking]) -> list[Booking]:
    """Return a statement's bookings together with the rows that are no part of any."""
    others = _outside(list(rows.values()), [it.span for it in bookings])
    return sorted([*bookings, *(replace(it) for it in others)], key=lambda it: it.span.start)


def _outside(rows: Sequence[Booking], spans: Sequence[Span]) -> Iterator[Booking]:
    ends = [span.end for span in spans]
    for row in rows:
        at = bisect_right(ends, row.span.start)
        if at == len(spans) or spans[at].start > row.span.start:
            yield row


def _merged(spans: Sequence[Span], new: Sequence[Span]) -> list[Span]:
    """Return the spans, with the new ones in place of those that they cover."""
    if len(new) == len(spans) and all(a.start == b.start for a, b in zip(spans, new, strict=True)):
        return list(new)
    kept = [it.span for it in _outside([Booking(span) for span in spans], new)]
    return sorted([*kept, *new], key=lambda span: span.start)


def _mark_sums(text: str, rows: Sequence[Booking]) -> None:
    """Mark as a total a row that is the sum of those above it, if it says so or has nothing else to say."""
    part, whole, count = Decimal(), Decimal(), 0
    for row in rows:
        if count > 1 and row.amount in (part, whole) and not row.tally:
            line = text[row.span.start : row.span.end]
            is_bare = not (row.day or re.search(r"[^\W\d]", _CURRENCY.sub("", line)))
            row.tally = "total" if is_bare or row.omits_day or totals.mentioned(line) == "total" else None
        if row.span.kind == "header":
            part, whole, count = Decimal(), Decimal(), 0
        elif row.tally:
            part = Decimal()
        elif row.amount is not None:
            part, whole, count = part + row.amount, whole + row.amount, count + 1


def _repeat_days(rows: Sequence[Booking]) -> None:
    """Give a row whose day is left empty that of the row above."""
    for above, row in pairwise(rows):
        if row.omits_day and not (row.tally or above.tally) and row.amount is not None:
            row.day = above.day
