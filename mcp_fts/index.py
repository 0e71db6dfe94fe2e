"""`Index`: one index file, as a Python program or an operation uses it."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import apsw

from mcp_fts.catalog.fields import custom_fields
from mcp_fts.config import CurrentSettings, Settings, default_home
from mcp_fts.errors import ConfigError, InUse, InvalidRequest, NotFound, StoreError
from mcp_fts.model.catalog import BackupInfo, Excerpt, Restored, Statistics
from mcp_fts.model.crawl import Progress, Report, Requester
from mcp_fts.model.documents import Reason
from mcp_fts.model.research_options import is_enabled
from mcp_fts.model.search import FacetCount, SearchRequest, SearchResult
from mcp_fts.search.unfinished import unfinished
from mcp_fts.store import backfill, history, maintenance
from mcp_fts.store.backup import backups
from mcp_fts.store.database import Database
from mcp_fts.store.file import relocation
from mcp_fts.store.file.connection import make_folder
from mcp_fts.store.file.upkeep import Upkeep
from mcp_fts.store.tables import folders, jobs, versions

if TYPE_CHECKING:
    from mcp_fts.crawl.crawler import Crawler

log = logging.getLogger(__name__)


class Index:
    """One index file, safe to share between threads.

        with Index() as index:
            index.add(Path("examples"))
            index.wait(index.sync())
            result = index.search(SearchRequest("Vertrag"))

    Changes are jobs: their methods return an id for `wait`, and whichever process holds the index's lock runs
    them. Searching and indexing each import their modules on first use, so that a command starts quickly.
    """

    def __init__(self, path: Path | None = None, settings: Settings | None = None) -> None:
        self.home = settings.home if settings else default_home()
        if sys.platform == "win32" and self.home == default_home():
            self.home, has_moved = relocation.out_of_appdata(self.home, os.environ)
            settings = None if has_moved else settings
        self.path = path.expanduser().absolute() if path else self.home / "index.db"
        self.is_default = self.path == self.home / "index.db"
        self._settings = CurrentSettings(self.home, settings)
        self._lock = threading.RLock()
        self._claim = versions.Claim(self.path)
        self._database: Database | None = None
        self._crawler: Crawler | None = None
        self.upkeep = Upkeep()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        """As config.toml has them now."""
        return self._settings()

    def open(self) -> Database:
        """Open the file, and create or upgrade it if need be. Every method does this; it may be repeated."""
        with self._lock:
            self._database = self._database or Database(
                self.path, backup_folder=self.settings.backup_folder, complete=backfill.finish
            )
            if not self._database.read_only:
                with suppress(ConfigError):  # what needs no setting goes on while config.toml is faulty
                    self._claim.follow(self.settings)
            return self._database

    def crawler(self) -> "Crawler":
        from mcp_fts.crawl.crawler import Crawler

        self.upkeep.refuse_writing()
        with self._lock:
            self._crawler = self._crawler or Crawler(self.open(), lambda: self.settings)
            return self._crawler

    def close(self) -> None:
        with self._lock:
            if self._crawler:
                self._crawler.stop()
            if self._database:
                self._database.close()
            self._claim.release()
            self._crawler = self._database = None

    # ---- Asking ----

    def read(self) -> AbstractContextManager[apsw.Connection]:
        """A snapshot of the index."""
        return self.open().read()

    def search(self, request: SearchRequest) -> SearchResult:
        from mcp_fts.search.searcher import search

        began = time.perf_counter()
        with self.read() as connection:
            result = search(connection, request, self.settings).result
            lacking = unfinished(connection)
        if self.keeps_history():
            history.add_search(self.path, request, result.total, time.perf_counter() - began)
        return replace(result, notes=[*lacking, *result.notes])

    def excerpt(self, *, path: str | None = None, limit: int, **where: Any) -> Excerpt:
        """Up to `limit` characters of a document. `catalog.excerpt.excerpt` names the ways to say which."""
        from mcp_fts.catalog import excerpt

        by_path = where.get("chunk_id") is None and not where.get("member")
        with self.explaining(path if path and by_path else ""), self.read() as connection:
            found = excerpt.excerpt(connection, path=path, limit=limit, **where)
            if found.document and any(piece.quoted for piece in found.pieces):
                from mcp_fts.catalog.threads import OwnWords

                own_words = OwnWords(connection, found.document)
                found = replace(found, pieces=tuple(map(own_words.checked, found.pieces)))
        if found.document and self.keeps_history():
            history.add_opened(self.path, found.path, found.document.member)
        if any(gap.reason == Reason.NEEDS_OCR for gap in found.gaps) and self.ask_for(found.path):
            found = replace(found, notes=(*found.notes, "OCR now reads this file first. Ask again shortly."))
        return found

    def ask_for(self, path: str) -> bool:
        """Move a file to the front if it waits for OCR that is under way, and return whether it does."""
        from mcp_fts.crawl.asking import ask_for

        with self.read() as connection:
            file = folders.files_at(connection, [path]).get(path)
        return bool(file and file.ocr == "") and self.progress().pages_left > 0 and ask_for(self.open(), path)

    @contextmanager
    def explaining(self, path: str) -> Iterator[None]:
        """Add to a `NotFound` why this path is not in the index, if it is an absolute one."""
        try:
            yield
        except NotFound as error:
            if not os.path.isabs(os.path.expanduser(path)):
                raise
            raise NotFound("\n".join([str(error), *self.explain(path)])) from None

    def explain(self, path: str) -> list[str]:
        """Why a path is not in the index: a sentence or two for each file that it may stand for."""
        from mcp_fts.crawl.explain import explain

        return explain(self.open(), self.settings, path)

    def custom_fields(self) -> tuple[str, ...]:
        """Return the names of the user's facets, and of the properties that documents state."""
        with self.read() as connection:
            return custom_fields(connection, self.settings)

    def suggest(self, prefix: str, field: str = "content", limit: int = 10) -> list[FacetCount]:
        from mcp_fts.search.suggest import suggest

        with self.read() as connection:
            return suggest(connection, prefix, field, limit, custom_fields(connection, self.settings))

    def statistics(self, limit: int | None = None) -> Statistics:
        """`limit` bounds the lists of unread and stale files."""
        from mcp_fts.catalog.statistics import statistics

        with self.read() as connection:
            return statistics(connection, limit=limit)

    def progress(self) -> Progress:
        if self._crawler:  # it also knows of an error that a full disk kept out of the file
            return replace(self._crawler.progress(), upkeep=self.upkeep.status)
        with self.read() as connection:
            return replace(jobs.progress(connection), upkeep=self.upkeep.status)

    def folders(self) -> list[Path]:
        with self.read() as connection:
            return [Path(folder.path) for folder in folders.added(connection)]

    def keeps_history(self) -> bool:
        return is_enabled("search_history", self.settings.tools) and not self.open().read_only

    # ---- Keeping it equal to the folders ----

    def add(self, folder: Path, collection: str | None = None, requester: Requester = "user") -> None:
        self.crawler().add(folder, collection, requester)

    def sync(self, paths: Sequence[Path] = (), *, force: bool = False, collection: str | None = None) -> int:
        return self.crawler().sync(paths, force=force, collection=collection)

    def remove(self, path: Path | None = None, *, collection: str | None = None) -> int:
        return self.crawler().remove(path, collection=collection)

    def wait(
        self, job: int, *, timeout: float | None = None, on_progress: Callable[[Progress], None] | None = None
    ) -> Report | None:
        """The job's report, or None if it is still running after `timeout` seconds."""
        return (self._crawler or self.crawler()).wait(job, timeout=timeout, on_progress=on_progress)

    def keep_current(self, new_folders: Sequence[Path] = ()) -> None:
        """Add these folders, unless they were removed. Then sync and watch all folders in the background."""
        if self.open().read_only:
            return
        from mcp_fts.crawl.disk import drives

        def add(folder: Path) -> None:
            drives.answers(str(folder), None)  # it may hang, so the index must not be locked yet
            try:
                self.add(folder, requester="list")
            except (InvalidRequest, NotFound, OSError) as error:
                log.warning("%s", error)

        for folder in map(Path.expanduser, new_folders):
            if drives.answers(str(folder), drives.START_SECONDS):
                add(folder)
            else:
                threading.Thread(target=add, args=(folder,), daemon=True).start()
        self.crawler().start()

    # ---- The file ----

    def backup(self, target: Path | None = None) -> BackupInfo:
        """Without a target, into the backup folder and named for the time."""
        if target is None:
            make_folder(target := self.settings.backup_folder)
        return backups.create(self.open(), target, self.record_beside())

    def restore(self, source: Path, requester: Requester = "user", *, preview: bool = False) -> Restored:
        """Replace the index, even a damaged one, with a backup; or only say what that would do."""
        from mcp_fts.crawl import restore

        with ExitStack() as stack:
            present = None
            try:
                if self.open().read_only:
                    raise InvalidRequest(f"{self.path} is a backup, which is only ever read.")
                stack.enter_context(nullcontext() if preview else self.crawler().exclusive())
                with self.read() as connection:
                    present = restore.Present.read(connection)
            except InUse:
                raise
            except StoreError:
                pass  # no job can be running in an index that does not open
            expected = restore.preview(source, present, requester)
            if preview:
                return expected
            prepare = partial(
                restore.prepare,
                settings=self.settings,
                present=present or restore.Present(),
                requester=requester,
            )
            outcome = backups.restore(self.path, source, self.settings.backup_folder, prepare=prepare)
        return replace(outcome, revived=expected.revived, withheld=expected.withheld)

    def optimize(self) -> tuple[int, int]:
        """Merge and compact. Returns the bytes on disk before and after."""
        with nullcontext() if self.open().read_only else self.crawler().exclusive():  # a backup refuses
            return maintenance.optimize(self.open())

    def check(self) -> list[str]:
        """The index's faults, if it has any."""
        return maintenance.check(self.open())

    def record_beside(self) -> Path:
        """The index beside which backups and exports are recorded. Nothing is written beside a backup."""
        return self.home / "index.db" if self.open().read_only else self.path
