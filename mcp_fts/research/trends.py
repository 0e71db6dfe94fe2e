"""What the history and the index's own record say of past days."""

import time
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path
from statistics import median

import apsw

from mcp_fts.catalog.statistics import statistics
from mcp_fts.model.research import Extent, History, HistoryEntry, QueryTimes
from mcp_fts.store import history as stored
from mcp_fts.store import queries

_SQL = queries.load("versions")
_FREQUENT = 5


def history(index: Path, days: int, containing: str, limit: int, *, recording: bool) -> History:
    wanted = containing.casefold()
    entries = [each for each in _entries(index, days) if wanted in (each.query or each.path or "").casefold()]
    asked = Counter(entry.query for entry in entries if entry.query is not None)
    frequent = [(query, count) for query, count in asked.most_common(_FREQUENT) if count > 1]
    return History(recording, asked.total(), len(entries) - asked.total(), frequent, entries[:limit])


def growth(connection: apsw.Connection, days: int) -> list[Extent]:
    past = [Extent(*row) for row in connection.execute(_SQL["growth"], (_since(days),))]
    now = statistics(connection, limit=0)
    return [*past, Extent(int(time.time()), now.documents, now.source_size, now.size)]


def query_times(index: Path, days: int) -> list[QueryTimes]:
    by_day = defaultdict(list)
    for entry in reversed(_entries(index, days)):
        if entry.seconds is not None:
            by_day[date.fromtimestamp(entry.time).isoformat()].append((1000 * entry.seconds, entry.total))
    return [
        QueryTimes(
            day, len(some), sum(not total for _, total in some), median(ms for ms, _ in some), max(some)[0]
        )
        for day, some in by_day.items()
    ]


def _entries(index: Path, days: int) -> list[HistoryEntry]:
    return [HistoryEntry(*row) for row in stored.entries(index, _since(days))]


def _since(days: int) -> float:
    return time.time() - days * 86_400
