"""What a user names, to the stored paths that a job works on. Mistakes are refused before a job is queued."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import apsw

from mcp_fts.catalog import collections
from mcp_fts.catalog.collections import Edition
from mcp_fts.catalog.paths import find_file, find_folder, folders_named, listed, tidy
from mcp_fts.crawl.disk import paths
from mcp_fts.crawl.labels import labels
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.files import real_path
from mcp_fts.model.crawl import Folder, Requester
from mcp_fts.store.tables import folders


def known_path(connection: apsw.Connection, path: Path | str) -> str:
    """An added folder, a path below one, or a folder that holds added ones."""
    added = folders.added(connection)
    # As typed first: an offline folder, or one of another operating system, cannot be resolved.
    typed, resolved = _typed(path), paths.resolved(Path(path))
    for candidate in (typed, resolved):
        if _is_stored(connection, candidate, added) or any(paths.is_within(f.path, candidate) for f in added):
            return candidate
    if not paths.owner(resolved, added):
        raise NotFound(f"{typed} is in no added folder. {_listing(added)}")  # not where a link leads
    return resolved


def to_remove(
    connection: apsw.Connection, path: Path, requester: Requester, is_excluded: Callable[[str], bool]
) -> str:
    """The very path if it is indexed or on disk. Otherwise the one indexed path that it can be meant for."""
    added = folders.added(connection)
    typed = _typed(path)
    if _is_stored(connection, typed, added):
        return typed
    given = path.expanduser() if requester != "tool" else Path.home() / path.expanduser()
    if requester == "tool" and (_is_link(given, added) or _is_link(Path(tidy(typed)), added)):
        raise InvalidRequest(
            f"{typed} is a link, or lies behind one. Give a path as list_sources or search shows it."
        )
    resolved = paths.resolved(given)
    if _is_stored(connection, resolved, added) or resolved in folders.removed(connection):
        return resolved
    # A tool is not to learn whether an excluded file exists.
    if not os.path.lexists(paths.on_disk(resolved)) or (requester == "tool" and is_excluded(resolved)):
        return _meant(connection, typed, resolved, added)
    if not paths.owner(resolved, added):
        raise NotFound(f"{typed} is in no added folder. {_listing(added)}")
    return resolved


def _meant(connection: apsw.Connection, typed: str, resolved: str, added: Sequence[Folder]) -> str:
    if folder := find_folder(connection, typed) or find_folder(connection, resolved):
        return folder
    try:
        file, member = find_file(connection, typed)
    except NotFound:
        if named := folders_named(connection, typed):
            raise InvalidRequest(
                f"Nothing was removed. To remove a folder, give its whole path:{listed(named)}"
            ) from None
        raise NotFound(
            f"{typed} is not in the index, so nothing was removed. {_listing(added)} "
            "Traces of a deleted file are erased within a day, or at once by optimizing the index."
        ) from None
    if member:
        raise InvalidRequest(
            f"{typed} is a part of {file}, so nothing was removed. Remove that whole file, or put the part's "
            "name into the setting `exclude`."
        )
    return file


def _typed(path: Path | str) -> str:
    typed = paths.stored(os.fspath(path))
    return typed.rstrip(folders.separator(typed)) or typed


def _is_stored(connection: apsw.Connection, path: str, added: Sequence[Folder]) -> bool:
    is_added = any(folder.path == path for folder in added)
    return is_added or bool(paths.owner(path, added) and folders.counts(connection, [path]).files)


def _is_link(path: Path, added: Sequence[Folder]) -> bool:
    """Itself, or by way of one in an added folder. A link further up is merely how that folder is reached."""
    for each in (path, *path.parents):
        place = os.path.normpath(os.path.join(real_path(each.parent), each.name))
        is_link = os.path.normcase(real_path(each)) != os.path.normcase(place)  # a junction too
        if is_link and (each is path or paths.owner(paths.stored(place), added)):
            return True
    return False


def collection(connection: apsw.Connection, name: str, within: Sequence[str] = ()) -> list[str]:
    """The fewest paths that hold a collection and nothing else. `django-6.0` names one version of it."""
    edition = collections.find(connection, name)
    files = collections.files(connection, edition)
    held, scope = Counter(file.folder for file in files), set()
    for folder in (each for each in folders.added(connection) if each.path in held):
        start = folders.prefix(folder.path)
        own = labels(folder, start + "file")
        # The added folder itself goes only if it gives the collection its name, and holds no other.
        is_named = edition in (Edition(own.collection), Edition(own.collection, own.version))
        if is_named and held[folder.path] == folders.own_files(connection, folder.id):
            scope.add(folder.path)
        else:
            below = (file.path[len(start) :] for file in files if file.folder == folder.path)
            scope |= {start + path.partition(folders.separator(start))[0] for path in below}
    if within:
        pairs = [(top, limit) for top in scope for limit in within]
        scope = {
            max(pair, key=len) for pair in pairs if paths.is_within(*sorted(pair, key=len, reverse=True))
        }
    if not scope:
        raise NotFound(f"The collection {edition.name} has no files there.")
    return sorted(scope)


def move(connection: apsw.Connection, old: str, new: Path) -> list[str]:
    source, target = known_path(connection, old), paths.resolved(new)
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


def _listing(added: Sequence[Folder]) -> str:
    return f"The added ones are: {', '.join(f.path for f in added)}." if added else "None has been added yet."
