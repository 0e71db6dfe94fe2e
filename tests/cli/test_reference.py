"""docs/reference.md says what the code does."""

import json
import re
import tomllib
from pathlib import Path

import click
import pytest

from mcp_fts.cli import main
from mcp_fts.render.fields import FIELDS
from mcp_fts.server import tools
from mcp_fts.server.mcp.guides import GUIDES

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


def rows(heading):
    """The table rows under a heading, up to the next one; the tables of arguments come first."""
    section = re.split(r"(?m)^#+ ", REFERENCE.split(f"# {heading}\n")[1])[0].split("```")[0]
    cells = [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in section.splitlines() if row[:1] == "|"
    ]
    return [row for row in cells if any("`" in cell for cell in row)]


def names(text):
    return re.findall(r"`([^`]+)`", text)


def test_the_groups_list_every_tool():
    listed = {(group, name) for group, _, members in rows("Tools") for name in names(members)}
    assert listed == {(tool.group, tool.name) for tool in tools.ALL.values()}
    assert re.findall(r"(?m)^### `(\w+)`", REFERENCE) == list(tools.ALL)


@pytest.mark.parametrize("tool", tools.ALL.values(), ids=tools.ALL)
def test_each_argument_is_there_with_its_default_and_choices(tool):
    documented = {names(row[0])[0]: row for row in rows(f"`{tool.name}`")}
    assert list(documented) == list(tool.arguments)
    for name, argument in tool.arguments.items():
        plain = argument.required or argument.default in ("", (), None)
        assert names(documented[name][1]) == ([] if plain else [json.dumps(argument.default).strip('"')])
        assert set(argument.schema.get("enum", ())) <= set(names(" ".join(documented[name])))


def test_the_fields_are_all_there():
    [row] = [row for row in rows("`search`") if row[0] == "`fields`"]
    assert ["path", *names(row[2])] == list(FIELDS)


def test_each_command_is_there_with_its_options_and_has_help():
    documented = {names(row[0])[0].split()[0]: {*names(row[1]), "--db"} for row in rows("Commands")}
    assert documented.keys() == main.commands.keys()
    for name, command in main.commands.items():
        options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
        assert documented[name] == {option.opts[0] for option in options}
        assert command.help
        assert all(option.help for option in options)


def test_each_setting_is_there_with_its_default():
    lines = [f"{names(row[0])[0]} = {names(row[1])[0]}" for row in rows("Settings") if len(row) == 3]
    assert tomllib.loads("\n".join(lines)) == tomllib.loads((ROOT / "config.toml").read_text("utf-8"))


def test_each_resource_is_there_and_ships_in_the_wheel():
    assert [names(row[0])[0] for row in rows("Resources")] == [guide.uri for guide in GUIDES]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shipped = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert all(f"docs/{guide.name}.md" in shipped for guide in GUIDES)
