"""One period of indexing. It takes on jobs and changes as they come, and ends when nothing is left."""

import pickle
import time
from collections.abc import Callable, Collection, Sequence

import apsw

from mcp_fts import extract
from mcp_fts.crawl.backlog import Backlog
from mcp_fts.crawl.context import Context, OpenJob, Work
from mcp_fts.crawl.disk import paths
from mcp_fts.crawl.erase import Eraser
from mcp_fts.crawl.ocr.queue import Visit
from mcp_fts.crawl.reports import Reports, wait_for
from mcp_fts.crawl.workers.embed import Embedder
from mcp_fts.crawl.workers.pools import Workers
from mcp_fts.crawl.workers.word_keys import KeyMaker
from mcp_fts.errors import FtsError, StoreError
from mcp_fts.model.crawl import Job
from mcp_fts.store import backfill, maintenance
from mcp_fts.store.tables import folders, jobs, vectors

_BATCH_SECONDS = 0.8
_BACKLOG_BATCH_SECONDS = 4.0  # each transaction rewrites most of the word tables, so few are cheaper
_TICK_SECONDS = 0.1
_MANY_FILES = 500  # after so many, if they are a good part of the index, merging it pays


class Sync:
    def __init__(self, context: Context, workers: Workers, eraser: Eraser, *, live: bool) -> None:
        """A `live` process goes on embedding after its jobs are done. In any other, they wait for that."""
        self.backlog = Backlog(context, workers)
        self._context = context
        self._database = context.database
        self._inbox, self._keys, self._embedder = workers.inbox, workers.key_maker, workers.embedder
        self._eraser = eraser
        self._reports = Reports(context)
        self._awaits_vectors = context.settings.semantic and not live
        self._shows_progress = False
        self._began = self._written = time.monotonic()

    def take(self, queued: Sequence[Job], before_scan: Callable[[list[str]], None]) -> None:
        """Begin those of the jobs that are new, with one scan for all.

        `before_scan` is told the added folders that it covers, which need no other scan for earlier changes.
        """
        if not (new := [job for job in queued if job.id not in self._reports.open]):
            return
        with self._database.write() as connection:
            begun = self._reports.begin(connection, new)
            self._keys.follow_version(connection)
        wait_for(self.backlog.pending.values(), begun)
        self._context.look_for_ocr()
        self._embedder.retry()
        self._backfill()
        self._context.relabel()
        before_scan([it.path for it in self._context.folders if any(job.covers(it.path) for job in begun)])
        self._scan([path for job in begun for path in job.scope], self._reports.open.values())
        for job in new:
            for path in job.paths:
                self.backlog.put_first(path, job.id)

    def notice(self, changed: Collection[str]) -> None:
        """Look at paths that the watcher reported. No job waits for them."""
        if changed:
            self._scan(list(changed), (), suspect=changed)

    def step(self) -> bool:
        """Write what has come from the workers. False when nothing is left to do."""
        self._keys.advance()
        self.backlog.advance()
        if not self.backlog.pending:
            self.backlog.texts.drop_unused()
        if not (self.backlog.pending or self._keys.busy):
            self._merge()
            self._shows_progress |= self._embedder.advance()
        self._eraser.erase_if_due(busy=bool(self.backlog.pending))
        self._finish_jobs()
        if not (self._is_busy() or self._reports.open):
            if self._shows_progress:
                with self._database.write() as connection:
                    jobs.set_progress(connection, None)
            return False
        # One transaction for many files, unless they are the last.
        complete = self._inbox.wait(self.backlog.unread or 1, _TICK_SECONDS)
        due = complete or time.monotonic() - self._written > self._batch_seconds()
        if due and (replies := self._inbox.take()):
            self._write(replies)
            self._written = time.monotonic()
        return True

    def _backfill(self) -> None:
        with self._database.read() as connection:
            more = backfill.is_due(connection)
        while more:
            self._context.checkpoint()
            with self._database.write() as connection:
                more = backfill.step(connection)

    def _batch_seconds(self) -> float:
        """Short at first, so that the index is useful early."""
        if self.backlog.is_urgent or self.backlog.unread < _MANY_FILES:
            return _BATCH_SECONDS
        return min(max(_BATCH_SECONDS, self._written - self._began), _BACKLOG_BATCH_SECONDS)

    def _is_busy(self) -> bool:
        return bool(self.backlog.pending) or self.backlog.ocr.busy or self._keys.busy or self._embedder.busy

    def _scan(
        self, scope: Sequence[str], waiting: Collection[OpenJob], suspect: Collection[str] = ()
    ) -> None:
        if found := self.backlog.scan(scope, suspect):
            wait_for(found, waiting)
            with self._database.write() as connection:
                self._show_progress(connection)

    def _write(self, replies: Sequence[tuple[Work | Visit | KeyMaker | Embedder, bool, bytes]]) -> None:
        with self._context.writer() as writer:
            for sender, last, pickled in replies:
                reply = pickle.loads(pickled)
                if isinstance(reply, OSError):
                    raise StoreError(f"No process could be started to read files: {reply}.")
                if isinstance(reply, FtsError) and isinstance(sender, Work | Visit):
                    raise reply
                if isinstance(sender, Work):
                    self.backlog.store(writer, sender, reply, last=last)
                elif isinstance(sender, Visit):
                    self.backlog.ocr.store(writer.connection, sender, reply)
                else:
                    sender.store(writer.connection, reply)
            vectors.carry_over(writer.connection, unfinished=self.backlog.pending)
            if self.backlog.pending or self._keys.busy or not self._embedder.busy:
                self._show_progress(writer.connection)
        if vanished := self.backlog.follow_up():  # only a scan can tell a deleted file from a lost drive
            self._scan(vanished, self._reports.open.values())

    def _show_progress(self, connection: apsw.Connection) -> None:
        backlog = self.backlog
        phase = "reading" if backlog.unread else "OCR" if backlog.pending else "word forms"
        jobs.set_progress(
            connection,
            phase,
            backlog.done,
            backlog.total,
            pages_left=backlog.ocr.pages_left,
            seconds_left=None if backlog.unread else backlog.ocr.seconds_left,
        )
        self._shows_progress = True

    def _finish_jobs(self) -> None:
        for job in [] if self._awaits_vectors and self._is_busy() else self._reports.done():
            if not self.backlog.pending:
                self._merge()
            notes = [*extract.notes(self._context.settings), *self._context.labeller.notes()]
            with self._database.write() as connection:
                self._reports.finish(connection, job, notes + self._embedder.notes())
                jobs.put(connection, "error", self._embedder.error)
                if not self._is_busy():
                    jobs.set_progress(connection, None)
                    self._shows_progress = False

    def _merge(self) -> None:
        """Merge the FTS5 segments after a sync that wrote a good part of the index."""
        if self.backlog.read >= _MANY_FILES:
            with self._database.read() as connection:
                files = folders.counts(
                    connection, paths.outermost(f.path for f in self._context.folders)
                ).files
            if self.backlog.read * 10 >= files:
                maintenance.tidy(self._database)
            self.backlog.read = 0
