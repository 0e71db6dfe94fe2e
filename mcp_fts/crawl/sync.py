"""One spell of indexing: it takes on jobs and changes as they come, and ends when nothing is left."""

import os
import pickle
import time
from collections.abc import Collection, Sequence
from typing import Any

import apsw

from mcp_fts.crawl.changes.apply import Next, Recorder
from mcp_fts.crawl.changes.diff import Diff
from mcp_fts.crawl.changes.moves import Moves
from mcp_fts.crawl.context import Context, Tally, Work
from mcp_fts.crawl.disk import paths, walk
from mcp_fts.crawl.remove import Eraser
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.embed import Embedder
from mcp_fts.crawl.workers.pools import Workers
from mcp_fts.errors import StoreError
from mcp_fts.model.crawl import Job
from mcp_fts.store import erasure, maintenance
from mcp_fts.store.tables import documents, folders, jobs, vectors, words
from mcp_fts.store.tables.documents import Writer
from mcp_fts.text.keys import KEYS_VERSION

_BATCH_SECONDS = 0.8
_BACKLOG_BATCH_SECONDS = 4.0  # each transaction rewrites most of the word tables, so few are cheaper
_TICK_SECONDS = 0.1
_FEW_FILES = 20  # so many changes overtake a long run
_MANY_FILES = 500  # after so many, if they are a good part of the index, merging it pays

_CHANGES, _BACKLOG, _OCR = range(3)  # in the order in which they are read


class Sync:
    def __init__(self, context: Context, workers: Workers, eraser: Eraser, *, live: bool) -> None:
        """A `live` process goes on embedding after its jobs are done. In any other, they wait for that."""
        self.unsettled: set[str] = set()  # files that changed while they were being read
        self._context = context
        self._database = context.database
        self._workers = workers
        self._eraser = eraser
        self._embedder = workers.embedder
        self._awaits_vectors = context.settings.semantic and not live
        self._moves = Moves(context)
        self._recorder = Recorder(context, self._moves)
        self._pending: dict[str, Work] = {}
        self._urgent: set[str] = set()  # of those, the ones that someone may be waiting to see
        self._jobs: set[int] = set()
        self._keying = False
        self._keys_lost = False
        self._announced = False
        self._done = self._total = self._ocr_waiting = self._untidy = 0
        self._began = self._written = time.monotonic()

    def take(self, queued: Sequence[Job]) -> None:
        """Begin those of the jobs that are new to this run, with one scan for all."""
        context = self._context
        if not (new := [job for job in queued if job.id not in self._jobs]):
            return
        with self._database.write() as connection:
            everything = [folder.path for folder in folders.added(connection)]
            for job in new:
                self._jobs.add(job.id)
                tally = context.tallies.setdefault(job.id, Tally(paths.outermost(job.paths or everything)))
                tally.waiting, tally.last_word = 0, None
                for path in tally.scope if job.kind == "force" and not job.started else ():
                    folders.outdate(connection, path)
                jobs.start(connection, job.id)
            if jobs.get(connection, "keys_version") != KEYS_VERSION:
                words.rekey(connection)
                jobs.put(connection, "keys_version", KEYS_VERSION)
        tallies = [context.tallies[job.id] for job in new]
        for work in self._pending.values():
            self._attach(work, tallies)
        self._embedder.retry()
        context.relabel()
        self._scan([path for tally in tallies for path in tally.scope])

    def notice(self, changed: Collection[str]) -> None:
        """Look at paths that the system reported."""
        for path in changed:
            if work := self._pending.get(path):
                work.again = True
        if changed:
            self._scan(list(changed), suspect=changed)

    def step(self) -> bool:
        """Write what has come from the workers. False when nothing is left to do."""
        self._make_keys()
        if not (self._pending or self._keying):
            self._tidy()
            self._announced |= self._embedder.advance()
        self._eraser.erase_if_due(busy=bool(self._pending))
        self._finish_jobs()
        if not (self._is_busy() or self._jobs):
            if self._announced:
                with self._database.write() as connection:
                    jobs.set_progress(connection, None)
            return False
        inbox = self._workers.inbox
        # One transaction for many files, unless they are the last.
        complete = inbox.wait(len(self._pending) - self._ocr_waiting or 1, _TICK_SECONDS)
        due = complete or time.monotonic() - self._written > self._batch_seconds()
        if due and (replies := inbox.take()):
            self._write(replies)
            self._written = time.monotonic()
        return True

    def _batch_seconds(self) -> float:
        """Short while the run is young, so that the index is useful early."""
        if self._urgent or len(self._pending) - self._ocr_waiting < _MANY_FILES:
            return _BATCH_SECONDS
        return min(max(_BATCH_SECONDS, self._written - self._began), _BACKLOG_BATCH_SECONDS)

    def _is_busy(self) -> bool:
        return bool(self._pending) or self._keying or self._embedder.busy

    def _scan(self, scope: Sequence[str], suspect: Collection[str] = ()) -> None:
        found = Diff(self._context, scope, self._pending, suspect).apply(self._recorder, self._moves)
        if not found:
            return
        self._total += len(found)
        urgent = len(found) <= _FEW_FILES
        if urgent:
            self._urgent.update(work.found.path for work in found if not work.ocr)
        if urgent and not all(work.known for work in found):
            self._workers.keys.prepare(
                protocol.MakeKeys([])
            )  # the dictionaries load while the files are read
        overtake = urgent and bool(self._pending) and self._workers.readers.is_full()
        tallies = [self._context.tallies[job] for job in self._jobs]
        for work in sorted(found, key=lambda work: (work.ocr, -work.found.modified_ns)):
            self._attach(work, tallies if not suspect else [])
            self._submit(work, _CHANGES if urgent else _BACKLOG, express=overtake)
        with self._database.write() as connection:
            self._announce(connection)

    def _attach(self, work: Work, tallies: Sequence[Tally]) -> None:
        for tally in tallies:
            if tally.covers(work.found.path):
                work.tallies.append(tally)
                tally.waiting += 1

    def _submit(self, work: Work, rank: int = _CHANGES, *, express: bool = False) -> None:
        self._pending[work.found.path] = work
        self._ocr_waiting += work.ocr
        pool = self._workers.express if express and not work.ocr else self._workers.readers
        task = protocol.Read(
            work.found.on_disk, work.ocr, work.known, self._context.member_keys(work), work.indexed
        )
        pool.submit(work, task, (_OCR if work.ocr else rank, -work.found.modified_ns))

    def _write(self, replies: Sequence[tuple[Work | Embedder | None, bool, bytes]]) -> None:
        again: list[Work] = []
        vanished: list[str] = []
        with self._context.writer() as writer:
            for work, last, pickled in replies:
                reply = pickle.loads(pickled)
                if isinstance(reply, OSError):
                    raise StoreError(f"No process could be started to read files: {reply}.")
                if work is None:
                    self._store_keys(writer, reply)
                elif isinstance(work, Embedder):
                    work.store(writer.connection, reply)
                elif not last:
                    self._recorder.record(writer, work, reply, last=False)
                else:
                    self._ocr_waiting -= work.ocr
                    if self._conclude(writer, work, reply):
                        again.append(work)
                    else:
                        self._release(writer, work)
                        if isinstance(reply, protocol.Reading) and reply.vanished:
                            vanished.append(work.found.path)
            vectors.carry_over(writer.connection, unfinished=self._pending)
            if self._pending or self._keying or not self._embedder.busy:
                self._announce(writer.connection, ocr_next=sum(work.ocr for work in again))
        for work in again:
            self._submit(work)
        if vanished:  # only a scan can tell a deleted file from a lost drive
            self._scan(vanished)

    def _conclude(self, writer: Writer, work: Work, reply: protocol.Reading | protocol.Lost) -> bool:
        """Record a file's last piece. True if it must go to a worker once more."""
        if isinstance(reply, protocol.Lost):
            if reply.retry and not work.retried:
                work.retried = True
                self._recorder.abandon(work.found.path)
                return True
            reply = protocol.Reading(failure=reply.gap, lost=True)
        if reply.vanished:
            self._recorder.abandon(work.found.path)
            return False
        following = self._recorder.record(writer, work, reply, last=True)
        self._untidy += not reply.known
        if following is Next.NOTHING or (following is Next.OCR and _has_changed(work)):
            return False
        work.known, work.ocr, work.retried = frozenset(), following is Next.OCR, False
        self._recorder.delete(writer, self._moves.settle(work.found.path))
        return True

    def _release(self, writer: Writer, work: Work) -> None:
        path = work.found.path
        self._recorder.delete(writer, self._moves.settle(path))
        del self._pending[path]
        self._urgent.discard(path)
        self._done += 1
        self._embedder.look_again()
        for tally in work.tallies:
            tally.waiting -= 1
        if _has_changed(work):
            self.unsettled.add(path)

    def _announce(self, connection: apsw.Connection, ocr_next: int = 0) -> None:
        only_ocr = len(self._pending) == self._ocr_waiting + ocr_next
        phase = "word forms" if not self._pending else "OCR" if only_ocr else "reading"
        jobs.set_progress(connection, phase, self._done, self._total)
        self._announced = True

    def _make_keys(self) -> None:
        if not self._keying:
            with self._database.read() as connection:
                unkeyed = words.unkeyed(connection, words.KEYS_AT_ONCE)
            if unkeyed:
                self._keying = True
                self._workers.keys.submit(None, protocol.MakeKeys(unkeyed))

    def _store_keys(self, writer: Writer, reply: Any) -> None:
        lost = isinstance(reply, protocol.Lost)
        if lost and self._keys_lost:
            raise StoreError(
                "The process that finds the forms of words keeps crashing. Install mcp-fts anew."
            )
        if not lost:
            words.store_keys(writer.connection, reply)
        self._keying, self._keys_lost = False, lost

    def _finish_jobs(self) -> None:
        """A job is done when its files are written and the words that they brought have their keys."""
        for job in sorted(self._jobs):
            tally = self._context.tallies[job]
            if tally.waiting or (self._awaits_vectors and self._is_busy()):
                continue
            with self._database.read() as connection:
                unkeyed = documents.unkeyed_range(connection)
            if unkeyed:
                tally.last_word = tally.last_word or unkeyed[1]
                if unkeyed[0] <= tally.last_word:
                    continue
            if not self._pending:
                self._tidy()
            self._report(job, tally)

    def _report(self, job: int, tally: Tally) -> None:
        report = tally.report
        with self._database.write() as connection:
            files, report.unread, report.skipped, report.kept_out = folders.counts(connection, tally.scope)
            report.unchanged = max(0, files - report.added - report.changed)
            report.offline = [
                folder.path
                for folder in folders.added(connection)
                if folder.offline
                and (tally.covers(folder.path) or any(paths.is_within(p, folder.path) for p in tally.scope))
            ]
            report.notes = self._context.labeller.notes() + self._embedder.notes()
            report.erasure = erasure.pending(connection)
            report.seconds = time.monotonic() - tally.began
            jobs.finish(connection, job, report)
            jobs.put(connection, "error", self._embedder.error)
            if not self._is_busy():
                jobs.set_progress(connection, None)
                self._announced = False
        self._jobs.remove(job)
        del self._context.tallies[job]

    def _tidy(self) -> None:
        if self._untidy >= _MANY_FILES:
            with self._database.read() as connection:
                files = folders.counts(
                    connection, paths.outermost(f.path for f in self._context.folders)
                ).files
            if self._untidy * 10 >= files:
                maintenance.tidy(self._database)
            self._untidy = 0


def _has_changed(work: Work) -> bool:
    try:
        status = os.lstat(work.found.on_disk)
    except OSError:
        return True
    now = status.st_size, walk.modified(status), walk.signature(status, status.st_ino)
    return work.again or now != (work.found.size, work.found.modified_ns, work.found.signature)
