"""What the index holds: counts, folders, collections, and what could not be read."""

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.catalog import collections
from mcp_fts.catalog.tree import draw
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.catalog import (
    DateRange,
    FolderSummary,
    Sources,
    StaleFile,
    Statistics,
    Tree,
    Unread,
)
from mcp_fts.model.filter_fields import DATE_FIELDS
from mcp_fts.model.search import FacetCount
from mcp_fts.store import doc_values, queries
from mcp_fts.store.tables import folders

_SQL = queries.load("catalog")


def statistics(connection: apsw.Connection, *, limit: int | None = None) -> Statistics:
    """`limit` bounds the lists of unread and stale files; their counts are always complete."""
    read = _read(connection)
    languages, file_types = map(
        _commonest_first, doc_values.texts(connection, ["language", "file_type"], read)
    )
    chunks, *times = doc_values.numbers(connection, ["chunk_count", *DATE_FIELDS], read)
    dates = {field: own[own != doc_values.NO_NUMBER] for field, own in zip(DATE_FIELDS, times, strict=True)}
    [(files, source_size, stale_count, words, embedded, size)] = connection.execute(_SQL["totals"])
    reasons = _unread_reasons(connection)
    return Statistics(
        documents=len(read),
        chunks=int(chunks.sum()),
        embedded=embedded,
        files=files,
        words=words,
        size=size,
        source_size=source_size,
        languages=languages,
        file_types=file_types,
        dates={field: DateRange(int(own.min()), int(own.max())) for field, own in dates.items() if len(own)},
        folders=_folders(connection, read),
        unread=unread(connection, limit=limit),
        unread_count=sum(reason.count for reason in reasons),
        unread_reasons=reasons,
        stale=[StaleFile(*row) for row in connection.execute(_SQL["stale"], (limit,))],
        stale_count=stale_count,
        skipped=folders.skipped(connection),
        unreachable=folders.unreachable(connection),
    )


def sources(
    connection: apsw.Connection, *, limit: int | None = 200, unread_limit: int | None = 20
) -> Sources:
    """The added folders, the `limit` largest collections, and the first unread documents."""
    found = collections.counted(connection)
    largest = sorted(found, key=lambda collection: -collection.documents)[:limit]
    reasons = _unread_reasons(connection)
    return Sources(
        folders=_folders(connection, _read(connection)),
        collections=sorted(largest, key=lambda collection: collection.name.casefold()),
        collection_count=len(found),
        unread=unread(connection, limit=unread_limit),
        unread_count=sum(reason.count for reason in reasons),
        unread_reasons=reasons,
        unreachable=folders.unreachable(connection),
    )


def tree(connection: apsw.Connection, collection: str, *, path: str | None = None, limit: int = 200) -> Tree:
    """Up to `limit` of a collection's folders and files, the upper ones first; or those below `path`."""
    if limit < 1:
        raise InvalidRequest("The limit must be 1 or more.")
    edition = collections.find(connection, collection)
    return draw(edition.name, collections.files(connection, edition), path, limit)


def unread(
    connection: apsw.Connection,
    *,
    collection: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Unread]:
    """Each document or part whose text is missing, by path, with those that need OCR last."""
    name, version = collections.find(connection, collection) if collection else (None, None)
    bindings = {"collection": name, "version": version, "limit": limit, "offset": offset}
    return [Unread(*row) for row in connection.execute(_SQL["unread"], bindings)]


def _read(connection: apsw.Connection) -> BitMap:
    """A document counts as read unless it has gaps and no text at all."""
    return doc_values.documents(connection) - collections.with_gaps(connection, wholly=True)


def _folders(connection: apsw.Connection, read: BitMap) -> list[FolderSummary]:
    def by_folder(documents: BitMap) -> dict[int, int]:
        [folder_ids] = doc_values.numbers(connection, ["folder_id"], documents)
        return dict(enumerate(np.bincount(folder_ids).tolist()))

    documents, unread = by_folder(read), by_folder(collections.with_gaps(connection, wholly=False))
    return [
        FolderSummary(it.path, documents.get(it.id, 0), unread.get(it.id, 0), it.collection, it.offline)
        for it in folders.added(connection)
    ]


def _commonest_first(texts: doc_values.Texts) -> list[FacetCount]:
    return [FacetCount(*pair) for pair in sorted(texts.counted().items(), key=lambda it: (-it[1], it[0]))]


def _unread_reasons(connection: apsw.Connection) -> list[FacetCount]:
    return [FacetCount(*row) for row in connection.execute(_SQL["unread_reasons"])]
