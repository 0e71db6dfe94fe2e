"""The commands that explain, compare and export searches, and find documents by other documents."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from mcp_fts.cli.common import JSON_OPTION, PATH, command, say, style
from mcp_fts.cli.options import (
    FILTER_OPTION,
    MEMBER_OPTION,
    choice_option,
    limit_option,
    located,
    matching,
    sorting,
)
from mcp_fts.index import Index
from mcp_fts.model import research_options as options
from mcp_fts.model.search import MAX_PASSAGES, SearchRequest
from mcp_fts.render.markdown import as_json
from mcp_fts.render.search import View

_QUERIES = click.argument("queries", nargs=-1, required=True, metavar="QUERY...")


@command("profile")
@click.argument("query")
@click.option(
    "--path", type=located, default="", metavar="FILE", help="Why it is missing, or ranks as it does."
)
@MEMBER_OPTION
@matching
@FILTER_OPTION
@click.option(
    "--include", type=click.Choice(get_args(options.ProfilePart)), multiple=True, help="More detail."
)
@JSON_OPTION
def profile_query(
    index: Index, path: str, member: str, include: tuple[options.ProfilePart, ...], json: bool, **request: Any
) -> None:
    """Explain a search: its words, its time, and what to change."""
    from mcp_fts.render import reports
    from mcp_fts.render.research import profile

    found = index.research.profile(SearchRequest(**request), include, path, member)
    say(reports.reply(found, profile.lines, json=json, limit=None))


@command()
@click.argument("path", type=located)
@MEMBER_OPTION
@FILTER_OPTION
@limit_option(10, "How many documents.")
@JSON_OPTION
def similar(index: Index, json: bool, **arguments: Any) -> None:
    """Find documents on the same subject as an indexed one."""
    from mcp_fts.render import reports
    from mcp_fts.render.research import related

    say(reports.reply(index.research.similar(**arguments), related.similar, json=json, limit=None))


@command()
@choice_option("--kind", options.DuplicateKind, "Near-identical texts, identical files, or equal titles.")
@click.option(
    "--threshold", type=float, default=options.THRESHOLD, help="For near: the text in common, 0.5 to 1."
)
@FILTER_OPTION
@click.option("--limit", "-n", type=click.IntRange(1), help="Only so many groups.")
@JSON_OPTION
def duplicates(index: Index, json: bool, **arguments: Any) -> None:
    """Group duplicates, with one to keep. Nothing is deleted."""
    from mcp_fts.render import reports
    from mcp_fts.render.research import related

    say(reports.reply(index.research.duplicates(**arguments), related.duplicates, json=json, limit=None))


@command("batch")
@_QUERIES
@matching
@FILTER_OPTION
@limit_option(5, "Documents for each query.")
@click.option("--passages", type=click.IntRange(0, MAX_PASSAGES), default=1, help="For each document.")
@click.option("--profile", is_flag=True, help="Explain each instead.")
@JSON_OPTION
def batch_search(
    index: Index, queries: tuple[str, ...], limit: int, profile: bool, json: bool, **shared: Any
) -> None:
    """Run several queries. One that fails does not fail the rest."""
    from mcp_fts.render import batch

    requests = [(query, partial(SearchRequest, query, page_size=limit, **shared)) for query in queries]
    say(batch.searches(index, requests, replace(View(json), limit=None, style=style()), profiled=profile))


@command()
@_QUERIES
@matching
@FILTER_OPTION
@limit_option(10, "Documents in each list.")
@JSON_OPTION
def compare(index: Index, queries: tuple[str, ...], limit: int, json: bool, **shared: Any) -> None:
    """Compare what queries find, and how they rank it."""
    from mcp_fts.render import reports
    from mcp_fts.render.research import related

    found = index.research.compare([SearchRequest(query, **shared) for query in queries], limit)
    say(reports.reply(found, related.comparison, json=json, limit=None))


@command("build-query")
@click.argument("clauses", nargs=-1, required=True, metavar="CLAUSE...")
@JSON_OPTION
def build_query(index: Index, clauses: tuple[str, ...], json: bool) -> None:
    """Turn clauses into a correctly escaped query.

    A clause is a text to find as it is, or a JSON object as the build_query tool takes it.

    \b
      mcp-fts build-query 'notice period' '{"text": "draft", "occur": "must_not"}'
    """
    from mcp_fts.server import arguments, structured

    query = index.research.build_query(
        [structured.clause(each) for text in clauses for each in arguments.items(text)]
    )
    say(as_json({"query": query}) if json else query)


@command("export")
@click.argument("query", default="")
@choice_option("--what", options.ExportSubject, "All hits, the query's profile, or the index's statistics.")
@click.option(
    "--format", type=click.Choice(get_args(options.ExportFormat)), help="By default as FILE ends, or csv."
)
@click.option("--fields", multiple=True, metavar="A,B", help="The columns, such as path,title,passage.")
@click.option("--output", "-o", type=PATH, metavar="FILE", help="By default, one in the export folder.")
@matching
@FILTER_OPTION
@sorting
@choice_option("--delimiter", options.Delimiter, "Of a CSV. A German Excel needs semicolon.")
def export_results(
    index: Index,
    what: options.ExportSubject,
    format: options.ExportFormat | None,
    fields: tuple[str, ...],
    output: Path | None,
    delimiter: options.Delimiter,
    **request: Any,
) -> None:
    """Write all hits of a query to a new file."""
    from mcp_fts.render.research import export

    chosen = export.Export(what, format or export.implied_by(str(output)) or "csv", fields, delimiter)
    say(export.write(index, SearchRequest(**request), chosen, output))
