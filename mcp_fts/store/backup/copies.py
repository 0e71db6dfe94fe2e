"""Which of the files that this program wrote still have text that the index has erased."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from mcp_fts.config import EXPORTS, Settings
from mcp_fts.errors import FtsError
from mcp_fts.files import real_path
from mcp_fts.model.catalog import Copies
from mcp_fts.store.backup import backups, replacement
from mcp_fts.store.backup.backups import HeldFile
from mcp_fts.store.file import drafts, schema, written
from mcp_fts.store.file.connection import side_files
from mcp_fts.store.tables.folders import is_within

_ELSEWHERE = ".elsewhere"  # in the backup folder: where release 0.1.0 listed the backups in other places


def find(index: Path, settings: Settings, files: Sequence[HeldFile], paths: Sequence[str] = ()) -> Copies:
    """The copies of the text at or below `paths`, or of any text. `files` are the index's before the removal.

    Drafts that a killed process left are deleted on the way.
    """
    recorded = written.recorded(index, "backup")
    recorded += map(Path, written.read_list(settings.backup_folder / _ELSEWHERE))
    places = {index.parent, settings.backup_folder, drafts.temporary_folder(), *(f.parent for f in recorded)}
    # Drafts first: one that is finished meanwhile is then found as a backup.
    possibly = [draft for place in sorted(places) for draft in drafts.sweep(place)]
    holding, removed = [], list(map(_folded, paths))

    def is_removed(file: HeldFile) -> bool:
        return not paths or any(is_within(_folded(file.path), path) for path in removed)

    hashes = _hashes(filter(is_removed, files))
    current = _hashes(files)
    for file in dict.fromkeys([*backups.candidates(settings.backup_folder), *recorded]):
        if real_path(file) == real_path(index):  # the backup folder may be the index's own
            continue
        if (held := _held(file, is_ours=file in recorded)) is None:
            possibly += [file, *filter(os.path.exists, side_files(file))]
        elif any(is_removed(each) or each.content_hash in hashes for each in held):
            holding.append(file)
        # Any text that the index no longer has may be an earlier form of a file that was renamed since.
        elif not _hashes(held) <= current:
            possibly.append(file)
    return Copies(*(tuple(map(str, found)) for found in (holding, possibly, _exports(index, settings))))


def _folded(path: str) -> str:
    """On macOS and Windows, a backup may have the same folder in another letter case or Unicode form."""
    return unicodedata.normalize("NFC", path).casefold()


def _hashes(files: Iterable[HeldFile]) -> set[str]:
    return {file.content_hash for file in files if file.content_hash}


def _held(file: Path, *, is_ours: bool) -> list[HeldFile] | None:
    """None if there is no telling."""
    if not os.path.isfile(file):
        return [] if os.path.isdir(file.parent) else None  # its drive may be unplugged
    if file.suffix == replacement.DAMAGED_SUFFIX:
        return None
    try:
        return backups.files_of(file)
    except FtsError as error:
        return [] if isinstance(error, schema.ForeignDatabase) and not is_ours else None


def _exports(index: Path, settings: Settings) -> list[Path]:
    folder = settings.export_folder
    is_own = folder.is_relative_to(settings.home) or folder.name == EXPORTS
    found = [*written.recorded(index, "export"), *sorted(folder.glob("*" if is_own else "export-*"))]
    return [file for file in dict.fromkeys(found) if os.path.isfile(file)]
