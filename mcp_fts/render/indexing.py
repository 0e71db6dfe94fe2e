"""How far indexing has got, and what a job did."""

from mcp_fts.index import Index
from mcp_fts.model.catalog import Forgotten
from mcp_fts.model.crawl import Progress, Report, Requester
from mcp_fts.render import backups
from mcp_fts.render.markdown import code, prose
from mcp_fts.text.wording import counted

_STATES = {
    "idle": "No indexing is under way",
    "indexing": "Indexing is in progress",
    "paused": "Indexing is paused",
    "interrupted": "Indexing has not finished, and goes on with the next run or server",
}


def progress(now: Progress) -> str:
    count = f", {now.done:,} of {now.total:,}" if now.total else ""
    phase = f" ({now.phase}{count})" if now.phase else ""
    troubles = filter(None, [now.error and f"Last error: {now.error}", now.erasure, now.watch])
    return " ".join([f"{_STATES[now.state]}{phase}.", *(prose(each, 800) for each in troubles)])


def running(now: Progress) -> str:
    """For a job that outlasts the wait for it."""
    if now.state == "paused":
        return f"{progress(now)} The job is queued, and runs when indexing is resumed."
    return f"{progress(now)} The job goes on in the background; searches already cover what is indexed."


def synced(report: Report) -> str:
    counts = {
        "added": report.added,
        "changed": report.changed,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "not fully read": report.unread,
        "skipped by rule": report.skipped,
    }
    files = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
    return "\n".join([f"Done in {report.seconds:.1f} s. Files: {files}.", *_remarks(report)])


def moved(report: Report) -> str:
    return "\n".join(["Moved.", *_remarks(report)])


def forgotten(outcome: Forgotten) -> str:
    """For `remove` and `purge`, finished or not."""
    if outcome.report is None:
        lines = ["The removal goes on in the background. No document on disk is touched."]
    else:
        files = counted(outcome.report.removed, "file")
        lines = [f"Removed {files} from the index. No document on disk was touched."]
    lines += [*backups.listed(outcome.paths), *(_remarks(outcome.report) if outcome.report else ())]
    return "\n".join([*lines, backups.copies(outcome.copies)])


def purge_preview(index: Index, requester: Requester) -> str:
    held = index.statistics(limit=0)
    what = f"{counted(held.documents, 'document')} and forget {counted(len(held.folders), 'folder')}"
    removals = "" if requester == "tool" else ", and which paths were removed"
    lines = [f"Purging would erase {what}{removals}. No document on disk is touched."]
    lines += backups.listed([folder.path for folder in held.folders])
    return "\n".join([*lines, backups.copies(index.copies())])


def _remarks(report: Report) -> list[str]:
    offline = [f"Offline, so its documents are kept: {code(folder)}" for folder in report.offline[:50]]
    removed = f"Removed earlier, and left out until added again: {counted(report.kept_out, 'path')}."
    notes = [*report.notes[:20], *[removed] * bool(report.kept_out), *filter(None, [report.erasure])]
    return [*offline, *(prose(note, 1500) for note in notes)]
