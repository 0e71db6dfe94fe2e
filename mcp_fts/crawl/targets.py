"""What a user names, to the stored paths that a job works on. Mistakes are refused before a job is queued."""

import os
from collections.abc import Sequence
from pathlib import Path

import apsw

from mcp_fts.crawl import paths
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.crawl import Folder
from mcp_fts.store import folders


def known_path(connection: apsw.Connection, path: Path | str, *, or_above: bool = False) -> str:
    """An added folder or a path below one; with `or_above`, also a folder that holds added ones."""
    added = folders.added(connection)
    # As typed first: an offline folder, or one of another operating system, cannot be resolved.
    typed = paths.stored(os.fspath(path))
    typed = typed.rstrip(folders.separator(typed)) or typed
    resolved = paths.resolved(Path(path))
    for candidate in (typed, resolved):
        stored = any(folder.path == candidate for folder in added) or (
            paths.owner(candidate, added) and folders.counts(connection, [candidate])[0]
        )
        if stored or (or_above and any(paths.is_within(folder.path, candidate) for folder in added)):
            return candidate
    if not paths.owner(resolved, added):
        raise NotFound(f"{resolved} is in no added folder. {_listing(added)}")
    return resolved


def require_file_of_added_folder(path: str, added: Sequence[Folder]) -> None:
    if not os.path.lexists(paths.on_disk(path)):
        raise NotFound(f"There is no folder {path}.")
    if not paths.owner(path, added):
        raise InvalidRequest(f"{path} is a file. Add the folder that holds it, {os.path.dirname(path)}.")


def collection(connection: apsw.Connection, name: str, within: Sequence[str] = ()) -> list[str]:
    """The fewest paths that hold a collection and nothing else. `django-6.0` names one version of it."""
    added = folders.added(connection)
    wanted, names = name.casefold(), set()
    inside: set[tuple[Folder, str]] = set()
    mixed: set[Folder] = set()
    for path, own, version in folders.collections(connection):
        if folder := paths.owner(path, added):
            names.add(full := f"{own}-{version}" if version else own)
            start = folders.prefix(folder.path)
            if wanted in (own.casefold(), full.casefold()):
                inside.add((folder, start + path[len(start) :].partition(folders.separator(path))[0]))
            else:
                mixed.add(folder)
    scope = {
        folder.path if folder not in mixed and _is_named(folder, wanted) else top for folder, top in inside
    }
    if within:
        pairs = [(top, limit) for top in scope for limit in within]
        scope = {
            max(pair, key=len) for pair in pairs if paths.is_within(*sorted(pair, key=len, reverse=True))
        }
    if not scope:
        raise NotFound(
            f"There is no collection `{name}` there. There are: {', '.join(sorted(names)[:50]) or 'none'}."
        )
    return sorted(scope)


def move(connection: apsw.Connection, old: str, new: Path) -> list[str]:
    source, target = known_path(connection, old, or_above=True), paths.resolved(new)
    added = folders.added(connection)
    if not os.path.isdir(paths.on_disk(target)):
        raise NotFound(f"There is no folder {target}. Move the files first, then tell the index.")
    if source == target:
        raise InvalidRequest(f"The index has that folder at {target} already.")
    holder = paths.owner(source, added)
    if holder and holder.path != source and not paths.owner(target, added):
        raise InvalidRequest(f"{source} is only a part of {holder.path}. Move that, or add {target}.")
    start, separator = len(folders.prefix(source)), folders.separator(source)
    inside = [path[start:].split(separator) for path in folders.files(connection, source)]
    if inside and not any(os.path.lexists(paths.on_disk(os.path.join(target, *parts))) for parts in inside):
        raise InvalidRequest(
            f"{target} has none of the files of {source}, such as {os.path.join(*inside[0])}."
        )
    return [source, target]


def _is_named(folder: Folder, wanted: str) -> bool:
    """Whether the collection is the added folder itself, rather than the only one that it holds today."""
    from mcp_fts.crawl.labels import labels

    own = labels(folder, folders.prefix(folder.path) + "file")
    return wanted in (own.collection.casefold(), f"{own.collection}-{own.version}".casefold())


def _listing(added: Sequence[Folder]) -> str:
    return f"The added ones are: {', '.join(f.path for f in added)}." if added else "None has been added yet."
