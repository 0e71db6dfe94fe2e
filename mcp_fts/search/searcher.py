"""A search, stage by stage. Start reading here."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.fields import custom_fields
from mcp_fts.config import Settings
from mcp_fts.model.filter_fields import FACET_FIELDS
from mcp_fts.model.search import ActiveFilter, SearchRequest, SearchResult
from mcp_fts.query.citations import citations
from mcp_fts.query.filters import Condition
from mcp_fts.query.tree import Query
from mcp_fts.search import date_notes, notes, paging
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.plan import Expander, Plan, expand
from mcp_fts.search.highlight import budget
from mcp_fts.search.hybrid import candidates
from mcp_fts.search.hybrid.ranker import with_semantics
from mcp_fts.search.match import facets, occurrences
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.search.rank.ranking import Ranked
from mcp_fts.search.ranker import Ranker
from mcp_fts.search.request import parse_request
from mcp_fts.text.morphology import keys


@dataclass(frozen=True)
class Search:
    """What each stage of one search gave. A profile prints this."""

    request: SearchRequest
    query: Query
    filters: list[Condition]
    plan: Plan
    keyword_matches: Matches
    matches: Matches  # in a hybrid search, with the documents that are similar in meaning
    page: paging.ResultPage
    result: SearchResult
    seconds: dict[str, float]  # by stage
    # For further questions about the same search, within the same snapshot of the index:
    matcher: Matcher
    ranker: Ranker

    def all_listed(self, *, fold_conversations: bool = True) -> Iterator[Ranked]:
        """Every counted document, as the pages would list them."""
        return paging.listed(
            self.request, self.ranker, self.page.counted.ranking, fold_conversations=fold_conversations
        )


def search(connection: apsw.Connection, request: SearchRequest, settings: Settings) -> Search:
    timed, custom = _Stopwatch(), custom_fields(connection, settings)
    with timed("parse"):
        query, filters = parse_request(request, custom)
    with timed("expand"):
        expander = Expander(connection, Lexicon(connection), request.exact)
        plan = expand(expander, query, request.match)
    with timed("match"):
        matcher = Matcher(connection, expander, custom)
        keyword_matches = matcher.match(plan, filters, request.match)
    ranker = Ranker(connection, request, plan, matcher, keyword_matches)
    if candidates.is_wanted(request, settings):
        with timed("meaning"):
            ranker = with_semantics(ranker, query, settings)
    if cited := citations(request.query):
        from mcp_fts.search.cited.ranker import with_citations  # importing it would slow every command

        with timed("citation"):
            ranker = with_citations(ranker, cited)
    matches = ranker.matches
    with timed("score"):
        page = paging.select(connection, request, ranker)
    with timed("passages"):
        scores = [it.score for it in page.counted.documents]
        hits = ranker.hits(page.counted, budget.budgets(request, scores))
        hits += ranker.hits(page.partial, [budget.even(0)] * len(page.partial.documents))
    corrections = notes.corrections(connection, ranker.plan, ranker.matcher)
    remarks = [*query.notes, *notes.about(connection, request, ranker, page, corrections)]
    if outside := date_notes.left_out(plan, matcher, matches):
        from mcp_fts.search.lines import left_out  # compiling its patterns would slow every search

        remarks += left_out.notes(connection, ranker, outside)
    periods = date_notes.asked_periods(plan, matcher, filters)
    hits = [replace(it, document=occurrences.with_days(connection, it.document, periods)) for it in hits]
    remarks += date_notes.on_series(connection, plan, periods, matches.counted, outside or BitMap())
    remarks += date_notes.on_references(connection, periods, matches.counted, outside or BitMap())
    fields = (*FACET_FIELDS, *settings.facet_names) if request.facets is None else request.facets
    counts = facets.count(connection, fields, matches.unfiltered, matches.by_field, matches.full, custom)
    active = [ActiveFilter(c.field, c.operator, c.label, len(some)) for c, some in matches.filtered]
    result = SearchResult(
        len(matches.counted),
        request.page,
        page.more,
        hits,
        counts,
        active,
        remarks,
        ranker.mode,
        len(page.partial.documents),
        budget.far_behind(request, scores),
        corrections,
    )
    return Search(
        request, query, filters, plan, keyword_matches, matches, page, result, timed.seconds, matcher, ranker
    )


def without_passages(connection: apsw.Connection, request: SearchRequest, settings: Settings) -> Search:
    """For a caller that wants all matches or their order, and not a page to show."""
    return search(connection, replace(request, passages=0, facets=()), settings)


def warm_up(settings: Settings) -> None:
    """Load the dictionaries and the embedding model."""
    keys.warm_up()
    candidates.warm_up(settings)


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - began
