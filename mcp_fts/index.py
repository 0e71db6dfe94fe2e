"""`Index`: all that a front end can ask of one index file."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import apsw

from mcp_fts.catalog import excerpt, statistics
from mcp_fts.config import CurrentSettings, Settings, load_settings
from mcp_fts.errors import ConfigError, FtsError, InvalidRequest, NotFound, StoreError
from mcp_fts.model.catalog import (
    BackupInfo,
    Copies,
    Excerpt,
    Forgotten,
    Restored,
    Sources,
    Statistics,
    Tree,
    Unread,
)
from mcp_fts.model.crawl import Progress, Report, Requester
from mcp_fts.model.research_options import is_enabled
from mcp_fts.model.search import FacetCount, SearchRequest, SearchResult
from mcp_fts.search.unfinished import unfinished
from mcp_fts.store import history, maintenance
from mcp_fts.store.backup import backups, copies
from mcp_fts.store.connection import make_folder
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs, versions
from mcp_fts.store.tables.folders import added

if TYPE_CHECKING:
    from mcp_fts.crawl import Crawler
    from mcp_fts.crawl.restore import Present
    from mcp_fts.research import Research

Wait = Callable[[int], Report | None]  # for a job

log = logging.getLogger(__name__)


class Index:
    """One index file, safe to share between threads.

        with Index() as index:
            index.add(Path("examples"))
            index.wait(index.sync())
            result = index.search(SearchRequest("Vertrag"))

    The file is opened, and created if need be, by the first call that needs it. If that fails, the next call
    tries again. Changes are jobs: their methods return an id for `wait`, and whichever process holds the
    index's lock runs them.
    """

    def __init__(self, path: Path | None = None, settings: Settings | None = None) -> None:
        settings = settings or load_settings()
        self._settings = CurrentSettings(settings)
        usual = self._usual = settings.home / "index.db"
        self.path = path.expanduser().absolute() if path else usual
        self.is_default = self.path == usual
        self._lock = threading.RLock()
        self._claim = versions.Claim(self.path)
        self._opened: Database | None = None
        self._made: Crawler | None = None
        self._to_keep_current: Sequence[Path] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._made:
                self._made.stop()
            if self._opened:
                self._opened.close()
            self._claim.release()
            self._made = self._opened = self._to_keep_current = None

    @property
    def settings(self) -> Settings:
        """Read again when config.toml changes, as the crawler does, so that a new facet can be searched."""
        return self._settings()

    # ---- Asking ----

    def search(self, request: SearchRequest) -> SearchResult:
        from mcp_fts.search import searcher  # indexing starts sooner without it and NumPy

        began = time.perf_counter()
        with self._read() as connection:
            result = searcher.search(connection, request, self.settings)
            progress = jobs.progress(connection)
        if self._keeps_history:
            history.add_search(self.path, request, result.total, time.perf_counter() - began)
        return replace(result, notes=[*unfinished(progress), *result.notes])

    def excerpt(self, *, path: str | None = None, limit: int, **where: Any) -> Excerpt:
        """Up to `limit` characters of a document. `search.retrieve.excerpt` names the ways to say which."""
        try:
            with self._read() as connection:
                found = excerpt.excerpt(connection, path=path, limit=limit, **where)
        except NotFound as error:
            asked = Path(os.path.expanduser(path or ""))
            if where.get("chunk_id") is not None or where.get("member") or not asked.is_absolute():
                raise
            raise NotFound(f"{error}\n{self.explain(asked)}") from None
        if found.document and self._keeps_history:
            history.add_opened(self.path, found.path, found.document.member)
        return found

    def explain(self, path: Path) -> str:
        """Why a path is not in the index."""
        return self._crawler.explain(Path(str(path).replace("\0", " ")))

    @property
    def research(self) -> "Research":
        """What is built on search: explaining and comparing it, similar and duplicate documents, memory."""
        from mcp_fts.research import Research  # a search starts sooner without it

        return Research(self._database, self.settings, self.explain, self._listed_by)

    def suggest(self, prefix: str, field: str = "content", limit: int = 10) -> list[FacetCount]:
        from mcp_fts.search import suggest

        with self._read() as connection:
            return suggest.suggest(connection, prefix, field, limit, self.custom_facets)

    def statistics(self, limit: int | None = None) -> Statistics:
        """`limit` bounds the lists of unread and stale files."""
        with self._read() as connection:
            return statistics.statistics(connection, limit=limit)

    def sources(self, limit: int | None = None, unread_limit: int = 10) -> Sources:
        """`limit` keeps only the largest collections."""
        with self._read() as connection:
            return statistics.sources(connection, limit=limit, unread_limit=unread_limit)

    def tree(self, collection: str, path: str | None = None, limit: int = 200) -> Tree:
        with self._read() as connection:
            return statistics.tree(connection, collection, path=path, limit=limit)

    def unread(
        self, collection: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Unread]:
        with self._read() as connection:
            name = statistics.find_collection(connection, collection)[0].name if collection else None
            return statistics.unread(connection, collection=name, offset=offset, limit=limit)

    def progress(self) -> Progress:
        if self._made:  # it also knows of an error that a full disk kept out of the file
            return self._made.progress()
        with self._read() as connection:
            return jobs.progress(connection)

    def folders(self) -> list[Path]:
        with self._read() as connection:
            return [Path(folder.path) for folder in added(connection)]

    @property
    def custom_facets(self) -> list[str]:
        return [rule.name for rule in self.settings.facets]

    # ---- Keeping it equal to the folders ----

    def add(self, folder: Path, collection: str | None = None, requester: Requester = "user") -> None:
        self._crawler.add(folder, collection, requester)

    def sync(self, paths: Sequence[Path] = (), *, force: bool = False, collection: str | None = None) -> int:
        return self._crawler.sync(paths, force=force, collection=collection)

    def remove(
        self,
        path: Path | None = None,
        *,
        collection: str | None = None,
        requester: Requester = "user",
        wait: Wait | None = None,
    ) -> Forgotten:
        """Erase a path or collection, and name the files that still have its text."""
        paths = self._crawler.select(path, collection, requester)
        return self._forget(
            paths, lambda: self._crawler.remove(path, collection=collection, requester=requester), wait
        )

    def purge(self, *, requester: Requester = "user", wait: Wait | None = None) -> Forgotten:
        return self._forget((), lambda: self._crawler.purge(requester), wait)

    def copies(self) -> Copies:
        """The backups and exports that have any text."""
        return copies.find(self._listed_by, self.settings, [])

    def _forget(self, paths: Sequence[str], queue: Callable[[], int], wait: Wait | None) -> Forgotten:
        with self._read() as connection:
            files = backups.held_files(connection)
        report = (wait or self.wait)(queue())
        return Forgotten(tuple(paths), report, copies.find(self._listed_by, self.settings, files, paths))

    def move(self, old: str, new: Path) -> int:
        return self._crawler.move(old, new)

    def wait(
        self, job: int, *, timeout: float | None = None, on_progress: Callable[[Progress], None] | None = None
    ) -> Report | None:
        """The job's report, or None if it is still running after `timeout` seconds."""
        return self._crawler.wait(job, timeout=timeout, on_progress=on_progress)

    def pause(self) -> None:
        self._crawler.pause()

    def resume(self) -> None:
        self._crawler.resume()

    def keep_current(self, folders: Sequence[Path] = ()) -> None:
        """Once the file is open, add these folders, and sync and watch all folders in the background."""
        self._to_keep_current = folders

    def warm_up(self) -> None:
        """Open the file and load the dictionaries, as the first search would otherwise have to."""
        from mcp_fts.search import searcher

        self.folders()
        searcher.warm_up(self.settings)

    # ---- Upkeep ----

    def backup(self, target: Path | None = None) -> BackupInfo:
        """Without a target, into the backup folder and named for the time."""
        if target is None:
            make_folder(target := self.settings.backup_folder)
        return backups.create(self._database, target, self._listed_by)

    def backups(self) -> list[BackupInfo]:
        return backups.listing(self.settings.backup_folder)

    def preview_restore(self, source: Path, requester: Requester = "user") -> Restored:
        from mcp_fts.crawl.restore import Present

        info, present = backups.describe(source), self._present()
        known = present or Present()
        folders = [each for each in info.folders if not known.is_withheld(known.removal_of(each), requester)]
        revived, withheld = known.removed_since(backups.files_of(source), requester)
        return replace(
            backups.compare(info, folders, known.folders),
            revived=revived if present else None,
            withheld=withheld,
        )

    def restore(self, source: Path, requester: Requester = "user") -> Restored:
        """Replace the index, even a damaged one, with a backup. The replaced one is kept."""
        from mcp_fts.crawl.restore import Present, prepare

        with ExitStack() as stack:
            with suppress(StoreError):  # no job can be running in an index that does not open
                if self._database.read_only:
                    raise InvalidRequest(f"{self.path} is a backup, which is only ever read.")
                stack.enter_context(self._crawler.exclusive())
            expected = self.preview_restore(source, requester)
            carry_over = partial(
                prepare, settings=self.settings, present=self._present() or Present(), requester=requester
            )
            restored = backups.restore(self.path, source, self.settings.backup_folder, prepare=carry_over)
        return replace(restored, revived=expected.revived, withheld=expected.withheld)

    def _present(self) -> "Present | None":
        from mcp_fts.crawl.restore import Present

        with (
            suppress(StoreError),
            self._read() as connection,
        ):  # a damaged index is the usual reason to restore
            return Present.read(connection)
        return None

    def optimize(self) -> tuple[int, int]:
        """Merge and compact. Returns the bytes on disk before and after."""
        with nullcontext() if self._database.read_only else self._crawler.exclusive():  # a backup refuses
            return maintenance.optimize(self._database)

    def check(self) -> list[str]:
        """The index's faults, if it has any."""
        return maintenance.check(self._database)

    # ---- Opening ----

    def _read(self) -> AbstractContextManager[apsw.Connection]:
        return self._database.read()

    @property
    def _listed_by(self) -> Path:
        """The index beside which backups and exports are listed. Nothing is written beside a backup."""
        return self._usual if self._database.read_only else self.path

    @property
    def _keeps_history(self) -> bool:
        return is_enabled("search_history", self.settings.tools) and not self._database.read_only

    @property
    def _database(self) -> Database:
        with self._lock:
            if self._opened is None:
                self._opened = Database(self.path, backup_folder=self.settings.backup_folder)
            if not self._opened.read_only:
                with suppress(ConfigError):  # what needs no setting goes on while config.toml is faulty
                    self._claim.follow(self.settings)
            if self._to_keep_current is not None and not self._opened.read_only:
                # Still under the lock, so that no search sees the index before its folders are added.
                folders, self._to_keep_current = self._to_keep_current, None
                for folder in folders:
                    try:
                        self.add(folder, requester="list")
                    except FtsError as error:
                        log.warning("%s", error)
                self._crawler.start()
            return self._opened

    @property
    def _crawler(self) -> "Crawler":
        from mcp_fts.crawl import Crawler  # a search starts sooner without it

        with self._lock:
            database = self._database
            self._made = self._made or Crawler(database, lambda: self.settings)
            return self._made
