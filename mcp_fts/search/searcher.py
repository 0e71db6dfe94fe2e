"""A search, stage by stage: parse, expand, match, score, cut passages."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import get_args

import apsw

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model import search as model
from mcp_fts.model.fields import FACET_FIELDS
from mcp_fts.model.search import ActiveFilter, FacetCount, Hit, SearchRequest, SearchResult
from mcp_fts.query.filters import Condition, conditions
from mcp_fts.query.parser import parse
from mcp_fts.query.tree import FieldTest
from mcp_fts.search.expand.lexicon import LANGUAGES, Lexicon
from mcp_fts.search.expand.plan import Expander, expand
from mcp_fts.search.highlight.passages import passages
from mcp_fts.search.hybrid import candidates
from mcp_fts.search.hybrid.fusion import HybridRanking
from mcp_fts.search.hybrid.passages import with_near_passages
from mcp_fts.search.match import facets
from mcp_fts.search.match.boolean import Matcher
from mcp_fts.search.notes import near_note, notes
from mcp_fts.search.rank.bm25 import Scorer
from mcp_fts.search.rank.rescore import Ranked, Ranking, below, in_order, index_size
from mcp_fts.store.queries import id_array, load
from mcp_fts.text import keys

_SQL = load("search")
_FOLDED_AT_ONCE = 16  # a first page, and no more than the ranking has scored in full


def search(connection: apsw.Connection, request: SearchRequest, settings: Settings) -> SearchResult:
    return Search(connection, request, settings).result()


def warm_up(settings: Settings) -> None:
    """Load what the first search would otherwise wait for."""
    keys.warm_up()
    candidates.warm_up(settings)


class Search:
    """Making one runs the stages up to the scores, and keeps what each gave, for explaining it."""

    def __init__(self, connection: apsw.Connection, request: SearchRequest, settings: Settings) -> None:
        self._connection = connection
        self._custom_fields = custom_fields = [rule.name for rule in settings.facets]
        self.request = request
        self.seconds: dict[str, float] = defaultdict(float)  # of each stage
        with self._stage("parse"):
            _check(request, custom_fields)
            self.filters = conditions(request.filters, custom_fields)
            self.query = parse(request.query, custom_fields)
        with self._stage("expand"):
            clauses = [node.filter for node in self.query.root.required if isinstance(node, FieldTest)]
            languages = _languages(self.filters + conditions(clauses, custom_fields))
            expander = Expander(connection, Lexicon(connection, languages), request.exact)
            self.plan = expand(expander, self.query, request.match)
        with self._stage("match"):
            self.matcher = Matcher(connection, expander, custom_fields)
            self.matches = self.matcher.match(self.plan, self.filters, request.match)
        self.semantic: candidates.SemanticQuery | None = None  # unless the search goes by keyword alone
        self.by_words = self.matches  # before meaning has added to them
        self._lacking: list[str] = []
        if candidates.is_wanted(request, settings):
            with self._stage("meaning"):
                self.semantic, self._lacking = candidates.understand(
                    connection, settings, request, self.query, self.plan
                )
                if self.semantic:
                    self.matches = candidates.widen(
                        self.matches, self.semantic, self.matcher, self.plan, request
                    )
        with self._stage("score"):
            postings = {term: self.matcher.postings(term) for term in self.plan.ranking}
            prose = self.plan.by_relevance or self.query.prose
            self.scorer = Scorer(postings, index_size(connection), prose=prose)
            # In any other order, only the page needs scores, unless they are relative to the best.
            self._ranks_all = request.sort_by == "score" or self.semantic is not None
            self.ranking = self._rank(self.matches.counted if self._ranks_all else set())

    def order(self) -> Iterator[tuple[Ranked, list[int]]]:
        """The counted documents as they are listed, each with the identical files that fold into it."""
        request, counted = self.request, self.matches.counted
        if request.sort_by != "score":
            ids = in_order(self._connection, counted, request.sort_by, request.sort_order)
            return self._folded((Ranked(document, {}) for document in ids), counted)
        ranked = iter(self.ranking) if request.sort_order == "desc" else reversed(list(self.ranking))
        return self._folded(ranked, counted)

    def facets(self) -> dict[str, list[FacetCount]]:
        fields = (*FACET_FIELDS, *self._custom_fields) if self.request.facets is None else self.request.facets
        filtered = [(condition.field, documents) for condition, documents in self.matches.filtered]
        with self._stage("facets"):
            return facets.count(self._connection, fields, self.matches.unfiltered, filtered)

    def result(self) -> SearchResult:
        request, matches = self.request, self.matches
        start = (request.page - 1) * request.page_size
        with self._stage("score"):
            page = list(islice(self.order(), start, start + request.page_size + 1))
            more, page, ranking = len(page) > request.page_size, page[: request.page_size], self.ranking
            if request.sort_by != "score" and (self.scorer.terms or self.semantic):
                ranking = ranking if self._ranks_all else self._rank({it.document for it, _ in page})
                scored = {it.document: it for it in ranking}
                page = [(scored[it.document], copies) for it, copies in page]
        with self._stage("passages"):
            hits, fillers = self.hits(page, ranking), self._fillers(page)
        said = [
            *self.query.notes,
            *self._lacking,
            *notes(self._connection, request.query, self.plan, self.matcher, matches),
        ]
        if self.semantic:
            said += near_note(self.semantic, matches, self.by_words)
        if fillers:
            counted = "have all the words" + " or are near in meaning" * (
                matches.counted > self.by_words.counted
            )
            said.append(f"Only the first {len(page)} {counted}; the partial matches are not counted.")
        if not self.scorer.index_size.documents:
            said = ["The index is empty."]
        elif matches.counted and not page:
            said.append(f"Page {request.page} is past the last.")
        active = [ActiveFilter(c.field, c.operator, c.label, len(some)) for c, some in matches.filtered]
        hits += fillers
        mode = self.semantic.mode if self.semantic else "keyword"
        return SearchResult(len(matches.counted), request.page, more, hits, self.facets(), active, said, mode)

    def hits(self, page: list[tuple[Ranked, list[int]]], ranking: Ranking) -> list[Hit]:
        """Some of a ranking's documents in full."""
        info = document_info(self._connection, [d for it, copies in page for d in (it.document, *copies)])
        described = [(it, info[it.document]) for it, _ in page]
        count = self.request.passages
        cut = passages(self._connection, self.scorer, ranking, described, count) if count else {}
        hits = [
            Hit(
                document=info[it.document],
                score=it.score,
                score_parts={name: value for name, value in it.parts.items() if value},
                passages=cut.get(it.document, ()),
                missing_terms=self._missing(it.document),
                copies=tuple(
                    sorted(" > ".join(filter(None, (info[c].path, info[c].member))) for c in copies)
                ),
            )
            for it, copies in page
        ]
        if isinstance(ranking, HybridRanking):
            return [
                self._with_meaning(hit, *ranking.sides(it)) for hit, (it, _) in zip(hits, page, strict=True)
            ]
        return hits

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - began

    def _rank(self, documents: set[int]) -> Ranking:
        if not self.semantic:
            return Ranking(self._connection, self.scorer, documents)
        named = candidates.singled_out(self.semantic, self.matcher, self.plan, self.by_words)
        return HybridRanking(self._connection, self.scorer, documents, self.semantic, named)

    def _fillers(self, page: list[tuple[Ranked, list[int]]]) -> list[Hit]:
        """Partial matches for the room that is left on the first page."""
        request, documents = self.request, self.matches.fillers
        room = request.page_size - len(page)
        if (
            (request.page, request.sort_by, request.sort_order) != (1, "score", "desc")
            or room <= 0
            or not documents
        ):
            return []
        ranking = self._rank(documents)
        return self.hits(list(islice(self._folded(below(page[-1][0], ranking), documents), room)), ranking)

    def _folded(self, ranked: Iterator[Ranked], among: set[int]) -> Iterator[tuple[Ranked, list[int]]]:
        folded: set[int] = set()
        while batch := list(islice(ranked, _FOLDED_AT_ONCE)):
            copies = defaultdict(list)
            ids = id_array(it.document for it in batch if it.document not in folded)
            for document, copy in self._connection.execute(_SQL["copies"], (ids,)):
                if copy in among:
                    copies[document].append(copy)
            for it in batch:
                if it.document not in folded:
                    folded.update(copies[it.document])
                    yield it, copies[it.document]

    def _with_meaning(self, hit: Hit, keyword: float, semantic: float) -> Hit:
        hit = replace(hit, keyword_score=keyword, semantic_score=semantic)
        if not any(hit.document.id in self.matcher.postings(term) for term in self.scorer.typed):
            hit = replace(hit, semantic_only=True, missing_terms=())
        if self.semantic and self.semantic.similarity and self.request.passages:
            return with_near_passages(
                self._connection, self.scorer, self.semantic.similarity, hit, self.request.passages
            )
        return hit

    def _missing(self, document: int) -> tuple[str, ...]:
        if not (self.by_words.partial or document in self.by_words.fillers):
            return ()
        return tuple(t.text for t in self.plan.keywords if document not in self.matcher.postings(t))


def _languages(filters: list[Condition]) -> set[str]:
    """Whose lemmas apply: both languages', unless a filter names one of them."""
    named = {
        code
        for condition in filters
        if condition.field == "language" and condition.operator in ("eq", "in")
        for code in condition.values
    }
    return {language for language in LANGUAGES if language in named} or set(LANGUAGES)


def _check(request: SearchRequest, custom_fields: list[str]) -> None:
    kinds = {"match": model.Match, "mode": model.Mode, "sort_by": model.SortBy, "sort_order": model.SortOrder}
    for name, choices in kinds.items():
        if (value := getattr(request, name)) not in get_args(choices):
            raise InvalidRequest(
                f"`{name}` cannot be {value!r}. Choose from: {', '.join(get_args(choices))}."
            )
    limits = {"page": (1, 10**9), "page_size": (1, model.MAX_PAGE_SIZE), "passages": (0, model.MAX_PASSAGES)}
    for name, (least, most) in limits.items():
        if not least <= getattr(request, name) <= most:
            raise InvalidRequest(f"`{name}` must be from {least} to {most:,}.")
    known = (*FACET_FIELDS, *custom_fields)
    for field in request.facets or ():
        if field not in known:
            raise InvalidRequest(f"There is no facet {field!r}. Choose from: {', '.join(known)}.")
