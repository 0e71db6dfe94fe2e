"""Why a path is not in the index."""

import os
from pathlib import Path

from mcp_fts.config import Settings
from mcp_fts.crawl.asking import ask_for
from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import paths
from mcp_fts.model import skips
from mcp_fts.store.database import Database
from mcp_fts.store.tables import folders, jobs

_REMEDIES = {
    skips.EXCLUDED: "To have it indexed, change `exclude` in config.toml.",
    skips.NOT_INCLUDED: "To have it indexed, widen `include` in config.toml.",
    skips.HIDDEN: "To have it indexed, rename it or, if it is a folder, add it by itself.",
    skips.CLUTTER: "To have it indexed, add that folder by itself.",
    skips.LINK: "To have it indexed, add the folder that it leads to.",
}


def explain(database: Database, settings: Settings, typed: str) -> list[str]:
    """A relative path is looked for in each added folder, and a mere name among the skipped files."""
    asked = Path(os.path.expanduser(typed.strip().replace("\0", " ")))
    if asked.is_absolute():
        return [_explain(database, settings, asked)]
    if ".." in asked.parts or asked.anchor:
        return []
    with database.read() as connection:
        added = [folder.path for folder in folders.added(connection)]
        skipped = [Path(each) for folder in added for each, _ in folders.skip_rules(connection, folder)]
    places = [Path(folder, asked) for folder in added if os.path.lexists(Path(folder, asked))]
    places += [each for each in skipped if each.parts[-len(asked.parts) :] == asked.parts]
    return [_explain(database, settings, place) for place in list(dict.fromkeys(places))[:3]]


def _explain(database: Database, settings: Settings, given: Path) -> str:
    """The reason never tells where a link in an added folder leads, or what lies outside those folders."""
    with database.read() as connection:
        added = folders.added(connection)
        path = paths.locate(given, added)
        folder = paths.owner(path, added)
        indexed = path in folders.files(connection, path)
        skip = folders.skips_at(connection, [path]).get(path)
        state = jobs.progress(connection).state
    if not folder:
        return "It is in no added folder. Add its folder to have it indexed."
    if indexed:
        return f"{path} is in the index."

    walk = Context(database, settings, lambda: None).walk([])
    if walk.rules.is_excluded(path):
        return _skipped(path, skips.EXCLUDED)
    if not walk.is_online(folder):
        return f"{folder.path} is offline. {walk.offline[folder]}"
    is_folder = walk.reaches(path)
    for where, why in walk.unreachable.items():
        return f"{where} is out of reach. {why}"
    for where, rule in ({path: skip.rule} if skip and not walk.skipped else walk.skipped).items():
        return _skipped(where, rule)
    for package in walk.files.keys() - {path}:
        return f"{path} is part of the document {package}."
    if is_folder:
        return f"{path} is a folder. Name a file in it."
    if not os.path.lexists(paths.on_disk(path)):
        return f"There is no file {path}."
    if state == "paused":
        return f"{path} has not been read yet, because indexing is paused."
    if state != "indexing":
        return f"{path} has not been read yet. Reindex it."
    following = " It is read next." if ask_for(database, path) else ""
    return f"{path} has not been read yet. Indexing is under way.{following}"


def _skipped(path: str, rule: str) -> str:
    if rule == skips.REMOVED:
        return f"{path} was removed from the index. Add it to have it indexed again."
    return f"{path} is skipped, by the rule: {rule}. {_REMEDIES.get(rule, '')}".strip()
