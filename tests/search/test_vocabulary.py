"""Patterns' words, completions and corrections."""

from itertools import islice, product

import pytest

from mcp_fts.errors import InvalidRequest
from mcp_fts.query.limits import MAX_EXPANSION
from mcp_fts.query.parser import parse
from mcp_fts.search.expand import patterns
from mcp_fts.search.expand.patterns import words_for
from mcp_fts.search.suggest import did_you_mean, suggest
from mcp_fts.store.database import Database
from mcp_fts.store.tables import words
from tests.support import indexed, write

FILES = {
    "eins.md": "# Kündigung\n\nDie Kündigungsfrist der Miete. Frau Müller, Herr Meier, Straße. C++ 4711",
    "zwei.md": "# Kunde\n\nDie Miete, die Arbeitsverträge und die Vertragslaufzeit. Herr Maier paid.",
    "drei.html": '<meta charset="utf-8"><meta name="author" content="Büro Example"><p>Miete der Mitte',
}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    database = indexed(write(tmp_path_factory.mktemp("docs"), FILES), tmp_path_factory.mktemp("home"))
    with database.read() as connection:
        yield connection
    database.close()


def matching(connection, text, **options):
    [leaf] = parse(text).root.keywords
    return " ".join(sorted(word for word, _ in words_for(connection, leaf, **options)))


def suggested(connection, prefix, field="content", limit=10):
    return [(term.value, term.count) for term in suggest(connection, prefix, field, limit)]


@pytest.mark.parametrize(
    ("text", "found", "found_exactly"),
    [
        ("KÜND*", "kündigung kündigungsfrist", "kündigung kündigungsfrist"),
        ("kuend*g", "kündigung", ""),
        ("kund*", "kunde kündigung kündigungsfrist", "kunde"),
        ("pay*", "paid", ""),
        ("vertrag*", "vertragslaufzeit", "vertragslaufzeit"),
        ("*svertrag", "arbeitsverträge", ""),
        ("*träge", "arbeitsverträge", "arbeitsverträge"),
        ("*asse", "straße", ""),
        ("*ay", "paid", ""),
        ("*ündig*", "kündigung kündigungsfrist", "kündigung kündigungsfrist"),
        ("M?ller", "müller", "müller"),
        ("stra?e", "straße", "straße"),
        ("?aier", "maier", "maier"),
        ("47*", "4711", "4711"),
        ("Meier~1", "maier meier", "maier meier"),
        ("Meite~1", "miete", "miete"),
        ("Mueller~1", "müller", ""),
        ("/M[ae]ier/", "maier meier", "maier meier"),
        ("/eie./", "", ""),
        (r"/\d{4}/", "4711", "4711"),
    ],
)
def test_a_patterns_words(connection, text, found, found_exactly):
    assert matching(connection, text) == found
    assert matching(connection, text, exact=True) == found_exactly


@pytest.fixture
def unkeyed(home):
    """Puts words into an index, as they are between being written and getting their keys."""
    database = Database(home / "index.db")

    def holding(some):
        with database.write() as connection:
            words.count(connection, dict.fromkeys(some, 1), {})
        return database.read()

    yield holding
    database.close()


def test_a_wide_pattern_is_complete_or_refused(unkeyed):
    many = list(islice(map("".join, product("abcdefgh", repeat=5)), MAX_EXPANSION + 1))
    with unkeyed(f"x{word}" for word in many) as connection:
        assert matching(connection, "*a").split() == [f"x{word}" for word in many if word.endswith("a")]
        for text in ("x*", "/x.*/"):
            with pytest.raises(InvalidRequest, match="too wide"):
                matching(connection, text)


def test_a_regular_expression_that_would_never_end_is_stopped(unkeyed, monkeypatch):
    monkeypatch.setattr(patterns, "MAX_REGEX_SECONDS", 0.2)
    with unkeyed(["a" * 200 + "b"]) as connection, pytest.raises(InvalidRequest, match="stopped"):
        matching(connection, "/(a|aa)+/")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Kündigungsfirst", "Kündigungsfrist"),
        ("mieete", "miete"),
        ("miite", "miete"),  # Mitte is as near, but in fewer documents
        ("Vertrakslaufzeid", "Vertragslaufzeit"),
        ("Fertraslaufzeit", "Vertragslaufzeit"),
        ("Xylophon", None),
        ("4712", None),
        ("", None),
    ],
)
def test_did_you_mean(connection, typed, offered):
    assert did_you_mean(connection, typed) == offered


def test_words_are_completed_with_their_document_counts(connection):
    assert suggested(connection, "Mi") == [("miete", 3), ("mitte", 1)]
    assert suggested(connection, "die kuend*", limit=1) == [("kündigung", 1)]
    assert suggested(connection, "c+") == [("c++", 1)]
    assert suggested(connection, "", limit=1) == [("miete", 3)]


def test_a_field_has_its_own_words_and_values(connection):
    assert suggested(connection, "kuend", "heading") == [("kündigung", 1)]
    assert suggested(connection, "", "heading") == [("kunde", 1), ("kündigung", 1)]
    assert suggested(connection, "mi", "title") == []
    assert suggested(connection, "", "file_name", 1) == [("md", 2)]
    assert suggested(connection, "", "file_extension") == [("md", 2), ("html", 1)]
    assert (
        suggested(connection, "exam", "author")
        == suggested(connection, "buer", "author")
        == [("Büro Example", 1)]
    )


@pytest.mark.parametrize(("field", "limit"), [("file_size", 10), ("titel", 10), ("content", 0)])
def test_a_bad_field_or_limit_is_refused(connection, field, limit):
    with pytest.raises(InvalidRequest):
        suggest(connection, "a", field, limit)


def test_a_deleted_documents_words_vanish(docs, home):
    indexed(write(docs, {"a.md": "Zaunkönig Zaun", "b.md": "Zaun"}), home).close()
    (docs / "a.md").unlink()
    database = indexed(docs, home)
    with database.read() as connection:
        assert suggested(connection, "zaun") == [("zaun", 1)]
        assert did_you_mean(connection, "Zaunköng") is None
    database.close()
