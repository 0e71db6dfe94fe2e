import json
import shutil
import sys

import pytest

from tests.cli.shell import found, in_terminal, refused, run


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("upkeep").resolve()
    (root / "docs" / "private").mkdir(parents=True)
    (root / "docs" / "a.txt").write_text("Der Leuchtturm steht im Norden.")
    (root / "docs" / "private" / "b.txt").write_text("Das Tagebuch liegt im Schrank.")
    assert "2 added" in run("index", root / "docs", MCP_FTS_HOME=root / "home")
    return root


@pytest.fixture
def indexed(template, home):
    """The folder, with a copy of its index in this test's home."""
    shutil.copytree(template / "home", home)
    return template / "docs"


def test_an_empty_index_says_how_to_fill_it():
    assert "index FOLDER" in run("search", "Vertrag")
    assert "index FOLDER" in refused("index")


def test_a_missing_folder_and_a_bad_setting_are_errors(home, tmp_path):
    assert "nowhere" in refused("index", tmp_path / "nowhere")
    (home / "config.toml").write_text("chunk_sise = 500")
    assert "chunk_size" in refused("status")


def test_an_offline_folder_is_no_error_and_can_be_moved(indexed, request):
    moved = indexed.rename(indexed.with_name("moved"))
    request.addfinalizer(lambda: moved.rename(indexed))
    assert "Offline" in run("index")
    assert "Offline" in run("search", "Leuchtturm")
    run("move", indexed, moved)
    assert str(moved / "a.txt") in run("search", "Leuchtturm")


def test_remove_names_the_backup_and_restore_asks_first(indexed, tmp_path):
    copy = tmp_path / "copy.db"
    run("backup", copy)
    assert str(copy) in run("remove", indexed / "private")
    refused("restore", copy, typed="n\n")
    assert found("Tagebuch") == []
    assert "would replace" in run("restore", copy, typed="y\n")
    assert found("Tagebuch") == ["b.txt"]
    assert json.loads(run("backups", "--json"))["total"] == 1  # the index that was replaced


def test_a_backup_named_by_db_is_only_read(indexed, tmp_path):
    run("backup", copy := tmp_path / "copy.db")
    before = copy.read_bytes()
    assert found("Leuchtturm", "--db", copy) == ["a.txt"]
    for command in (["index"], ["purge", "--yes"], ["optimize"], ["restore", copy, "--yes"]):
        assert "backup" in refused(*command, "--db", copy)
    assert copy.read_bytes() == before
    assert [path.name for path in tmp_path.glob("copy*")] == ["copy.db"]


def test_pause_optimize_check_and_purge(indexed):
    assert "paused" in run("pause")
    assert "paused" not in run("resume")
    assert "compacted" in run("optimize")
    assert "sound" in run("check")
    assert "--yes" in refused("purge")
    assert "Removed 2 files" in run("purge", "--yes")
    assert json.loads(run("status", "--json"))["folders"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_progress_bar(docs):
    for number in range(30):
        (docs / f"{number}.txt").write_text(f"Notiz Nummer {number}")
    assert "/30" in in_terminal("index", docs)
