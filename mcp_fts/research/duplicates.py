"""Groups of identical files, near-identical texts or equal titles, each with one to keep."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import apsw

from mcp_fts.catalog.paths import copy_marks
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Duplicate, DuplicateGroup, Duplicates
from mcp_fts.model.research_options import LEAST_THRESHOLD, DuplicateKind
from mcp_fts.query.values import fold
from mcp_fts.research import minhash
from mcp_fts.store import queries
from mcp_fts.text.normalise import visible

_SQL = queries.load("research")
_CHUNKS_AT_ONCE = 200


class _Item(NamedTuple):
    id: int
    path: str
    member: str | None
    title: str
    size: int
    modified: int
    content_hash: str | None
    words: int
    partly_unread: bool
    file_hash: str | None
    file_size: int
    file_modified: int


_Copies = list[_Item]  # with the same bytes, the one to keep first
_Duplicates = list[tuple[_Copies, float | None]]  # each with its similarity to the first


def duplicates(
    connection: apsw.Connection, among: set[int], kind: DuplicateKind, threshold: float, limit: int | None
) -> Duplicates:
    if not LEAST_THRESHOLD <= threshold <= 1:
        raise InvalidRequest(f"`threshold` must be from {LEAST_THRESHOLD} to 1.")
    items = list(map(_Item._make, connection.execute(_SQL["copies"], (queries.id_array(among),))))
    distinct = _by(_with_archives_whole(items), lambda item: item.content_hash or item.id)
    for copies in distinct:
        copies.sort(key=lambda it: (bool(it.member), copy_marks(it.path), it.modified, len(it.path), it.path))
    # Of texts that differ, the newest is likeliest the final one.
    distinct.sort(
        key=lambda c: (bool(c[0].member), c[0].partly_unread, -c[0].modified, len(c[0].path), c[0].path)
    )

    groups: Iterable[_Duplicates]
    if kind == "near":
        groups = _near(connection, distinct, threshold)
    elif kind == "title":
        titles: defaultdict[str, _Duplicates] = defaultdict(list)
        for copies in distinct:
            for titled in _by(copies, lambda item: fold(item.title)):
                titles[fold(titled[0].title)].append((titled, None))
        groups = titles.values()
    else:
        groups = ([(copies, 1.0)] for copies in distinct)
    found = [_described(group) for group in groups if group[1:] or group[0][0][1:]]
    found.sort(key=lambda group: (-group.wasted, group.keep))
    wasted = sum(group.wasted for group in found)
    return Duplicates(
        kind, threshold if kind == "near" else None, len(items), len(found), wasted, found[:limit]
    )


def _with_archives_whole(items: list[_Item]) -> Iterator[_Item]:
    """Identical ZIP files or mailboxes are one group, and not one for each member."""
    for alike in _by(items, lambda item: item.file_hash or item.path):
        files = {item.path: item for item in alike}
        if len(files) == 1 or not any(item.member for item in alike):
            yield from alike
            continue
        for it in files.values():
            name = re.split(r"[/\\]", it.path)[-1]
            yield it._replace(
                member=None,
                title=name,
                size=it.file_size,
                modified=it.file_modified,
                content_hash=it.file_hash,
                words=0,
            )


def _near(connection: apsw.Connection, distinct: list[_Copies], threshold: float) -> Iterable[_Duplicates]:
    def read(number: int) -> Iterator[str]:
        rows = connection.execute(_SQL["text"], (distinct[number][0].id,))
        while some := list(islice(rows, _CHUNKS_AT_ONCE)):
            yield "".join(text for (text,) in some)

    groups: dict[int, _Duplicates] = {number: [(copies, 1.0)] for number, copies in enumerate(distinct)}
    with_text = [number for number, copies in enumerate(distinct) if copies[0].words]
    for follower, leader, similarity in minhash.followers(with_text, read, threshold):
        del groups[follower]
        groups[leader].append((distinct[follower], similarity))
    return groups.values()


def _by(items: Iterable[_Item], key: Callable[[_Item], object]) -> list[list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _described(group: _Duplicates) -> DuplicateGroup:
    kept, *others = items = [item for copies, _ in group for item in copies]
    documents = [
        Duplicate(it.path, it.member, it.size, it.modified, copies is group[0][0], similarity)
        for copies, similarity in group
        for it in copies
    ]
    rival = group[1][0][0] if group[1:] else others[0]
    wasted = sum(item.size for item in others)
    reason = _reason(kept, rival, identical=not group[1:])
    return DuplicateGroup(visible(kept.title), kept.path, reason, wasted, len(items), documents)


def _reason(kept: _Item, rival: _Item, *, identical: bool) -> str:
    if rival.member and not kept.member:
        return "it is a file of its own"
    if identical and copy_marks(kept.path) < copy_marks(rival.path):
        return "its path looks least like a copy's"
    if rival.partly_unread and not kept.partly_unread:
        return "all of it could be read"
    if kept.modified != rival.modified:
        return "it is the oldest" if identical else "it is the newest text"
    return "no other is older or has a shorter path" if identical else "no other text is newer"
