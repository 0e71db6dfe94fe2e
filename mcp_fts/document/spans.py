"""A chunk's spans in the column `spans`: a JSON list, each item `[start, end, kind, bars, values]`.

Offsets count code points from the chunk's start, and a span that reaches beyond it keeps its whole extent.
`values` is `[day, amount, currency, tally]`. Lists leave out what is empty at their end. An item
`{"names": [...], "caption": ...}` is the table of the rows that follow it. An item that is a number is that
of the next row in its sheet, from which the rows after it count on; after 0 they have none.
"""

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from mcp_fts.document import legacy
from mcp_fts.model.documents import Columns, Span, Values

UNKNOWN = ""  # in a chunk of an older format


def dumped(spans: Iterable[Span], origin: int) -> str | None:
    """Return the spans of the chunk that starts at `origin`, or None if it has none."""
    items: list[Any] = []
    table = expected = None
    for span in spans:
        if span.table is not table and span.table is not None:
            table = span.table
            items.append({name: value for name, value in table._asdict().items() if value})
        if span.row != expected:
            items.append(span.row or 0)
        expected = span.row and span.row + 1
        # A row that is longer than a chunk has its cells where it starts.
        item: list[Any] = [
            span.start - origin,
            span.end - origin,
            span.kind,
            span.bars if span.start >= origin else (),
        ]
        if span.values:
            day, amount, *rest = span.values
            item.append(_trimmed([day, None if amount is None else str(amount), *rest]))
        items.append(_trimmed(item))
    return json.dumps(items, ensure_ascii=False, separators=(",", ":")) if items else None


def loaded(stored: str | None, text: str, header: str | None, heading: str, origin: int = 0) -> list[Span]:
    """Return the spans of a chunk that starts at `origin`. An old one's are guessed from its text."""
    if stored == UNKNOWN:
        return [span.moved(origin) for span in legacy.spans(text, header, heading)]
    spans, table, row = [], None, None
    for item in json.loads(stored) if stored else ():
        if isinstance(item, dict):
            table = _columns(item)
        elif isinstance(item, int):
            row = item or None
        else:
            start, end, kind, *more = item
            own = table if kind in ("row", "header") else None
            values = _values(*more[1]) if more[1:] else None
            spans.append(Span(origin + start, origin + end, kind, more[0] if more else (), own, values, row))
            row = row and row + 1
    return spans


def tables(stored: str | None) -> list[Columns]:
    """Return the tables that a chunk has rows of."""
    return [_columns(item) for item in json.loads(stored or "[]") if isinstance(item, dict)]


def joined(chunks: Iterable[tuple[str | None, str, str | None, str]]) -> list[Span]:
    """Return the spans of successive chunks as those of one text. Each is given as `loaded` takes it."""
    found: list[Span] = []
    start = 0
    for stored, text, header, heading in chunks:
        own = loaded(stored, text, header, heading, start)
        found += own[1:] if found and own and own[0].start < start else own
        start += len(text)
    return found


def _columns(item: dict[str, Any]) -> Columns:
    table = Columns(**item)
    return table._replace(names=tuple(table.names), amounts=tuple(table.amounts))


def _trimmed(item: list[Any]) -> list[Any]:
    while not item[-1] and item[1:]:
        item.pop()
    return item


def _values(day: str | None, amount: str | None = None, *rest: Any) -> Values:
    return Values(day, None if amount is None else Decimal(amount), *rest)
