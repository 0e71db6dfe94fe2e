"""Word and PowerPoint files, through the document tree of office-oxide."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, Literal

import office_oxide

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import linked, raised
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.faults import damaged, locked
from mcp_fts.extract.sections import Flow, table_row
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
_ADDRESS = re.compile(r" <(?:http|mailto)[^<>]*>", re.I)
_CUT_SHORT = re.compile(r"\[(?:output truncated: [^\]]*|[^\[\]]{0,80} document truncated)\]")


def read(
    source: Source,
    kind: Kind,
    *,
    reword: Callable[[str], str | None] | None = None,
    further: Mapping[int, list[str]] | None = None,
) -> Document:
    """`reword` may know a paragraph better. `further` has lines that a slide, or under 0 all, may lack."""
    tree = parse(source, kind).to_ir()
    if reword:
        _reword(tree["sections"], reword)
    document = _described(tree)
    flow = Flow(source)
    if kind.startswith("doc"):
        document.file_type = "document"
        _pages(tree["sections"], flow)
    else:
        document.file_type = "presentation"
        _slides(tree["sections"], flow, further or {})
    document.sections = flow.sections()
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


def _reword(node: Any, reword: Callable[[str], str | None]) -> None:
    if isinstance(node, dict) and node.get("type") in ("paragraph", "heading"):
        if better := reword("".join(run.get("text") or "" for run in node["content"])):
            node["content"] = [{"type": "text", "text": better}]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _reword(child, reword)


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


def _text(nodes: list[Node] | None) -> str:
    """Blocks as plain text, one to a line."""
    return "\n".join(line for node in nodes or () for line in _lines(node))


def _margins(section: Node) -> list[str]:
    return [_text(section[name]["content"]) for name in _MARGINS if section.get(name)]


def _slides(slides: list[Node], flow: Flow, further: Mapping[int, list[str]]) -> None:
    everywhere: list[str] = []
    for number, slide in enumerate(slides, 1):
        title = slide.get("title") or ""
        if title == "Slide Master" and number == len(slides):  # the library adds what every slide shows
            flow.margin(_text(slide["elements"]))
            continue
        flow.page(number, "" if title == f"Slide {number}" else title)  # the library's stand-in
        blocks = (*slide["elements"], *(slide.get("speaker_notes") or ()))
        texts = [*(_text([block]) for block in blocks), *_margins(slide)]
        for text in (*texts, lacking(further.get(number, []), texts)):
            flow.paragraph(text)
        everywhere += texts
    flow.margin(lacking(further.get(0, []), everywhere))


def lacking(lines: list[str], texts: list[str]) -> str:
    """Those of the lines whose letters are not in the texts."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", _ADDRESS.sub("", text))))

    known = letters("\n".join(texts)) if lines else ""
    return "\n".join(line for line in lines if letters(line) not in known)


def _pages(sections: list[Node], flow: Flow) -> None:
    """Notes and comments follow the paragraph that refers to them, to be cited under its heading."""
    blocks = [block for section in sections for block in section["elements"]]
    notes: dict[tuple[str, int | None], list[Node]] = {}
    for block in blocks:
        if block["type"] in ("footnote", "endnote"):
            kind = "comment" if (block.get("marker") or "").lower().startswith("comment") else block["type"]
            notes.setdefault((kind, block.get("id")), []).append(block)
    for block in blocks:
        if block["type"] == "heading":
            flow.heading(block["level"], _text([block]))
        elif block["type"] not in ("footnote", "endnote"):
            flow.paragraph(_text([block]))
        else:
            continue
        for reference in _references(block) if notes else ():
            flow.paragraph(_text(notes.pop(reference, None)))
    for section in sections:
        for margin in _margins(section):
            flow.margin(margin)
    for unplaced in notes.values():
        flow.margin(_text(unplaced))


def _references(node: Node) -> Iterator[tuple[str, int | None]]:
    if (kind := node.get("type", "")).endswith("_ref"):
        yield kind.removesuffix("_ref"), node.get("note_id", node.get("comment_id"))
    for key in ("content", "rows", "cells", "items"):
        if isinstance(children := node.get(key), list):
            for child in children:
                yield from _references(child)


def _run(run: Node) -> str:
    text = "\n" if run["type"] == "line_break" else run.get("text") or ""
    return raised(text) if run.get("vertical_align") == "superscript" else text


def _lines(node: Node) -> Iterator[str]:
    match node.get("type"):
        case "paragraph" | "heading":
            links = groupby(node["content"], lambda run: run.get("hyperlink") or "")
            yield "".join(linked("".join(map(_run, runs)), address) for address, runs in links)
        case "table":
            yield from filter(None, [node.get("caption")])
            rows = (table_row(_text(cell["content"]) for cell in row["cells"]) for row in node["rows"])
            yield from filter(None, rows)
        case "image" | "shape":
            yield from filter(None, [node.get("alt_text")])
        case "code_block":
            yield node["content"]
        case _:  # a list, its item, a text box or a note
            nested = [node["nested"]] if node.get("nested") else []
            for child in (*(node.get("content") or node.get("items") or ()), *nested):
                yield from _lines(child)
