"""Follows a list of folders that is given anew at every start, as the bundle's setting is.

Only a change in the list acts, so whatever the user did last counts: a listed folder that a tool removed
stays out, and one that is taken off the list goes, however it first came in.
"""

from collections.abc import Sequence
from pathlib import Path

from mcp_fts.crawl.disk import drives, paths, removals
from mcp_fts.store.database import Database
from mcp_fts.store.tables import folders, jobs


def follow(database: Database, listed: Sequence[Path]) -> None:
    """Queue the jobs. Of several servers that start with one list, only the first finds anything to do."""
    names = dict.fromkeys(map(str, listed))
    with database.read() as connection:
        known = folders.listed(connection)
    if known.keys() == names.keys():
        return
    # Each name is resolved only once: while its drive is away, it may lead somewhere else.
    resolved = {name: known.get(name) or _resolved(name) for name in names}
    with database.write() as connection:
        before, now = set(folders.listed(connection).values()), set(resolved.values())
        # The new ones first, so that what they hold of a folder that goes is not read again.
        for path in sorted(now - before):
            removals.let_in(connection, path, "user")
            folders.register(
                connection, path, None, "user"
            )  # if it is offline, it is indexed when it comes back
            jobs.queue(connection, "add", [path])
        added = {folder.path for folder in folders.added(connection)}
        # Outer ones first: an inner one would otherwise only be handed over to it.
        if gone := sorted((before - now) & added):
            jobs.queue(connection, "remove", gone, requester="list")
        folders.set_listed(connection, resolved)


def _resolved(name: str) -> str:
    return paths.resolved(Path(name)) if drives.answers(name, drives.START_SECONDS) else paths.stored(name)
