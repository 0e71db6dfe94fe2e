import json
import subprocess
import sys
from pathlib import Path

import anyio
import httpx2
import pytest
from click.testing import CliRunner
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from mcp_fts.cli import main


def test_a_hit_leads_to_its_text(server):
    [hit] = server.search("Stellplatz", filters=[{"field": "language", "value": "de"}])["documents"]
    [passage] = hit["passages"]
    assert "**Stellplatz**" in passage["text"]
    chunk = server.get(f"/retrieve/{passage['chunk_id']}").json()
    assert chunk["path"] == hit["path"]
    assert "Der Stellplatz in der Tiefgarage" in chunk["text"]
    assert server.get("/document", params={"path": hit["path"]}).json()["text"].startswith("# Mietvertrag")


def test_offsets_count_code_points_in_plain_text(server):
    for word in ("Dachs", "Dort"):
        passage = server.search(word, offsets=True)["documents"][0]["passages"][0]
        assert [passage["text"][start:end] for start, end in passage["highlights"]] == [word]


def test_a_reply_is_not_shortened_as_a_tool_s_is(server):
    reply = server.search("*", page_size=100, passages=20)
    assert sum(1 + len(each.get("copies", ())) for each in reply["documents"]) == reply["total"] > 30
    assert reply["notes"] == []


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_mcp_answers_as_rest_does(server, mode):
    async def ask():
        async with (
            httpx2.AsyncClient(headers=server.headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{server.address}/mcp", http_client=http), mode=mode) as client,
        ):
            return await client.call_tool("search", {"query": "Vertrag"})

    markdown = server.post("/search", json={"query": "Vertrag", "format": "markdown"}).text
    assert "**Stromvertrag**" in markdown
    assert anyio.run(ask).content[0].text == markdown


def test_status_and_sources(server, library, stick):
    status = server.get("/status").json()
    assert [(Path(file["path"]).name, file["reason"]) for file in status["unread"]] == [
        ("broken.pdf", "damaged")
    ]
    assert status["chunks"] > status["documents"] > 30
    sources = server.get("/sources").json()
    assert [folder["path"] for folder in sources["folders"]] == [str(library), str(stick)]
    assert {"name": "garden-api", "documents": 1, "versions": [{"value": "1.2", "count": 1}]} in sources[
        "collections"
    ]
    assert (
        server.get("/sources?collection=garden-api-1.2").json()["entries"][-1]["name"] == "authentication.md"
    )


def test_reindexing_reports_or_goes_on(server):
    assert server.post("/reindex", json={"collection": "handbook"}).json()["report"]["unchanged"] == 2
    assert server.post("/indexing", json={"action": "pause"}).json()["state"] == "paused"
    queued = server.post("/reindex")
    assert (queued.status_code, queued.json()["report"]) == (202, None)
    server.post("/indexing", json={"action": "resume"})
    server.settle()


@pytest.mark.parametrize(
    ("request_line", "body", "status", "cause"),
    [
        ("POST /search", b"{query", 400, "not valid JSON"),
        ("POST /search", b"\xff\xfe\xfd", 400, "not valid JSON"),
        pytest.param("POST /search", b"[" * 100_000, 400, "not valid JSON", id="deep"),
        ("POST /search", b"[]", 400, "JSON object"),
        ("POST /search", b'{"qurey": "a"}', 400, "Did you mean `query`"),
        ("POST /search", b'{"\\ud800": 1}', 400, "no argument"),
        ("POST /search", b'{"page_size": 101}', 400, "1 to 100"),
        ("POST /search", b'{"page": NaN}', 400, "whole number"),
        ("POST /search", b'{"filters": [{"field": "colour", "value": "red"}]}', 400, "language"),
        ("POST /search?query=a", b"", 400, "in the body"),
        ("GET /search", b"", 405, "/openapi.json"),
        ("GET /nothing", b"", 404, "/openapi.json"),
        ("GET /retrieve/1", b"", 404, "search again"),
        ("GET /retrieve/one", b"", 400, "whole number"),
        ("GET /retrieve/99999999999999999999", b"", 400, "whole number"),
        ("GET /retrieve/1?chunk_id=2", b"", 400, "once"),
        ("GET /document", b"", 400, "Give `path` or `chunk_id`"),
        ("GET /sources?collection=garden-api-9.9", b"", 404, "garden-api-1.2"),
        ("POST /reindex", b'{"collection": "none"}', 404, "handbook"),
    ],
)
def test_bad_input_is_a_4xx_with_its_cause(server, request_line, body, status, cause):
    reply = server.request(*request_line.split(), content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_nothing_outside_the_added_folders_is_read_or_indexed(server, library):
    (outside := library.parent / "outside.txt").write_text("Geheimnis")
    for path in (str(outside), f"{library}/../outside.txt"):
        assert server.get("/document", params={"path": path}).status_code == 404
        assert server.post("/reindex", json={"path": path}).status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_is_not_utf_8_can_be_read(server):
    [hit] = server.search("Altglas")["documents"]
    assert server.get("/document", params={"path": hit["path"]}).json()["text"].strip() == "Altglas"


def test_schemathesis_finds_no_server_error_and_no_undescribed_reply(server, tmp_path):
    # Ids and paths that exist, or it would see only refusals from the routes that read.
    chunk = server.search("Leuchtturm")["documents"][0]["passages"][0]["chunk_id"]
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [[operations]]
        include-path = "/retrieve/{{chunk_id}}"
        parameters = {{ chunk_id = {chunk} }}
        [[operations]]
        include-path = "/document"
        parameters = {{ path = "birds.zip" }}
        [[operations]]
        include-path = "/source"
        parameters = {{ path = "atlas.pdf", member = "" }}
        [[operations]]
        include-path = "/picture"
        parameters = {{ path = "atlas.pdf", page = 2 }}
        [[operations]]
        include-path = "/find_lines"
        parameters = {{ "body.path" = "birds.zip", "body.member" = "" }}
        """
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.address}/openapi.json"),
        *("--header", f"Authorization: Bearer {server.token}", "--checks", checks),
        *("--phases", "fuzzing", "--max-examples", "15", "--seed", "1"),
        # These would pause or change the other tests' server, or open a window.
        *("--exclude-path-regex", "indexing|_folder|_index$|open_document"),
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 23" in run.stdout
    assert "Missing test data" not in run.stdout, run.stdout


def test_a_picture_has_a_box_for_each_match_on_its_page(server):
    def picture(page, mark):
        return server.get("/picture", params={"path": "atlas.pdf", "page": page, "mark": mark})

    drawn = picture(2, "Husum OR Kiel").json()
    assert (drawn["page"], drawn["pages"]) == (2, 3)
    assert len({box["top"] for box in drawn["boxes"]}) == 40
    assert picture(4, "").status_code == 400


def test_a_quote_is_checked_alike_by_route_and_by_command(server, library, monkeypatch):
    checked = server.get("/source", params={"path": "atlas.pdf", "quote": "Wismar liegt am Meer"}).json()
    assert (checked["verdict"], checked["pages"]) == ("exact", [3])
    monkeypatch.setenv("MCP_FTS_HOME", str(library.parent / "home"))
    printed = CliRunner().invoke(main, ["source", "atlas.pdf", "Wismar liegt am Meer", "--json"]).stdout
    assert json.loads(printed) == checked
