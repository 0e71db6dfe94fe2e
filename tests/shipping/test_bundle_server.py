"""The bundle's entry point, run from the checkout. check_bundle.py runs it from the built file."""

import json
import os
import re
import sys
import time
import tomllib
from pathlib import Path

import pytest
import simplemma
from filelock import FileLock

from mcp_fts import bundled, operations
from mcp_fts.config import EXPORTS
from mcp_fts.render import advice
from tests.shipping.launch import launched, tool_names
from tests.support import write

BUNDLE = Path(__file__).parents[2] / "bundle"
MANIFEST = json.loads((BUNDLE / "manifest.json").read_text("utf-8"))
UNEXPANDED = MANIFEST["server"]["mcp_config"]["env"]
TITLES = {name: setting["title"] for name, setting in MANIFEST["user_config"].items()}
COMMAND = re.compile(r"terminal|[Rr]un `|`mcp-fts |-m mcp_fts")


def serving(home, *folders, **settings):
    variables = {
        name: settings.get(value.removeprefix("${user_config.")[:-1], value)
        for name, value in UNEXPANDED.items()
    }
    return launched(sys.executable, [BUNDLE / "server.py", *folders], variables | {"MCP_FTS_HOME": home})


def names(setting, message):
    return f'"{TITLES[setting]}"' in message and not COMMAND.search(message)


def test_the_code_knows_the_settings_by_their_titles():
    known = {bundled.FOLDERS, bundled.BACKUP_FOLDER, bundled.RESEARCH_TOOLS, bundled.UPKEEP_TOOLS}
    assert (set(TITLES.values()), MANIFEST["display_name"]) == (known, bundled.NAME)


def test_each_tool_that_is_off_names_its_switch(monkeypatch):
    monkeypatch.setenv(bundled.VARIABLE, "1")
    switches = {"research": "research_tools", "admin": "upkeep_tools"}
    off = [tool for tool in operations.tools().values() if tool.group in switches]
    assert off
    assert all(names(switches[tool.group], advice.enable_tool(tool.name)) for tool in off)


def test_with_nothing_set_every_message_names_a_setting(home, docs):
    with serving(home, "${user_config.folders}", "") as server:
        assert server.data("list_sources")["folders"] == []
        for tool, arguments in {"search": {"query": "a"}, "list_sources": {}, "get_index_stats": {}}.items():
            assert names("folders", server.call(tool, **arguments))
        assert names("folders", server.refusal("reindex"))
        assert names("folders", server.refusal("add_folder", path=str(docs)))
        assert names("backup_folder", server.refusal("restore_index", name="elsewhere"))
        assert names("upkeep_tools", server.refusal("optimize_index"))
        assert str(home / "backups") in server.call("backup_index")
    offered = (home / "config.toml").read_text("utf-8")
    assert (tomllib.loads(offered), "# max_file_mb = " in offered) == ({}, True)


@pytest.mark.skipif(sys.platform == "win32", reason="the cache folder does not follow HOME there")
def test_a_new_computer_answers_before_its_dictionaries_are_built(home, docs, tmp_path):
    write(docs, {"a.txt": "Der Vertrag"})
    variables = {"MCP_FTS_HOME": home, "HOME": tmp_path}
    cache = tmp_path / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "mcp-fts-dictionaries"
    with (
        FileLock(cache / f"de-{simplemma.__version__}.lock") as building,
        launched(sys.executable, [BUNDLE / "server.py", docs], variables) as server,
    ):
        for tool in ("search", "find_lines"):
            reply = server.call(tool, query="Verträge")
            assert "Indexing is in progress" in reply
            assert not re.search("index is empty|nowhere", reply)
        while not server.found("Vertrag"):
            time.sleep(0.1)
        assert "finds no other form" in server.call("search", query="Verträge")
        assert not list(cache.glob("*.marisa"))
        building.release()
        server.settle()
        assert server.found("Verträge") == ["a.txt"]


def test_the_settings_take_effect(home, docs, tmp_path):
    write(home, {"config.toml": "max_file_mb = 1"})
    write(docs, {"a.txt": "Leuchtturm", "large.txt": "Wort " * 300_000})
    chosen = {"backup_folder": docs, "research_tools": "true", "upkeep_tools": "true"}
    with serving(home, docs, tmp_path / "drive", **chosen) as server:
        assert tool_names(server) == set(operations.tools())
        server.settle()
        sources = server.call("list_sources")
        assert names("folders", sources)  # for the offline one
        assert str(home / "config.toml") in sources  # for the large file
        server.call("backup_index", name="one")
        server.call("export_results", query="Leuchtturm")
        assert (docs / "one.db").is_file()
        assert len(os.listdir(docs / EXPORTS)) == 1  # and it is not indexed below
        server.call("remove_folder", path=str(docs))
        server.call("add_folder", path=str(docs))  # allowed only because it is listed
        server.settle()
        assert server.found("Leuchtturm") == ["a.txt"]


@pytest.mark.parametrize(
    ("file", "content", "way_out"),
    [("index.db", "no database " * 100, "restore_index"), ("config.toml", "chunk_sise = 500", "chunk_size")],
    ids=["index", "settings"],
)
def test_it_starts_with_a_broken_file_and_says_the_way_out(home, docs, file, content, way_out):
    with serving(write(home, {file: content}), docs) as server:
        message = server.refusal("search", query="a")
    assert (way_out in message, str(home / file) in message, COMMAND.search(message)) == (True, True, None)
