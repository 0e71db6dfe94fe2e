"""Groups of duplicates, each with one to keep, and of versions or equal titles, of which all are kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import apsw
from pyroaring import BitMap

from mcp_fts import cancel
from mcp_fts.catalog.paths import copy_marks
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.documents import last_name
from mcp_fts.model.research import Duplicate, DuplicateGroup, Duplicates, GroupRelation
from mcp_fts.model.research_options import LEAST_THRESHOLD, DuplicateKind
from mcp_fts.model.search import DateSource
from mcp_fts.research import minhash, wording
from mcp_fts.store import doc_values, queries
from mcp_fts.store.bitmaps import parse_ids, to_bitmap, to_ids
from mcp_fts.text.folding import fold
from mcp_fts.text.normalise import visible

MAX_CHUNKS = 500_000  # some 25 seconds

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
    date: str
    date_source: DateSource

    @property
    def name(self) -> str:
        return last_name(self.member or self.path)


_Copies = list[_Item]  # with the same bytes, the one to keep first
_Duplicates = list[tuple[_Copies, float | None]]  # each with its similarity to the first


def check_size(connection: apsw.Connection, among: BitMap) -> None:
    """Comparing texts reads them all, which a client does not wait for in a large index."""
    [chunks] = doc_values.numbers(connection, ["chunk_count"], among)
    if chunks.sum() > MAX_CHUNKS:
        raise InvalidRequest(
            f"Comparing more than {MAX_CHUNKS:,} chunks of text would take too long for one call. Narrow the "
            "documents with `filters`, use kind=identical, or have the user run `mcp-fts duplicates`."
        )


def duplicates(
    connection: apsw.Connection, among: BitMap, kind: DuplicateKind, threshold: float, limit: int | None
) -> Duplicates:
    if not LEAST_THRESHOLD <= threshold <= 1:
        raise InvalidRequest(f"`threshold` must be from {LEAST_THRESHOLD} to 1.")
    [sizes] = doc_values.numbers(connection, ["file_size"], among)
    compared = among = to_bitmap(to_ids(among)[sizes > 0]) - _selected(connection, "stale")
    if kind == "identical":
        among = among & _selected(connection, "not_unique")
    items = map(_Item._make, connection.execute(_SQL["copies"], (queries.id_array(among),)))
    distinct = _by(_with_archives_whole(items), lambda item: item.content_hash or item.id)
    for copies in distinct:
        copies.sort(key=lambda it: (bool(it.member), copy_marks(it.path), it.modified, len(it.path), it.path))
    distinct.sort(key=lambda it: (it[0].date, it[0].modified), reverse=True)

    same: list[_Duplicates] = [[(copies, 1.0)] for copies in distinct]
    related: list[_Duplicates] = []
    series = 0
    if kind == "near":
        same, related, series = _near(connection, distinct, threshold)
    elif kind == "title":
        titles: defaultdict[str, _Duplicates] = defaultdict(list)
        for copies in distinct:
            for titled in _by(copies, lambda item: fold(item.title)):
                titles[fold(titled[0].title)].append((titled, None))
        same = [[each] for group in titles.values() for each in group]
        related = [group for group in titles.values() if group[1:]]
    found = [_with_one_to_keep(group) for group in same if group[1:] or group[0][0][1:]]
    found += [_with_all_kept(group, "versions" if kind == "near" else "titles") for group in related]
    found.sort(key=lambda group: (-group.wasted, group.documents[0].path))
    wasted = sum(group.wasted for group in found)
    return Duplicates(
        kind, threshold if kind == "near" else None, len(compared), len(found), wasted, series, found[:limit]
    )


def _selected(connection: apsw.Connection, statement: str) -> BitMap:
    return to_bitmap(parse_ids(connection.execute(_SQL[statement]).get))


def _with_archives_whole(items: Iterable[_Item]) -> Iterator[_Item]:
    """Identical ZIP files or mailboxes are one group, and not one for each member."""
    for alike in _by(items, lambda item: item.file_hash or item.path):
        files = {item.path: item for item in alike}
        if len(files) == 1 or not any(item.member for item in alike):
            yield from alike
            continue
        for it in files.values():
            yield it._replace(
                member=None,
                title=it._replace(member=None).name,
                size=it.file_size,
                modified=it.file_modified,
                content_hash=it.file_hash,
                words=0,
            )


def _near(
    connection: apsw.Connection, distinct: list[_Copies], threshold: float
) -> tuple[list[_Duplicates], list[_Duplicates], int]:
    """The groups with the same text, those of versions, and how many documents only share a template."""

    def read(number: int) -> Iterator[str]:
        rows = connection.execute(_SQL["text"], (distinct[number][0].id,))
        while some := list(islice(rows, _CHUNKS_AT_ONCE)):
            yield "".join(text for (text,) in some)

    with_text = [number for number, copies in enumerate(distinct) if copies[0].words]
    followers: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    for follower, leader, similarity in minhash.followers(with_text, read, threshold):
        followers[leader].append((follower, similarity))
    same: dict[int, _Duplicates] = {number: [(copies, 1.0)] for number, copies in enumerate(distinct)}
    versions, series = [], 0
    for leader, others in followers.items():
        first, drafts = wording.of(read(leader)), same[leader][:]
        texts = {first.key: leader}
        for number, similarity in others:
            cancel.check()
            own = wording.of(read(number))
            if (twin := texts.setdefault(own.key, number)) != number:
                same[twin].append((same.pop(number)[0][0], similarity if twin == leader else 1.0))
            elif wording.are_versions(first, own, (distinct[n][0].name for n in (leader, number))):
                drafts.append((distinct[number], similarity))
            else:
                series += 1
        versions += [drafts] * bool(drafts[1:])
        series += len(texts) > len(drafts) == 1  # the leader is one of them
    return list(same.values()), versions, series


def _by(items: Iterable[_Item], key: Callable[[_Item], object]) -> list[list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _with_one_to_keep(group: _Duplicates) -> DuplicateGroup:
    group = sorted(group, key=lambda it: (bool(it[0][0].member), it[0][0].partly_unread))  # then the newest
    kept, *others = [item for copies, _ in group for item in copies]
    reason = _reason(kept, group[1][0][0] if group[1:] else others[0], identical=not group[1:])
    wasted = sum(item.size for item in others)
    return DuplicateGroup("duplicates", visible(kept.title), kept.path, reason, wasted, *_listed(group))


def _with_all_kept(group: _Duplicates, relation: GroupRelation) -> DuplicateGroup:
    """Each text once: its copies are a group of their own."""
    listed = _listed([(copies[:1], similarity) for copies, similarity in group])
    return DuplicateGroup(relation, visible(group[0][0][0].title), None, None, 0, *listed)


def _listed(group: _Duplicates) -> tuple[int, list[Duplicate]]:
    documents = [
        Duplicate(
            it.path,
            it.member,
            it.size,
            it.date,
            it.date_source,
            it.modified,
            copies is group[0][0],
            similarity,
        )
        for copies, similarity in group
        for it in copies
    ]
    return len(documents), documents


def _reason(kept: _Item, rival: _Item, *, identical: bool) -> str:
    if rival.member and not kept.member:
        return "it is a file of its own"
    if identical and copy_marks(kept.path) < copy_marks(rival.path):
        return "its path looks least like a copy's"
    if rival.partly_unread and not kept.partly_unread:
        return "all of it could be read"
    if identical:
        return (
            "it is the oldest"
            if kept.modified != rival.modified
            else "no other is older or has a shorter path"
        )
    return (
        "it is the newest"
        if (kept.date, kept.modified) != (rival.date, rival.modified)
        else "no other is newer"
    )
