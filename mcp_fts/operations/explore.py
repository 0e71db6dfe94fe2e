"""Finding documents by other documents, and explaining a search.

`research/` is imported on first use, since it brings NumPy along.
"""

from dataclasses import replace
from typing import Annotated

from mcp_fts.catalog.excerpt import find_document
from mcp_fts.errors import NotFound
from mcp_fts.model.research import Duplicates, Similar
from mcp_fts.model.research_options import THRESHOLD, DuplicateKind, ProfilePart
from mcp_fts.model.research_profile import Explanation, Profile
from mcp_fts.model.search import SearchRequest
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import Binding, operation
from mcp_fts.operations.options import MATCHING, Filters, IndexedPath, Matching, Member, Query, how_many
from mcp_fts.render.research import profile, related


@operation(
    "Find similar documents",
    "Find documents on the same subject as an indexed one, with the terms that they share.",
    related.similar,
    group="search",
    counts=True,
    commands=["similar path"],
)
def find_similar(
    call: Call,
    *,
    path: IndexedPath,
    member: Member = "",
    filters: Filters = (),
    limit: Annotated[int, how_many(100)] = 10,
) -> Similar:
    """Find the user's documents on the same subject as one that search has found."""
    from mcp_fts.research.similar import similar

    with call.index.read() as connection:
        document = find_document(connection, call.document(path), member or None)
        return similar(connection, call.index.settings, document, filters, limit)


@operation(
    "Find duplicates",
    "Group duplicates, the most wasteful first, with one to keep. Nothing is deleted.",
    related.duplicates,
    group="search",
    counts=True,
    commands=[Binding("duplicates", {"limit": None})],
)
def find_duplicates(
    call: Call,
    *,
    kind: Annotated[DuplicateKind, Arg("near: also other formats of a text, and drafts.")] = "near",
    threshold: Annotated[float, Arg("For near: shared text, 0.5 to 1.")] = THRESHOLD,
    filters: Filters = (),
    limit: Annotated[int | None, how_many(1000, "Groups.", "The command lists all by default.")] = 20,
) -> Duplicates:
    """Find duplicates and drafts among the user's files, and which to keep. Deletes nothing."""
    from mcp_fts.research import duplicates, results

    with call.index.read() as connection:
        among = results.filtered(connection, call.index.settings, filters)
        if kind == "near" and call.requester == "tool":
            duplicates.check_size(connection, among)
        return duplicates.duplicates(connection, among, kind, threshold, limit)


@operation(
    "Explain a search",
    "Explain a search: its words, its time, and what to change.",
    profile.lines,
    group="search",
    commands=["profile query"],
)
def profile_query(
    call: Call,
    *,
    query: Query = "",
    path: Annotated[str, Arg("A file that is missing or ranked badly.", metavar="FILE")] = "",
    member: Member = "",
    matching: Matching = MATCHING,
    include: Annotated[tuple[ProfilePart, ...], Arg("More detail.")] = (),
) -> Profile:
    """Learn why a search of the user's documents missed a file, and what to change."""
    return explain(call, matching.request(query), include, call.document(path), member)


def explain(
    call: Call, request: SearchRequest, parts: tuple[ProfilePart, ...] = (), path: str = "", member: str = ""
) -> Profile:
    from mcp_fts.research.explanation import Explainer
    from mcp_fts.research.profile import run

    index = call.index
    with index.read() as connection:
        search, found = run(connection, index.settings, request, parts)
        if not path:
            return found
        try:
            document = find_document(connection, path, member or None)
        except NotFound as error:
            reasons = [] if member else index.explain(path)
            return replace(found, verdict=Explanation("not indexed", reasons or [str(error)]))
        return replace(found, verdict=Explainer(connection, index.settings, search, document).explain())
