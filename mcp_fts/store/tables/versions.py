"""The earlier texts of files, which are kept while the tool `document_versions` is on."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import apsw

from mcp_fts.config import Settings
from mcp_fts.files import real_path
from mcp_fts.model.research_options import is_enabled
from mcp_fts.store import queries
from mcp_fts.store.file import locks
from mcp_fts.text.normalise import visible

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSIONS_PER_FILE = 10
VERSION_CHARACTERS = 1_000_000
ALL_VERSIONS = 20_000
ALL_CHARACTERS = 100_000_000

_SQL = queries.load("versions")
_CLAIMS = 8  # processes past so many rely on the claims of the others


class Claim:
    """A lock file that tells the indexing process to keep old versions.

    `tools` may come from one process's environment while another writes. A flag in the index would outlast
    that process, whereas the system frees its locks.
    """

    def __init__(self, index: Path) -> None:
        self._index = index
        self._held: BaseFileLock | None = None

    def follow(self, settings: Settings) -> None:
        if not is_enabled("document_versions", settings.tools):
            self.release()
        elif not self._held:
            free = (locks.lock(path, thread_local=False) for path in _claims(self._index))
            with suppress(OSError):  # as on a read-only disk, where nobody is writing
                self._held = next(filter(locks.try_acquire, free), None)

    def release(self) -> None:
        if self._held:
            self._held.release()
            self._held = None


def wants_versions(index: Path, settings: Settings) -> bool:
    """Whether the tool is enabled, here or in any other process that has the index open."""
    return is_enabled("document_versions", settings.tools) or any(map(locks.is_held, _claims(index)))


def keep_version(connection: apsw.Connection, document: int, new_hash: str | None, new_text: str) -> None:
    """Keep a document's text, if the file and its text have changed. A better reader makes no version."""
    for file, modified, length in connection.execute(_SQL["replaced"], (document, new_hash)).fetchall():
        text = start_of(connection, document)
        if length == len(new_text) and text == visible(new_text[:VERSION_CHARACTERS]):
            return
        values = {"file": file, "modified": modified, "length": length, "text": text}
        connection.execute(_SQL["add_version"], values | {"per_file": VERSIONS_PER_FILE})
        count, characters = connection.execute(_SQL["versions_size"]).get
        while count > ALL_VERSIONS or characters > ALL_CHARACTERS:
            count, characters = count - 1, characters - connection.execute(_SQL["drop_oldest_version"]).get


def start_of(connection: apsw.Connection, document: int) -> str:
    """As much of a document's text as a version holds."""
    rows = connection.execute(_SQL["text"], (document, VERSION_CHARACTERS))
    return visible("".join(text for (text,) in rows)[:VERSION_CHARACTERS])


def drop_versions(connection: apsw.Connection, file: int) -> None:
    connection.execute(_SQL["drop_versions"], (file,))


def forget_all(connection: apsw.Connection) -> None:
    connection.execute(_SQL["forget_all"])


def _claims(index: Path) -> list[str]:
    real = real_path(index)
    return [f"{real}-versions-{number}.lock" for number in range(_CLAIMS)]
