"""Scores, each a sum of named parts. `docs/ranking.md` says what each part adds."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mcp_fts.model.documents import CHUNK_BITS, innermost
from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.match.positions import Locator, Occurrence
from mcp_fts.search.match.postings import Postings, ids
from mcp_fts.search.rank import names
from mcp_fts.text.folding import letters
from mcp_fts.text.markup import COMMENT
from mcp_fts.text.tokens import tokens

Parts = dict[str, float]

K1 = 1.2  # BM25: how soon repeating a word stops counting
B = 0.8  # BM25: how much a long text is held against it
PADDING = 20  # words added to each length: of two short notes, the shorter is no better

# A match earns the share of its own tier and of each looser one, so that a closer form always earns more.
TIER_PARTS = ("exact form", "lemma", "stem", "words")
KEYWORD_SHARES = (0.2, 0.2, 0.15, 0.45)  # a few keywords were chosen with care
PROSE_SHARES = (0.1, 0.15, 0.25, 0.5)  # the forms in a sentence are its grammar's

PROXIMITY = 0.3
PROXIMITY_WORDS = 12  # how far apart two matches may be,
PROXIMITY_MATCHES = 4  # and how many matches ahead the second may come
AS_TYPED = 2  # proximity counts so many times for neighbours of the query, in its order
HEADING = 0.2
DEFINITION = 1.2  # for the terms that make up the innermost heading
EXACT_TITLE = 4.0  # or the title or the file's name
_EXACTNESS = 3  # a name of which the query is half earns an eighth of that
_NAMED = 0.6  # with this share of the most that it could earn so, a heading is what the query asks for
COLLECTION = 1.5  # for a term that names the document's collection: more than a passing mention earns
SECONDARY = 0.5  # what is left of the score of a table of contents, an index or a quoted mail
DOCUMENT = 0.25
# In the order of the `metadata` table's columns; the first two are the score's "title".
METADATA_WEIGHTS = {
    "file_name": 0.6,
    "title": 0.25,
    "author": 0.3,
    "subject": 0.2,
    "keywords": 0.3,
    "path": 0.1,
}


@dataclass(frozen=True)
class IndexSize:
    documents: int
    chunks: int
    words: int


@dataclass(frozen=True)
class Weighted:
    """A term, with its weights in this index."""

    postings: Postings
    by_tier: tuple[float, ...]  # its weight × the tier's share × the IDF of that tier and the closer ones
    weights: tuple[float, ...]  # of a match of each tier: the sum of `by_tier` from there on


@dataclass(frozen=True)
class ScoredChunk:
    id: int
    score: float
    parts: Parts
    terms: frozenset[Term]  # those in its own text
    words: list[str] = field(default_factory=list, repr=False, compare=False)
    found: list[Occurrence] = field(default_factory=list, repr=False, compare=False)
    heading: str = ""
    heading_terms: frozenset[Term] = frozenset()
    lacks_body: bool = False  # it is navigation, or nothing but its heading
    quoted: bool = False
    is_only_named: bool = False  # the query names its heading and asks nothing more, so its start says most
    cited: tuple[int, int] | None = None  # the part of its text that the query cites, whatever matches


class _HeadingMatch(NamedTuple):
    """The query's terms in a path of headings, which many chunks share."""

    weights: dict[Term, float]  # of those anywhere in it
    innermost: list[Occurrence]
    naming: float  # what the innermost heading earns as a name


def idf(doc_freq: int, total: int) -> float:
    """Lucene's variant, which stays above zero: FTS5's own is next to nothing in a small index."""
    return math.log(1 + (max(total - doc_freq, 0) + 0.5) / (doc_freq + 0.5))


def _is_only_heading(text: str, heading: str) -> bool:
    shown = COMMENT.sub("", text) if "<!--" in text else text
    return len(shown) < 3 * len(heading) and letters(heading).endswith(letters(shown))


def saturate(count: float, relative_length: float) -> float:
    return count * (K1 + 1) / (count + K1 * (1 - B + B * relative_length))


class Scorer:
    def __init__(
        self,
        postings: dict[Term, Postings],
        index_size: IndexSize,
        *,
        prose: bool,
        factors: dict[Term, float] | None = None,
    ) -> None:
        self._postings = postings
        self._factors = factors or {}
        self.index_size = index_size
        self.prose = prose
        self._places = {term: place for place, term in enumerate(postings)}  # in the query
        self._shares = PROSE_SHARES if prose else KEYWORD_SHARES
        self.terms = {term: self._weigh(term, found) for term, found in postings.items() if found}
        self.typed = [term for term in postings if not term.implied]
        self._naming_collections = [term for term in self.terms if term.collections]
        self._total_weight = (
            sum(it.weights[Tier.EXACT] for term, it in self.terms.items() if not term.implied) or 1
        )
        self._mean_chunk = index_size.words / max(index_size.chunks, 1) + PADDING
        self._mean_document = index_size.words / max(index_size.documents, 1) + PADDING
        self._locators = {
            name: Locator(term for term in self.terms if term.field in (None, name))
            for name in {None, *(term.field for term in self.terms)}
        }
        self._headings: dict[str, _HeadingMatch] = {}
        self._names: dict[tuple[Locator, str], tuple[list[str], list[Occurrence]]] = {}

    def within(self, document: int, size: IndexSize, factors: dict[Term, float]) -> "Scorer":
        """Return a scorer whose whole index is one document. `factors` scale the weights of some terms."""
        postings = {term: found.within(document) for term, found in self._postings.items()}
        return Scorer(postings, size, prose=self.prose, factors=factors)

    def locator(self, field: str) -> Locator:
        return self._locators.get(field) or self._locators[None]

    def chunk(
        self,
        chunk_id: int,
        text: str,
        length: int,
        heading: str,
        navigation: bool,
        quoted: bool,
        language: str | None,
    ) -> ScoredChunk:
        words = tokens(text)
        own = len(words) - (len(tokens(text[length:])) if length < len(text) else 0)
        # A match in the overlap belongs to the next chunk.
        found = [
            it
            for it in self.locator("content").find(words, text, language)
            if (it.extent[0] < length if it.extent else it.positions[0] < own)
        ]
        terms = frozenset([o.term for o in found])
        relative_length = (own + PADDING) / self._mean_chunk
        given = self._given(chunk_id >> CHUNK_BITS)
        in_heading, in_innermost, _ = self._match_heading(heading)
        # A section is about its own heading, even where its text does not repeat it.
        implied = [o for o in in_innermost if o.term not in terms]
        parts = self._frequency([o for o in found + implied if o.term not in given], relative_length)
        parts["nearness"] = PROXIMITY * self._proximity(found, relative_length)
        parts["heading"] = HEADING * sum(weight for term, weight in in_heading.items() if term not in given)
        parts["definition"] = self.definition(heading, terms)
        if navigation or quoted:
            parts = {name: SECONDARY * value for name, value in parts.items()}
        lacks_body = navigation or _is_only_heading(text[:length], heading)
        is_named = parts["definition"] >= _NAMED * DEFINITION * sum(in_heading.values()) > 0
        return ScoredChunk(
            chunk_id,
            sum(parts.values()),
            parts,
            terms,
            words,
            found,
            heading,
            frozenset(in_heading),
            lacks_body,
            quoted=quoted,
            is_only_named=is_named and terms - given <= in_heading.keys(),
        )

    def share(self, terms: Iterable[Term]) -> float:
        """Of the query's weight."""
        return sum(self.terms[term].weights[Tier.EXACT] for term in terms) / self._total_weight

    def definition(self, heading: str, in_text: Iterable[Term] = ()) -> float:
        """What a chunk earns for standing directly under a heading or term that the query names."""
        match = self._match_heading(heading)
        return DEFINITION * match.naming * min(self.share({*match.weights, *in_text}), 1)

    def documents(self, word_counts: dict[int, int]) -> dict[int, float]:
        """BM25 over whole documents, with the chunks that hold a term for its frequency."""
        documents = ids(word_counts)
        scores = dict.fromkeys(documents.tolist(), 0.0)
        for it in self.terms.values():
            for document, count in zip(scores, it.postings.counts(documents), strict=True):
                if count and document not in it.postings.collected:
                    relative_length = (word_counts[document] + PADDING) / self._mean_document
                    scores[document] += DOCUMENT * it.weights[Tier.EXACT] * saturate(count, relative_length)
        return scores

    def metadata(self, document: int, texts: list[str]) -> Parts:
        """`texts` are the document's row of that table."""
        given = self._given(document)
        parts = {"collection": COLLECTION * sum(self.terms[term].weights[Tier.EXACT] for term in given)}
        if not any(document in it.postings.named for it in self.terms.values()):
            return parts
        scores = [
            weight * sum(w for term, w in self._presence(name, text).items() if term not in given)
            for (name, weight), text in zip(METADATA_WEIGHTS.items(), texts, strict=True)
        ]
        stems = [names.stem(name) for name in texts[0].split("\n")[:2]]  # the file's, and the member's
        named = [
            *(self._naming("title", title, {}) for title in texts[1].split("\n")),  # its aliases too
            *(self._naming("file_name", stem, {}) for stem in stems),
        ]
        exact = max(score * min(weight / self._total_weight, 1) for score, weight in named)
        return parts | {"title": max(scores[:2]) + EXACT_TITLE * exact, "metadata": sum(scores[2:])}

    def _given(self, document: int) -> set[Term]:
        """The terms that name the document's collection."""
        return {term for term in self._naming_collections if document in self.terms[term].postings.collected}

    def _weigh(self, term: Term, found: Postings) -> Weighted:
        doc_freq = np.bincount(found.tiers, minlength=len(Tier)).cumsum().tolist()
        loosest = doc_freq[-1] or len(found)
        by_tier = [
            term.weight
            * self._factors.get(term, 1)
            * share
            * idf(count or loosest, max(self.index_size.chunks, self.index_size.documents))
            for share, count in zip(self._shares, doc_freq, strict=True)
        ]
        return Weighted(found, tuple(by_tier), tuple(sum(by_tier[tier:]) for tier in Tier))

    def _frequency(self, found: list[Occurrence], relative_length: float) -> Parts:
        """BM25, once for each tier over the matches that are at least that close."""
        counts: dict[Term, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for _, term, tier, _ in found:
            counts[term][tier] += 1
        scores = [0.0, 0.0, 0.0, 0.0]
        for term, by_tier in counts.items():
            weights = self.terms[term].by_tier
            for number, count in enumerate(accumulate(by_tier)):
                if count:
                    scores[number] += weights[number] * saturate(count, relative_length)
        return dict(zip(reversed(TIER_PARTS), reversed(scores), strict=True))

    def _proximity(self, found: list[Occurrence], relative_length: float) -> float:
        """Pairs of different terms, by the inverse of their distance."""
        if len(self.terms) < 2:
            return 0
        closeness: dict[tuple[Term, Term], float] = defaultdict(float)
        places = self._places
        for number, (positions, first, _, _) in enumerate(found, 1):
            for later, second, _, _ in found[number : number + PROXIMITY_MATCHES]:
                if (distance := later[0] - positions[-1]) > PROXIMITY_WORDS:
                    break
                if distance > 0 and (step := places[second] - places[first]):
                    pair = (first, second) if step > 0 else (second, first)
                    closeness[pair] += (AS_TYPED if step == 1 else 1) / distance
        return sum(
            min(self.terms[first].weights[Tier.LEMMA], self.terms[second].weights[Tier.LEMMA])
            * saturate(close, relative_length)
            for (first, second), close in closeness.items()
        )

    def _presence(self, field: str, text: str | None) -> dict[Term, float]:
        """The weight of each term in a short text, at its closest."""
        return self.closest(self.find(field, text)[1]) if text else {}

    def find(self, field: str, name: str) -> tuple[list[str], list[Occurrence]]:
        """The words and matches of a short text. Titles, headings and folders recur among the hits."""
        if (key := (locator := self.locator(field), name)) not in self._names:
            self._names[key] = (words := tokens(name)), locator.find(words, name)
        return self._names[key]

    def _match_heading(self, heading: str) -> _HeadingMatch:
        if heading not in self._headings:
            weights, found, naming = self._presence("heading", heading), [], 0.0
            if weights:
                title = innermost(heading)
                above = {term: weight for term, weight in weights.items() if not term.collections}
                found = self.find("content", title)[1]
                naming = self._naming("heading", title, above)[0]
            self._headings[heading] = _HeadingMatch(weights, found, naming)
        return self._headings[heading]

    def _naming(self, field: str, title: str, above: dict[Term, float]) -> tuple[float, float]:
        """The weight of the terms in a title and `above` it: scaled by their share of the title, and not."""
        best = 0.0, 0.0
        for name in names.variants(title) if self.find(field, title)[1] else ():
            words, found = self.find(field, name)
            if found:
                weight = sum((above | self.closest(found)).values())
                covered = names.coverage(words, {position for o in found for position in o.positions})
                best = max(best, (weight * covered**_EXACTNESS, weight))
        return best

    def closest(self, found: list[Occurrence]) -> dict[Term, float]:
        """Return the weight of each term, at its closest match."""
        weights: dict[Term, float] = {}
        for _, term, tier, _ in found:
            weights[term] = max(weights.get(term, 0), self.terms[term].weights[tier])
        return weights
