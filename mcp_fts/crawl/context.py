"""What the parts of one sync share."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from mcp_fts import extract
from mcp_fts.config import Settings
from mcp_fts.crawl.disk import paths
from mcp_fts.crawl.disk.rules import Rules
from mcp_fts.crawl.disk.walk import Found, Take, Walk
from mcp_fts.crawl.labels import Labeller
from mcp_fts.model.crawl import Folder, Recognised, Report, StoredFile
from mcp_fts.store import pictures
from mcp_fts.store.database import Database
from mcp_fts.store.tables import documents, folders
from mcp_fts.store.tables.documents import Placement, Writer
from mcp_fts.text.normalise import TEXT_VERSION

_FIRST_RELEASE = "0.1.0"  # in place of an engine: what that release read by OCR is kept


class Interrupted(Exception):
    """The sync must give way. What it committed stays, and the next one goes on from there."""


@dataclass
class OpenJob:
    """A sync job that has begun, with its report so far."""

    scope: list[str]
    report: Report = field(default_factory=Report)
    began: float = field(default_factory=time.monotonic)
    waiting: int = 0  # files
    last_word: int | None = None  # once no file waits: the last word that must be keyed

    def covers(self, path: str) -> bool:
        return any(paths.is_within(path, top) for top in self.scope)


@dataclass
class Work:
    """A file that waits for a worker, or for the writer."""

    found: Found
    ocr: bool = False  # it is read only for the text of its pictures
    known: frozenset[str] = frozenset()
    indexed: bool = False  # the index has some of it
    recognised_hash: str | None = None  # with this content, the OCR text that the index has still holds
    counted: bool = False  # as added or changed
    retried: bool = False
    asked: int = 0  # the number of the last job that named this very file
    seconds: float = 0  # that its last reading took
    is_last: bool = False  # OCR has done what it can, and this reading is the last
    again: bool = False  # it changed while it waited
    jobs: list[OpenJob] = field(default_factory=list)


class Context:
    """`checkpoint` raises `Interrupted` when the sync must give way; long work calls it often."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        checkpoint: Callable[[], None],
        jobs: dict[int, OpenJob] | None = None,
    ) -> None:
        self.database = database
        self.settings = settings
        self.checkpoint = checkpoint
        self.labeller = Labeller(settings)
        self.folders: list[Folder] = []
        self.jobs = {} if jobs is None else jobs  # by job
        self._rules: Rules | None = None  # of the last walk
        self._analysis = f"{TEXT_VERSION}/{settings.chunk_size} "
        self._limits = (
            f" {settings.max_file_mb}/{settings.max_text_mb}/{settings.max_unpacked_mb}"
            f"/{settings.max_nesting}/{settings.max_read_seconds}/{settings.max_memory_mb}"
        )

    def writer(self) -> Writer:
        return Writer(self.database, self.checkpoint)

    def walk(self, scope: Sequence[str], without: Folder | None = None, take: Take | None = None) -> Walk:
        with self.database.read() as connection:
            self.folders = [folder for folder in folders.added(connection) if folder != without]
            removed, mounts = folders.removed(connection), folders.mounts(connection)
        self._rules = Rules(self.settings, self.database.path, self.folders, removed)
        walk = Walk(
            self.folders,
            self._rules,
            mounts,
            self.checkpoint,
            self._indexed,
            take,
        )
        for path in scope:
            walk.visit(path)
        walk.hand_over()
        return walk

    def _indexed(self, path: str) -> Iterator[tuple[str, int]]:
        with self.database.read() as connection:
            yield from folders.sizes(connection, path)

    def place(self, path: str) -> Placement:
        folder = paths.owner(path, self.folders)
        assert folder, path  # a job that takes a folder away ends the sync first
        return self.labeller.place(folder, path)

    def relabel(self) -> None:
        """Follow a new nested folder, collection name or facet, from what is stored."""
        with self.database.read() as connection:
            self.folders = folders.added(connection)
            files = [
                (file, path)
                for folder in self.folders
                for file, path in folders.mislabelled(
                    connection, folder.path, self.labeller.fingerprint(folder)
                )
                if paths.owner(path, self.folders) is folder
            ]
        if files:
            with self.writer() as writer:
                for file, path in files:
                    writer.place_file(file, self.place(path))
                    writer.commit_if_due()

    def member_keys(self, work: Work) -> dict[str, list[str]]:
        """The members of an archive or mailbox that need no reading if their bytes are the same."""
        if not work.indexed:
            return {}
        recipe, engine = self.recipe(work.found.name), self.ocr_engine if work.ocr else None
        with self.database.read() as connection:
            return documents.member_keys(connection, work.found.path, recipe, engine)

    def has_picture_texts(self, path: str) -> bool:
        with self.database.read() as connection:
            return pictures.any_kept(connection, path)

    def recognised_hash(self, stored: StoredFile) -> str | None:
        """Return the file's hash if only its chunks have what OCR has read, as after an earlier release."""
        if not (stored.ocr and stored.recipe):
            return None
        return (
            None
            if stored.ocr == self.ocr_engine and self.has_picture_texts(stored.path)
            else stored.content_hash
        )

    def recognised(self, work: Work) -> dict[str | None, Recognised]:
        if not work.recognised_hash:
            return {}
        with self.database.read() as connection:
            return documents.recognised(connection, work.found.path)

    def companion(self, work: Work) -> str | None:
        """Return the second file that a reader may look at, if it belongs in the index itself."""
        path = extract.companion_of(PurePath(work.found.path))
        if (
            path
            and paths.owner(str(path), self.folders)
            and self._rules
            and not self._rules.by_name(str(path))
        ):
            return str(extract.companion_of(PurePath(work.found.on_disk)))
        return None

    def recipe(self, name: str, *, limited: bool = False) -> str:
        """All that decides how a file is read. The limits count only for a file that ran into one."""
        return self._analysis + extract.recipe(name, self.settings) + (self._limits if limited else "")

    def is_current(self, recipe: str | None, name: str) -> bool:
        return recipe == self.recipe(name) or recipe == self.recipe(name, limited=True)

    @cached_property
    def ocr_engine(self) -> str | None:
        return extract.ocr_recipe(self.settings)

    def look_for_ocr(self) -> None:
        """Beside a scan, which would else wait while Tesseract lists its languages."""
        threading.Thread(target=lambda: self.ocr_engine, name="mcp-fts OCR probe", daemon=True).start()

    def wants_ocr(self, done_with: str | None) -> bool:
        return done_with not in (None, _FIRST_RELEASE) and self.ocr_engine not in (None, done_with)

    def reports(self, path: str) -> Iterable[Report]:
        return (job.report for job in self.jobs.values() if job.covers(path))
