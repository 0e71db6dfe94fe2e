"""The named rules that keep files and folders out of the index."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mcp_fts import bundled, extract
from mcp_fts.config import Settings
from mcp_fts.crawl import paths
from mcp_fts.extract import globs
from mcp_fts.extract.skipping import is_clutter

HIDDEN = "hidden"
CLUTTER = "clutter folder"
EXCLUDED = "excluded by a setting"
NOT_INCLUDED = "not included by a setting"
LINK = "link"
SPECIAL = "pipe, socket or device"
OWN = "mcp-fts's own file"
REMOVED = "removed"
CONTENT = "no document, or a secret, by its content"
UNREADABLE_FOLDER = "folder that cannot be read"

# A folder that holds one of these is a Python environment or a cache, whatever its name.
CLUTTER_MARKERS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"})


class Rules:
    """`path` is always a stored path, and `relative` its part below the added folder."""

    def __init__(self, settings: Settings, index: Path, removed: Mapping[str, str | None]) -> None:
        self._settings = settings
        self._removed_names = {os.path.basename(path) for path in removed}
        self._removed_identities = set(filter(None, removed.values()))
        self._include = globs.matcher(*settings.include)
        self._exclude = globs.matcher(*settings.exclude)
        self._index = paths.stored(os.path.realpath(index))
        self._side_files = (self._index + "-", self._index + ".")
        own = (settings.home, settings.home / "config.toml", settings.backup_folder, settings.export_folder)
        self._named = dict.fromkeys(removed, REMOVED)
        # The user may have chosen a folder of documents for backups or exports, which must not vanish.
        self._named |= {
            paths.stored(os.path.realpath(p)): OWN for p in own if p.is_relative_to(settings.home)
        }
        self._named[self._index] = OWN
        self._inodes = set()
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                status = os.stat(os.path.realpath(index) + ending)
                self._inodes.add((status.st_dev, status.st_ino))

    def folder(self, path: str, relative: str, name: str) -> str | None:
        if path in self._named:
            return self._named[path]
        if self._was_removed_elsewhere(path, name):
            return REMOVED
        if name == bundled.EXPORTS:
            return OWN
        if name.startswith("."):
            return HIDDEN
        if is_clutter(name):
            return CLUTTER
        return EXCLUDED if self._exclude and self._exclude(relative + "/") else None

    def file(self, path: str, relative: str, name: str) -> str | None:
        if path in self._named:
            return self._named[path]
        if self._was_removed_elsewhere(path, name):
            return REMOVED
        if path.startswith(self._side_files) and name.endswith(("-wal", "-shm", "-journal", ".lock")):
            return OWN
        if rule := extract.skip_rule(name, self._settings):
            return rule
        if name.startswith("."):
            return HIDDEN
        if self._exclude and self._exclude(relative):
            return EXCLUDED
        return NOT_INCLUDED if self._include and not self._include(relative) else None

    def is_index(self, status: os.stat_result) -> bool:
        """Under another name, as a hard link or a second mount gives it."""
        # Windows gives 0 for every file in a listing, and may for one that is in use.
        return bool(status.st_ino) and (status.st_dev, status.st_ino) in self._inodes

    def _was_removed_elsewhere(self, path: str, name: str) -> bool:
        return name in self._removed_names and paths.identity(path) in self._removed_identities
