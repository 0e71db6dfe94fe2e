"""The tools for work with many searches, which are off by default."""

from functools import partial
from typing import Annotated

from mcp_fts.index import Index
from mcp_fts.model.research_options import MAX_BATCH, MAX_COMPARED, Delimiter, ExportFormat, ExportSubject
from mcp_fts.model.search import MAX_PAGE_SIZE, MAX_PASSAGES, Match, Mode, SearchRequest, SortBy, SortOrder
from mcp_fts.render import batch, reports
from mcp_fts.render.markdown import as_json, fenced
from mcp_fts.render.research import export, related
from mcp_fts.render.search import View
from mcp_fts.server import reach, structured
from mcp_fts.server.structured import Clauses, Queries
from mcp_fts.server.tool import Filters, Format, tool


@tool("Run several searches", "research")
def batch_search(
    index: Index,
    *,
    queries: Annotated[Queries, f"Up to {MAX_BATCH}, each as in search"],
    match: Match = "auto",
    exact: bool = False,
    mode: Mode = "auto",
    filters: Filters = (),
    limit: Annotated[int, "Documents for each query", range(1, MAX_PAGE_SIZE + 1)] = 5,
    passages: Annotated[int, "For each document", range(MAX_PASSAGES + 1)] = 1,
    fields: Annotated[tuple[str, ...], "As in search"] = (),
    profile: Annotated[bool, "Explain each, as profile_query does, instead"] = False,
    format: Format = "markdown",
) -> str:
    """Run several queries in one call: synonyms, translations, or a list of things to look up. One that
    fails does not fail the rest.
    """
    shared = SearchRequest("", match, exact, filters, page_size=limit, passages=passages, mode=mode)
    requests = [(structured.label(each), partial(structured.request, each, shared)) for each in queries]
    return batch.searches(index, requests, View.of(format == "json", fields, ()), profiled=profile)


@tool("Compare queries", "research")
def compare_queries(
    index: Index,
    *,
    queries: Annotated[Queries, f"From 2 to {MAX_COMPARED}"],
    match: Match = "auto",
    exact: bool = False,
    mode: Mode = "auto",
    filters: Filters = (),
    limit: Annotated[int, "Documents in each list", range(1, 101)] = 10,
    format: Format = "markdown",
) -> str:
    """Compare what queries find: their totals, what only one finds, and changes of rank."""
    shared = SearchRequest("", match, exact, filters, mode=mode)
    found = index.research.compare([structured.request(each, shared) for each in queries], limit)
    return reports.reply(found, related.comparison, json=format == "json")


@tool("Build a query", "research")
def build_query(index: Index, *, clauses: Clauses, format: Format = "markdown") -> str:
    """Turn clauses into a correctly escaped query for search. Every must holds, one of the should, and no
    must_not. A clause's text is never read as syntax, unless its type is wildcard or regex; several texts in
    values are alternatives. distance is a phrase's slack in words, or a fuzzy word's edits.

    Example: [{"text":"notice period"},{"text":"Miet","type":"prefix","field":"title"},
    {"field":"modified_date","from":"2024"},{"text":"draft","occur":"must_not"}]
    """
    query = index.research.build_query(clauses)
    return as_json({"query": query}) if format == "json" else fenced(query)


@tool("Export results", "research", "adds")
def export_results(
    index: Index,
    *,
    query: str = "",
    what: ExportSubject = "hits",
    format: ExportFormat = "csv",
    fields: Annotated[tuple[str, ...], "Columns, e.g. path, title, modified_date, score, page, passage"] = (),
    name: Annotated[str, "A plain file name. Default: the date and time"] = "",
    match: Match = "auto",
    exact: bool = False,
    mode: Mode = "auto",
    filters: Filters = (),
    sort_by: SortBy = "score",
    sort_order: SortOrder = "desc",
    delimiter: Annotated[Delimiter, "Of a CSV. A German Excel needs semicolon"] = "auto",
) -> str:
    """Write all hits of a query, its profile, or the statistics to a new file in the export folder."""
    request = SearchRequest(query, match, exact, filters, sort_by, sort_order, mode=mode)
    format = export.implied_by(name) or format
    target = reach.new_export(index, name, export.SUFFIXES[format]) if name else None
    return export.write(index, request, export.Export(what, format, fields, delimiter), target)
