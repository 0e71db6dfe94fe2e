"""The first, rough ranking: of all matching chunks, by the worth of their terms and by `bm25()`."""

from collections import defaultdict
from collections.abc import Iterator

import apsw

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.search.postings import side_by_side
from mcp_fts.search.score import Scorer, idf
from mcp_fts.search.terms import Term, Tier
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

BM25_CHUNKS = 1500  # only the chunks whose terms are worth most get a bm25(), and those that tie with them
BM25_TERMS = 24
BM25_FORMS = 6  # colocated forms cost forms × rows
HEADING_WEIGHT = 0.5
NAME_WEIGHT = 1.0
PRESENCE = 0.5  # of a term's worth, for being there at all; bm25() adds how often and in how short a text


def shortlist(connection: apsw.Connection, scorer: Scorer, documents: set[int]) -> dict[int, float]:
    """The documents' matching chunks and their rough scores, best first.

    A document that matches by its name stands here with its first chunk.
    """
    scores: dict[int, float] = defaultdict(float)
    names: dict[int, float] = defaultdict(float)
    for it in scorer.terms.values():
        all_wanted = it.postings.documents <= documents
        for tier, chunks in it.postings.chunks.items():
            worth = PRESENCE * it.worth[tier]
            for chunk in chunks if all_wanted else [c for c in chunks if c >> CHUNK_BITS in documents]:
                scores[chunk] += worth
    for term, it in scorer.terms.items():
        # The name of a large folder is in many paths, and says little.
        worth = NAME_WEIGHT * term.weight * idf(len(it.postings.named), scorer.collection.documents)
        for document in it.postings.named & documents:
            names[document] += min(worth, it.worth[Tier.EXACT])
    if names:
        for document in names:
            scores[document << CHUNK_BITS] += 0
        for chunk in [chunk for chunk in scores if chunk >> CHUNK_BITS in names]:
            scores[chunk] += names[chunk >> CHUNK_BITS]

    if scores and (expression := _expression(scorer)):
        least = sorted(scores.values())[-min(len(scores), BM25_CHUNKS)]
        best = id_array([chunk for chunk, score in scores.items() if score >= least])
        for chunk, bm25 in connection.execute(_SQL["bm25"], (expression, best, HEADING_WEIGHT)):
            scores[chunk] += bm25
    return {chunk: scores[chunk] for chunk in sorted(sorted(scores), key=scores.__getitem__, reverse=True)}


def _expression(scorer: Scorer) -> str:
    """The query for `bm25()`. It gives no weight to a term in half the chunks, so such terms are left out."""
    holding = {term: sum(map(len, it.postings.chunks.values())) for term, it in scorer.terms.items()}
    terms = [term for term, count in holding.items() if count and not term.implied]
    terms = [term for term in terms if 2 * holding[term] < scorer.collection.chunks] or terms
    terms.sort(key=lambda term: -scorer.terms[term].worth[Tier.EXACT])
    return " OR ".join(part for term in terms[:BM25_TERMS] for part in _phrases(term))


def _phrases(term: Term) -> Iterator[str]:
    if term.forms:
        # A common compound says more about the ranking than a rare inflection.
        commonest = sorted(
            term.forms, key=lambda word: -term.forms[word].documents / (1 + term.forms[word].tier)
        )
        yield phrase([commonest[:BM25_FORMS]])
    yield from (side_by_side(sequence) for sequence in term.sequences if sequence.tier < Tier.PART)
