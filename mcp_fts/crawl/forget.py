"""The jobs that take folders out of the index or re-point them. They go before any sync, paused or not."""

import os
import time

from mcp_fts.crawl import paths
from mcp_fts.crawl.context import Context
from mcp_fts.errors import FtsError
from mcp_fts.model.crawl import Job, Report
from mcp_fts.store import folders, history, jobs, memory, upkeep

URGENT = ("remove", "purge", "move")


def run(context: Context, job: Job) -> None:
    """Each step can be repeated, so a job that was cut short is simply run again."""
    began, report = time.monotonic(), Report()
    with context.database.write() as connection:
        jobs.start(connection, job.id)
    try:
        if job.kind == "move":
            _move(context, report, *job.paths)
        else:
            for path in job.paths:
                _remove(context, report, path)
            if job.kind == "purge":
                _purge(context, report, job)
            _revise_queue(context, job)
            try:
                upkeep.scrub(context.database)
            finally:  # all of it: there is no telling which queries give the removed text away
                history.erase(context.database.path)
    except FtsError as error:  # left in the queue, it would hold up every later job
        report.error = str(error)
    report.seconds = time.monotonic() - began
    with context.database.write() as connection:
        jobs.finish(connection, job.id, report)


def _remove(context: Context, report: Report, path: str) -> None:
    with context.database.read() as connection:
        added = folders.added(connection)
        files, skips = folders.files(connection, path), folders.skips(connection, path)
        removed, mounts = folders.removed(connection), folders.mounts(connection)
    itself = next((folder for folder in added if folder.path == path), None)
    others = [folder for folder in added if folder is not itself]
    around = paths.owner(path, others)
    if not (itself or around):
        return
    # What another added folder holds stays. For the one around an added folder, its rules decide.
    holders = [folder for folder in others if paths.is_within(folder.path, path)]
    if itself and around and context.walk([], without=itself).reaches(path):
        holders.append(around)
        report.notes.append(
            f"Its files stay in the index, as part of {around.path}. Remove it again to drop them."
        )

    def goes(below: str) -> bool:
        return paths.is_within(below, path) and not paths.owner(below, holders)

    with context.writer() as writer:
        if not itself and (files or os.path.lexists(paths.on_disk(path))):
            folders.keep_out(writer.connection, path, paths.identity(path))
        elif not itself:  # the scrub still matters: a deleted file leaves traces
            report.notes.append(f"There is no {path}, in the index or on disk. Any trace of it is erased.")
        for file in files.values():
            if goes(file.path):
                writer.delete_file(file.id)
                report.removed += 1
                writer.breathe()
        folders.set_skips(writer.connection, dict.fromkeys(filter(goes, skips)))
        folders.set_mounts(writer.connection, dict.fromkeys(m for m in mounts if goes(m) or m == path))
        for below in filter(goes, removed.keys() - {path}):
            folders.let_in(writer.connection, below)
        if itself:
            folders.unregister(writer.connection, itself.id)
    if holders:
        context.relabel()


def _purge(context: Context, report: Report, purge: Job) -> None:
    with context.database.write() as connection:
        tops = paths.outermost(folder.path for folder in folders.added(connection))
        report.removed, _, _ = folders.counts(connection, tops)
        folders.forget_all(connection)
        jobs.set_progress(connection, None)
        for job in jobs.to_do(connection):
            if job.id < purge.id:
                jobs.finish(connection, job.id, Report())
        memory.forget_all(connection)


def _revise_queue(context: Context, removal: Job) -> None:
    """A removal overtakes other jobs: a folder added later must stay, and earlier syncs may be moot."""
    with context.database.write() as connection:
        for job in jobs.to_do(connection):
            if job.kind == "add" and job.id > removal.id:
                folders.register(connection, job.paths[0], job.collection)
            elif job.kind not in URGENT and job.id < removal.id and job.paths:
                added = folders.added(connection)
                if not any(paths.owner(path, added) for path in job.paths):
                    jobs.finish(connection, job.id, Report())
        if all(job.kind in URGENT for job in jobs.to_do(connection)):
            jobs.set_progress(connection, None)


def _move(context: Context, report: Report, old: str, new: str) -> None:
    with context.writer() as writer:
        moving = folders.files(writer.connection, old)
        start, separator = len(folders.prefix(old)), folders.separator(old)
        targets = {
            folders.prefix(new) + path[start:].replace(separator, folders.separator(new)) for path in moving
        }
        for file in folders.files(writer.connection, new).values():
            if file.path in targets:  # it has been indexed in its new place already
                writer.delete_file(file.id)
                writer.breathe()
        folders.repoint(writer.connection, old, new)
    report.changed = len(moving)
    context.relabel()
    walk = context.walk([])
    with context.database.write() as connection:
        for folder in context.folders:
            if paths.is_within(folder.path, new):
                walk.is_online(folder)
                folders.set_offline(connection, folder.id, walk.offline[folder])
