"""No tool call brings in, or shows, what the user keeps out."""

import sys

import pytest

from tests.cli.shell import run
from tests.server.client import serving
from tests.support import write

KEPT_OUT = {
    "Privat/diary.txt": "lindwurm",
    "Steuer/2023/return.txt": "lindwurm",
    "node_modules/lib/readme.txt": "lindwurm",
    "env/pyvenv.cfg": "",
    "env/lib/notes.txt": "lindwurm",
    "Akten/Arzt/Befunde/report.txt": "lindwurm",
}


@pytest.fixture
def server(home, docs, tmp_path):
    write(home, {"config.toml": 'exclude = ["Privat", "Steuer/2023/*.txt"]'})
    write(docs, KEPT_OUT | {"Steuer/open.txt": "Miete", "Akten/open.txt": "Miete"})
    run("index", docs, write(tmp_path / "alone", {"a.txt": "lindwurm"}))
    run("remove", docs / "Akten/Arzt")
    run("remove", tmp_path / "alone")
    with serving(home, MCP_FTS_TOOLS="all", MCP_FTS_ALLOWED_FOLDERS=tmp_path) as session:
        session.settle()
        yield session


def test_no_order_of_calls_brings_it_in(server, docs, tmp_path):
    def add(folder):
        server.call("add_folder", path=str(folder))
        server.settle()
        assert (bool(server.found("Miete")), server.found("lindwurm")) == (True, [])

    (docs / "Akten/Arzt").rename(docs / "Akten/Doktor")
    server.call("remove_folder", path=str(docs / "Akten/Doktor"))
    for name in ("Privat", "Privat/x", "node_modules/lib", "env/lib", "Akten/Doktor/Befunde", "../alone"):
        refusal = server.refusal("add_folder", path=str(docs / name))
        assert "Only the user" in refusal
        assert refusal.endswith("in a terminal.")
    add(docs / "Steuer/2023")
    add(docs / "Akten")
    server.call("remove_folder", path=str(docs))
    add(docs / "Steuer")
    server.call("purge_index", confirm=True)
    add(tmp_path)

    run("index", docs / "Akten/Doktor")
    assert server.found("lindwurm") == ["report.txt"]


def test_its_paths_are_not_shown(server, docs):
    replies = [server.call("get_index_stats", format=format) for format in ("markdown", "json")]
    assert "excluded by a setting: 2" in replies[0]
    assert not any(name in reply for reply in replies for name in ("Privat", "return.txt", "Arzt"))
    real, made_up = (
        server.refusal("get_document", path=str(docs / "Steuer/2023" / n)) for n in ("return.txt", "x.txt")
    )
    assert real.replace("return.txt", "x.txt") == made_up
    assert "Privat" not in real


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_is_not_followed_and_its_target_not_named(server, docs, tmp_path):
    (docs / "inside").symlink_to(docs / "Steuer")
    (docs / "outside").symlink_to(write(tmp_path / "target", {"a.txt": "x"}))
    (tmp_path / "whole").symlink_to(docs)
    for path in (
        docs / "inside",
        docs / "inside/open.txt",
        docs / "outside",
        f"'{docs / 'inside'}' ",
        tmp_path / "whole",
    ):
        assert "link" in server.refusal("remove_folder", path=str(path))
    for tool in ("remove_folder", "reindex", "get_document"):
        assert "target" not in server.refusal(tool, path=str(docs / "outside/a.txt"))
    assert server.data("search", query="Miete")["total"] == 2
