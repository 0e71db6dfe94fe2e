"""A file's address: its collection, and its path inside that."""

from collections import Counter
from collections.abc import Iterable

import apsw

from mcp_fts.catalog import collections
from mcp_fts.catalog.collections import CollectionFile, Edition, split_version
from mcp_fts.catalog.paths import comparable, listed
from mcp_fts.errors import NotFound
from mcp_fts.text.normalise import one_line


def newest(connection: apsw.Connection, given: str) -> Edition:
    """`django-6.0` is that version, and `django` the newest."""
    named = collections.find(connection, given)
    versions = (
        it for it in collections.editions(connection) if it.collection == named.collection and it.version
    )
    return named if named.version else next(versions, named)


def files(connection: apsw.Connection, given: str) -> dict[str, str]:
    """A collection's paths, by their addresses. A bare name also reaches the unversioned files."""
    chosen, every = (
        newest(connection, given),
        collections.files(connection, collections.find(connection, given)),
    )
    unversioned, own = ([file for file in every if file.version == it] for it in (None, chosen.version))
    return _addressed(unversioned, chosen) | _addressed(own, chosen)


def locate(connection: apsw.Connection, collection: str, spellings: Iterable[str]) -> tuple[str, str | None]:
    """The file at the first of these addresses that has one, and the member if it goes on into an archive."""
    known = files(connection, collection)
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


def _addressed(files: Iterable[CollectionFile], chosen: Edition) -> dict[str, str]:
    """Files that would share an address, as in two added folders, go by their whole paths."""
    short = {file.path: _inside(file, chosen) for file in files}
    uses = Counter(short.values())
    return {address if uses[address] == 1 else _slashed(path): path for path, address in short.items()}


def _inside(file: CollectionFile, chosen: Edition) -> str:
    """The path below its added folder, less the folder that gave the collection its name."""
    below = _slashed(file.path)[len(_slashed(file.folder)) :].lstrip("/")
    first, _, rest = below.partition("/")
    name, version = split_version(one_line(first))
    return rest if rest and name == chosen.collection and version in (None, chosen.version) else below


def _slashed(path: str) -> str:
    return (path if path.startswith("/") else path.replace("\\", "/")).strip("/")
