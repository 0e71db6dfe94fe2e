"""The named rules that keep files and folders out of the index. `extract/skip.py` lists the names."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mcp_fts import extract
from mcp_fts.config import EXPORTS, Settings
from mcp_fts.crawl.disk import paths
from mcp_fts.crawl.disk.identity import Recogniser
from mcp_fts.extract import globs
from mcp_fts.extract.containers import maildir
from mcp_fts.extract.skip import is_clutter
from mcp_fts.files import real_path
from mcp_fts.model.crawl import Folder, Removal
from mcp_fts.model.skips import CLUTTER, EXCLUDED, HIDDEN, NOT_INCLUDED, OWN, REMOVED
from mcp_fts.store.file import written
from mcp_fts.store.tables.folders import prefix

# A folder that holds one of these is a Python environment or a cache, whatever its name.
CLUTTER_MARKERS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"})

_SIDE_ENDINGS = ("-wal", "-shm", "-journal", ".lock", "-upgrade", written.ENDING)


class _Anchors(NamedTuple):
    """Where the globs start in the paths of one added folder, in characters."""

    exclude: list[tuple[Callable[[str], bool], int]]
    include: int


class Rules:
    """`path` is always a stored path, and `folder` the added folder that it belongs to."""

    def __init__(
        self, settings: Settings, index: Path, folders: Sequence[Folder], removed: Mapping[str, Removal]
    ) -> None:
        self.removed = removed
        self._held = {path: removal for path, removal in removed.items() if removal.holds_path}
        self._settings = settings
        self._folders = folders
        self._renamed = Recogniser((each, path) for path, it in removed.items() for each in it.identities)
        self._include = globs.matcher(*settings.include)
        self._anchors = cache(self._find_anchors)
        self._index = paths.stored(real_path(index))
        self._side_files = (self._index + "-", self._index + ".")
        own = (settings.home, settings.home / "config.toml", settings.backup_folder, settings.export_folder)
        # The user may have chosen a folder of documents for backups or exports, which must not vanish.
        self._own = {paths.stored(real_path(p)) for p in own if p.is_relative_to(settings.home)}
        self._own.add(self._index)
        self._inodes = set()
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                status = os.stat(real_path(index) + ending)
                self._inodes.add((status.st_dev, status.st_ino))

    def setting(self, folder: Folder, path: str, *, is_folder: bool) -> str | None:
        """What `exclude` and `include` say."""
        anchors = self._anchors(folder)
        for excluded, start in anchors.exclude:
            if excluded(path[start:] + "/" * is_folder):
                return EXCLUDED
        if is_folder or not self._include or self._include(path[anchors.include :]):
            return None
        return NOT_INCLUDED

    def is_excluded(self, path: str) -> bool:
        """Whether or not it exists."""
        folder = paths.owner(path, self._folders)
        return bool(
            folder and any(self.setting(folder, path, is_folder=it) == EXCLUDED for it in (False, True))
        )

    def removal(self, path: str, status: os.stat_result, inode: int) -> Removal | None:
        """The one that keeps this path out, under this name or an earlier one."""
        if not self.removed:
            return None
        return self._held.get(path) or self.removed.get(self._renamed.earlier_path(path, status, inode) or "")

    def is_removed(self, path: str) -> bool:
        try:
            status = os.lstat(paths.on_disk(path))
        except OSError:
            return path in self._held
        return bool(self.removal(path, status, status.st_ino))

    def folder(self, path: str, name: str) -> str | None:
        if path in self._own or name == EXPORTS:
            return OWN
        if name.startswith("."):
            return None if _is_mail_folder(path) else HIDDEN
        return CLUTTER if is_clutter(name) else None

    def file(self, path: str, name: str) -> str | None:
        if path in self._own or (path.startswith(self._side_files) and name.endswith(_SIDE_ENDINGS)):
            return OWN
        return extract.skip_rule(name, self._settings) or (HIDDEN if name.startswith(".") else None)

    def by_name(self, path: str) -> str | None:
        """What keeps a file out, as far as that can be told without the disk."""
        if not (folder := paths.owner(path, self._folders)):
            return None
        rule = self.setting(folder, path, is_folder=False)
        rule = rule or extract.skip_rule(os.path.basename(path), self._settings)
        return rule or (REMOVED if self.removed_around(path) else None)

    def removed_around(self, path: str) -> dict[str, Removal]:
        """The removals of a path and of the folders above it, up to the added one that it belongs to."""
        around = {each: self._held[each] for each in paths.lineage(path) if each in self._held}
        folder = around and paths.owner(path, self._folders)
        return {each: it for each, it in around.items() if not folder or paths.is_within(each, folder.path)}

    def is_index(self, status: os.stat_result) -> bool:
        """Under another name, as a hard link or a second mount gives it."""
        # Windows gives 0 for every file in a listing, and may for one that is in use.
        return bool(status.st_ino) and (status.st_dev, status.st_ino) in self._inodes

    def _find_anchors(self, folder: Folder) -> _Anchors:
        """Globs are relative to an added folder, so adding another must be no way round them."""
        around = sorted((f for f in self._folders if paths.is_within(folder.path, f.path)), key=_depth)
        chosen = [each for each in around if each.requester != "tool"]
        # A tool's folder is no anchor for `include`: the user's own folder around it is, or the allowed one.
        allowed = (paths.resolved(root) for root in ([] if chosen else self._settings.allowed_folders))
        roots = [each.path for each in chosen] or [
            root for root in allowed if paths.is_within(folder.path, root)
        ]
        include = max(map(len, map(prefix, roots)), default=_depth(folder))
        patterns = self._settings.exclude
        if folder.requester == "tool":
            anywhere = globs.matcher(*map(globs.unanchored, patterns))
            return _Anchors([(anywhere, 1)] if anywhere else [], include)
        if not (excluded := globs.matcher(*patterns)):
            return _Anchors([], include)
        # A user who adds an excluded folder by itself wants it all the same.
        starts = [_depth(f) for f in around if f == folder or not excluded(folder.path[_depth(f) :] + "/")]
        return _Anchors([(excluded, start) for start in starts], include)


def _is_mail_folder(path: str) -> bool:
    parent, name = os.path.split(paths.on_disk(path))
    return maildir.is_subfolder(
        os.path.basename(parent), name, lambda inner: os.path.lexists(os.path.join(parent, *inner.split("/")))
    )


def _depth(folder: Folder) -> int:
    return len(prefix(folder.path))
