"""Lists what is on disk. It opens no file and follows no link."""

import os
import stat
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from mcp_fts.crawl.disk import access, paths, presence, rules
from mcp_fts.extract.containers import package_folder
from mcp_fts.model import skips
from mcp_fts.model.crawl import Folder, Mount, Removal
from mcp_fts.model.documents import Gap
from mcp_fts.store.tables.folders import prefix

_JUNCTION = 0xA0000003  # Windows: IO_REPARSE_TAG_MOUNT_POINT, a link that `S_ISLNK` does not report
_LATEST_NS = 2**63 - 1  # the most that SQLite stores
_BATCH = 500  # files that are held at a time, and names of one folder


class Found(NamedTuple):
    """A file that belongs in the index."""

    path: str
    on_disk: str
    name: str
    size: int
    modified_ns: int
    signature: str
    obstacle: Gap | None


Take = Callable[[dict[str, Found], dict[str, str]], None]  # files, and skipped files with their rules


class Walk:
    """What `visit` found, gathered over all its calls. With `take`, files go there in batches instead."""

    def __init__(
        self,
        folders: Sequence[Folder],
        skip_rules: rules.Rules,
        mounts: Mapping[str, Mount],
        checkpoint: Callable[[], None],
        indexed: presence.Indexed = lambda _: (),
        take: Take | None = None,
    ) -> None:
        self.files: dict[str, Found] = {}
        self.skipped: dict[str, str] = {}  # path to rule
        self.removed: dict[str, Removal] = {}  # path to the removal that keeps it out
        self.unreachable: dict[str, str] = {}  # path to why: what is indexed below it stays
        self.offline: dict[Folder, str | None] = {}  # each folder looked at
        self.mounts: dict[str, str] = {}  # path to identity
        self._folders = {folder.path: folder for folder in folders}
        self.rules = skip_rules
        self._known_mounts = mounts
        self._checkpoint = checkpoint
        self._indexed = indexed
        self._take = take
        self._skipped_files: dict[str, str] = {} if take else self.skipped
        self._names_in = cache(os.listdir)

    def visit(self, path: str) -> None:
        """Everything at or below a stored path, added folders that lie there included."""
        around = paths.owner(path, self._folders.values())
        if around and around.path != path and self.is_online(around) and self.reaches(path):
            self._tree(around, path, paths.on_disk(path))
        for folder in self._folders.values():
            if paths.is_within(folder.path, path) and self.is_online(folder) and self._is_let_in(folder):
                self._tree(folder, folder.path, paths.on_disk(folder.path))
        for mount in self._known_mounts.keys() - self._folders.keys():
            related = paths.is_within(mount, path) or paths.is_within(path, mount)
            if related and (why := self._absence(mount)):
                self.unreachable[mount] = f"{mount} is a drive or share of its own. {why}"

    def hand_over(self) -> None:
        """Give `take` the files that it has not had."""
        if self._take:
            self._take(self.files, self._skipped_files)
            self.files, self._skipped_files = {}, {}

    def is_online(self, folder: Folder) -> bool:
        if folder not in self.offline:
            self.offline[folder] = self._absence(folder.path)
        return not self.offline[folder]

    def reaches(self, path: str) -> bool:
        """Whether a walk from the top would enter this folder. Notes the file, or the rule that stops it."""
        if not (folder := paths.owner(path, self._folders.values())) or not self._is_let_in(folder):
            return False
        here = folder.path
        for name in filter(None, path[len(prefix(here)) :].split(os.sep)):
            start = prefix(here)
            if (here := start + name) in self._known_mounts and self._absence(here):
                return False
            disk = paths.on_disk(here)
            stub = os.path.join(os.path.dirname(disk), f".{name}.icloud")
            if here == path and not os.path.lexists(disk) and os.path.lexists(stub):
                name, disk = f".{name}.icloud", stub
            if not (self._is_spelt_so(disk) and self._entry(folder, start, name, disk, None)):
                return False
            if _has_clutter_marker(disk):
                self.skipped[here] = skips.CLUTTER
                return False
        return True

    def _absence(self, path: str) -> str | None:
        return presence.absence(path, self._known_mounts.get(path), self._indexed)

    def _is_spelt_so(self, disk: str) -> bool:
        """Where letter case or Unicode form is ignored, `a.txt` still opens after it has become `A.txt`."""
        parent, name = os.path.split(disk)
        if name.isascii() and not os.path.lexists(os.path.join(parent, name.swapcase())):
            return True
        try:
            return name in self._names_in(parent)
        except OSError:  # looking at the entry itself will tell what is wrong
            return True

    def _tree(self, folder: Folder, top: str, top_on_disk: str) -> None:
        stack: list[tuple[str, str, int | None]] = [(top, top_on_disk, None)]
        while stack:
            self._checkpoint()
            path, disk, outer_device = stack.pop()
            if path != folder.path and path in self._known_mounts and self._absence(path):
                continue
            start = prefix(path)
            for device, entries in self._listing(folder, path, disk, outer_device):
                for name, entry in entries.items():
                    name = name if name.isascii() else paths.stored_name(disk, name)
                    inner_on_disk = paths.openable(entry.path)
                    if inner := self._entry(folder, start, name, inner_on_disk, entry):
                        stack.append((inner, inner_on_disk, device))
                self._checkpoint()

    def _listing(
        self, folder: Folder, path: str, disk: str, outer_device: int | None
    ) -> Iterator[tuple[int, dict[str, os.DirEntry[str]]]]:
        """A folder's device and its entries, in batches. Notes a mount point, or why it has no entries."""
        try:
            status = os.stat(disk)
            with os.scandir(disk) as listing:
                entries = _batch(listing)
                if path != folder.path and _is_clutter(disk, entries):
                    self.skipped[path] = skips.CLUTTER
                    return
                while entries:
                    if path not in self.mounts and presence.has_content(list(entries)):
                        self._note_mount(folder, path, disk, status, outer_device)
                    yield status.st_dev, entries
                    entries = _batch(listing)
        except (FileNotFoundError, NotADirectoryError):
            if path == folder.path:  # it went away just now
                self.offline[folder] = presence.MISSING
        except OSError as error:
            self.unreachable[path] = "The folder cannot be read. " + access.explain(error).detail
            self.skipped[path] = skips.UNREADABLE_FOLDER

    def _note_mount(
        self, folder: Folder, path: str, disk: str, status: os.stat_result, outer_device: int | None
    ) -> None:
        with suppress(OSError):  # not `ismount`, which fails where a drive cannot resolve its paths
            if path != folder.path and outer_device is None:
                outer_device = os.stat(os.path.dirname(disk)).st_dev
            if status.st_dev != outer_device:
                self.mounts[path] = presence.identity(disk, status)

    def _entry(
        self, folder: Folder, start: str, name: str, disk: str, entry: os.DirEntry[str] | None
    ) -> str | None:
        """Note one name of a folder. Returns its path if it is a folder to enter."""
        path = start + name
        try:
            status = entry.stat(follow_symlinks=False) if entry else os.lstat(disk)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self.unreachable[path] = access.explain(error).detail
            self.skipped[path] = self.rules.by_name(path) or skips.UNREADABLE_FOLDER
            return None
        is_file, is_folder = stat.S_ISREG(status.st_mode), stat.S_ISDIR(status.st_mode)
        if is_folder and path in self._folders:
            return None  # it has a walk of its own
        stub = is_file and name.startswith(".") and name.endswith(".icloud")  # stands for `name[1:-7]`
        if stub and not os.path.lexists(start + name[1:-7]):
            name = name[1:-7]
            path = start + name
        inode = status.st_ino or (entry.inode() if entry else 0)  # on Windows, a listing's status has none
        parts = package_folder.parts(disk) if is_folder else {}  # a package counts as a file
        # The user's own choices go first: under another rule's name, such a path might be shown.
        rule = self.rules.setting(folder, path, is_folder=is_folder and not parts)
        if removal := self.rules.removal(path, status, inode):
            self.removed[path] = removal
            rule = rule or skips.REMOVED
        if len(self.files) + len(self._skipped_files) >= _BATCH:
            self.hand_over()
        if rule := rule or (self.rules.file(path, name) if parts else self._rule_of_kind(path, name, status)):
            (self.skipped if is_folder or removal else self._skipped_files)[path] = rule
            return None
        if not (is_file or parts):
            return path
        obstacle = access.IN_CLOUD if stub else access.obstacle(disk, status)
        for part, part_status in parts.items():
            obstacle = obstacle or access.obstacle(os.path.join(disk, *part.split("/")), part_status)
        self.files[path] = Found(path, disk, name, *_state(status, inode, parts.values()), obstacle)
        return None

    def _rule_of_kind(self, path: str, name: str, status: os.stat_result) -> str | None:
        if stat.S_ISREG(status.st_mode):
            return skips.OWN if self.rules.is_index(status) else self.rules.file(path, name)
        if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
            return skips.LINK  # what it leads to is indexed under its own path, if that is in an added folder
        if not stat.S_ISDIR(status.st_mode):
            return skips.SPECIAL
        return skips.HIDDEN if _is_marked_hidden(status) else self.rules.folder(path, name)

    def _is_let_in(self, folder: Folder) -> bool:
        """Only a restore leaves an added folder removed."""
        if removal := self.rules.removed.get(folder.path):
            self.skipped[folder.path], self.removed[folder.path] = skips.REMOVED, removal
        return not removal


def _batch(listing: Iterator[os.DirEntry[str]]) -> dict[str, os.DirEntry[str]]:
    return {entry.name: entry for entry in islice(listing, _BATCH)}


def _is_clutter(disk: str, first_names: Collection[str]) -> bool:
    if len(first_names) < _BATCH:  # they are all, which saves asking the disk
        return not rules.CLUTTER_MARKERS.isdisjoint(first_names)
    return _has_clutter_marker(disk)


def _has_clutter_marker(disk: str) -> bool:
    return any(os.path.lexists(os.path.join(disk, marker)) for marker in rules.CLUTTER_MARKERS)


def state(disk: str) -> tuple[int, int, str]:
    """The size, time and signature that a walk would find now."""
    status = os.lstat(disk)
    return _state(status, status.st_ino, package_folder.parts(disk).values())


def _state(status: os.stat_result, inode: int, parts: Collection[os.stat_result]) -> tuple[int, int, str]:
    """A package's own status does not show a change inside it."""
    if not parts:
        return status.st_size, modified(status), signature(status, inode)
    latest = max(parts, key=lambda part: part.st_ctime_ns)
    return sum(part.st_size for part in parts), max(map(modified, parts)), signature(latest, inode)


def packages_around(changed: Collection[str], folders: Sequence[Folder]) -> set[str]:
    """By name alone, since a folder becomes a package, or ceases to be one, by a change inside it."""
    named = {each for path in changed for each in paths.lineage(path) if package_folder.has_ending(each)}
    return {each for each in named if (folder := paths.owner(each, folders)) and folder.path != each}


def signature(status: os.stat_result, inode: int) -> str:
    """Differs for another file of the same size and time, and after a write that put the time back."""
    return f"{inode:x}:{status.st_ctime_ns:x}"


def modified(status: os.stat_result) -> int:
    return max(-_LATEST_NS, min(status.st_mtime_ns, _LATEST_NS))


def _is_marked_hidden(status: os.stat_result) -> bool:
    """As AppData is on Windows, and Library on macOS."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN or flags & stat.UF_HIDDEN)
