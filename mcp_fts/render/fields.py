"""What a reply can say about a document, under the names that the `fields` argument takes."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import PurePath

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import DocumentInfo
from mcp_fts.text.wording import timestamp


def _name(document: DocumentInfo) -> PurePath:
    return PurePath(document.path)


VALUES: dict[str, Callable[[DocumentInfo], object]] = {
    "title": attrgetter("title"),
    "author": lambda document: document.author or "",
    "language": attrgetter("language"),
    "file_name": lambda document: _name(document).name,
    "file_extension": lambda document: _name(document).suffix[1:].lower(),
    "file_type": attrgetter("file_type"),
    "collection": attrgetter("collection"),
    "version": attrgetter("version"),
    "file_size": attrgetter("file_size"),
    "pages": attrgetter("pages"),
    "content_hash": attrgetter("content_hash"),
    "created_date": lambda document: timestamp(document.created_date),
    "modified_date": lambda document: timestamp(document.modified_date),
    "indexed_date": lambda document: timestamp(document.indexed_date),
}
FIELDS = ("path", *VALUES, "score", "score_parts", "passages", "facets")

# What queries and filters call the same things, and what comes with the path anyway.
_ALIASES = {"file_path": "path", "member": "path", "content": "passages", "heading": "passages"}


def chosen(names: Iterable[str]) -> tuple[str, ...]:
    """The fields that `names` ask for, checked. Nothing asked for is the usual reply."""
    fields = tuple(dict.fromkeys(_ALIASES.get(name, name) for name in names))
    if unknown := [name for name in fields if name not in FIELDS]:
        raise InvalidRequest(f"`fields` has no {unknown[0][:60]!r}. Choose from: {', '.join(FIELDS)}.")
    return fields


def identity(document: DocumentInfo) -> dict[str, object]:
    """What no trimming removes: which document it is, and what is amiss with it."""
    known = {
        "path": document.path,
        "member": document.member,
        "offline": document.offline,
        "stale": document.stale,
        "unread": document.unread,
    }
    return {name: value for name, value in known.items() if value}
