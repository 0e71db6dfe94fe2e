"""Work with many searches or many hits."""

from dataclasses import replace
from typing import Annotated, Any, get_args

from mcp_fts.errors import FtsError
from mcp_fts.model.replies import BuiltQuery, Exported, QueryPart, Searches
from mcp_fts.model.research import Clause, Comparison
from mcp_fts.model.research_options import (
    MAX_BATCH,
    MAX_COMPARED,
    Delimiter,
    ExportFormat,
    ExportSubject,
    ProfilePart,
)
from mcp_fts.model.search import MAX_PAGE_SIZE
from mcp_fts.operations import files, structured
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.documents import get_index_stats
from mcp_fts.operations.explore import explain
from mcp_fts.operations.operation import operation
from mcp_fts.operations.options import MATCHING, SORTING, Matching, Query, Sorting, check_batch, how_many
from mcp_fts.operations.search import Fields, Passages, run
from mcp_fts.render import document, search
from mcp_fts.render.research import export, related
from mcp_fts.render.view import View
from mcp_fts.store.file.snapshot import free_name

_EACH = "A tool or route also takes an object with `query` and its own options of `search`."


@operation(
    "Run several searches",
    "Run several queries. One that fails does not fail the rest.",
    search.batch,
    group="research",
    commands=["batch queries"],
)
def batch_search(
    call: Call,
    *,
    queries: Annotated[
        tuple[Any, ...],
        Arg(f"Up to {MAX_BATCH}, each as in search.", _EACH, type=structured.QUERIES, metavar="QUERY"),
    ],
    matching: Matching = MATCHING,
    limit: Annotated[int, how_many(MAX_PAGE_SIZE, "Documents for each query.")] = 5,
    passages: Passages = 1,
    fields: Fields = (),
    profile: Annotated[bool, Arg("Explain each, as profile_query does, instead.")] = False,
) -> Searches:
    """Run several searches of the user's documents at once: synonyms, translations, or a list. One that
    fails does not fail the rest.
    """
    check_batch(call, queries)
    shared, parts = matching.request("", page_size=limit, passages=passages), []
    for query in queries:
        try:
            request = structured.request(query, shared)
            parts.append(
                QueryPart(
                    structured.label(query), explain(call, request) if profile else run(call, request, fields)
                )
            )
        except FtsError as error:
            parts.append(QueryPart.failed(structured.label(query), error))
    return Searches(parts)


@operation(
    "Compare queries",
    "Compare what queries find, and how they rank it.",
    related.comparison,
    group="research",
    counts=True,
    commands=["compare queries"],
)
def compare_queries(
    call: Call,
    *,
    queries: Annotated[
        tuple[Any, ...], Arg(f"From 2 to {MAX_COMPARED}.", _EACH, type=structured.QUERIES, metavar="QUERY")
    ],
    matching: Matching = MATCHING,
    limit: Annotated[int, how_many(100, "Documents in each list.", "The counts cover all hits.")] = 10,
) -> Comparison:
    """Compare searches of the user's documents: totals, what only one finds, and changes of rank."""
    from mcp_fts.research.compare import compare

    requests = [structured.request(each, matching.request("")) for each in queries]
    with call.index.read() as connection:
        return compare(connection, call.index.settings, requests, limit)


@operation(
    "Build a query",
    """Turn clauses into a correctly escaped query.

    mcp-fts build-query 'notice period' '{"text": "draft", "occur": "must_not"}'""",
    search.built_query,
    group="research",
    commands=["build-query clauses"],
)
def build_query(
    call: Call,
    *,
    clauses: Annotated[
        tuple[Clause, ...],
        Arg(
            "Each a text to find as it is, or a JSON object; up to 200 texts in all.",
            type=structured.CLAUSES,
            metavar="CLAUSE",
        ),
    ],
) -> BuiltQuery:
    """Turn clauses into a correctly escaped query for search. Every must holds, one of the should, and no
    must_not. A clause's text is never read as syntax, unless its type is wildcard or regex; several texts in
    values are alternatives. distance is a phrase's slack in words, or a fuzzy word's edits.

    Example: [{"text":"notice period"},{"text":"Miet","type":"prefix","field":"title"},
    {"field":"date","from":"2024"},{"text":"draft","occur":"must_not"}]
    """
    from mcp_fts.research.clauses import build

    return BuiltQuery(build(clauses, call.index.custom_fields()))


@operation(
    "Export results",
    "Write all hits of a query, its profile, or the statistics to a new file.",
    document.reply,
    group="research",
    counts=True,
    effect="adds",
    commands=["export [query]"],
)
def export_results(
    call: Call,
    *,
    query: Query = "",
    what: Annotated[ExportSubject, Arg("All hits, the query's profile, or the index's statistics.")] = "hits",
    format: Annotated[ExportFormat | None, Arg("Default: as name ends, or csv.")] = None,
    fields: Annotated[
        tuple[str, ...],
        Arg(
            "Columns, e.g. path, title, date, score, page, passage.",
            "Or the parts of a profile or of the statistics.",
            metavar="A,B",
        ),
    ] = (),
    name: Annotated[
        str,
        Arg(
            "A plain file name. Default: the date and time.",
            "The command also takes a path. Nothing is overwritten.",
            option="--output -o",
            metavar="FILE",
        ),
    ] = "",
    matching: Matching = MATCHING,
    sorting: Sorting = SORTING,
    delimiter: Annotated[
        Delimiter,
        Arg(
            "Of a CSV. A German Excel needs semicolon.", "auto is that where the system's language is German."
        ),
    ] = "auto",
) -> Exported:
    """Export all hits of a document search, its profile, or the statistics to a new file."""
    from mcp_fts.research.results import all_hits

    index, request = call.index, matching.request(query, **vars(sorting))
    format = format or export.implied_by(name) or "csv"
    suffix = export.SUFFIXES[format]
    target = (
        call.new_export(name, suffix) if name else free_name(index.settings.export_folder, "export", suffix)
    )
    if what == "hits":
        columns = export.columns(fields)
        with index.read() as connection:
            hits = all_hits(
                connection, index.settings, replace(request, passages=int(export.needs_passage(columns)))
            )
        table = export.of_hits(query, hits, columns)
    else:
        whole = replace(call, view=View())  # a file has room for all
        report = (
            explain(call, request, get_args(ProfilePart)) if what == "profile" else get_index_stats(whole)
        )
        table = export.of_report(f"the {what}", report, fields)
    return Exported(files.write(index, export.encoded(table, format, delimiter), target), table.what)
