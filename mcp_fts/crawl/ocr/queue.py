"""The files whose pictures wait for OCR, and the workers that are sent through them.

A worker goes through a file and claims each picture before it reads it. So several can share one file, a
picture in several files is read once, and a worker can be recalled after any picture. It gives only texts:
the backlog reads the file again to put them into its documents.
"""

import heapq
import itertools
import threading
import time
from dataclasses import dataclass, field
from functools import partial

import apsw

from mcp_fts import extract
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.ocr.pace import Pace
from mcp_fts.crawl.ocr.texts import Texts
from mcp_fts.crawl.workers import capacity, protocol
from mcp_fts.crawl.workers.pool import Pool
from mcp_fts.store import pictures

_STAMP = 100  # characters for each picture; a file with no more text than this counts as having none
_CAPACITY_SECONDS = 5  # between two looks at the memory and the battery
# Each reading changes a file's chunk ids, so the pauses between those of a long scan grow.
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 4.0, 60.0
_PAUSE_IN_READINGS = 10  # so that they take a tenth of the time at most


@dataclass(eq=False)
class _Scan:
    """A file with pictures that wait."""

    work: Work
    file_type: str
    waiting: set[bytes]
    order: tuple[bool, int]  # whether it has text already, and its pictures at first
    shows_early: bool  # its pictures go into its documents as they come
    workers: int = 0
    entry: int | None = None  # in the heap, where any other of its entries is void
    is_being_read: bool = False
    read_at: float | None = None  # when it is next read, once it has new texts
    pause: float = _FIRST_PAUSE_SECONDS

    @property
    def rank(self) -> tuple[int, bool, int]:
        """The lowest goes first."""
        return -self.work.asked, *self.order


@dataclass(eq=False)
class Visit:
    """One worker's way through one file."""

    scan: _Scan
    met: set[bytes] = field(default_factory=set)
    is_recalled: bool = False


class OcrQueue:
    def __init__(self, context: Context, pool: Pool, texts: Texts) -> None:
        self._context, self._pool, self._texts = context, pool, texts
        self._scans: dict[str, _Scan] = {}
        self._heap: list[tuple[tuple[int, bool, int], int, int, _Scan]] = []  # those that may need a worker
        self._entries = itertools.count()
        self._wanted: dict[bytes, list[_Scan]] = {}
        self._claims: dict[bytes, Visit] = {}
        self._lock = threading.RLock()  # of the claims and of what waits, which the pool's threads ask about
        self._visits: set[Visit] = set()
        self._crashed: set[bytes] = set()  # once; they get a second try
        self._with_news: set[_Scan] = set()
        self._pace = Pace()
        self._capacity, self._capacity_until = 1, 0.0

    @property
    def busy(self) -> bool:
        """Whether a worker has yet to reply, which it may even for a file that is done or gone."""
        return bool(self._visits)

    @property
    def pages_left(self) -> int:
        return len(self._wanted)

    @property
    def seconds_left(self) -> int | None:
        return self._pace.seconds_left(self._capacity)

    def add(self, connection: apsw.Connection, work: Work) -> bool:
        """Take a file on, or back after a reading. Returns False if none of its pictures waits."""
        path = work.found.path
        if scan := self._scans.get(path):
            scan.is_being_read = False
            return True
        if not (waiting := self._texts.waiting(connection, path)):
            return False
        engine, characters = pictures.standing(connection, path)
        order = characters > _STAMP * len(waiting), len(waiting)
        # An earlier engine's text is whole, and stays until this one's is.
        scan = _Scan(work, extract.file_type(work.found.name), waiting, order, shows_early=not engine)
        self._scans[path] = scan
        for digest in waiting:
            self._pace.left[scan.file_type] += digest not in self._wanted
            self._wanted.setdefault(digest, []).append(scan)
        self._offer(scan)
        return True

    def holds(self, path: str) -> bool:
        """Whether a file waits here, and not for a reading."""
        return path in self._scans and not self._scans[path].is_being_read

    def discard(self, path: str) -> None:
        if scan := self._scans.pop(path, None):
            self._give_up(scan, set(scan.waiting))
            self._with_news.discard(scan)

    def rank_again(self, path: str) -> None:
        if scan := self._scans.get(path):
            self._offer(scan)

    def to_read(self) -> list[tuple[Work, bool]]:
        """Return the files whose new texts should go into their documents, and whether those are the last."""
        due, now = [], time.monotonic()
        for scan in [scan for scan in self._with_news if not scan.is_being_read]:
            if not scan.waiting:
                self.discard(scan.work.found.path)
                due.append((scan.work, True))
            elif scan.shows_early and scan.read_at and now >= scan.read_at:
                self._with_news.remove(scan)
                scan.is_being_read, scan.read_at = True, None
                scan.pause = min(2 * scan.pause, _LONGEST_PAUSE_SECONDS)
                due.append((scan.work, False))
        return due

    def dispatch(self, free_cores: int) -> None:
        """Send workers to the first files, and recall one that has something better to do."""
        if not self._wanted:
            return
        most = self._measured_capacity()
        while scan := self._first():
            # A file that was asked for does not wait for the files with text.
            if len(self._visits) >= min(most, max(free_cores, bool(scan.work.asked))):
                break
            self._visits.add(visit := Visit(scan))
            scan.workers += 1
            task = protocol.Recognise(
                scan.work.found.on_disk, members=self._context.member_keys(scan.work), indexed=True
            )
            self._pool.submit(visit, task, answer=partial(self._answer, visit))
        if self._visits and not any(visit.is_recalled for visit in self._visits):
            last = max(self._visits, key=lambda visit: visit.scan.rank)
            last.is_recalled = len(self._visits) > most or (scan is not None and scan.rank < last.scan.rank)

    def store(
        self,
        connection: apsw.Connection,
        visit: Visit,
        reply: protocol.Picture | protocol.Reading | protocol.Lost,
    ) -> None:
        if isinstance(reply, protocol.Picture):
            self._pace.note(visit.scan.file_type, reply.seconds)
            self._settle(connection, reply)
            return
        scan = visit.scan
        self._visits.remove(visit)
        scan.workers -= 1
        if claimed := [digest for digest, holder in self._claims_now() if holder is visit]:
            for digest in claimed:
                self._after_failure(connection, digest, reply)
        elif not (isinstance(reply, protocol.Reading) and reply.recalled):
            # The file has changed, or cannot be read. Its reading will say which.
            self._give_up(scan, scan.waiting - visit.met)
        self._offer(scan)

    def _answer(self, visit: Visit, question: object) -> object:
        """The pool's threads call this."""
        if isinstance(question, protocol.Find):
            return self._texts.answer(question)
        with self._lock:
            if not isinstance(question, protocol.Claim):
                return not visit.is_recalled and self._unclaimed(visit.scan) > 0
            visit.met.add(digest := question.digest)
            is_free = digest in visit.scan.waiting and digest not in self._claims
            if is_free:
                self._claims[digest] = visit
            return is_free

    def _after_failure(
        self, connection: apsw.Connection, digest: bytes, reply: protocol.Reading | protocol.Lost
    ) -> None:
        """A picture that ends its worker's visit costs only itself."""
        if isinstance(reply, protocol.Lost):
            gap, may_pass = reply.gap, reply.retry
        else:
            gap, may_pass = reply.failure or protocol.NOT_FINISHED, reply.blocked
        if may_pass and digest not in self._crashed:
            self._crashed.add(digest)
            with self._lock:
                del self._claims[digest]
            for scan in self._wanted.get(digest, ()):
                self._offer(scan)
        else:
            self._settle(connection, protocol.Picture(digest, gap))

    def _settle(self, connection: apsw.Connection, picture: protocol.Picture) -> None:
        if scans := list(self._wanted.get(picture.digest, ())):
            self._texts.store(connection, picture)
        for scan in scans:
            self._give_up(scan, {picture.digest})
            pause = max(scan.pause, _PAUSE_IN_READINGS * scan.work.seconds)
            scan.read_at = scan.read_at or time.monotonic() + pause
            if picture.is_secret:  # in a part of the file, it would count for more than in the whole
                scan.shows_early = False
        with self._lock:
            del self._claims[picture.digest]

    def _give_up(self, scan: _Scan, digests: set[bytes]) -> None:
        """Have a file wait for these pictures no longer."""
        with self._lock:
            scan.waiting -= digests
        for digest in digests:
            scans = self._wanted[digest]
            self._pace.left[scans[0].file_type] -= 1
            scans.remove(scan)
            if scans:
                self._pace.left[scans[0].file_type] += 1
            else:
                del self._wanted[digest]
        if digests:
            self._with_news.add(scan)

    def _offer(self, scan: _Scan) -> None:
        scan.entry = next(self._entries)
        heapq.heappush(self._heap, (scan.rank, -scan.work.found.modified_ns, scan.entry, scan))

    def _first(self) -> _Scan | None:
        """Return the first file that has work for a further worker."""
        while self._heap:
            *_, entry, scan = self._heap[0]
            # A worker that was sent may not have claimed a picture yet.
            spare = min(self._unclaimed(scan), len(scan.waiting) - scan.workers)
            # Going through a long manual takes a further worker longer than its few pictures do.
            pays = spare * self._pace.of(scan.file_type) > scan.workers * scan.work.seconds
            # A coarse clock may have timed the pictures at zero.
            if entry == scan.entry and (pays or (spare > 0 and not scan.workers)):
                return scan
            heapq.heappop(self._heap)
        return None

    def _unclaimed(self, scan: _Scan) -> int:
        return len(scan.waiting) - sum(digest in scan.waiting for digest, _ in self._claims_now())

    def _claims_now(self) -> list[tuple[bytes, Visit]]:
        with self._lock:
            return list(self._claims.items())

    def _measured_capacity(self) -> int:
        if time.monotonic() >= self._capacity_until:
            free = capacity.available_mb() + self._pool.megabytes()
            cores = self._context.settings.cores
            self._capacity = capacity.ocr_workers(cores, free, on_battery=capacity.is_on_battery())
            self._capacity_until = time.monotonic() + _CAPACITY_SECONDS
            self._pool.resize(self._capacity)
        return self._capacity
