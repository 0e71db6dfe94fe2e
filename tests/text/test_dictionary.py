"""The dictionaries' cache only ever saves time."""

from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest

from mcp_fts.text.morphology.dictionary import dictionary

load = dictionary.__wrapped__  # as a new process would


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_: tmp_path / "Jürgen")
    return tmp_path / "Jürgen"


def test_one_of_several_builds_it_and_a_broken_one_is_built_again(cache, caplog):
    with ThreadPoolExecutor() as pool:
        assert [look_up("mice") for look_up in pool.map(load, ["en"] * 3)] == ["mouse"] * 3
    assert not caplog.records
    [trie] = cache.glob("*/en.dic")
    whole = trie.read_bytes()
    trie.write_bytes(whole[:1000])
    assert load("en")("mice") == "mouse"
    assert trie.read_bytes() == whole


def test_without_a_cache_folder_the_answers_are_the_same(cache):
    cache.write_text("a file is in the way")
    assert (load("en")("mice"), dictionary("en")("mice")) == ("mouse", "mouse")
