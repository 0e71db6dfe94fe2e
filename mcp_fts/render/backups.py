"""Backups, and what restoring one does."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mcp_fts.errors import StoreError
from mcp_fts.index import Index
from mcp_fts.model.catalog import BackupInfo, Restored
from mcp_fts.render.text import code, size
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


def restore_preview(index: Index, source: Path) -> str:
    backup = index.describe_backup(source)
    try:
        now = [str(folder) for folder in index.folders()]
    except StoreError:  # a damaged index is the usual reason to restore
        now = []
    return "\n".join(
        [
            f"Restoring would replace the whole index with {code(backup.path)} ({_facts(backup)}). "
            "The replaced index would be kept as a backup.",
            *_group("Folders that would come back:", [f for f in backup.folders if f not in now]),
            *_group("Folders that would be dropped:", [f for f in now if f not in backup.folders]),
            *_group("Not on this machine now:", [f for f in backup.folders if not os.path.isdir(f)]),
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
    return "\n".join(lines)


def still_holding(backups: Sequence[BackupInfo]) -> str:
    heading = "These backups still hold the text, until they are deleted:"
    lines = _group(heading, [backup.path for backup in backups]) or ["No known backup holds these files."]
    return "\n".join([*lines, "Exports, and a backup's earlier versions under other names, are not checked."])


def optimized(before: int, after: int) -> str:
    return f"Merged and compacted the index, from {size(before)} to {size(after)}."


def listed(paths: Sequence[str]) -> list[str]:
    more = [f"- and {len(paths) - _SHOWN:,} more"] if len(paths) > _SHOWN else []
    return [*(f"- {code(path)}" for path in paths[:_SHOWN]), *more]


def _group(heading: str, paths: Sequence[str]) -> list[str]:
    return [heading, *listed(paths)] if paths else []


def _facts(backup: BackupInfo) -> str:
    return f"{minute(backup.created)}, {counted(backup.documents, 'document')}, {size(backup.size)}"
