"""The elements of an OpenDocument as blocks."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from mcp_fts.document import builder, inline
from mcp_fts.document.blocks import Aside, Block, Paragraph, Row, Table
from mcp_fts.document.inline import Run
from mcp_fts.extract.readers.office import marks, tables, text
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.office.opendocument import forms
from mcp_fts.extract.readers.office.opendocument.styles import Style, Styles
from mcp_fts.extract.readers.package import Package, attribute, resolve, tag
from mcp_fts.extract.source import Source

MOST_REPEATS = 256  # a file may say "this row a million times"; past this, the text says so too
PLAIN_STYLE = Style()

_COST_OF_CELL = 50  # characters that take as much memory
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_ASIDES = frozenset({"note", "annotation", "frame", "custom-shape", "g", "rect", "ellipse", "line"})
_UNSEEN = frozenset(
    {"tracked-changes", "note-citation", "binary-data", "number", "script", "page-number", "page-count"}
)
_UNFILLED = ("???", "<footer>", "<header>")  # fields
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")


class Embedded:
    """The objects of one package, as they are reached."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.read: set[str] = set()  # each only once, even if one holds itself
        self.foreign: dict[str, None] = {}  # the parts that hold other programs' objects


class _Paragraph:
    def __init__(self) -> None:
        self.asides: list[Element] = []  # notes, comments and frames, which would split a phrase
        self.readings: list[str] = []


class Content:
    """A document, or one that is embedded in it and has styles of its own."""

    def __init__(self, source: Source, embedded: Embedded, *, is_workbook: bool = False) -> None:
        self.styles = Styles()
        self.opening = text.Opening()
        self.controls: dict[str, str] = {}
        self._source, self._embedded, self._is_workbook = source, embedded, is_workbook
        self._labels: dict[Element, str] = {}
        self._light_runs = 0  # so many have not been bold
        self._repeated = 0  # characters

    def learn(self, root: Element) -> None:
        """Take note of the styles, numbers and controls of a whole part."""
        for styles in root.iterfind("{*}automatic-styles"):
            self.styles.learn(styles)
        self._labels = self.styles.labels(root)
        for each in root.iterfind("{*}body//{*}forms"):
            self.controls |= forms.controls(each)

    def blocks(
        self, element: Element, outer: Style = PLAIN_STYLE, *, in_list: bool = False
    ) -> Iterator[Block]:
        """Yield the blocks in an element. `outer` is the style of the cell or shape that it is in."""
        match name := tag(element):
            case "p" | "h":
                yield from self._paragraph(element, outer, in_list=in_list)
            case "table":
                yield from self._table(element)
            case "annotation":
                yield text.comment(self.within(element), element.findtext("{*}creator", ""))
            case "notes":
                yield Aside("speaker note", text.noted(self.within(element)))
            case "control":
                yield from text.paragraph([self.controls.get(attribute(element, "control"), "")])
            case "object" | "object-ole":
                yield from self._object(resolve("", attribute(element, "href")))
            case "math":
                terms = (it.text for it in element.iter() if it.text and tag(it) != "annotation")
                yield Paragraph(" ".join(term for term in terms if term.strip()))
            case "title" | "desc" if element.text:  # a picture's description
                yield Paragraph(element.text)
            case _ if name not in _UNSEEN and name != "forms":
                if name in _ASIDES:
                    outer = self.styles.named(attribute(element, "style-name"))
                for child in element:
                    yield from self.blocks(child, outer, in_list=in_list or name == "list")

    def within(self, element: Element, outer: Style = PLAIN_STYLE) -> list[Block]:
        return [block for child in element for block in self.blocks(child, outer)]

    def runs(self, element: Element, outer: Style = PLAIN_STYLE) -> list[Run]:
        """Return a paragraph's own text, without its notes."""
        return self._runs(element, outer, _Paragraph())

    def _paragraph(self, element: Element, outer: Style, *, in_list: bool) -> Iterator[Block]:
        self._source.heartbeat()
        runs = self._runs(element, outer, paragraph := _Paragraph())
        style = self.styles.named(attribute(element, "style-name")).name
        self.opening.add(runs, is_title=bool(text.TITLE_STYLE.fullmatch(style)))
        level = whole(attribute(element, "outline-level"), 1) - 1 if tag(element) == "h" else text.BODY_TEXT
        is_caption = bool(text.CAPTION_STYLE.fullmatch(style))
        yield from text.paragraph(
            runs, self._labels.get(element, ""), level, is_item=in_list, is_caption=is_caption
        )
        if paragraph.readings:
            yield text.Note("".join(paragraph.readings))
        light_runs = self._light_runs
        for aside in paragraph.asides:
            yield from text.noted(self.blocks(aside))
        self._light_runs = light_runs

    def _runs(self, element: Element, outer: Style, paragraph: _Paragraph) -> list[Run]:
        own = self.styles.named(attribute(element, "style-name"))
        style = own.within(outer)._replace(
            is_raised=outer.is_raised or (own.is_raised and tag(element) == "span")
        )
        runs = [self._run(element.text, style)]
        for child in element:
            name = tag(child)
            if name in _ASIDES or child.find("{*}p") is not None:
                paragraph.asides.append(child)
            elif name == "ruby-text":
                paragraph.readings += child.itertext()
            elif name in _SPACES:
                runs.append(self._run(_SPACES[name], style))
            elif name == "control":
                runs.append(self.controls.get(attribute(child, "control"), ""))
            elif name == "fieldmark":
                runs.append(forms.field(child))
            elif name not in _UNSEEN and child.text not in _UNFILLED:
                url = attribute(child, "href") if name == "a" else ""
                runs += inline.with_link(self._runs(child, style, paragraph), url)
            runs.append(self._run(child.tail, style))
        return runs

    def _run(self, written: str | None, style: Style) -> Run:
        if not written:
            return ""
        if not style.is_bold and written.strip():
            self._light_runs += 1
        written = marks.typed(written, style.font)
        return inline.run(
            inline.raised(written) if style.is_raised else written, is_struck=bool(style.is_struck)
        )

    def _table(self, table: Element) -> Iterator[Block]:
        lines: list[tables.Line] = []
        for row, is_header in _rows(table):
            count = whole(attribute(row, "number-rows-repeated"), 1)
            cells = self._cells(row)
            lines.append(tables.Line(cells, is_header))
            if count > 1 and any(cell.blocks for cell in cells):
                lines += (
                    tables.Line(list(map(self._copy, cells))) for _ in range(min(count, MOST_REPEATS) - 1)
                )
        is_styled = attribute(table, "use-first-row-styles") == "true"
        caption = table.findtext("{*}title", "")
        yield from tables.blocks(lines, caption, is_header_by_default=is_styled)
        for other in table:
            if tag(other) in ("shapes", "desc"):
                yield from self.blocks(other)

    def _cells(self, row: Element) -> list[tables.Cell]:
        """Return a row's cells. A covered one is left out, unless it stands below the one that covers it."""
        cells: list[tables.Cell] = []
        column = 0
        for element in row:
            style = self.styles.named(
                attribute(element, "style-name") or attribute(row, "default-cell-style-name")
            )
            light_runs, blocks = self._light_runs, self.within(element, style)
            look = tables.Look(light_runs == self._light_runs, style.look.fill)
            across, down, count = (
                max(whole(attribute(element, f"number-{name}")), 1)
                for name in ("columns-spanned", "rows-spanned", "columns-repeated")
            )
            if element is row[-1] and not blocks:  # it only fills the row
                count = 1
            for copy in range(min(count, max(MOST_REPEATS - column, 1))):
                left, column = column * tables.COLUMN, column + 1
                if cells and left < cells[-1].right:
                    cells[-1].blocks += blocks
                else:
                    cell = tables.Cell(blocks, left, left + across * tables.COLUMN, look, down)
                    cells.append(self._copy(cell) if copy else cell)
        return cells

    def _copy(self, cell: tables.Cell) -> tables.Cell:
        """Return a cell that repeats another's text. That counts towards the limit, as it costs no bytes."""
        shown = builder.flattened(cell.blocks)[0]
        self._repeated += len(shown) + _COST_OF_CELL
        self._source.check_text(self._repeated)
        return tables.Cell(text.paragraph([shown]), cell.left, cell.right, cell.look)

    def _object(self, name: str) -> Iterator[Block]:
        embedded = self._embedded
        if (part := f"{name}/content.xml") not in embedded.package:
            if name in embedded.package:
                embedded.foreign[name] = None
        elif part not in embedded.read:
            embedded.read.add(part)
            inner, root = Content(self._source, embedded), embedded.package.xml(part)
            inner.learn(root)
            for chart in (charts := root.findall("{*}body/{*}chart/{*}chart")):
                yield from inner._chart(chart, has_figures=not self._is_workbook)
            for body in () if charts else root.findall("{*}body") or [root]:  # a formula has no body
                yield from text.noted(inner.blocks(body))

    def _chart(self, chart: Element, *, has_figures: bool) -> Iterator[Block]:
        """Yield a chart's figures under its title, or only its names if a workbook has them in cells."""
        title = " ".join(inline.text(self.runs(it)) for it in chart.iterfind("{*}title/{*}p"))
        rows = [
            Row([_chart_value(cell, has_figures=has_figures) for cell in row])
            for table in chart.iterfind("{*}table")
            for row, _ in _rows(table)
        ]
        if has_figures and rows:
            yield Table(rows, 1, title)
        else:
            yield Paragraph(title)
            yield Paragraph(", ".join(dict.fromkeys(cell for row in rows for cell in row.cells if cell)))
        for other in chart:
            if tag(other) not in ("title", "table"):
                yield from (Paragraph(inline.text(self.runs(it))) for it in other.iterfind(".//{*}p"))


def _rows(table: Element, *, is_header: bool = False) -> Iterator[tuple[Element, bool]]:
    """Yield a table's rows, each with whether it is declared a header."""
    for child in table:
        if tag(child) == "table-row":
            yield child, is_header
        elif tag(child) in _ROW_GROUPS:
            yield from _rows(child, is_header=is_header or tag(child) == "table-header-rows")


def _chart_value(cell: Element, *, has_figures: bool) -> str:
    is_left_out = attribute(cell, "value-type") == "float" and (
        not has_figures or attribute(cell, "value") == "NaN"
    )
    return "" if is_left_out else " ".join("".join(it.itertext()) for it in cell.iterfind(".//{*}p"))
