"""Adding a folder. A tool call cannot add what a setting, a rule or the user's removal keeps out."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import apsw

from mcp_fts.config import Settings
from mcp_fts.crawl.disk import paths, presence, removals
from mcp_fts.crawl.disk.rules import Rules
from mcp_fts.crawl.disk.walk import Walk
from mcp_fts.errors import InvalidRequest, KeptOut, NotFound
from mcp_fts.extract.containers import package_folder
from mcp_fts.model import skips
from mcp_fts.model.crawl import Folder, Requester
from mcp_fts.store.database import Database
from mcp_fts.store.tables import folders, jobs


def add(
    database: Database, settings: Settings, path: str, collection: str | None, requester: Requester
) -> None:
    """Register a folder and queue its sync. A path that was removed from one is let in again."""
    with database.write() as connection:
        added = folders.added(connection)
        if requester == "tool" and (rule := _rule_against(connection, settings, path, added)):
            raise KeptOut(path, rule)
        if requester == "list" and Rules(
            settings, database.path, added, folders.removed(connection)
        ).is_removed(path):
            raise InvalidRequest(f"{path} was removed from the index, and stays out until it is added again.")
        is_added = any(each.path == path for each in added)
        was_removed = removals.let_in(connection, path, requester)
        returns = was_removed and not collection and _is_reached(connection, settings, path, added)
        is_folder = os.path.isdir(disk := paths.on_disk(path)) and not package_folder.parts(disk)
        if is_added or (is_folder and not returns):
            chooser: Requester = "tool" if requester == "tool" else "user"
            folders.register(connection, path, collection, chooser)
            if identity := presence.vouched(path, partial(folders.sizes, connection), requester):
                folders.set_mounts(connection, {path: identity})
            jobs.queue(connection, "add", [path], collection, chooser)
            return
        has_owner = bool(paths.owner(path, added))
        if not (os.path.lexists(paths.on_disk(path)) or (was_removed and has_owner)):
            raise NotFound(f"There is no folder {path}.")
        if not has_owner:
            raise InvalidRequest(f"{path} is a file. Add the folder that holds it, {os.path.dirname(path)}.")
        for removed in Rules(settings, database.path, added, folders.removed(connection)).removed_around(
            path
        ):
            raise InvalidRequest(f"{path} lies in {removed}, which was removed. Add that folder again.")
        jobs.queue(connection, "sync", [path])


def _is_reached(connection: apsw.Connection, settings: Settings, path: str, added: Sequence[Folder]) -> bool:
    """Whether a folder is indexed as part of one around it."""
    rules = Rules(settings, Path(connection.filename), added, folders.removed(connection))
    return Walk(added, rules, {}, lambda: None).reaches(path)


def _rule_against(
    connection: apsw.Connection, settings: Settings, path: str, added: Sequence[Folder]
) -> str | None:
    removed = {p: it for p, it in removals.in_force(connection).items() if it.requester == "user"}
    tops = {folder.path for folder in added}
    if path in tops and path not in removed:
        return None
    rules = Rules(settings, Path(connection.filename), [], removed)
    if rule := rules.setting(Folder(0, path, None, None, "tool"), path, is_folder=True):
        return rule
    for each in paths.lineage(path):
        if rules.is_removed(each):
            return skips.REMOVED
        if each in tops:
            break
    # The rules for names count from the innermost folder that the user has chosen.
    tops |= {paths.resolved(root) for root in settings.allowed_folders}
    top = next((each for each in paths.lineage(path) if each in tops), path)
    walk = Walk([Folder(0, top, None, None, "tool")], rules, {}, lambda: None)
    walk.reaches(path)
    return next(iter(walk.skipped.values()), None)
