"""The paths that were removed from the index, and stay out until they are added again."""

import hashlib
import os
from contextlib import suppress

import apsw

from mcp_fts import extract
from mcp_fts.config import Settings
from mcp_fts.crawl.disk import access, paths
from mcp_fts.crawl.disk.identity import identities, inode_of, is_own, is_same_file
from mcp_fts.model.crawl import Removal, Requester
from mcp_fts.store.tables import folders, jobs

_MOST_IDENTITIES = 64  # each save of a removed file may bring a new one
_EARLIER = " (before it was added again)"
_SCANNED = ("pdf", "image")  # scanners and cameras give one file after another the same name


def in_force(connection: apsw.Connection) -> dict[str, Removal]:
    """With those that still wait in the queue."""
    removed = folders.removed(connection)
    for job in jobs.to_do(connection):
        for path in job.paths if job.kind == "remove" and job.requester != "list" else ():
            removed[path] = merged(removed.get(path), _of(path, job.requester))
    return removed


def keep_out(connection: apsw.Connection, path: str, requester: Requester) -> None:
    new = _of(path, requester)
    folders.set_removed(connection, {path: merged(folders.removed(connection).get(path), new)})


def let_in(connection: apsw.Connection, path: str, requester: Requester) -> bool:
    """Lift the removal of a path, under all its names. False if the requester has none to lift."""
    own = set(identities(path))
    inodes = {inode_of(each) for each in own if is_own(each)}
    changes: dict[str, Removal | None] = {}
    removed = folders.removed(connection)
    for other, removal in removed.items():
        may_lift = requester != "tool" or removal.requester != "user"
        if not may_lift or (other != path and own.isdisjoint(removal.identities)):
            continue
        rest = tuple(
            each
            for each in removal.identities
            if each not in own and not (is_own(each) and inode_of(each) in inodes)
        )
        if any(is_own(each) and inode_of(each) not in inodes for each in identities(other)):
            changes[other] = removal._replace(identities=rest)  # something else has taken this earlier name
            continue
        changes[other] = None
        if rest := tuple(filter(is_own, rest)):  # what had this name before may be elsewhere now
            changes[other + _EARLIER] = merged(
                removed.get(other + _EARLIER), Removal(rest, removal.requester)
            )
    folders.set_removed(connection, changes)
    return bool(changes)


def merged(old: Removal | None, new: Removal) -> Removal:
    """Of two removals of one path. The user's is never downgraded to a tool's."""
    if not old:
        return new
    known = (*(each for each in old.identities if each not in new.identities), *new.identities)
    requester = "user" if old.requester == "user" else new.requester
    return Removal(known[-_MOST_IDENTITIES:], requester, new.restored, new.vacant)


def followed(
    connection: apsw.Connection, settings: Settings, path: str, removal: Removal, *, was_watched: bool
) -> Removal:
    """Return the removal as it holds for what a scan has found at a path that it keeps out.

    Another file that has taken the removed one's place stays out there, but is not followed when it is
    renamed. An editor's save looks the same, unless it keeps the time of birth or the watcher saw it happen.
    """
    now = _of(path, removal.requester)
    if os.path.isdir(paths.on_disk(path)) or is_same_file(path, removal.identities):
        return now
    was_saved = was_watched and extract.file_type(path) not in _SCANNED
    if was_saved or has_removed_content(connection, settings, path, path):
        return now
    return now._replace(identities=tuple(each for each in now.identities if not is_own(each)))


def has_removed_content(connection: apsw.Connection, settings: Settings, path: str, removed: str) -> bool:
    """Whether a file has the bytes of one that a path's removal took out, as after a new download."""
    if not (hashes := folders.removed_hashes(connection, removed)):
        return False
    with suppress(OSError):
        status = os.lstat(disk := paths.on_disk(path))
        if status.st_size <= settings.max_file_mb * 1_000_000 and not access.obstacle(disk, status):
            with extract.open_file(disk, settings) as file:
                return folders.short_hash(hashlib.sha256(file.read()).hexdigest()) in hashes
    return False


def vacated(removal: Removal) -> Removal:
    """Return the removal of a path that is free for others. What was removed is still followed."""
    return removal._replace(identities=tuple(filter(is_own, removal.identities)), vacant=True)


def _of(path: str, requester: Requester) -> Removal:
    return Removal(tuple(identities(path)), requester)
