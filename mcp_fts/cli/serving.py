"""The commands that connect a client."""

import json
import logging
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from mcp_fts import operations
from mcp_fts.cli.common import EXISTING_PATH, command, say
from mcp_fts.config import FROM_ENVIRONMENT
from mcp_fts.index import Index
from mcp_fts.operations.call import Call
from mcp_fts.render import advice
from mcp_fts.render.markdown import code
from mcp_fts.server.service import Service

_PORT = 7387
# Not click's type for paths, which looks at each: a share that has gone would delay the handshake.
_FOLDERS = click.argument("folders", nargs=-1, type=Path, metavar="[FOLDER]...")


@command(creates=True)
@_FOLDERS
@click.option("--http", is_flag=True, help="Serve MCP, REST and a search page to this machine, instead.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=f"For --http: {_PORT}, or 0 for any free one."
)
def serve(index: Index, folders: tuple[Path, ...], http: bool, port: int | None) -> None:
    """Serve MCP on standard input and output, or over HTTP.

    Adds the folders, then syncs and watches all folders in the background. A client starts this itself;
    with --http you do, and it prints the link to the page.
    """
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    operations.offered(index.settings.tools)  # faulty settings are refused before a client connects
    service = Service(index, partial(index.keep_current, folders))
    if http:
        from mcp_fts.server.http import listener

        listener.serve(service, _PORT if port is None else port, announce=say)
    elif port is not None:
        raise click.UsageError("--port needs --http.")
    else:
        from mcp_fts.server.mcp import stdio

        stdio.serve(service)


@command(creates=True)
@click.argument("folders", nargs=-1, type=EXISTING_PATH, metavar="[FOLDER]...")
@click.option("--print", "only_print", is_flag=True, help="Print the entry, for another client, instead.")
def install(index: Index, folders: tuple[Path, ...], only_print: bool) -> None:
    """Register the server with Claude Desktop.

    The folders are added to the index, and are indexed when Claude Desktop next starts.
    """
    from mcp_fts.cli import desktop

    files = [] if only_print else desktop.config_files(sys.platform, Path.home(), os.environ)
    for file in files:
        desktop.read(file)  # one that cannot be parsed stops this before anything is changed
    for folder in folders:
        index.add(folder)
    if only_print:
        say(json.dumps({"mcpServers": {desktop.SERVER_NAME: _entry(index)}}, indent=2))
        return
    for file in files:
        copy = desktop.register(file, _entry(index))
        say(
            f"Registered in {code(str(file))}."
            + (f" The old file is kept as {code(copy.name)}." if copy else "")
        )
    if not index.folders():
        say(f"No folder has been added yet. {advice.add_folder(Call(index).setup)}")
    say("Quit Claude Desktop fully, not just its window, and restart it.")


def _entry(index: Index) -> dict[str, Any]:
    """A client starts the server in any folder and with few variables, so everything is spelt out."""
    program, *arguments = advice.launcher()
    arguments += ["serve"] if index.is_default else ["serve", "--db", str(index.path)]
    variables = [f"MCP_FTS_{name.upper()}" for name in FROM_ENVIRONMENT]
    environment = {name: os.environ[name] for name in variables if name in os.environ}
    return {
        "command": program,
        "args": arguments,
        "env": {"MCP_FTS_HOME": str(index.settings.home), **environment},
    }
