"""The further days of events that recur or last for several, by which a date finds them too."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import apsw
from pyroaring import BitMap

from mcp_fts.model.search import DocumentInfo
from mcp_fts.query.filters import Period
from mcp_fts.store import queries
from mcp_fts.store.bitmaps import parse_ids, to_bitmap

_SQL = queries.load("filters")
_DAYS_NAMED = 6  # enough for a month of a weekly series


def within(connection: apsw.Connection, periods: Iterable[Period]) -> BitMap:
    """Return the documents that have a further day in one of the periods."""
    found = (connection.execute(_SQL["occurring"], period).get or "" for period in periods)
    return BitMap().union(*(to_bitmap(parse_ids(ids)) for ids in found))


def among(connection: apsw.Connection, documents: BitMap) -> BitMap:
    """Return those of the documents that have further days."""
    return within(connection, [("", "9999")]) & documents


def with_days(connection: apsw.Connection, document: DocumentInfo, periods: Sequence[Period]) -> DocumentInfo:
    """Return a document's facts with those of its days that lie in the periods."""
    if not (document.has_further_days and periods):
        return document
    every = [document.date, *(day for (day,) in connection.execute(_SQL["occurrences"], (document.id,)))]
    days = [day for day in every if any(first <= day <= last for first, last in periods)]
    return replace(document, days=tuple(days[:_DAYS_NAMED]), day_count=len(days))
