"""Rewrites the marked parts of reference.md from the operations' declarations.

uv run python docs/make_reference.py
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from mcp_fts import operations
from mcp_fts.cli import main
from mcp_fts.config import load_settings
from mcp_fts.operations.arguments import Argument
from mcp_fts.operations.operation import GROUPS, AnyOperation
from mcp_fts.operations.source import show_source
from mcp_fts.server.http.rest import endpoints

FILE = Path(__file__).with_name("reference.md")
FRONT_ENDS = ("tool", "rest", "command")
ONLY = {"tool": "the tool", "rest": "REST", "command": "the command"}


def quoted(names: Iterable[object], separator: str = ", ") -> str:
    return separator.join(f"`{name}`" for name in names)


def table(heading: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [heading.split("|"), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    first, *rest = (f"| {' | '.join(line)} |".replace("  ", " ") for line in lines)
    return "\n".join([first, "|---" * len(lines[0]) + "|", *rest])


def groups() -> str:
    default = load_settings(Path("no such folder")).tools
    members = {
        group: [it.name for it in operations.tools().values() if it.group == group] for group in GROUPS
    }
    rows = ([group, "yes" if group in default else "no", quoted(names)] for group, names in members.items())
    return table("Group|On by default|Tools", rows)


def every_argument(tool: AnyOperation) -> dict[str, Argument]:
    """Without the `format` of the reply, which all have."""
    merged = {name: it for front_end in FRONT_ENDS for name, it in tool.arguments(front_end).items()}
    return {name: it for name, it in merged.items() if name != "format" or name in tool.arguments("command")}


def row(argument: Argument) -> list[str]:
    schema, about = argument.type.schema, argument.about
    plain = argument.required or argument.default in ("", (), None)
    choices = schema.get("items", schema).get("enum")
    meaning = [
        "Needed." * argument.required,
        f"{quoted(choices)}." if choices else "",
        about.help,
        f"From {schema['minimum']} to {schema['maximum']:,}." if "maximum" in schema else "",
        f"(For {' and '.join(ONLY[each] for each in about.only)}.)" * (about.only != FRONT_ENDS),
    ]
    default = "" if plain else quoted([json.dumps(argument.default).strip('"')])
    return [quoted([argument.name]), default, " ".join(filter(None, meaning))]


def tools() -> Iterator[str]:
    shared = every_argument(search := operations.tools()["search"])
    for tool in (*operations.tools().values(), show_source):
        own = every_argument(tool)
        alike = [
            name for name, argument in own.items() if tool is not search and shared.get(name) == argument
        ]
        rows = [row(argument) for name, argument in own.items() if name not in alike]
        rows += [[quoted(alike), "", "As in `search`."]] if alike else []
        routes = [f"{it.method} {it.path}" for it in endpoints() if it.operation is tool]
        commands = [f"mcp-fts {binding.command}" for binding in tool.commands]
        yield f"### `{tool.name}`"
        yield tool.summary.partition("\n")[0] + f"\nAlso {quoted([*commands, *routes])}."
        yield from [table("Argument|Default|Meaning", rows)] if rows else ()


def commands() -> Iterator[list[str]]:
    context = click.Context(main)
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        words = [it.make_metavar(context) for it in command.params if isinstance(it, click.Argument)]
        options = [it.opts[0] for it in command.params if isinstance(it, click.Option) and it.name != "db"]
        yield [quoted([" ".join([name, *words])]), quoted(options, " "), command.help.partition("\n")[0]]


def updated(text: str) -> str:
    parts = {
        "groups": groups(),
        "tools": "\n\n".join(tools()),
        "commands": table("Command|Options|Does", commands()),
    }
    marked = re.compile(r"(<!-- make_reference.py: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda found: f"{found[1]}\n{parts[found[2]]}\n\n{found[3]}", text)


if __name__ == "__main__":
    FILE.write_text(updated(FILE.read_text("utf-8")), "utf-8", newline="\n")
