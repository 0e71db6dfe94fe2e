"""The paths that were removed from the index, and stay out until they are added again."""

import apsw

from mcp_fts.crawl.identity import identities, is_own
from mcp_fts.model.crawl import Removal, Requester
from mcp_fts.store import folders, jobs

_MOST_IDENTITIES = 64  # each save of a removed file may bring a new one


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
    changes: dict[str, Removal | None] = {}
    for other, removal in folders.removed(connection).items():
        if requester == "tool" and removal.requester == "user":
            continue
        if other == path:
            changes[other] = None
        elif not own.isdisjoint(removal.identities):
            # An earlier name of it stays out only if something else has taken that name.
            successor = set(filter(is_own, identities(other))) - own
            rest = tuple(each for each in removal.identities if each not in own)
            changes[other] = removal._replace(identities=rest) if successor else None
    folders.set_removed(connection, changes)
    return bool(changes)


def merged(old: Removal | None, new: Removal) -> Removal:
    """Of two removals of one path. The user's is never downgraded to a tool's."""
    if not old:
        return new
    known = (*(each for each in old.identities if each not in new.identities), *new.identities)
    requester = "user" if old.requester == "user" else new.requester
    return Removal(known[-_MOST_IDENTITIES:], requester, new.restored)
