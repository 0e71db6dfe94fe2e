"""Decides when deleted text is erased from the bytes of the index."""

import time
from contextlib import suppress

from mcp_fts.errors import StoreError
from mcp_fts.store import erasure
from mcp_fts.store.database import Database

_PATIENCE_SECONDS = 3  # for readers: a search is over by then
_BUSY_SECONDS = 300  # an erasure waits so long for the end of a sync, which may bring more to erase
_RETRY_SECONDS = 2
_RETRY_SHARE = 20  # trying again takes a twentieth of the time at most


class Eraser:
    """A failure stays in the status, and holds up nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._due_since: float | None = None
        self._next_try: float | None = None  # after a failure

    def erase_if_due(self, *, busy: bool = False) -> None:
        with self._database.read() as connection:
            is_due = bool(erasure.pending(connection))
        now = time.monotonic()
        if not is_due:
            self._due_since = self._next_try = None
            return
        self._due_since = self._due_since or now
        if now >= (self._next_try or 0) and not (busy and now - self._due_since < _BUSY_SECONDS):
            self.erase(0.1 if self._next_try else _PATIENCE_SECONDS)

    def erase(self, patience: float = _PATIENCE_SECONDS) -> None:
        began = time.monotonic()
        with suppress(StoreError):
            erasure.erase(self._database, patience)
            self._due_since = self._next_try = None
            return
        worked = time.monotonic() - began - patience
        self._next_try = time.monotonic() + max(_RETRY_SECONDS, _RETRY_SHARE * worked)
