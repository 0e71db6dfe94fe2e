"""The REST endpoints. Like a tool, each is a function of the index and its keyword-only arguments."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

from starlette.responses import Response

from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.model.catalog import Sources, Tree
from mcp_fts.model.crawl import Progress
from mcp_fts.model.search import SearchRequest
from mcp_fts.render import advice, catalog, document
from mcp_fts.render import search as results
from mcp_fts.render.markdown import encodable
from mcp_fts.server import arguments, reach, tools
from mcp_fts.server.http import shapes
from mcp_fts.server.http.replies import reply
from mcp_fts.server.tool import JOB_SECONDS, Format

MaxChars = Annotated[int, "The most text in the reply", range(1, 1_000_001)]
Offset = Annotated[int, "The `next_offset` of an earlier reply"]


def search(
    index: Index,
    *,
    format: Format = "json",
    offsets: Annotated[bool, "Passages as plain text, with `highlights` in place of `**`"] = False,
    **asked: Any,
) -> object:
    """Search, with the arguments of the `search` tool."""
    view = results.View.of(format == "json", asked.pop("fields", ()), asked.pop("facets", ()))
    request = SearchRequest(**asked)
    if not view.json:
        text = results.answer(index, request, replace(view, limit=None))
        return Response(encodable(text), media_type="text/markdown")
    result = index.search(view.narrow(request, index.custom_facets))
    data = results.data(result, view)
    if offsets:
        for hit, shown in zip(result.hits, data["documents"], strict=True):
            for passage, known in zip(hit.passages, shown.get("passages", ()), strict=False):
                known |= {"text": passage.text, "highlights": passage.highlights}
    return data


def retrieve(
    index: Index,
    *,
    chunk_id: Annotated[int, "From a search. A file gets new ids when it changes."],
    context: Annotated[int, "Chunks on either side"] = 0,
    offset: Offset = 0,
    max_chars: MaxChars = 100_000,
) -> object:
    """Read a chunk, and the text around it."""
    return document.data(index.excerpt(chunk_id=chunk_id, context=context, offset=offset, limit=max_chars))


def get_document(
    index: Index,
    *,
    path: Annotated[str, "As a search gives it"],
    member: Annotated[str, "A document inside a ZIP file or mailbox"] = "",
    pages: Annotated[str, "Pages, slides or sheets, e.g. 3-5,9"] = "",
    offset: Offset = 0,
    max_chars: MaxChars = 100_000,
) -> object:
    """Read an indexed document, or list the members of an archive or mailbox."""
    return document.data(
        index.excerpt(path=path, member=member or None, pages=pages or None, offset=offset, limit=max_chars)
    )


def status(index: Index, *, limit: Annotated[int, "The most unread and stale files listed"] = 1000) -> object:
    """Counts, folders, indexing progress, and what could not be read."""
    return catalog.status_data(index, reach.without_private_paths(index.statistics(limit)), index.progress())


def sources(
    index: Index,
    *,
    collection: Annotated[str, "Give this one's tree, e.g. django or django-6.0"] = "",
    path: Annotated[str, "Only this folder of the tree"] = "",
    limit: Annotated[int, "The most collections, or entries of a tree", range(1, 1_000_001)] = 1000,
) -> object:
    """The added folders and the collections with their versions, or one collection's tree."""
    if path and not collection:
        raise InvalidRequest("`path` picks a folder of one collection's tree. Give `collection` too.")
    return asdict(index.tree(collection, path or None, limit) if collection else index.sources(limit))


def reindex(
    index: Index,
    *,
    path: Annotated[str, "Only this folder or file"] = "",
    collection: Annotated[str, "Only this collection"] = "",
    force: Annotated[bool, "Read unchanged files again too"] = False,
) -> object:
    """Look for changes now. If that takes more than a few seconds, the reply is 202 and the job goes on."""
    if not index.folders():
        raise InvalidRequest(f"No folder has been added. {advice.add_folder(index)}")
    paths = [reach.indexed_path(index, path)] if path else []
    job = index.sync(paths, force=force, collection=collection or None)
    report = index.wait(job, timeout=0 if index.progress().state == "paused" else JOB_SECONDS)
    return reply(asdict(shapes.Reindexed(report, index.progress())), 200 if report else 202)


def progress(index: Index) -> object:
    """How far indexing has got. It is cheap enough to poll."""
    return asdict(index.progress())


def control_indexing(index: Index, *, action: Literal["pause", "resume"]) -> object:
    """Pause or resume indexing, in every process."""
    (index.pause if action == "pause" else index.resume)()
    return progress(index)


@dataclass(frozen=True)
class Endpoint:
    method: Literal["GET", "POST"]  # the arguments are in the URL, or in a JSON body
    path: str
    function: Callable[..., object]  # gives data for JSON, or a whole response
    arguments: Mapping[str, arguments.Argument]
    shape: Any  # of the reply
    may_go_on: bool = False  # whether it may answer 202


def _endpoint(
    method: Literal["GET", "POST"], path: str, function: Callable[..., object], shape: Any
) -> Endpoint:
    return Endpoint(method, path, function, arguments.declared(function), shape)


_SEARCH_ARGUMENTS = {**tools.ALL["search"].arguments, **arguments.declared(search)}

ENDPOINTS = (
    Endpoint("POST", "/search", search, _SEARCH_ARGUMENTS, shapes.Results),
    _endpoint("GET", "/retrieve/{chunk_id}", retrieve, shapes.Text),
    _endpoint("GET", "/document", get_document, shapes.Text | shapes.Members),
    _endpoint("GET", "/status", status, shapes.Status),
    _endpoint("GET", "/sources", sources, Sources | Tree),
    replace(_endpoint("POST", "/reindex", reindex, shapes.Reindexed), may_go_on=True),
    _endpoint("GET", "/progress", progress, Progress),
    _endpoint("POST", "/indexing", control_indexing, Progress),
)
