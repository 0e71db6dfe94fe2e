"""Backups, and what restoring one does."""

import os
from collections import Counter
from collections.abc import Sequence

from mcp_fts.model.catalog import BackupInfo, Copies, Restored
from mcp_fts.model.replies import BackupList, Checked, Optimized, UnderWay
from mcp_fts.render.markdown import code, size
from mcp_fts.render.view import View
from mcp_fts.text.wording import bullets, counted, minute

_SHOWN = 30


def under_way(job: UnderWay) -> list[str]:
    return [f"{job.upkeep} It goes on in the background; control_indexing tells when it is done."]


def made(backup: BackupInfo | UnderWay, _: View) -> list[str]:
    if isinstance(backup, UnderWay):
        return under_way(backup)
    return [f"Backed up and verified: {code(backup.path)} ({_facts(backup)})."]


def listing(found: BackupList, _: View) -> list[str]:
    if not found.total:
        return [f"There are no backups in {code(found.folder)}."]
    backups = bullets([f"{code(each.name)}: {_facts(each)}" for each in found.backups], total=found.total)
    return [f"{counted(found.total, 'backup')} in {code(found.folder)}, newest first:", *backups]


def restored(outcome: Restored | UnderWay, _: View) -> list[str]:
    if isinstance(outcome, UnderWay):
        return under_way(outcome)
    backup = f"{code(outcome.backup.path)} ({_facts(outcome.backup)})"
    if outcome.done:
        lines, came, were = [f"Restored {backup}."], "came", "were"
    else:
        lines = [
            f"Restoring would replace the whole index with {backup}.",
            "The replaced index would be kept as a backup.",
        ]
        came, were = "would come", "would be"
    if outcome.kept:
        lines.append(
            f"The {'damaged' if outcome.damaged else 'replaced'} index is kept as {code(outcome.kept)}."
        )
    lines += _group(f"Folders that {came} back:", outcome.returned)
    lines += _group(f"Folders that {were} dropped:", outcome.dropped)
    lines += _group("Not on this machine now, so offline but searchable:", outcome.missing)
    return [*lines, *_removed_since(outcome)]


def _removed_since(outcome: Restored) -> list[str]:
    if outcome.revived is None:
        return ["The damaged index cannot tell what was removed since the backup. Remove that again."]
    revived = (
        "Removed since the backup. What it holds of these comes back, but is kept current only once they are "
        "added again:"
    )
    withheld = "Removed by the user since the backup, so a tool does not bring them back:"
    return [*_group(revived, outcome.revived), *_group(withheld, outcome.withheld)]


def copies(found: Copies) -> list[str]:
    lines = [
        *_group("These backups still hold the text, until they are deleted:", found.holding),
        *_group("These may hold it under an earlier name, or cannot be checked now:", found.possibly),
        *_group("These exports may quote it:", found.exports),
    ]
    return lines or ["No backup or export that this program wrote holds the text."]


def optimized(sizes: Optimized | UnderWay, _: View) -> list[str]:
    if isinstance(sizes, UnderWay):
        return under_way(sizes)
    return [f"Merged and compacted the index, from {size(sizes.before)} to {size(sizes.after)}."]


def checked(_: Checked, __: View) -> list[str]:
    return ["The index is sound."]


def listed(paths: Sequence[str]) -> list[str]:
    """Past the first ones, their folders are named."""
    rest = Counter(os.path.dirname(path) for path in paths[_SHOWN:])
    folders = [f"{count:,} more in {code(folder)}" for folder, count in rest.most_common()]
    return bullets([*map(code, paths[:_SHOWN]), *folders], 2 * _SHOWN)


def _group(heading: str, paths: Sequence[str]) -> list[str]:
    return [heading, *listed(paths)] if paths else []


def _facts(backup: BackupInfo) -> str:
    return f"{minute(backup.created)}, {counted(backup.documents, 'document')}, {size(backup.size)}"
