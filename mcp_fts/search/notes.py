"""What a result should say beside its hits: above all, what could not be searched."""

from collections.abc import Iterator
from pathlib import PurePath

import apsw

from mcp_fts.model.search import Mode
from mcp_fts.query.tree import Word
from mcp_fts.search.expand import Plan
from mcp_fts.search.filters import existing_values
from mcp_fts.search.match import Matcher, Matches
from mcp_fts.search.vocabulary import did_you_mean
from mcp_fts.store.queries import load

FEW_RESULTS = 3
_NAMED = 5  # words or files in one note; the rest are counted
_SQL = load("search")


def notes(connection: apsw.Connection, plan: Plan, matcher: Matcher, matches: Matches) -> Iterator[str]:
    yield from _absent_words(connection, plan, matcher)
    if matches.partial:
        yield "No document has all the words; these have some of them."
    if matches.excluded:
        yield f"The exclusion removed {_count(matches.excluded, 'document')}."
    if matches.unfiltered and not matches.counted:
        yield from _emptying_filters(connection, matches)
    if matches.partial or len(matches.counted) < FEW_RESULTS:
        yield from _unread(connection, plan, matcher, matches)


def near_note(mode: Mode, matches: Matches, by_words: Matches) -> Iterator[str]:
    """What the total and the facets count, where that is not what the words match."""
    near = len(matches.counted - by_words.counted)
    if mode == "semantic" and matches.counted:
        yield "The total and the facets count the documents that are near in meaning."
    elif near == len(matches.counted) > 0:
        yield "The words match no document. The total and the facets count those that are near in meaning."
    elif near:
        matched = _count(len(by_words.counted), "document")
        yield f"The total and the facets count {matched} by the words, and {near:,} more by meaning."


def _absent_words(connection: apsw.Connection, plan: Plan, matcher: Matcher) -> Iterator[str]:
    absent = {
        leaf.text: leaf
        for leaf, term in plan.terms.items()
        if term.weight and leaf not in plan.root.preferred and not matcher.postings(term).documents
    }
    for leaf in list(absent.values())[:_NAMED]:
        where = f"in no {leaf.field}" if leaf.field else "nowhere"
        misspelt = isinstance(leaf, Word) and not plan.terms[leaf].forms
        other = did_you_mean(connection, leaf.text) if misspelt else None
        shown = _shortened(leaf.text) if isinstance(leaf, Word) else f'"{_shortened(leaf.text)}"'
        yield f"{shown} occurs {where}." + (f" Did you mean {other}?" if other else "")
    if len(absent) > _NAMED:
        yield f"Neither do {_count(len(absent) - _NAMED, 'further word')}."


def _emptying_filters(connection: apsw.Connection, matches: Matches) -> Iterator[str]:
    found = _count(len(matches.unfiltered), "document")
    empty = [condition for condition, documents in matches.admitted if not documents]
    for condition in empty:
        values = existing_values(connection, condition.field, matches.unfiltered)
        named = f"{condition.field} ({condition.label})"
        yield f"The filter {named} admits none of the {found} found. {values}".strip()
    if not empty:
        each = ", ".join(f"{condition.field} admits {len(some)}" for condition, some in matches.admitted)
        yield f"No document passes all filters together: of the {found} found, {each}."


def _unread(connection: apsw.Connection, plan: Plan, matcher: Matcher, matches: Matches) -> Iterator[str]:
    gaps = {row[0]: row[1:] for row in connection.execute(_SQL["unread"])}
    candidates = set(gaps)
    for condition, _ in matches.admitted:
        if condition.field in ("file_path", "collection", "file_extension", "modified_date"):  # known unread
            candidates = matcher.admitted(condition, candidates)
    if not candidates or not plan.ranking:
        return
    # Those whose names have the query's words first, then the newest.
    named = [matcher.postings(term).named for term in plan.ranking]
    likeliest = sorted((d for d in gaps if d in candidates), key=lambda d: -sum(d in some for some in named))
    names = [
        f"{' > '.join(filter(None, (PurePath(path).name, member, part)))} ({reason})"
        for path, member, part, reason in (gaps[document] for document in likeliest[:_NAMED])
    ]
    others = f" and {len(candidates) - _NAMED} more" if len(candidates) > _NAMED else ""
    yield f"Could not be read, and might hold the answer: {', '.join(names)}{others}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else text[:80] + "…"
