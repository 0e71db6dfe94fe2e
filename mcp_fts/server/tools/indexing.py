"""The tools that change what is indexed."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.render import advice, indexing
from mcp_fts.render.markdown import as_json, code
from mcp_fts.server import reach
from mcp_fts.server.tool import JOB_SECONDS, Format, tool


@tool("Add a folder", "index", "adds")
def add_folder(
    index: Index,
    *,
    path: Annotated[str, "E.g. ~/Documents/Taxes"],
    collection: Annotated[str, "One name for all of it"] = "",
) -> str:
    """Index a folder that the user asks for, and keep it current."""
    folder = reach.allowed_folder(index, path)
    index.add(folder, collection or None, "tool")
    return f"Added {code(str(folder))}.\n{_outcome(index, index.sync([folder]))}"


@tool("Remove from the index", "index", "deletes")
def remove_folder(index: Index, *, path: str = "", collection: str = "") -> str:
    """Erase from the index, when the user asks: an added folder, a folder or file below one, or a collection.
    It stays out until it is added again. Files on disk are not touched.
    """
    if bool(path) == bool(collection):
        raise InvalidRequest("Give either `path` or `collection`, as list_sources shows them.")
    if path:
        reach.indexed_path(index, path)
    wait = partial(index.wait, timeout=JOB_SECONDS)
    return indexing.forgotten(
        index.remove(Path(path) if path else None, collection=collection or None, requester="tool", wait=wait)
    )


@tool("Reindex", "index", "adds")
def reindex(
    index: Index,
    *,
    path: str = "",
    collection: str = "",
    force: Annotated[bool, "Read unchanged files again too"] = False,
) -> str:
    """Look for changes now: in all folders, one path or one collection. Rarely needed, as folders are
    watched.
    """
    if not index.folders():
        raise InvalidRequest(f"No folder has been added. {advice.add_folder(index)}")
    paths = [reach.indexed_path(index, path)] if path else []
    return _outcome(index, index.sync(paths, force=force, collection=collection or None))


@tool("Control indexing", "index", "adds")
def control_indexing(
    index: Index, *, action: Literal["status", "pause", "resume"] = "status", format: Format = "markdown"
) -> str:
    """Report indexing progress, or pause or resume it."""
    if action == "pause":
        index.pause()
    elif action == "resume":
        index.resume()
    progress = index.progress()
    return as_json(asdict(progress)) if format == "json" else indexing.progress(progress)


def _outcome(index: Index, job: int) -> str:
    report = index.wait(job, timeout=0 if index.progress().state == "paused" else JOB_SECONDS)
    return indexing.synced(report) if report else indexing.running(index.progress())
