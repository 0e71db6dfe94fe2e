"""Facets: how many of a search's documents have each value of a field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

import apsw

from mcp_fts.model.search import FacetCount
from mcp_fts.query.values import fold
from mcp_fts.store import queries

MAX_VALUES = 20  # the commonest of each field, beside those that a filter selects

_SQL = queries.load("facets")
# The most varied first, so that sorting compares few of them. Nearly every document has a topic of its own,
# which would leave nothing to combine.
_COMBINED = (
    "component",
    "collection",
    "version",
    "author",
    "year",
    "language",
    "file_extension",
    "file_type",
)
_FETCHED = 2 * MAX_VALUES  # spellings that SQLite keeps apart (Ä, ä) are added up afterwards
_ALL = -1


def count(
    connection: apsw.Connection,
    fields: Iterable[str],
    matched: set[int],
    filtered: Sequence[tuple[str, set[int]]],
    full: set[int] | None = None,
    custom: Collection[str] = (),
) -> dict[str, list[FacetCount]]:
    """Each field's commonest values, drill-sideways: a field's own filters do not narrow its counts.

    `matched` is the query's documents before any filter; `filtered` is each filter's field and documents.
    If those are partial matches, a value that has `full` ones counts only these, as choosing it would.
    A field in which no document has a value is left out.
    """
    fields = list(dict.fromkeys(fields))
    narrowed = {field for field, _ in filtered}
    result = matched.intersection(*(documents for _, documents in filtered))
    counts = _together(connection, [field for field in fields if field not in narrowed], result, custom)
    for field in narrowed.intersection(fields):
        sideways = matched.intersection(*(documents for other, documents in filtered if other != field))
        values_of = partial(values, connection, field, custom=field in custom)
        every = values_of(sideways)
        if full is not None and not sideways <= full:
            exact = {fold(each.value): each for each in values_of(sideways & full)}
            every = sorted((exact.get(fold(each.value), each) for each in every), key=lambda it: -it.count)
        selected = values_of(result)[:MAX_VALUES] if every[MAX_VALUES:] else []
        kept = {fold(facet.value) for facet in selected}
        counts[field] = every[:MAX_VALUES] + [each for each in every[MAX_VALUES:] if fold(each.value) in kept]
    return {field: counts[field] for field in fields if counts.get(field)}


def values(connection: apsw.Connection, field: str, documents: set[int], *, custom: bool) -> list[FacetCount]:
    """All the values of one field, commonest first."""
    return _single(connection, field, queries.id_array(documents), _ALL, custom)


def _together(
    connection: apsw.Connection, fields: list[str], documents: set[int], custom: Collection[str]
) -> dict[str, list[FacetCount]]:
    if not fields or not documents:
        return {}
    ids = queries.id_array(documents)
    rows: dict[str, list[Any]] = {field: [] for field in _COMBINED if field in fields and field not in custom}
    if rows:
        tallies = " UNION ALL ".join(_SQL["tally"].format(field=field) for field in rows)
        sql = _SQL["combinations"].format(fields=", ".join(rows), tallies=tallies)
        for field, *row in connection.execute(sql, {"ids": ids, "limit": _FETCHED}):
            rows[field].append(row)
    return {
        field: (
            _merged(rows[field])
            if field in rows
            else _single(connection, field, ids, _FETCHED, field in custom)
        )[:MAX_VALUES]
        for field in fields
    }


def _single(
    connection: apsw.Connection, field: str, ids: apsw.CArrayBinding, limit: int, custom: bool
) -> list[FacetCount]:
    sql = _SQL["custom"] if custom else _SQL["single"].format(field=field)
    return _merged(connection.execute(sql, {"ids": ids, "field": field, "limit": limit}))


def _merged(rows: Iterable[Any]) -> list[FacetCount]:
    """Values that a filter takes for the same are one value, so that a count is what its filter finds."""
    merged: dict[str, tuple[str, int]] = {}
    for value, documents in rows:
        shown, before = merged.get(key := fold(value), (value, 0))
        merged[key] = shown, before + documents
    return [FacetCount(*pair) for pair in sorted(merged.values(), key=lambda pair: (-pair[1], pair[0]))]
