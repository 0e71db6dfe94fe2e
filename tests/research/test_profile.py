from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.operations.call import Call
from mcp_fts.operations.explore import explain

CLAUSES = [
    *("heron", "pond", "roof", "repair", "scafolding", "Zebrafink", "Ast7", "the", "Vertrag", "Miete"),
    *(
        '"shallow pond"',
        '"pond heron"',
        "work*",
        "heren~1",
        "title:roof",
        "language:en",
        "file_extension:txt",
    ),
    *("-fish", "-Ast3", "+attic", "(heron OR roof)", "(pond AND NOT froze)", "NOT (roof attic)"),
]
FILTERS = [
    Filter("language", value="en"),
    Filter("language", value="de"),
    Filter("file_type", "not", "pdf"),
    Filter("modified_date", "range", start="2021"),
    Filter("title", value="heron"),
    Filter("file_path", value="birds"),
]
NAMES = ["heron.txt", "heron - Kopie.txt", "pond.md", "roof.pdf", "roof.docx", "repairs.txt", "broken.pdf"]
REQUESTS = st.builds(
    SearchRequest,
    query=st.lists(st.sampled_from(CLAUSES), max_size=6).map(" ".join) | st.sampled_from(CLAUSES),
    match=st.sampled_from(["auto", "auto", "all", "any"]),
    exact=st.sampled_from([False, False, True]),
    filters=st.lists(st.sampled_from(FILTERS), max_size=2).map(tuple),
    page_size=st.sampled_from([4, 30]),
    passages=st.just(0),
    facets=st.just(()),
)


def place(index, request, path):
    """The rank and the hit under which paging through a search meets the file."""
    for page in count(1):
        result = index.search(replace(request, page=page))
        for rank, hit in enumerate(result.hits, (page - 1) * request.page_size + 1):
            if path in (hit.document.path, *hit.copies):
                return rank, hit
        if not result.more:
            break
    return None, None


@settings(max_examples=150)
@given(REQUESTS, st.sampled_from([*NAMES, "7.txt", "58.txt", "mietvertrag.md"]))
def test_the_explanation_agrees_with_search(index, request_, name):
    profile = explain(Call(index), request_, path=name)
    verdict = profile.verdict
    rank, hit = place(index, request_, verdict.document.path)
    assert profile.total == index.search(request_).total
    assert verdict.rank == rank
    if hit:
        assert verdict.score == pytest.approx(hit.score) == sum(verdict.score_parts.values())
    else:
        assert verdict.status == "not matched"
        assert verdict.reasons
    if verdict.status != "ranked":
        remedy = verdict.remedy
        filters = () if "filter" in str(remedy.changes) else request_.filters
        exact = request_.exact and "exact" not in str(remedy.changes)
        changed = replace(request_, query=remedy.query or request_.query, filters=filters, exact=exact)
        if len(request_.filters) < 2 or filters:
            assert place(index, changed, verdict.document.path)[0] == remedy.rank


@pytest.mark.parametrize(
    ("asked", "name", "reason", "change", "query"),
    [
        (
            SearchRequest("roof scafolding", "all"),
            "repairs.txt",
            "lacks scafolding",
            "query",
            "roof scaffolding",
        ),
        (SearchRequest("heron -fish"), "heron.txt", "NOT fish excludes it", "query", "heron"),
        (SearchRequest("roof", exact=True), "repairs.txt", "lacks roof", "`exact` off", "roof"),
        (SearchRequest('"heron fish"'), "heron.txt", 'lacks "heron fish"', "query", "(heron fish)"),
        (SearchRequest("roof language:de"), "roof.pdf", "its language is en", "query", "roof"),
        (
            SearchRequest("roof", filters=(FILTERS[3],)),
            "roof.pdf",
            "modified_date is 2020-09-1",
            "filter",
            "roof",
        ),
        (SearchRequest("invoice"), "broken.pdf", "Unread: damaged", "meets nothing", "broken pdf"),
    ],
)
def test_a_missing_document_is_explained_and_brought_in(index, asked, name, reason, change, query):
    verdict = explain(Call(index), asked, path=name).verdict
    assert reason in " ".join(verdict.reasons)
    assert change in str(verdict.remedy.changes) if change != "query" else not verdict.remedy.changes
    assert (verdict.remedy.query or asked.query) == query


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("{docs}/drafts/plan.txt", "change `exclude` in config.toml"),
        ("drafts/plan.txt", "excluded by a setting"),
        ("{docs}/../home/config.toml", "no added folder"),
        ("{docs}/typo.txt", "There is no file"),
        ("../home/config.toml", "not in the index"),
    ],
)
def test_a_file_that_is_not_indexed_is_explained(index, library, path, reason):
    verdict = explain(Call(index), SearchRequest("heron"), path=path.format(docs=library)).verdict
    assert (verdict.status, verdict.rank) == ("not indexed", None)
    assert reason in verdict.reasons[0]


def test_terms_have_their_forms_roles_and_frequencies(index):
    profile = explain(Call(index), SearchRequest("the repair scaff* Zebrafink Kranich -nosuchword", "any"))
    terms = {term.term: term for term in profile.terms}
    assert profile.ignored == ["the"]
    assert {(form.word, form.relation) for form in terms["repair"].forms} >= {("repaired", "form")}
    assert [(form.word, form.documents) for form in terms["scaff*"].forms] == [("scaffolding", 3)]
    assert [terms[word].frequency for word in ("scaff*", "Zebrafink", "nosuchword")] == [
        "common",
        "very common",
        "absent",
    ]
    assert terms["nosuchword"].role == "excluded"
    assert {"parse", "expand", "match", "score", "passages"} <= profile.stages_ms.keys()
    assert (profile.filters, profile.facets, profile.documents) == (None, None, None)


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        (SearchRequest("Zebrafnik"), "Did you mean Zebrafink?"),
        (
            SearchRequest("heron AND pond AND attic"),
            "Without attic, 2 documents would",
        ),
        (SearchRequest("heron -pond"), "Without NOT pond, 2 documents"),
        (SearchRequest('"heron fish"'), "are in 2 documents, but apart"),
        (SearchRequest("herons", exact=True), "Without `exact`"),
        (SearchRequest("s*"), "so it hardly narrows"),
    ],
)
def test_advice_is_true_of_this_index(index, asked, says):
    assert says in " ".join(explain(Call(index), asked).advice)


def test_a_good_search_gets_no_advice(index):
    assert explain(Call(index), SearchRequest("roof attic")).advice == []


def test_filters_facets_and_scores_come_on_request(index):
    request = SearchRequest(
        "roof", filters=(FILTERS[2], Filter("file_extension", "in", values=("pdf", "txt")))
    )
    profile = explain(Call(index), request, ["filters", "facets", "scores"])
    assert [(each.before, each.after, each.alone) for each in profile.filters] == [(3, 2, 2), (2, 1, 2)]
    assert "language" in [each.field for each in profile.facets]
    assert profile.documents == index.search(request).hits
    for scored in (profile.documents[0], *profile.documents[0].passages):
        assert sum(scored.score_parts.values()) == pytest.approx(scored.score)
