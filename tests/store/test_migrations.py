import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mcp_fts.errors import InUse, StoreError
from mcp_fts.store import maintenance
from mcp_fts.store.backup import backups
from mcp_fts.store.database import Database
from mcp_fts.store.file import exclusive
from tests.store.filling import found, put
from tests.store.processes import bytes_of

SECOND = """
ALTER TABLE documents ADD COLUMN shouted TEXT;
UPDATE documents SET shouted = upper(title);
"""


@pytest.fixture
def old(database):
    put(database, "/docs/a.txt", "apple")
    database.close()
    return database.path


def shouted(database):
    with database.read() as connection:
        return connection.execute("SELECT shouted FROM documents").get


def test_an_upgrade_keeps_the_documents_and_follows_a_backup(old, later, tmp_path):
    migrations = later(SECOND)
    for _ in range(2):
        with closing(Database(old, migrations=migrations, backup_folder=tmp_path / "kept")) as database:
            assert (shouted(database), found(database, "apple"), maintenance.check(database)) == (
                "A.TXT",
                [1],
                [],
            )
    [kept] = backups.listing(tmp_path / "kept")
    with closing(Database(Path(kept.path))) as before:
        assert found(before, "apple") == [1]


def test_a_failed_upgrade_rolls_back_whole(old, later):
    before = bytes_of(old)
    with pytest.raises(StoreError, match=r"no such table.*unchanged"):
        Database(old, migrations=later(SECOND, "DELETE FROM chunks; DELETE FROM missing;"))
    assert bytes_of(old) == before


def test_no_upgrade_runs_while_this_process_has_the_file_open(old, later):
    with closing(Database(old)) as database:
        assert found(database, "apple") == [1]
        with pytest.raises(StoreError, match="has it open"):
            Database(old, migrations=later(SECOND))


def test_an_older_backup_is_read_in_the_new_format_and_stays_as_it_is(database, old, later, docs):
    backups.create(database, docs / "old.db")
    before = bytes_of(docs / "old.db")
    with closing(Database(docs / "old.db", migrations=later(SECOND))) as opened:
        assert (opened.read_only, shouted(opened), found(opened, "apple")) == (True, "A.TXT", [1])
    assert bytes_of(docs / "old.db") == before
    assert [file.name for file in docs.iterdir()] == ["old.db"]


def test_an_older_backup_is_upgraded_as_it_is_restored(database, old, later, docs, home):
    backups.create(database, docs / "old.db")
    migrations = later(SECOND)
    with closing(Database(home / "new.db", migrations=migrations)) as new:
        backups.restore(new.path, docs / "old.db", home / "backups", migrations=migrations)
        assert (shouted(new), found(new, "apple")) == ("A.TXT", [1])


def test_what_a_killed_creation_left_is_cleared(home, old):
    shutil.copy(old, home / "other.db.new")
    (home / "other.db").touch()
    with closing(Database(home / "other.db")) as database:
        assert found(database, "apple") == []
    assert not (home / "other.db.new").exists()


def other_process(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.parametrize(
    "holding",
    [
        "import apsw; held = apsw.Connection(path); held.execute('SELECT * FROM files').fetchall()",
        "import filelock; held = filelock.FileLock(path + '-writer.lock'); held.acquire()",
    ],
    ids=["idle", "writing"],
)
def test_no_upgrade_runs_under_an_older_server(old, later, monkeypatch, holding):
    monkeypatch.setattr(exclusive, "_PATIENCE", 0.1)
    migrations = later(SECOND)
    with other_process(
        f"import sys; path = sys.argv[1]; {holding}; print(flush=True); input()", old
    ) as server:
        server.stdout.readline()
        with pytest.raises(InUse, match="Quit Claude") as refusal:
            Database(old, migrations=migrations)
        assert sys.platform != "linux" or f"process {server.pid}" in str(refusal.value)
        server.communicate(b"\n")
    with closing(Database(old, migrations=migrations)) as database:
        assert shouted(database) == "A.TXT"


def test_a_server_that_finds_a_newer_format_stops(database):
    with database.write() as connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('mcp-fts', '9999_x')"
        )
    for transaction in (database.write, database.read):
        with pytest.raises(StoreError, match="newer mcp-fts"), transaction():
            pass


def test_killed_upgrades_leave_one_backup(old, later):
    migrations = later(SECOND)
    code = """if True:
        import os, pathlib, sys
        from mcp_fts.store import database
        from mcp_fts.store.file import migrate
        migrate.apply = lambda *_: os._exit(9)
        database.Database(pathlib.Path(sys.argv[1]), migrations=pathlib.Path(sys.argv[2]))"""
    for _ in range(2):
        with other_process(code, old, migrations) as killed:
            assert killed.wait() == 9
    with closing(Database(old, migrations=migrations)) as database:
        assert (shouted(database), len(backups.listing(database.backup_folder))) == ("A.TXT", 1)
