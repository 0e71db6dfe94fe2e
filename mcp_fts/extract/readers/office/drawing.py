"""DrawingML, in which Word, Excel and PowerPoint all write shapes, tables, charts and SmartArt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from mcp_fts.document import builder, inline
from mcp_fts.document.blocks import Block, Paragraph
from mcp_fts.document.inline import Run
from mcp_fts.extract.readers.office import charts, marks, tables
from mcp_fts.extract.readers.office.numbering import numeral, whole
from mcp_fts.extract.readers.office.text import paragraph
from mcp_fts.extract.readers.package import Package, attribute, tag

TRUE = ("1", "true")

_SCHEMES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_DRAWN = ("drawing", "chart", "chartEx", "chartUserShapes", "diagramData")
_PAGE_FIELDS = ("slidenum",)


def children(element: Element) -> Iterable[Element]:
    """Return an element's children. Of several ways to store one content, the first with text counts."""
    if not element.tag.endswith("}AlternateContent") or not len(element):
        return element
    return next((way for way in element if way.find(".//{*}t") is not None), element[-1])


def blocks(package: Package, part: str, element: Element) -> Iterator[Block]:
    """Yield all the text in and behind an element: one block for each shape or table."""
    if (own := own_blocks(package, part, element)) is not None:
        yield from own
    else:
        for child in children(element):
            yield from blocks(package, part, child)


def part_blocks(package: Package, part: str) -> list[Block]:
    """Return the text of a drawing, chart or diagram and of those that it leads to, each only once."""
    if part not in package or package.was_read(part):
        return []
    root = package.xml(part)
    found = _chart(package, part, root) if tag(root) == "chartSpace" else list(blocks(package, part, root))
    for kind, target in package.links(part).values():
        found += part_blocks(package, target) if kind in _DRAWN else ()
    return found


def own_blocks(package: Package, part: str, element: Element) -> list[Block] | None:
    """Return the blocks that an element is, or None if it only holds others."""
    match tag(element):
        case "txBody" | "rich" | "t" if len(element):
            return paragraph(runs(element.iterfind("{*}p"), package.addresses(part)))
        case "p":
            return paragraph(runs([element], package.addresses(part)))
        case "tbl":
            return _table(package, part, element)
        case "docPr" | "cNvPr":  # a description, and the link of a whole shape
            address = _address(element, package.addresses(part))
            return paragraph(inline.with_link([element.get("descr", "")], address))
        case "textpath":  # old WordArt
            return paragraph([element.get("string", "")])
        case "txData":
            return paragraph([element.findtext("{*}v", "")])
        case "chart" | "relIds" if key := attribute(element, "id") or attribute(element, "dm"):
            return part_blocks(package, package.links(part).get(key, ("", ""))[1])
    return None


def runs(paragraphs: Iterable[Element], addresses: dict[str, str]) -> list[Run]:
    """Return the paragraphs of a shape with their automatic numbers, each on a line."""
    found: list[Run] = []
    counts: defaultdict[int, int] = defaultdict(int)
    schemes: dict[int, dict[str, str]] = {}
    for each in paragraphs:
        links = groupby(each, lambda run: _address(run, addresses))
        own = [run for url, alike in links for run in inline.with_link(list(map(_run, alike)), url)]
        if not inline.text(own).strip():
            continue
        properties, scheme = each.find("{*}pPr"), each.find("{*}pPr/{*}buAutoNum")
        depth = 0 if properties is None else whole(properties.get("lvl"))
        for ended in [level for level in counts if level > depth or (level == depth and scheme is None)]:
            del counts[ended]
        if scheme is not None:
            if schemes.setdefault(depth, scheme.attrib) != scheme.attrib:  # another list begins
                counts[depth], schemes[depth] = 0, scheme.attrib
            own.insert(0, f"{_label(scheme, counts[depth])} ")
            counts[depth] += 1
        found += ["\n", *own] if found else own
    return found


def _label(scheme: Element, count: int) -> str:
    kind = scheme.get("type", "")
    number = numeral(whole(scheme.get("startAt"), 1) + count, _SCHEMES.get(kind[:7], "decimal"))
    return next((found for end, found in _PUNCTUATION.items() if kind.endswith(end)), "{}.").format(number)


def _run(run: Element) -> Run:
    if tag(run) == "br":
        return "\n"
    if run.get("type") in _PAGE_FIELDS:
        return ""
    text = "".join(piece.text or "" for piece in run.iterfind(".//{*}t"))
    if (properties := run.find("{*}rPr")) is None:
        return text
    if (font := properties.find("{*}sym")) is not None:
        text = marks.with_symbols(text, font.get("typeface", ""))
    if whole(properties.get("baseline", "").removesuffix("%")) > 0:
        text = inline.raised(text)
    return inline.run(text, is_struck=properties.get("strike", "noStrike") != "noStrike")


def _address(properties: Element, addresses: dict[str, str]) -> str:
    link = properties.find(".//{*}hlinkClick") if addresses else None
    return "" if link is None else addresses.get(attribute(link, "id"), "")


def _table(package: Package, part: str, table: Element) -> list[Block]:
    lines = []
    for row in table.iterfind("{*}tr"):
        cells: list[tables.Cell] = []
        for column, cell in enumerate(row.iterfind("{*}tc")):
            content, right = list(blocks(package, part, cell)), (column + 1) * tables.COLUMN
            if cells and cell.get("hMerge") in TRUE:
                cells[-1].right = right
                cells[-1].blocks += content
            else:
                is_continued = cell.get("vMerge") in TRUE
                cells.append(tables.Cell(content, right - tables.COLUMN, right, _look(cell), 1, is_continued))
        lines.append(tables.Line(cells))
    has_header = any(it.get("firstRow") in TRUE for it in table.iterfind("{*}tblPr"))
    return tables.blocks(lines, is_header_by_default=has_header)


def _look(cell: Element) -> tables.Look:
    written = (run for run in cell.iterfind(".//{*}r") if run.findtext("{*}t", "").strip())
    is_bold = all(any(it.get("b") in TRUE for it in run.iterfind("{*}rPr")) for run in written)
    colour = cell.find("{*}tcPr/{*}solidFill/*")
    return tables.Look(is_bold, "" if colour is None else tables.fill(colour.get("val", "")))


def _chart(package: Package, part: str, chart: Element) -> list[Block]:
    """Return a chart's figures under its title, and then its other texts, such as the names of its axes."""
    title = ""
    for own in chart.iterfind("{*}chart/{*}title"):
        title = builder.flattened(blocks(package, part, own))[0] or own.findtext(".//{*}v", "")
    holders = (it for it in chart.iter() if tag(it) in ("title", "dLbl", "dispUnitsLbl", "trendlineLbl"))
    texts = (builder.flattened(blocks(package, part, it))[0] or it.findtext(".//{*}v", "") for it in holders)
    others = [Paragraph(text) for text in dict.fromkeys(texts) if text != title]
    if part.startswith("xl/"):
        return [Paragraph(title), *charts.names(chart), *others]
    return [*charts.tables(chart, title), *others]
