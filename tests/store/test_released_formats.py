"""A backup of every format in tests/fixtures, and one made now, can be searched and restored."""

import os
import tempfile
from pathlib import Path

import pytest

from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from tests.fixtures import make_index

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


def test_it_restores(file):
    with Index() as index:
        assert index.restore(file).returned == (make_index.FOLDER,)
        assert_answers(index)


def test_it_holds_no_path_of_the_machine_that_made_it(file):
    assert os.fsencode(os.path.join(tempfile.gettempdir(), "")) not in file.read_bytes()
