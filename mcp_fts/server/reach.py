"""What tools may touch. A document's text may try to steer the model, so they reach less than commands do."""

import os
import re
from dataclasses import replace
from pathlib import Path

from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.index import Index
from mcp_fts.model.catalog import Statistics
from mcp_fts.model.skips import PRIVATE
from mcp_fts.render import advice
from mcp_fts.render.markdown import code

_PLAIN_NAME = re.compile(r"\w[\w .()-]{0,99}")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")


def named(path: str) -> Path:
    """A server's working folder is anyone's guess, so a relative path starts at the user's home."""
    if not path.strip() or "\0" in path or len(path) > 4096:
        raise InvalidRequest("Give a folder's path, such as ~/Documents/Taxes.")
    return Path.home() / os.path.expanduser(path)


def allowed_folder(index: Index, path: str) -> Path:
    """The folder that `path` really leads to, if a tool may add it. A refusal does not say what exists."""
    given = named(path)
    roots = [*index.settings.allowed_folders, *index.folders()]
    if not _on_foreign_share(given, roots):
        folder = Path(os.path.realpath(given))
        if any(_visibly_below(folder, Path(os.path.realpath(root))) for root in roots):
            return folder
    allowed = ", ".join(code(str(root)) for root in index.settings.allowed_folders) or "empty"
    raise InvalidRequest(
        f"Only the user can add {code(str(given))}: this tool takes visible folders below an added one, "
        f"or below the setting `allowed_folders` ({allowed}). {advice.add_folder(index, given)}"
    )


def indexed_path(index: Index, path: str) -> Path:
    """A path for `reindex` or `remove_folder`. The crawler itself refuses one below no added folder."""
    given = named(path)
    if _on_foreign_share(given, index.folders()):
        raise NotFound(f"{code(str(given))} is below no added folder.")
    return given


def without_private_paths(statistics: Statistics) -> Statistics:
    """What the user keeps out is counted, and not named."""
    skipped = [replace(it, examples=()) if it.rule in PRIVATE else it for it in statistics.skipped]
    return replace(statistics, skipped=skipped)


def new_backup(index: Index, name: str) -> Path:
    path = index.settings.backup_folder / _file_name(name, ".db")
    if os.path.lexists(path):
        raise InvalidRequest(f"There already is a backup {code(path.name)}. Choose another name, or none.")
    return path


def new_export(index: Index, name: str, suffix: str) -> Path:
    return index.settings.export_folder / _file_name(name, suffix)


def existing_backup(index: Index, name: str) -> Path:
    """Looked up among the backups, and never used as a path."""
    known = [Path(backup.path) for backup in index.backups()]
    for path in known:
        if name in (path.name, path.stem, str(path)):
            return path
    names = ", ".join(code(path.name) for path in known[:20]) or "none"
    raise NotFound(
        f"There is no backup named {name!r:.100}. There are: {names}. {advice.restore_file(index)}"
    )


def _file_name(name: str, suffix: str) -> str:
    if not _PLAIN_NAME.fullmatch(name) or _WINDOWS_DEVICE.match(name):
        raise InvalidRequest("`name` is a short plain name, such as spring-2024, and not a path.")
    return name.removesuffix(suffix) + suffix


def _visibly_below(folder: Path, root: Path) -> bool:
    """Indexing skips hidden folders, and adding one by itself would get round that."""
    return folder.is_relative_to(root) and all(part[0] != "." for part in folder.relative_to(root).parts)


def _on_foreign_share(path: Path, roots: list[Path]) -> bool:
    """Windows logs on to a network share's host just to resolve a path on it."""
    return path.drive.startswith("\\\\") and all(path.drive.lower() != root.drive.lower() for root in roots)
