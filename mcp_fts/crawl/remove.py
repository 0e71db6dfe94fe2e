"""The jobs that take folders out of the index or re-point them. They go before any sync, paused or not."""

import time

from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import paths, removals
from mcp_fts.crawl.erase import Eraser
from mcp_fts.model.crawl import Job, Report
from mcp_fts.store import erasure
from mcp_fts.store.tables import folders, jobs, versions
from mcp_fts.text.wording import some

URGENT = ("remove", "purge", "move")


def run(context: Context, job: Job, eraser: Eraser) -> None:
    """Each step can be repeated, so a job that was cut short, or met a full disk, is simply run again."""
    began, report = time.monotonic(), Report()
    with context.database.write() as connection:
        jobs.start(connection, job.id)
    if job.kind == "move":
        _move(context, report, *job.paths)
    else:
        for path in job.paths:
            _remove(context, report, path, job)
        if job.kind == "purge":
            _purge(context, report, job)
        _revise_queue(context, job)
        eraser.erase()
    report.seconds = time.monotonic() - began
    with context.database.write() as connection:
        report.erasure = erasure.pending(connection)
        jobs.finish(connection, job.id, report)
        jobs.put(connection, "error", None)


def _remove(context: Context, report: Report, path: str, job: Job) -> None:
    with context.database.read() as connection:
        added, mounts = folders.added(connection), folders.mounts(connection)
        files, skips = folders.files(connection, path), dict(folders.skip_rules(connection, path))
    itself = next((folder for folder in added if folder.path == path), None)
    others = [folder for folder in added if folder is not itself]
    around = paths.owner(path, others)
    if not (itself or around):
        return
    # What another added folder holds stays. For the one around an added folder, its rules decide. But a
    # tool's call, or a folder that a tool added, puts no files under other rules.
    holders = [folder for folder in others if paths.is_within(folder.path, path)]
    if holders:
        inside = some([folder.path for folder in holders], 5)
        report.notes.append(f"These folders inside it were added by themselves, and stay: {inside}.")
    is_users = itself and "tool" not in (job.requester, itself.requester)
    if around and is_users and context.walk([], without=itself).reaches(path):
        holders.append(around)
        report.notes.append(
            f"Its files stay in the index, as part of {around.path}. Remove it again to drop them."
        )

    def goes(below: str) -> bool:
        return paths.is_within(below, path) and not paths.owner(below, holders)

    going = [file for file in files.values() if goes(file.path)]
    with context.writer() as writer:
        if around not in holders:
            erasure.request(writer.connection, with_history=True)
            if job.requester != "list":
                removals.keep_out(writer.connection, path, job.requester)
                hashes = (file.content_hash for file in going if file.content_hash and file.size)
                folders.add_removed_hashes(writer.connection, path, hashes)
        for file in going:
            writer.delete_file(file.id)
            erasure.request(writer.connection)
            report.removed += 1
            writer.commit_if_due()
        folders.set_skips(writer.connection, dict.fromkeys(filter(goes, skips)))
        folders.set_mounts(writer.connection, dict.fromkeys(m for m in mounts if goes(m) or m == path))
        denied = folders.unreachable_below(writer.connection, path)
        folders.set_unreachable(writer.connection, dict.fromkeys(filter(goes, denied)))
        below = {each: it for each, it in folders.removed(writer.connection).items() if goes(each)}
        folders.set_removed(
            writer.connection, {each: it._replace(restored=False) for each, it in below.items()}
        )
        if itself:
            folders.unregister(writer.connection, itself.id)
    if holders:
        context.relabel()


def _purge(context: Context, report: Report, purge: Job) -> None:
    with context.database.write() as connection:
        tops = paths.outermost(folder.path for folder in folders.added(connection))
        report.removed = folders.counts(connection, tops).files
        folders.forget_all(connection)
        jobs.set_progress(connection, None)
        for job in jobs.to_do(connection):
            if job.id < purge.id:
                jobs.finish(connection, job.id, Report())
        versions.forget_all(connection)
        erasure.request(connection, with_history=True)


def _revise_queue(context: Context, removal: Job) -> None:
    """A removal overtakes other jobs: a folder added later must stay, and earlier syncs may be moot."""
    with context.database.write() as connection:
        for job in jobs.to_do(connection):
            if job.kind == "add" and job.id > removal.id:
                removals.let_in(connection, job.paths[0], job.requester)
                folders.register(connection, job.paths[0], job.collection, job.requester)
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
                writer.commit_if_due()
        removals.let_in(writer.connection, new, "user")
        folders.repoint(writer.connection, old, new)
    report.changed = len(moving)
    context.relabel()
    walk = context.walk([])
    with context.database.write() as connection:
        for folder in context.folders:
            if paths.is_within(folder.path, new):
                walk.is_online(folder)
                folders.set_offline(connection, folder.id, walk.offline[folder])
