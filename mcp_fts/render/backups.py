"""Backups, and what restoring one does."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mcp_fts.model.catalog import BackupInfo, Copies, Restored
from mcp_fts.render.markdown import code, size
from mcp_fts.text.wording import counted, minute, timestamp

_SHOWN = 30


def made(backup: BackupInfo) -> str:
    return f"Backed up and verified: {code(backup.path)} ({_facts(backup)})."


def listing(backups: Sequence[BackupInfo], folder: Path, limit: int | None = None) -> str:
    if not backups:
        return f"There are no backups in {code(str(folder))}."
    lines = [f"{counted(len(backups), 'backup')} in {code(str(folder))}, newest first:"]
    return "\n".join(lines + [f"- {code(Path(b.path).name)}: {_facts(b)}" for b in backups[:limit]])


def data(backups: Sequence[BackupInfo], limit: int | None = None) -> dict[str, Any]:
    shown = [
        {"name": Path(b.path).name, **asdict(b), "created": timestamp(b.created)} for b in backups[:limit]
    ]
    return {"total": len(backups), "backups": shown}


def restore_preview(outcome: Restored) -> str:
    backup = outcome.backup
    return "\n".join(
        [
            f"Restoring would replace the whole index with {code(backup.path)} ({_facts(backup)}). "
            "The replaced index would be kept as a backup.",
            *_group("Folders that would come back:", outcome.returned),
            *_group("Folders that would be dropped:", outcome.dropped),
            *_group("Not on this machine now:", outcome.missing),
            *_removed_since(outcome),
        ]
    )


def restored(outcome: Restored) -> str:
    lines = [f"Restored {code(outcome.backup.path)} ({_facts(outcome.backup)})."]
    if outcome.kept:
        lines.append(
            f"The {'damaged' if outcome.damaged else 'replaced'} index is kept as {code(outcome.kept)}."
        )
    lines += _group("Folders that came back:", outcome.returned)
    lines += _group("Folders that were dropped:", outcome.dropped)
    lines += _group("Not on this machine now, so offline but searchable:", outcome.missing)
    return "\n".join([*lines, *_removed_since(outcome)])


def _removed_since(outcome: Restored) -> list[str]:
    if outcome.revived is None:
        return ["The damaged index cannot tell what was removed since the backup. Remove that again."]
    revived = (
        "Removed since the backup. What it holds of these comes back, but is kept current only once they are "
        "added again:"
    )
    withheld = "Removed by the user since the backup, so a tool does not bring them back:"
    return [*_group(revived, outcome.revived), *_group(withheld, outcome.withheld)]


def copies(found: Copies) -> str:
    lines = [
        *_group("These backups still hold the text, until they are deleted:", found.holding),
        *_group("These may hold it under an earlier name, or cannot be checked now:", found.possibly),
        *_group("These exports may quote it:", found.exports),
    ]
    return "\n".join(lines) or "No backup or export that this program wrote holds the text."


def optimized(before: int, after: int) -> str:
    return f"Merged and compacted the index, from {size(before)} to {size(after)}."


def listed(paths: Sequence[str]) -> list[str]:
    """Past the first ones, their folders are named."""
    rest = Counter(os.path.dirname(path) for path in paths[_SHOWN:])
    more = [f"- and {count:,} more in {code(folder)}" for folder, count in rest.most_common(_SHOWN)]
    if others := rest.total() - sum(count for _, count in rest.most_common(_SHOWN)):
        more.append(f"- and {others:,} more")
    return [*(f"- {code(path)}" for path in paths[:_SHOWN]), *more]


def _group(heading: str, paths: Sequence[str]) -> list[str]:
    return [heading, *listed(paths)] if paths else []


def _facts(backup: BackupInfo) -> str:
    return f"{minute(backup.created)}, {counted(backup.documents, 'document')}, {size(backup.size)}"
