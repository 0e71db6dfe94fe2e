import random
import re

import pytest

from mcp_fts.errors import StoreError
from mcp_fts.store import maintenance
from tests.store.filling import drop, found, put
from tests.store.processes import bytes_of, running

# FTS5 stores only the end of a word that starts like the one before, and `reversed` turns it round.
MARK = "qzxjxzq"


def text(rng, words, mark=""):
    return " ".join(f"{rng.randrange(10**6)}{mark}{rng.randrange(10)}" for _ in range(words))


def traces(database):
    return len(re.findall(MARK.encode(), bytes_of(database.path)))


def test_scrubbing_leaves_no_trace_of_deleted_text(database):
    rng = random.Random(1)
    secrets = []
    for number in range(30):  # in turns, so that pages hold both kinds and are split
        put(database, f"/docs/{number}.txt", text(rng, 200), keyed=True)
        secrets.append(put(database, f"/docs/{number}{MARK}.txt", text(rng, 200, MARK), keyed=True))
    for document in secrets:
        drop(database, document)
    assert traces(database)
    maintenance.optimize(database)
    assert (traces(database), maintenance.check(database)) == (0, [])


def test_scrubbing_works_again_and_again_on_a_small_index(database):
    """Here all of a table's segments share a level, and FTS5's "optimize" keeps its notes of deletion."""
    kept = put(database, "/docs/kept.txt", "apple", keyed=True)
    for number in range(6):
        secret = put(database, f"/docs/{MARK}.txt", f"{number}{MARK}", keyed=True)
        if number % 2:
            maintenance.tidy(database)
        drop(database, secret)
        maintenance.optimize(database)
        assert traces(database) == 0
    assert (found(database, "apple"), maintenance.check(database)) == ([kept], [])


def test_scrubbing_works_while_other_processes_search(database):
    put(database, "/docs/kept.txt", "apple")
    secret = put(database, "/docs/secret.txt", f"apple {MARK}")
    code = """
        import threading, time
        database = Database(path)
        def search():
            while True:
                with database.read() as connection:
                    assert connection.execute("SELECT count(*) FROM content('apple')").get
                    time.sleep(0.02)
        threads = [threading.Thread(target=search, daemon=True) for _ in range(4)]
        for thread in threads:
            thread.start()
        print("searching")
        input()
        print(all(thread.is_alive() for thread in threads))
    """
    with running(code, database.path) as child:
        assert child.stdout.readline() == "searching\n"
        drop(database, secret)
        maintenance.optimize(database)
        assert traces(database) == 0
        assert child.communicate("\n")[0] == "True\n"


def test_scrubbing_says_so_if_a_reader_keeps_the_text_alive(database):
    secret = put(database, "/docs/secret.txt", MARK)
    with database.read() as connection:
        connection.execute("SELECT count(*) FROM chunks").fetchall()
        drop(database, secret)
        with pytest.raises(StoreError, match="sqlite3 shell"):
            maintenance.optimize(database, patience=0.1)
    maintenance.optimize(database)
    assert traces(database) == 0


def test_optimizing_shrinks_the_file(database):
    put(database, "/docs/kept.txt", "apple")
    drop(database, put(database, "/docs/large.txt", text(random.Random(1), 20_000)))
    before, after = maintenance.optimize(database)
    assert before > 2 * after == 2 * database.path.stat().st_size
    assert found(database, "apple") == [1]


def test_tidying_leaves_one_segment_no_free_page_and_an_empty_wal(database):
    for number in range(3):
        put(database, f"/docs/{number}.txt", " ".join(f"w{word}" for word in range(9000)))
    maintenance.tidy(database)
    with database.read() as connection:
        assert connection.execute("SELECT count(DISTINCT segid) FROM content_idx").get == 1
        assert connection.pragma("freelist_count") == 0
    assert database.path.with_name("index.db-wal").stat().st_size == 0


@pytest.mark.parametrize(
    ("harm", "fault"),
    [
        ("UPDATE chunks SET text = 'other words'", "`content` does not match"),
        ("UPDATE metadata_content SET c0 = 'other'", "metadata"),
        ("UPDATE keys SET lemma_en = 'other'", "lemma_en"),
        ("DELETE FROM content_data WHERE id > 10", "content"),
        ("DELETE FROM metadata", "`metadata` lacks"),
        ("DELETE FROM files", "missing row"),
        ("DELETE FROM documents", "Chunks of no document"),
        ("UPDATE documents SET chunk_count = 7", "wrong number of chunks"),
        ("DELETE FROM words WHERE word = 'paid'", "`words` lacks: 1 (paid)"),
        ("INSERT INTO words (word, documents) VALUES ('ghost', 1)", "no document holds: 1 (ghost)"),
        ("UPDATE words SET documents = 2 WHERE word = 'paid'", "wrong count of documents: 1 (paid)"),
        ("DELETE FROM keys", "wrong keys"),
        ("UPDATE keys SET stem_de = '', stem_en = ''", "wrong keys"),
        ("DELETE FROM lemma_de", "`lemma_de` does not match"),
        ("UPDATE reversed SET spelling = 'x'", "`reversed` does not match"),
        ("INSERT INTO keys (id, parts_de, parts_en) VALUES (999, '', '')", "Keys of no word: 1"),
    ],
)
def test_checking_finds(database, harm, fault):
    put(database, "/docs/a.txt", "Müller ging, paid ½ for C++ 2024 東京", keyed=True)
    assert maintenance.check(database) == []
    with database.write() as connection:
        connection.execute(harm)
    assert fault in " ".join(maintenance.check(database))
