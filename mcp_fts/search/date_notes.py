"""What a search should say when it has filtered or ordered documents by their dates."""

from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import apsw
from pyroaring import BitMap

from mcp_fts.model.documents import HORIZON
from mcp_fts.model.filter_fields import DAY_FIELDS
from mcp_fts.query.filters import Condition, Period
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import FieldTest, Group, Node, Or
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.match import occurrences
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.store import doc_values, queries
from mcp_fts.text.wording import counted

_SQL = queries.load("filters")
_SOURCES = {"file": "the file's time", "metadata": "the day of saving"}


def left_out(plan: Plan, matcher: Matcher, matches: Matches) -> BitMap | None:
    """Return the documents that would match but for their date, or None if nothing tests the date."""
    clauses = [
        node
        for node in plan.root.required
        if any(leaves(node))
        and all(isinstance(it, FieldTest) and matcher.condition(it).is_on_date for it in leaves(node))
    ]
    if not (clauses or any(it.is_on_date for it in matches.filters)):
        return None
    rest = replace(plan.root, required=tuple(node for node in plan.root.required if node not in clauses))
    any_day = matcher.documents(rest, strict=not (plan.by_relevance or matches.partial))
    for condition in matches.filters:
        any_day = any_day if condition.is_on_date else matcher.filtered(condition, any_day)
    return any_day - matches.counted


def on_filters(connection: apsw.Connection, plan: Plan, matcher: Matcher, matches: Matches) -> Iterator[str]:
    """Yield the notes on documents that a filter on the date may have let in or left out wrongly."""
    if (outside := left_out(plan, matcher, matches)) is not None:
        yield from _by_saving(connection, matches.counted, "matched")
        yield from _by_saving(connection, outside, "left out")


def on_order(connection: apsw.Connection, documents: BitMap) -> Iterator[str]:
    """Yield the notes on documents that may be out of place in the order by date."""
    yield from _by_saving(connection, documents, "ordered")
    if events := occurrences.among(connection, documents):
        yield f"Ordered by the first of all their days, in any period: {counted(len(events), 'event')}."


def asked_periods(plan: Plan, matcher: Matcher, filters: Iterable[Condition]) -> list[Period]:
    """Return the periods in which a day passes all filters and required clauses; none if there are none."""
    each = [it.periods for it in filters if it.is_on_date and not it.negated]
    each += filter(None, [_periods_of(plan.root, matcher)])
    return reduce(_overlap, each) if each else []


def on_series(
    connection: apsw.Connection, plan: Plan, periods: Sequence[Period], matched: BitMap, outside: BitMap
) -> Iterator[str]:
    """Yield the notes on events with further days. Those `outside` would match but for their date."""
    if any(last[:4] > HORIZON[:4] for _, last in periods):
        endless = occurrences.within(connection, [(f"{HORIZON}~", "9999")]) & (matched | outside)
        if endless:
            yield (
                f"The days of a series are known up to {HORIZON}, and later ones are not found. "
                f"Going on after that: {counted(len(endless), 'event')}."
            )
    for leaf, term in plan.terms.items():
        if not periods and (events := occurrences.within(connection, term.periods)):
            yield (
                f"{leaf.text} was searched as text. A filter on `date` also finds the events that recur or "
                f"go on then: {len(events):,} in the index."
            )


def on_references(
    connection: apsw.Connection, periods: Sequence[Period], matched: BitMap, outside: BitMap
) -> Iterator[str]:
    """Yield the notes on references that state too little of their date to say if it lies in the periods."""
    every = matched | outside
    if not periods or "bibliography" not in doc_values.texts(connection, ["file_type"], every)[0].counted():
        return
    rows = connection.execute(_SQL["references_on_a_first"])
    doubtful = BitMap(document for document, day in rows if _is_partly_in(_stated_period(day), periods))
    for documents, verb in ((matched, "Matched"), (outside, "Left out")):
        if count := len(documents & doubtful):
            yield (
                f"A reference that states only a year or a month goes by its first day. {verb} by such a "
                f"day, perhaps wrongly: {counted(count, 'reference')}. A filter on `year` is certain."
            )


def _stated_period(day: str) -> Period:
    """Return the year or month for which its first day may stand."""
    year, month = int(day[:4]), int(day[5:7])
    return day, f"{day[:4]}-12-31" if month == 1 else f"{day[:8]}{monthrange(year, month)[1]}"


def _is_partly_in(period: Period, periods: Sequence[Period]) -> bool:
    shared = _overlap([period], list(periods))
    return bool(shared) and period not in shared


def _periods_of(node: Node, matcher: Matcher) -> list[Period]:
    if isinstance(node, FieldTest) and node.filter.field in DAY_FIELDS:
        condition = matcher.condition(node)
        return condition.periods if condition.is_on_date and not condition.negated else []
    if isinstance(node, Or):
        return [period for child in node.children for period in _periods_of(child, matcher)]
    if isinstance(node, Group):
        each = [periods for it in node.required + node.keywords if (periods := _periods_of(it, matcher))]
        return reduce(_overlap, each) if each else []
    return []


def _overlap(some: list[Period], others: list[Period]) -> list[Period]:
    both = ((max(one[0], other[0]), min(one[1], other[1])) for one in some for other in others)
    return [(first, last) for first, last in both if first <= last]


def _by_saving(connection: apsw.Connection, documents: BitMap, verb: str) -> Iterator[str]:
    """Count those that went by a day which is often that of a copy or a template."""
    counts = doc_values.texts(connection, ["date_source"], documents)[0].counted()
    for source, name in _SOURCES.items():
        if count := counts.get(source):
            yield f"With no date of their own, and {verb} by {name}: {counted(count, 'document')}."
