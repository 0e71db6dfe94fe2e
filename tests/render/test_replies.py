import json
import re
import shlex
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.errors import IndexGone, InvalidRequest
from mcp_fts.model.catalog import Excerpt, ExcerptChunk
from mcp_fts.model.replies import SearchReply
from mcp_fts.model.search import DocumentInfo, FacetCount, Filter, Hit, Passage, SearchRequest, SearchResult
from mcp_fts.render import advice, document, fit
from mcp_fts.render.fields import chosen
from mcp_fts.render.json import dumps
from mcp_fts.render.passages import shortened, starred
from mcp_fts.render.search import facets_to_count, results
from mcp_fts.render.view import View

INFO = DocumentInfo(
    id=1,
    path="/docs/miete.pdf",
    member=None,
    title="Mietvertrag",
    author=None,
    language="de",
    file_type="pdf",
    collection="docs",
    version=None,
    file_size=1000,
    content_hash=None,
    created_date=None,
    modified_date=1_718_452_800,
    indexed_date=1_718_452_800,
    pages=4,
    length=100,
    offline=False,
    stale=None,
    unread=None,
    date="2024-06-15",
    date_source="text",
)
# Text that looks like a reply's own structure, or that a terminal would obey.
AWKWARD = st.lists(
    st.sampled_from(
        ["\n", "\r", "\u2028", "\x85", "\x1b[2J", "## 2. ", "Note: ", "chunk 9", "*", "`", "```", "a", " "]
    )
).map("".join)


def passage(text, word="Miete", **changes):
    highlights = tuple(found.span() for found in re.finditer(word, text))
    made = Passage(65536, text, highlights, "", None, None, None, None, 1.0, {"bm25": 1.0}, (word,), 1.0, 0.5)
    return replace(made, **changes)


def hit(*passages, **changes):
    return Hit(replace(INFO, **changes), 1.0, {"bm25": 1.0}, passages)


def rendered(hits, *, json=False, fields=(), named=(), total=0, **more):
    result = SearchResult(total or len(hits), 1, total > len(hits), hits, **more)
    reply = SearchReply(SearchRequest(page_size=len(hits)), result, fields, named)
    return fit.render(reply, results, View(json, fit.MAX_REPLY))


def test_a_card_has_title_path_date_and_place():
    place = {"page": 4, "page_label": "2", "heading": "Mietvertrag > Garage"}
    assert rendered([hit(passage("Die Miete steigt.", **place))]).split("\n") == [
        "1 document.",
        "",
        "## 1. Mietvertrag",
        "`/docs/miete.pdf` · 2024-06-15",
        "chunk 65536 · page 4 (printed 2) · # Garage",
        "> Die **Miete** steigt.",
    ]


def test_code_keeps_its_lines_and_its_asterisks_are_no_match():
    text = rendered([hit(passage("def f(**kwargs):\n    return *Miete * 2"))])
    assert text.endswith("> def f(\\*\\*kwargs):\n>     return \\***Miete** * 2")


def test_what_is_amiss_is_marked_however_the_reply_is_trimmed():
    amiss = replace(hit(offline=True, stale="locked", unread="page 3: needs OCR"), missing_terms=("Garage",))
    hits = [replace(amiss, copies=("/docs/kopie.pdf",))]
    text = rendered(hits, fields=("path",))
    assert all(word in text for word in ("Offline", "locked", "needs OCR", "without: Garage", "kopie.pdf"))
    [data] = json.loads(rendered(hits, json=True, fields=("path",)))["documents"]
    assert data.keys() == {"path", "offline", "stale", "unread", "missing_terms", "copies", "copy_count"}


@given(AWKWARD)
def test_a_document_cannot_add_lines_to_a_card(text):
    one = hit(
        passage(text + "Miete" + text, heading=text), title=text, author=text, path="/" + text, member=text
    )
    lines = rendered([one]).splitlines()
    if lines[3].startswith("chunk"):  # a title that repeats the name has no line of its own
        lines.insert(3, "")
    assert [row[:5] for row in lines[:5]] == ["1 doc", "", "## 1.", lines[3][:5], "chunk"]
    assert all(row.startswith("> ") and row.isprintable() for row in lines[5:])
    assert re.sub(r"\\\*", "", "\n".join(lines[5:])).count("**") == 2


@given(AWKWARD)
def test_a_document_cannot_leave_its_fence(text):
    piece = ExcerptChunk(65536, f"a{text}a", "", 1, None, None, None)
    lines = fit.render(Excerpt(INFO.path, INFO, (piece,)), document.reply, View()).splitlines()
    assert lines[4] == lines[-3]
    assert not any(lines[4] in row for row in lines[5:-3])


@given(st.text())
def test_json_is_exact_and_holds_no_control_character(text):
    assert json.loads(dumps(text)) == text
    assert not re.search("[\x00-\x1f\x7f-\x9f]", dumps(text))


@given(st.lists(st.sampled_from(["Miete", " ", "\n", "x" * 40, "Haus "]), max_size=80), st.integers(30, 300))
def test_a_shortened_passage_keeps_a_match_in_the_right_place(words, width):
    long = passage("".join(words))
    short = shortened(long, width)
    assert len(short.text) <= width + 4
    assert short.text.strip("… ") in long.text
    assert bool(short.highlights) == bool(long.highlights)
    assert all("Miete".startswith(short.text[start:end]) for start, end in short.highlights)
    assert ("**Miete**" in starred(short)) == bool(long.highlights)


@pytest.mark.parametrize("as_data", [False, True])
@pytest.mark.parametrize("count", [10, 40, 100])
def test_a_large_page_shrinks_and_drops_no_document(as_data, count):
    long = passage(
        'Ein "Satz" dazu. ' * 40 + "Miete " + "und mehr " * 40, heading="Kapitel > " * 30, line=120
    )
    hits = [hit(*[long] * 2, path=f"/{'Ordner/' * 12}{n}.pdf", title="Titel " * 50) for n in range(count)]
    text = rendered(hits, json=as_data)
    assert len(text) < (8000 if count == 10 and not as_data else 40_000)
    assert f"/{'Ordner/' * 12}" in text
    assert all(f"{n}.pdf" in text for n in range(count))
    assert text.count("**Miete**") >= count
    assert not as_data or len(json.loads(text)["documents"]) == count


def test_a_page_that_cannot_fit_is_refused():
    with pytest.raises(InvalidRequest, match="fewer"):
        rendered([hit(path="/" + "x" * 1000)] * 100)


def test_markdown_shows_a_facet_only_where_it_narrows_a_long_result_or_was_named():
    facets = {
        "language": [FacetCount("de", 20), FacetCount("en", 10)],
        "file_extension": [FacetCount("pdf", 29), FacetCount("md", 1)],
        "version": [FacetCount("6.0", 3)],
    }
    assert rendered([hit()], total=30, facets=facets).endswith("Facets: language: de (20), en (10)")
    assert "Facets" not in rendered([hit()] * 30, facets=facets)
    assert "version: 6.0 (3)" in rendered([hit()], named=("version",), facets=facets)


def test_a_shared_folder_a_name_and_a_heading_are_each_said_once():
    first = hit(
        passage("Garage\n\nDie Miete steigt.", heading="Garage"), path="/home/docs/a/x.md", title="x.md"
    )
    text = rendered([first, hit(path="/home/docs/ab/y.md")])
    assert "Paths are in `/home/docs/`" in text
    assert "## 1. `a/x.md` · " in text
    assert [text.count(part) for part in ("/home/docs", "x.md", "Garage")] == [1, 1, 1]


def test_a_hit_says_so_when_shortening_hides_a_match():
    hits = [hit(passage("Miete " + "und so fort " * 200 + "Miete"))] * 10
    assert "· more matches" in rendered(hits)
    assert "more matches" not in rendered([hit(passage("Miete und Miete"))])


def test_only_facets_that_are_shown_are_counted():
    request = SearchRequest(filters=(Filter("topic", value="x"), Filter("file_size", value=1)))
    asked = {"language", "file_extension", "collection", "version", "author", "year", "topic", "project"}
    assert set(facets_to_count(request, (), (), ["project"], json=False)) == asked
    assert facets_to_count(request, (), (), [], json=True) is None
    assert facets_to_count(request, chosen(["Title, file_path"]), (), [], json=False) == ()


def test_an_error_of_the_store_gets_its_way_out():
    assert advice.explained(IndexGone("Gone."), advice.Setup()).endswith("index your folders again.")


@given(st.text("ab '\"$;`\\*é", min_size=1))
def test_a_path_in_a_command_stays_one_argument(path):
    assert shlex.split(advice.quoted(path, windows=False)) == [path]


def test_a_path_that_windows_would_expand_is_left_for_the_user_to_fill_in():
    assert advice.quoted(r"C:\Akten & Briefe", windows=True) == r'"C:\Akten & Briefe"'
    assert advice.quoted(r"C:\$(date)", windows=True) == advice.quoted("a\nb", windows=False) == "PATH"


def test_a_heading_of_signs_takes_no_fence_with_it():
    assert rendered([hit(passage("```\nMiete\n```", heading="&&"))]).count("```") == 2
