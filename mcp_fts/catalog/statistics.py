"""What the index holds: counts, folders, collections, and what could not be read."""

from collections import Counter, defaultdict

import apsw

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
from mcp_fts.store import queries
from mcp_fts.store.tables import folders, vectors

_SQL = queries.load("catalog")


def statistics(connection: apsw.Connection, *, limit: int | None = None) -> Statistics:
    """`limit` bounds the lists of unread and stale files; their counts are always complete."""
    languages: Counter[str] = Counter()
    file_types: Counter[str] = Counter()
    dates: defaultdict[str, list[int]] = defaultdict(list)
    chunks = 0
    for language, file_type, documents, chunk_count, *ends in connection.execute(_SQL["kinds"]):
        if language:
            languages[language] += documents
        file_types[file_type] += documents
        chunks += chunk_count
        for field, earliest, latest in zip(DATE_FIELDS, ends[::2], ends[1::2], strict=True):
            if earliest is not None:
                dates[field] += [earliest, latest]
    [(files, source_size, stale_count, words, size)] = connection.execute(_SQL["totals"])
    reasons = _unread_reasons(connection)
    return Statistics(
        documents=file_types.total(),
        chunks=chunks,
        embedded=vectors.coverage(connection)[0],
        files=files,
        words=words,
        size=size,
        source_size=source_size,
        languages=[FacetCount(*pair) for pair in languages.most_common()],
        file_types=[FacetCount(*pair) for pair in file_types.most_common()],
        dates={
            field: DateRange(min(dates[field]), max(dates[field])) for field in DATE_FIELDS if dates[field]
        },
        folders=_folders(connection),
        unread=unread(connection, limit=limit),
        unread_count=sum(reason.count for reason in reasons),
        unread_reasons=reasons,
        stale=[StaleFile(*row) for row in connection.execute(_SQL["stale"], (limit,))],
        stale_count=stale_count,
        skipped=folders.skipped(connection),
    )


def sources(
    connection: apsw.Connection, *, limit: int | None = 200, unread_limit: int | None = 20
) -> Sources:
    """The added folders, the `limit` largest collections, and the first unread documents."""
    found = collections.counted(connection)
    largest = sorted(found, key=lambda collection: -collection.documents)[:limit]
    reasons = _unread_reasons(connection)
    return Sources(
        folders=_folders(connection),
        collections=sorted(largest, key=lambda collection: collection.name.casefold()),
        collection_count=len(found),
        unread=unread(connection, limit=unread_limit),
        unread_count=sum(reason.count for reason in reasons),
        unread_reasons=reasons,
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


def _folders(connection: apsw.Connection) -> list[FolderSummary]:
    return [FolderSummary(*row) for row in connection.execute(_SQL["folders"])]


def _unread_reasons(connection: apsw.Connection) -> list[FacetCount]:
    return [FacetCount(*row) for row in connection.execute(_SQL["unread_reasons"])]
