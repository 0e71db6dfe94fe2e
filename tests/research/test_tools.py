"""Each research tool, through a real client."""

import base64
import csv
import io
import json
import os
from pathlib import Path

import pytest
from PIL import Image

from tests.server.client import serving


@pytest.fixture(scope="module")
def server(library):
    with serving(library.parent / "home", MCP_FTS_TOOLS="all") as session:
        session.settle()
        yield session


def names(documents):
    return [Path(document["path"]).name for document in documents]


def test_a_profile_in_words_and_as_data(server):
    reply = server.call("profile_query", query="roof scafolding", match="all", path="repairs.txt")
    assert "Did you mean scaffolding?" in reply
    assert "To bring it in, search for `roof scaffolding`." in reply
    data = server.data("profile_query", query="roof", path="roof.pdf", include="scores, filters,facets")
    assert data["documents"] == server.data("search", query="roof")["documents"]
    assert names(data["documents"])[data["verdict"]["rank"] - 1] == "roof.pdf"
    assert " = words " in server.call("profile_query", query="roof", include=["scores"])
    assert "filters, facets, scores" in server.refusal("profile_query", include=["everything"])
    assert "# Reading a profile" in server.ask("read_resource", "guide://profile").contents[0].text


def test_the_profile_of_a_pasted_text_fits(server):
    query = " ".join(f"Ast{number} {number}" for number in range(1500))
    assert server.data("profile_query", query=query, include=["scores"])["term_count"] == 3000
    assert "2,975 more" in server.call("profile_query", query=query)


def test_similar_documents_share_lemmas(server):
    first, second, *_ = server.data("find_similar", path="roof.pdf")["documents"]
    assert names([first, second]) == ["roof.docx", "repairs.txt"]
    assert {"roof", "scaffolding"} <= set(second["shared_terms"])
    assert first["score"] > second["score"]
    filtered = server.data("find_similar", path="roof.pdf", filters={"file_extension": "txt"}, limit=1)
    assert names(filtered["documents"]) == ["repairs.txt"]
    assert "An identical file." in server.call("find_similar", path="heron.txt")
    assert "Copies: " in server.call("find_similar", path="pond.md")
    assert "unread: damaged" in server.refusal("find_similar", path="broken.pdf")


def test_duplicates(server):
    reply = server.call("find_duplicates", threshold="0.9", limit=2)
    assert reply.startswith("3 groups")
    assert "keep this one: it is the newest" in reply
    assert server.data("find_duplicates", kind="identical")["total"] == 2
    for threshold in (90, 0.1, "nan"):
        assert "0.5 to 1" in server.refusal("find_duplicates", threshold=threshold)


def picture(server, **arguments):
    caption, block, _ = server.ask("call_tool", "get_document", {"image": True, **arguments}).content
    assert len(block.data) < 1_000_000
    return caption.text, Image.open(io.BytesIO(base64.b64decode(block.data)))


def test_a_page_or_an_image_is_shown_within_bounds(server):
    [hit] = server.data("search", query="Sunshine")["documents"]
    caption, page = picture(server, chunk_id=hit["passages"][0]["chunk_id"])
    assert "page 2" in caption
    assert page.convert("L").getextrema() == (0, 255)
    assert max(page.size) == max(picture(server, path="photo.png")[1].size) == 1568
    assert "from 1 to 2" in server.refusal("get_document", path="chart.pdf", image=True, pages=3)
    assert "one page" in server.refusal("get_document", path="chart.pdf", image=True, pages="1-2")
    assert "Only a PDF or image" in server.refusal("get_document", path="heron.txt", image=True)


def test_a_file_that_has_changed_is_not_shown(server, library):
    file, status = library / "chart.pdf", (library / "chart.pdf").stat()
    before = file.read_bytes()
    server.call("control_indexing", action="pause")
    try:
        file.write_bytes(before.replace(b"Rainfall", b"Snowfall"))
        assert "has changed" in server.call("profile_query", query="Snowfall", path="chart.pdf")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert "not as it was indexed" in server.refusal("get_document", path="chart.pdf", image=True)
    finally:
        file.write_bytes(before)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        server.call("control_indexing", action="resume")
        server.settle()


def test_several_paths_share_one_reply(server):
    heron, missing = server.data("get_document", paths=["heron.txt", "nowhere.txt"])["documents"]
    assert heron["text"].startswith("A heron")
    assert "not in the index" in missing["error"]
    assert server.call("get_document", paths=[f"{n}.txt" for n in range(20)]).count("Zebrafink") == 20


def test_a_batch_survives_a_bad_query_and_fits(server):
    queries = [
        "Stellplatz",
        "modified_date:soon",
        {"query": "roof", "filters": {"file_type": "pdf"}},
        {"q": 1},
    ]
    good, bad, filtered, misnamed = server.data("batch_search", queries=queries)["results"]
    assert names(good["documents"] + filtered["documents"]) == ["mietvertrag.md", "roof.pdf"]
    assert ("soon" in bad["error"], "There are: query" in misnamed["error"]) == (True, True)
    many = server.data("batch_search", queries=["Zebrafink"] * 20)["results"]
    assert [len(each["documents"]) for each in many] == [5] * 20
    assert server.call("batch_search", queries=["Zebrafink"] * 20, limit=10).count("\n## ") == 200
    assert server.call("batch_search", queries=["heron", "a*"] * 10, profile=True).count("Parsed as") == 20
    assert "1 to 20" in server.refusal("batch_search", queries=["a"] * 21)


def test_a_comparison_covers_all_hits(server):
    queries = ["Zebrafink Ast7^9", "Zebrafink Ast9^9 heron"]
    found = server.data("compare_queries", queries=queries, match="any")
    assert [(side["total"], side["only_count"]) for side in found["queries"]] == [(60, 0), (62, 2)]
    assert found["common"] == 60
    moved = dict(zip(names(found["changes"]), found["changes"], strict=True))["9.txt"]
    assert moved["ranks"] == [server.found(q, match="any", page_size=100).index("9.txt") + 1 for q in queries]
    assert " → 1" in server.call("compare_queries", queries=queries, match="any")
    assert "2 to 5" in server.refusal("compare_queries", queries=["a"])


def test_a_built_query_finds_what_its_clauses_say(server):
    clauses = ["roof", {"text": "scaff", "type": "prefix"}, {"field": "modified_date", "from": 2021}]
    clauses.append({"field": "file_extension", "value": "txt", "occur": "must_not"})
    assert server.found(server.data("build_query", clauses=clauses)["query"]) == ["roof.docx"]
    assert "`occur`" in server.refusal("build_query", clauses=[{"text": "a", "occurs": "must"}])


def exported(server, **arguments):
    return Path(server.call("export_results", **arguments).split("`")[1])


def test_an_export_holds_every_hit_and_replaces_nothing(server, library):
    file = exported(server, query="Zebrafink OR heron", format="json", name="all", fields="path,score")
    assert file == library.parent / "home/exports/all.json"
    documents = json.loads(file.read_bytes())["documents"]
    assert len(documents) == server.data("search", query="Zebrafink OR heron")["total"] == 62
    assert list(documents[0]) == ["path", "score"]
    assert "replaces no file" in server.refusal("export_results", format="json", name="all")
    assert "not a path" in server.refusal("export_results", name="../all")
    assert "title" in server.refusal("export_results", fields=["colour"])
    oldest = exported(server, query="roof", format="json", sort_by="modified_date", sort_order="asc")
    first = json.loads(oldest.read_bytes())["documents"][0]
    assert (names([first]), first["score"] > 0, "roof" in first["passage"]) == (["roof.pdf"], True, True)


@pytest.mark.parametrize("delimiter", ["comma", "semicolon"])
def test_no_cell_becomes_a_formula_wherever_the_spreadsheet_splits(server, delimiter):
    content = exported(server, query="Teich", delimiter=delimiter).read_bytes()
    assert content.startswith(b"\xef\xbb\xbfpath")
    assert "Größe".encode() in content
    for guess in ",;":
        cells = [cell for row in csv.reader(io.StringIO(content.decode()), delimiter=guess) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert b"'=SUM(1;2)" in content


def test_markdown_profiles_and_statistics_are_exported(server):
    table = exported(server, query="Teich", format="markdown", fields=["title"]).read_text("utf-8")
    assert table == "| title |\n| --- |\n| =SUM(1;2) \\| pond |\n"
    assert "terms.1.documents,2" in exported(
        server, query="heron", what="profile", delimiter="comma"
    ).read_text("utf-8")
    statistics = exported(server, what="statistics", format="json", fields=["documents"])
    assert json.loads(statistics.read_bytes()) == {"documents": server.data("get_index_stats")["documents"]}
