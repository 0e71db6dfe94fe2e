"""Matches that would mislead, and notes that give a way on."""

from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from tests.support import answer, write

FILES = {
    "english.txt": "Salt and pepper, a stable sTable.",
    "change.txt": "Wir haben das geändert. Bitte aktivieren.",
    "lease.txt": "Die Kaution ist 2.500,00 EUR, doch die Miete 1500 EUR. Zimmer 12 34.",
    "Kopie von lease.txt": "Die Kaution ist 2.500,00 EUR, doch die Miete 1500 EUR. Zimmer 12 34.",
    "schema.sql": "CREATE INDEX IF NOT EXISTS x; -- java -Xmx1g; Zahl Keller",
    "code.md": "Use squared:\n\n```\ndef squared(x):\n\n    return x ** 2\n```\n",
    "list.txt": "[19.99,349.50] no tablet, no table? 80,- only",
    "broken.pdf": "%PDF-1.7\n",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    top = tmp_path_factory.mktemp("honesty")
    with Index(settings=load_settings(top / "home")) as index:
        index.add(write(top / "docs", FILES))
        index.wait(index.sync())
        yield index


def found(index, query):
    return [Path(hit.document.path).stem for hit in index.search(SearchRequest(query)).hits]


def notes(index, query):
    return " ".join(index.search(SearchRequest(query)).notes)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ändern", ["change"]),
        ("Aktie", []),
        ("table", ["list"]),
        ("500,00", []),
        ("12,34", []),
        ("1234", []),
        ("12,00", []),
        ("80,00", ["list"]),
        ("349.50", ["list"]),
        ("notable", []),
        ("2500,00", ["lease"]),
        ("1.500,00", ["lease"]),
        ("/.{11}/", []),
        ("/.{10}/", ["change"]),
        ("/........../", ["change"]),
    ],
)
def test_only_what_is_meant_matches_and_an_original_leads_its_copies(index, query, expected):
    assert found(index, query) == expected


def test_a_question_finds_an_absent_compound_by_its_parts(index):
    assert found(index, "Wie hoch ist die Mietkaution?") == ["lease"]
    said = notes(index, "Wie hoch ist die Mietkaution?")
    assert "Mietkaution occurs nowhere. Matched by its parts: miete and kaution." in said
    assert "doch" not in said


@pytest.mark.parametrize(
    ("query", "occurs"), [("INDEX IF NOT EXISTS", True), ("java -Xmx1g", True), ("Zahl -Keller", False)]
)
def test_pasted_text_that_excludes_itself_is_pointed_out(index, query, occurs):
    assert (found(index, query), "in quotes" in notes(index, query)) == ([], occurs)


def test_a_field_clause_that_empties_the_result_is_named(index):
    assert notes(index, "Miete file_extension:docx") == (
        "The clause file_extension (docx) matches none of the 2 documents found. "
        "Their file_extension is txt (2)."
    )


def test_an_exclusion_inside_brackets_is_counted(index):
    assert "The exclusion removed 2 documents." in notes(index, "(Miete NOT Zimmer) OR pepper")


def test_terms_of_the_content_are_counted_without_names(index):
    assert index.suggest("tx", "content", 5) == []
    assert [(term.value, term.count) for term in index.suggest("", "content", 2)] == [
        ("eur", 2),
        ("kaution", 2),
    ]


def test_fenced_code_is_quoted_as_it_is(index):
    rows = answer(index, "search", query="squared").text.splitlines()
    assert rows[-6:] == [
        "> Use **squared**:",
        "> ```",
        "> def squared(x):",
        ">",
        ">     return x ** 2",
        "> ```",
    ]
