"""HTML as a browser shows it, cited by heading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from mcp_fts.document.blocks import Document, Heading, Section
from mcp_fts.document.builder import Builder
from mcp_fts.document.definitions import with_option_rows
from mcp_fts.document.headings import Mark, title_among
from mcp_fts.extract import dates
from mcp_fts.extract.clean.decoding import decode
from mcp_fts.extract.readers.web import elements
from mcp_fts.extract.readers.web.nesting import flattened
from mcp_fts.extract.source import Source

# An HTML parser takes XHTML's `<title/>` for an opening tag, which swallows the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea|h[1-6]|nav|pre)(?:\s[^<>]*+|/)(?<=/)>")
_XHTML = re.compile(r"<\?xml|<html[^<>]*\sxmlns=")
_LEAST_LINKS, _LINK_SHARE = 10, 0.5  # with so many, and so much of its text in them, a page is navigation
_PROLOGUE = 1000  # characters


def read(source: Source) -> Iterator[Document]:
    tree = parse(decode(source.data()), xhtml=source.name.lower().endswith(".xhtml"))
    about = {
        (meta.attrs.get("name") or "").lower().removeprefix("dc."): _flat(meta.attrs.get("content") or "")
        for meta in tree.tags("meta")
    }
    title = next((_flat(node.text()) for node in tree.css("head > title, body > title")), "")
    parts, heading = _sections(tree)
    links = [len(_flat(link.text())) for link in tree.css("a[href]")]
    if len(links) >= _LEAST_LINKS and sum(links) > _LINK_SHARE * sum(part.size for part in parts):
        parts = [replace(part, navigation=True) for part in parts]
    yield Document(
        parts,
        title=title or heading,
        author=about.get("author") or about.get("creator", ""),
        subject=about.get("description", ""),
        keywords=about.get("keywords", ""),
        created=dates.parse(about.get("date") or about.get("created", "")),
    )


def sections(markup: str, *, xhtml: bool = False) -> list[Section]:
    return _sections(parse(markup, xhtml=xhtml))[0]


def mail_sections(markup: str) -> list[Section]:
    """Return the sections with `>` before each quoted line, as a mail in plain text has it."""
    return _sections(parse(markup), marks_quotes=True)[0]


def parse(markup: str, *, xhtml: bool = False) -> LexborHTMLParser:
    if xhtml or _XHTML.search(markup, 0, _PROLOGUE):
        markup = _SELF_CLOSED.sub(r"<\1></\1>", markup)
    # With events, the parser goes through a whole `select` for each option that it adds.
    return LexborHTMLParser(flattened(markup, elements.STAND_INS), options=LexborDocumentOptions.WO_EVENTS)


def _sections(tree: LexborHTMLParser, *, marks_quotes: bool = False) -> tuple[list[Section], str]:
    """Return the sections, and the title if a heading gives one."""
    blocks = elements.blocks(tree, marks_quotes=marks_quotes)
    headings = [
        Mark(0, block.level, block.title)
        for block in blocks
        if isinstance(block, Heading) and block.level < elements.TERM_LEVEL
    ]
    opens = bool(blocks) and isinstance(blocks[0], Heading)
    (builder := Builder()).extend(blocks)
    return with_option_rows(builder.sections()), title_among(headings, opens=opens)


def _flat(text: str) -> str:
    return " ".join(text.split())
