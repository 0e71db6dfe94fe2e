"""The chunks and documents in which one term occurs."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import apsw

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.locate import Locator
from mcp_fts.search.terms import Sequence, Term, Tier
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import load
from mcp_fts.text.tokens import tokens

_SQL = load("search")
_CONTENT_COLUMNS = {"content": "text", "heading": "heading"}
_FORMS_AT_ONCE = 24  # FTS5 looks at every branch of an OR for each row


@dataclass(frozen=True)
class Postings:
    chunks: dict[Tier, set[int]]  # for each tier that it has, the chunks where that is its closest match
    named: set[int]  # the documents that have it in their name or other metadata
    documents: set[int]  # those, and the chunks' documents

    def chunks_of(self, document: int) -> list[int]:
        """One document's chunks, in order."""
        ordered = self._ordered
        start = bisect_left(ordered, document << CHUNK_BITS)
        return ordered[start : bisect_left(ordered, (document + 1) << CHUNK_BITS, start)]

    @cached_property
    def _ordered(self) -> list[int]:
        return sorted(chain.from_iterable(self.chunks.values()))


def postings(connection: apsw.Connection, term: Term) -> Postings:
    chunks: dict[Tier, set[int]] = {}
    seen: set[int] = set()
    named: set[int] = set()
    if term.field is None or term.field in _CONTENT_COLUMNS:
        column = _CONTENT_COLUMNS.get(term.field or "")
        for tier in Tier:
            if found := _rows(connection, "content", column, term, (tier,)) - seen:
                chunks[tier] = found
                seen |= found
    if term.field not in _CONTENT_COLUMNS:
        named = _rows(connection, "metadata", term.field, term, tuple(Tier))
    return Postings(chunks, named, {chunk >> CHUNK_BITS for chunk in seen} | named)


def side_by_side(sequence: Sequence) -> str:
    return phrase([list(slot) for slot in sequence.slots])


def _rows(
    connection: apsw.Connection, table: str, column: str | None, term: Term, tiers: tuple[Tier, ...]
) -> set[int]:
    rows: set[int] = set()
    for expression, to_verify in _expressions(term, tiers):
        scoped = (f"{column}:({expression})" if column else expression,)
        if to_verify:
            locator = Locator([Term(term.text, None, {}, (to_verify,))])
            for row, *texts in connection.execute(_SQL[f"{table}_texts"], scoped):
                if any(locator.find(tokens(text), text) for text in texts if text):
                    rows.add(row)
        else:
            rows.update(json.loads(connection.execute(_SQL[f"{table}_matches"], scoped).get))
    return rows


def _expressions(term: Term, tiers: tuple[Tier, ...]) -> Iterator[tuple[str, Sequence | None]]:
    """FTS5 queries for the term's matches of these tiers, each with the sequence to verify, if any."""
    # A plain OR is complete and cheap, where colocated forms would cost forms × rows.
    words = sorted(
        (word for word, form in term.forms.items() if form.tier in tiers),
        key=lambda w: term.forms[w].documents,
    )
    for start in range(0, len(words), _FORMS_AT_ONCE):
        yield '"' + '" OR "'.join(words[start : start + _FORMS_AT_ONCE]) + '"', None
    for sequence in term.sequences:
        if sequence.tier in tiers and not (sequence.slop and Tier.PART in tiers):
            yield side_by_side(sequence), None
        if sequence.slop and Tier.PART in tiers:
            slots = sequence.slots
            near = (
                f"NEAR({' '.join(phrase([list(slot)]) for slot in slots)}, {len(slots) - 2 + sequence.slop})"
            )
            # To NEAR, one word may stand for two: "Baden Baden" would match every Baden.
            repeats = len(set().union(*slots)) < sum(map(len, slots))
            yield near, sequence if repeats else None
