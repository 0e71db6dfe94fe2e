"""What a file's place says about it: collection, version, component and the user's own facets."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial

from mcp_fts.catalog.collections import split_version
from mcp_fts.config import FacetRule, Settings
from mcp_fts.model.crawl import Folder, Labels
from mcp_fts.store.tables.documents import Placement
from mcp_fts.store.tables.folders import prefix, separator
from mcp_fts.text.normalise import clean, one_line

_DIRECTORIES = 256  # whose labels are kept
_FACET_SECONDS = 1  # for one document, and as much again for each million characters
_FACET_STRIKES = 3  # after so many timeouts a pattern is skipped until the next sync


def labels(folder: Folder, path: str) -> Labels:
    *between, name = path[len(prefix(folder.path)) :].split(separator(path))
    return Labels(one_line(name), *_of_directory(folder, tuple(between)))


@lru_cache(_DIRECTORIES)
def _of_directory(folder: Folder, names: tuple[str, ...]) -> tuple[str, str, str | None, str]:
    top = one_line(prefix(folder.path)[:-1].rpartition(separator(folder.path))[2]) or folder.path
    between = [one_line(name) for name in names]
    collection, version = split_version(top)
    if between and not version:
        collection, version = split_version(between[0])
    component = between[-1] if between else top
    return "/".join(between), folder.collection or collection, version, component


class Labeller:
    """Places files under one set of settings."""

    def __init__(self, settings: Settings) -> None:
        self._rules = settings.facets
        self._timeouts: Counter[str] = Counter()

    def fingerprint(self, folder: Folder) -> str:
        """Of all that decides the labels of a folder's files, other than their own paths."""
        return f"{zlib.crc32(ascii((folder.id, folder.path, folder.collection, self._rules)).encode()):x}"

    def place(self, folder: Folder, path: str) -> Placement:
        facets = partial(self._facets, path)
        return Placement(path, folder.id, self.fingerprint(folder), labels(folder, path), facets)

    def notes(self) -> list[str]:
        return [
            f"The pattern of facet `{name}` takes too long, so documents lack its values. Simplify it."
            for name in self._timeouts
        ]

    def _facets(self, path: str, text: Callable[[], str]) -> Iterator[tuple[str, str]]:
        if self._rules:
            text = cache(text)
        for rule in self._rules:
            if self._timeouts[rule.name] < _FACET_STRIKES:
                subject = text() if rule.source == "text" else clean(path).replace(separator(path), "/")
                yield from ((rule.name, value) for value in self._values(rule, subject))

    def _values(self, rule: FacetRule, subject: str) -> set[str]:
        import regex  # unlike `re`, it can time out, and lets other threads run

        values = set()
        seconds = _FACET_SECONDS * (1 + len(subject) / 1e6)
        try:
            for found in regex.finditer(clean(rule.pattern), subject, timeout=seconds, concurrent=True):
                groups = found.groups() or (found[0],)
                values.add(one_line(next(filter(None, groups), "")))
        except TimeoutError:
            self._timeouts[rule.name] += 1
        return values - {""}
