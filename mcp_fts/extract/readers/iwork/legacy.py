"""The format up to iWork '09: one XML file, which holds the template too."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from xml.etree.ElementTree import Element

from mcp_fts.document import inline
from mcp_fts.document.blocks import Aside, Block, Document, Row, Table
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.readers.iwork.output import Output
from mcp_fts.extract.readers.iwork.values import EPOCH, Values
from mcp_fts.extract.readers.office import text
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.office.sheets.sheet import Area
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen
from mcp_fts.extract.readers.office.tables import PLAIN
from mcp_fts.extract.readers.package import attribute, tag
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason

_ID = "{http://developer.apple.com/namespaces/sfa}ID"
_UNSEEN = frozenset(
    "stylesheet section-prototypes prototype theme-list master-slides ghost-text ghost-text-ref page-number "
    "page-count slide-number-placeholder footnote-mark calc-engine".split()
)
_MARGINS = frozenset({"headers", "footers", "header", "footer"})
_SPACES = {
    "tab": "\t",
    **dict.fromkeys("br lnbr crbr intratopicbr pgbr sectbr layoutbr contbr".split(), "\n"),
}
_ROW = 256  # a cell's place is counted in rows of this length


def read(root: Element, source: Source) -> Document:
    output = Output(source)
    document, reader = output.document, _Reader(root, output)
    if (slides := root.find("{*}slide-list")) is not None and "keynote2" in root.tag:
        document.file_type = "presentation"
        for number, slide in enumerate(slides.iterfind("{*}slide"), 1):
            reader.slide(number, slide)
    elif (sheets := root.find("{*}workspace-array")) is not None:
        document.file_type = "spreadsheet"
        for number, sheet in enumerate(sheets.iterfind("{*}workspace"), 1):
            output.sheet(number, attribute(sheet, "workspace-name"))
            reader.visit(sheet)
    elif root.tag.endswith("/sl}document"):
        document.file_type = "document"
        for child in sorted(root, key=lambda child: tag(child) != "text-storage"):  # the body first
            reader.visit(child)
    else:
        advice = "It is in a format of iWork that cannot be read. Open it and save it again."
        raise Unreadable(Reason.UNSUPPORTED, advice)
    document.title, document.author, document.keywords, document.subject = (
        ", ".join(filter(None, _strings(root, f"{{*}}metadata/{{*}}{name}")))
        for name in ("title", "authors", "keywords", "comment")
    )
    document.created = dates.parse(_value(root, "*/{*}SLCreationDateProperty/*", "val"))
    return output.finished()


class _Reader:
    def __init__(self, root: Element, output: Output) -> None:
        self._output = output
        self._seen: set[Element] = set()
        self._by_id = {name: each for each in root.iter() if (name := each.get(_ID))}
        styles = (each for each in root.iter() if tag(each) in ("paragraphstyle", "characterstyle"))
        self._styles = {name: style for style in styles if (name := attribute(style, "ident"))}
        self._comments = {attribute(it, "target"): it for it in root.iterfind(".//{*}annotation")}
        comma = _strings(root, "*/{*}decimalTab") == [","]
        self._values = Values("de" if comma else "")

    def slide(self, number: int, slide: Element) -> None:
        title = slide.findall("{*}title-placeholder//{*}text-body//{*}p")
        self._seen.update(title)
        runs = [run for line in title for run in (*self._runs(line), " ")]
        self._output.slide(number, runs, is_hidden=attribute(slide, "hidden") == "true")
        drawn = (*slide.iterfind("{*}body-placeholder"), *slide.iterfind("{*}page//{*}drawables/*"))
        self._output.add(as_seen(Shape(text.noted(self._gathered(it)), _box(it)) for it in drawn))
        self.visit(slide)

    def visit(self, element: Element) -> None:
        name = tag(element)
        if name in _UNSEEN or element in self._seen:
            return
        self._seen.add(element)
        if name in ("media", "image"):
            self._output.picture(_value(element, ".//{*}data", "path"))
        if name == "p":
            self._output.paragraph(self._runs(element), self._style_name(attribute(element, "style")))
            for field in element.iterfind(".//{*}annotation-field"):
                self.visit(self._comments.get(field.get(_ID, ""), Element("")))
            for anchor in element.iterfind(".//{*}attachment-ref"):
                self.visit(self._target(anchor))
        elif name in ("tabular-model", "chart-info"):
            with self._output.guarded():
                (self._table if name == "tabular-model" else self._chart)(element)
        elif name in ("notes", "annotation", "sticky-note"):
            with self._output.gathered() as blocks:
                self._children(element)
            self._output.add([Aside("speaker note", blocks) if name == "notes" else text.comment(blocks)])
        elif name in _MARGINS:
            with self._output.margin():
                self._children(element)
        else:
            self._children(element)

    def _gathered(self, element: Element) -> list[Block]:
        with self._output.gathered() as blocks:
            self.visit(element)
        return blocks

    def _children(self, element: Element) -> None:
        """Visit the text first, as its attachments and footnotes are stored before it."""
        for child in sorted(element, key=lambda child: tag(child) not in ("text-body", "title-placeholder")):
            self.visit(child)

    def _target(self, reference: Element) -> Element:
        return self._by_id.get(attribute(reference, "IDREF"), reference)

    def _style(self, key: str) -> tuple[Element, Element]:
        """Return the style that has this key, and its parent."""
        style = self._by_id.get(key, self._styles.get(key, Element("")))
        return style, self._styles.get(attribute(style, "parent-ident"), style)

    def _style_name(self, key: str) -> str:
        return next(filter(None, (attribute(style, "name") for style in self._style(key))), "")

    def _runs(self, element: Element, *, is_struck: bool = False) -> list[inline.Run]:
        lines = (_value(it, "*/{*}strikethru/*", "number") for it in self._style(attribute(element, "style")))
        is_struck = next((line != "0" for line in lines if line), is_struck)
        runs = [inline.run(element.text or "", is_struck=is_struck)]
        for child in element:
            if (name := tag(child)) in _UNSEEN or name in _SPACES:
                runs.append(_SPACES.get(name, " "))
            else:
                runs += inline.with_link(self._runs(child, is_struck=is_struck), attribute(child, "href"))
            runs.append(inline.run(child.tail or "", is_struck=is_struck))
        return runs

    def _table(self, model: Element) -> None:
        if (grid := model.find("{*}grid")) is None:
            self._output.unknown("a kind of table")
            return
        rows, sheet = defaultdict[int, dict[int, str]](dict), self._output.cells()
        for (row, column), cell in _placed(grid):
            with self._output.guarded():
                rows[row][column] = self._cell(cell)
            down, across = (whole(attribute(cell, f"{side}-span"), 1) for side in ("row", "col"))
            if down > 1 or across > 1:
                sheet.merges.append(Area(row, column, row + down - 1, column + across - 1))
        for row, cells in sorted(rows.items()):
            sheet.add_row(row, [(column, it, PLAIN) for column, it in sorted(cells.items()) if it.strip()])
        name = "" if attribute(model, "name-is-visible") == "false" else attribute(model, "name")
        self._output.table(sheet, name, whole(attribute(model, "num-header-rows")))
        self._children(model)  # comments

    def _cell(self, cell: Element) -> str:
        value = attribute(cell, "v") or attribute(cell, "value")
        match tag(cell):
            case "t" | "rt" | "text-cell":
                paragraphs = cell.findall("{*}ct//{*}p") + cell.findall("{*}cell-text//{*}p")
                self._seen.update(paragraphs)
                plain = _value(cell, "{*}ct", "s") or _value(cell, "{*}cell-text", "string")
                return plain or " ".join(inline.text(self._runs(it)) for it in paragraphs)
            case "n" | "rn" | "sl" | "st" | "number-cell" | "result-number-cell":
                return self._number(float(value or 0), self._format(cell, "number-format"))
            case "d" | "rd" | "date-cell" | "result-date-cell":
                pattern = attribute(self._format(cell, "date-format"), "fmt")
                return self._values.date(_seconds(attribute(cell, "cell-date")), pattern)
            case "du" | "rdu":
                return self._values.duration(float(attribute(cell, "du") or value or 0))
            case "cb":
                return inline.check_box(value in ("1", "true"))
            case "b" | "rb" | "bool-cell" | "result-bool-cell":
                return self._values.truth(value in ("1", "true"))
            case "f" | "formula-cell":
                results = cell.findall("{*}r/*") + cell.findall("{*}result-cell/*")
                for result in results:  # it is shown in the formula's style
                    result.attrib = cell.attrib | result.attrib
                return " ".join(map(self._cell, results))
            case "pm":  # a menu
                return " ".join(self._cell(self._target(it)) for it in cell.iterfind("{*}proxied-cell-ref"))
            case "g" | "s" | "re" | "generic-cell" | "span-cell":  # empty, under a merged cell, or an error
                return ""
        self._output.unknown("a kind of cell")
        return ""

    def _format(self, cell: Element, name: str) -> Element:
        """Return the cell's own format of this kind, or that of its style."""
        for holder in (cell, self._by_id.get(attribute(cell, "s"), cell)):
            for found in holder.iter():
                if tag(found) in (name, f"{name}-ref"):
                    return self._target(found)
        return Element("")

    def _number(self, value: float, shown: Element) -> str:
        kind, places, grouped, currency = (
            attribute(shown, f"format-{name}")
            for name in ("type", "decimal-places", "show-thousands-separator", "currency-code")
        )
        # A style has a plain format also where the cell is left on "automatic", so that one must not round.
        fixed = int(places) if places and int(kind or 0) else None
        return self._values.number(
            value, int(kind or 0), fixed, grouped == "true" and fixed is not None, currency
        )

    def _chart(self, chart: Element) -> None:
        """Add a chart's figures. They are stored by series, which are its rows or its columns."""
        rows, columns = (_strings(chart, f".//{{*}}chart-{side}_names") for side in ("row", "column"))
        data = chart.findall(".//{*}cached-data/*") or chart.findall(".//{*}chart-data/*")
        series = [
            [self._values.number(float(n)) if (n := attribute(point, "number")) else "" for point in points]
            for points in data
        ]
        by_column = any(attribute(each, "chart-direction") == "1" for each in chart.iter())
        if by_column if len(rows) == len(columns) else len(series) == len(columns):
            series = [list(row) for row in zip_longest(*series, fillvalue="")]
        lines = [[name or "", *(points or ())] for name, points in zip_longest(rows, series)]
        title = _value(chart, ".//{*}chart-name", "string")
        self._output.add([Table([Row(cells) for cells in (["", *columns], *lines)], 1, title)])


def _placed(grid: Element) -> Iterator[tuple[tuple[int, int], Element]]:
    """Yield each cell with its row and column. It states them or its step from the last, or is the next."""
    cells = grid.findall("{*}datasource/*")
    width = _ROW if any(attribute(cell, "ct") for cell in cells) else int(attribute(grid, "numcols") or 1)
    place = -1
    for cell in cells:
        place = max(place, 0) + int(step) if (step := attribute(cell, "ct")) else place + 1
        row, column = attribute(cell, "row"), attribute(cell, "col")
        yield (int(row), int(column)) if row and column else divmod(place, width), cell


def _box(drawable: Element) -> Box | None:
    places = (("position", "x"), ("position", "y"), ("size", "w"), ("size", "h"))
    numbers = [_value(drawable, f"{{*}}geometry/{{*}}{name}", key) for name, key in places]
    return Box(*map(float, numbers)) if all(numbers) and tag(drawable) != "sticky-note" else None


def _seconds(date: str) -> float:
    """Return a date as seconds since 2001. iWork '08 writes it out."""
    return (datetime.fromisoformat(date[:19]) - EPOCH).total_seconds() if "T" in date else float(date or 0)


def _value(parent: Element, path: str, name: str) -> str:
    return next((attribute(found, name) for found in parent.iterfind(path)), "")


def _strings(parent: Element, path: str) -> list[str]:
    return [attribute(found, "string") for found in parent.iterfind(path + "//{*}string")]
