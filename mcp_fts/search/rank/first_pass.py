"""The first pass: every matching chunk is scored by the weights of its terms and by FTS5's `bm25()`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import apsw
import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.match.postings import ids, run_starts, side_by_side, span_of
from mcp_fts.search.rank.identity import identities
from mcp_fts.search.rank.score import SECONDARY, Scorer, idf
from mcp_fts.store.bitmaps import Ids, to_ids
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

BM25_CHUNKS = 600  # only the chunks whose terms weigh most get a bm25(), and those that tie with them
BM25_TIES = 2000  # at most, if every term is in half the chunks
HEADED_CHUNKS = 30  # of those, the ones with the best headings may be definitions
BM25_TERMS = 24
BM25_FORMS = 4  # colocated forms cost forms × rows
HEADING_WEIGHT = 0.5
NAME_WEIGHT = 1.0
PRESENCE = 0.5  # of a term's weight, for being there at all; bm25() adds how often and in how short a text

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class FirstPass:
    """A match in a document's name counts for its first chunk."""

    documents: Ids  # best first
    document_scores: Scores  # each that of its best chunk
    chunks: Ids  # in the order of their ids
    chunk_scores: Scores
    identities: dict[int, float]  # of the long documents that the query names

    def with_last(self, documents: BitMap) -> "FirstPass":
        """Return it with these documents after the others, so that those are rescored first."""
        if not documents:
            return self
        order = np.argsort(np.isin(self.documents, to_ids(documents)), kind="stable")
        return replace(self, documents=self.documents[order], document_scores=self.document_scores[order])

    def best_chunks(self, document: int, count: int, least: float = 0) -> list[int]:
        """Up to `count` chunks of a document that score at least `least`, best first."""
        own = span_of(self.chunks, document)
        chunks, scores = self.chunks[own].tolist(), self.chunk_scores[own].tolist()
        best = sorted(range(len(chunks)), key=scores.__getitem__, reverse=True)[:count]
        return [chunks[number] for number in best if scores[number] >= least]


def first_pass(connection: apsw.Connection, scorer: Scorer, documents: BitMap) -> FirstPass:
    chunks, scores = by_presence(scorer, documents)
    named, best_text = identities(connection, scorer, documents), scores.max(initial=0)
    for document, share in named.items():
        scores[span_of(chunks, document)] += share * best_text
    if len(chunks) and (expression := _expression(scorer)):
        wanted = _for_bm25(scorer, chunks, scores)
        ends = int(wanted[0]), int(wanted[-1])
        rows = connection.execute(_SQL["bm25"], (expression, apsw.carray(wanted.data), HEADING_WEIGHT, *ends))
        found = np.fromiter(rows, dtype=[("chunk", np.int64), ("bm25", np.float64), ("heading", np.float64)])
        scores[chunks.searchsorted(found["chunk"])] += found["bm25"]
        headed = found[np.argsort(-found["heading"], kind="stable")[:HEADED_CHUNKS]]
        for chunk, heading in connection.execute(
            _SQL["headings"], (id_array(headed["chunk"][headed["heading"] > 0].tolist()),)
        ):
            scores[chunks.searchsorted(chunk)] += scorer.definition(heading)
        secondary = ids(row[0] for row in connection.execute(_SQL["secondary"], (apsw.carray(wanted.data),)))
        scores[chunks.searchsorted(secondary)] *= SECONDARY
    starts = run_starts(chunks >> CHUNK_BITS)
    best = np.maximum.reduceat(scores, starts)
    order = np.argsort(-best, kind="stable")
    return FirstPass(chunks[starts[order]] >> CHUNK_BITS, best[order], chunks, scores, named)


def by_presence(scorer: Scorer, documents: BitMap) -> tuple[Ids, Scores]:
    """The chunks in the order of their ids, each with the weight of its terms and its document's name."""
    named, by_name = _names(scorer, documents)
    chunks, weights = [named << CHUNK_BITS], [np.zeros(len(named))]
    ids = to_ids(documents)
    for it in scorer.terms.values():
        own: slice | NDArray[np.bool_] = slice(None)
        if not it.postings.written <= documents:
            own = np.isin(it.postings.chunks >> CHUNK_BITS, ids, kind="table")
        chunks.append(it.postings.chunks[own])
        weights.append(np.take(it.weights, it.postings.tiers[own]))
    found, sums = _summed(chunks, weights)
    scores = PRESENCE * sums
    if len(named):
        place = named.searchsorted(found >> CHUNK_BITS).clip(max=len(named) - 1)
        scores += np.where(named[place] == found >> CHUNK_BITS, by_name[place], 0)
    return found, scores


def _names(scorer: Scorer, documents: BitMap) -> tuple[Ids, Scores]:
    """The weight of the terms in each document's name and other metadata."""
    named, weights = [to_ids(BitMap())], [np.zeros(0)]
    for term, it in scorer.terms.items():
        # The name of a large folder is in many paths, and says little.
        weight = NAME_WEIGHT * term.weight * idf(len(it.postings.named), scorer.index_size.documents)
        named.append(to_ids((it.postings.named | it.postings.collected) & documents))
        weights.append(np.full(len(named[-1]), min(weight, it.weights[Tier.EXACT])))
    return _summed(named, weights)


def _summed(ids: list[Ids], weights: list[Scores]) -> tuple[Ids, Scores]:
    """Each id once and in order, with the sum of its weights."""
    joined = np.concatenate(ids)
    order = np.argsort(joined, kind="stable")  # a merge, as each array is in order
    starts = run_starts(joined := joined[order])
    return joined[starts], np.add.reduceat(np.concatenate(weights)[order], starts)


def _for_bm25(scorer: Scorer, chunks: Ids, scores: Scores) -> Ids:
    last = -min(len(scores), BM25_CHUNKS)
    least = np.partition(scores, last)[last]
    wanted: NDArray[np.bool_] = scores >= least
    if all(_is_everywhere(scorer, term) for term in scorer.terms):
        wanted[np.flatnonzero(scores == least)[BM25_TIES:]] = False
    return chunks[wanted]


def _is_everywhere(scorer: Scorer, term: Term) -> bool:
    """`bm25()` gives no weight to a term in half the chunks."""
    return 2 * len(scorer.terms[term].postings.chunks) >= scorer.index_size.chunks


def _expression(scorer: Scorer) -> str:
    """The query for `bm25()`. Terms that it gives no weight are left out, if there are others."""
    terms = [term for term, it in scorer.terms.items() if len(it.postings.chunks) and not term.implied]
    terms = [term for term in terms if not _is_everywhere(scorer, term)] or terms
    terms.sort(key=lambda term: -scorer.terms[term].weights[Tier.EXACT])
    return " OR ".join(part for term in terms[:BM25_TERMS] for part in _phrases(term))


def _phrases(term: Term) -> Iterator[str]:
    if term.forms:
        # A common compound says more about the ranking than a rare inflection.
        commonest = sorted(
            term.forms, key=lambda word: -term.forms[word].documents / (1 + term.forms[word].tier)
        )
        yield phrase([commonest[:BM25_FORMS]])
    yield from (
        side_by_side(sequence)
        for sequence in term.sequences
        if sequence.tier < Tier.PART and not sequence.check
    )
