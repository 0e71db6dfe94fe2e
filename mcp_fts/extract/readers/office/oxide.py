"""Word and PowerPoint files that the other readers cannot follow, through office-oxide's document tree."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal

import office_oxide

from mcp_fts.document import inline
from mcp_fts.document.blocks import Aside, Block, Document, Row, Table
from mcp_fts.document.builder import Builder, flattened
from mcp_fts.document.table import Cell, placed
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.faults import damaged, locked
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

Node = dict[str, Any]
Kind = Literal["doc", "docx", "ppt", "pptx", "xls"]

INCOMPLETE = Gap(
    Reason.DAMAGED,
    "Not all of its text could be read. Open it in its program and save it again.",
    "part of the text",
)

_MARGINS = [pages + side for side in ("header", "footer") for pages in ("", "first_page_", "even_page_")]
_CUT_SHORT = re.compile(r"\[(?:output truncated: [^\]]*|[^\[\]]{0,80} document truncated)\]")


def read(source: Source, kind: Kind) -> Document:
    tree = parse(source, kind).to_ir()
    document, builder = _described(tree), source.builder()
    if kind.startswith("doc"):
        document.file_type = "document"
        _pages(tree["sections"], builder)
    else:
        document.file_type = "presentation"
        _slides(tree["sections"], builder)
    document.sections = builder.sections()
    chapters = list(dict.fromkeys(section.heading[0] for section in document.sections if section.heading))
    if document.file_type == "document" and chapters[1:] and document.title == chapters[0]:
        document.title = ""  # the library gives the first heading where the file states no title
    if tree["metadata"].get("text_truncated") or any(_CUT_SHORT.search(s.text) for s in document.sections):
        document.gaps.append(INCOMPLETE)
    return document


def parse(source: Source, kind: Kind) -> office_oxide.Document:
    try:
        return office_oxide.Document.from_bytes(source.data(), kind)
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise locked() from error
        if "limit exceeded" in str(error):
            raise Unreadable(Reason.TOO_LARGE, f"It is too large to unpack ({error}). Split it.") from error
        if "unsupported" in str(error):
            advice = f"Its version cannot be read ({error}). Open it and save it in a current format."
            raise Unreadable(Reason.UNSUPPORTED, advice) from error
        raise damaged(error) from error


def _described(tree: Node) -> Document:
    about = tree["metadata"]
    return Document(
        title=" ".join((about.get("title") or "").split()),
        author=about.get("author") or "",
        subject=about.get("subject") or "",
        keywords=", ".join(about.get("keywords") or ()),
        created=dates.parse(about.get("created") or ""),
        saved=dates.parse(about.get("modified") or ""),
    )


def _slides(slides: list[Node], builder: Builder) -> None:
    for number, slide in enumerate(slides, 1):
        title = slide.get("title") or ""
        if title == "Slide Master" and number == len(slides):  # the library adds what every slide shows
            builder.margin(text.noted(_blocks(slide["elements"])))
            continue
        builder.page(number, "" if title == f"Slide {number}" else title)  # the library's stand-in
        for element in slide["elements"]:
            builder.extend(text.noted(_blocks([element])))
        builder.add(Aside("speaker note", text.noted(_blocks(slide.get("speaker_notes")))))
        _add_margins(slide, builder)


def _pages(sections: list[Node], builder: Builder) -> None:
    """Add a text. Notes and comments follow the paragraph that refers to them, to be cited with it."""
    elements = [element for section in sections for element in section["elements"]]
    notes: dict[tuple[str, int | None], list[Block]] = {}
    for note in (it for it in elements if it["type"] in ("footnote", "endnote")):
        kind, blocks = note["type"], text.noted(_blocks(note["content"]))
        if (note.get("marker") or "").lower().startswith("comment"):
            kind, blocks = "comment", [text.comment(blocks, note.get("author") or "")]
        notes.setdefault((kind, note.get("id")), []).extend(blocks)
    for element in (it for it in elements if it["type"] not in ("footnote", "endnote")):
        builder.extend(_blocks([element]))
        for reference in _references(element) if notes else ():
            builder.extend(notes.pop(reference, ()))
    for section in sections:
        _add_margins(section, builder)
    for unplaced in notes.values():
        builder.margin(unplaced)


def _add_margins(section: Node, builder: Builder) -> None:
    for name in filter(section.get, _MARGINS):
        builder.margin(text.noted(_blocks(section[name]["content"])))


def _references(node: Node) -> Iterator[tuple[str, int | None]]:
    if (kind := node.get("type", "")).endswith("_ref"):
        yield kind.removesuffix("_ref"), node.get("note_id", node.get("comment_id"))
    for key in ("content", "rows", "cells", "items"):
        if isinstance(children := node.get(key), list):
            for child in children:
                yield from _references(child)


def _blocks(nodes: list[Node] | None, *, in_list: bool = False) -> Iterator[Block]:
    for node in nodes or ():
        match kind := node.get("type"):
            case "paragraph" | "heading":
                links = groupby(node["content"], lambda run: run.get("hyperlink") or "")
                runs = [run for url, alike in links for run in inline.with_link(list(map(_run, alike)), url)]
                level = node["level"] if kind == "heading" else text.BODY_TEXT
                yield from text.paragraph(runs, outline=level, is_item=in_list)
            case "table":
                yield _table(node)
            case "image" | "shape":
                yield from text.paragraph([node.get("alt_text") or ""])
            case "code_block":
                yield from text.paragraph([node["content"]])
            case _:  # a list, its item or a text box
                nested = [node["nested"]] if node.get("nested") else []
                children = [*(node.get("content") or node.get("items") or ()), *nested]
                yield from _blocks(children, in_list=in_list or kind == "list")


def _run(run: Node) -> inline.Run:
    written = "\n" if run["type"] == "line_break" else run.get("text") or ""
    written = inline.raised(written) if run.get("vertical_align") == "superscript" else written
    return inline.run(written, is_struck=bool(run.get("strikethrough")))


def _table(node: Node) -> Table:
    contents = [[(it, *flattened(_blocks(it["content"]))) for it in row["cells"]] for row in node["rows"]]
    texts, merges = placed(
        [Cell(own, cell["col_span"], cell["row_span"]) for cell, own, _ in row] for row in contents
    )
    asides = ([block for *_, following in row for block in following] for row in contents)
    rows = [Row(cells, asides=own) for cells, own in zip(texts, asides, strict=True)]
    return Table(rows, caption=node.get("caption") or "", merges=merges)
