from contextlib import closing

import pytest

from mcp_fts.catalog import statistics
from mcp_fts.errors import NotFound
from mcp_fts.model.catalog import Collection, DateRange, FolderSummary, StaleFile, Unread
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.model.search import FacetCount
from mcp_fts.store.database import Database
from tests.store.filling import put


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("catalog") / "index.db")) as database:
        for version in ("5.2", "10.0"):
            for name in ["index.md", "topics/db.md", *(f"ref/{n:02}.md" for n in range(20))]:
                path = f"/docs/django-{version}/{name}"
                put(database, path, "text", collection="django", version=version, language="en")
        put(database, "/docs/empty.txt", modified_date=5)
        put(
            database,
            "/docs/a-scan.pdf",
            file_type="pdf",
            gaps=[Gap(Reason.NEEDS_OCR, "A scan.", "pages 1-2")],
        )
        put(database, "/docs/box.zip", member="x.pdf", gaps=[Gap(Reason.PASSWORD, "Locked.")])
        gap = Gap(Reason.DAMAGED, "Cut short.", "bill.pdf")
        mail = {"file_type": "email", "language": "de", "created_date": 700, "collection": "Post"}
        put(database, "E:\\Post\\2024\\mail.eml", "Hallo", folder="E:\\Post", gaps=[gap], **mail)
        with database.write() as connection:
            connection.execute("""
                UPDATE folders SET offline = 'missing' WHERE path LIKE 'E:%';
                UPDATE files SET stale = 'no permission' WHERE path = '/docs/empty.txt';
                INSERT INTO skipped (path, rule) VALUES ('/docs/.env', 'secret'), ('/docs/id_rsa', 'secret')
            """)
        with database.read() as connection:
            yield connection


def drawn(tree):
    return [" " * entry.depth + entry.name for entry in tree.entries]


def test_statistics_count_the_documents_that_were_read(db):
    found = statistics.statistics(db)
    assert (found.documents, found.chunks, found.files, found.source_size) == (46, 45, 48, 4800)
    assert found.languages == [FacetCount("en", 44), FacetCount("de", 1)]
    assert found.file_types == [FacetCount("text", 45), FacetCount("email", 1)]
    assert found.dates == {
        "created_date": DateRange(700, 700),
        "modified_date": DateRange(5, 1000),
        "indexed_date": DateRange(2000, 2000),
    }


def test_statistics_name_all_that_is_missing(db):
    found = statistics.statistics(db)
    assert found.unread == [
        Unread("/docs/box.zip", "password", "Locked.", "x.pdf", None),
        Unread("E:\\Post\\2024\\mail.eml", "damaged", "Cut short.", None, "bill.pdf"),
        Unread("/docs/a-scan.pdf", "needs OCR", "A scan.", None, "pages 1-2"),
    ]
    assert found.folders == [
        FolderSummary("/docs", 45, 2, None, None),
        FolderSummary("E:\\Post", 1, 1, None, "missing"),
    ]
    assert found.stale == [StaleFile("/docs/empty.txt", "no permission")]
    assert [(skip.rule, skip.count) for skip in found.skipped] == [("secret", 2)]


def test_lists_are_bounded_and_counts_are_not(db):
    found = statistics.statistics(db, limit=0)
    assert (found.unread, found.unread_count, found.stale, found.stale_count) == ([], 3, [], 1)
    found = statistics.sources(db, limit=1, unread_limit=1)
    assert (len(found.collections), found.collection_count, len(found.unread), found.unread_count) == (
        1,
        3,
        1,
        3,
    )
    damaged = [file for file in statistics.unread(db) if file.reason == "damaged"]
    assert statistics.unread(db, offset=1, limit=1) == statistics.unread(db, collection="Post") == damaged


def test_an_empty_index_has_statistics(home):
    with closing(Database(home / "index.db")) as database, database.read() as connection:
        found = statistics.statistics(connection)
        assert (found.documents, found.chunks, found.dates, found.folders) == (0, 0, {}, [])
        with pytest.raises(NotFound, match="Add a folder"):
            statistics.tree(connection, "django")


def test_collections_list_their_versions_newest_first(db):
    assert statistics.sources(db).collections == [
        Collection("django", 44, (FacetCount("10.0", 22), FacetCount("5.2", 22))),
        Collection("docs", 1, ()),
        Collection("Post", 1, ()),
    ]


def test_a_tree_shows_upper_levels_first_and_counts_the_rest(db):
    tree = statistics.tree(db, "Django-5.2", limit=7)
    assert drawn(tree) == [
        "/docs/django-5.2",
        " ref",
        "  00.md",
        "  01.md",
        " topics",
        "  db.md",
        " index.md",
    ]
    assert (tree.collection, tree.documents, tree.omitted) == ("django-5.2", 22, 18)
    assert (tree.entries[1].documents, tree.entries[1].omitted) == (20, 18)
    assert tree.entries[2].path == "/docs/django-5.2/ref/00.md"


def test_a_tree_opens_at_a_folder(db):
    tree = statistics.tree(db, "django", path="django-10.0/topics")
    assert drawn(tree) == ["/docs/django-10.0/topics", " db.md"]
    with pytest.raises(NotFound, match="no folder"):
        statistics.tree(db, "django", path="missing")


def test_a_tree_follows_the_paths_of_another_system(db):
    assert drawn(statistics.tree(db, "post")) == ["E:\\Post\\2024", " mail.eml"]


def test_an_unknown_collection_names_those_there_are(db):
    with pytest.raises(NotFound, match=r"- django-10\.0\n- django-5\.2"):
        statistics.tree(db, "django-4.0")
