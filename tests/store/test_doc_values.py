"""What is kept in memory equals the file, whatever has happened to it."""

import random
from collections import Counter

import pytest
from pyroaring import BitMap

from mcp_fts import SearchRequest
from mcp_fts.search.rank.ranking import by_column
from mcp_fts.store import doc_values
from tests.store.filling import put
from tests.support import index_of, write


def assert_equal(connection):
    rows = connection.execute("SELECT id, author, created_date FROM documents ORDER BY id").fetchall()
    every = doc_values.documents(connection)
    [authors], [created] = (
        doc_values.texts(connection, ["author"], every),
        doc_values.numbers(connection, ["created_date"], every),
    )
    held = [
        (document, authors.values[code] or None, None if time == doc_values.NO_NUMBER else time)
        for document, code, time in zip(every, authors.codes, created, strict=True)
    ]
    assert held == rows
    assert authors.counted() == Counter(author for _, author, _ in rows if author)


def test_it_follows_every_change_and_every_snapshot(database):
    dice = random.Random(1)
    for number in range(40):
        with database.read() as older:
            assert_equal(older)
            put(database, f"/docs/{number}.txt", "apple")
            with database.write() as connection:
                values = dice.choice(["A", "B", None]), dice.choice([1, 2, None]), dice.randint(1, 40)
                connection.execute("UPDATE documents SET author = ?, created_date = ? WHERE id >= ?", values)
                connection.execute("DELETE FROM documents WHERE id = ?", (dice.randint(1, 80),))
            with database.read() as newer:
                assert_equal(newer)
            if dice.random() < 0.2:
                assert_equal(older)


def test_it_follows_more_changes_than_the_file_remembers(database):
    for name in "ab":
        put(database, f"/docs/{name}.txt", "apple")
    with database.write() as connection:
        assert_equal(connection)
        connection.execute("UPDATE documents SET author = 'A' WHERE id = 1")
        connection.executemany("UPDATE documents SET created_date = ? WHERE id = 2", zip(range(20_001)))
        assert_equal(connection)
        assert connection.execute("SELECT count(*) FROM revisions").get == 20_000


def test_it_follows_a_restore_and_a_folder_added_inside_another(tmp_path):
    def held(index):
        extensions = index.search(SearchRequest()).facets["file_extension"]
        return sorted(it.value for it in extensions), [it.documents for it in index.statistics().folders]

    with index_of(tmp_path, {"sub/a.txt": "Miete"}) as index:
        [docs], backup = index.folders(), tmp_path / "backup.db"
        index.backup(backup)
        assert held(index) == (["txt"], [1])
        write(docs, {"b.md": "Strom"})
        index.add(docs / "sub")
        index.wait(index.sync())
        assert held(index) == (["md", "txt"], [1, 1])
        index.restore(backup)
        assert held(index) == (["txt"], [1])


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_many_documents_sort_as_in_sql(database, order):
    put(database, "/docs/a.txt", "apple")
    dice = random.Random(2)
    with database.write() as connection:
        connection.executemany(
            "INSERT INTO documents (file_id, file_type, collection, file_size, created_date, modified_date,"
            " indexed_date, length, word_count, chunk_count, title)"
            " VALUES (1, '', '', 0, ?, 0, 0, 0, 0, 0, '')",
            [(dice.choice([None, -5, *range(30)]),) for _ in range(1500)],
        )
        rows = connection.execute(
            f"SELECT id FROM documents ORDER BY created_date {order} NULLS LAST, id {order}"
        )
        expected = [document for (document,) in rows]
        assert list(by_column(connection, BitMap(expected), "created_date", order)) == expected
