"""The note that goes with any answer from an index that is not yet complete."""

import apsw

from mcp_fts.store import backfill
from mcp_fts.store.queries import load
from mcp_fts.store.tables import jobs
from mcp_fts.text.wording import pages_left

_SQL = load("search")
_STATES = {"indexing": "is in progress", "paused": "is paused", "interrupted": "has not finished"}


def unfinished(connection: apsw.Connection) -> list[str]:
    if backfill.is_due(connection):
        return [backfill.NOTE]
    progress = jobs.progress(connection)
    if progress.state == "idle" or progress.phase == "embedding":  # a search says itself what that lacks
        return []
    is_scanning = (progress.state, progress.phase, progress.error) == ("indexing", "scanning", None)
    if is_scanning and all(job.kind == "sync" for job in jobs.to_do(connection)):
        return []  # it looks over known folders, and has found nothing new so far
    left = f"; {pages_left(progress.pages_left, progress.seconds_left)}" if progress.pages_left else ""
    count = f" ({progress.phase}: {progress.done:,} of {progress.total:,}{left})" if progress.total else ""
    cause = f" {progress.error}" if progress.error else ""
    state = f"Indexing {_STATES[progress.state]}{count}"
    if connection.execute(_SQL["has_documents"]).get:
        forms = "" if connection.execute(_SQL["has_keys"]).get else " So far, a word finds no other form."
        return [f"{state}, so documents may be missing.{forms}{cause}"]
    advice = " Ask again in a few seconds." if progress.state == "indexing" and not cause else ""
    return [f"{state}, and nothing can be searched yet. Any document may still exist.{cause}{advice}"]
