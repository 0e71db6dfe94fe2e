"""docs/reference.md says what the code does."""

import re
import runpy
import tomllib
from pathlib import Path

import click

from mcp_fts import operations
from mcp_fts.cli import main
from mcp_fts.server.mcp.guides import GUIDES

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


def rows(heading):
    """The table rows under a heading, up to the next one."""
    section = re.split(r"(?m)^#+ ", REFERENCE.split(f"# {heading}\n")[1])[0].split("```")[0]
    cells = [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in section.splitlines() if row[:1] == "|"
    ]
    return [row for row in cells if any("`" in cell for cell in row)]


def names(text):
    return re.findall(r"`([^`]+)`", text)


def test_the_tools_and_commands_are_as_declared():
    updated = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["updated"]
    assert updated(REFERENCE) == REFERENCE, "Run docs/make_reference.py."
    # show_source is in no group, since only a client that shows cards is offered it.
    assert re.findall(r"(?m)^### `(\w+)`", REFERENCE) == [*operations.tools(), "show_source"]


def test_each_command_and_option_has_help():
    context = click.Context(main)
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        assert command.help
        assert all(option.help for option in command.params if isinstance(option, click.Option))


def test_each_setting_is_there_with_its_default():
    lines = [f"{names(row[0])[0]} = {names(row[1])[0]}" for row in rows("Settings") if len(row) == 3]
    assert tomllib.loads("\n".join(lines)) == tomllib.loads((ROOT / "config.toml").read_text("utf-8"))


def test_each_resource_is_there_and_ships_in_the_wheel():
    assert [names(row[0])[0] for row in rows("Resources")] == [guide.uri for guide in GUIDES]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shipped = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert all(f"docs/{guide.name}.md" in shipped for guide in GUIDES)
