"""Sets of documentation, as a developer's client meets them: tools, resources, prompts and completions."""

import io
import json
import re
import zipfile
from urllib.parse import quote

import pytest
from mcp import MCPError, types

from tests.server.client import serving
from tests.support import write

CODE = (
    "```python\n"
    + "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(12))
    + "connect(pool=5)\n```"
)
FRONT_MATTER = "---\ntitle: Storage guide\nkeywords: [persistence]\n---"
ODD_NAME = "Größe #1 100%25.md"
DOCUMENTS = types.ResourceTemplateReference(type="ref/resource", uri="doc://{collection}/{path}")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a/one.txt", "The first sample.")
        archive.writestr("a/two.txt", "The second sample.")
    files = {
        "docs/loom-6.9/ref/fields.md": "# Fields\n\nThe old fields.",
        "docs/loom-6.9/dropped.md": "Gone since.",
        "docs/loom-6.10/ref/fields.md": "# Fields\n\nThe new fields.",
        "docs/loom-6.10/db.md": f"{FRONT_MATTER}\n\nOpen it:\n\n{CODE}\n",
        f"docs/loom-6.10/{ODD_NAME}": "An odd name.",
        "docs/loom-6.10/samples.zip": packed.getvalue(),
        "docs/loom-6.10/long.txt": "Row after row of plain words.\n\n" * 4000 + "The very end.",
        "docs/loom-6.10/.hidden.md": "Not indexed.",
        "docs/loom/notes.md": "Of no version.",
        "docs/reed-3.16.1/camel.md": "Call getUserName once.",
        "docs/reed-3.16.1/snake.md": "Call get_user_name once.",
        "docs/reed-3.16.1/words.md": "Call user name once.",
        "docs/twice/index.md": "In the first folder.",
        "more/twice/index.md": "In the second folder.",
        "spool-2.0/topics/deep/only.md": "The only page.",
        **{f"docs/{name}/index.md": f"Welcome to {name}." for name in ("warp-1.0", "warp-2.0", "weft-1.0")},
        "outside.md": "Never added.",
    }
    return write(tmp_path_factory.mktemp("library").resolve(), files)


@pytest.fixture(scope="module")
def server(library):
    with serving(library / "home", library / "docs", library / "more", library / "spool-2.0") as session:
        session.settle()
        yield session


def read(server, uri):
    [contents] = server.ask("read_resource", uri).contents
    return contents.text


def completed(server, reference, name, value, **chosen):
    return server.ask("complete", reference, {"name": name, "value": value}, chosen).completion.values


def test_sources_show_versions_newest_first_and_one_version_s_tree(server):
    assert "- loom: 9, versions 6.10 (6), 6.9 (2)" in server.call("list_sources")
    tree = server.data("list_sources", collection="loom-6.9")
    assert [entry["name"] for entry in tree["entries"][1:]] == ["ref", "fields.md", "dropped.md"]


def test_front_matter_gives_title_and_keywords_and_code_stays_whole(server):
    assert server.found("keywords:persistence") == ["db.md"]
    [hit] = server.data("search", query="pool")["documents"]
    assert hit["title"] == "Storage guide"
    assert CODE in hit["passages"][0]["text"].replace("**", "")


def test_identifiers_are_found_by_their_parts_below_an_exact_match(server):
    assert server.found("getUserName")[:2] == ["camel.md", "snake.md"]
    assert server.found("get_user_name")[:2] == ["snake.md", "camel.md"]
    by_parts = server.found("user name", match="all")
    assert (by_parts[0], set(by_parts[1:])) == ("words.md", {"camel.md", "snake.md"})


@pytest.mark.parametrize(
    ("uri", "text"),
    [
        ("doc://loom-6.9/ref/fields.md", "The old fields."),
        ("doc://loom/ref/fields.md", "The new fields."),
        ("doc://Loom/ref%2FFields.md", "The new fields."),
        ("doc://loom/notes.md", "Of no version."),
        (f"doc://loom/{quote(ODD_NAME)}", "An odd name."),
        (f"doc://loom/{ODD_NAME}", "An odd name."),
        ("doc://loom/samples.zip", "a/two.txt"),
        ("doc://loom/samples.zip/a/two.txt", "The second sample."),
        ("doc://spool/topics/deep/only.md", "The only page."),
    ],
)
def test_a_document_has_an_address(server, uri, text):
    assert text in read(server, uri)


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("doc://loom/dropped.md", "has no dropped.md"),
        ("doc://loom-6.10/notes.md", "has no notes.md"),
        ("doc://loom/fields.md", "ref/fields.md"),
        ("doc://loom/.hidden.md", "has no"),
        ("doc://loom/../../outside.md", "has no"),
        ("doc://loom/{library}/outside.md", "has no"),
        ("doc://loom-7.0/db.md", "loom-6.10"),
        ("doc://twice/index.md", "more/twice/index.md"),
        ("chunk://1", "search again"),
        ("chunk://9999999999999999999", "search again"),
        ("file://{library}/outside.md", "no resource"),
    ],
)
def test_only_what_is_indexed_has_one(server, library, uri, cause):
    with pytest.raises(MCPError, match=cause) as refusal:
        read(server, uri.format(library=library.as_posix()))
    assert refusal.value.code == types.INVALID_PARAMS


def test_a_long_document_says_how_to_go_on(server):
    offset = re.search(r"offset=\d+", read(server, "doc://loom/long.txt"))[0]
    assert "The very end." in read(server, f"doc://loom/long.txt?{offset}")


def test_completions_lead_to_what_can_be_read(server):
    documents, chunks = server.ask("list_resource_templates").resource_templates
    assert documents.uri_template == DOCUMENTS.uri
    assert completed(server, DOCUMENTS, "collection", "Lo") == ["loom", "loom-6.10", "loom-6.9"]
    assert completed(server, DOCUMENTS, "path", "fie", collection="loom") == ["ref/fields.md"]
    assert completed(server, DOCUMENTS, "path", "", collection="lo") == []
    first, second = completed(server, DOCUMENTS, "path", "", collection="twice")
    assert "first folder" in read(server, f"doc://twice/{quote(first)}")
    assert "second folder" in read(server, f"doc://twice/{quote(second)}")
    reference = types.ResourceTemplateReference(type="ref/resource", uri=chunks.uri_template)
    [chunk] = completed(server, reference, "chunk_id", "pool")
    assert "connect(pool=5)" in read(server, f"chunk://{chunk}")


def test_each_prompt_keeps_to_the_newest_version(server):
    prompts = server.ask("list_prompts").prompts
    assert [prompt.name for prompt in prompts] == [
        "research",
        "authentication_docs",
        "database_docs",
        "api_docs",
    ]
    for prompt in prompts:
        given = {argument.name: "Which fields?" for argument in prompt.arguments} | {"collection": "loom"}
        text = server.ask("get_prompt", prompt.name, given).messages[0].content.text
        assert "Which fields?" in text
        filters = json.loads(re.search(r"filters=(.*)\.", text)[1])
        [hit] = server.data("search", query="fields", filters=filters)["documents"]
        assert hit["version"] == "6.10"
        reference = types.PromptReference(type="ref/prompt", name=prompt.name)
        assert completed(server, reference, "collection", "reed-") == ["reed-3.16.1"]


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [("research", {}, "`question`"), ("api_docs", {"collection": "none"}, "reed"), ("api", {}, "api_docs")],
)
def test_a_prompt_that_cannot_be_made_says_why(server, name, given, cause):
    with pytest.raises(MCPError, match=cause):
        server.ask("get_prompt", name, given)


def test_reindex_and_remove_leave_the_other_collections_alone(server):
    def chunks():
        server.settle()
        hits = server.data("search", query="welcome")["documents"]
        return {(hit["collection"], hit["version"]): hit["passages"][0]["chunk_id"] for hit in hits}

    before = chunks()
    server.call("reindex", collection="warp-1.0", force=True)
    assert [name for name, chunk in chunks().items() if chunk != before[name]] == [("warp", "1.0")]
    server.call("remove_folder", collection="warp-2.0")
    assert chunks().keys() == {("warp", "1.0"), ("weft", "1.0")}
    assert "Welcome to warp-1.0" in read(server, "doc://warp/index.md")
