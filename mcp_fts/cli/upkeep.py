"""The commands that look after the index file."""

from pathlib import Path

import click

from mcp_fts.cli.common import JSON_OPTION, PATH, YES_OPTION, command, confirm, say
from mcp_fts.errors import StoreError
from mcp_fts.index import Index
from mcp_fts.render import backups
from mcp_fts.render.markdown import as_json
from mcp_fts.store.connection import way_out


@command()
@click.argument("file", type=PATH, required=False)
def backup(index: Index, file: Path | None) -> None:
    """Write the whole index as one portable file.

    Without FILE it goes into the backup folder. It can be searched anywhere, with --db FILE.
    """
    say(backups.made(index.backup(file)))


@command("backups", creates=True)
@JSON_OPTION
def list_backups(index: Index, json: bool) -> None:
    """List the backups in the backup folder."""
    found = index.backups()
    say(as_json(backups.data(found)) if json else backups.listing(found, index.settings.backup_folder))


@command(creates=True)
@click.argument("file", type=PATH)
@YES_OPTION
def restore(index: Index, file: Path, yes: bool) -> None:
    """Replace the index with a backup.

    FILE is a path, or a name that `backups` lists. The replaced index is kept as a backup.
    """
    listed = index.settings.backup_folder / file
    source = (listed if listed.exists() and not file.exists() else file).absolute()
    confirm(backups.restore_preview(index.preview_restore(source)), yes)
    say(backups.restored(index.restore(source)))


@command()
def check(index: Index) -> None:
    """Verify the index file; fail if it has a fault."""
    if faults := index.check():
        raise StoreError("\n".join(["The index has faults:", *(f"- {fault}" for fault in faults), way_out()]))
    say("The index is sound.")


@command()
def optimize(index: Index) -> None:
    """Merge and compact the index file."""
    say(backups.optimized(*index.optimize()))
