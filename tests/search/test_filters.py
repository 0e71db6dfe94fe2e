"""Which documents a filter admits, and how facets count them."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.search.match.facets import MAX_VALUES
from tests.support import index_of, indexed, search, write


def page(author):
    return f'<meta charset="utf-8"><meta name="author" content="{author}"><p>Strom</p>'


FILES = {
    "lib-1.9/a.md": "# Übersicht\n\nStrom P-1 P-2",
    "lib-1.10/b.md": "# ÜBERSICHT\n\nStrom P-2",
    "lib-2.0/deep/c.txt": "Strom P-30 " + "und so weiter " * 400,
    "Büro/d.html": page("Ökostrom Beispiel"),
    "Büro 2/e.html": page("Example Energy"),
}
MODIFIED = {"a": "2023-12-31T23:59:59", "b": "2024-01-01T00:00", "c": "2024-12-31T23:59:59"}
TOPICS = {f"topics/{number}.md": f"# Thema {number:02}\n\nWasser" for number in range(MAX_VALUES + 5)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("docs"), FILES | TOPICS)
    for name in FILES:
        seconds = datetime.fromisoformat(MODIFIED.get(Path(name).stem, "2025-01-01")).timestamp()
        os.utime(folder / name, (seconds, seconds))
    return folder


@pytest.fixture(scope="module")
def ask(folder, tmp_path_factory):
    home = write(tmp_path_factory.mktemp("home"), {"config.toml": r"facets.project = { text = 'P-(\d+)' }"})
    database = indexed(folder, home)

    def ask(*filters, query="Strom"):
        with database.read() as connection:
            return search(connection, SearchRequest(query, filters=filters), load_settings(home))

    yield ask
    database.close()


def names(result):
    return "".join(sorted(Path(hit.document.path).stem for hit in result.hits))


def counts(result, field):
    return {facet.value: facet.count for facet in result.facets[field]}


@pytest.mark.parametrize(
    ("given", "found"),
    [
        (Filter("file_extension", value=".MD"), "ab"),
        (Filter("author", value="ökostrom BEISPIEL"), "d"),
        (Filter("author", value="Example"), ""),
        (Filter("author", value="Example*"), "e"),
        (Filter("author", "not", "Example Energy"), "abcd"),
        (Filter("collection", value="BU\u0308RO"), "d"),
        (Filter("version", "not_in", values=("1.9", "2.0")), "bde"),
        (Filter("version", "range", start="1.10"), "bc"),
        (Filter("version", "range", end=1), "ab"),
        (Filter("project", value=2), "ab"),
        (Filter("project", "not", 1), "bcde"),
        (Filter("project", "range", start=3, end=100), "c"),
        (Filter("modified_date", value=2024), "bc"),
        (Filter("modified_date", "not_in", values=(2023, 2025)), "bc"),
        (Filter("modified_date", "range", end="31.12.2024"), "abc"),
        (Filter("created_date", "not", 2024), "abcde"),
        (Filter("file_size", start="5 kB"), "c"),
        (Filter("title", value="Übersicht"), "ab"),
        (Filter("content", "not", "so weiter"), "abde"),
        (Filter("file_path", value="lib-2.0\\deep\\"), "c"),
        (Filter("file_path", value="Bu\u0308ro"), "d"),
        (Filter("file_path", "not", "a.md"), "bcde"),
        (Filter("file_path", value="/lib-2.0"), ""),
        (Filter("file_path", value="lib%"), ""),
    ],
)
def test_a_filter_admits(ask, given, found):
    assert names(ask(given)) == found


def test_a_path_may_be_absolute_or_start_at_home(ask, folder, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    assert names(ask(Filter("file_path", value=str(folder / "Büro")))) == "d"
    assert names(ask(Filter("file_path", value="~/lib-1.9/a.md"))) == "a"
    assert names(ask(Filter("file_path", value=folder.anchor))) == "abcde"


def test_a_hash_finds_its_file(ask):
    [hit] = ask(query="file_name:a").hits
    assert names(ask(Filter("content_hash", value=hit.document.content_hash.upper()))) == "a"


def test_a_fields_own_filter_does_not_narrow_its_counts(ask):
    result = ask(Filter("file_extension", value="md"), Filter("collection", value="lib"))
    assert counts(result, "file_extension") == {"md": 2, "txt": 1}
    assert counts(result, "version") == {"1.9": 1, "1.10": 1}
    assert counts(result, "project") == {"2": 2, "1": 1}
    assert "author" not in result.facets


def test_a_facets_count_is_what_its_filter_finds(ask):
    [facet] = ask(query="Strom file_extension:md").facets["topic"]
    assert facet.count == ask(Filter("topic", value=facet.value)).total == 2


def test_a_facet_lists_its_commonest_values_and_the_selected_one(ask):
    last = f"Thema {len(TOPICS) - 1}"
    assert len(counts(ask(query="Wasser"), "topic")) == MAX_VALUES
    listed = list(counts(ask(Filter("topic", value=last), query="Wasser"), "topic"))
    assert listed[MAX_VALUES:] == [last]


@pytest.mark.parametrize(
    ("given", "says"),
    [
        (Filter("file_extension", value="pdf"), "html (2), md (2), txt (1)"),
        (Filter("modified_date", value=1999), "2023-12-31 to 2025-01-01"),
        (Filter("created_date", value=1999), "no created_date"),
        (Filter("project", value=9), "2 (2), 1 (1), 30 (1)"),
        (Filter("file_path", value="nowhere"), "are below"),
    ],
)
def test_a_filter_that_empties_the_result_names_what_exists(ask, given, says):
    assert says in " ".join(ask(given).notes)


def test_the_spellings_of_a_value_add_up_among_many_values(tmp_path):
    authors = ["Zeta", "ZETA", "zeta"] + [f"Amt {number:02}" for number in range(50)]
    files = {f"{n}.md": f"---\nauthor: {author}\n---\nBrief {n}" for n, author in enumerate(authors)}
    with index_of(tmp_path, files) as index:
        counts = [(it.value, it.count) for it in index.search(SearchRequest("Brief")).facets["author"]]
    assert counts[:3] == [("ZETA", 3), ("Amt 00", 1), ("Amt 01", 1)]
