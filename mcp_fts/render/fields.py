"""What a reply can say about a document, under the names that the `fields` argument takes."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath
from typing import NotRequired, TypedDict, cast

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.documents import Standing
from mcp_fts.model.search import DateSource, DocumentInfo
from mcp_fts.text.wording import timestamp


class Identity(TypedDict):
    """What no shortening removes: which document it is, and what is amiss with it."""

    path: str
    member: NotRequired[str]
    offline: NotRequired[bool]
    stale: NotRequired[str]
    unread: NotRequired[str]
    standing: NotRequired[Standing]
    has_further_days: NotRequired[bool]
    days: NotRequired[Sequence[str]]
    day_count: NotRequired[int]


class Facts(TypedDict, total=False):
    """`date` is the day that the document bears. The other dates are ISO 8601, in local time."""

    title: str
    date: str
    date_source: DateSource
    author: str
    language: str | None
    file_name: str
    file_extension: str
    file_type: str
    collection: str
    version: str | None
    file_size: int
    pages: int | None
    content_hash: str | None
    created_date: str | None
    modified_date: str | None
    indexed_date: str | None


FIELDS = ("path", *Facts.__annotations__, "score", "score_parts", "passages", "facets")

# What queries and filters call the same things, and what comes with the path anyway.
_ALIASES = {"file_path": "path", "member": "path", "content": "passages", "heading": "passages"}


def identity(document: DocumentInfo) -> Identity:
    return cast(
        Identity, {name: value for name in Identity.__annotations__ if (value := getattr(document, name))}
    )


def facts(document: DocumentInfo, wanted: Collection[str] = Facts.__annotations__) -> Facts:
    return cast(Facts, {name: _fact(document, name) for name in wanted if name in Facts.__annotations__})


def names(given: Iterable[str]) -> tuple[str, ...]:
    """From a list of names as people and models write it, also with several to an item."""
    return tuple(" ".join(given).replace(",", " ").lower().split())


def chosen(given: Iterable[str]) -> tuple[str, ...]:
    """The fields that are asked for. None is the usual reply."""
    return checked([_ALIASES.get(name, name) for name in names(given)], FIELDS)


def checked(wanted: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    for name in (fields := tuple(dict.fromkeys(wanted))):
        if name not in known:
            raise InvalidRequest(f"`fields` has no {name[:60]!r}. Choose from: {', '.join(known)}.")
    return fields


def _fact(document: DocumentInfo, name: str) -> object:
    if name == "file_name":
        return PurePath(document.path).name
    value = getattr(document, name)
    return (
        timestamp(value)
        if name.endswith("_date")
        else value or ""
        if name in ("author", "file_extension")
        else value
    )
