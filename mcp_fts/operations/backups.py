"""Backing up, restoring and looking after the index file."""

from functools import partial
from typing import Annotated

from mcp_fts.errors import Damaged
from mcp_fts.model.catalog import BackupInfo, Restored
from mcp_fts.model.replies import BackupList, Checked, Optimized, UnderWay
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import operation
from mcp_fts.operations.options import Confirm
from mcp_fts.render import backups
from mcp_fts.store.backup.backups import listing
from mcp_fts.text.wording import bullets


@operation(
    "Back up the index",
    "Write the whole index as one portable file, which can be searched anywhere with --db FILE.",
    backups.made,
    group="backup",
    effect="adds",
    commands=["backup [name]"],
)
def backup_index(
    call: Call,
    *,
    name: Annotated[
        str,
        Arg(
            "Default: the date and time.",
            "A plain name; the command also takes a path. Nothing is overwritten.",
            metavar="FILE",
        ),
    ] = "",
) -> BackupInfo | UnderWay:
    """Back up the search index of the user's documents, text included, as one file."""
    backup = partial(call.index.backup, call.new_backup(name) if name else None)
    return call.upkeep("backup", backup, writes=False)


@operation(
    "List backups",
    "List the backups in the backup folder.",
    backups.listing,
    group="backup",
    commands=["backups"],
)
def list_backups(call: Call) -> BackupList:
    """List the backups of the document search index, newest first."""
    found = listing(folder := call.index.settings.backup_folder)
    return BackupList(len(found), str(folder), found[: call.cap(200)])


@operation(
    "Restore a backup",
    "Replace the index, even a damaged one, with a verified backup. The replaced index is kept.",
    backups.restored,
    group="backup",
    effect="deletes",
    commands=["restore name"],
)
def restore_index(
    call: Call,
    *,
    name: Annotated[str, Arg("From list_backups.", "The command also takes a path.", metavar="FILE")],
    confirm: Confirm = False,
) -> Restored | UnderWay:
    """Replace the document search index with a backup. Without confirm, only previews."""
    restore = partial(call.index.restore, call.existing_backup(name), call.requester, preview=not confirm)
    return call.upkeep("restore", restore) if confirm else restore()


@operation(
    "Optimize the index",
    "Merge and compact the index file, which erases all traces of deleted text.",
    backups.optimized,
    group="admin",
    effect="adds",
    commands=["optimize"],
)
def optimize_index(call: Call) -> Optimized | UnderWay:
    """Compact the index of the user's documents. Searches find the same afterwards."""
    return call.upkeep("optimisation", lambda: Optimized(*call.index.optimize()))


@operation(
    "Check the index",
    "Verify the index file; fail if it has a fault.",
    backups.checked,
    group=None,
    commands=["check"],
)
def check(call: Call) -> Checked:
    if faults := call.index.check():
        raise Damaged("\n".join(["The index has faults:", *bullets(faults), ""]))
    return Checked()
