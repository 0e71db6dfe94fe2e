"""A file's earlier texts, and what changed from each to the next."""

import re
from typing import Any

import apsw

from mcp_fts.catalog.excerpt import document_info
from mcp_fts.errors import NotFound
from mcp_fts.extract.clean.secrets import without_keys
from mcp_fts.model.research import Change, Version, Versions
from mcp_fts.store import queries
from mcp_fts.store.tables import versions as stored_versions
from mcp_fts.text.diff import hunks

BOUND = (
    f"Kept are a file's last {stored_versions.VERSIONS_PER_FILE} texts, "
    f"each to {stored_versions.VERSION_CHARACTERS:,} characters; "
    f"past {stored_versions.ALL_VERSIONS:,} texts "
    f"or {stored_versions.ALL_CHARACTERS:,} characters in all, the oldest go."
)

_SQL = queries.load("versions")
_LONG_LINE = 200  # characters; a longer one is a paragraph, and is compared by its sentences
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")


def versions(connection: apsw.Connection, document: int, wanted: int | None, *, recording: bool) -> Versions:
    """With the text and the changes of the `wanted` one, by default the newest."""
    # A text may have been kept by a release that knew fewer forms of keys.
    rows: list[Any] = [
        (*facts, without_keys(text)) for *facts, text in connection.execute(_SQL["versions"], (document,))
    ]
    numbers = [row[0] for row in rows]
    if wanted is not None and wanted not in numbers:
        raise NotFound(f"There is no version {wanted}. There are: {', '.join(map(str, numbers)) or 'none'}.")
    wanted = wanted or max(numbers, default=None)
    later = [*(row[-1] for row in rows[1:]), stored_versions.start_of(connection, document)]
    listed, text, changes = [], "", []
    for (number, modified, length, old), new in zip(rows, later, strict=False):
        found = differences(old, new)
        added = sum(change.action == "added" for change in found)
        listed.append(Version(number, modified, length, added, len(found) - added))
        if number == wanted:
            text, changes = old, found
    info = document_info(connection, [document])[document]
    return Versions(info, recording, BOUND, listed, wanted, text, changes)


def differences(old: str, new: str) -> list[Change]:
    before, after = _units(old), _units(new)
    changes = []
    for removed, added in hunks(before, after):
        changes += [Change("removed", text) for text in before[removed]]
        changes += [Change("added", text) for text in after[added]]
    return changes


def _units(text: str) -> list[str]:
    """Lines, or the sentences of long ones."""
    lines = filter(None, map(str.strip, text.split("\n")))
    return [
        unit for line in lines for unit in (_SENTENCE_END.split(line) if len(line) > _LONG_LINE else [line])
    ]
