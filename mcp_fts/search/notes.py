"""What a result should say beside its hits: above all, what could not be searched."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import apsw
from pyroaring import BitMap

from mcp_fts.model.filter_fields import FACET_FIELDS, PROPERTY
from mcp_fts.model.search import Correction, SearchRequest
from mcp_fts.query.filters import Condition
from mcp_fts.query.signs import TASK
from mcp_fts.query.tree import FieldTest, Group, Leaf, Phrase, Word
from mcp_fts.search import date_notes, unreachable
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.search.match.filters import existing_values, incomparable
from mcp_fts.search.paging import ResultPage
from mcp_fts.search.ranker import Ranker
from mcp_fts.search.suggest import did_you_mean
from mcp_fts.search.unfinished import unfinished
from mcp_fts.search.unread import FEW_RESULTS, unread
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.normalise import clean, visible
from mcp_fts.text.wording import counted, some

_NAMED = 5  # words or files in one note; the rest are counted
_CHUNKS_READ = 200
_SQL = load("search")


def corrections(connection: apsw.Connection, plan: Plan, matcher: Matcher) -> tuple[Correction, ...]:
    """Return the index's nearest word for each word that a note names as absent and that seems misspelt."""
    found = []
    for leaf in _absent(plan, matcher)[:_NAMED]:
        term = plan.terms[leaf]
        is_misspelt = isinstance(leaf, Word) and not (term.forms or term.shape)
        if is_misspelt and (other := did_you_mean(connection, leaf.text)):
            found.append(Correction(leaf.text, other))
    return tuple(found)


def about(
    connection: apsw.Connection,
    request: SearchRequest,
    ranker: Ranker,
    page: ResultPage,
    offered: Sequence[Correction],
) -> list[str]:
    matches = ranker.matches
    plan, full = ranker.plan, 0 if matches.partial else len(matches.counted)
    unseen = unreachable.in_scope(connection, plan, ranker.matcher, matches.filters)
    on_unseen = unreachable.notes(unseen, with_reasons=full < FEW_RESULTS or not plan.ranking)
    if not ranker.scorer.index_size.documents:
        return [*on_unseen] if unfinished(connection) else ["The index is empty.", *on_unseen]
    shown = [it.document for it in page.counted.documents]
    notes = [
        *ranker.lacking,
        *on_unseen,
        *on_matches(connection, request.query, plan, ranker.matcher, matches, offered, is_whole=not unseen),
        *(date_notes.on_order(connection, matches.counted) if request.sort_by == "date" else ()),
        *(unread(connection, plan, ranker.matcher, matches.filters, shown, full) if plan.ranking else ()),
        *ranker.notes(),
    ]
    if named := len(page.partial.documents):
        others = counted(len(matches.fillers), "more document")
        have = "has" if len(matches.fillers) == 1 else "have"
        last = "the last hit" if named == 1 else f"the last {named} hits"
        notes.append(f"Not counted: {others} {have} only some of the words; see {last}.")
    elif matches.counted and not page.counted.documents:
        notes.append(f"Page {request.page} is past the last.")
    return notes


def on_matches(
    connection: apsw.Connection,
    query: str,
    plan: Plan,
    matcher: Matcher,
    matches: Matches,
    offered: Sequence[Correction],
    *,
    is_whole: bool,
) -> Iterator[str]:
    """Yield the notes on what matched. `is_whole` says that no folder in question is out of reach."""
    if _absent(plan, matcher):
        nowhere = "nowhere" if is_whole and not unfinished(connection) else "in no indexed document"
        yield from _absent_words(plan, matcher, offered, nowhere)
    yield from _otherwise_written(plan, matcher)
    if matches.partial:
        yield "No document has all the words; these have some of them."
    if matches.excluded:
        yield f"The exclusion removed {counted(matches.excluded, 'document')}."
    tests = [node for node in plan.root.required if isinstance(node, FieldTest)]
    clauses = [matcher.condition(test) for test in tests]
    yield from _namesakes([*clauses, *matches.filters], matcher)
    rest = replace(plan.root, required=tuple(node for node in plan.root.required if node not in tests))
    yield from _incomparable(connection, [*clauses, *matches.filters], rest, plan, matcher)
    if matches.unfiltered and not matches.counted:
        yield from _emptying(connection, "filter", matches.unfiltered, matches.filtered)
    elif tests and not matches.unfiltered and (found := matcher.documents(rest, strict=False)):
        filtered = [(clause, matcher.filtered(clause, found)) for clause in clauses]
        yield from _emptying(connection, "clause", found, filtered)
    yield from date_notes.on_filters(connection, plan, matcher, matches)
    # `IF NOT EXISTS` and `java -Xmx1g` are valid syntax, and exclude the very documents that have them.
    if (matches.excluded or tests) and _occurs(connection, query, matcher, outside=matches.unfiltered):
        yield "The query was read as syntax, but also occurs as text. To find that, put all of it in quotes."
    else:
        yield from _clauses_as_text(connection, tests, matcher)


def _absent(plan: Plan, matcher: Matcher) -> list[Leaf]:
    """Return the query's terms that no document has, each once."""
    absent = {
        leaf.text: leaf
        for leaf, term in plan.terms.items()
        if term.weight and leaf not in plan.root.preferred and not matcher.postings(term)
    }
    return list(absent.values())


def _absent_words(plan: Plan, matcher: Matcher, offered: Sequence[Correction], nowhere: str) -> Iterator[str]:
    absent = _absent(plan, matcher)
    for leaf in absent[:_NAMED]:
        term = plan.terms[leaf]
        where = f"in no {leaf.field}" if leaf.field else nowhere
        if term.signs:
            where = f"in the text of none of the {counted(len(matcher.scanned or ()), 'document')} scanned"
        elif term.shape:
            where += " in this form"
        other = next((it.suggestion for it in offered if it.word == leaf.text), None)
        shown = _shortened(leaf.text) if isinstance(leaf, Word) else f'"{_shortened(leaf.text)}"'
        if isinstance(leaf, Phrase) and leaf.slop:
            shown += f"~{leaf.slop}"
        halves = " and ".join(half.text for half in term.halves if matcher.by_halves(term))
        advice = f" Did you mean {other}?" * bool(other) + f" Matched by its parts: {halves}." * bool(halves)
        yield f"{shown} occurs {where}.{advice}"
    if len(absent) > _NAMED:
        yield f"Neither do {counted(len(absent) - _NAMED, 'further word')}."


def _otherwise_written(plan: Plan, matcher: Matcher) -> Iterator[str]:
    """Yield a note on each quotation, and each absent term, whose signs or capitals keep documents out."""
    for leaf, term in plan.terms.items():
        is_narrowed = term.shape and term.weight and not (term.signs or TASK.match(leaf.text))
        is_absent = is_narrowed and not (plan.prose or matcher.postings(term))
        if is_narrowed and (isinstance(leaf, Phrase) or is_absent):
            others = matcher.postings(replace(term, shape=None)).documents - matcher.postings(term).documents
            if others:
                yield (
                    f'The words of "{_shortened(leaf.text)}" stand with other signs or capitals in '
                    f"{counted(len(others), 'further document')} of the index."
                )


def _namesakes(conditions: list[Condition], matcher: Matcher) -> Iterator[str]:
    """Yield a note on each built-in facet in use that some notes have as a property of their own."""
    for field in dict.fromkeys(it.field for it in conditions if not it.custom):
        if field in FACET_FIELDS and field != "author" and PROPERTY + field in matcher.custom_fields:
            yield f"{field} is the built-in field. The {field} that notes state is {PROPERTY}{field}."


def _incomparable(
    connection: apsw.Connection, conditions: list[Condition], rest: Group, plan: Plan, matcher: Matcher
) -> Iterator[str]:
    """Yield a note on each range that leaves out matches of the `rest` only for the kind of their value."""
    for condition in conditions:
        if not (condition.custom and condition.bounds):
            continue
        among = matcher.documents(rest, strict=not plan.by_relevance)
        documents, values = incomparable(connection, condition, among - matcher.filtered(condition, among))
        if documents:
            yield (
                f"Left out: {counted(len(documents), 'document')} whose {condition.field} cannot be compared "
                f"with the range ({some([_shortened(it) for it in values], 3)})."
            )


def _emptying(
    connection: apsw.Connection, kind: str, found: BitMap, filtered: list[tuple[Condition, BitMap]]
) -> Iterator[str]:
    total = counted(len(found), "document")
    empty = [condition for condition, documents in filtered if not documents]
    for condition in empty:
        values = existing_values(connection, condition, found)
        named = f"{condition.field} ({condition.label})"
        yield f"The {kind} {named} matches none of the {total} found. {values}".strip()
    if not (empty or BitMap.intersection(*(documents for _, documents in filtered))):
        each = ", ".join(f"{condition.field} matches {len(documents)}" for condition, documents in filtered)
        yield f"No document passes all {kind}s together: of the {total} found, {each}."


def _clauses_as_text(connection: apsw.Connection, tests: list[FieldTest], matcher: Matcher) -> Iterator[str]:
    """Yield a note on each clause that other documents have as text: a log's `status:404` is no property."""
    stated = (it for it in tests if it.filter.value and PROPERTY + it.filter.field in matcher.custom_fields)
    for test in islice((it for it in stated if matcher.condition(it).custom), _NAMED):
        typed = f"{test.filter.field}:{test.filter.value}"
        if _occurs(connection, typed, matcher, outside=matcher.documents(test, strict=True)):
            yield (
                f"{_shortened(typed)} was read as a field. "
                "Put it in quotes to find the documents that have it as text."
            )


def _occurs(connection: apsw.Connection, text: str, matcher: Matcher, *, outside: BitMap) -> bool:
    """Whether a document other than these has the text with its signs."""
    typed = " ".join(clean(text).lower().split())
    if not (pieces := matcher.quoted(typed)):
        return False
    literal = BitMap.intersection(*(piece.documents for piece in pieces)) - outside
    if len(pieces) > 1:
        return bool(literal)
    # So few words may stand side by side without their signs.
    chunks = islice((chunk for it in literal for chunk in pieces[0].chunks_of(it)), _CHUNKS_READ)
    rows = list(connection.execute(_SQL["chunks"], (id_array(chunks),)))
    return any(typed in " ".join(visible(stored).lower().split()) for _, stored, *_ in rows)


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else text[:80] + "…"
