"""show_source, and what a client gets with and without MCP Apps."""

import json

import pytest
from mcp import MCPError

from tests.extract.containers import zipped
from tests.extract.samples import lines, pdf
from tests.server import client
from tests.support import write

LEASE = pdf(
    lines("Mietvertrag", "Hunde sind im Haus nicht erlaubt."),
    lines("Die Frist beträgt drei Monate.", "Die Kaution beträgt 2.520,00 Euro."),
    "",
)
COSTS = "".join(
    f"<table><caption>Kosten in {town}</caption><tr><th rowspan=2>Monat<th colspan=2>{year}"
    f"<tr><th>Strom<th>Gas{'<tr><td>Januar<td>10<td>20' * 300}<tr><td>{month}<td>31<td>47</table>"
    for town, year, month in [("Ulm", 2023, "Oktober"), ("Kiel", 2024, "November")]
)
OWN_TOOLS = ["show_source", "read_source", "read_progress"]


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    top = tmp_path_factory.mktemp("source").resolve()
    write(top, {"home/config.toml": "ocr = false\nworkers = 1", "outside.txt": "Geheimnis"})
    files = {
        "vertrag.pdf": LEASE,
        "post.zip": zipped({"vertrag.pdf": LEASE, "b.txt": "Anbei"}),
        "kosten.html": COSTS,
        "stand.md": "Tabelle 1: Zählerstände\nim Winter\n\n| Ort | Stand |\n|---|---|\n| Keller | 12 |",
        "heft.pdf": pdf(lines("Der Star brütet."), catalog="/PageLabels << /Nums [0 << /S /D /St 41 >>] >>"),
        "notiz.txt": "東京 🦜 C++\n\nDer `Reiher` wartet ![x](http://example.org/x.png) im Schilf.",
    }
    return write(top / "docs", files)


@pytest.fixture(scope="module")
def host(docs):
    with client.serving(docs.parent / "home", docs, shows_cards=True) as session:
        session.settle()
        yield session


def shown(host, **arguments):
    [block] = host.ask("call_tool", "read_source", arguments).content
    return json.loads(block.text)


@pytest.mark.parametrize(
    ("page", "quote", "said"),
    [
        (2, "Die Frist beträgt **drei** Monate.", "The quote stands in PATH (page 2), word for word."),
        (
            1,
            "Die Frist beträgt drei Monate",
            "The quote stands in PATH (page 2), word for word. It is not on page 1: correct your citation.",
        ),
        (0, "Die Frist … drei Monate", "The quote stands in PATH (page 2), leaving out `beträgt`."),
        (
            2,
            "Die Kaution beträgt 25,20 Euro",
            "The quote does NOT stand in PATH. "
            "The nearest wording (page 2) is: `Die Kaution beträgt 2.520,00 Euro.`",
        ),
        (
            1,
            "Hunde sind … erlaubt",
            "The quote leaves out `nicht`, which may change its meaning. "
            "PATH (page 1) reads: `Hunde sind im Haus nicht erlaubt.`",
        ),
        (
            1,
            "Rauchen ist verboten",
            "The quote does NOT stand in PATH. Nothing like it was found, so do not give it as a quote.",
        ),
        (3, "", "The index has no text for page 3 of PATH. It may not exist."),
        (2, "", "The source is PATH, page 2. No quote was given, so none was checked."),
    ],
)
def test_the_model_is_told_how_the_quote_stands(host, docs, page, quote, said):
    reply = host.call("show_source", path=str(docs / "vertrag.pdf"), page=page, quote=quote)
    assert reply == said.replace("PATH", f"`{docs / 'vertrag.pdf'}`")


def test_a_row_may_be_quoted_as_a_search_shows_it_but_only_under_its_own_table(host):
    quote = "Kosten in Ulm\nMonat | 2023 Strom | 2023 Gas\n…\n**Oktober** | 31 | 47"
    assert quote in host.call("search", query="Oktober").replace("> ", "")
    for true in (quote, quote.replace("\n", " ")):
        said = host.call("show_source", path="kosten.html", quote=true)
        assert said.endswith("apart from the caption or column names, which are those of its table.")
    assert marked(shown(host, path="kosten.html", quote=quote)) == ["Oktober | 31 | 47"]
    for old, new in [("Ulm", "Kiel"), ("2023", "2024"), ("Oktober", "November"), ("31", "13")]:
        assert "does NOT stand" in host.call("show_source", path="kosten.html", quote=quote.replace(old, new))


def test_a_page_may_be_cited_by_its_printed_number(host):
    asked = {"path": "heft.pdf", "quote": "Der Star brütet"}
    assert host.call("show_source", page=41, **asked).endswith("(page 1 (printed 41)), word for word.")
    assert shown(host, page=41, **asked)["source"]["asked_page"] == 1
    assert "It is not on page 42" in host.call("show_source", page=42, **asked)


def test_a_caption_of_two_lines_is_not_repeated_above_its_rows(host):
    assert host.call("search", query="Zählerstände Keller").count("im Winter") == 1


def test_the_nearest_wording_stays_text(host):
    said = host.call(
        "show_source", path="notiz.txt", quote="Der Reiher wartet ![x](http://example.org/y.png)"
    )
    assert said.endswith("`` Der `Reiher` wartet ![x](http://example.org/x.png) im Schilf. ``")
    assert "(line 3)" in said


def test_a_page_without_text_is_drawn_and_one_that_is_not_there_is_not(host, docs):
    assert shown(host, path=str(docs / "vertrag.pdf"), page=3)["picture"]["page"] == 3
    assert "from 1 to 3" in shown(host, path=str(docs / "vertrag.pdf"), page=4)["no_picture"]


def test_a_quote_has_a_longest_size(host):
    assert "at most 2,000" in host.refusal("show_source", path="notiz.txt", quote="a " * 1001)


def marked(view):
    return [view["text"]["text"][start:end] for start, end in view["text"]["highlights"]]


def test_a_member_and_other_formats_give_their_marked_text(host):
    member = shown(host, path="post.zip", member="vertrag.pdf", quote="drei Monate")
    assert (member["picture"], member["page"], marked(member)) == (None, 2, ["drei Monate"])
    assert marked(shown(host, path="notiz.txt", quote="im Schilf")) == ["im Schilf"]
    assert "Give one as `member`" in host.refusal("show_source", path="post.zip")


def test_a_file_that_changed_unseen_gives_its_marked_text_and_the_reason(host, docs):
    host.call("control_indexing", action="pause")
    try:
        write(docs, {"vertrag.pdf": pdf(lines("Ein Geheimnis"))})
        view = shown(host, path=str(docs / "vertrag.pdf"), quote="drei Monate")
    finally:
        write(docs, {"vertrag.pdf": LEASE})
        host.call("control_indexing", action="resume")
    assert (view["picture"], marked(view)) == (None, ["drei Monate"])
    assert "not as it was indexed" in view["no_picture"]


@pytest.mark.parametrize("tool", ["show_source", "read_source"])
def test_only_indexed_documents_are_reached(host, docs, tool):
    for path in (docs.parent / "outside.txt", docs / ".." / "outside.txt"):
        assert "Geheimnis" not in host.refusal(tool, path=str(path), quote="Geheimnis")


def test_the_cards_are_declared_as_hosts_look_for_them(host):
    assert host.client.server_capabilities.extensions == {client.APPS: {}}
    tools = {tool.name: tool for tool in host.ask("list_tools").tools}
    metas = {name: tool.meta for name, tool in tools.items() if tool.meta}
    assert metas.pop("read_source") == metas.pop("read_progress") == {"ui": {"visibility": ["app"]}}
    assert metas.keys() == {"show_source", "add_folder"}
    assert len(tools["show_source"].description) < 500
    assert host.ask("call_tool", "show_source", {"path": "notiz.txt"}).meta == metas["show_source"]
    uri = metas["show_source"]["ui/resourceUri"]
    [card] = host.ask("read_resource", uri).contents
    [old] = host.ask("read_resource", "ui://mcp-fts/source-0123.html").contents
    assert (card.mime_type, card.text) == (client.CARD_TYPE, old.text)


def test_the_tool_list_that_the_model_sees_stays_small(host):
    tools = [it for it in host.ask("list_tools").tools if it.meta != {"ui": {"visibility": ["app"]}}]
    listed = ",".join(tool.model_dump_json(by_alias=True, exclude_none=True) for tool in tools)
    assert len(f"[{listed}]".encode()) < 15_000


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_without_the_extension_sees_none_of_it(host, docs, mode):
    with client.serving(docs.parent / "home", mode=mode) as plain:
        assert not plain.client.server_capabilities.extensions
        others = [tool for tool in host.ask("list_tools").tools if tool.name not in OWN_TOOLS]
        assert plain.ask("list_tools").tools == [tool.model_copy(update={"meta": None}) for tool in others]
        assert "ui://" not in plain.ask("call_tool", "add_folder", {"path": str(docs)}).model_dump_json()
        assert "ui://" not in plain.ask("list_resources").model_dump_json()
        for tool in OWN_TOOLS:
            with pytest.raises(MCPError, match=tool):
                plain.ask("call_tool", tool, {"path": "notiz.txt"})
        with pytest.raises(MCPError):
            plain.ask("read_resource", "ui://mcp-fts/source-0123.html")


def test_a_card_is_off_with_the_tool_that_reads_the_same(tmp_path):
    write(tmp_path, {"config.toml": 'tools = ["add_folder"]'})
    with client.serving(tmp_path, mode="auto", shows_cards=True) as session:
        assert session.client.server_capabilities.extensions == {client.APPS: {}}
        assert [tool.name for tool in session.ask("list_tools").tools] == ["add_folder", "read_progress"]
        for tool in ("show_source", "read_source"):
            assert "get_document" in session.refusal(tool, path="notiz.txt")
