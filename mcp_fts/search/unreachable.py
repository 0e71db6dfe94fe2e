"""The note on the folders that are offline or denied, and could hold a query's answer."""

from collections.abc import Iterator, Sequence

import apsw

from mcp_fts.catalog.collections import split_version
from mcp_fts.model.crawl import Unreachable
from mcp_fts.query.filters import Condition
from mcp_fts.query.tree import FieldTest
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.match.boolean import Matcher
from mcp_fts.search.match.filters import may_pass_below
from mcp_fts.store.tables import folders
from mcp_fts.text.folding import fold
from mcp_fts.text.wording import counted, day

_NAMED = 3


def in_scope(
    connection: apsw.Connection, plan: Plan, matcher: Matcher, filters: Sequence[Condition]
) -> list[Unreachable]:
    """Return the places out of reach that no filter or clause on a path or collection rules out."""
    if not (places := folders.unreachable(connection)):
        return []
    clauses = [matcher.condition(node) for node in plan.root.required if isinstance(node, FieldTest)]
    return [place for place in places if all(_may_pass(place, each) for each in (*filters, *clauses))]


def notes(places: Sequence[Unreachable], *, with_reasons: bool = True) -> Iterator[str]:
    """Yield a note for each of the first places. The reasons are long, as they say what would help."""
    for place in places[:_NAMED]:
        lacking = "What is new or changed in it" if place.is_indexed else "It"
        reason = f" {place.reason}" if with_reasons else ""
        yield (
            f"{place.path} has been offline or denied since {day(place.since)}. "
            f"{lacking} was not searched or counted.{reason}"
        )
    if len(places) > _NAMED:
        yield f"So it is with {counted(len(places) - _NAMED, 'further place')}, which the unread list names."


def _may_pass(place: Unreachable, condition: Condition) -> bool:
    if condition.custom or not condition.values:
        return True
    if condition.field == "file_path":
        return may_pass_below(place.path, condition)
    if condition.field != "collection" or not place.collection or any("*" in it for it in condition.values):
        return True
    if condition.negated:
        return fold(place.collection) not in condition.values
    return any(fold(place.collection) in (value, split_version(value)[0]) for value in condition.values)
