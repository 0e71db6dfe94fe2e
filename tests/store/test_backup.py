import os
import stat
import sys
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from mcp_fts.config import load_settings
from mcp_fts.errors import InvalidRequest, NotFound, StoreError
from mcp_fts.store import functions, maintenance
from mcp_fts.store.backup import backups, copies
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs
from tests.store.filling import drop, found, put
from tests.store.processes import bytes_of, overwrite, running

FORMS = functions.phrase([["apple", "pear"]])  # which only the replaced tokenizer understands


@pytest.fixture
def saved(database, docs):
    put(database, "/docs/a.txt", "apple")
    backups.create(database, docs / "saved.db")
    return docs / "saved.db"


def restore(database, source):
    return backups.restore(database.path, source, database.backup_folder)


def test_a_backup_is_one_private_file_that_answers_and_is_never_written(saved, docs):
    before = bytes_of(saved)
    assert sys.platform == "win32" or stat.S_IMODE(saved.stat().st_mode) == 0o600
    saved.chmod(0o400)
    docs.chmod(0o500)
    try:
        with closing(Database(saved)) as opened:
            assert (opened.read_only, found(opened, FORMS), maintenance.check(opened)) == (True, [1], [])
            assert os.listdir(docs) == ["saved.db"]
            with pytest.raises(StoreError, match="is a backup"):
                put(opened, "/docs/b.txt", "pear")
            with pytest.raises(StoreError, match="is a backup"):
                maintenance.optimize(opened)
    finally:
        docs.chmod(0o700)
    assert bytes_of(saved) == before


def test_a_backup_never_replaces_a_file(database, saved, docs):
    (docs / "letter.txt").write_text("Dear tenant")
    for target in (saved, docs / "letter.txt", database.path):
        with pytest.raises(InvalidRequest, match="exists already"):
            backups.create(database, target)
    assert (docs / "letter.txt").read_text() == "Dear tenant"
    assert len({backups.create(database, docs).path for _ in range(3)}) == 3


def test_a_backup_holds_no_deleted_text(database, docs):
    put(database, "/docs/a.txt", "apple", keyed=True)
    drop(database, put(database, "/docs/b.txt", "zyxwvut", keyed=True))
    backups.create(database, docs / "saved.db")
    assert b"yxwvu" not in bytes_of(docs / "saved.db")
    assert b"uvwxy" not in bytes_of(docs / "saved.db")


def test_a_backup_is_consistent_while_another_process_writes(database, docs):
    code = """
        database = Database(path)
        for number in range(100_000):
            put(database, f"/docs/{number}.txt", f"apple word{number}")
            if number == 5:
                print("writing")
    """
    with running(code, database.path) as child:
        assert child.stdout.readline() == "writing\n"
        made = [backups.create(database, docs) for _ in range(3)]
    for info in made:
        with closing(Database(Path(info.path))) as opened:
            assert (len(found(opened, "apple")), maintenance.check(opened)) == (info.documents, [])


def test_a_damaged_index_gives_no_backup(database, docs):
    put(database, "/docs/a.txt", "apple " * 20_000)
    database.close()
    overwrite(database.path, database.path.stat().st_size - 40_000, 40_000)
    with pytest.raises(StoreError, match=r"index\.db is damaged"):
        backups.create(database, docs / "saved.db")
    assert os.listdir(docs) == []


def test_backups_are_listed_and_other_files_are_not(database, saved, docs):
    (docs / "notes.txt").write_text("not a backup")
    (docs / "folder").mkdir()
    [info] = backups.listing(docs)
    assert (info.path, info.documents, info.folders, info.size) == (
        str(saved),
        1,
        ("/docs",),
        saved.stat().st_size,
    )
    assert backups.listing(docs / "missing") == []


def test_restoring_keeps_the_replaced_index_and_says_what_changed(database, saved):
    put(database, "/more/b.txt", "pear", folder="/more")
    restored = restore(database, saved)
    assert (found(database, "pear"), found(database, "apple"), maintenance.check(database)) == ([], [1], [])
    assert (restored.returned, restored.dropped, restored.damaged) == ((), ("/more",), False)
    undone = restore(database, Path(restored.kept))
    assert (undone.returned, undone.dropped, found(database, "pear")) == (("/more",), (), [2])


def test_a_backup_restores_on_a_machine_with_no_index(saved, tmp_path):
    restored = backups.restore(tmp_path / "new" / "index.db", saved, tmp_path / "new" / "backups")
    assert (restored.kept, restored.returned, restored.missing) == (None, ("/docs",), ("/docs",))
    with closing(Database(tmp_path / "new" / "index.db")) as database:
        assert put(database, "/docs/b.txt", "apple") == 2
        with database.read() as connection:
            assert connection.pragma("journal_mode") == "wal"


def test_no_document_id_comes_again_after_a_restore(database, saved):
    used = put(database, "/docs/b.txt", "pear")
    restore(database, saved)
    assert put(database, "/docs/c.txt", "plum") > used


def test_servers_go_on_searching_through_a_restore(database, saved):
    put(database, "/docs/b.txt", "pear")
    code = f"""
        database = Database(path)
        hits = found(database, {FORMS!r})
        print("searching")
        while hits == [1, 2]:
            hits = found(database, {FORMS!r})
        print(hits, put(database, "/docs/c.txt", "pear"))
    """
    assert found(database, FORMS) == [1, 2]
    with running(code, database.path) as child:
        assert child.stdout.readline() == "searching\n"
        restore(database, saved)
        assert child.stdout.readline() == "[1] 3\n"
    assert (found(database, FORMS), maintenance.check(database)) == ([1, 3], [])


def test_a_backup_with_another_page_size_restores(database, saved):
    with closing(apsw.Connection(str(saved))) as connection:
        connection.execute("PRAGMA page_size = 1024; VACUUM")
    restore(database, saved)
    assert found(database, "apple") == [1]


def test_a_bad_source_changes_nothing(database, saved, docs):
    put(database, "/docs/b.txt", "pear " * 20_000)
    torn = Path(backups.create(database, docs / "torn.db").path)
    overwrite(torn, torn.stat().st_size // 2, 60_000)
    (docs / "cut.db").write_bytes(saved.read_bytes()[:50_000])
    (docs / "text.db").write_text("no database")
    (docs / "empty.db").touch()
    before = bytes_of(database.path)
    for name in ("torn.db", "cut.db", "text.db", "empty.db"):
        with pytest.raises(StoreError, match=name):
            restore(database, docs / name)
    with pytest.raises(NotFound):
        restore(database, docs / "missing.db")
    with pytest.raises(InvalidRequest, match="the index itself"):
        restore(database, database.path)
    assert bytes_of(database.path) == before
    assert list(database.path.parent.glob(".mcp-fts*")) == []


def test_restoring_never_overwrites_a_backup_or_a_foreign_file(database, saved, docs):
    backups.create(database, docs / "second.db")
    (docs / "letter.txt").write_text("Dear tenant, " * 100)
    with closing(apsw.Connection(str(docs / "other.db"))) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for name in ("second.db", "letter.txt", "other.db"):
        before = bytes_of(docs / name)
        with pytest.raises(StoreError, match=name):
            backups.restore(docs / name, saved, database.backup_folder)
        assert bytes_of(docs / name) == before


@pytest.mark.parametrize("serving", [False, True])
@pytest.mark.parametrize(
    ("offset", "length"), [(0, 100), (100, 16_000), (20_000, 400_000), (500_000, 90_000)]
)
def test_restoring_is_the_way_out_of_a_damaged_index(database, saved, offset, length, serving):
    used = put(database, "/docs/b.txt", "pear " * 50_000)
    maintenance.tidy(database)
    assert found(database, FORMS) == [1, 2]
    if not serving:
        database.close()
    overwrite(database.path, offset, length)
    damaged = bytes_of(database.path)

    restored = restore(database, saved)

    assert restored.damaged
    assert bytes_of(Path(restored.kept)) == damaged
    assert restored.kept in copies.find(database.path, load_settings(), [], ["/docs/b.txt"]).possibly
    assert found(database, FORMS) == [1]
    assert put(database, "/docs/c.txt", "plum") > used
    assert maintenance.check(database) == []
    with database.read() as connection:
        assert connection.pragma("journal_mode") == "wal"


def test_a_backup_holds_no_waiting_job_and_no_pause(database, docs):
    with database.write() as connection:
        jobs.queue(connection, "purge")
        jobs.put(connection, "paused", 1)
        jobs.set_progress(connection, "reading", 1, 2)
    backups.create(database, docs / "saved.db")
    restore(database, docs / "saved.db")
    with database.read() as connection:
        assert (jobs.to_do(connection), jobs.progress(connection).state) == ([], "idle")


def test_a_backup_has_the_keys_that_indexing_had_yet_to_make(database, tmp_path):
    put(database, "/docs/a.txt", "Häuser", keyed=False)
    backups.create(database, tmp_path / "copy.db")
    with closing(Database(tmp_path / "copy.db")) as copy, copy.read() as connection:
        assert connection.execute("SELECT count(*) FROM lemma_de('lemma:haus')").get == 1
