"""A DrawingML chart's figures, as a table with a row for each category and a column for each series."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Block, Paragraph, Row, Table
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.package import attribute, tag, texts

Points = dict[int, str]  # by index, as they are displayed


class _Series(NamedTuple):
    name: str
    levels: list[Points]  # its categories, the outermost first
    values: Points


def tables(chart: Element, title: str) -> list[Block]:
    """Return a table for all the series that have the same categories. Others get a table of their own."""
    groups: dict[tuple[object, ...], list[_Series]] = {}
    for series in _series(chart):
        own: tuple[object, ...] = tuple(tuple(level.items()) for level in series.levels)
        if groups and not own:  # it stands over the categories of the first
            own = next(iter(groups))
        groups.setdefault(own, []).append(series)
    found: list[Block] = [_table(group, title) for group in groups.values()]
    return found or [Paragraph(title)]


def names(chart: Element) -> list[Block]:
    """Return only the names of the series and categories, for a workbook that has the figures in cells."""
    found = list(_series(chart))
    categories = (name for it in found for level in it.levels for name in level.values())
    lines = ((it.name for it in found), (name for name in categories if any(map(str.isalpha, name))))
    return [Paragraph(", ".join(filter(None, dict.fromkeys(line)))) for line in lines]


def _table(group: list[_Series], title: str) -> Table:
    levels = group[0].levels
    header = [Row([*[""] * len(levels), *(it.name for it in group)])] if any(it.name for it in group) else []
    rows, outer = [], [""] * len(levels[:-1])
    for index in sorted({index for points in (*levels, *(it.values for it in group)) for index in points}):
        # An outer category is stored once, at its first point.
        outer = [level.get(index, last) for level, last in zip(levels, outer, strict=False)]
        rows.append(
            Row([*outer, *(it.get(index, "") for it in (*levels[-1:], *(it.values for it in group)))])
        )
    return Table([*header, *rows], len(header), title)


def _series(chart: Element) -> Iterator[_Series]:
    """Yield the series. The kinds of chart that came with Office 2016 keep their data apart from them."""
    data = {it.get("id"): it for it in chart.iterfind("{*}chartData/{*}data")}
    for series in chart.iter():
        if tag(series) not in ("ser", "series"):
            continue
        key = series.find("{*}dataId")
        holder = series if key is None else data.get(attribute(key, "val"), series)
        parts = {tag(child): child for child in holder}
        labels, values = (
            next((parts[name] for name in wanted if name in parts), Element(""))
            for wanted in (("cat", "xVal", "strDim"), ("val", "yVal", "numDim"))
        )
        levels = [_points(level) for level in reversed(labels.findall(".//{*}lvl") or [labels])]
        name = " ".join(text for it in series.iterfind("{*}tx") for text in texts(it, "v"))
        yield _Series(name, list(filter(None, levels)), _points(values))


def _points(column: Element) -> Points:
    points, code = {}, column.findtext(".//{*}formatCode")
    for point in column.iterfind(".//{*}pt"):
        stored = point.findtext("{*}v") or point.text or ""
        if code:
            with suppress(ValueError):
                stored = NumberStyle().show(float(stored), point.get("formatCode") or code)
        points[whole(point.get("idx"))] = stored
    return points
