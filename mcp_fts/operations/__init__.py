"""Each thing that a user can do, declared once. The MCP tools, REST routes and commands derive from these."""

from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module

from mcp_fts.errors import ConfigError
from mcp_fts.operations.operation import GROUPS, AnyOperation, Operation
from mcp_fts.text.wording import unknown

_MODULES = (
    "search",
    "lines",
    "documents",
    "opening",
    "source",
    "explore",
    "indexing",
    "backups",
    "research",
    "history",
)


def every(wanted: str = "") -> Iterator[AnyOperation]:
    """Modules are imported only as far as the caller reads, so that a command starts quickly.

    One that is named like the `wanted` command comes first.
    """
    for name in sorted(_MODULES, key=lambda name: not name.startswith(wanted)):
        members = vars(import_module(f"{__name__}.{name}")).values()
        yield from (
            it for it in members if isinstance(it, Operation) and it.function.__module__.endswith(name)
        )


@cache
def tools() -> dict[str, AnyOperation]:
    return {operation.name: operation for operation in every() if operation.group}


def offered(setting: Collection[str]) -> dict[str, AnyOperation]:
    """The tools that the setting `tools` turns on."""
    known = tools()
    choices = ("all", *GROUPS, *known)
    for name in setting:
        if name not in choices:
            raise ConfigError(
                f"The setting `tools`: {unknown('tool or group', name, dict.fromkeys(choices))}"
            )
    return {name: tool for name, tool in known.items() if {"all", tool.group, name}.intersection(setting)}
