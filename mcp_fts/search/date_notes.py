"""What a search should say when it has filtered or ordered documents by their dates."""

from collections.abc import Iterator
from dataclasses import replace

import apsw
from pyroaring import BitMap

from mcp_fts.model.filter_fields import DAY_FIELDS
from mcp_fts.query.filters import Condition
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import FieldTest
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.store import doc_values
from mcp_fts.text.wording import counted

_SOURCES = {"file": "the file's time", "metadata": "the day of saving"}


def left_out(plan: Plan, matcher: Matcher, matches: Matches) -> BitMap | None:
    """Return the documents that would match but for their date, or None if nothing tests the date."""
    clauses = [
        node
        for node in plan.root.required
        if any(leaves(node))
        and all(isinstance(it, FieldTest) and is_on_date(matcher.condition(it)) for it in leaves(node))
    ]
    if not (clauses or any(map(is_on_date, matches.filters))):
        return None
    rest = replace(plan.root, required=tuple(node for node in plan.root.required if node not in clauses))
    any_day = matcher.documents(rest, strict=not (plan.by_relevance or matches.partial))
    for condition in matches.filters:
        any_day = any_day if is_on_date(condition) else matcher.filtered(condition, any_day)
    return any_day - matches.counted


def on_filters(connection: apsw.Connection, plan: Plan, matcher: Matcher, matches: Matches) -> Iterator[str]:
    """Yield the notes on documents that a filter on the date may have let in or left out wrongly."""
    if (outside := left_out(plan, matcher, matches)) is not None:
        yield from _by_saving(connection, matches.counted, "matched")
        yield from _by_saving(connection, outside, "left out")


def on_order(connection: apsw.Connection, documents: BitMap) -> Iterator[str]:
    """Yield the notes on documents that may be out of place in the order by date."""
    return _by_saving(connection, documents, "ordered")


def is_on_date(condition: Condition) -> bool:
    """Whether a condition tests the built-in date or year."""
    return condition.field in DAY_FIELDS and not condition.custom


def _by_saving(connection: apsw.Connection, documents: BitMap, verb: str) -> Iterator[str]:
    """Count those that went by a day which is often that of a copy or a template."""
    counts = doc_values.texts(connection, ["date_source"], documents)[0].counted()
    for source, name in _SOURCES.items():
        if count := counts.get(source):
            yield f"With no date of their own, and {verb} by {name}: {counted(count, 'document')}."
