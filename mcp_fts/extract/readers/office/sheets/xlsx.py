"""XLSX workbooks, row by row.

office-oxide's tree stops at 10,000 rows a sheet, and it shows dates in one form whatever their format.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, iterparse

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block, Document
from mcp_fts.extract.faults import damaged, reading_part
from mcp_fts.extract.readers.office import tables
from mcp_fts.extract.readers.office.drawing import TRUE
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.sheets import around, cells
from mcp_fts.extract.readers.office.sheets.around import area_of, column_of
from mcp_fts.extract.readers.office.sheets.sheet import Cell, Sheet
from mcp_fts.extract.readers.office.tables import PLAIN, Look
from mcp_fts.extract.readers.package import Package, attribute, described, tag, texts
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap

_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]')
_OF_SHEET = ("}row", "}sheetPr", "}autoFilter", "}mergeCell", "}hyperlink", "}headerFooter")


def read(source: Source, package: Package) -> Document:
    return _Workbook(source, package).read()


class _Workbook:
    def __init__(self, source: Source, package: Package) -> None:
        self.source, self.package, self.builder = source, package, source.builder()
        self.gaps: list[Gap] = []
        self.part = package.linked("", "officeDocument")
        self.root = package.xml(self.part)
        self.properties = package.xml(package.linked("", "core-properties"))
        shared = package.linked(self.part, "sharedStrings")
        self.strings = list(map(cells.string, self._elements(shared, "}si"))) if shared in package else []
        styles = package.xml(package.linked(self.part, "styles"))
        # German Excel calls the normal style "Standard"; LibreOffice states its language.
        german = styles.find(".//{*}cellStyle[@builtinId='0'][@name='Standard']") is not None
        self.style = NumberStyle(
            german=german or any(code.startswith("de") for code in texts(self.properties, "language")),
            from_1904=any(e.get("date1904") in TRUE for e in self.root.iterfind("{*}workbookPr")),
        )
        own = {e.get("numFmtId"): e.get("formatCode") for e in styles.iterfind("{*}numFmts/{*}numFmt")}
        numbers = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
        self.codes = {str(i): own.get(n) or self.style.built_in(int(n)) for i, n in enumerate(numbers)}
        self.looks = {str(number): look for number, look in enumerate(_looks(styles))}

    def read(self) -> Document:
        links = self.package.links(self.part)
        for number, sheet in enumerate(self.root.iterfind("{*}sheets/{*}sheet"), 1):
            is_hidden = sheet.get("state") in ("hidden", "veryHidden")
            self.builder.page(
                number, cells.unescaped(sheet.get("name", "")), "hidden sheet" if is_hidden else None
            )
            key = next((value for name, value in sheet.items() if name.endswith("}id")), None)
            if key == "":  # a module of macros from Excel 5 has no cells
                continue
            own, after, part = Sheet(self.source), list[Block](), links.get(key or "", ("", ""))[1]
            with reading_part(f"sheet {number}", self.gaps):
                if not part:
                    raise damaged("a sheet is missing")
                after = self._sheet(part, own)
            self.builder.extend([*own.blocks(), *after])
        document = described(self.properties)
        document.file_type, document.sections = "spreadsheet", self.builder.sections()
        document.gaps = self.gaps
        return document

    def _elements(self, part: str, *endings: str) -> Iterator[Element]:
        """Yield the elements whose tags end so. Each is emptied after use, lest the part be held whole."""
        for _, element in iterparse(self.package.open(part)):
            if element.tag.endswith(endings):
                yield element
                element.clear()

    def _sheet(self, part: str, sheet: Sheet) -> list[Block]:
        """Fill the sheet, and return what follows its cells."""
        number, is_filtered, margins = -1, False, list[str]()
        for element in self._elements(part, *_OF_SHEET):
            match tag(element):
                case "row":
                    number = int(written) - 1 if (written := element.get("r", "")).isdecimal() else number + 1
                    sheet.add_row(number, self._cells(element), is_hidden=element.get("hidden") in TRUE)
                case "sheetPr":
                    is_filtered = element.get("filterMode") in TRUE
                case "headerFooter":
                    margins += (margin.text or "" for margin in element)
                case name if area := area_of(element.get("ref", "")):
                    if name == "mergeCell":
                        sheet.merges.append(area)
                    elif name == "autoFilter":
                        sheet.headed.append(area)
                        sheet.filtered += [area] if is_filtered or _filters(element) else []
                    elif address := self.package.addresses(part).get(attribute(element, "id")):
                        sheet.link(area.top, area.left, address)
        for kind, target in self.package.links(part).values():
            if kind == "table" and (area := area_of((table := self.package.xml(target)).get("ref", ""))):
                sheet.objects += [area] if table.get("headerRowCount") != "0" else []
                sheet.filtered += [area] if _filters(table) else []
        return around.added(self.package, part, sheet, margins)

    def _cells(self, row: Element) -> list[Cell]:
        value_tag, string_tag, formula_tag = (row.tag.removesuffix("row") + name for name in ("v", "is", "f"))
        found, column, looks = [], -1, self.looks
        for cell in row:
            column = max(column_of(cell.get("r", "").rstrip("0123456789")), column + 1)
            if (kind := cell.get("t")) == "inlineStr":
                text = "" if (item := cell.find(string_tag)) is None else cells.string(item)
            elif value := cell.findtext(value_tag):
                text = self._shown(cell, value)
            else:
                continue
            look = looks.get(cell.get("s", "0"), PLAIN)
            if look.is_struck or not isinstance(text, str):
                text = cells.shown(text, look)
            if kind == "str" and (formula := _LINK_FORMULA.match(cell.findtext(formula_tag, ""))):
                text = inline.text(inline.with_link([text], formula[1]))
            if text and not text.isspace():
                found.append((column, text, look))
        return found

    def _shown(self, cell: Element, value: str) -> cells.String:
        try:
            match cell.get("t", "n"):
                case "s":
                    return self._shared(int(value))
                case "b":
                    return self.style.truth(value in TRUE)
                case "n":
                    return self.style.show(float(value), self.codes.get(cell.get("s", "0"), "General"))
                case "d":
                    serial = self.style.serial(datetime.fromisoformat(value).replace(tzinfo=None))
                    return self.style.show(serial, self.codes.get(cell.get("s", ""), self.style.built_in(14)))
        except (ValueError, IndexError):
            pass  # it is shown as it is stored
        return cells.unescaped(value)

    def _shared(self, index: int) -> cells.String:
        """Return a shared string. One that is missing reads as empty, and is listed."""
        if 0 <= index < len(self.strings):
            return self.strings[index]
        if cells.LOST_STRINGS not in self.gaps:
            self.gaps.append(cells.LOST_STRINGS)
        return ""


def _looks(styles: Element) -> Iterator[Look]:
    """Yield how each format of cells is set."""
    fonts = {str(number): cells.font(it) for number, it in enumerate(styles.iterfind("{*}fonts/*"))}
    fills = {str(number): _fill(it) for number, it in enumerate(styles.iterfind("{*}fills/*"))}
    for own in styles.iterfind("{*}cellXfs/{*}xf"):
        font = fonts.get(own.get("fontId", "0"), cells.Font())
        yield Look(font.is_bold, fills.get(own.get("fillId", "0"), ""), font.is_struck)


def _fill(fill: Element) -> str:
    colour = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
    if colour is None or colour.attrib in ({"theme": "0"}, {"indexed": "9"}):  # white
        return ""
    return tables.fill(" ".join(colour.attrib.values()))


def _filters(element: Element) -> bool:
    """Whether a filter has a condition. A column may be listed only to hide its button."""
    return element.find(".//{*}filterColumn/*") is not None
