"""Tells a moved file from a deleted one and a new one."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable

from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.disk.walk import Found
from mcp_fts.model.crawl import StoredFile

_MANY = 50  # among more files of one size than this, only those of the same name are considered

_Kind = tuple[int, str]


def _kind(file: StoredFile | Found) -> _Kind:
    return file.size, os.path.splitext(file.path)[1].lower()


class Moves:
    """A file that is gone stays in the index until each new file of its size and kind has been hashed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: defaultdict[_Kind, dict[str, StoredFile]] = defaultdict(dict)
        self._by_hash: defaultdict[str | None, list[StoredFile]] = defaultdict(list)
        self._claims: Counter[_Kind] = Counter()
        self._claimants: dict[str, _Kind] = {}

    def match(self, gone: Iterable[StoredFile], work: Iterable[Work]) -> list[StoredFile]:
        """Tell each new file which hashes to look for. Returns the files that cannot have moved."""
        deleted = {file.path: file for file in gone if file.path not in self._held.get(_kind(file), ())}
        alike: defaultdict[_Kind, list[StoredFile]] = defaultdict(list)
        namesakes: defaultdict[tuple[_Kind, str], list[StoredFile]] = defaultdict(list)
        for file in deleted.values():
            name = os.path.basename(file.path)
            if file.content_hash and self._context.is_current(file.recipe, name):
                alike[_kind(file)].append(file)
                namesakes[_kind(file), name].append(file)
        for item in work if alike else ():
            kind = _kind(item.found)
            candidates = alike[kind] if len(alike[kind]) <= _MANY else namesakes[kind, item.found.name]
            if candidates and not item.ocr:
                item.known |= {file.content_hash or "" for file in candidates}
                self._claims[kind] += 1
                self._claimants[item.found.path] = kind
                for file in candidates:
                    if deleted.pop(file.path, None):
                        self._held[kind][file.path] = file
                        self._by_hash[file.content_hash].append(file)
        return list(deleted.values())

    def returned(self, found: Iterable[StoredFile]) -> None:
        """Note files that are in their old places after all."""
        for file in found if self._held else ():
            self._held.get(_kind(file), {}).pop(file.path, None)

    def origin(self, found: Found, content_hash: str | None) -> StoredFile | None:
        held = self._held.get(_kind(found), {})
        same = [file for file in self._by_hash.get(content_hash, ()) if file.path in held]
        same.sort(key=lambda file: os.path.basename(file.path) != found.name)
        return held.pop(same[0].path) if same else None

    def settle(self, path: str) -> list[StoredFile]:
        """Note that a new file has been read. Returns the missing files that now cannot have moved."""
        if (kind := self._claimants.pop(path, None)) is None:
            return []
        self._claims[kind] -= 1
        return [] if self._claims[kind] else list(self._held.pop(kind, {}).values())
