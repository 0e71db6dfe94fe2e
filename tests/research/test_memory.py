"""What is remembered, when, and how it is erased."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import apsw

from mcp_fts.catalog.excerpt import find_document
from mcp_fts.config import load_settings
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from mcp_fts.operations.call import Call
from mcp_fts.operations.history import document_versions, get_index_trends, search_history
from mcp_fts.research.versions import differences, versions
from mcp_fts.store import history
from mcp_fts.store.tables import versions as stored_versions
from tests.server.client import serving
from tests.support import write


def sync(index, docs, files, **options):
    write(docs, files)
    index.add(docs)
    index.wait(index.sync(**options))


def holds(home, word):
    return any(word.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_the_tools_remember_and_removing_erases(docs, home):
    write(docs, {"work/rent.txt": "Rent list\nThe rent is quokka euros.\n", "other.txt": "Old news."})
    with serving(home, docs, MCP_FTS_TOOLS="all") as server:
        server.settle()
        assert "finds 1 document" in server.call("saved_searches", action="save", name="Rent", query="rent")
        assert "`overwrite`" in server.refusal("saved_searches", action="save", name="rent", query="lease")
        write(docs, {"work/rent.txt": "Rent list\nThe rent is nine euros.\n", "new.txt": "A rent increase."})
        write(docs, {"other.txt": "Fresh news."})
        server.call("reindex")
        server.settle()

        news = server.data("saved_searches", action="run", name="rent")
        assert [[Path(hit["path"]).name for hit in news[key]] for key in ("new", "changed")] == [
            ["new.txt"],
            ["rent.txt"],
        ]
        server.call("reindex", force=True)
        server.settle()
        assert "2 documents, nothing new" in server.call("saved_searches", action="run")

        reply = server.call("document_versions", path="rent.txt")
        assert "1 earlier text" in reply
        assert "- The rent is quokka euros.\n+ The rent is nine euros." in reply
        assert server.data("document_versions", path="rent.txt", show="text")["text"].startswith("Rent list")

        for query in ("wombat", "rent", "rent"):
            server.call("search", query=query)
        server.call("get_document", path="rent.txt")
        server.call("get_document", path="rent.txt", offset=3)
        past = server.data("search_history")
        assert [entry.get("total") for entry in past["entries"]] == [None, 2, 2, 0]
        assert (past["frequent"], Path(past["entries"][0]["path"]).name) == ([["rent", 2]], "rent.txt")
        trends = server.data("get_index_trends")
        assert [each["documents"] for each in trends["growth"]][:: len(trends["growth"]) - 1] == [2, 3]
        assert sum(day["searches"] for day in trends["query_times"]) == 3
        assert "+1 documents" in server.call("get_index_trends")

        server.call("backup_index", name="copy")
        assert not holds(home / "backups", "wombat")
        (home / "backups/copy.db").unlink()
        assert (holds(home, "quokka"), holds(home, "wombat")) == (True, True)
        server.call("remove_folder", path=str(docs / "work"))
        server.settle()
        assert (holds(home, "quokka"), holds(home, "wombat"), holds(home, "rent.txt")) == (False,) * 3
        assert len(server.data("document_versions", path="other.txt")["versions"]) == 1

        server.call("search", query="wombat")
        server.call("purge_index", confirm=True)
        server.settle()
        assert (holds(home, "Old news"), holds(home, "wombat"), holds(home, "Rent")) == (False,) * 3
        assert server.data("saved_searches")["count"] == 0


def test_only_while_some_process_has_the_tool_is_anything_recorded(docs, home):
    with Index() as writer:
        sync(writer, docs, {"a.txt": "one two"})
        with serving(home, MCP_FTS_TOOLS="document_versions") as server:
            server.call("document_versions", path="a.txt")
            assert document_versions(Call(writer), path="a.txt").recording
        sync(writer, docs, {"a.txt": "one, two"})
        writer.search(SearchRequest("quokka"))
        writer.excerpt(path="a.txt", limit=10)
        found = document_versions(Call(writer), path="a.txt")
        assert (found.versions, found.recording, get_index_trends(Call(writer)).query_times) == (
            [],
            False,
            None,
        )
        assert not history.file_of(writer.path).exists()

        with Index(settings=replace(writer.settings, tools=("research",))) as reader:
            reader.folders()
            sync(writer, docs, {"a.txt": "one, two, one"})
        (docs / "a.txt").rename(docs / "one.txt")
        sync(writer, docs, {})
        assert document_versions(Call(writer), path="one.txt", show="text").text.strip() == "one, two"


def test_versions_are_bounded_and_the_same_text_is_none(index, tmp_path):
    with closing(apsw.Connection(index.backup(tmp_path / "copy.db").path)) as connection:
        document = find_document(connection, "repairs.txt")
        stored_versions.keep_version(
            connection, document, "other bytes", stored_versions.start_of(connection, document)
        )
        for _ in range(stored_versions.VERSIONS_PER_FILE + 2):
            stored_versions.keep_version(connection, document, "other bytes", "other text")
        found = versions(connection, document, None, recording=True)
    assert [version.number for version in found.versions] == list(range(3, 13))


def test_a_paragraph_is_compared_by_its_sentences():
    old = "Nothing changes here. " * 20 + "The rent is 500. It is due monthly."
    assert [(each.action, each.text) for each in differences(old, old.replace("500", "550"))] == [
        ("removed", "The rent is 500."),
        ("added", "The rent is 550."),
    ]


def test_a_damaged_history_is_replaced_and_fails_no_search(home):
    remembering = Index(settings=replace(load_settings(), tools=("search_history",)))
    remembering.search(SearchRequest("first"))
    history.file_of(remembering.path).write_bytes(b"junk" * 2000)
    for query in ("second", "third"):
        assert remembering.search(SearchRequest(query)).total == 0
    assert [entry.query for entry in search_history(Call(remembering)).entries] == ["third"]
    search_history(Call(remembering), action="clear")
    assert b"third" not in history.file_of(remembering.path).read_bytes()
    remembering.close()
