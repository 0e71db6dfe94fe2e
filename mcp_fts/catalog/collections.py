"""Collections and their versions, and which of them a name such as `django` or `django-6.0` stands for."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.paths import comparable, listed
from mcp_fts.errors import NotFound
from mcp_fts.model.catalog import Collection
from mcp_fts.model.search import FacetCount
from mcp_fts.store import queries

_SQL = queries.load("catalog")
_VERSIONED = re.compile(r"(.*?[^\W\d_]\w*|.*?[^\d.])[-_ ]+v?(\d+(?:\.\d+)+)|(.*?[^\W\d_])(\d+(?:\.\d+)+)")


class Edition(NamedTuple):
    """A collection, or one version of it."""

    collection: str
    version: str | None = None

    @property
    def name(self) -> str:
        return f"{self.collection}-{self.version}" if self.version else self.collection

    def is_named(self, given: str) -> bool:
        wanted, own = comparable(given.strip()), comparable(self.collection)
        return wanted.startswith(own) and (
            wanted[len(own) :].lstrip("-_ v") == self.version if self.version else wanted == own
        )


class CollectionFile(NamedTuple):
    folder: str  # the added one
    path: str
    documents: int
    version: str | None


def split_version(name: str) -> tuple[str, str | None]:
    """`django-6.0` is django, 6.0. A version has dots, so `Steuer 2024` has none; nor is a date one."""
    found = _VERSIONED.fullmatch(name)
    if not found or re.search(r"\b\d\d?\.\d\d?\.\d{4}$", name):
        return name, None
    base, version = filter(None, found.groups())
    return base.removesuffix("-v").rstrip("-_ ") or base, version


def count_editions(connection: apsw.Connection, among: BitMap) -> dict[Edition, int]:
    import numpy as np  # here, since a run of indexing needs this module but not NumPy

    from mcp_fts.store import doc_values

    names, versions = doc_values.texts(connection, ["collection", "version"], among)
    pairs, counts = np.unique(names.codes.astype(np.int64) << 32 | versions.codes, return_counts=True)
    return {
        Edition(names.values[pair >> 32], versions.values[pair & 0xFFFFFFFF] or None): count
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    }


def with_gaps(connection: apsw.Connection, *, wholly: bool) -> BitMap:
    """The documents with missing text; `wholly`, those with no text at all."""
    return BitMap(document for (document,) in connection.execute(_SQL["with_gaps"], (wholly,)))


def counted(connection: apsw.Connection) -> list[Collection]:
    """By name. A document that could not be read is not counted."""
    from mcp_fts.store import doc_values

    unread = count_editions(connection, with_gaps(connection, wholly=True))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for edition, documents in count_editions(connection, doc_values.documents(connection)).items():
        counts[edition.collection][edition.version or ""] = documents - unread.get(edition, 0)
    return [
        Collection(
            name,
            versions.total(),
            tuple(FacetCount(v, versions[v]) for v in sorted(versions, key=_numbers, reverse=True) if v),
        )
        for name, versions in sorted(counts.items())
    ]


def editions(connection: apsw.Connection) -> list[Edition]:
    """Every collection, the largest first, each followed by its versions from the newest down."""
    return [
        Edition(collection.name, version)
        for collection in sorted(counted(connection), key=lambda each: -each.documents)
        for version in (None, *(each.value for each in collection.versions))
    ]


def find(connection: apsw.Connection, given: str) -> Edition:
    known = editions(connection)
    if named := [edition for edition in known if edition.is_named(given)]:
        return min(named, key=lambda edition: (edition.name != given, -len(edition.collection)))
    if not known:
        raise NotFound("There is no collection: the index is empty. Add a folder first.")
    versioned = {edition.collection for edition in known if edition.version}
    names = [edition.name for edition in known if edition.version or edition.collection not in versioned]
    raise NotFound(f"There is no collection {given}. There are:{listed(names)}")


def files(connection: apsw.Connection, edition: Edition) -> list[CollectionFile]:
    return list(map(CollectionFile._make, connection.execute(_SQL["collection_files"], edition._asdict())))


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
