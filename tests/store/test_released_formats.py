"""A backup of every format in tests/fixtures, and one made now, can be searched and restored."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from string import digits

import apsw
import pytest

from mcp_fts.config import load_settings
from mcp_fts.extract import formats
from mcp_fts.index import Index
from mcp_fts.model.crawl import Removal
from mcp_fts.model.search import SearchRequest
from mcp_fts.store.database import Database
from mcp_fts.store.file import schema
from mcp_fts.store.tables import folders
from tests.fixtures import make_index
from tests.store.filling import put

RELEASED = sorted(Path(make_index.__file__).parent.glob("*.db"))


@pytest.fixture(scope="module", params=[None, *RELEASED], ids=lambda file: file.stem if file else "current")
def file(request, tmp_path_factory):
    if request.param:
        return request.param
    make_index.make(made := tmp_path_factory.mktemp("format") / "current.db")
    return made


def assert_answers(index):
    for query, name in {"gehen": "Mietvertrag.md", "pay": "energy.txt", "roof": "letters.zip"}.items():
        [hit] = index.search(SearchRequest(query)).hits
        assert hit.document.path.startswith(make_index.FOLDER)
        assert hit.document.path.endswith(name)
    assert index.excerpt(path="energy.txt", limit=1000).text == make_index.TEXTS["bills/energy.txt"]
    assert [unread.reason for unread in index.statistics().unread] == ["damaged"]
    assert index.check() == []


def test_it_answers_without_the_originals_and_stays_as_it_is(file):
    before = file.read_bytes()
    with Index(file) as index:
        assert_answers(index)
    assert file.read_bytes() == before


def test_an_upgrade_keeps_every_key(file):
    statements = [f"SELECT rowid, * FROM {table}" for table in ("lemma_de", "lemma_en", "reversed")]
    with closing(apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY)) as old:
        before = [old.execute(statement).fetchall() for statement in statements]
    with closing(Database(file)) as database, database.read() as connection:
        assert [connection.execute(statement).fetchall() for statement in statements] == before
    assert all(before)


def test_it_restores(file):
    with Index() as index:
        assert index.restore(file).returned == (make_index.FOLDER,)
        assert_answers(index)


def test_it_holds_no_path_of_the_machine_that_made_it(file):
    assert os.fsencode(os.path.join(tempfile.gettempdir(), "")) not in file.read_bytes()


def test_an_upgrade_has_just_those_files_read_again_that_may_hold_a_secret(home, tmp_path):
    released = tmp_path / "migrations"
    released.mkdir()
    for script in schema.scripts(schema.MIGRATIONS)[:3]:
        shutil.copy(script, released)
    with closing(Database(home / "index.db", migrations=released)) as database:
        put(database, "/docs/key.py", '"-----BEGIN RSA PRIVATE KEY-----"')
        put(database, "/docs/table.csv", "Our accounts\nLogin | Passwort")
        put(database, "/docs/locked.pdf", "Miete")
        put(database, "/docs/plain.txt", "Miete")
        with database.write() as connection:
            connection.execute(
                "UPDATE files SET recipe = 'x', stale = iif(path GLOB '*.pdf', 'locked', NULL)"
            )
            connection.execute("INSERT INTO removed VALUES ('/docs/a:b', '12:34:a:b'), ('/docs/c', NULL)")
    with closing(Database(home / "index.db")) as database, database.read() as connection:
        assert connection.execute("SELECT path FROM files WHERE recipe NOTNULL").get == "/docs/plain.txt"
        assert folders.removed(connection) == {"/docs/a:b": Removal(("12:34",)), "/docs/c": Removal()}


def test_no_reader_of_a_released_index_has_changed_its_name(file):
    """That would have its files read again for nothing."""
    with closing(Database(file)) as database, database.read() as connection:
        for path, recipe in connection.execute("SELECT path, recipe FROM files"):
            current = formats.recipe(Path(path).name, load_settings())
            assert recipe.split()[1].rstrip(digits) == current.rstrip(digits)


def test_what_an_older_server_wrote_into_an_upgraded_index_is_mended(home):
    home.mkdir()
    shutil.copy(Path(make_index.__file__).with_name("format-0008.db"), home / "index.db")
    with closing(apsw.Connection(str(home / "index.db"))) as connection:
        connection.execute(
            """DELETE FROM state WHERE name = 'backed_up';
            UPDATE documents SET file_date = NULL, metadata_date = NULL;
            DELETE FROM keys WHERE id = (SELECT id FROM words WHERE word = 'ging');
            INSERT INTO keys VALUES (9999, NULL, NULL, NULL, '', NULL, NULL, '');
            INSERT INTO removed (path, identity) VALUES ('/docs/a', '12:34:a')"""
        )
    with Index() as index:
        assert index.search(SearchRequest("roof")).hits[0].document.date
        assert index.wait(index.sync()).offline
        assert_answers(index)
