"""The pools of one writer."""

from mcp_fts.config import Settings
from mcp_fts.crawl.workers.embed import Embedder
from mcp_fts.crawl.workers.pool import Inbox, Pool
from mcp_fts.crawl.workers.word_keys import KeyMaker
from mcp_fts.store.database import Database


class Workers:
    """The pools outlast a sync by a few seconds, since one saved file is often followed by another."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.inbox = Inbox()
        self.readers = Pool(settings.cores, settings, self.inbox)
        self.express = Pool(1, settings, self.inbox)  # for a saved file while all readers are busy
        self.ocr = Pool(
            1, settings, self.inbox
        )  # apart, so that only these hold an engine; the queue sizes it
        self._keys = Pool(1, settings, self.inbox)  # apart, so that new words do not wait behind files
        self._model = Pool(1, settings, self.inbox)  # apart, so that only one process holds the model
        self.key_maker = KeyMaker(database, self._keys)
        self.embedder = Embedder(database, settings, self._model)

    def close(self) -> None:
        for pool in (self.readers, self.express, self.ocr, self._keys, self._model):
            pool.close()
