"""The command that turns search by meaning on and off."""

import os
from dataclasses import replace

import click

from mcp_fts.cli.common import command, say, user_call
from mcp_fts.config import change_settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.operations.indexing import reindex
from mcp_fts.semantic import files


@command(creates=True)
@click.argument("switch", type=click.Choice(["on", "off"]))
@click.option("--model", metavar="NAME", help="OWNER/NAME on the Hugging Face hub, or a folder with a model.")
def semantic(index: Index, switch: str, model: str | None) -> None:
    """Turn search by meaning on or off.

    `on` downloads the model, unless it is here, and embeds what is indexed. That can be interrupted, and goes
    on with the next run or server. `off` keeps the vectors for the next time.
    """
    settings = index.settings
    if switch == "off":
        if model:
            raise click.UsageError("--model goes with `on`.")
        change_settings(settings.home, semantic=False)
        say("Semantic search is off.")
        return
    if not files.installed():
        raise InvalidRequest(files.INSTALL)
    from mcp_fts.semantic.model import Model

    named = {"semantic_model": os.path.abspath(model) if os.path.isdir(model) else model} if model else {}
    wanted = replace(settings, semantic_model=named.get("semantic_model", settings.semantic_model))
    files.fetch(wanted)
    Model(files.folder(wanted), threads=1)  # one that does not work changes no setting
    change_settings(settings.home, semantic=True, **named)
    say(f"Semantic search is on, with {wanted.semantic_model}.")
    if index.folders():
        with user_call(index) as call:
            text = reindex.answer(call, {}).text
        say(text)
