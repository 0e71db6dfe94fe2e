"""How far indexing has got, and what a job did."""

from mcp_fts.model.crawl import Progress, Report
from mcp_fts.model.replies import Forgotten, PurgePreview, Synced
from mcp_fts.render import advice, backups
from mcp_fts.render.markdown import code, prose
from mcp_fts.render.view import View
from mcp_fts.text.wording import counted

_STATES = {
    "idle": "No indexing is under way",
    "indexing": "Indexing is in progress",
    "paused": "Indexing is paused",
    "interrupted": "Indexing has not finished, and goes on with the next run or server",
}


def progress(now: Progress, _: View) -> list[str]:
    count = f", {now.done:,} of {now.total:,}" if now.total else ""
    phase = f" ({now.phase}{count})" if now.phase else ""
    troubles = filter(None, [now.error and f"Last error: {now.error}", now.erasure, now.watch, now.upkeep])
    return [" ".join([f"{_STATES[now.state]}{phase}.", *(prose(each, 800) for each in troubles)])]


def synced(outcome: Synced, view: View) -> list[str]:
    lines = [f"Added {code(outcome.added)}."] if outcome.added else []
    if not (report := outcome.report):
        [state] = progress(outcome.indexing, view)
        if outcome.indexing.state == "paused":
            return [*lines, f"{state} The job is queued, and runs when indexing is resumed."]
        return [*lines, f"{state} The job goes on in the background; searches already cover what is indexed."]
    counts = {
        "added": report.added,
        "changed": report.changed,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "not fully read": report.unread,
        "skipped by rule": report.skipped,
    }
    files = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
    lines += [f"Done in {report.seconds:.1f} s. Files: {files}.", *_remarks(report)]
    return [*lines, advice.list_unread(view.setup)] if report.unread and not view.room else lines


def moved(outcome: Synced, _: View) -> list[str]:
    return ["Moved.", *_remarks(outcome.report)]


def forgotten(outcome: Forgotten, _: View) -> list[str]:
    done = "The removal goes on in the background. No document on disk is touched."
    if outcome.report:
        files = counted(outcome.report.removed, "file")
        done = f"Removed {files} from the index. No document on disk was touched."
    return [done, *backups.listed(outcome.paths), *_remarks(outcome.report), *backups.copies(outcome.copies)]


def purged(outcome: PurgePreview | Forgotten, view: View) -> list[str]:
    if isinstance(outcome, Forgotten):
        return forgotten(outcome, view)
    what = f"{counted(outcome.documents, 'document')} and forget {counted(len(outcome.folders), 'folder')}"
    removals = ", and which paths were removed" * outcome.forgets_removals
    plan = f"Purging would erase {what}{removals}. No document on disk is touched."
    return [plan, *backups.listed(outcome.folders), *backups.copies(outcome.copies)]


def _remarks(report: Report | None) -> list[str]:
    if not report:
        return []
    offline = [f"Offline, so its documents are kept: {code(folder)}" for folder in report.offline[:50]]
    removed = f"Removed earlier, and left out until added again: {counted(report.kept_out, 'path')}."
    notes = [*report.notes[:20], *[removed] * bool(report.kept_out), *filter(None, [report.erasure])]
    return [*offline, *(prose(note, 1500) for note in notes)]
