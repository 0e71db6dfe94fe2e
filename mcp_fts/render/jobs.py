"""How far indexing has got, and what a job did."""

from collections.abc import Sequence

from mcp_fts.index import Index
from mcp_fts.model.catalog import BackupInfo
from mcp_fts.model.crawl import Progress, Report
from mcp_fts.render import backups
from mcp_fts.render.text import code, line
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
    return f"{_STATES[now.state]}{phase}." + (f" Last error: {line(now.error, 600)}" if now.error else "")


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


def forgotten(report: Report | None, holding: Sequence[BackupInfo]) -> str:
    """For `remove` and `purge`, finished or not."""
    if report is None:
        lines = ["The removal goes on in the background. No document on disk is touched."]
    else:
        files = counted(report.removed, "file")
        lines = [f"Removed {files} from the index. No document on disk was touched.", *_remarks(report)]
    return "\n".join([*lines, backups.still_holding(holding)])


def purge_preview(index: Index) -> str:
    held = index.statistics(limit=0)
    what = f"{counted(held.documents, 'document')} and forget {counted(len(held.folders), 'folder')}"
    lines = [f"Purging would erase {what}. No document on disk is touched."]
    lines += backups.listed([folder.path for folder in held.folders])
    return "\n".join([*lines, backups.still_holding(index.backups_holding())])


def _remarks(report: Report) -> list[str]:
    offline = [f"Offline, so its documents are kept: {code(folder)}" for folder in report.offline[:50]]
    return [*offline, *(line(note, 600) for note in report.notes[:20])]
