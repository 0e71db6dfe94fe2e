"""The files that wait to be read: each goes to a worker, and what comes back is written."""

from collections.abc import Collection, Sequence

from mcp_fts.crawl.changes.apply import Next, Recorder
from mcp_fts.crawl.changes.diff import Diff
from mcp_fts.crawl.changes.moves import Moves
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.disk import walk
from mcp_fts.crawl.ocr.queue import OcrQueue
from mcp_fts.crawl.ocr.texts import Texts
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pools import Workers
from mcp_fts.store.tables.documents import Writer

_FEW_FILES = 20  # so many changes overtake a long sync

_CORES_DURING_OCR = 4  # for each reader, while only OCR is left

_ASKED, _CHANGES, _BACKLOG, _OCR = range(4)  # in the order in which they are read


class Backlog:
    def __init__(self, context: Context, workers: Workers) -> None:
        self.pending: dict[str, Work] = {}
        self.unsettled: set[str] = set()  # files that changed while they were being read
        self.done = self.total = 0
        self.read = 0  # files whose documents were written anew
        self.texts = Texts(context)
        self.ocr = OcrQueue(context, workers.ocr, self.texts)
        self._context = context
        self._workers = workers
        self._moves = Moves(context)
        self._recorder = Recorder(context, self._moves)
        self._urgent: set[str] = set()  # pending files that someone may be waiting to see
        self._scans: set[str] = set()  # pending files that wait for OCR
        self._again: list[Work] = []
        self._vanished: list[str] = []

    @property
    def unread(self) -> int:
        """How many pending files wait for more than OCR."""
        return len(self.pending) - len(self._scans)

    @property
    def is_urgent(self) -> bool:
        return bool(self._urgent)

    def scan(self, scope: Sequence[str], suspect: Collection[str] = ()) -> list[Work]:
        """Compare these paths with the index, and submit the files that differ. Returns those."""
        scope = [*scope, *walk.packages_around(scope, self._context.folders)]
        suspect = {*suspect, *walk.packages_around(suspect, self._context.folders)}
        outdated = {path: self.pending.pop(path) for path in suspect if self.ocr.holds(path)}
        for path in suspect:
            if work := self.pending.get(path):
                work.again = True
        found = Diff(self._context, scope, self.pending, suspect).apply(self._recorder, self._moves)
        self.total += len(found)
        for work in found if outdated else ():  # a scan that changes does not wait for its turn at OCR
            if before := outdated.get(work.found.path):
                work.asked, work.counted, work.jobs, before.jobs = (
                    before.asked,
                    before.counted,
                    before.jobs,
                    [],
                )
        for work in outdated.values():
            self._close(work)
        if urgent := len(found) <= _FEW_FILES:
            self._urgent.update(work.found.path for work in found if not work.ocr)
            if not all(work.known for work in found):
                self._workers.key_maker.warm_up()
        overtake = urgent and bool(self.pending) and self._workers.readers.is_full()
        for work in sorted(found, key=lambda work: (work.ocr, -work.found.modified_ns)):
            self.pending[work.found.path] = work
            if not work.ocr:
                self._submit(work, _CHANGES if urgent else _BACKLOG, express=overtake)
                continue
            self._scans.add(work.found.path)
            with self._context.database.read() as connection:
                is_queued = self.ocr.add(connection, work)
            if not is_queued:  # its pictures are not listed yet, or have all been read
                self._submit(work, _OCR)
        return found

    def put_first(self, path: str, job: int) -> None:
        """Read a pending file before all others, and before those that an earlier job asked for."""
        if work := self.pending.get(path):
            work.asked = job
            self._urgent.add(path)
            self._workers.readers.promote(work, (_ASKED, -job))
            self.ocr.rank_again(path)

    def advance(self) -> None:
        """Give OCR the cores that files with text leave free, and read the files that have new texts."""
        cores = self._context.settings.cores
        is_ocr_only = self.ocr.pages_left and not self.unread
        self._workers.readers.resize(max(1, cores // _CORES_DURING_OCR) if is_ocr_only else cores)
        self.ocr.dispatch(cores - self.unread)
        for work, is_last in self.ocr.to_read():
            work.is_last = is_last
            self._submit(work)

    def store(
        self,
        writer: Writer,
        work: Work,
        reply: protocol.Reading | protocol.Picture | protocol.Lost,
        *,
        last: bool,
    ) -> None:
        """Write a worker's reply. Call `follow_up` after the commit."""
        path = work.found.path
        if isinstance(reply, protocol.Picture):
            self.texts.store(writer.connection, reply)
            return
        if isinstance(reply, protocol.Lost):
            if reply.retry and not work.retried:
                work.retried = True
                self._recorder.abandon(path)
                self._again.append(work)
                return
            reply = protocol.Reading(failure=reply.gap, lost=True)
        if reply.vanished:
            self._recorder.abandon(path)
            self._vanished.append(path)
            following = Next.NOTHING
        else:
            following = self._recorder.record(writer, work, reply, last=last)
        if not last:
            return
        self.read += not reply.known
        work.seconds = reply.seconds
        self._recorder.delete(writer, self._moves.settle(path))
        if following is Next.NOTHING or work.is_last or (following is Next.OCR and _has_changed(work)):
            self._release(work)
            return
        work.known, work.ocr, work.retried = frozenset(), following is Next.OCR, False
        if work.ocr:
            self._scans.add(path)
            work.is_last = not self.ocr.add(writer.connection, work)
        if work.is_last or not work.ocr:
            self._again.append(work)

    def follow_up(self) -> list[str]:
        """Submit the files that need another reading. Returns those that vanished, for a scan to judge."""
        again, vanished, self._again, self._vanished = self._again, self._vanished, [], []
        for work in again:
            self._submit(work)
        return vanished

    def _submit(self, work: Work, rank: int = _CHANGES, *, express: bool = False) -> None:
        pool = self._workers.express if express else self._workers.readers
        task = protocol.Read(
            work.found.on_disk,
            work.known,
            self._context.member_keys(work),
            work.indexed,
            work.recognised_hash,
            self._context.recognised(work),
            self._context.companion(work),
            is_edited=work.indexed and not work.ocr and self._context.has_picture_texts(work.found.path),
        )
        priority = (_ASKED, -work.asked) if work.asked else (rank, -work.found.modified_ns)
        pool.submit(work, task, priority, self.texts.answer)

    def _release(self, work: Work) -> None:
        del self.pending[work.found.path]
        self._close(work)
        if _has_changed(work):
            self.unsettled.add(work.found.path)

    def _close(self, work: Work) -> None:
        self._urgent.discard(path := work.found.path)
        self._scans.discard(path)
        self.ocr.discard(path)
        self.done += 1
        self._workers.embedder.look_again()
        for job in work.jobs:
            job.waiting -= 1


def _has_changed(work: Work) -> bool:
    try:
        now = walk.state(work.found.on_disk)
    except OSError:
        return True
    return work.again or now != (work.found.size, work.found.modified_ns, work.found.signature)
