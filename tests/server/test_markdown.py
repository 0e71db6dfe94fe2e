"""Whatever a document calls itself, or says, is no link, picture or HTML in a reply."""

from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.render.markdown import code, inert, inline, prose
from tests.extract.containers import zipped
from tests.server.client import serving
from tests.support import write

MarkdownIt = pytest.importorskip("markdown_it").MarkdownIt

LIVE = "![x](http://example.org/a) <img src=b> `"
NAME = "![x](example.org) `"  # what every system allows in a file's name


def live_parts(markdown):
    blocks = MarkdownIt("commonmark").parse(markdown)
    tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
    # A tag without attributes, such as the `<int>` of a quoted program, loads nothing.
    return [
        token.content or token.type
        for token in tokens
        if token.type in ("image", "link_open", "html_block")
        or (token.type == "html_inline" and "=" in token.content)
    ]


PIECES = [
    "![x]",
    "[x]",
    "(http://a)",
    ": http://a",
    "<img src=a>",
    "<http://a>",
    "<div>",
    "`",
    "\\",
    "\n",
    " ",
    "- ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(texts, texts)
def test_no_text_acts_or_exposes_a_path_beside_it(text, path):
    assert live_parts(inert(text)) == []
    for escape in (inline, prose):
        assert live_parts(f"- {escape(text)} · {code('/' + path)}") == []


def test_no_reply_has_any(home, docs):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = f"Miete {LIVE}", f'"{LIVE}" <office@example.org>'
    mail.set_content(f"Miete\n\n[x]: http://example.org\n<div>\n```\n{LIVE}\n```\n    ~~~\n{LIVE}\n~~~\n")
    mail.add_attachment(b"%PDF-1.7 torn", "application", "pdf", filename=f"{NAME}.pdf")
    mail.add_attachment("Miete", filename=f"{NAME}.txt")
    note = f"# Miete {LIVE}\n\n## {LIVE}\n\nMiete {LIVE}"
    files = {"a.eml": mail.as_bytes(), f"{NAME}/{NAME}.md": note, f"copy/{NAME}.md": note}
    write(docs, files | {f"{NAME}.pdf": b"", "a.zip": zipped({f"{NAME}.md": note + "!", f"{NAME}.pdf": b""})})
    with serving(home, docs, MCP_FTS_TOOLS="all") as server:
        server.settle()
        path = str(docs / NAME / f"{NAME}.md")
        replies = [
            server.call("search", query="Miete OR example", facets=["topic", "component"], passages=5),
            server.call("search", query="Miete", fields=["author", "file_name", "collection"]),
            server.call("search", query="nirgends", filters=[{"field": "collection", "value": NAME}]),
            server.call("get_document", paths=[path, "a.eml", "a.zip", f"{NAME}.md"]),
            server.refusal("get_document", path=f"/nowhere/{NAME}.md"),
            server.call("list_sources"),
            server.call("list_sources", collection=NAME),
            server.call("get_index_stats"),
            server.call("suggest_terms", field="author"),
            server.call("find_similar", path=path),
            server.call("find_duplicates"),
            server.call("profile_query", query="Miete", path=path, include=["scores"]),
            server.call("compare_queries", queries=["Miete", "img"]),
            server.call("search_history"),
            server.call("remove_folder", path=path),
        ]
    assert [(reply, live_parts(reply)) for reply in replies if live_parts(reply)] == []
