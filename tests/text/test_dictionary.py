"""The dictionaries' cache only ever saves time."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
import pytest

from mcp_fts.store.file.relocation import out_of_appdata
from mcp_fts.text.morphology.dictionary import dictionary

load = dictionary.__wrapped__  # as a new process would


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_: tmp_path / "Jürgen")
    return tmp_path / "Jürgen"


def test_one_of_several_builds_it(cache, monkeypatch):
    written, write = [], Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda file, data: written.append(write(file, data)))
    with ThreadPoolExecutor() as pool:
        assert [look_up("mice") for look_up in pool.map(load, ["en"] * 3)] == ["mouse"] * 3
    assert len(written) == 1


def test_a_damaged_one_is_built_again(cache):
    load("en")
    [file] = cache.glob("en-*.marisa")
    whole = file.read_bytes()
    for damaged in (b"", whole[:1000], whole[:-9000] + bytes(4096) + whole[-9000 + 4096 :]):
        file.write_bytes(damaged)
        assert load("en")("mice") == "mouse"
        assert file.read_bytes() == whole


def test_without_a_cache_folder_the_answers_are_the_same(cache):
    cache.write_text("a file is in the way")
    assert (load("en")("mice"), dictionary("en")("mice")) == ("mouse", "mouse")


def test_windows_does_not_take_it_for_an_old_home_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name, _: tmp_path / name / "Cache")
    load("en")
    home = tmp_path / ".mcp-fts"
    assert out_of_appdata(home, {"LOCALAPPDATA": str(tmp_path)}) == (home, False)
