"""A file's address: its collection, and its path inside that."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mcp_fts.catalog.paths import comparable, listed
from mcp_fts.errors import NotFound
from mcp_fts.index import Index

_EVERY_FILE = 10**9


class Edition(NamedTuple):
    """A collection, or one version of it."""

    collection: str
    version: str | None

    @property
    def name(self) -> str:
        return f"{self.collection}-{self.version}" if self.version else self.collection


def names(index: Index) -> list[str]:
    """Every collection, each followed by its versions, newest first."""
    return [
        Edition(collection.name, version).name
        for collection in index.sources(unread_limit=0).collections
        for version in (None, *(each.value for each in collection.versions))
    ]


def edition(index: Index, given: str) -> Edition:
    """`django-6.0` is that version, and `django` the newest."""
    name = index.tree(given, limit=1).collection
    for collection in reversed(index.sources(unread_limit=0).collections):  # a longer name first
        editions = [Edition(collection.name, version.value) for version in collection.versions]
        if name == collection.name:
            return editions[0] if editions else Edition(name, None)
        for each in editions:
            if name == each.name:
                return each
    raise NotFound(f"The collection {name} has just been removed.")


def files(index: Index, given: str) -> dict[str, str]:
    """The paths of the files that a collection's name stands for, by their addresses."""
    chosen = edition(index, given)
    folders = [str(folder) for folder in index.folders()]
    found = _addressed(_paths(index, chosen.name), folders, chosen)
    if chosen.version and comparable(given.strip()) == comparable(chosen.collection):
        found = _addressed(_unversioned(index, chosen.collection), folders, chosen) | found
    return found


def locate(index: Index, collection: str, spellings: Iterable[str]) -> tuple[str, str | None]:
    """The file at the first of these addresses that has one, and the member if it goes on into an archive."""
    known = files(index, collection)
    loosely = {comparable(address): path for address, path in known.items()}
    for address in spellings:
        parts = address.split("/")
        for length in range(len(parts), 0, -1):
            start = "/".join(parts[:length])
            if path := known.get(start) or loosely.get(comparable(start)):
                return path, "/".join(parts[length:]) or None
    name = "/" + comparable(parts[-1])
    namesakes = sorted(each for each in known if comparable("/" + each).endswith(name))
    hint = f" These have the same name:{listed(namesakes)}" if namesakes else " list_sources shows its files."
    raise NotFound(f"The collection {collection} has no {address}.{hint}")


def _paths(index: Index, name: str) -> list[str]:
    return [entry.path for entry in index.tree(name, limit=_EVERY_FILE).entries if not entry.is_folder]


def _unversioned(index: Index, name: str) -> set[str]:
    """Files that lie beside a collection's versions. Only its bare name can reach them."""
    for collection in index.sources(unread_limit=0).collections:
        if collection.name == name and collection.documents > sum(v.count for v in collection.versions):
            versioned = (_paths(index, Edition(name, version.value).name) for version in collection.versions)
            return set(_paths(index, name)).difference(*versioned)
    return set()


def _addressed(paths: Iterable[str], folders: list[str], chosen: Edition) -> dict[str, str]:
    """Files that would share an address, as in two added folders, go by their whole paths."""
    short = {path: _inside(path, folders, chosen) for path in paths}
    uses = Counter(short.values())
    return {address if uses[address] == 1 else _slashed(path): path for path, address in short.items()}


def _inside(path: str, folders: list[str], chosen: Edition) -> str:
    """The path below its added folder, less the folder that gave the collection its name."""
    from mcp_fts.crawl.labels import one_line, split_version  # the handshake comes sooner without

    whole = _slashed(path)
    above = [folder for folder in map(_slashed, folders) if whole.startswith(folder + "/")]
    below = whole[len(max(above, key=len, default="")) :].lstrip("/")
    first, _, rest = below.partition("/")
    name, version = split_version(one_line(first))
    return rest if rest and name == chosen.collection and version in (None, chosen.version) else below


def _slashed(path: str) -> str:
    return (path if path.startswith("/") else path.replace("\\", "/")).strip("/")
