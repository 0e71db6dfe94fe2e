"""The tools for backups. They name files in the backup folder, and take no paths."""

from typing import Annotated

from mcp_fts.index import Index
from mcp_fts.render import backups
from mcp_fts.render.markdown import MAX_REPLY, as_json, fitted, halving
from mcp_fts.server import reach
from mcp_fts.server.tool import ASK_FIRST, Confirm, Format, tool


@tool("Back up the index", "backup", "adds")
def backup_index(index: Index, *, name: Annotated[str, "Default: the date and time"] = "") -> str:
    """Write the whole index, text included, as one portable file into the backup folder."""
    return backups.made(index.backup(reach.new_backup(index, name) if name else None))


@tool("List backups", "backup")
def list_backups(index: Index, *, format: Format = "markdown") -> str:
    """List the backups, newest first."""
    found = index.backups()

    def reply(limit: int) -> str:
        if format == "json":
            return as_json(backups.data(found, limit))
        return backups.listing(found, index.settings.backup_folder, limit)

    return fitted(reply, halving(200), MAX_REPLY)


@tool("Restore a backup", "backup", "deletes")
def restore_index(
    index: Index, *, name: Annotated[str, "From list_backups"], confirm: Confirm = False
) -> str:
    """Replace the whole index with a backup. Without confirm, only says what would happen."""
    source = reach.existing_backup(index, name)
    if not confirm:
        return f"{backups.restore_preview(index.preview_restore(source, 'tool'))}\n{ASK_FIRST}"
    return backups.restored(index.restore(source, "tool"))
