"""An OpenDocument's slides, or the pages of a drawing."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from mcp_fts.document.builder import Builder
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.opendocument.content import Content
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen, begin_slide
from mcp_fts.extract.readers.package import attribute, tag

_LENGTH = re.compile(r"(-?\d{1,9}(?:\.\d+)?)(cm|mm|in|pt|pc|px)")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}


def read(root: Element, common: Element, content: Content, builder: Builder) -> None:
    """Add the slides, and then what their masters show. Those are in the `common` part."""
    slides = root.findall("{*}body/*/{*}page")
    declared = {attribute(e, "name"): e.text or "" for e in root.iterfind("{*}body/*/*") if "-decl" in e.tag}
    for number, slide in enumerate(slides, 1):
        title = next((frame for frame in slide if attribute(frame, "class") == "title"), Element(""))
        lines = [content.runs(line) for line in title.iterfind(".//{*}p")]
        is_hidden = content.styles.named(attribute(slide, "style-name")).is_hidden
        begin_slide(builder, number, [run for line in lines for run in (*line, "\n")], is_hidden=is_hidden)
        builder.extend(as_seen(_shapes([shape for shape in slide if shape is not title], content)))
        for side in ("header", "footer"):
            builder.margin(declared.get(attribute(slide, f"use-{side}-name"), ""))
    for styles in common.iterfind("{*}automatic-styles"):  # their names are also those of the body's
        content.styles.learn(styles)
    used = {attribute(slide, "master-page-name") for slide in slides}
    for master in common.iterfind(".//{*}master-page"):
        if attribute(master, "name") in used:
            for shape in master:
                # The other placeholders only prompt: "Click to edit the title".
                if attribute(shape, "class") in ("", "header", "footer") and tag(shape) != "notes":
                    builder.margin(text.noted(content.blocks(shape)))


def _shapes(elements: Sequence[Element], content: Content) -> Iterator[Shape]:
    for element in elements:
        is_group = tag(element) == "g"
        blocks = as_seen(_shapes(list(element), content)) if is_group else text.noted(content.blocks(element))
        is_seen = (
            any("".join(it.itertext()) for it in element.iterfind(".//{*}p"))
            or element.find("{*}object") is not None
        )
        yield Shape(
            blocks, _box(element) if is_seen and tag(element) not in ("notes", "annotation") else None
        )


def _box(shape: Element) -> Box | None:
    """Return where a shape is. A turned one has its place in its transformation, and a group has none."""
    if tag(shape) == "g":
        if not (boxes := list(filter(None, map(_box, shape)))):
            return None
        left, top = min(it.left for it in boxes), min(it.top for it in boxes)
        right, bottom = max(it.left + it.width for it in boxes), max(it.top + it.height for it in boxes)
        return Box(left, top, right - left, bottom - top)
    corner = (
        attribute(shape, "transform").partition("translate")[2]
        or f"{attribute(shape, 'x')} {attribute(shape, 'y')}"
    )
    lengths = _LENGTH.findall(f"{corner} {attribute(shape, 'width')} {attribute(shape, 'height')}")
    return Box(*(float(number) * _POINTS[unit] for number, unit in lengths)) if len(lengths) == 4 else None
