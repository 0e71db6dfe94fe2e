"""Ranks the matches of one search by its keywords. `hybrid/ranker.py` extends this with meaning."""

from collections.abc import Sequence
from functools import cached_property

import apsw
from pyroaring import BitMap

from mcp_fts.catalog import fields
from mcp_fts.catalog.excerpt import document_info
from mcp_fts.model.documents import SET_BACK
from mcp_fts.model.search import Hit, Mode, SearchRequest
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import FieldTest
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.highlight.budget import Budget
from mcp_fts.search.highlight.passages import Shown, passages
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.search.rank.first_pass import first_pass
from mcp_fts.search.rank.ranking import Listing, Ranking
from mcp_fts.search.rank.rescore import rescore
from mcp_fts.search.rank.score import IndexSize, Scorer
from mcp_fts.store.bitmaps import parse_ids, to_bitmap
from mcp_fts.store.queries import id_array, load, text_array

_SQL = load("search")


class Ranker:
    mode: Mode = "keyword"

    def __init__(
        self,
        connection: apsw.Connection,
        request: SearchRequest,
        plan: Plan,
        matcher: Matcher,
        matches: Matches,
    ) -> None:
        self.connection = connection
        self.request = request
        self.plan = plan
        self.matcher = matcher
        self.matches = self.keyword_matches = matches
        self.lacking: Sequence[str] = ()  # notes on what keeps the search from using meaning

    @cached_property
    def scorer(self) -> Scorer:
        chunks, words = self.connection.execute(_SQL["content_size"]).get or (0, 0)
        size = IndexSize(self.connection.execute(_SQL["metadata_size"]).get or 0, chunks, words)
        postings = {term: self.matcher.postings(term) for term in self.plan.ranking}
        return Scorer(postings, size, prose=self.plan.prose)

    @cached_property
    def set_back(self) -> BitMap:
        """All drafts, spam and trash of the index."""
        return to_bitmap(
            parse_ids(self.connection.execute(_SQL["with_standing"], (text_array(SET_BACK),)).get)
        )

    def rank(self, documents: BitMap) -> Ranking:
        set_back = documents & self.set_back
        first = first_pass(self.connection, self.scorer, documents).with_last(set_back)
        best = rescore(self.connection, self.scorer, first)
        return Ranking(
            documents, first, best, first.documents[len(best) :], first.document_scores[len(best) :], set_back
        )

    def rank_some(self, documents: BitMap) -> Ranking:
        """A ranking that has the scores of these matches, for a page that is sorted otherwise."""
        return self.rank(documents)

    def hits(self, listing: Listing, budgets: Sequence[Budget]) -> list[Hit]:
        if not listing.documents:
            return []
        info = document_info(
            self.connection, [d for it in listing.documents for d in (it.document, *it.copies)]
        )
        hits = []
        for it, budget in zip(listing.documents, budgets, strict=True):
            document, shown = info[it.document], Shown((), False)
            if budget.passages:
                first = listing.ranking.first_pass
                shown = passages(self.connection, self.scorer, first, it, document, budget)
            hits.append(
                Hit(
                    document=document,
                    score=it.score,
                    score_parts={name: value for name, value in it.parts.items() if value},
                    passages=shown.passages,
                    more_matches=shown.more_matches,
                    best_pages=shown.best_pages,
                    missing_terms=self._missing(it.document),
                    copies=tuple(sorted(info[copy].name for copy in it.copies)),
                    properties=fields.values(self.connection, it.document, self._tested_properties),
                    folded_messages=self._distinct(it.folded),
                )
            )
        return hits

    def notes(self) -> list[str]:
        """On what the total counts, where that is not simply what the words match."""
        return []

    @cached_property
    def _tested_properties(self) -> list[str]:
        """The custom fields of the query and its filters. A passage need not show what made its hit pass."""
        clauses = [self.matcher.condition(it) for it in leaves(self.plan.root) if isinstance(it, FieldTest)]
        return list(dict.fromkeys(it.field for it in (*clauses, *self.matches.filters) if it.custom))

    def _distinct(self, documents: Sequence[int]) -> int:
        """Return their number, in which identical ones count once."""
        if not documents:
            return 0
        return int(self.connection.execute(_SQL["distinct_documents"], (id_array(documents),)).get)

    def _missing(self, document: int) -> tuple[str, ...]:
        if not (self.keyword_matches.partial or document in self.keyword_matches.fillers):
            return ()
        return tuple(t.text for t in self.plan.keywords if document not in self.matcher.postings(t))
