"""Facets: how many of a search's documents have each value of a field."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.catalog.fields import stored_field
from mcp_fts.model.search import FacetCount
from mcp_fts.store import doc_values, queries
from mcp_fts.text.folding import fold

MAX_VALUES = 20  # the commonest of each field, beside those that a filter selects

_SQL = queries.load("facets")
_FETCHED = 2 * MAX_VALUES  # of a custom facet, as spellings that SQLite keeps apart (Ä, ä) are added up later


def count(
    connection: apsw.Connection,
    fields: Iterable[str],
    matched: BitMap,
    filtered: Sequence[tuple[str, BitMap]],
    full: BitMap | None = None,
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
    counts = _commonest(connection, [it for it in fields if it not in narrowed], result, custom, MAX_VALUES)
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


def values(connection: apsw.Connection, field: str, documents: BitMap, *, custom: bool) -> list[FacetCount]:
    """All the values of one field, commonest first."""
    return _commonest(connection, [field], documents, [field] * custom, None).get(field, [])


def _commonest(
    connection: apsw.Connection,
    fields: list[str],
    documents: BitMap,
    custom: Collection[str],
    most: int | None,
) -> dict[str, list[FacetCount]]:
    if not fields or not documents:
        return {}
    built_in = [field for field in fields if field not in custom]
    rows = {
        field: _tally(texts, most)
        for field, texts in zip(built_in, doc_values.texts(connection, built_in, documents), strict=True)
    }
    for field in set(fields).difference(built_in):
        stored = stored_field(connection, field)
        bindings = {"ids": queries.id_array(documents), "field": stored, "limit": _FETCHED if most else -1}
        rows[field] = list(connection.execute(_SQL["custom"], bindings))
    return {field: _merged(rows[field])[:most] for field in fields}


def _tally(texts: doc_values.Texts, most: int | None) -> list[tuple[str, int]]:
    """Each spelling of the commonest values, with its count."""
    counts, values = texts.counts(), texts.values
    codes = counts[1:].nonzero()[0] + 1
    if most and len(codes) > most:
        hashes = np.asarray(texts.fold_hashes[: len(counts)])[codes]
        _, one_of_each, groups = np.unique(hashes, return_index=True, return_inverse=True)
        totals, named = np.bincount(groups, counts[codes]), codes[one_of_each]
        least = np.sort(totals)[-most:][0]
        chosen = named[totals > least].tolist()
        chosen += heapq.nsmallest(most - len(chosen), named[totals == least].tolist(), key=values.__getitem__)
        codes = codes[np.isin(named, chosen)[groups]]
    pairs = zip(map(values.__getitem__, codes.tolist()), counts[codes].tolist(), strict=True)
    return sorted(pairs, key=lambda pair: (-pair[1], pair[0]))


def _merged(rows: Iterable[Any]) -> list[FacetCount]:
    """Values that a filter takes for the same are one value, so that a count is what its filter finds."""
    merged: dict[str, tuple[str, int]] = {}
    for value, documents in rows:
        shown, before = merged.get(key := fold(value), (value, 0))
        merged[key] = shown, before + documents
    return [FacetCount(*pair) for pair in sorted(merged.values(), key=lambda pair: (-pair[1], pair[0]))]
