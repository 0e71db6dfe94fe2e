"""How far indexing has got, and what a job did."""

from collections.abc import Sequence

from mcp_fts.model.crawl import Progress, Report, Unreachable
from mcp_fts.model.replies import Forgotten, PurgePreview, Synced
from mcp_fts.render import advice, backups
from mcp_fts.render.markdown import code, prose
from mcp_fts.render.view import View
from mcp_fts.text.wording import bullets, counted, day, pages_left

_PLACES_SHOWN = 20
_STATES = {
    "idle": "No indexing is under way",
    "indexing": "Indexing is in progress",
    "paused": "Indexing is paused",
    "interrupted": "Indexing has not finished, and goes on with the next run or server",
}


def progress(now: Progress, _: View) -> list[str]:
    count = f", {now.done:,} of {now.total:,}" if now.total else ""
    if left := pages_left(now.pages_left, now.seconds_left):
        count += f"; {left}"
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
    ended = "Incomplete after" if report.offline else "Done in"
    lines += [f"{ended} {report.seconds:.1f} s. Files: {files}.", *unreachable(outcome.unreachable)]
    lines += _remarks(report)
    return [*lines, advice.list_unread(view.setup)] if report.unread and not view.room else lines


def moved(outcome: Synced, _: View) -> list[str]:
    return ["Moved.", *unreachable(outcome.unreachable), *_remarks(outcome.report)]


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
    plan = f"Purging would erase {what}. What a command removed stays out. No document on disk is touched."
    return [plan, *backups.listed(outcome.folders), *backups.copies(outcome.copies)]


def unreachable(places: Sequence[Unreachable]) -> list[str]:
    """Return the lines that list the folders which are offline or denied; none if there is none."""
    if not places:
        return []
    items = []
    for place in places[:_PLACES_SHOWN]:
        kept = " Its documents are kept as last indexed." if place.is_indexed else ""
        items.append(f"{code(place.path)}, since {day(place.since)}: {prose(place.reason, 700)}{kept}")
    return ["Offline or denied, and so not being indexed:", *bullets(items, total=len(places))]


def _remarks(report: Report | None) -> list[str]:
    if not report:
        return []
    removed = f"Removed earlier, and left out until added again: {counted(report.kept_out, 'path')}."
    notes = [*report.notes[:20], *[removed] * bool(report.kept_out), *filter(None, [report.erasure])]
    return [prose(note, 1500) for note in notes]
