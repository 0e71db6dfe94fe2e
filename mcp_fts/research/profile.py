"""A search's explanation: what each of its stages gave, and what they cost."""

import time
from collections.abc import Collection, Iterator
from dataclasses import replace

import apsw

from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import FACET_FIELDS
from mcp_fts.model.research_options import ProfilePart
from mcp_fts.model.research_profile import FacetCost, FilterEffect, Frequency, Profile, TermProfile, WordForm
from mcp_fts.model.search import SearchRequest
from mcp_fts.query.parser import leaves
from mcp_fts.query.printer import to_text
from mcp_fts.query.tree import Fuzzy, Group, Leaf, Node, Or, Regex, Wildcard
from mcp_fts.research.advice import VERY_COMMON, advice, filter_text, shown
from mcp_fts.search import searcher
from mcp_fts.search.expand.terms import Tier
from mcp_fts.search.match import facets
from mcp_fts.search.searcher import Search
from mcp_fts.search.unfinished import unfinished
from mcp_fts.text.normalise import spelled

RARE = 0.02  # of the documents, at most

_TERMS = 100  # of a pasted text, the first ones
_FORMS = 50
_RELATIONS = {Tier.EXACT: "as typed", Tier.LEMMA: "form", Tier.STEM: "same stem", Tier.PART: "loose"}


def run(
    connection: apsw.Connection, settings: Settings, request: SearchRequest, parts: Collection[ProfilePart]
) -> tuple[Search, Profile]:
    if (request.page, request.sort_by, request.sort_order) != (1, "score", "desc"):
        raise InvalidRequest("A profile explains the first page of a search that is sorted by score.")
    search = searcher.search(connection, replace(request, facets=()), settings)
    plan, result = search.plan, search.result
    roles = dict(_roles(plan.root, "required"))
    fields = dict.fromkeys((*FACET_FIELDS, *settings.facet_names))
    return search, Profile(
        query=search.request.query,
        parsed=to_text(search.query.root),
        mode=result.mode,
        matching=_matching(search),
        ignored=list(dict.fromkeys(plan.ignored)),
        total=result.total,
        indexed=search.ranker.scorer.index_size.documents,
        term_count=len(roles),
        terms=[_term(search, leaf, role) for leaf, role in list(roles.items())[:_TERMS]],
        stages_ms={stage: 1000 * seconds for stage, seconds in search.seconds.items()},
        advice=[*unfinished(connection), *result.notes, *advice(connection, settings, search)],
        filters=list(_filter_effects(search)) if "filters" in parts else None,
        facets=[_facet_cost(connection, search, field, settings) for field in fields]
        if "facets" in parts
        else None,
        documents=result.hits if "scores" in parts else None,
    )


def _roles(node: Node, role: str) -> Iterator[tuple[Leaf, str]]:
    if isinstance(node, Or):
        for child in node.children:
            yield from _roles(child, "alternative")
    elif isinstance(node, Group):
        for children, inner in ((node.keywords, "keyword"), (node.required, "required")):
            for child in children:
                yield from _roles(child, role if role == "alternative" else inner)
        for children, inner in ((node.excluded, "excluded"), (node.preferred, "only ranks")):
            yield from (
                (leaf, inner) for child in children for leaf in leaves(child) if isinstance(leaf, Leaf)
            )
    elif isinstance(node, Leaf):
        yield node, role


def _matching(search: Search) -> str:
    plan, keywords = search.plan, len(search.plan.keywords)
    if plan.root == Group():
        return "every document"
    if search.result.mode == "semantic":
        return "documents that are similar in meaning"
    if keywords > 1 and plan.by_relevance:
        return "documents with any keyword, by relevance"
    if keywords > 1 and search.request.match == "auto":
        return "documents with all keywords, then partial matches"
    return "documents that meet every clause"


def _term(search: Search, leaf: Leaf, role: str) -> TermProfile:
    term = search.plan.terms[leaf]
    documents = len(search.matcher.postings(term))
    forms = dict(term.forms)
    for sequence in term.sequences:
        if sequence.tier < Tier.PART:  # the others are a compound's halves, which are no forms of it
            forms = {word: form for slot in sequence.slots for word, form in slot.items()} | forms
    ordered = sorted(forms.items(), key=lambda pair: (pair[1].tier, -pair[1].documents, pair[0]))
    relations = _RELATIONS
    if isinstance(leaf, Wildcard | Regex):
        relations = dict.fromkeys(Tier, "fits")
    elif isinstance(leaf, Fuzzy):
        relations = _RELATIONS | {Tier.STEM: "spelt alike"}
    return TermProfile(
        term=shown(replace(leaf, boost=1.0)),
        role=role,
        documents=documents,
        frequency=_frequency(documents, search.ranker.scorer.index_size.documents),
        form_count=len(forms),
        forms=[
            WordForm(spelled(word), relations[form.tier], form.documents) for word, form in ordered[:_FORMS]
        ],
    )


def _frequency(documents: int, indexed: int) -> Frequency:
    if not documents:
        return "absent"
    if documents <= max(1, RARE * indexed):
        return "rare"
    return "very common" if documents >= VERY_COMMON * indexed else "common"


def _filter_effects(search: Search) -> Iterator[FilterEffect]:
    left = search.matches.unfiltered
    for condition, filtered in search.matches.filtered:
        before, left = left, left & filtered
        yield FilterEffect(filter_text(condition), len(filtered), len(before), len(left))


def _facet_cost(connection: apsw.Connection, search: Search, field: str, settings: Settings) -> FacetCost:
    began = time.perf_counter()
    counts = facets.count(
        connection,
        [field],
        search.matches.unfiltered,
        search.matches.by_field,
        custom=search.matcher.custom_fields,
    )
    return FacetCost(field, len(counts.get(field, ())), 1000 * (time.perf_counter() - began))
