"""The format up to iWork '09: one XML file, which holds the template too."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.readers.iwork.output import Output
from mcp_fts.extract.readers.iwork.values import EPOCH, Values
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
            titles = slide.iterfind("{*}title-placeholder//{*}text-body//{*}p")
            output.page("slide", number, " ".join(map(_inline, titles)))
            reader.visit(slide)
    elif (sheets := root.find("{*}workspace-array")) is not None:
        document.file_type = "spreadsheet"
        for number, sheet in enumerate(sheets.iterfind("{*}workspace"), 1):
            output.page("sheet", number, attribute(sheet, "workspace-name"))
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
        self._styles = {attribute(s, "ident"): s for s in root.iterfind(".//{*}paragraphstyle")}
        self._styles.pop("", None)
        comma = _strings(root, "*/{*}decimalTab") == [","]
        self._values = Values("de" if comma else "")

    def visit(self, element: Element) -> None:
        name = tag(element)
        if name in _UNSEEN or element in self._seen:
            return
        self._seen.add(element)
        if name in ("media", "image"):
            self._output.picture(_value(element, ".//{*}data", "path"))
        if name == "p":
            self._output.paragraph(_inline(element), self._style_name(attribute(element, "style")))
            for link in element.iterfind(".//{*}link"):
                self._output.paragraph(attribute(link, "href"))
            for anchor in element.iterfind(".//{*}attachment-ref"):
                self.visit(self._target(anchor))
        elif name in ("tabular-model", "chart-info"):
            with self._output.guarded():
                (self._table if name == "tabular-model" else self._chart)(element)
        elif name in _MARGINS:
            with self._output.margin():
                self._children(element)
        else:
            self._children(element)

    def _children(self, element: Element) -> None:
        """Attachments and footnotes are stored before the text that they belong to."""
        for child in sorted(element, key=lambda child: tag(child) not in ("text-body", "title-placeholder")):
            self.visit(child)

    def _target(self, reference: Element) -> Element:
        return self._by_id.get(attribute(reference, "IDREF"), reference)

    def _style_name(self, key: str) -> str:
        style = self._by_id.get(key, self._styles.get(key, Element("")))
        parent = self._styles.get(attribute(style, "parent-ident"), style)
        return attribute(style, "name") or attribute(parent, "name")

    def _table(self, model: Element) -> None:
        if (grid := model.find("{*}grid")) is None:
            self._output.unknown("a kind of table")
            return
        rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), cell in _placed(grid):
            with self._output.guarded():
                rows[row][min(column, _ROW)] = self._cell(cell)
        self._output.table(
            "" if attribute(model, "name-is-visible") == "false" else attribute(model, "name"),
            ([cells.get(n, "") for n in range(max(cells) + 1)] for _, cells in sorted(rows.items())),
        )
        self._children(model)  # comments

    def _cell(self, cell: Element) -> str:
        value = attribute(cell, "v") or attribute(cell, "value")
        match tag(cell):
            case "t" | "rt" | "text-cell":
                paragraphs = cell.findall("{*}ct//{*}p") + cell.findall("{*}cell-text//{*}p")
                self._seen.update(paragraphs)
                plain = _value(cell, "{*}ct", "s") or _value(cell, "{*}cell-text", "string")
                return plain or " ".join(map(_inline, paragraphs))
            case "n" | "rn" | "sl" | "st" | "number-cell" | "result-number-cell":
                return self._number(float(value or 0), self._format(cell, "number-format"))
            case "d" | "rd" | "date-cell" | "result-date-cell":
                pattern = attribute(self._format(cell, "date-format"), "fmt")
                return self._values.date(_seconds(attribute(cell, "cell-date")), pattern)
            case "du" | "rdu":
                return self._values.duration(float(attribute(cell, "du") or value or 0))
            case "b" | "rb" | "cb" | "bool-cell" | "result-bool-cell":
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
        """The cell's own, or that of its style."""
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
        """Its figures are stored by series, which are its rows or its columns."""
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
        self._output.table(_value(chart, ".//{*}chart-name", "string"), [["", *columns], *lines])


def _placed(grid: Element) -> Iterator[tuple[tuple[int, int], Element]]:
    """Each cell with its row and column. It states them, or how far it is from the last, or is the next."""
    cells = grid.findall("{*}datasource/*")
    width = _ROW if any(attribute(cell, "ct") for cell in cells) else int(attribute(grid, "numcols") or 1)
    place = -1
    for cell in cells:
        place = max(place, 0) + int(step) if (step := attribute(cell, "ct")) else place + 1
        row, column = attribute(cell, "row"), attribute(cell, "col")
        yield (int(row), int(column)) if row and column else divmod(place, width), cell


def _inline(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        pieces += (
            " " if tag(child) in _UNSEEN else _SPACES.get(tag(child)) or _inline(child),
            child.tail or "",
        )
    return "".join(pieces)


def _seconds(date: str) -> float:
    """iWork '08 writes the date out."""
    return (datetime.fromisoformat(date[:19]) - EPOCH).total_seconds() if "T" in date else float(date or 0)


def _value(parent: Element, path: str, name: str) -> str:
    return next((attribute(found, name) for found in parent.iterfind(path)), "")


def _strings(parent: Element, path: str) -> list[str]:
    return [attribute(found, "string") for found in parent.iterfind(path + "//{*}string")]
