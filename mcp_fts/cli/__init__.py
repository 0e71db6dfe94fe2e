"""The command line. It imports nothing at the top that `search` does not need, as that would slow it."""

from pathlib import Path

import click

import mcp_fts
from mcp_fts.cli import indexing, reading, research, research_memory, semantic, serving, upkeep
from mcp_fts.cli.common import DB_OPTION, prepare_streams


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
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


for _module in (indexing, reading, research, research_memory, semantic, serving, upkeep):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)
