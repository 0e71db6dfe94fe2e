"""Filters as the user gave them, to conditions that are checked and typed."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import (
    AMOUNT,
    DATE_FIELDS,
    DAY_FIELDS,
    FIELDS,
    PROPERTY,
    RANGE_FIELDS,
    TEXT_FIELDS,
    UNORDERED_FIELDS,
)
from mcp_fts.model.search import Filter, Value
from mcp_fts.query.limits import MAX_FILTER_VALUES, MAX_VALUE_LENGTH
from mcp_fts.query.parser import similar_fields
from mcp_fts.query.terms import term
from mcp_fts.query.tree import Group, Node, Or, Phrase, Word
from mcp_fts.query.values import Span, days, iso_day, language_code, number, period, size
from mcp_fts.text.folding import fold
from mcp_fts.text.normalise import clean
from mcp_fts.text.wording import some

OPERATORS = ("eq", "in", "not", "not_in", "range")

_FIELDS_NAMED = 80
_LEAST, _MOST = -(2**62), 2**62  # an open end

Period = tuple[str, str]  # its first and last day, as YYYY-MM-DD


@dataclass(frozen=True)
class Condition:
    """What a document's field must be. Values, bounds, spans or a clause say it, by its kind."""

    field: str
    operator: str
    label: str  # the value as a person reads it
    values: tuple[str, ...] = ()  # a facet's or hash's folded values, or paths
    bounds: tuple[str | None, str | None] | None = None  # a range of folded values; None is an open end
    without: tuple[str, ...] = ()  # those of the bounds that are not in the range
    spans: tuple[Span | tuple[str, str], ...] = ()  # of seconds, bytes or days
    clause: Node | None = None  # on a text field; it includes the negation
    custom: bool = False  # the field is a facet of the user's or a property, whatever its name

    @property
    def negated(self) -> bool:
        return self.operator in ("not", "not_in")

    @property
    def is_on_date(self) -> bool:
        """Whether it tests the built-in date, year or month."""
        return self.field in DAY_FIELDS and not self.custom

    @property
    def periods(self) -> list[Period]:
        """The periods that a condition on the date names."""
        if self.bounds:
            first, last = self.bounds
            return [(days(first)[0] if first else "", days(last)[1] if last else "9999")]
        if self.values:  # the start of a day's text, and a sign that sorts after all its endings
            return [(it.replace("*", ""), f"{it.replace('*', '')}~") for it in self.values]
        return [(str(first), str(last)) for first, last in self.spans]


def conditions(filters: Iterable[Filter], custom_fields: Collection[str] = ()) -> list[Condition]:
    """Return the conditions, all of which must hold."""
    return [
        (_range if each.operator == "range" else _choice)(each, custom=each.field in custom_fields)
        for each in merged(filters, (*FIELDS, *custom_fields))
    ]


def merged(filters: Iterable[Filter], fields: tuple[str, ...]) -> list[Filter]:
    """Return the filters, checked. Several `eq` on one field are alternatives, and become one."""
    filters = list(filters)
    if sum(len(given.values) or 1 for given in filters) > MAX_FILTER_VALUES:
        raise InvalidRequest(f"The filters have more than {MAX_FILTER_VALUES:,} values. Use fewer.")
    found: dict[str | int, Filter] = {}
    for place, given in enumerate(filters):
        checked = _checked(given, fields)
        key = checked.field if checked.operator == "eq" else place
        if key in found:
            checked = replace(checked, values=found[key].values + checked.values)
        found[key] = checked
    return list(found.values())


def known_field(name: str, fields: Collection[str]) -> str:
    """The field's proper name. An unknown one is an error that names the choices."""
    field = fold(clean(name[:100]))
    if field not in fields:
        close = similar_fields(field, fields)
        hint = (
            f" Did you mean {close}?"
            if close
            else " Only lines have one: use find_lines." * (field == AMOUNT)
        )
        raise InvalidRequest(f"There is no field {field!r} here.{hint} The fields are: {listed(fields)}.")
    return field


def listed(fields: Collection[str]) -> str:
    """Return the fields for a message, each under its shortest name."""
    shortest = [it for it in fields if not it.startswith(PROPERTY) or it.removeprefix(PROPERTY) in FIELDS]
    return some(shortest, _FIELDS_NAMED)


def order(value: str) -> list[tuple[int, str]]:
    """Sorts the numbers in a facet's value by size, so that 1.9 is before 1.10."""
    pieces = re.findall(r"(\d+)|(\D+)", value)
    return [
        (len(digits.lstrip("0")), digits.lstrip("0")) if digits else (_MOST, rest) for digits, rest in pieces
    ]


def _checked(given: Filter, fields: tuple[str, ...]) -> Filter:
    """The filter with a known field and operator, and with either `values` or ends."""
    field = known_field(given.field, fields)
    operator = fold(clean(given.operator[:100])) or "eq"
    if operator not in OPERATORS:
        raise InvalidRequest(f"There is no operator {operator!r}. The operators are: {', '.join(OPERATORS)}.")
    values = tuple(text for value in (given.value, *given.values) if (text := _text(value)))
    start, end = (None if text in ("", "*") else text for text in (_text(given.start), _text(given.end)))
    ranged = given.start is not None or given.end is not None
    if operator == "range" or (operator == "eq" and ranged and not values):
        if values:
            raise InvalidRequest(f"The range on {field} takes `from` and `to`, not a value.")
        return Filter(field, "range", start=start, end=end)
    if start or end:
        raise InvalidRequest(f"`from` and `to` on {field} need the operator range, and no value.")
    if not values:
        raise InvalidRequest(f"The filter on {field} needs a `value`, or `values`.")
    return Filter(field, operator, values=values)


def _text(value: Value | None) -> str:
    text = "" if value is None else str(value)
    if len(text) > MAX_VALUE_LENGTH:
        raise InvalidRequest(f"A filter's value is past the limit of {MAX_VALUE_LENGTH:,} characters.")
    return text.encode(errors="replace").decode().replace("\0", " ").strip()


def _choice(given: Filter, *, custom: bool) -> Condition:
    field, texts = given.field, list(dict.fromkeys(map(str, given.values)))
    operator = (
        {"eq": "in", "not": "not_in"}.get(given.operator, given.operator) if texts[1:] else given.operator
    )
    condition = Condition(field, operator, ", ".join(texts))
    if custom:
        return replace(condition, values=tuple(dict.fromkeys(map(fold, texts))), custom=True)
    if field in RANGE_FIELDS:
        return replace(condition, spans=tuple(_span(field, text) for text in texts))
    if field in TEXT_FIELDS and field != "author":
        clauses = tuple(_clause(field, clean(text)) for text in texts)
        clause = Or(clauses) if clauses[1:] else clauses[0]
        return replace(condition, clause=Group(excluded=(clause,)) if condition.negated else clause)
    if field == "file_path":
        return replace(condition, values=tuple(texts))
    values = tuple(dict.fromkeys(_facet_value(field, text) for text in texts))
    label = ", ".join(values) if field in ("language", "file_extension") else condition.label
    return replace(condition, values=values, label=label)


def _range(given: Filter, *, custom: bool) -> Condition:
    field = given.field
    if not custom and field in UNORDERED_FIELDS:
        raise InvalidRequest(
            f"{field} has no order, so no range. Its operators are: {', '.join(OPERATORS[:-1])}."
        )
    start, end = _text(given.start), _text(given.end)
    label = (
        f"{start} to {end}"
        if start and end
        else f"from {start}"
        if start
        else f"up to {end}"
        if end
        else "any"
    )
    if field in RANGE_FIELDS and not custom:
        lowest, highest = ("0000", "9999-12-31") if field == "date" else (_LEAST, _MOST)
        span: Any = _span(field, start)[0] if start else lowest, _span(field, end)[1] if end else highest
        condition, backwards = Condition(field, "range", label, spans=(span,)), span[0] > span[1]
    else:
        first = fold(start) if custom or not start else _facet_span(field, start)[0]
        last = fold(end) if custom or not end else _facet_span(field, end)[1]
        condition = Condition(field, "range", label, bounds=(first or None, last or None), custom=custom)
        backwards = bool(last) and order(first)[: len(order(last))] > order(last)
        if custom and (least := number(start)) is not None and (most := number(end)) is not None:
            backwards &= least > most
        elif custom:
            backwards &= order(iso_day(first)) > order(iso_day(last))
    if backwards:
        raise InvalidRequest(f"The range {label} on {field} ends before it starts. Swap its ends.")
    return condition


def _span(field: str, text: str) -> Span | tuple[str, str]:
    if field == "date":
        return days(text)
    if field in DATE_FIELDS:
        return period(text)
    return (min(size(text), _MOST),) * 2


def _clause(field: str, text: str) -> Node:
    if len(text.split()) > 1:
        return Phrase(text, field=field)
    return term(text, field) or Word(text, field)


def _facet_value(field: str, text: str) -> str:
    if field == "language":
        return language_code(text)
    if field in ("year", "month") and "*" not in text:
        first, last = _facet_span(field, text)
        if first != last:
            raise InvalidRequest(f"{text[:40]!r} is no month. Write it like 2024-03.")
        return first
    if field == "file_extension":
        return fold(text).rpartition(".")[2]  # .PDF, *.pdf
    return fold(text)


def _facet_span(field: str, text: str) -> tuple[str, str]:
    """Return the first and the last value of a built-in facet that a text stands for."""
    if field == "month":  # also as 03/2024 or März 2024
        first, last = days(text)
        return first[:7], last[:7]
    if field == "year" and not re.fullmatch(r"\d{4}", text):  # finding nothing would read as an answer
        raise InvalidRequest(
            f"{text[:40]!r} is no year. Write it like 2024, and a range like year:[2020 TO 2024]. "
            "For months and days, use the field date."
        )
    return fold(text), fold(text)
