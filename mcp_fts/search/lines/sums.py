"""Adds up the matching lines. An exact and wrong sum misleads most, so all that it leaves out is named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

import apsw

from mcp_fts.catalog.chunks import ChunkRun
from mcp_fts.document.bookings import totals
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.documents import Columns, id_range
from mcp_fts.model.lines import LinesRequest, Sum, Sums
from mcp_fts.model.search import SAVING_DATES, DocumentInfo
from mcp_fts.search.lines import figures
from mcp_fts.search.lines.matcher import LineMatch
from mcp_fts.text.figures import ends_in_amount
from mcp_fts.text.normalise import one_line
from mcp_fts.text.wording import counted, figure, some

MOST_GROUPS = 300

_NAMED = 3  # lines in a note
_QUOTED_LENGTH, _TITLE_LENGTH = 90, 60
_WORD = re.compile(r"[^\W\d]{4,}")
_ASKS_FOR_TOTALS = re.compile(r"(?i)betrag|amount|zahlen|\bdue\b")
# Beside a plain invoice, each of these may repeat its amount or owe it the other way.
_SPECIAL_BILL = re.compile(
    r"(?i)\b(?:(?:abschlags?|teil|teilschluss|schluss|vorauszahlungs|anzahlungs|storno|pro-?forma-?)rechnung|gutschrift"
    r"|rechnungskorrektur|mahnung|angebot"
    r"|(?:partial|final|instalment|prepayment|pro ?forma|corrected) invoice|credit note)"
)

# Why a line is not added.
_NO_FIGURE, _AMBIGUOUS = "without a figure", "with several columns of amounts"
_TALLY, _RIVALS = "totals and balances", "totals of which one document has several"
_REPEATED, _QUOTED = "totals that their document repeats", "quoted from earlier mails"
_BESIDE = "beside a statement's bookings"


class _Term(NamedTuple):
    """A line with its figure."""

    match: LineMatch
    value: Decimal
    currency: str | None
    group: str | None


@dataclass
class _LeftOut:
    count: int = 0
    examples: list[str] = field(default_factory=list)


class Adder:
    def __init__(self, connection: apsw.Connection, request: LinesRequest) -> None:
        self._connection = connection
        self._column, self._group_by = request.sum.strip() or "amount", request.group_by.strip()
        self._wants_totals = bool(
            totals.mentioned(request.query) == "total" or _ASKS_FOR_TOTALS.search(request.query)
        )
        self._values: dict[tuple[str | None, str | None], list[Decimal]] = defaultdict(list)
        self._left_out: dict[str, _LeftOut] = defaultdict(_LeftOut)
        self._tables: dict[Columns | None, int] = Counter()  # with the number of their lines that were added
        self._added: list[tuple[DocumentInfo, list[_Term]]] = []

    def add(self, info: DocumentInfo, matches: Sequence[LineMatch]) -> None:
        terms: list[_Term] = []
        for table, group in groupby(matches, lambda match: match.span and match.span.table):
            rows = [it for it in group if not (it.span and it.span.kind in ("header", "heading"))]
            self._tables[table] += 0
            groups = figures.groups(info, table, rows, self._group_by)
            for row, stated, name in zip(
                rows, figures.of_rows(info, table, rows, self._column), groups, strict=True
            ):
                if stated:
                    terms.append(_Term(row, *stated, name))
                elif row.values.tally:
                    self._leave_out(_TALLY, [row])
                elif table and table.is_ambiguous and figures.is_amount(self._column):
                    self._leave_out(_AMBIGUOUS, [row])
                else:
                    self._leave_out(_NO_FIGURE, [row])
        if terms := self._chosen(info, terms):
            self._added.append((info, terms))
        for table, own in groupby(terms, lambda term: term.match.span and term.match.span.table):
            count = 0
            for term in own:
                self._values[term.group, term.currency].append(term.value)
                count += 1
            self._tables[table] += count

    def result(self) -> Sums:
        self._check_columns()
        by_group = sorted(self._values.items(), key=lambda item: (item[0][0] or "", item[0][1] or ""))
        sums = [_sum(group, currency, values) for (group, currency), values in by_group]
        if len(sums) > MOST_GROUPS:
            raise InvalidRequest(
                f"That makes {len(sums):,} groups; the limit is {MOST_GROUPS}. Match fewer lines."
            )
        in_all: dict[str | None, list[Decimal]] = defaultdict(list)
        for (_, currency), values in by_group if len(sums) > len({it.currency for it in sums}) else ():
            in_all[currency] += values
        return Sums(
            sums,
            [_sum(None, currency, values) for currency, values in in_all.items()],
            self._sources(),
            sum(it.count for it in self._left_out.values()),
        )

    def notes(self) -> Iterator[str]:
        for reason, lines in self._left_out.items():
            yield f"Not added, {reason}: {some(lines.examples, _NAMED, lines.count)}."
        if _AMBIGUOUS in self._left_out:
            yield f"To add those, give `sum` one of: {', '.join(self._choices())}."
        yield from self._overlaps()
        if doubts := [f"{_name(info)}: {info.doubt}" for info, _ in self._added if info.doubt]:
            yield f"A booking may be missing or misread, so check the sum against {some(doubts, _NAMED)}."
        kinds = ((info, _kind(self._connection, info, terms[0].match)) for info, terms in self._added)
        if special := [f"{_name(info)} ({kind})" for info, kind in kinds if kind]:
            yield f"Added as printed, but no plain invoice: {some(special, 10)}."

    def _chosen(self, info: DocumentInfo, terms: list[_Term]) -> list[_Term]:
        """Return the lines of a document that do not repeat one another."""
        plain: list[_Term] = []
        stated: list[_Term] = []
        for term in terms:
            tally = term.match.values.tally
            if term.match.chunk.quoted:
                self._leave_out(_QUOTED, [term.match])
            elif tally == "void":
                self._leave_out("cancelled or declined", [term.match])
            elif tally and not (tally == "total" and self._wants_totals):
                self._leave_out(_TALLY, [term.match])
            else:
                (stated if tally else plain).append(term)
        if info.file_type == "spreadsheet":
            self._leave_out(_TALLY, [it.match for it in stated if plain])
            return self._bookings(plain) or stated
        return self._one_total_each(stated, plain) if stated else self._bookings(plain)

    def _one_total_each(self, stated: list[_Term], plain: list[_Term]) -> list[_Term]:
        """Return a bill's total once, although the bill and its mail may repeat it."""
        by_part: dict[str | None, dict[Decimal, _Term]] = defaultdict(dict)
        attached = {it.value for it in stated if it.match.chunk.attachment}
        for term in stated:
            own = by_part[attachment := term.match.chunk.attachment]
            if (not attachment and term.value in attached) or own.setdefault(term.value, term) is not term:
                self._leave_out(_REPEATED, [term.match])
        self._leave_out("beside their document's total", [it.match for it in plain])
        self._leave_out(
            _RIVALS, [it.match for own in by_part.values() if len(own) > 1 for it in own.values()]
        )
        return [term for own in by_part.values() if len(own) == 1 for term in own.values()]

    def _bookings(self, terms: list[_Term]) -> list[_Term]:
        """Return a statement's bookings without its other amounts, such as a credit limit or an overview."""

        if all(term.match.values.day and term.match.span for term in terms):
            return terms

        def origin(term: _Term) -> object:
            span = term.match.span
            return span and span.values and (span.table or "booking")

        booked = {origin(it) for it in terms if it.match.values.day and not it.match.chunk.day} - {None}
        others = {
            id(it): it.match for it in terms if booked and origin(it) not in booked and not it.match.chunk.day
        }
        self._leave_out(_BESIDE, list(others.values()))
        return [term for term in terms if id(term) not in others]

    def _leave_out(self, reason: str, matches: Sequence[LineMatch]) -> None:
        for match in matches:
            lines = self._left_out[reason]
            lines.count += 1
            if len(lines.examples) < _NAMED:
                text = one_line(match.text)
                lines.examples.append(f'"{text[:_QUOTED_LENGTH]}{"…" * (len(text) > _QUOTED_LENGTH)}"')

    def _check_columns(self) -> None:
        """Ask for a column if the one that was given is in no table, or could be several."""
        tables = [table for table in self._tables if table]
        names = list(dict.fromkeys(one_line(name) for table in tables for name in table.names if name))
        known = f"The columns are: {some(names, 40)}." if names else "They are in no table with a header."
        given = {"sum": not figures.is_amount(self._column) and self._column}
        given["group_by"] = figures.is_column(self._group_by) and self._group_by
        for argument, name in given.items():
            if name and self._tables and all(figures.column_named(table, name) is None for table in tables):
                other = "amount" if argument == "sum" else "month, year or document"
                raise InvalidRequest(
                    f"The lines have no one column {name!r}. {known} `{argument}` can also be {other}."
                )
        if _AMBIGUOUS in self._left_out and not self._added:
            raise InvalidRequest(
                f"Several columns could be the amount. Give `sum` one of: {', '.join(self._choices())}."
            )

    def _choices(self) -> list[str]:
        tables = (table for table in self._tables if table and table.is_ambiguous)
        return list(dict.fromkeys(figures.column_name(table, at) for table in tables for at in table.amounts))

    def _sources(self) -> list[str]:
        """Return the names of the columns that were added, each with its table's caption or unit."""
        sources = []
        for table in (table for table, count in self._tables.items() if count):
            named = None if figures.is_amount(self._column) else figures.column_named(table, self._column)
            if table and (columns := table.amounts if named is None else (named,)):
                names = " and ".join(figures.column_name(table, at) for at in columns)
                sources.append(f"{names} ({one_line(table.caption)})" if table.caption else names)
            else:
                sources.append("the amount in each line")
        return list(dict.fromkeys(sources))

    def _overlaps(self) -> Iterator[str]:
        """Yield the sum without the lines whose day and amount an earlier file has as often."""
        seen: Counter[tuple[str, Decimal, str | None]] = Counter()
        first: dict[tuple[str, Decimal, str | None], tuple[DocumentInfo, LineMatch]] = {}
        pairs: dict[str, None] = {}
        count = 0
        for info, terms in self._added if len(self._added) > 1 else ():
            usual = None if info.date_source in SAVING_DATES else info.date
            own: Counter[tuple[str, Decimal, str | None]] = Counter()
            for term in (it for it in terms if it.value):
                key = term.match.values.day or usual or info.name, term.value, term.currency
                earlier, line = first.setdefault(key, (info, term.match))
                if earlier is not info and not _are_alike(line, term.match):
                    key = info.name, *key[1:]
                elif earlier is not info:
                    pairs[f"{_name(earlier)} and {_name(info)}"] = None
                own[key] += 1
            for key, times in own.items():
                count += min(times, seen[key])
                seen[key] = max(seen[key], times)
        if pairs:
            by_currency = defaultdict(list)
            for (_, value, currency), times in seen.items():
                by_currency[currency].append(value * times)
            rest = ", ".join(figure(sum(values, Decimal()), code) for code, values in by_currency.items())
            yield (
                f"Files seem to overlap: {counted(count, 'line')} with the same day and amount in "
                f"{some(list(pairs), _NAMED)}. Without these repeats, the sum is {rest}."
            )


def _sum(group: str | None, currency: str | None, values: Sequence[Decimal]) -> Sum:
    total, minus = sum(values, Decimal()), sum((value for value in values if value < 0), Decimal())
    return Sum(group, currency, len(values), total, total - minus, minus)


def _kind(connection: apsw.Connection, info: DocumentInfo, match: LineMatch) -> str | None:
    """Return what a bill calls itself in its title or a short line, if that is more than an invoice."""
    if not match.values.tally:
        return None
    first = id_range(info.id)[0]
    opening = match.run.text if match.chunk.attachment else ChunkRun(connection, first, first).text
    lines = (line for line in opening.split("\n") if len(line) <= _TITLE_LENGTH and not ends_in_amount(line))
    found = _SPECIAL_BILL.search(f"{info.title} {match.chunk.attachment or ''} {match.chunk.heading}")
    found = found or next(filter(None, map(_SPECIAL_BILL.match, lines)), None)
    return found and found[0]


def _are_alike(one: LineMatch, other: LineMatch) -> bool:
    """Whether two lines with the same day and amount also share a word, if both have any."""
    words, others = (set(_WORD.findall(it.text.lower())) for it in (one, other))
    return not (words and others and words.isdisjoint(others))


def _name(info: DocumentInfo) -> str:
    return PurePath(info.name).name
