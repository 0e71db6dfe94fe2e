"""The first pass: every matching chunk is scored by the weights of its terms and by FTS5's `bm25()`."""

from collections.abc import Iterator
from dataclasses import dataclass

import apsw
import numpy as np
from numpy.typing import NDArray

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.match.postings import Ids, ids, run_starts, side_by_side, span_of, union
from mcp_fts.search.rank.score import SECONDARY, Scorer, idf
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

BM25_CHUNKS = 600  # only the chunks whose terms weigh most get a bm25(), and those that tie with them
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

    def best_chunks(self, document: int, count: int, least: float = 0) -> list[int]:
        """Up to `count` chunks of a document that score at least `least`, best first."""
        own = span_of(self.chunks, document)
        chunks, scores = self.chunks[own].tolist(), self.chunk_scores[own].tolist()
        best = sorted(range(len(chunks)), key=scores.__getitem__, reverse=True)[:count]
        return [chunks[number] for number in best if scores[number] >= least]


def first_pass(connection: apsw.Connection, scorer: Scorer, documents: set[int]) -> FirstPass:
    chunks, scores = _presence(scorer, documents, _names(scorer, documents))
    if len(chunks) and (expression := _expression(scorer)):
        last = -min(len(scores), BM25_CHUNKS)
        wanted = chunks[scores >= np.partition(scores, last)[last]]
        rows = connection.execute(_SQL["bm25"], (expression, apsw.carray(wanted.data), HEADING_WEIGHT))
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
    return FirstPass(chunks[starts[order]] >> CHUNK_BITS, best[order], chunks, scores)


def _names(scorer: Scorer, documents: set[int]) -> dict[int, float]:
    """The weight of the terms in each document's name and other metadata."""
    names: dict[int, float] = {}
    for term, it in scorer.terms.items():
        # The name of a large folder is in many paths, and says little.
        weight = NAME_WEIGHT * term.weight * idf(len(it.postings.named), scorer.index_size.documents)
        weight = min(weight, it.weights[Tier.EXACT])
        for document in (it.postings.named | it.postings.collected) & documents:
            names[document] = names.get(document, 0) + weight
    return names


def _presence(scorer: Scorer, documents: set[int], names: dict[int, float]) -> tuple[Ids, Scores]:
    """The chunks in the order of their ids, each with the weight of its terms and its document's name."""
    named = ids(names)
    chunks = np.concatenate([named << CHUNK_BITS, *(it.postings.chunks for it in scorer.terms.values())])
    weights = np.concatenate(
        [np.zeros(len(named)), *(np.take(it.weights, it.postings.tiers) for it in scorer.terms.values())]
    )
    if not documents.issuperset(union([it.postings.document_ids for it in scorer.terms.values()]).tolist()):
        wanted = np.isin(chunks >> CHUNK_BITS, ids(documents), kind="table")
        chunks, weights = chunks[wanted], weights[wanted]
    order = np.argsort(chunks, kind="stable")  # a merge, as each term's chunks are in order
    starts = run_starts(chunks := chunks[order])
    chunks, scores = chunks[starts], PRESENCE * np.add.reduceat(weights[order], starts)
    if names:
        place = named.searchsorted(chunks >> CHUNK_BITS).clip(max=len(named) - 1)
        by_name = np.array([names[document] for document in named.tolist()])
        scores += np.where(named[place] == chunks >> CHUNK_BITS, by_name[place], 0)
    return chunks, scores


def _expression(scorer: Scorer) -> str:
    """The query for `bm25()`. It gives no weight to a term in half the chunks, so such terms are left out."""
    doc_freq = {term: len(it.postings.chunks) for term, it in scorer.terms.items()}
    terms = [term for term, count in doc_freq.items() if count and not term.implied]
    terms = [term for term in terms if 2 * doc_freq[term] < scorer.index_size.chunks] or terms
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
