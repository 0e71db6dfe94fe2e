"""Embedding, when all files are read. What is left to do is in the index: the chunks without a vector."""

from typing import Any

import apsw

from mcp_fts.config import Settings
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pool import Pool
from mcp_fts.errors import FtsError
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.semantic import files
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs, vectors

_TEXTS_AT_ONCE = 16  # a second or two of work, which is all that an interruption loses
_COPIES_AT_ONCE = 2000


class Embedder:
    """Has one task at a time with the worker. A failure costs only vectors: keyword indexing goes on."""

    def __init__(self, database: Database, settings: Settings, pool: Pool) -> None:
        self.busy = False
        self.error: str | None = None
        self._database = database
        self._settings = settings
        self._pool = pool
        self._next: list[int] | None = None  # of each document to do, the chunk to go on from; last is first
        self._task: protocol.FetchModel | protocol.Embed | None = None
        self._sent: dict[str, list[int]] = {}  # the texts that the worker has, and their chunks
        self._done = self._total = 0

    def retry(self) -> None:
        """For each job, but not for each saved file: a model that cannot be had is not asked for all day."""
        self.error = None
        self.look_again()

    def look_again(self) -> None:
        self._next = None

    def advance(self) -> bool:
        """Give the worker its next task, if it has none. True while there is work."""
        if self._task is None:
            self.busy = self._settings.semantic and not self.error and self._advance()
        return self.busy

    def store(self, connection: apsw.Connection, reply: Any) -> None:
        """Write the worker's answer."""
        sent, self._sent, self._task = self._sent, {}, None
        if isinstance(reply, FtsError | protocol.Lost):
            cause = (
                reply if isinstance(reply, FtsError) else "Its process crashed, perhaps for lack of memory."
            )
            self.error = f"Embedding stopped. {cause}"
            jobs.put(connection, "error", self.error)
        elif sent:
            made = zip(sent.items(), reply, strict=True)
            vectors.add(connection, [(c, text, vector) for (text, chunks), vector in made for c in chunks])
            self._done += sum(map(len, sent.values()))
        else:
            model, same = reply
            vectors.set_model(connection, model, same=same)
            self.look_again()

    def notes(self) -> list[str]:
        """For a job's report."""
        if self.busy:
            return ["Embedding goes on in the background. Until it is done, some hits are by keyword alone."]
        return [self.error] if self.error else []

    def _advance(self) -> bool:
        if not files.installed():
            self.error = f"The process that indexes cannot embed. {files.INSTALL} Restart any server."
            return False
        with self._database.read() as connection:
            model, copies = vectors.model(connection), []
            if not model or model.source != files.stamp(self._settings):
                self._task, self._done, self._total = protocol.FetchModel(model), 0, 0
            else:
                copies = self._gather(connection)
                self._task = protocol.Embed(list(self._sent), model.source) if self._sent else None
        if not (self._task or copies):
            return False
        with self._database.write() as connection:
            vectors.add(connection, copies)
            self._done += len(copies)
            jobs.set_progress(connection, "embedding", self._done, self._total)
        if self._task:
            self._pool.submit(self, self._task)
        return True

    def _gather(self, connection: apsw.Connection) -> list[tuple[int, str, bytes]]:
        """Find the next texts to embed. Returns the chunks on the way whose text has a vector already."""
        copies: list[tuple[int, str, bytes]] = []
        if self._next is None:
            self._done, self._total = vectors.coverage(connection)
            documents = vectors.incomplete(connection) if self._done != self._total else []
            self._next = [document << CHUNK_BITS for document in documents]
        while self._next and len(self._sent) < _TEXTS_AT_ONCE and len(copies) < _COPIES_AT_ONCE:
            chunks = vectors.missing(connection, self._next.pop(), _TEXTS_AT_ONCE)
            if len(chunks) == _TEXTS_AT_ONCE:
                self._next.append(chunks[-1][0] + 1)
            for chunk, text in chunks:
                if vector := vectors.known(connection, text):
                    copies.append((chunk, text, vector))
                else:
                    self._sent.setdefault(text, []).append(chunk)
        return copies
