"""The sync jobs under way: which files each waits for, and its report when it is done."""

import time
from collections.abc import Collection, Iterable, Sequence

import apsw

from mcp_fts.crawl.context import Context, OpenJob, Work
from mcp_fts.crawl.disk import paths
from mcp_fts.model.crawl import Job
from mcp_fts.store import erasure
from mcp_fts.store.tables import documents, folders, jobs


class Reports:
    def __init__(self, context: Context) -> None:
        self.open: dict[int, OpenJob] = {}  # by id
        self._context = context

    def begin(self, connection: apsw.Connection, new: Sequence[Job]) -> list[OpenJob]:
        """A job that an earlier sync began goes on with its counts."""
        everything = [folder.path for folder in folders.added(connection)]
        for job in new:
            begun = self._context.jobs.setdefault(job.id, OpenJob(paths.outermost(job.paths or everything)))
            begun.waiting, begun.last_word = 0, None
            self.open[job.id] = begun
            for path in begun.scope if job.kind == "force" and not job.started else ():
                folders.outdate(connection, path)
            jobs.start(connection, job.id)
        return [self.open[job.id] for job in new]

    def done(self) -> list[int]:
        """The jobs whose files are written, and whose new words have their keys."""
        if not (written := [number for number, job in sorted(self.open.items()) if not job.waiting]):
            return []
        with self._context.database.read() as connection:
            if not (unkeyed := documents.unkeyed_range(connection)):
                return written
        for job in map(self.open.__getitem__, written):
            job.last_word = job.last_word or unkeyed[1]
        return [number for number in written if unkeyed[0] > (self.open[number].last_word or 0)]

    def finish(self, connection: apsw.Connection, number: int, notes: list[str]) -> None:
        job = self.open[number]
        report = job.report
        files, report.unread, report.skipped, report.kept_out = folders.counts(connection, job.scope)
        report.unchanged = max(0, files - report.added - report.changed)
        report.offline = [
            place.path
            for place in folders.unreachable(connection)
            if job.covers(place.path) or any(paths.is_within(path, place.path) for path in job.scope)
        ]
        report.notes, report.erasure = notes, erasure.pending(connection)
        report.seconds = time.monotonic() - job.began
        jobs.finish(connection, number, report)
        del self.open[number], self._context.jobs[number]


def wait_for(files: Iterable[Work], waiting: Collection[OpenJob]) -> None:
    """Make each job wait for those of the files that lie in its scope."""
    for work in files:
        for job in waiting:
            if job.covers(work.found.path):
                work.jobs.append(job)
                job.waiting += 1
