"""The files that wait to be read: each goes to a worker, and what comes back is written."""

from collections.abc import Collection, Sequence

from mcp_fts.crawl.changes.apply import Next, Recorder
from mcp_fts.crawl.changes.diff import Diff
from mcp_fts.crawl.changes.moves import Moves
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.disk import walk
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pools import Workers
from mcp_fts.store.tables.documents import Writer

_FEW_FILES = 20  # so many changes overtake a long sync

_CHANGES, _BACKLOG, _OCR = range(3)  # in the order in which they are read


class Backlog:
    def __init__(self, context: Context, workers: Workers) -> None:
        self.pending: dict[str, Work] = {}
        self.unsettled: set[str] = set()  # files that changed while they were being read
        self.done = self.total = 0
        self.read = 0  # files whose documents were written anew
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
        for path in suspect:
            if work := self.pending.get(path):
                work.again = True
        found = Diff(self._context, scope, self.pending, suspect).apply(self._recorder, self._moves)
        self.total += len(found)
        if urgent := len(found) <= _FEW_FILES:
            self._urgent.update(work.found.path for work in found if not work.ocr)
            if not all(work.known for work in found):
                self._workers.key_maker.warm_up()
        overtake = urgent and bool(self.pending) and self._workers.readers.is_full()
        for work in sorted(found, key=lambda work: (work.ocr, -work.found.modified_ns)):
            self._submit(work, _CHANGES if urgent else _BACKLOG, express=overtake)
        return found

    def store(
        self, writer: Writer, work: Work, reply: protocol.Reading | protocol.Lost, *, last: bool
    ) -> None:
        """Write a worker's reply. Call `follow_up` after the commit."""
        path = work.found.path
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
        self._recorder.delete(writer, self._moves.settle(path))
        if following is Next.NOTHING or (following is Next.OCR and _has_changed(work)):
            self._release(work)
        else:
            work.known, work.ocr, work.retried = frozenset(), following is Next.OCR, False
            work.recognised_hash = None
            self._note_ocr(work)
            self._again.append(work)

    def follow_up(self) -> list[str]:
        """Submit the files that need another reading. Returns those that vanished, for a scan to judge."""
        again, vanished, self._again, self._vanished = self._again, self._vanished, [], []
        for work in again:
            self._submit(work)
        return vanished

    def _submit(self, work: Work, rank: int = _CHANGES, *, express: bool = False) -> None:
        self.pending[work.found.path] = work
        self._note_ocr(work)
        pool = self._workers.express if express and not work.ocr else self._workers.readers
        task = protocol.Read(
            work.found.on_disk,
            work.ocr,
            work.known,
            self._context.member_keys(work),
            work.indexed,
            work.recognised_hash,
            self._context.recognised(work),
            self._context.companion(work),
        )
        pool.submit(work, task, (_OCR if work.ocr else rank, -work.found.modified_ns))

    def _note_ocr(self, work: Work) -> None:
        (self._scans.add if work.ocr else self._scans.discard)(work.found.path)

    def _release(self, work: Work) -> None:
        del self.pending[path := work.found.path]
        self._urgent.discard(path)
        self._scans.discard(path)
        self.done += 1
        self._workers.embedder.look_again()
        for job in work.jobs:
            job.waiting -= 1
        if _has_changed(work):
            self.unsettled.add(path)


def _has_changed(work: Work) -> bool:
    try:
        now = walk.state(work.found.on_disk)
    except OSError:
        return True
    return work.again or now != (work.found.size, work.found.modified_ns, work.found.signature)
