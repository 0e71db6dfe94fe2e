"""Puts the documents that have a cited place before the others, each with that place as its passage."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
from pyroaring import BitMap

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.model.search import Hit
from mcp_fts.query.citations import PAGE, Citation
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import Group, Node, Word
from mcp_fts.search.cited.documents import Cited, Rest, cited_documents
from mcp_fts.search.cited.passages import cited_passages
from mcp_fts.search.highlight.budget import Budget
from mcp_fts.search.match.boolean import Matches
from mcp_fts.search.rank.ranking import Listing, Ranked, Ranking
from mcp_fts.search.ranker import Ranker
from mcp_fts.store.bitmaps import parse_ids, to_bitmap, to_ids
from mcp_fts.store.queries import load
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens

CITATION = 2.0  # times the best score, so that the cited place also gets most of the reply

_SQL = load("search")
_DIGIT = re.compile(r"\d")


def with_citations(ranker: Ranker, citations: Sequence[Citation]) -> Ranker:
    """Return a ranker that puts the cited places first, or the same one if no document is meant."""
    plan, request, matcher = ranker.plan, ranker.request, ranker.matcher
    # In quotes, after a field or beside an operator, a citation is text to be found.
    bare = {word for node in plan.root.keywords if isinstance(node, Word) for word in _words(node)}
    citations = [
        it for it in citations if {*tokens(it.steps[0].number)} <= bare | {*map(str.lower, plan.ignored)}
    ]
    citations = [it for it in citations if not _is_a_name(ranker, it)]
    if not citations or request.exact or ranker.mode == "semantic":
        return ranker
    citing = _citing(plan.root, request.query, citations)
    root = replace(plan.root, keywords=tuple(node for node in plan.root.keywords if node not in citing))
    # An abbreviation says which document is meant, even if that lacks another of the words.
    is_question = request.match != "all" and (plan.prose or any(it.abbreviation for it in citations))
    scope = matcher.documents(replace(root, keywords=()) if is_question else root, strict=True)
    for condition in ranker.matches.filters:
        scope = matcher.filtered(condition, scope)
    terms = [plan.terms[node] for node in root.keywords if isinstance(node, Word)]
    rest = Rest(
        {it: matcher.postings(it) for it in terms}, scope, is_question, ranker.scorer.index_size.documents
    )
    found = [it for citation in citations for it in cited_documents(ranker.connection, citation, rest)]
    found = [it for it in found if it.places or not _is_plain_text(ranker, it)]
    absent = [it for it in citations if it.abbreviation and all(each.citation != it for each in found)]
    if request.match == "all":  # the document may only lack one of the words
        absent = []
    return CitationRanker(ranker, found, absent, citing) if found or absent else ranker


class CitationRanker(Ranker):
    """Leaves all but the cited documents to the ranker that it is given."""

    def __init__(self, inner: Ranker, found: list[Cited], absent: list[Citation], citing: list[Node]) -> None:
        self.inner = inner
        self._found = found
        self._absent = absent  # those of a law or the like that no document is
        self._documents = BitMap(it.document for it in found if it.places)
        self._citing = {leaf.text for node in citing for leaf in leaves(node) if isinstance(leaf, Word)}
        plan = inner.plan
        if self._documents:  # "Ziffer" need not occur, so no note says that it does not
            plan = replace(plan, root=replace(plan.root, preferred=(*plan.root.preferred, *citing)))
        by_words = _widened(inner.keyword_matches, self._documents)
        super().__init__(inner.connection, inner.request, plan, inner.matcher, by_words)
        self.matches = _widened(inner.matches, self._documents)
        if self._documents:
            self.matches = replace(self.matches, fillers=self.matches.fillers & self._related())
        self.mode, self.lacking, self.scorer = inner.mode, inner.lacking, inner.scorer

    def rank(self, documents: BitMap) -> Ranking:
        return self._cited_first(self.inner.rank(documents), documents)

    def rank_some(self, documents: BitMap) -> Ranking:
        return self._cited_first(self.inner.rank_some(documents), documents)

    def hits(self, listing: Listing, budgets: Sequence[Budget]) -> list[Hit]:
        hits = self.inner.hits(listing, budgets)
        return [
            self._with_places(hit, budget) if hit.document.id in self._documents else hit
            for hit, budget in zip(hits, budgets, strict=True)
        ]

    def notes(self) -> list[str]:
        return [*self._on_places(), *self.inner.notes()]

    def _related(self) -> BitMap:
        """Return the documents that lack only a word like Ziffer, or that have what is asked of the place."""
        needed = [it for it in self.plan.keywords if it.text not in self._citing or _DIGIT.search(it.text)]
        asked = [term for it in self._found for term in it.asked]
        having = [self.matcher.postings(it).documents for it in needed]
        referring = BitMap.intersection(*having) if having else BitMap()
        return referring.union(*(self.matcher.postings(it).documents for it in asked))

    def _cited_first(self, ranking: Ranking, documents: BitMap) -> Ranking:
        if not (cited := self._documents & documents):
            return ranking
        scored = {it.document: it for it in ranking.best}
        gain = CITATION * max((it.score for it in ranking.best), default=0) or CITATION
        first = [scored.get(document) or Ranked(document, {}) for document in cited]
        first.sort(key=lambda it: -it.score)
        best = [replace(it, parts=it.parts | {"citation": gain}) for it in first]
        best += [it for it in ranking.best if it.document not in cited]
        others = ~np.isin(ranking.rest, to_ids(cited))
        return replace(
            ranking,
            documents=ranking.documents | cited,
            best=best,
            rest=ranking.rest[others],
            rest_scores=ranking.rest_scores[others],
        )

    def _with_places(self, hit: Hit, budget: Budget) -> Hit:
        """Return the hit with its cited places as passages. Whoever asks for many gets the others too."""
        missing = tuple(it for it in hit.missing_terms if it not in self._citing)
        hit = replace(hit, missing_terms=missing, semantic_only=False, best_pages=())
        places = [(it, place) for it in self._found if it.document == hit.document.id for place in it.places]
        if not (places := places[: budget.passages]):
            return hit
        share = Budget(budget.passages // len(places), budget.length // len(places))
        shown = [
            each
            for cited, place in places
            for each in cited_passages(self.connection, self.scorer, hit.document, cited, place, share)
        ]
        others = [it for it in hit.passages if it.chunk_id not in {each.chunk_id for each in shown}]
        room = max(budget.passages - len(shown), 0) if budget.is_fixed else 0
        return replace(
            hit, passages=(*shown, *others[:room]), more_matches=hit.more_matches or len(others) > room
        )

    def _on_places(self) -> Iterator[str]:
        """Yield a note where the named document lacks a place, or the only one has it several times."""
        for citation in self._absent if self.matches.counted else ():
            yield (
                f"{citation.text} was found in no document named {citation.abbreviation}. "
                "The hits may refer to it, or have another of that number."
            )
        for it in self._found:
            if (
                it.places
                and sum(bool(each.places) for each in self._found if each.citation == it.citation) > 1
            ):
                continue
            info = document_info(self.connection, [it.document])[it.document]
            name, first = PurePath(info.member or info.path).name, it.citation.steps[0]
            if not it.places and first.kind == PAGE:
                yield (
                    f"The index has no text for {first.text} of {name}."
                    if info.pages
                    else f"{name} has no pages."
                )
            elif not it.places:
                yield f"No heading or clause of {name} was found to be numbered {it.citation.text}."
            elif len(it.places) > 1:
                yield f"{it.citation.text} fits {len(it.places)} places in {name}."
            elif missing := it.places[0].missing:
                yield f"No {missing.text} is marked in {first.text} of {name}."


def _is_a_name(ranker: Ranker, citation: Citation) -> bool:
    """Whether a document is called as the query reads, such as `Kapitel 4 Entwurf.docx`."""
    if citation.has_source or len(citation.steps) > 1:
        return False
    phrase = " ".join(tokens(normalise(citation.text)))
    called = parse_ids(ranker.connection.execute(_SQL["metadata_matches"], (f'file_name:"{phrase}"',)).get)
    named = (ranker.matcher.postings(it).named for it in ranker.plan.keywords)
    return bool(to_bitmap(called).intersection(ranker.matches.counted, *named))


def _is_plain_text(ranker: Ranker, lacking: Cited) -> bool:
    """Whether what seemed a citation is words of the document, such as `Anlage N` or `Note 10`."""
    citation = lacking.citation
    if citation.has_source or citation.steps[0].kind in ("§", PAGE):
        return False
    return any(lacking.document in it for it in ranker.matcher.quoted(citation.text))


def _words(node: Node) -> list[str]:
    return [word for leaf in leaves(node) if isinstance(leaf, Word) for word in tokens(normalise(leaf.text))]


def _citing(root: Group, query: str, citations: Sequence[Citation]) -> list[Node]:
    """Return the keywords that only the citations have: in `§ 2 SGB 2`, the last number names the law."""
    for it in citations:
        query = query.replace(it.text, " ", 1)
    cited = {word for it in citations for word in tokens(normalise(it.text))}
    outside = set(tokens(normalise(query)))
    return [
        node
        for node in root.keywords
        if (words := set(_words(node))) and words <= cited and (not words <= outside or _is_signed(node))
    ]


def _is_signed(node: Node) -> bool:
    return isinstance(node, Word) and node.text.startswith("§")


def _widened(matches: Matches, cited: BitMap) -> Matches:
    """Return the matches with the cited documents as full ones, though they may lack a word like Ziffer."""
    if not cited:
        return matches
    counted = cited if matches.partial else matches.counted | cited
    unfiltered = (matches.full if matches.partial else matches.unfiltered) | cited
    return replace(
        matches,
        unfiltered=unfiltered,
        filtered=[(condition, documents & unfiltered | cited) for condition, documents in matches.filtered],
        counted=counted,
        partial=False,
        fillers=(matches.fillers | matches.counted) - counted,
        full=matches.full | cited,
    )
