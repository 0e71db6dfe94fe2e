"""The paths that were removed from the index, and stay out until they are added again."""

import apsw

from mcp_fts.crawl.disk.identity import identities, inode_of, is_own
from mcp_fts.model.crawl import Removal, Requester
from mcp_fts.store.tables import folders, jobs

_MOST_IDENTITIES = 64  # each save of a removed file may bring a new one
_EARLIER = " (before it was added again)"


def in_force(connection: apsw.Connection) -> dict[str, Removal]:
    """With those that still wait in the queue."""
    removed = folders.removed(connection)
    for job in jobs.to_do(connection):
        for path in job.paths if job.kind == "remove" and job.requester != "list" else ():
            removed[path] = merged(removed.get(path), Removal(tuple(identities(path)), job.requester))
    return removed


def keep_out(connection: apsw.Connection, path: str, requester: Requester) -> None:
    new = Removal(tuple(identities(path)), requester)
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
    return Removal(known[-_MOST_IDENTITIES:], requester, new.restored)
