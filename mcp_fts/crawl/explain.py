"""Why a path is not in the index."""

import os

from mcp_fts.config import Settings
from mcp_fts.crawl import paths, rules
from mcp_fts.crawl.context import Context
from mcp_fts.store import folders, jobs
from mcp_fts.store.database import Database


def explain(database: Database, settings: Settings, path: str) -> str:
    with database.read() as connection:
        folder = paths.owner(path, folders.added(connection))
        indexed = path in folders.files(connection, path)
        skip = folders.skips(connection, path).get(path)
        state = jobs.progress(connection).state
    if not folder:  # says nothing of whether it exists: that is not the index's to tell
        return f"{path} is in no added folder. Add its folder to have it indexed."
    if indexed:
        return f"{path} is in the index."

    walk = Context(database, settings, lambda: None).walk([])
    if not walk.is_online(folder):
        return f"{folder.path} is offline. {walk.offline[folder]}"
    is_folder = walk.reaches(path)
    for where, why in walk.unreachable.items():
        return f"{where} is out of reach. {why}"
    for where, rule in ({path: skip.rule} if skip and not walk.skipped else walk.skipped).items():
        if rule == rules.REMOVED:
            return f"{where} was removed from the index. Add it to have it indexed again."
        return f"{where} is skipped, by the rule: {rule}. {_remedy(rule, settings)}".strip()
    if is_folder:
        return f"{path} is a folder. Name a file in it."
    if not os.path.lexists(paths.on_disk(path)):
        return f"There is no file {path}."
    if state == "paused":
        return f"{path} has not been read yet, because indexing is paused."
    return f"{path} has not been read yet. " + (
        "Indexing is under way." if state == "indexing" else "Reindex it."
    )


def _remedy(rule: str, settings: Settings) -> str:
    include, exclude = ", ".join(settings.include), ", ".join(settings.exclude)
    return {
        rules.EXCLUDED: f"To have it indexed, change `exclude` in config.toml: {exclude}",
        rules.NOT_INCLUDED: f"To have it indexed, widen `include` in config.toml: {include}",
        rules.HIDDEN: "To have it indexed, rename it or, if it is a folder, add it by itself.",
        rules.CLUTTER: "To have it indexed, add that folder by itself.",
        rules.LINK: "To have it indexed, add the folder that it leads to.",
    }.get(rule, "")
