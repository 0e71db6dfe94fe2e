"""The crawler's interface. Any process may call any method; the holder of a lock does the work."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcp_fts import cancel
from mcp_fts.config import Settings
from mcp_fts.crawl import targets
from mcp_fts.crawl.disk import paths as stored_paths
from mcp_fts.errors import InvalidRequest, StoreError
from mcp_fts.files import real_path
from mcp_fts.model.crawl import JobKind, Progress, Report, Requester
from mcp_fts.store.database import Database
from mcp_fts.store.file import locks
from mcp_fts.store.tables import folders, jobs
from mcp_fts.text.normalise import one_line

if TYPE_CHECKING:
    from mcp_fts.crawl.scheduler import Scheduler

_POLL_SECONDS = 0.1


class Crawler:
    def __init__(self, database: Database, settings: Callable[[], Settings]) -> None:
        """`settings` gives the current ones."""
        self._database = database
        self._settings = settings
        self._scheduler: Scheduler | None = None
        self._creating = threading.Lock()

    def folders(self) -> list[Path]:
        with self._database.read() as connection:
            return [Path(folder.path) for folder in folders.added(connection)]

    def add(self, folder: Path, collection: str | None = None, requester: Requester = "user") -> None:
        from mcp_fts.crawl.add import add

        collection = one_line(collection or "") or None
        add(self._database, self._settings(), stored_paths.resolved(folder), collection, requester)
        self._nudge()

    def sync(self, paths: Sequence[Path] = (), *, force: bool = False, collection: str | None = None) -> int:
        """Queue a job for these paths or this collection, or else for all. `force` reads every file again."""
        with self._database.read() as connection:
            scope = [targets.known_path(connection, path) for path in paths]
            if collection:
                scope = targets.collection(connection, collection, within=scope)
        return self.queue("force" if force else "sync", scope)

    def select(self, path: Path | None, collection: str | None, requester: Requester = "user") -> list[str]:
        """The stored paths that a removal of this path or collection is about."""
        from mcp_fts.crawl.disk.rules import Rules

        if not (path or collection):
            raise InvalidRequest("Name a path or a collection to remove.")
        with self._database.read() as connection:
            rules = Rules(self._settings(), self._database.path, folders.added(connection), {})
            scope = [targets.to_remove(connection, path, requester, rules.is_excluded)] if path else []
            return targets.collection(connection, collection, within=scope) if collection else scope

    def remove(self, path: Path | None = None, *, collection: str | None = None) -> int:
        """Queue the removal of an added folder, or of a path or collection below one. It then stays out."""
        return self.queue("remove", self.select(path, collection, "user"))

    def purge(self, requester: Requester = "user") -> int:
        return self.queue("purge", (), requester)

    def move(self, old: str, new: Path) -> int:
        """Queue the re-pointing of a folder. `old` is text, since it may be another system's path."""
        with self._database.read() as connection:
            scope = targets.move(connection, old, new)
        return self.queue("move", scope)

    def wait(
        self, job: int, *, timeout: float | None = None, on_progress: Callable[[Progress], None] | None = None
    ) -> Report | None:
        """Run the queued jobs or follow the process that does. After a timeout, None, and they go on."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        scheduler = self._ensure_scheduler()
        scheduler.want(job)
        shown = None
        try:
            while True:
                with self._database.read() as connection:
                    report = jobs.report(connection, job)
                if report:
                    break
                cancel.check()
                if scheduler.error:
                    raise scheduler.error
                if on_progress and (progress := self.progress()) != shown:
                    on_progress(shown := progress)
                if time.monotonic() >= deadline:
                    return None
                scheduler.follow(min(_POLL_SECONDS, deadline - time.monotonic()))
            scheduler.done_with(job, None if timeout is None else max(0, deadline - time.monotonic()))
        except KeyboardInterrupt:
            self.stop()
            raise
        if report.error:
            raise StoreError(report.error)
        return report

    def start(self) -> None:
        """Keep the index current in the background, whenever no other process does."""
        if not self._database.read_only:
            self._ensure_scheduler().go_live()

    def stop(self) -> None:
        """End all work in this process. What is left of it stays queued."""
        if self._scheduler:
            self._scheduler.stop()

    def pause(self) -> None:
        with self._database.write() as connection:
            jobs.put(connection, "paused", 1)

    def resume(self) -> None:
        with self._database.write() as connection:
            jobs.put(connection, "paused", None)
        self._nudge()

    def progress(self) -> Progress:
        with self._database.read() as connection:
            progress = jobs.progress(connection)
        error = self._scheduler and self._scheduler.error  # a full disk keeps it from being stored
        return replace(progress, error=str(error)) if error else progress

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """No job runs meanwhile, in any process. Whoever takes the lock next starts afresh, with a scan."""
        index = real_path(self._database.path)
        with locks.lock(index + locks.YIELD), locks.lock(index + locks.WRITER):
            yield

    def queue(self, kind: JobKind, scope: Sequence[str] = (), requester: Requester = "user") -> int:
        with self._database.write() as connection:
            job = jobs.queue(connection, kind, scope, requester=requester)
        self._nudge()
        return job

    def _nudge(self) -> None:
        if self._scheduler:
            self._scheduler.nudge()

    def _ensure_scheduler(self) -> "Scheduler":
        from mcp_fts.crawl.scheduler import Scheduler  # a search needs none of what this brings along

        with self._creating:
            self._scheduler = self._scheduler or Scheduler(self._database, self._settings)
        return self._scheduler
