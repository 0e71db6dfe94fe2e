"""The command line. It imports only what the chosen command needs, and the MCP SDK only to serve."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import cast

import click

import mcp_fts
from mcp_fts import operations
from mcp_fts.cli.commands import derive
from mcp_fts.cli.common import DB_OPTION, prepare_streams

# The commands that are not operations, each with its module.
_SETUP = {"serve": "serving", "install": "serving", "semantic": "semantic"}


class _Commands(Mapping[str, click.Command]):
    """Each command is made when it is asked for."""

    def __iter__(self) -> Iterator[str]:
        return chain(_SETUP, (it.command for each in operations.every() for it in each.commands))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> click.Command:
        if name in _SETUP:
            return cast(click.Command, getattr(import_module(f"{__name__}.{_SETUP[name]}"), name))
        for operation in operations.every(name):
            for binding in operation.commands:
                if binding.command == name:
                    return derive(operation, binding)
        raise KeyError(name)


@click.group(
    commands=_Commands(), context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(mcp_fts.__version__, prog_name="mcp-fts")
@DB_OPTION
def main(db: Path | None) -> None:
    """Search your own documents, German and English, from Claude Desktop or a terminal.

    \b
      mcp-fts index ~/Documents
      mcp-fts search "Kündigungsfrist Mietvertrag"
      mcp-fts install
    """
    prepare_streams()
