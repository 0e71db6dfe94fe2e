"""The thread that takes the writer's lock when it is free, and then runs the jobs of all processes."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress

from mcp_fts import memory
from mcp_fts.config import Settings
from mcp_fts.crawl import remove
from mcp_fts.crawl.context import Context, Interrupted, OpenJob
from mcp_fts.crawl.disk.watch import Changes, Watcher
from mcp_fts.crawl.erase import Eraser
from mcp_fts.crawl.sync import Sync
from mcp_fts.crawl.workers.pools import Workers
from mcp_fts.errors import ConfigError, FtsError, StoreError, message
from mcp_fts.files import real_path
from mcp_fts.model.crawl import Job
from mcp_fts.store.database import Database
from mcp_fts.store.file import locks
from mcp_fts.store.tables import folders, jobs

_POLL_SECONDS = 0.25
_CHECKPOINT_SECONDS = 0.1
_RETRY_SECONDS = 10
_FAULT_SCAN_SECONDS = 3  # between the scans of folders that cannot be watched,
_FAULT_SCAN_FILES = 1000  # or a second for so many files, which is some 3% of a core
_WATCH_SECONDS = 3  # that a scan waits for a new watch; a later one has the folders scanned again
_STOP_SECONDS = 10  # the thread may be stuck in a share that has gone; a kill would do no harm either

_log = logging.getLogger(__name__)


class Scheduler:
    """Live, it also watches and scans. Otherwise it ends when no job that this process wants is left."""

    def __init__(self, database: Database, settings: Callable[[], Settings]) -> None:
        self.error: FtsError | None = None
        self._database = database
        self._index = real_path(database.path)
        self._current_settings = settings
        self._settings: Settings  # as they were when the work in hand began
        self._eraser = Eraser(database)
        self._live = False
        self._wanted: set[int] = set()
        self._stopping = False
        self._thread: threading.Thread | None = None
        self._guard = threading.RLock()  # of the four above
        self._wake = threading.Event()
        self._progressed = threading.Event()
        self._open_jobs: dict[int, OpenJob] = {}  # kept here, so that an interrupted job goes on counting
        self._changes = Changes()
        self._watcher: Watcher | None = None
        self._next_scan = self._next_poll = self._checked = 0.0

    def go_live(self) -> None:
        with self._guard:
            self._live = True
            self._ensure_thread()

    def want(self, job: int) -> None:
        with self._guard:
            self.error = None
            self._wanted.add(job)
            self._ensure_thread()

    def follow(self, seconds: float) -> None:
        """Wait until there may be news."""
        self._progressed.wait(seconds)
        self._progressed.clear()

    def done_with(self, job: int, seconds: float | None) -> None:
        """If nothing else is wanted, wait for the thread to finish what it has begun."""
        with self._guard:
            self._wanted.discard(job)
            thread = None if self._live or self._wanted else self._thread
        self.nudge()
        if thread:
            thread.join(seconds)

    def nudge(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        with self._guard:
            self._live, self._stopping, thread = False, True, self._thread
            if self._wanted:
                self.error = StoreError("Indexing was stopped. The next run goes on from here.")
            self._wanted.clear()
        self.nudge()
        if thread:
            thread.join(_STOP_SECONDS)

    def _ensure_thread(self) -> None:
        self._stopping = False
        self.nudge()
        if not self._thread:
            self._thread = threading.Thread(target=self._main, name="mcp-fts crawler", daemon=True)
            self._thread.start()

    def _main(self) -> None:
        lock = locks.lock(self._index + locks.WRITER)
        while True:
            with self._guard:
                if not self._is_needed():
                    self._thread = None
                    return
            pause: float = _POLL_SECONDS
            try:
                if not self._must_leave() and locks.try_acquire(lock):
                    self._hold()
                else:
                    self._queue()
            except Exception as error:
                self._fail(error)
                pause = 1 if isinstance(error, ConfigError) else _RETRY_SECONDS
            finally:
                lock.release()  # after an error too: another process may fare better
                self._progressed.set()
            if self._is_needed():
                self._sleep(pause)

    def _hold(self) -> None:
        """Returns when the lock should be given up."""
        try:
            while self._is_needed() and not self._must_leave():
                # A file that is not valid stops indexing: it may have been meant to keep something out.
                self._settings = self._current_settings()
                self._next_scan = 0  # changes may have been missed, or dropped with an interrupted sync
                with closing(Workers(self._database, self._settings)) as workers, suppress(Interrupted):
                    self._serve(workers)
        finally:
            if self._watcher:
                self._watcher.close()
                self._watcher = None
                with suppress(FtsError), self._database.write() as connection:
                    jobs.put(connection, "watch_fault", None)

    def _serve(self, workers: Workers) -> None:
        while True:
            self._yield_to_others()
            paused, queued = self._queue()
            if not self._is_needed():
                return
            if urgent := [job for job in queued if job.kind in remove.URGENT]:
                remove.run(
                    Context(self._database, self._settings, self._yield_to_others), urgent[0], self._eraser
                )
                self.error = None
                self._next_scan = 0
                self._progressed.set()
                continue
            self._keep_watch(paused)
            if not paused and (queued or self._changes):
                with memory.given_back() if self._live else nullcontext():
                    self._sync(workers)
            if paused or not queued:
                self._eraser.erase_if_due()
                self._sleep(_CHECKPOINT_SECONDS if self._changes and not paused else _POLL_SECONDS)

    def _sync(self, workers: Workers) -> None:
        context = Context(self._database, self._settings, self._checkpoint, self._open_jobs)
        sync = Sync(context, workers, self._eraser, live=self._live)
        busy = True
        while busy:
            queued = self._yield_to_all()
            self._keep_watch(paused=False)
            sync.take(queued, self._changes.discard)
            sync.notice(self._changes.settled())
            busy = sync.step()
            if self._live:
                self._changes.add(sync.backlog.unsettled)
            sync.backlog.unsettled.clear()
            self._progressed.set()
        self.error = None

    def _keep_watch(self, paused: bool) -> None:
        if not self._live:
            return
        with self._database.read() as connection:
            added = [folder.path for folder in folders.added(connection)]
            mounts = sorted(folders.mounts(connection).keys() - added)
            recorded = jobs.get(connection, "watch_fault")
        if not self._watcher or (self._watcher.folders, self._watcher.mounts) != (added, mounts):
            if self._watcher:
                self._watcher.close()
            self._watcher = Watcher(added, mounts, self._index, self._changes)
            self._watcher.begun.wait(_WATCH_SECONDS)
        self._make_up_for(self._watcher, recorded)
        if not paused and time.time() >= self._next_scan:  # this clock goes on while a laptop sleeps
            self._next_scan = time.time() + 60 * self._settings.rescan_minutes
            if added:
                with self._database.write() as connection:
                    jobs.queue(connection, "sync")
                self.nudge()

    def _make_up_for(self, watcher: Watcher, recorded: str | None) -> None:
        """While the watch is incomplete, the status says so, and the folders are scanned often."""
        fault = (
            watcher.fault
            and f"{watcher.fault} Changes are found by frequent scans instead, and may show late."
        )
        if fault != recorded:
            with self._database.write() as connection:
                jobs.put(connection, "watch_fault", fault)
        if fault and time.monotonic() >= self._next_poll:
            with self._database.read() as connection:
                files = folders.counts(connection, watcher.folders).files
            self._next_poll = time.monotonic() + max(_FAULT_SCAN_SECONDS, files / _FAULT_SCAN_FILES)
            self._changes.add_folders(watcher.folders)

    def _queue(self) -> tuple[bool, list[Job]]:
        """Whether indexing is paused, and the jobs to do."""
        with self._guard:
            wanted = set(self._wanted)
        with self._database.read() as connection:
            paused, queued = bool(jobs.get(connection, "paused")), jobs.to_do(connection)
        with self._guard:
            self._wanted -= wanted - {job.id for job in queued}
        return paused, queued

    def _checkpoint(self) -> None:
        if time.monotonic() - self._checked > _CHECKPOINT_SECONDS:
            self._yield_to_all()

    def _yield_to_all(self) -> list[Job]:
        """Interrupt a sync for whatever goes before it. Otherwise returns the jobs to do."""
        self._checked = time.monotonic()
        self._yield_to_others()
        paused, queued = self._queue()
        if paused or any(job.kind in remove.URGENT for job in queued):
            raise Interrupted
        return queued

    def _yield_to_others(self) -> None:
        if self._must_leave() or self._current_settings() != self._settings:
            raise Interrupted

    def _is_needed(self) -> bool:
        return self._live or bool(self._wanted)

    def _must_leave(self) -> bool:
        return self._stopping or locks.is_held(self._index + locks.YIELD)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, OSError):  # a lock file, on a full or read-only disk
            error = StoreError(message(error))
        elif not isinstance(error, FtsError):
            _log.error("Indexing failed", exc_info=error)
            error = StoreError(f"Indexing failed: {error}")
        with suppress(FtsError), self._database.write() as connection:  # on a full disk, only we know
            jobs.put(connection, "error", str(error))
        with self._guard:
            self._wanted.clear()
            self.error = error

    def _sleep(self, seconds: float) -> None:
        self._wake.wait(seconds)
        self._wake.clear()
