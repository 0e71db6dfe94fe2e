"""An operation gives the same through MCP, REST and the command line."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from mcp_fts import operations
from mcp_fts.cli import main
from tests.extract.containers import zipped
from tests.server import client
from tests.support import write
from tests.web import server

GERMAN = [{"field": "language", "value": "de"}]
# Times and sizes on disk differ between two calls.
VOLATILE = {"seconds", "stages_ms", "created", "indexing", "size", "before", "after"}

# An operation, its arguments, its route, and the same as a command.
READING = [
    ("search", {"query": "Vertrag", "filters": GERMAN}, "POST /search", "search Vertrag -f language=de"),
    (
        "search",
        {"sort_by": "file_size", "page": 2, "page_size": 3, "fields": ["title"]},
        "POST /search",
        "search '' --sort-by file_size --page 2 -n 3 --fields title",
    ),
    (
        "get_document",
        {"path": "mietvertrag.md", "offset": 9},
        "GET /document",
        "show mietvertrag.md --offset 9",
    ),
    ("find_lines", {"query": "Miete", "context": 1}, "POST /find_lines", "lines Miete --context 1"),
    (
        "get_document",
        {"path": "mietvertrag.md", "outline": True},
        "GET /document",
        "show mietvertrag.md --outline",
    ),
    ("get_document", {"path": "a.md", "compare_to": "b.md"}, "GET /document", "show a.md --compare-to b.md"),
    ("list_sources", {}, "GET /sources", "sources"),
    ("list_sources", {"collection": "loom-6.0"}, "GET /sources", "sources loom-6.0"),
    ("suggest_terms", {"prefix": "miet", "limit": 3}, "POST /suggest_terms", "suggest miet -n 3"),
    ("get_index_stats", {}, "GET /status", "status"),
    ("find_similar", {"path": "mietvertrag.md"}, "POST /find_similar", "similar mietvertrag.md"),
    ("find_duplicates", {"kind": "title"}, "POST /find_duplicates", "duplicates --kind title"),
    (
        "profile_query",
        {"query": "Miete", "path": "a.md", "exact": True},
        "POST /profile_query",
        "profile Miete --path a.md --exact",
    ),
    ("reindex", {"collection": "loom"}, "POST /reindex", "index --collection loom"),
    ("control_indexing", {"action": "resume"}, "POST /indexing", "resume"),
    ("list_backups", {}, "POST /list_backups", "backups"),
    ("batch_search", {"queries": ["Miete", "a:["]}, "POST /batch_search", "batch Miete a:["),
    ("compare_queries", {"queries": ["Miete", "Strom"]}, "POST /compare_queries", "compare Miete Strom"),
    ("build_query", {"clauses": ["a (b"]}, "POST /build_query", "build-query 'a (b'"),
    ("saved_searches", {}, "POST /saved_searches", "saved"),
    ("search_history", {"query": "Vertrag"}, "POST /search_history", "history Vertrag"),
    ("document_versions", {"path": "a.md"}, "POST /document_versions", "versions a.md"),
    ("get_index_trends", {"days": 5}, "POST /get_index_trends", "trends --days 5"),
    ("optimize_index", {}, "POST /optimize_index", "optimize"),
]
CHANGING = {
    "add_folder",
    "remove_folder",
    "backup_index",
    "restore_index",
    "export_results",
    "purge_index",
    "open_document",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    docs = tmp_path_factory.mktemp("front-ends").resolve() / "docs"
    shutil.copytree(Path(__file__).parents[1] / "examples", docs)
    write(docs.parent, {"home/config.toml": 'tools = ["all"]\nocr = false\nworkers = 1'})
    files = {
        "loom-6.0/a.md": "Weaving, the new way.",
        "loom-6.0/new.pdf": b"%PDF-1.7 broken",
        "loom-5.2/b.md": "Weaving, the old way.",
        "loom-5.2/old.pdf": b"%PDF-1.7 broken too",
        "birds.zip": zipped({"heron.txt": "The heron waits.", "otter.md": "The otter dives."}),
    }
    return write(docs, files)


@pytest.fixture(scope="module")
def servers(library):
    with (
        server.serving(library.parent / "home", library) as rest,
        client.serving(library.parent / "home") as mcp,
    ):
        mcp.settle()
        yield mcp, rest


@pytest.fixture
def front_ends(servers, library, monkeypatch):
    """Each takes an operation's name, arguments, route and command, and gives the reply."""
    mcp, rest = servers
    monkeypatch.setenv("MCP_FTS_HOME", str(library.parent / "home"))

    def by_tool(name, arguments, route, line):
        return mcp.call(name, **{"format": "json", **arguments})

    def by_route(name, arguments, route, line):
        method, path = route.split()
        sent = {"json" if method == "POST" else "params": arguments}
        return rest.request(method, path, **sent).raise_for_status().text

    def by_command(name, arguments, route, line):
        done = CliRunner().invoke(main, [*shlex.split(line), "--json"], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return by_tool, by_route, by_command


def steady(reply):
    return json.loads(reply, object_hook=lambda data: {k: v for k, v in data.items() if k not in VOLATILE})


@pytest.fixture
def agreed(front_ends):
    def ask(*case):
        first, *others = (steady(front_end(*case)) for front_end in front_ends)
        assert others == [first, first]
        return first

    return ask


def test_every_tool_is_compared():
    assert {name for name, *_ in READING} | CHANGING == operations.tools().keys()


@pytest.mark.parametrize("case", READING, ids=[line for *_, line in READING])
def test_the_front_ends_agree(front_ends, case):
    by_tool, by_route, by_command = (steady(front_end(*case)) for front_end in front_ends)
    assert by_tool == by_route == by_command


def test_a_collection_with_its_version_means_the_same_everywhere(agreed):
    named = {"collection": "loom-6.0", "unread": True}
    unread = agreed("list_sources", named, "GET /sources", "sources loom-6.0 --unread")["unread"]
    assert [Path(file["path"]).name for file in unread] == ["new.pdf"]
    asked = {"query": "weaving", "filters": [{"field": "collection", "value": "loom-6.0"}]}
    hits = agreed("search", asked, "POST /search", "search weaving -f collection=loom-6.0")["documents"]
    assert [Path(hit["path"]).name for hit in hits] == ["a.md"]


def test_a_member_has_its_own_extension(agreed):
    asked = {"query": "otter", "fields": ["file_extension"], "facets": ["file_extension"]}
    line = "search otter --fields file_extension --facets file_extension"
    found = agreed("search", asked, "POST /search", line)
    assert found["documents"][0]["file_extension"] == found["facets"]["file_extension"][0]["value"] == "md"


def test_an_export_has_the_format_asked_for_or_else_that_of_its_name(front_ends, library):
    exports = library.parent / "home" / "exports"
    for number, front_end in enumerate(front_ends):
        for asked, start in (({"format": "csv"}, "\ufeffpath"), ({"format": None}, "{")):
            name = f"{number}-{asked['format']}.json"
            line = f"export heron -o '{exports / name}'" + " --format csv" * bool(asked["format"])
            front_end(
                "export_results", {"query": "heron", "name": name, **asked}, "POST /export_results", line
            )
            [file] = exports.glob(f"{name}*")
            assert file.read_text("utf-8").startswith(start)


def test_the_front_ends_change_the_index_alike(front_ends, library):
    """Each goes through the same steps, which leave the index as they found it."""
    folder, replies = str(library / "loom-5.2"), []
    for front_end in front_ends:
        backup = library.parent / "home" / "backups" / "whole.db"
        steps = [
            ("backup_index", {"name": "whole"}, f"backup '{backup}'"),
            ("remove_folder", {"path": folder}, f"remove '{folder}'"),
            ("add_folder", {"path": folder}, f"index '{folder}'"),
            ("purge_index", {"confirm": True}, "purge --yes"),
            ("restore_index", {"name": "whole", "confirm": True}, "restore whole.db --yes"),
        ]
        replies.append([steady(front_end(name, given, f"POST /{name}", line)) for name, given, line in steps])
        replies[-1][2] = replies[-1][2]["report"]  # the command that adds is the operation reindex
        for file in backup.parent.glob("*.db"):
            file.unlink()
    assert replies[1:] == replies[:1] * 2


def test_a_command_names_its_own_arguments():
    said = CliRunner().invoke(main, ["search", "x", "-n", "500"]).output
    assert "--page-size must be" in said
    assert "Did you mean 'search'?" in CliRunner().invoke(main, ["serach"]).output


def test_rest_is_bounded_as_a_tool_is(servers):
    mcp, rest = servers
    assert "from 1 to 20" in mcp.refusal("batch_search", queries=["a"] * 21)
    assert "from 1 to 20" in rest.post("/batch_search", json={"queries": ["a"] * 21}).json()["error"]
    assert "`action` is needed" in rest.post("/indexing", json={}).json()["error"]
