"""The tools for upkeep, which are off by default."""

from functools import partial

from mcp_fts.index import Index
from mcp_fts.render import backups, indexing
from mcp_fts.server.tool import ASK_FIRST, JOB_SECONDS, Confirm, tool


@tool("Optimize the index", "admin", "adds")
def optimize_index(index: Index) -> str:
    """Merge and compact the index file. Searches find the same afterwards."""
    return backups.optimized(*index.optimize())


@tool("Purge the index", "admin", "deletes")
def purge_index(index: Index, *, confirm: Confirm = False) -> str:
    """Erase everything in the index, and forget its folders. Files on disk are not touched. Without confirm,
    only says what would happen.
    """
    if not confirm:
        return f"{indexing.purge_preview(index, 'tool')}\n{ASK_FIRST}"
    return indexing.forgotten(index.purge(requester="tool", wait=partial(index.wait, timeout=JOB_SECONDS)))
