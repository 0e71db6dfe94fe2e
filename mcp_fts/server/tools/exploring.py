"""The tools that explain a search, and find documents by other documents."""

from typing import Annotated

from mcp_fts.index import Index
from mcp_fts.model.research_options import THRESHOLD, DuplicateKind, ProfilePart
from mcp_fts.model.search import Match, Mode, SearchRequest
from mcp_fts.render import reports
from mcp_fts.render.research import profile, related
from mcp_fts.server.tool import Filters, Format, tool


@tool("Find similar documents", "search")
def find_similar(
    index: Index,
    *,
    path: str,
    member: str = "",
    filters: Filters = (),
    limit: Annotated[int, range(1, 101)] = 10,
    format: Format = "markdown",
) -> str:
    """Find documents on the same subject as an indexed one, and name the terms they share."""
    found = index.research.similar(path, member, filters, limit)
    return reports.reply(found, related.similar, json=format == "json")


@tool("Find duplicates", "search")
def find_duplicates(
    index: Index,
    *,
    kind: Annotated[DuplicateKind, "near: also the same text in another format or lightly edited"] = "near",
    threshold: Annotated[float, "For near: share of the text, 0.5 to 1"] = THRESHOLD,
    filters: Filters = (),
    limit: Annotated[int, "Groups", range(1, 1001)] = 20,
    format: Format = "markdown",
) -> str:
    """Group duplicates, with the space wasted and one to keep. Deletes nothing."""
    found = index.research.duplicates(kind, threshold, filters, limit)
    return reports.reply(found, related.duplicates, json=format == "json")


@tool("Explain a search", "search")
def profile_query(
    index: Index,
    *,
    query: str = "",
    path: Annotated[str, "Why is this file missing, or ranked where it is?"] = "",
    member: str = "",
    match: Match = "auto",
    exact: bool = False,
    mode: Mode = "auto",
    filters: Filters = (),
    include: Annotated[tuple[ProfilePart, ...], "More detail"] = (),
    format: Format = "markdown",
) -> str:
    """When a search disappoints, learn why: how it was parsed, each word's forms and frequency, times, and
    what to change. See guide://profile.
    """
    found = index.research.profile(
        SearchRequest(query, match, exact, filters, mode=mode), include, path, member
    )
    return reports.reply(found, profile.lines, json=format == "json")
