"""Scores, each a sum of named parts. `docs/ranking.md` says what each part adds."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise

from mcp_fts.search.locate import Locator, Occurrence
from mcp_fts.search.postings import Postings
from mcp_fts.search.terms import Term, Tier
from mcp_fts.text.tokens import tokens

Parts = dict[str, float]

K1 = 1.2  # BM25: how soon repeating a word stops counting
B = 0.75  # BM25: how much a long text is held against it
PADDING = 30  # words added to each length: of two short notes, the shorter is no better

# A match earns the share of its own tier and of each looser one, so that a closer form always earns more.
TIER_PARTS = ("exact form", "lemma", "stem", "words")
KEYWORD_SHARES = (0.2, 0.2, 0.15, 0.45)  # a few keywords were chosen with care
PROSE_SHARES = (0.05, 0.1, 0.25, 0.6)  # the forms in a sentence are its grammar's

NEARNESS = 0.3
HEADING = 0.2
COVERAGE = 0.1
SECOND_CHUNK = 0.1
DOCUMENT = 0.2
# In the order of the `metadata` table's columns; the first two are the score's "title".
METADATA_WEIGHTS = {
    "file_name": 0.6,
    "title": 0.3,
    "author": 0.3,
    "subject": 0.2,
    "keywords": 0.3,
    "path": 0.1,
}


@dataclass(frozen=True)
class Collection:
    documents: int
    chunks: int
    words: int


@dataclass(frozen=True)
class Weighted:
    """A term, with what it is worth in this index."""

    postings: Postings
    by_tier: tuple[float, ...]  # its weight × the tier's share × the IDF of that tier and the closer ones
    worth: tuple[float, ...]  # of a match of each tier: the sum of `by_tier` from there on


@dataclass(frozen=True)
class ScoredChunk:
    id: int
    score: float
    parts: Parts
    terms: frozenset[Term]  # those in its own text


def idf(holding: int, total: int) -> float:
    """Lucene's variant, which stays above zero: FTS5's own is next to nothing in a small index."""
    return math.log(1 + (max(total - holding, 0) + 0.5) / (holding + 0.5))


def saturate(count: float, relative_length: float) -> float:
    return count * (K1 + 1) / (count + K1 * (1 - B + B * relative_length))


class Scorer:
    def __init__(self, postings: dict[Term, Postings], collection: Collection, *, prose: bool) -> None:
        self.collection = collection
        self._shares = PROSE_SHARES if prose else KEYWORD_SHARES
        self.terms = {term: self._weigh(term, found) for term, found in postings.items() if found.documents}
        self.typed = [term for term in postings if not term.implied]
        self._mean_chunk = collection.words / max(collection.chunks, 1) + PADDING
        self._mean_document = collection.words / max(collection.documents, 1) + PADDING
        self._locators = {
            field: Locator(term for term in self.terms if term.field in (None, field))
            for field in {None, *(term.field for term in self.terms)}
        }
        self._headings: dict[str, float] = {}

    def locator(self, field: str) -> Locator:
        return self._locators.get(field) or self._locators[None]

    def chunk(self, chunk_id: int, text: str, length: int, heading: str, language: str | None) -> ScoredChunk:
        words = tokens(text)
        own = len(words) - len(tokens(text[length:]))
        # A match in the overlap belongs to the next chunk.
        found = [o for o in self.locator("content").find(words, text, language) if o.positions[0] < own]
        relative_length = (own + PADDING) / self._mean_chunk
        parts = self._frequency(found, relative_length)
        parts["nearness"] = NEARNESS * self._nearness(found, relative_length)
        if heading not in self._headings:
            self._headings[heading] = HEADING * self._presence("heading", heading)
        parts["heading"] = self._headings[heading]
        return ScoredChunk(chunk_id, sum(parts.values()), parts, frozenset(o.term for o in found))

    def document(
        self, document: int, chunks: list[ScoredChunk], word_count: int, metadata: list[str]
    ) -> Parts:
        """`chunks` are its best, in order; `metadata` is its row of that table."""
        parts = dict(chunks[0].parts) if chunks else {}
        if len(chunks) > 1:
            parts["further passages"] = SECOND_CHUNK * chunks[1].score
        held = [it for it in self.terms.values() if document in it.postings.documents]
        relative_length = (word_count + PADDING) / self._mean_document
        parts["whole document"] = DOCUMENT * sum(
            it.worth[Tier.EXACT] * saturate(len(it.postings.chunks_of(document)), relative_length)
            for it in held
        )
        if len(self.terms) > 1:
            parts["coverage"] = COVERAGE * sum(it.worth[Tier.EXACT] for it in held)
        if any(document in it.postings.named for it in held):
            fields = zip(METADATA_WEIGHTS.items(), metadata, strict=True)
            scores = [weight * self._presence(field, text) for (field, weight), text in fields]
            parts["title"], parts["metadata"] = max(scores[:2]), sum(scores[2:])
        return parts

    def _weigh(self, term: Term, found: Postings) -> Weighted:
        holding = list(accumulate(len(found.chunks.get(tier, ())) for tier in Tier))
        loosest = holding[-1] or len(found.named)
        by_tier = [
            term.weight
            * share
            * idf(count or loosest, max(self.collection.chunks, self.collection.documents))
            for share, count in zip(self._shares, holding, strict=True)
        ]
        return Weighted(found, tuple(by_tier), tuple(sum(by_tier[tier:]) for tier in Tier))

    def _frequency(self, found: list[Occurrence], relative_length: float) -> Parts:
        """BM25, once for each tier over the matches that are at least that close."""
        counts: dict[Term, list[int]] = defaultdict(lambda: [0] * len(Tier))
        for occurrence in found:
            counts[occurrence.term][occurrence.tier] += 1
        scores = [0.0] * len(Tier)
        for term, by_tier in counts.items():
            weights = self.terms[term].by_tier
            for tier, count in enumerate(accumulate(by_tier)):
                if count:
                    scores[tier] += weights[tier] * saturate(count, relative_length)
        return dict(zip(reversed(TIER_PARTS), reversed(scores), strict=True))

    def _nearness(self, found: list[Occurrence], relative_length: float) -> float:
        """Neighbouring matches of different terms, by the inverse square of their distance."""
        closeness: dict[tuple[Term, Term], float] = defaultdict(float)
        for first, second in pairwise(found):
            if first.term is not second.term and (distance := second.positions[0] - first.positions[-1]) > 0:
                closeness[first.term, second.term] += 1 / distance**2
        return sum(
            min(self.terms[term].worth[Tier.LEMMA] for term in pair) * saturate(close, relative_length)
            for pair, close in closeness.items()
        )

    def _presence(self, field: str, text: str | None) -> float:
        """The worth of the terms in a short text, each once, at its closest."""
        worth: dict[Term, float] = {}
        for _, term, tier in self.locator(field).find(tokens(text), text) if text else ():
            worth[term] = max(worth.get(term, 0), self.terms[term].worth[tier])
        return sum(worth.values())
