"""The first reply holds the answer: the first document, its passage, and what is left out."""

from pathlib import Path

import pytest

from mcp_fts import Filter, SearchRequest
from mcp_fts.store.tables import jobs
from mcp_fts.text import dates
from tests.support import answer, index_of

PADDING = "Several steps may run at once, and each takes its own share of what there is. "
ROWS = "".join(
    f"{n % 28 + 1:02}.03.2024;{'Tankstelle' if n % 40 == 39 else 'Markt'};-{n},00\n" for n in range(400)
)
CHANGES = "a: b\n" * 380
BROKEN = b"%PDF-1.7 and nothing else"
FILES = {
    "toolbox/settings.html": "<h1>Settings</h1><dl><dt>sort_mem (integer)<dd>Sets the memory for a step. "
    f"{PADDING * 3}The default is eight megabytes.<dt>hash_factor<dd>Multiplies sort_mem for hash tables. "
    "The default is 2.0, which doubles sort_mem."
    "<dt>max_sort_mem<dd>The default limit of max_sort_mem is large.</dl>",
    "toolbox/changes.md": "# Release notes\n\n- Raise sort_mem in tests.\n- Report sort_mem.\n"
    "- Fix shop.cart.add, shop.cart.add.\n",
    "toolbox/cart.rst": "Cart\n====\n\n.. module:: shop.cart\n\n.. function:: add(item)\n\n   Puts it in.\n",
    "toolbox/tool-commit.md": "Records the staged changes.\n",
    "toolbox/tool-commit-graph.md": "Run tool commit-graph after each tool commit, for the commit graph.\n",
    "toolbox/insert.md": "# Insert\n\nThis is also known as upsert.\n",
    "notes/api.md": f"# API\n\n## `load_all`\n\n<!--\n{CHANGES}-->\n\nLoads everything. {PADDING * 20}\n",
    "notes/talk.md": "A talk on upsert, upsert, upsert.",
    "notes/prose.md": "We read file after file. Read file names, read file sizes.",
    "notes/code.md": f"{PADDING}Call read_file.",
    "notes/longer.md": "Call read_file_async, read_file_async.",
    "notes/runtime.md": "The service runs on ASP.NET, that is, on .NET 8.",
    "notes/income.md": "Net income rose; see example.net for the net figures.",
    "notes/contents.txt": "".join(f"{n} Sluice gates . . . . . . . . {n}\n" for n in range(1, 7)),
    "notes/canal.txt": f"{PADDING}The sluice gates open at noon.",
    "home/konto.csv": f"Konto;Giro\n\nDatum;Empfänger;Betrag\n{ROWS}",
    "home/brief.txt": "Wasserwerk Beispielstadt\nAm Fluss 1\n12345 Beispielstadt\n\n"
    + "Zeichen 4711\n" * 130
    + "\nIhr Abschlag steigt ab Mai auf 40 Euro.\n",
    "home/auszug.txt": "".join(
        f"0{n}.02.2024 Zahlung -{n},00\nLaden{n}\nReferenz {n}\n" for n in range(1, 9)
    ),
    "home/meyer.txt": "Ein Brief an Meyer.",
    "home/scan0001.pdf": BROKEN,
    "home/Zahnarzt.pdf": BROKEN + b".",
    "other/Reise.pdf": BROKEN + b"..",
    **{f"bills/{n}.txt": f"Festnetz Monat{n}. {PADDING * 20}" for n in range(12)},
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("answers"), FILES) as index:
        yield index


def names(result):
    return [Path(hit.document.path).name for hit in result.hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("tool commit", "tool-commit.md"),
        ("sort_mem", "settings.html"),
        ("shop.cart.add", "cart.rst"),
        ("read_file", "code.md"),
        ("sluice gates", "canal.txt"),
        ("toolbox upsert", "insert.md"),
        ("toolbo upsert", "insert.md"),
    ],
)
def test_the_first_hit(index, query, first):
    assert names(index.search(SearchRequest(query)))[0] == first


def test_a_collection_alone_is_no_partial_match(index):
    assert names(index.search(SearchRequest("toolbo upsert"))) == ["insert.md", "talk.md"]


def test_a_leading_dot_is_part_of_a_name(index):
    assert names(index.search(SearchRequest(".NET"))) == ["runtime.md"]
    assert "income.md" in names(index.search(SearchRequest("net")))


def test_a_passage_starts_at_its_term_and_keeps_to_its_definition(index):
    passage = index.search(SearchRequest("sort_mem default")).hits[0].passages[0]
    assert passage.heading == "Settings > sort_mem (integer)"
    assert passage.text.startswith("sort_mem (integer)")
    assert passage.text.endswith("The default is eight megabytes.")


def test_rows_stand_under_their_header_and_the_hit_admits_to_more(index):
    [hit] = index.search(SearchRequest("Tankstelle")).hits
    for passage in hit.passages:
        header, *rows = (row for row in passage.text.split("\n") if row != "…")
        assert header == "Datum | Empfänger | Betrag"
        assert all("Tankstelle" in row and row.endswith(",00") for row in rows)
    assert hit.more_matches
    assert "mcp-fts lines" in answer(index, "search", query="Tankstelle").text
    assert not index.search(SearchRequest("Meyer")).hits[0].more_matches


def test_a_payee_comes_with_the_amount_above_it(index):
    assert "-5,00 Laden5 Referenz 5" in index.search(SearchRequest("Laden5")).hits[0].passages[0].text


def test_a_named_section_is_shown_from_its_first_words(index):
    assert index.search(SearchRequest("load_all")).hits[0].passages[0].text.startswith("Loads everything.")


def test_a_letterhead_comes_with_the_letter(index):
    text = index.search(SearchRequest("Wasserwerk")).hits[0].passages[0].text
    assert text.startswith("Wasserwerk")
    assert text.endswith("Ihr Abschlag steigt ab Mai auf 40 Euro.")


def test_the_first_hits_get_the_most_text(index):
    lengths = [
        sum(len(it.text) for it in hit.passages) for hit in index.search(SearchRequest("Festnetz")).hits
    ]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] > 5 * lengths[-1] > 0


def test_beside_full_matches_three_partial_ones_are_only_named(index):
    result = index.search(SearchRequest("Festnetz Monat3"))
    assert (result.total, [bool(hit.passages) for hit in result.hits]) == (1, [True, False, False, False])
    text = answer(index, "search", query="Festnetz Monat3").text
    assert (text.count("\n## "), text.count("partial match")) == (1, 3)
    assert "11 more documents" in text


@pytest.mark.parametrize(
    ("query", "filters", "named"),
    [
        ("Implantat", (), {"scan0001", "Zahnarzt", "Reise"}),
        ("Implantat", (Filter("collection", value="other"),), {"Reise"}),
        ("Implantat", (Filter("file_type", value="text"),), set()),
        ("Implantat -Reise", (), {"scan0001", "Zahnarzt"}),
        ("Implantat file_name:Reise", (), {"Reise"}),
        ("Abschlag", (), {"scan0001"}),
        ("upsert", (), set()),
    ],
)
def test_unread_files_are_named_where_they_could_hold_the_answer(index, query, filters, named):
    result = index.search(SearchRequest(query, filters=filters))
    note = " ".join(note for note in result.notes if "Could not be read" in note)
    assert {name for name in ("scan0001", "Zahnarzt", "Reise") if name in note} == named


@pytest.mark.parametrize(
    "query",
    [
        "Wer ist Meier~1?",
        "Wer ist /Me[iy]er/?",
        "gibt es hier wohl irgendwo so etwas wie Post für Meier~1 oder nicht",
    ],
)
def test_a_question_keeps_its_patterns(index, query):
    assert "meyer.txt" in names(index.search(SearchRequest(query)))


def test_a_pattern_that_a_question_drops_is_named(index):
    assert "*eye* was searched as plain words" in index.search(SearchRequest("Wer ist *eye* hier?")).notes[0]


def test_two_variants_of_one_query_are_told_apart(index):
    reply = answer(index, "compare_queries", queries=({"query": "gate"}, {"query": "gate", "exact": True}))
    assert "Query 1, `gate` (exact: false): 2 documents" in reply.text
    assert "Query 2, `gate` (exact: true): 0 documents" in reply.text


def test_an_index_that_is_being_filled_is_not_called_empty(tmp_path, docs):
    with index_of(tmp_path, {}) as index:
        assert index.search(SearchRequest("heron")).notes == ["The index is empty."]
        with index.open().write() as connection:
            jobs.queue(connection, "add", [str(docs)])
        [note] = index.search(SearchRequest("heron")).notes
        assert "nothing can be searched yet" in note


def test_pasted_rows_have_each_chunk_read_for_its_days_once(tmp_path, monkeypatch):
    with index_of(tmp_path, {"konto.csv": ROWS}) as index:
        read, find = [], dates.find
        monkeypatch.setattr(dates, "find", lambda text: read.append(text) or find(text))
        assert index.search(SearchRequest(ROWS[:2000].replace(";", " "))).total == 1
    chunks = [text for text in read if text.count("\n") > 20]
    assert 0 < len(chunks) == len(set(chunks))


def test_only_a_scan_that_may_bring_something_is_mentioned(tmp_path):
    with index_of(tmp_path, {"a.txt": "heron"}) as index:

        def notes_during(kind):
            with index.open().write() as connection:
                jobs.queue(connection, kind, [str(tmp_path / "docs")])
            return " ".join(index.search(SearchRequest("heron")).notes)

        assert not notes_during("sync")
        assert "documents may be missing" in notes_during("add")
