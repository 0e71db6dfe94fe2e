import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mcp_fts.cli.desktop import config_files, register
from mcp_fts.errors import ConfigError
from tests.cli.shell import refused, run

NAME = "claude_desktop_config.json"
ENTRY = {"command": "/bin/mcp-fts", "args": ["serve"], "env": {"MCP_FTS_HOME": "/home"}}


@pytest.fixture
def user(tmp_path):
    """The variables of a user whose folders all lie in the test's own."""
    names = ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA")
    return dict.fromkeys(names, str(tmp_path / "user"))


@pytest.mark.parametrize(
    ("platform", "variables", "expected"),
    [
        ("darwin", {}, "Library/Application Support/Claude"),
        ("linux", {}, ".config/Claude"),
        ("linux", {"XDG_CONFIG_HOME": "conf"}, "conf/Claude"),
        ("win32", {}, "AppData/Roaming/Claude"),
        ("win32", {"APPDATA": "roaming"}, "roaming/Claude"),
    ],
)
def test_each_system_has_its_place(tmp_path, platform, variables, expected):
    [file] = config_files(
        platform, tmp_path, {name: str(tmp_path / value) for name, value in variables.items()}
    )
    register(file, ENTRY)
    assert json.loads((tmp_path / expected / NAME).read_text()) == {"mcpServers": {"mcp-fts": ENTRY}}


def test_the_packaged_windows_app_has_its_own_file_and_no_existing_one_is_hidden(tmp_path):
    (package := tmp_path / "AppData/Local/Packages/Claude_abc123").mkdir(parents=True)
    own, usual = package / "LocalCache/Roaming/Claude" / NAME, tmp_path / "AppData/Roaming/Claude" / NAME
    assert config_files("win32", tmp_path, {}) == [own]
    register(usual, ENTRY)
    assert config_files("win32", tmp_path, {}) == [usual]
    register(own, ENTRY)
    assert config_files("win32", tmp_path, {}) == [own, usual]


def test_other_entries_the_users_variables_and_a_copy_are_kept(tmp_path):
    servers = {"other": {"command": "Büro"}, "mcp-fts": {"command": "old", "env": {"MCP_FTS_TOOLS": "all"}}}
    (file := tmp_path / NAME).write_text(json.dumps({"theme": "dark", "mcpServers": servers}), "utf-8-sig")
    before = file.read_bytes()
    assert register(file, ENTRY).read_bytes() == before
    servers["mcp-fts"] = ENTRY | {"env": {"MCP_FTS_TOOLS": "all", "MCP_FTS_HOME": "/home"}}
    assert json.loads(file.read_bytes()) == {"theme": "dark", "mcpServers": servers}
    assert register(file, ENTRY) is None
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    "content", [b'{"mcpServers": {},}', b"[]", b'{"mcpServers": ["x"]}', b"\xff\x00\xfe"]
)
def test_a_file_that_cannot_be_parsed_is_left_alone(tmp_path, content):
    (file := tmp_path / NAME).write_bytes(content)
    with pytest.raises(ConfigError, match="left alone"):
        register(file, ENTRY)
    assert file.read_bytes() == content


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_linked_file_stays_a_link(tmp_path):
    (real := tmp_path / "dotfiles.json").write_text("")
    (tmp_path / NAME).symlink_to(real)
    register(tmp_path / NAME, ENTRY)
    assert "mcp-fts" in real.read_text()


def test_install_writes_a_command_that_works_from_anywhere(user, docs):
    assert "restart" in run("install", docs.name, cwd=docs.parent, **user)
    [file] = config_files(sys.platform, Path(user["HOME"]), user)
    entry = json.loads(file.read_text())["mcpServers"]["mcp-fts"]
    assert entry["args"][-1] == "serve"
    command = [entry["command"], *entry["args"][:-1], "status", "--json"]
    bare = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    status = json.loads(subprocess.check_output(command, env=bare | entry["env"], cwd=docs.anchor))
    assert [folder["path"] for folder in status["folders"]] == [str(docs.resolve())]


def test_print_and_a_bad_folder_change_no_configuration(user, tmp_path):
    printed = json.loads(run("install", "--print", "--db", "other.db", cwd=tmp_path, **user))
    assert printed["mcpServers"]["mcp-fts"]["args"][-2:] == ["--db", str(tmp_path / "other.db")]
    refused("install", tmp_path / "nowhere", **user)
    assert not list(tmp_path.rglob(NAME))
