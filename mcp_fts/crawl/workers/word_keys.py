"""Has a worker make the keys (spellings, lemmas, stems and parts) of the words that are new to the index."""

from typing import Any

import apsw

from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pool import Pool
from mcp_fts.errors import StoreError
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs, words
from mcp_fts.text.morphology.keys import KEYS_VERSION


class KeyMaker:
    """Has one task at a time with its worker."""

    def __init__(self, database: Database, pool: Pool) -> None:
        self.busy = False
        self._database = database
        self._pool = pool
        self._crashed = False

    def follow_version(self, connection: apsw.Connection) -> None:
        """Have all keys made again if another release made them."""
        if jobs.get(connection, "keys_version") != KEYS_VERSION:
            words.rekey(connection)
            jobs.put(connection, "keys_version", KEYS_VERSION)

    def warm_up(self) -> None:
        """Load the dictionaries while files are still being read."""
        self._pool.prepare(protocol.MakeKeys([]))

    def advance(self) -> None:
        if not self.busy:
            with self._database.read() as connection:
                unkeyed = words.unkeyed(connection, words.KEYS_AT_ONCE)
            if unkeyed:
                self.busy = True
                self._pool.submit(self, protocol.MakeKeys(unkeyed))

    def store(self, connection: apsw.Connection, reply: Any) -> None:
        crashed = isinstance(reply, protocol.Lost)
        if crashed and self._crashed:
            raise StoreError(
                "The process that finds the forms of words keeps crashing. Install mcp-fts anew."
            )
        if not crashed:
            words.store_keys(connection, reply)
        self.busy, self._crashed = False, crashed
