"""Documents like a given one: those that share its top lemmas by tf-idf, or are similar in meaning."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Neighbour, Similar
from mcp_fts.model.search import Filter
from mcp_fts.research import results
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.terms import Tier
from mcp_fts.search.hybrid.fusion import neighbours
from mcp_fts.search.rank.score import idf, saturate
from mcp_fts.store import queries
from mcp_fts.text.morphology.dictionary import LANGUAGES
from mcp_fts.text.normalise import spelled
from mcp_fts.text.stopwords import ANY_STOP_WORD
from mcp_fts.text.tokens import tokens

TERMS = 40
FUSED = 200  # the nearest in meaning that take part
FUSION_K = 60  # reciprocal rank fusion: how little the very first ranks are favoured

_SQL = queries.load("research")
_SAMPLED_CHUNKS = 100
_LOOKED_AT = 10 * TERMS  # lemmas whose other forms are looked up
_SHOWN_TERMS = 8
_SMALL_INDEX = 20  # documents; in so few, a word that most have may still be their subject


@dataclass(frozen=True)
class TopTerm:
    word: str  # the lemma's commonest form in the document
    weight: float
    forms: tuple[str, ...]  # in the index


def top_terms(connection: apsw.Connection, document: int, *, shared: bool = True) -> list[TopTerm]:
    """The document's lemmas by tf-idf. If `shared`, only those that some other document may have."""
    language = document_info(connection, [document])[document].language
    sample = connection.execute(_SQL["sample"], (document, _SAMPLED_CHUNKS))
    counts = Counter(word for (text,) in sample for word in tokens(text))
    words = [word for word, _ in counts.most_common() if _may_be_top_term(word)]
    indexed, _ = connection.execute(_SQL["mean_word_count"]).get
    lemmas: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for word, doc_freq, german, english in connection.execute(_SQL["lemmas"], (json.dumps(words),)):
        lemma = (german or english if language == "de" else english or german) or word
        lemmas[lemma.split()[0]].append((word, doc_freq))

    def weight(own: list[tuple[str, int]], doc_freq: int) -> float:
        return (1 + math.log(sum(counts[word] for word, _ in own))) * idf(doc_freq, indexed)

    # A rare form of a common word tells nothing, so the likeliest are weighed again with all their forms.
    likeliest = sorted(lemmas.values(), key=lambda own: -weight(own, max(doc_freq for _, doc_freq in own)))
    if shared:  # those that only this document spells so come last: most of them are in no other
        likeliest.sort(key=lambda own: all(doc_freq == 1 for _, doc_freq in own))
    lexicon = Lexicon(connection, [language] if language in LANGUAGES else LANGUAGES)
    found: list[TopTerm] = []
    for own in likeliest[:_LOOKED_AT]:
        forms = lexicon.forms(own[0][0], Tier.LEMMA)
        doc_freq = max(form.documents for form in forms.values())
        elsewhere = doc_freq > 1 or forms.keys() - counts.keys()
        if (elsewhere or not shared) and (2 * doc_freq <= indexed or indexed < _SMALL_INDEX):
            found.append(TopTerm(spelled(own[0][0]), weight(own, doc_freq), tuple(forms)))
    return sorted(found, key=lambda term: -term.weight)[:TERMS]


def similar(
    connection: apsw.Connection, settings: Settings, document: int, filters: Sequence[Filter], limit: int
) -> Similar:
    among = results.filtered(connection, settings, filters) - BitMap([document])
    cosines = neighbours(connection, settings, document, among, FUSED)
    source = document_info(connection, [document])[document]
    if not source.length:
        why = f" It is unread: {source.unread}." if source.unread else ""
        raise InvalidRequest(f"The index has no text of {source.path} to compare.{why}")
    terms = top_terms(connection, document)
    shares = _shares(connection, document, terms, among)
    overlaps = {other: sum(parts.values()) for other, parts in shares.items()}
    scores = _fused(overlaps, cosines) if cosines else overlaps
    ordered = iter(sorted(scores.keys() - {document}, key=lambda other: (-scores[other], other)))

    found: dict[object, Neighbour] = {}  # by content, so that identical files fold into one
    while len(found) <= limit and (batch := list(islice(ordered, 100))):
        described = document_info(connection, batch)
        for other in batch:
            info = described[other]
            if twin := found.get(info.content_hash):
                twin.copies.append(info.name)
                continue
            parts = shares.get(other, {})
            found[info.content_hash or other] = Neighbour(
                document=info,
                score=scores[other],
                overlap=overlaps.get(other, 0.0),
                cosine=cosines.get(other),
                shared_terms=sorted(parts, key=lambda word: -parts[word])[:_SHOWN_TERMS],
                identical=info.content_hash is not None and info.content_hash == source.content_hash,
                copies=[],
            )
    return Similar(source, [term.word for term in terms[: 2 * _SHOWN_TERMS]], list(found.values())[:limit])


def _may_be_top_term(word: str) -> bool:
    return (len(word) > 2 or word[0] > "\u0e00") and not word.isdigit() and word not in ANY_STOP_WORD


def _shares(
    connection: apsw.Connection, document: int, terms: list[TopTerm], among: BitMap
) -> dict[int, dict[str, float]]:
    """What each term adds to each document's overlap. A copy of the document has 1 in all.

    A term counts as in BM25, lest a long book share everything, and never for more than in the original.
    """
    held = [
        (term, dict(connection.execute(_SQL["chunks_with"], ('"' + '" OR "'.join(term.forms) + '"',))))
        for term in terms
    ]
    _, mean = connection.execute(_SQL["mean_word_count"]).get
    candidates = {other for _, chunks in held for other in chunks if other in among} | {document}
    rows = connection.execute(_SQL["word_counts"], (queries.id_array(candidates),))
    length = {other: words / (mean or 1) for other, words in rows}
    own = [saturate(chunks.get(document, 1), length[document]) for _, chunks in held]
    whole = sum(term.weight * most for term, most in zip(terms, own, strict=True))
    shares: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for (term, chunks), most in zip(held, own, strict=True):
        for other in candidates.intersection(chunks) - {document}:
            shares[other][term.word] = term.weight * min(saturate(chunks[other], length[other]), most) / whole
    return shares


def _fused(*rankings: dict[int, float]) -> dict[int, float]:
    """By ranks, since overlaps and cosines have no common scale. The first of both gets 1."""
    scores: defaultdict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, document in enumerate(sorted(ranking, key=lambda d: (-ranking[d], d))):
            scores[document] += FUSION_K / (FUSION_K + rank) / len(rankings)
    return scores
