"""DrawingML, in which Word, Excel and PowerPoint all write shapes, tables, charts and SmartArt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from xml.etree.ElementTree import Element

from mcp_fts.document.inline import linked, raised
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.numbering import numbered, numeral, whole
from mcp_fts.extract.readers.package import Package, attribute, tag, texts
from mcp_fts.extract.sections import table_row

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
    """Of content that is stored in several ways, the first that has text. Else the last, the plainest."""
    if not element.tag.endswith("}AlternateContent") or not len(element):
        return element
    return next((way for way in element if way.find(".//{*}t") is not None), element[-1])


def blocks(package: Package, part: str, element: Element) -> Iterator[str]:
    """All the text in and behind an element: one string for each shape or table."""
    if (own := own_text(package, part, element)) is not None:
        yield from filter(None, own)
    else:
        for child in children(element):
            yield from blocks(package, part, child)


def part_text(package: Package, part: str) -> list[str]:
    """The text of a drawing, chart or diagram and of those that it leads to. Each is read only once."""
    if part not in package or package.was_read(part):
        return []
    found = list(blocks(package, part, package.xml(part)))
    for kind, target in package.links(part).values():
        found += part_text(package, target) if kind in _DRAWN else ()
    return list(dict.fromkeys(found))


def own_text(package: Package, part: str, element: Element) -> list[str] | None:
    """None for an element that only holds others."""
    match tag(element):
        case "txBody" | "rich" | "t" if len(element):
            return ["\n".join(_paragraphs(element.iterfind("{*}p"), package.addresses(part)))]
        case "p":
            return list(_paragraphs([element], package.addresses(part)))
        case "tbl":
            rows = (
                table_row(" ".join(blocks(package, part, cell)) for cell in row.iterfind("{*}tc"))
                for row in element.iterfind("{*}tr")
            )
            return ["\n".join(filter(None, rows))]
        case "docPr" | "cNvPr":  # a description, and the link of a whole shape
            return [linked(element.get("descr", ""), _address(element, package.addresses(part))).strip()]
        case "textpath":  # old WordArt
            return [element.get("string", "")]
        case "chart" | "relIds" if key := attribute(element, "id") or attribute(element, "dm"):
            return part_text(package, package.links(part).get(key, ("", ""))[1])
        case "ser" if not part.startswith("xl/"):  # a workbook has the figures in its cells
            titles = [
                text for child in element for text in blocks(package, part, child) if tag(child) == "dLbls"
            ]
            return ["\n".join(filter(None, [*_series(element), *titles]))]
        case "strCache" | "strDim" | "txData":
            return [table_row(texts(element, "v") or texts(element, "pt"))]
    return None


def _series(series: Element) -> Iterator[str]:
    """A chart's series: its name, then each category with its value."""
    columns = {tag(child): _points(child) for child in series}
    yield " ".join(text for name in series.iterfind("{*}tx") for text in texts(name, "v"))
    labels, values = (columns.get(a) or columns.get(b) or {} for a, b in (("cat", "xVal"), ("val", "yVal")))
    if series.find("{*}cat//{*}lvl") is not None:  # categories in several levels
        yield from (table_row(texts(level, "v")) for level in series.iterfind("{*}cat//{*}lvl"))
        labels = {}
    for index in labels | values:
        yield table_row([labels.get(index, ""), values.get(index, "")])


def _points(column: Element) -> dict[str, str]:
    """By index, as they are displayed."""
    points = {point.get("idx", ""): point.findtext("{*}v", "") for point in column.iterfind(".//{*}pt")}
    if code := column.findtext(".//{*}formatCode"):
        for index, stored in points.items():
            with suppress(ValueError):
                points[index] = NumberStyle(german=False, from_1904=False).show(float(stored), code)
    return points


def _address(properties: Element, addresses: dict[str, str]) -> str:
    link = properties.find(".//{*}hlinkClick") if addresses else None
    return "" if link is None else addresses.get(attribute(link, "id"), "")


def _paragraphs(paragraphs: Iterable[Element], addresses: dict[str, str]) -> Iterator[str]:
    counts: defaultdict[int, int] = defaultdict(int)
    schemes: dict[int, dict[str, str]] = {}
    for paragraph in paragraphs:
        runs = groupby(paragraph, lambda run: _address(run, addresses))
        text = "".join(linked("".join(map(_run, same)), address) for address, same in runs)
        if not text.strip():
            continue
        properties, scheme = paragraph.find("{*}pPr"), paragraph.find("{*}pPr/{*}buAutoNum")
        depth = 0 if properties is None else whole(properties.get("lvl"))
        for ended in [level for level in counts if level > depth or (level == depth and scheme is None)]:
            del counts[ended]
        if scheme is not None:
            kind = scheme.get("type", "")
            if schemes.setdefault(depth, scheme.attrib) != scheme.attrib:  # another list begins
                counts[depth], schemes[depth] = 0, scheme.attrib
            number = numeral(
                whole(scheme.get("startAt"), 1) + counts[depth], _SCHEMES.get(kind[:7], "decimal")
            )
            pattern = next((found for end, found in _PUNCTUATION.items() if kind.endswith(end)), "{}.")
            text = numbered(pattern.format(number), text)
            counts[depth] += 1
        yield text


def _run(run: Element) -> str:
    if tag(run) == "br":
        return "\n"
    if run.get("type") in _PAGE_FIELDS:
        return ""
    text = "".join(piece.text or "" for piece in run.iterfind(".//{*}t"))
    properties = run.find("{*}rPr")
    lift = "" if properties is None else properties.get("baseline", "").removesuffix("%")
    return raised(text) if whole(lift) > 0 else text
