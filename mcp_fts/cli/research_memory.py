"""The commands for what is remembered: saved searches, history, versions and trends."""

from typing import Any

import click

from mcp_fts.cli.common import JSON_OPTION, command, say
from mcp_fts.cli.options import FILTER_OPTION, limit_option, located, matching
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest

_DAYS = click.IntRange(1, 36_500)


@command()
@click.argument("action", type=click.Choice(["list", "save", "run", "delete"]), default="list")
@click.argument("name", default="")
@click.argument("query", default="")
@matching
@FILTER_OPTION
@click.option("--overwrite", is_flag=True, help="Replace another search of this name.")
@limit_option(20, "New documents to show.")
@JSON_OPTION
def saved(
    index: Index, action: str, name: str, overwrite: bool, limit: int, json: bool, **request: Any
) -> None:
    """Keep named searches, and see what is new in them.

    \b
      mcp-fts saved save reminders "Mahnung OR reminder"
      mcp-fts saved run
    """
    from mcp_fts.render.research import history as memory

    if (action == "save") != bool(request["query"] or request["filters"]):
        raise click.UsageError("save needs NAME, and QUERY or --filter. No other action takes those two.")
    searches = index.research.saved
    if action == "save":
        say(memory.saved(searches.save(name, SearchRequest(**request), overwrite=overwrite), json=json))
    elif action == "delete":
        say(memory.deleted(searches.delete(name), json=json))
    elif action == "run":
        say(memory.run(index, name, limit, json=json, limit=None))
    else:
        say(memory.searches(searches.all(), json=json, limit=None))


@command()
@click.argument("containing", default="", metavar="[TEXT]")
@click.option("--days", type=_DAYS, default=30, help="How far back.")
@limit_option(30, "How many entries.")
@click.option("--clear", is_flag=True, help="Erase the whole history.")
@JSON_OPTION
def history(index: Index, clear: bool, json: bool, **arguments: Any) -> None:
    """List earlier queries and opened documents.

    They are recorded only while the setting `tools` has search_history.
    """
    from mcp_fts.render import reports
    from mcp_fts.render.research import history as memory

    if clear and arguments["containing"]:
        raise click.UsageError("--clear erases the whole history. Leave out TEXT.")
    if clear:
        index.research.clear_history()
    say(reports.reply(index.research.history(**arguments), memory.history, json=json, limit=None))


@command()
@click.argument("path", type=located)
@click.option("--version", type=int, metavar="N", help="By default, the newest earlier one.")
@click.option("--text", is_flag=True, help="Print its text, instead of the changes from it to the next.")
@JSON_OPTION
def versions(index: Index, path: str, version: int | None, text: bool, json: bool) -> None:
    """List a file's earlier texts, and show what changed.

    They are recorded only while the setting `tools` has document_versions.
    """
    from mcp_fts.render.research import history as memory

    say(memory.versions(index.research.versions(path, version), text, 0, json=json, limit=None))


@command()
@click.option("--days", type=_DAYS, default=90, help="How far back.")
@JSON_OPTION
def trends(index: Index, days: int, json: bool) -> None:
    """Show documents, size and query times over time."""
    from mcp_fts.render.research import history as memory

    say(memory.trends(index.research.trends(days), json=json, limit=None))
