"""The tools, by group, and the `tools` setting that picks from them."""

from collections.abc import Collection

from mcp_fts.errors import ConfigError
from mcp_fts.server.arguments import unknown
from mcp_fts.server.tool import GROUPS, Tool
from mcp_fts.server.tools import admin, backup, exploring, indexing, remembering, research, search

ALL = {
    tool.name: tool
    for module in (search, exploring, indexing, backup, research, remembering, admin)
    for tool in vars(module).values()
    if isinstance(tool, Tool)
}


def offered(setting: Collection[str]) -> dict[str, Tool]:
    choices = dict.fromkeys(("all", *GROUPS, *ALL))
    for name in setting:
        if name not in choices:
            raise ConfigError(f"The setting `tools`: {unknown('tool or group', name, choices)}")
    return {name: tool for name, tool in ALL.items() if {"all", tool.group, name}.intersection(setting)}
