import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from mcp import MCPError

from tests.server.client import serving

ROOT = Path(__file__).parents[2]
LONG = "".join(f'Absatz {number} erzählt vom "ruhigen" Wetter an der Küste.\n\n' for number in range(2000))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    docs = tmp_path_factory.mktemp("library").resolve() / "docs"
    shutil.copytree(ROOT / "examples", docs)
    (docs / "lang.txt").write_text(LONG + "Am Ende stand ein Leuchtturm.\n", "utf-8")
    (docs / "broken.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    (docs / "many").mkdir()
    for number in range(100):
        section = (
            f"## Teil\n\nDer Zebrafink {number} sitzt {'sehr ' * 70}still.\n\n" + "Nichts regt sich. " * 130
        )
        (docs / "many" / f"{number}.md").write_text(f"# Bericht {number}\n\n" + f"{section}\n\n" * 3, "utf-8")
    if sys.platform == "linux":
        (docs / os.fsdecode(b"M\xfcll.txt")).write_text("Altglas")
    return docs


@pytest.fixture(scope="module")
def server(library):
    with serving(library.parent / "home", library) as session:
        session.settle()
        yield session


def test_the_handshake_free_era_works_too(server, library):
    with serving(library.parent / "home", mode="auto") as modern:
        assert modern.client.protocol_version >= "2026" > server.client.protocol_version
        assert modern.ask("list_tools").tools == server.ask("list_tools").tools
        assert modern.found("Stellplatz") == ["mietvertrag.md"]
        assert "`filters`" in modern.refusal("search", filter="language:de")


def test_the_default_tool_list_is_small_flat_and_annotated(server):
    tools = server.ask("list_tools").tools
    listed = json.dumps([tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools])
    assert len(listed.encode()) < 15_000
    assert not re.search(r"anyOf|oneOf|allOf|\$ref", listed)
    assert "purge_index" not in listed
    for tool in tools:
        assert tool.title
        assert 0 < len(tool.description) < 1024
        assert all(schema.get("description") for schema in tool.input_schema["properties"].values())
        if filters := tool.input_schema["properties"].get("filters"):
            assert "field" in filters["items"]["properties"]
        assert all(isinstance(schema["type"], str) for schema in tool.input_schema["properties"].values())
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {
        "remove_folder",
        "restore_index",
    }


def test_the_first_eighty_characters_say_when_to_search(server):
    starts = {tool.name: tool.description[:80] for tool in server.ask("list_tools").tools}
    assert all(word in starts["search"] for word in ("computer", "invoice", "contract", "letter"))
    assert all(re.search("user|document", start) for start in starts.values())


def test_placeholders_mean_that_an_argument_is_not_given(server):
    path = "mietvertrag.md"
    blank = {"chunk_id": 0, "max_chars": 0, "offset": 0, "paths": [""], "pages": "", "member": ""}
    assert server.call("get_document", path=path, **blank) == server.call("get_document", path=path)
    filters = [{"field": "", "operator": "eq", "value": "", "values": []}]
    blank = {"page": 0, "page_size": 0, "filters": filters, "fields": [""], "facets": [""]}
    assert server.call("search", query="Miete", **blank) == server.call("search", query="Miete")
    assert "chunk" not in server.call("search", query="Miete", passages=0)


def test_a_hit_leads_to_its_text(server):
    card = server.call("search", query="Leuchtturm")
    around = server.call("get_document", chunk_id=re.search(r"chunk (\d+)", card)[1], context=0)
    assert "Am Ende stand ein Leuchtturm." in around
    assert "Absatz 1 " not in around
    assert "End of document" in around


def test_a_long_document_is_read_in_parts_with_nothing_lost(server):
    text, offset = "", 0
    while offset is not None:
        part = server.data("get_document", path="lang.txt", offset=offset, max_chars=1_000_000)
        text, offset = text + part["text"], part["next_offset"]
    assert text.split() == (LONG + "Am Ende stand ein Leuchtturm.").split()
    assert "offset=" in server.call("get_document", path="lang.txt")


def test_only_indexed_files_are_read_and_the_reply_says_why(server, library):
    (outside := library.parent / "outside.txt").write_text("Geheimnis")
    for path in (outside, library / ".." / "outside.txt"):
        assert "added folder" in server.refusal("get_document", path=str(path))


def test_ten_hits_are_compact_and_a_hundred_are_all_there(server):
    assert len(server.call("search", query="Zebrafink")) < 8000
    assert server.call("search", query="Zebrafink", page_size=100, passages=3).count("\n## ") == 100
    hits = server.data("search", query="Zebrafink", page_size=100, passages=3)["documents"]
    assert len(hits) == 100
    assert all("**Zebrafink**" in hit["passages"][0]["text"] for hit in hits)


def test_arguments_are_taken_as_models_send_them(server):
    filters = '[{"field": "file_extension", "value": "txt"}]'
    assert server.found(2024, filters=filters, page_size="5", sort_by=None) == ["stromrechnung-2024.txt"]


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        ("search", {"q": "Miete"}, "query"),
        ("search", {"page_size": 500}, "1 to 100"),
        ("search", {"fields": ["colour"]}, "title"),
        ("search", {"facets": ["colour"]}, "language"),
        ("search", {"filters": [{"field": "langauge", "value": "de"}]}, "language"),
        ("get_document", {}, "chunk_id"),
        ("get_document", {"chunk_id": 1}, "search again"),
        ("list_sources", {"collection": "Wohnungen"}, "Wohnung"),
        ("suggest_terms", {"field": "colour"}, "content"),
        ("purge_index", {"confirm": True}, "`tools`"),
    ],
)
def test_a_mistake_is_answered_with_what_to_do(server, tool, arguments, says):
    assert says in server.refusal(tool, **arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_is_not_utf_8_does_not_end_the_server(server):
    [hit] = server.data("search", query="Altglas")["documents"]
    assert "Altglas" in server.call("get_document", path=hit["path"])


def test_sources_terms_and_statistics(server, library):
    assert f"`{library}`" in server.call("list_sources")
    assert "authentication.md" in server.call("list_sources", collection="garden-api-1.2")
    assert "broken.pdf`: damaged" in server.call("list_sources", unread=True)
    assert server.data("suggest_terms", field="version")["terms"] == [{"value": "1.2", "count": 1}]
    assert "modified_date: " in server.call("get_index_stats")
    assert server.data("get_index_stats")["unread_count"] == 1
    assert "Unread: damaged" in server.call("search", query="broken")


def test_the_syntax_is_a_resource(server):
    resource, *_ = server.ask("list_resources").resources
    assert server.ask("read_resource", resource.uri).contents[0].text == (ROOT / "docs/syntax.md").read_text(
        "utf-8"
    )
    with pytest.raises(MCPError, match="no resource"):
        server.ask("read_resource", "guide://../README")


def test_an_unknown_tool_is_an_error_of_the_protocol(server):
    with pytest.raises(MCPError, match="Did you mean `search`"):
        server.ask("call_tool", "serach", {})
