"""The command line. It imports only what the chosen command needs, and the MCP SDK only to serve."""

from importlib import import_module
from pathlib import Path

import click

import mcp_fts
from mcp_fts import operations
from mcp_fts.cli.commands import derive
from mcp_fts.cli.common import DB_OPTION, prepare_streams

_BY_HAND = {
    "serve": "serving",
    "install": "serving",
    "semantic": "semantic",
}  # no operations, to their modules


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            [*_BY_HAND, *(it.name.split()[0] for each in operations.every() for it in each.commands)]
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := _BY_HAND.get(cmd_name):
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), cmd_name)
            return command
        bound = ((each, binding) for each in operations.every() for binding in each.commands)
        return next(
            (derive(each, binding) for each, binding in bound if binding.name.split()[0] == cmd_name), None
        )


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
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
