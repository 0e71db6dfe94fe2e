"""Compares the disk with the index. What needs no reading is written at once; the rest is work."""

import os
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from functools import partial

from pyroaring import BitMap

from mcp_fts.crawl.changes.apply import Recorder
from mcp_fts.crawl.changes.moves import Moves
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.disk import paths, removals
from mcp_fts.crawl.disk.walk import Found, Walk
from mcp_fts.crawl.labels import labels
from mcp_fts.crawl.restore import RESTORED, is_restored
from mcp_fts.crawl.workers.protocol import Reading
from mcp_fts.model import skips
from mcp_fts.model.crawl import Removal, Skip, StoredFile
from mcp_fts.store import erasure
from mcp_fts.store.tables import folders

_CHOSEN = (skips.EXCLUDED, skips.NOT_INCLUDED, skips.REMOVED, skips.SECRET)


class Diff:
    """Of everything at or below the paths in `scope`.

    `busy` paths are being read and are left alone. `suspect` ones were reported as changed, so they are
    hashed even if size and time are the same.

    Files are compared in batches while the walk goes on. Of an unchanged one only a bit is kept.
    """

    _walk: Walk

    def __init__(
        self, context: Context, scope: Sequence[str], busy: Container[str], suspect: Collection[str] = ()
    ) -> None:
        self._context = context
        self._scope = paths.outermost(scope)
        self._busy = busy
        self._suspect = suspect
        self._seen = BitMap()  # the ids of the stored files that the walk found
        self._seen_skips = BitMap()  # the digests of the paths that are skipped as before
        self._seen_unstored: set[str] = set()  # the paths of the other files that it found
        self._skipped_anew: dict[str, str] = {}  # files, with their rules
        with context.database.read() as connection:
            self._mounts = folders.mounts(connection)
        self._work: list[Work] = []
        self._gone: list[StoredFile] = []
        self._private: list[StoredFile] = []  # a private rule now keeps them out
        self._obstructed: list[Found] = []
        self._blocked: list[tuple[StoredFile, str]] = []
        self._unblocked: list[StoredFile] = []
        self._new_skips: dict[str, Skip | None] = {}

    def apply(self, recorder: Recorder, moves: Moves) -> list[Work]:
        self._walk = self._context.walk(self._scope, take=partial(self._compare_batch, moves))
        self._walk.skipped |= self._skipped_anew
        self._hold_back_returned()
        for stored in self._unseen():
            if stored.path not in self._busy:
                self._miss(stored)
        self._compare_skips()
        self._write(recorder, moves.match(self._gone, self._work))
        return self._work

    def _compare_batch(self, moves: Moves, batch: Mapping[str, Found], skipped: Mapping[str, str]) -> None:
        with self._context.database.read() as connection:
            known = folders.files_at(connection, batch)
            known_skips = folders.skips_at(connection, [*skipped, *batch.keys() - known.keys()])
            connection.release_memory()  # or the scan fills each reader's cache with pages that it needs once
        moves.returned(known.values())
        for path, rule in skipped.items():
            if path in known_skips and known_skips[path].rule == rule:
                self._seen_skips.add(_digest(path))
            else:
                self._skipped_anew[path] = rule
        for path, found in batch.items():
            stored = known.get(path)
            if (skip := known_skips.get(path)) and self._is_still_skipped(found, skip):
                self._seen_skips.add(_digest(path))
                continue
            # A folder that changes while it is listed may give a name twice.
            if stored.id in self._seen if stored else path in self._seen_unstored:
                continue
            if stored:
                self._seen.add(stored.id)
            else:
                self._seen_unstored.add(path)
            if path not in self._busy:
                if skip:
                    self._new_skips[path] = None
                self._compare(found, stored)

    def _unseen(self) -> Iterator[StoredFile]:
        with self._context.database.read() as connection:
            for path in self._scope:
                for file in BitMap(folders.file_ids(connection, path)) - self._seen:
                    yield folders.file(connection, file)
            connection.release_memory()

    def _compare(self, found: Found, stored: StoredFile | None) -> None:
        context = self._context
        if found.obstacle:
            if stored is None or stored.blocked != found.obstacle.detail:
                self._obstructed.append(found)
        elif stored is None or stored.size != found.size:
            self._work.append(Work(found, indexed=bool(stored)))
        elif not context.is_current(stored.recipe, found.name):
            self._work.append(Work(found, indexed=True, recognised_hash=context.recognised_hash(stored)))
        elif not self._is_untouched(found, stored):
            self._work.append(Work(found, known=frozenset(filter(None, [stored.content_hash])), indexed=True))
        elif stored.blocked and not stored.content_hash:
            self._work.append(Work(found, indexed=True))
        else:
            if stored.blocked:
                self._unblocked.append(stored)
            if context.wants_ocr(stored.ocr):
                self._work.append(
                    Work(found, ocr=True, indexed=True, recognised_hash=context.recognised_hash(stored))
                )

    def _is_still_skipped(self, found: Found, skip: Skip) -> bool:
        """Of a file that was skipped for its content."""
        return self._is_untouched(found, skip) and self._context.is_current(skip.recipe, found.name)

    def _is_untouched(self, found: Found, known: StoredFile | Skip) -> bool:
        same = (known.size, known.modified_ns, known.signature) == (
            found.size,
            found.modified_ns,
            found.signature,
        )
        return same and found.path not in self._suspect

    def _miss(self, stored: StoredFile) -> None:
        """The walk did not find it, which is not the same as its being deleted."""
        walk, lineage = self._walk, list(paths.lineage(stored.path))
        rule = walk.rules.by_name(stored.path) or next(filter(None, map(walk.skipped.get, lineage)), None)
        if rule == skips.REMOVED and is_restored(walk.rules, stored.path):
            why: str | None = RESTORED
        elif rule in skips.PRIVATE:
            self._private.append(stored)
            return
        elif self._is_offline(stored.path):
            return
        else:
            why = next(filter(None, map(walk.unreachable.get, lineage)), None)
        if why is None:
            self._gone.append(stored)
        elif why != stored.blocked:
            self._blocked.append((stored, why))

    def _is_offline(self, path: str) -> bool:
        folder = paths.owner(path, self._context.folders)
        return bool(folder and self._walk.offline.get(folder))

    def _compare_skips(self) -> None:
        walk, scope, unchanged = self._walk, set(self._scope), set()
        with self._context.database.read() as connection:
            for path, rule in (it for top in self._scope for it in folders.skip_rules(connection, top)):
                if walk.skipped.get(path) == rule:
                    unchanged.add(path)
                elif not (
                    _digest(path) in self._seen_skips or path in self._seen_unstored or self._is_offline(path)
                ):
                    self._new_skips[path] = None
        for path, rule in walk.skipped.items():
            if path not in unchanged and not scope.isdisjoint(paths.lineage(path)):
                self._new_skips[path] = Skip(rule)

    def _hold_back_returned(self) -> None:
        """Keep out again what is at a vacant path, if it has the content that was removed there."""
        walk, settings = self._walk, self._context.settings
        if not (vacant := {path for path, removal in walk.rules.removed.items() if not removal.holds_path}):
            return
        returned: set[str] = set()
        with self._context.database.read() as connection:
            for work in self._work:
                for top in vacant.intersection(paths.lineage(work.found.path)) - returned:
                    if removals.has_removed_content(connection, settings, work.found.path, top):
                        returned.add(top)
            for top in returned:
                walk.skipped[top], walk.removed[top] = skips.REMOVED, walk.rules.removed[top]
                self._seen -= BitMap(folders.file_ids(connection, top))
        self._work = [work for work in self._work if returned.isdisjoint(paths.lineage(work.found.path))]

    def _changed_removals(self) -> dict[str, Removal]:
        """Return the removals whose file is gone, has a new name or has a new identity."""
        known, settings = self._walk.rules.removed, self._context.settings
        changes = {
            path: removals.vacated(removal)
            for path, removal in known.items()
            if not removal.vacant and self._is_vacant(path)
        }
        with self._context.database.read() as connection:
            for path, removal in self._walk.removed.items():
                was_watched = path in self._suspect
                now = removals.followed(connection, settings, path, removal, was_watched=was_watched)
                now = now._replace(restored=path in known and removal.restored)
                if (now := removals.merged(known.get(path), now)) != known.get(path):
                    changes[path] = now
        return changes

    def _is_vacant(self, path: str) -> bool:
        """Whether this scan could see the path, and has found nothing there."""
        lineage = set(paths.lineage(path))
        if lineage.isdisjoint(self._scope) or not paths.owner(path, self._context.folders):
            return False
        if path in self._walk.removed or self._is_offline(path) or lineage & self._walk.unreachable.keys():
            return False
        return not os.path.lexists(paths.on_disk(path))

    def _changed_unreachable(self) -> dict[str, tuple[str, str] | None]:
        """Return the places that replies must name from now on, or no longer, but no private one."""
        walk, now = self._walk, {}
        before: dict[str, tuple[str, str]] = {}
        with self._context.database.read() as connection:
            for top in self._scope:
                before |= folders.unreachable_below(connection, top)
            for path, why in walk.unreachable.items():
                if path not in self._mounts and not os.path.lexists(paths.on_disk(path)):
                    path = os.path.dirname(path)  # its folder may be listed, but not entered
                folder = paths.owner(path, self._context.folders)
                if not folder or self._is_offline(path):
                    continue
                rule = walk.rules.removed_around(path) or walk.rules.folder(path, os.path.basename(path))
                # A drive that gave no document is not missed, and could not be removed either.
                is_missed = path not in self._mounts or folders.has_files(connection, path)
                if is_missed and not rule and not walk.rules.is_excluded(path):
                    now[path] = why, labels(folder, folders.prefix(path) + "file").collection
        return dict.fromkeys(before.keys() - now.keys()) | dict(now.items() - before.items())

    def _may_have_been_hidden(self) -> bool:
        """Whether a file that is gone may have been renamed or moved to where a private rule keeps it out."""
        return any(
            rule in _CHOSEN and (path in self._new_skips or os.path.isdir(paths.on_disk(path)))
            for path, rule in self._walk.skipped.items()
        )

    def _write(self, recorder: Recorder, deleted: Sequence[StoredFile]) -> None:
        walk = self._walk
        offline = {folder.id: why for folder, why in walk.offline.items() if why != folder.offline}
        mounts = dict(walk.mounts.items() - {(path, it.identity) for path, it in self._mounts.items()})
        removed, unreachable = self._changed_removals(), self._changed_unreachable()
        files = (deleted, self._private, self._obstructed, self._blocked, self._unblocked)
        if not any((offline, mounts, removed, unreachable, self._new_skips, *files)):
            return
        with self._context.writer() as writer:
            for folder, why in offline.items():
                folders.set_offline(writer.connection, folder, why)
            folders.set_mounts(writer.connection, mounts)
            folders.set_unreachable(writer.connection, unreachable)
            if folders.removed(writer.connection) == walk.rules.removed:  # or else one has just been let in
                folders.set_removed(writer.connection, removed)
            folders.set_skips(writer.connection, self._new_skips)
            recorder.delete(writer, self._private, private=True)
            for stored, why in self._blocked:
                writer.block_file(stored.id, why)
            for stored in self._unblocked:
                writer.touch_file(stored.id, stored.modified_ns, stored.signature)
            for found in self._obstructed:
                recorder.record(writer, Work(found), Reading(failure=found.obstacle, blocked=True), last=True)
                writer.commit_if_due()
            recorder.delete(writer, deleted)
            if deleted and self._may_have_been_hidden():
                erasure.request(writer.connection)


def _digest(path: str) -> int:
    """Skips have no ids. Of two with one digest, a vanished one stays listed until a new process scans."""
    return hash(path) & 0xFFFFFFFF
