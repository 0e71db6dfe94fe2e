import os
import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import apsw
import pytest

from mcp_fts.errors import Damaged, IndexGone, NotFound, StoreError
from mcp_fts.store import maintenance
from mcp_fts.store.database import WAL_LIMIT, Database
from tests.store.filling import found, put
from tests.store.processes import bytes_of, overwrite, run, running

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@posix
def test_files_and_folders_are_for_their_owner_alone(tmp_path):
    with closing(Database(tmp_path / "a" / "b" / "index.db")) as database:
        put(database, "/docs/a.txt", "words")
        made = [tmp_path / "a", *(tmp_path / "a").rglob("*")]
        assert {"index.db", "index.db-wal", "index.db-shm"} <= {path.name for path in made}
        assert [path for path in made if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_opening_a_current_index_writes_nothing_and_imports_little(database):
    database.close()
    before = (database.path.stat().st_mtime_ns, sorted(os.listdir(database.path.parent)))
    code = """
        database = Database(path)
        found(database, "word")
        database.close()
        print({"sqlite_utils", "sqlite3", "filelock"} & set(sys.modules))
    """
    assert run(code, database.path) == "set()"
    assert (database.path.stat().st_mtime_ns, sorted(os.listdir(database.path.parent))) == before


def test_a_failed_write_leaves_nothing(database):
    with pytest.raises(apsw.ConstraintError), database.write() as connection:
        connection.execute("INSERT INTO state VALUES ('half', 1); INSERT INTO state VALUES ('half', 2)")
    with database.write() as connection:
        assert connection.execute("SELECT value FROM state WHERE name = 'half'").get is None


def test_a_read_is_a_snapshot_and_holds_up_no_writer(database):
    with database.read() as connection:
        assert connection.execute("SELECT count(*) FROM documents").get == 0
        document = put(database, "/docs/a.txt", "apple")
        assert connection.execute("SELECT count(*) FROM documents").get == 0
    assert found(database, "apple") == [document]


def test_threads_share_a_database(database):
    def work(number):
        return put(database, f"/docs/{number}.txt", "apple") in found(database, "apple")

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(40)))
    assert maintenance.check(database) == []


def test_processes_that_create_an_index_together_all_work(home):
    code = """
        import os
        print("ready")
        input()
        database = Database(path)
        for number in range(10):
            put(database, f"/docs/{os.getpid()}-{number}.txt", "apple")
    """
    with ExitStack() as stack:
        children = [stack.enter_context(running(code, home / "index.db")) for _ in range(3)]
        assert [child.stdout.readline() for child in children] == ["ready\n"] * 3
        for child in children:
            print(file=child.stdin, flush=True)
        assert [child.wait() for child in children] == [0] * 3
    with closing(Database(home / "index.db")) as database:
        assert len(found(database, "apple")) == 30


def test_a_writer_waits_for_another_and_outlives_its_death(database):
    code = """
        with Database(path).write() as connection:
            connection.execute("INSERT INTO folders (path) VALUES ('/half')")
            print("writing")
            input()
    """
    with running(code, database.path) as child:
        assert child.stdout.readline() == "writing\n"
        assert found(database, "apple") == []
        threading.Timer(0.2, child.kill).start()
        put(database, "/docs/a.txt", "apple")
    with database.read() as connection:
        assert connection.execute("SELECT path FROM folders").fetchall() == [("/docs",)]


def test_the_wal_stays_bounded_though_someone_is_always_reading(database):
    done = threading.Event()

    def read():
        while not done.is_set():
            with database.read() as connection:
                connection.execute("SELECT count(*) FROM state").fetchall()
                done.wait(0.05)

    sizes, step = [], WAL_LIMIT // 8
    with ThreadPoolExecutor(3) as pool:
        for _ in range(3):
            pool.submit(read)
        try:
            for _ in range(20):
                with database.write() as connection:
                    connection.execute("REPLACE INTO state VALUES ('ballast', randomblob(?))", (step,))
                sizes.append(os.path.getsize(f"{database.path}-wal"))
        finally:
            done.set()
    assert max(sizes) < 2 * WAL_LIMIT


def test_a_full_disk_is_explained_and_loses_nothing(database):
    document = put(database, "/docs/a.txt", "apple")
    with database.writer() as connection:
        connection.pragma("max_page_count", connection.pragma("page_count") + 2)
    with pytest.raises(StoreError, match="disk is full"):
        put(database, "/docs/b.txt", "apple pear " * 50_000)
    assert found(database, "apple") == [document]
    database.close()
    put(database, "/docs/b.txt", "apple pear " * 50_000)
    assert maintenance.check(database) == []


@posix
def test_a_write_that_the_system_refuses_is_explained(database):
    code = """
        import resource
        from mcp_fts.errors import StoreError
        database = Database(path)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        try:
            put(database, "/docs/b.txt", "apple pear " * 50_000)
        except StoreError as error:
            print(error)
    """
    assert "not full" in run(code, database.path)
    assert maintenance.check(database) == []


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_another_programs_database_is_refused_untouched(docs, journal):
    with closing(apsw.Connection(str(docs / "other.db"))) as connection:
        connection.pragma("journal_mode", journal)
        connection.execute("CREATE TABLE recipes (name)")
    assert_refused(docs / "other.db", "not an mcp-fts index")


def test_another_programs_wal_is_left_alone(docs):
    with closing(apsw.Connection(str(docs / "other.db"))) as connection:
        connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, True)
        connection.pragma("journal_mode", "WAL")
        connection.execute("CREATE TABLE recipes (name)")
    assert_refused(docs / "other.db", "not an mcp-fts index")


@pytest.mark.parametrize("text", ["x", "Dear tenant, " * 100])
def test_a_file_that_is_no_database_is_refused_untouched(docs, text):
    (docs / "letter.txt").write_text(text)
    assert_refused(docs / "letter.txt", "not an mcp-fts index")


def test_a_newer_index_is_refused_untouched(home, later):
    Database(home / "index.db", migrations=later("CREATE TABLE novel (x);")).close()
    assert_refused(home / "index.db", "newer mcp-fts.*Update")


@pytest.mark.parametrize(("offset", "length"), [(0, 100), (100, 16_000)])
def test_a_damaged_index_is_refused_untouched(database, offset, length):
    database.close()
    overwrite(database.path, offset, length)
    assert_refused(database.path, "damaged", Damaged)


def test_damage_that_a_query_meets_is_explained(database):
    put(database, "/docs/a.txt", "apple")
    with database.read() as connection:
        page = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'content_data'").get
        page_size = connection.pragma("page_size")
    database.close()
    overwrite(database.path, (page - 1) * page_size, page_size)
    with pytest.raises(Damaged):
        found(database, "apple")
    with pytest.raises(Damaged):
        put(database, "/docs/b.txt", "pear")
    assert maintenance.check(database)


def test_a_path_that_cannot_be_an_index_says_why(docs):
    (docs / "file").write_text("text")
    with pytest.raises(StoreError, match="is a folder"):
        Database(docs)
    with pytest.raises(StoreError, match="cannot be written"):
        Database(docs / "file" / "index.db")
    with pytest.raises(NotFound):
        Database(docs / "missing.db", read_only=True)
    assert os.listdir(docs) == ["file"]


@posix
def test_a_running_server_follows_an_index_that_was_deleted_and_made_anew(database):
    put(database, "/docs/a.txt", "apple")
    assert found(database, "apple")
    database.path.unlink()  # its WAL stays behind
    with pytest.raises(IndexGone):
        found(database, "apple")
    run("put(Database(path), '/docs/b.txt', 'pear')", database.path)
    put(database, "/docs/c.txt", "pear")
    assert (found(database, "apple"), found(database, "pear")) == ([], [1, 2])
    assert maintenance.check(database) == []


def assert_refused(path, message, kind=StoreError):
    before = (bytes_of(path), sorted(os.listdir(path.parent)))
    with pytest.raises(kind, match=message):
        Database(path)
    assert (bytes_of(path), sorted(os.listdir(path.parent))) == before
