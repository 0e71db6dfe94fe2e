"""Ranks the matches of one search by keywords and meaning."""

from collections.abc import Sequence
from dataclasses import replace

from pyroaring import BitMap

from mcp_fts.config import Settings
from mcp_fts.model.search import Hit
from mcp_fts.query.tree import Query
from mcp_fts.search.highlight.budget import Budget
from mcp_fts.search.hybrid import candidates
from mcp_fts.search.hybrid.candidates import SemanticQuery
from mcp_fts.search.hybrid.fusion import fuse
from mcp_fts.search.hybrid.passages import with_similar_passages
from mcp_fts.search.rank.ranking import Listing, Ranking
from mcp_fts.search.ranker import Ranker
from mcp_fts.text.wording import counted


def with_semantics(keyword: Ranker, query: Query, settings: Settings) -> Ranker:
    """The hybrid ranker; or the keyword one with a note, if the model or the vectors cannot serve."""
    semantic, lacking = candidates.embed_query(
        keyword.connection, settings, keyword.request, query, keyword.plan
    )
    ranker = HybridRanker(keyword, semantic) if semantic else keyword
    ranker.lacking = lacking
    return ranker


class HybridRanker(Ranker):
    def __init__(self, keyword: Ranker, semantic: SemanticQuery) -> None:
        super().__init__(keyword.connection, keyword.request, keyword.plan, keyword.matcher, keyword.matches)
        self.semantic = semantic
        self.mode = semantic.mode
        self.matches = candidates.widen(keyword.matches, semantic, self.matcher, self.plan, self.request)

    def rank(self, documents: BitMap) -> Ranking:
        pinned = candidates.pinned(self.semantic, self.matcher, self.plan, self.keyword_matches)
        return fuse(self.connection, super().rank(documents), self.semantic, pinned)

    def rank_some(self, documents: BitMap) -> Ranking:
        """Hybrid scores are relative to the best of all matches."""
        return self.rank(self.matches.counted)

    def hits(self, listing: Listing, budgets: Sequence[Budget]) -> list[Hit]:
        hits = []
        for hit, ranked, budget in zip(
            super().hits(listing, budgets), listing.documents, budgets, strict=True
        ):
            hit = replace(hit, keyword_score=ranked.sides[0], semantic_score=ranked.sides[1])
            if not any(ranked.document in self.matcher.postings(term) for term in self.scorer.typed):
                hit = replace(hit, semantic_only=True, missing_terms=())
            if (similarity := self.semantic.similarity) and budget.passages:
                hit = with_similar_passages(self.connection, self.scorer, similarity, hit, budget)
            hits.append(hit)
        return hits

    def notes(self) -> list[str]:
        total, by_words = self.matches.counted, self.keyword_matches.counted
        similar = len(total - by_words)
        if self.mode == "semantic" and total:
            return ["The total and the facets count the documents that are similar in meaning."]
        if similar == len(total) > 0:
            return ["The words match no document. The total and the facets count those similar in meaning."]
        if similar:
            matched = counted(len(by_words), "document")
            return [
                f"The total and the facets count {matched} by the words, and {similar:,} more by meaning."
            ]
        if self.semantic.similar and not self.matches.unfiltered:
            return ["Your operators, quotes or options excluded related documents; relax them to see those."]
        return []
