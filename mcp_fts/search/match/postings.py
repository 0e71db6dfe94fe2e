"""The chunks and documents in which one term occurs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import apsw
import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.model.filter_fields import MAIL_FIELDS, TAG
from mcp_fts.model.search import Filter
from mcp_fts.query.filters import conditions
from mcp_fts.search.expand.terms import Sequence, Term, Tier
from mcp_fts.search.match import scan
from mcp_fts.search.match.filters import filtered
from mcp_fts.search.match.positions import Locator
from mcp_fts.store.bitmaps import Ids, parse_ids, to_bitmap
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import load
from mcp_fts.text.tokens import tokens

_SQL = load("search")
_CONTENT_COLUMNS = {"content": "text", "heading": "heading"}
_FORMS_AT_ONCE = 24  # FTS5 looks at every branch of an OR for each row
_RARE = 5  # documents. Most compounds of a word are in no more
_TIER_BITS = 2


@dataclass(frozen=True)
class Postings:
    chunks: Ids  # in order
    tiers: NDArray[np.uint8]  # of each chunk's closest match
    named: BitMap  # the documents that have it in their name or other metadata
    written: BitMap  # those, and the chunks' documents
    documents: BitMap  # those, and `collected`
    collected: BitMap  # the documents of a collection that it names. That alone is no partial match

    def __len__(self) -> int:
        return len(self.written) or len(self.collected)

    def __contains__(self, document: int) -> bool:
        return document in self.documents

    def chunks_of(self, document: int, most: int | None = None) -> list[int]:
        """One document's chunks, in order."""
        return list(self.chunks[span_of(self.chunks, document)][:most].tolist())

    def within(self, document: int) -> "Postings":
        own, only = span_of(self.chunks, document), BitMap([document])
        sets = (self.named, self.written, self.documents, self.collected)
        return Postings(self.chunks[own], self.tiers[own], *(only & each for each in sets))

    def counts(self, documents: Ids) -> list[int]:
        """How many chunks each of these documents has."""
        starts, ends = (self.chunks.searchsorted(some << CHUNK_BITS) for some in (documents, documents + 1))
        return list((ends - starts).tolist())


def postings(connection: apsw.Connection, term: Term, scanned: BitMap) -> Postings:
    """Return where a term occurs. One without a word is only looked for in the `scanned` documents."""
    by_tier = [ids(())] * len(Tier)
    named = ids(())
    if term.signs:
        by_tier[Tier.EXACT] = ids(scan.chunks(connection, term, scanned))
    elif term.field is None or term.field in _CONTENT_COLUMNS:
        column = _CONTENT_COLUMNS.get(term.field or "")
        by_tier = [_rows(connection, "content", column, term, (tier,)) for tier in Tier]
    if term.field not in _CONTENT_COLUMNS:
        table = "correspondents" if term.field in MAIL_FIELDS else "metadata"
        named = _rows(connection, table, term.field, term, tuple(Tier))
    if term.tag:
        named = union([named, _tagged(connection, term.tag)])
    # With the tier in the lowest bits, one sort puts each chunk's closest match first.
    marked = np.concatenate([rows << _TIER_BITS | tier for tier, rows in enumerate(by_tier)])
    marked.sort(kind="stable")
    closest = marked[run_starts(marked >> _TIER_BITS)]
    documents = closest >> (_TIER_BITS + CHUNK_BITS)
    tiers = (closest & (1 << _TIER_BITS) - 1).astype(np.uint8)
    members = (connection.execute(_SQL["collection_members"], (name,)).get for name in term.collections)
    collected, in_name = to_bitmap(parse_ids(",".join(members))), to_bitmap(named)
    written = to_bitmap(documents[run_starts(documents)]) | in_name
    return Postings(closest >> _TIER_BITS, tiers, in_name, written, written | collected, collected)


def in_metadata(connection: apsw.Connection, term: Term, columns: str) -> BitMap:
    """Return the documents that have the term in these columns of `metadata`."""
    return to_bitmap(_rows(connection, "metadata", columns, term, tuple(Tier)))


def union(arrays: list[Ids]) -> Ids:
    """In order."""
    joined = np.concatenate([ids(()), *arrays])
    joined.sort(kind="stable")  # a merge, where each is in order
    return joined[run_starts(joined)]


def ids(numbers: Iterable[int]) -> Ids:
    """In order."""
    return np.sort(np.fromiter(numbers, np.int64))


def run_starts(ordered: Ids) -> NDArray[np.intp]:
    """Where each run of equal numbers starts."""
    changes = np.ones(len(ordered), bool)
    changes[1:] = ordered[1:] != ordered[:-1]
    return changes.nonzero()[0]


def span_of(chunks: Ids, document: int) -> slice:
    """Where a document's chunks stand among these, which are in order."""
    return slice(*chunks.searchsorted((document << CHUNK_BITS, (document + 1) << CHUNK_BITS)).tolist())


def side_by_side(sequence: Sequence) -> str:
    return phrase([list(slot) for slot in sequence.slots])


def _tagged(connection: apsw.Connection, tag: str) -> Ids:
    [condition] = conditions([Filter(TAG, value=tag)], [TAG])
    return ids(filtered(connection, condition, None))


def _rows(
    connection: apsw.Connection, table: str, column: str | None, term: Term, tiers: tuple[Tier, ...]
) -> Ids:
    """In no order, and a row may come more than once."""
    rows: list[str] = []
    for expression, sequence in _expressions(term, tiers):
        scoped = (f"{column}:({expression})" if column else expression,)
        if verify := _verifier(term, sequence):
            for row, *texts in connection.execute(_SQL[f"{table}_texts"], scoped):
                if any(verify(text) for text in texts if text):
                    rows.append(str(row))
        elif found := connection.execute(_SQL[f"{table}_matches"], scoped).get:
            rows.append(found)
    return parse_ids(",".join(rows))


def _verifier(term: Term, sequence: Sequence | None) -> Callable[[str], object] | None:
    """What tells whether a text that FTS5 has found really matches. None if it always does."""
    if sequence and (check := sequence.check):
        return lambda text: next(iter(check(text)), None) is not None
    if term.shape:
        return term.shape.search
    # To NEAR, one word may stand for two: "Baden Baden" would match every Baden.
    slots = sequence.slots if sequence and sequence.slop else ()
    if sequence and len(set().union(*slots)) < sum(map(len, slots)):
        locator = Locator([replace(term, forms={}, sequences=(sequence,))])
        return lambda text: locator.find(tokens(text), text)
    return None


def _expressions(term: Term, tiers: tuple[Tier, ...]) -> Iterator[tuple[str, Sequence | None]]:
    """FTS5 queries for the term's matches of these tiers, each with the sequence that it is for."""
    frequencies = {word: form.documents for word, form in term.forms.items() if form.tier in tiers}
    words = sorted(frequencies, key=frequencies.__getitem__)
    for start in range(0, len(words), _FORMS_AT_ONCE):
        some = words[start : start + _FORMS_AT_ONCE]
        # An OR costs a call of the tokenizer for each form, and colocated forms cost forms × rows.
        yield phrase([some]) if frequencies[some[-1]] <= _RARE else '"' + '" OR "'.join(some) + '"', None
    for sequence in term.sequences:
        if sequence.tier in tiers and not (sequence.slop and Tier.PART in tiers):
            yield side_by_side(sequence), replace(sequence, slop=0)
        if sequence.slop and Tier.PART in tiers:
            slots = sequence.slots
            near = (
                f"NEAR({' '.join(phrase([list(slot)]) for slot in slots)}, {len(slots) - 2 + sequence.slop})"
            )
            yield near, sequence
