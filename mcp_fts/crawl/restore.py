"""Carries the removals of an index over into the backup that replaces it.

What the backup holds of a removed path comes back, and is left as it is. The path itself stays removed, so
nothing that the backup lacks is read from it. A tool cannot bring back what the user removed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import apsw

from mcp_fts.config import Settings
from mcp_fts.crawl.disk import paths, removals
from mcp_fts.crawl.disk.rules import Rules
from mcp_fts.model import skips
from mcp_fts.model.catalog import Restored
from mcp_fts.model.crawl import Removal, Requester
from mcp_fts.store import backfill, erasure
from mcp_fts.store.backup import backups
from mcp_fts.store.backup.backups import HeldFile, held_files
from mcp_fts.store.database import Database
from mcp_fts.store.tables import folders
from mcp_fts.store.tables.documents import Writer

RESTORED = "It was removed, and this text is from a restored backup. Add it again to have it kept current."


@dataclass(frozen=True)
class Present:
    """What the index says before it is replaced."""

    folders: list[str] = field(default_factory=list)
    files: dict[str, str | None] = field(default_factory=dict)  # by path, their hashes
    removed: dict[str, Removal] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of removed files, to the path that was removed

    @classmethod
    def read(cls, connection: apsw.Connection) -> "Present":
        removed = removals.in_force(connection)
        return cls(
            [folder.path for folder in folders.added(connection)],
            {file.path: file.content_hash for file in held_files(connection)},
            removed,
            {each: path for path in removed for each in folders.removed_hashes(connection, path)},
        )

    def removal_of(self, path: str, content_hash: str | None = None) -> str | None:
        """The removed path that has taken out a backup's file or folder. The user's goes before a tool's."""
        found = []
        for each in paths.lineage(path):
            if each in self.removed and not self._is_successor(each, content_hash):
                found.append(each)
            elif each in self.folders:
                break
        if (
            content_hash
            and path not in self.files
            and (renamed := self.hashes.get(folders.short_hash(content_hash)))
        ):
            found.append(renamed)
        return min(found, key=lambda each: self.removed[each].requester != "user", default=None)

    def _is_successor(self, path: str, content_hash: str | None) -> bool:
        """Whether a backup's file is the one that has since been indexed at a removed file's path."""
        return not self.removed[path].holds_path and path in self.files and self.files[path] == content_hash

    def is_withheld(self, removed: str | None, requester: Requester) -> bool:
        return removed is not None and requester == "tool" and self.removed[removed].requester == "user"

    def removed_since(self, held: Sequence[HeldFile], requester: Requester) -> tuple[tuple[str, ...], ...]:
        """The removed paths of which a backup holds files: those that come back, and those that do not."""
        found = sorted({path for file in held if (path := self.removal_of(file.path, file.content_hash))})
        withheld = tuple(path for path in found if self.is_withheld(path, requester))
        return tuple(path for path in found if path not in withheld), withheld


def prepare(content: Database, settings: Settings, present: Present, requester: Requester) -> None:
    """Apply today's removals and settings to a copy of the backup."""
    with Writer(content) as writer:
        connection = writer.connection
        backfill.finish(connection)
        held, theirs = held_files(connection), folders.removed(connection)
        revived, _ = present.removed_since(held, requester)
        for path, removal in present.removed.items():
            removal = removals.merged(theirs.get(path), removal._replace(restored=path in revived))
            folders.set_removed(connection, {path: removal})
        hashes: dict[str, list[str]] = {}
        for each, path in present.hashes.items():
            hashes.setdefault(path, []).append(each)
        for path, known in hashes.items():
            folders.add_removed_hashes(connection, path, known)
        withheld = []
        for folder in folders.added(connection):
            if cause := present.removal_of(folder.path):
                if present.is_withheld(cause, requester):
                    withheld.append(folder)
                else:  # an added folder has a walk of its own, which only a removal of its own stops
                    inherited = Removal((), present.removed[cause].requester, restored=True)
                    folders.set_removed(
                        connection,
                        {folder.path: removals.merged(present.removed.get(folder.path), inherited)},
                    )

        rules = Rules(settings, content.path, folders.added(connection), folders.removed(connection))
        for file in held:
            cause, rule = present.removal_of(file.path, file.content_hash), rules.by_name(file.path)
            if present.is_withheld(cause, requester) or (rule in skips.PRIVATE and rule != skips.REMOVED):
                writer.delete_file(file.id)
                erasure.request(writer.connection)
                writer.commit_if_due()
            elif rule == skips.REMOVED:
                writer.block_file(file.id, RESTORED)
        for folder in withheld:
            folders.unregister(writer.connection, folder.id)
    erasure.erase(content, patience=0)


def is_restored(rules: Rules, path: str) -> bool:
    """Whether an indexed file of a removed path is there because a restore has brought it back."""
    return any(removal.restored for removal in rules.removed_around(path).values())


def preview(source: Path, present: Present | None, requester: Requester) -> Restored:
    """`present` is None if the index is too damaged to say."""
    known, info = present or Present(), backups.describe(source)
    returning = [each for each in info.folders if not known.is_withheld(known.removal_of(each), requester)]
    revived, withheld = known.removed_since(backups.files_of(source), requester)
    outcome = backups.compare(info, returning, known.folders)
    return replace(outcome, revived=revived if present else None, withheld=withheld)
