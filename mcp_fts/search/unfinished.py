"""The note that goes with any answer from an index that is not yet complete."""

from mcp_fts.model.crawl import Progress

_STATES = {"indexing": "is in progress", "paused": "is paused", "interrupted": "has not finished"}


def unfinished(progress: Progress) -> list[str]:
    if progress.state == "idle" or progress.phase == "embedding":  # a search says itself what that lacks
        return []
    count = f" ({progress.phase}: {progress.done:,} of {progress.total:,})" if progress.total else ""
    cause = f" {progress.error}" if progress.error else ""
    return [f"Indexing {_STATES[progress.state]}{count}, so documents may be missing.{cause}"]
