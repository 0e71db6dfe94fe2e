"""The added folders, and what the index knows of the paths below them."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

import apsw

from mcp_fts.model.crawl import Folder, Mount, Removal, Requester, Skip, SkipCount, StoredFile, Unreachable
from mcp_fts.store import queries
from mcp_fts.store.tables import jobs

_SQL = queries.load("folders")
_EXAMPLES = 3


class Counts(NamedTuple):
    files: int
    unread: int  # files with missing text
    skipped: int  # paths, and parts of files
    removed: int  # of the skipped paths


def separator(path: str) -> str:
    """The separator of a stored path, which may come from another operating system."""
    return "/" if path.startswith("/") else "\\"


def prefix(path: str) -> str:
    """What every path below this one starts with."""
    return path if path.endswith(separator(path)) else path + separator(path)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(prefix(folder))


def _below(path: str) -> dict[str, str]:
    start = prefix(path)
    return {"path": path, "from": start, "to": start[:-1] + chr(ord(start[-1]) + 1)}


def added(connection: apsw.Connection) -> list[Folder]:
    return list(map(Folder._make, connection.execute(_SQL["all"])))


def register(connection: apsw.Connection, path: str, collection: str | None, requester: Requester) -> None:
    connection.execute(_SQL["register"], (path, collection, requester))
    jobs.count_change(connection)


def unregister(connection: apsw.Connection, folder: int) -> None:
    connection.execute(_SQL["unregister"], (folder,))
    connection.execute(_SQL["adopt"])
    jobs.count_change(connection)


def listed(connection: apsw.Connection) -> dict[str, str]:
    """The bundle's list of folders when it was last followed: each as it was named, and as it is stored."""
    return dict(json.loads(jobs.get(connection, "listed") or "{}"))


def set_listed(connection: apsw.Connection, paths: Mapping[str, str]) -> None:
    jobs.put(connection, "listed", json.dumps(paths) if paths else None)


def set_offline(connection: apsw.Connection, folder: int, why: str | None) -> None:
    connection.execute(_SQL["set_offline"], (why, folder))


def unreachable(connection: apsw.Connection) -> list[Unreachable]:
    """Return the added folders and the places below them that the last scan could not look into, by path."""
    return [
        Unreachable(path, reason, since, collection, has_files(connection, path))
        for path, reason, since, collection in connection.execute(_SQL["unreachable"])
    ]


def unreachable_below(connection: apsw.Connection, path: str) -> dict[str, tuple[str, str]]:
    """Return the reason and the collection of each such place at or below a path, added folders aside."""
    return {row[0]: row[1:] for row in connection.execute(_SQL["unreachable_below"], _below(path))}


def set_unreachable(connection: apsw.Connection, changes: Mapping[str, tuple[str, str] | None]) -> None:
    for path, reason_and_collection in changes.items():
        if reason_and_collection:
            connection.execute(_SQL["set_unreachable"], (path, *reason_and_collection))
        else:
            connection.execute(_SQL["drop_unreachable"], (path,))


def removed(connection: apsw.Connection) -> dict[str, Removal]:
    return {
        path: Removal(tuple(json.loads(identities or "[]")), requester, bool(restored), bool(vacant))
        for path, identities, requester, restored, vacant in connection.execute(_SQL["removed"])
    }


def set_removed(connection: apsw.Connection, changes: Mapping[str, Removal | None]) -> None:
    for path, removal in changes.items():
        if removal:
            connection.execute(_SQL["keep_out"], (path, json.dumps(removal.identities), *removal[1:]))
        else:
            connection.execute(_SQL["let_in"], (path,))


def removed_hashes(connection: apsw.Connection, path: str) -> set[str]:
    """Of the files that the removal of this path took out, as `short_hash` gives them."""
    return set((connection.execute(_SQL["removed_hashes"], (path,)).get or "").split())


def add_removed_hashes(connection: apsw.Connection, path: str, hashes: Iterable[str]) -> None:
    known = removed_hashes(connection, path).union(map(short_hash, hashes))
    connection.execute(_SQL["set_removed_hashes"], (" ".join(known), path))


def short_hash(content_hash: str) -> str:
    return content_hash[:16]


def mounts(connection: apsw.Connection) -> dict[str, Mount]:
    return {row[0]: Mount._make(row[1:]) for row in connection.execute(_SQL["mounts"])}


def set_mounts(connection: apsw.Connection, changes: Mapping[str, str | None]) -> None:
    for path, identity in changes.items():
        if identity:
            connection.execute(_SQL["set_mount"], (path, identity, time.time_ns()))
        else:
            connection.execute(_SQL["drop_mount"], (path,))


def skip_rules(connection: apsw.Connection, path: str) -> Iterator[tuple[str, str]]:
    """The skipped paths at or below this one, each with its rule."""
    return connection.execute(_SQL["skip_rules"], _below(path))


def skips_at(connection: apsw.Connection, paths: Iterable[str]) -> dict[str, Skip]:
    """Those of these very paths that are skipped."""
    rows = connection.execute(_SQL["skips_at"], (queries.text_array(paths),))
    return {row[0]: Skip._make(row[1:]) for row in rows}


def set_skips(connection: apsw.Connection, changes: Mapping[str, Skip | None]) -> None:
    for path, skip in changes.items():
        if skip:
            connection.execute(_SQL["set_skip"], (path, *skip))
        else:
            connection.execute(_SQL["drop_skip"], (path,))


def skipped(connection: apsw.Connection) -> list[SkipCount]:
    """What each rule keeps out, the busiest rule first."""
    parts: dict[str, int] = dict(connection.execute(_SQL["skipped_parts"]))
    counts = [
        SkipCount(rule, count, tuple(sorted(json.loads(paths))), parts.pop(rule, 0))
        for rule, count, paths in connection.execute(_SQL["skip_counts"], (_EXAMPLES,))
    ]
    return counts + [SkipCount(rule, 0, (), count) for rule, count in parts.items()]


def files(connection: apsw.Connection, path: str) -> dict[str, StoredFile]:
    """The file at this path, or all below it."""
    return {row[1]: StoredFile._make(row) for row in connection.execute(_SQL["files"], _below(path))}


def files_at(connection: apsw.Connection, paths: Iterable[str]) -> dict[str, StoredFile]:
    """Those of these very paths that are stored."""
    rows = connection.execute(_SQL["files_at"], (queries.text_array(paths),))
    return {row[1]: StoredFile._make(row) for row in rows}


def file(connection: apsw.Connection, file_id: int) -> StoredFile:
    return StoredFile._make(connection.execute(_SQL["file"], (file_id,)).get)


def file_ids(connection: apsw.Connection, path: str) -> Iterator[int]:
    """Of the file at this path, or of all below it."""
    return (file_id for (file_id,) in connection.execute(_SQL["file_ids"], _below(path)))


def has_files(connection: apsw.Connection, path: str) -> bool:
    with closing(connection.execute(_SQL["file_ids"], _below(path))) as rows:
        return rows.fetchone() is not None


def sizes(connection: apsw.Connection, path: str) -> Iterator[tuple[str, int]]:
    """The paths and sizes of the files below this path."""
    with closing(connection.execute(_SQL["sizes"], _below(path))) as rows:
        yield from rows


def own_files(connection: apsw.Connection, folder: int) -> int:
    """How many files belong to an added folder, and to none inside it."""
    return int(connection.execute(_SQL["own_files"], (folder,)).get)


def mislabelled(connection: apsw.Connection, path: str, labelled: str) -> list[tuple[int, str]]:
    """The ids and paths of the files below this one whose labels were derived in another way."""
    return list(connection.execute(_SQL["mislabelled"], _below(path) | {"labelled": labelled}))


def outdate(connection: apsw.Connection, path: str) -> None:
    """Have the next scan read everything here again."""
    connection.execute(_SQL["outdate"], _below(path))


def counts(connection: apsw.Connection, paths: Iterable[str]) -> Counts:
    rows = [connection.execute(_SQL["counts"], _below(path)).get for path in paths]
    return Counts._make(sum(row[column] for row in rows) for column in range(len(Counts._fields)))


def repoint(connection: apsw.Connection, old: str, new: str) -> None:
    names = {"new": new, "old_sep": separator(old), "new_sep": separator(new)}
    if prefix(old) == old:  # a drive's root, which brings its separator along
        names["new"] = prefix(new)
    connection.execute(_SQL["repoint"], _below(old) | names)
    connection.execute(_SQL["adopt"])
    jobs.count_change(connection)


def forget_all(connection: apsw.Connection) -> None:
    """Forget every folder and all that was indexed. The user's removals stay, or a tool could undo them."""
    connection.execute(_SQL["forget_all"])
    jobs.count_change(connection)
