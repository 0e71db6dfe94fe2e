"""XLSX workbooks, row by row.

office-oxide's tree stops at 10,000 rows a sheet, and it shows dates in one form whatever their format.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element, iterparse

from mcp_fts.document.blocks import Document
from mcp_fts.document.inline import linked
from mcp_fts.extract.faults import damaged, reading_part
from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.extract.readers.office.sheets.around import (
    LOST_STRINGS,
    CellLinks,
    attached,
    margin_text,
    string,
    unescaped,
)
from mcp_fts.extract.readers.package import Package, attribute, described, texts
from mcp_fts.extract.sections import MOST_EMPTY_CELLS, Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap

_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]')


def read(source: Source, package: Package) -> Document:
    return _Workbook(source, package).read()


class _Workbook:
    def __init__(self, source: Source, package: Package) -> None:
        self.package = package
        self.flow = Flow(source)
        self.gaps: list[Gap] = []
        self.part = package.linked("", "officeDocument")
        self.root = package.xml(self.part)
        self.properties = package.xml(package.linked("", "core-properties"))
        shared = package.linked(self.part, "sharedStrings")
        self.strings = list(map(string, self._elements(shared, "}si"))) if shared in package else []
        styles = package.xml(package.linked(self.part, "styles"))
        # German Excel calls the normal style "Standard"; LibreOffice states its language.
        german = styles.find(".//{*}cellStyle[@builtinId='0'][@name='Standard']") is not None
        self.style = NumberStyle(
            german=german or any(code.startswith("de") for code in texts(self.properties, "language")),
            from_1904=any(e.get("date1904") in ("1", "true") for e in self.root.iterfind("{*}workbookPr")),
        )
        own = {e.get("numFmtId"): e.get("formatCode") for e in styles.iterfind("{*}numFmts/{*}numFmt")}
        numbers = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
        self.codes = {str(i): own.get(n) or self.style.built_in(int(n)) for i, n in enumerate(numbers)}

    def read(self) -> Document:
        links = self.package.links(self.part)
        for number, sheet in enumerate(self.root.iterfind("{*}sheets/{*}sheet"), 1):
            self.flow.page(number, unescaped(sheet.get("name", "")))
            key = next((value for name, value in sheet.items() if name.endswith("}id")), None)
            if key == "":  # a module of macros from Excel 5 has no cells
                continue
            with reading_part(f"sheet {number}", self.gaps):
                if key is None or key not in links:
                    raise damaged("a sheet is missing")
                self._sheet(links[key][1])
        document = described(self.properties)
        document.file_type, document.sections = "spreadsheet", self.flow.sections()
        document.gaps = self.gaps
        return document

    def _elements(self, part: str, *endings: str) -> Iterator[Element]:
        """The elements whose tags end so. Each is emptied after use, so that the part is never held whole."""
        for _, element in iterparse(self.package.open(part)):
            if element.tag.endswith(endings):
                yield element
                element.clear()

    def _sheet(self, part: str) -> None:
        previous, links = 0, self._links(part)
        for element in self._elements(part, "}row", "}headerFooter"):
            if element.tag.endswith("}row"):
                number = int(written) if (written := element.get("r", "")).isdecimal() else previous + 1
                if number > previous + 1:  # empty rows are not stored
                    self.flow.line("")
                previous = number
                self.flow.line(table_row(self._cells(element, number, links)))
            else:
                for margin in element:
                    self.flow.paragraph(margin_text(margin.text or ""))
        for text in dict.fromkeys(attached(self.package, part)):
            self.flow.paragraph(text)

    def _links(self, part: str) -> CellLinks:
        """They stand after the rows, so a sheet that has any is read twice."""
        links: CellLinks = {}
        addresses = self.package.addresses(part)
        for element in self._elements(part, "}row", "}hyperlink") if addresses else ():
            if cell := re.match(r"([A-Z]+)(\d+)", element.get("ref", "")):
                links[int(cell[2]), _column(cell[1])] = addresses.get(attribute(element, "id"), "")
        return links

    def _cells(self, row: Element, number: int, links: CellLinks) -> Iterator[str]:
        value_tag, string_tag, formula_tag = (row.tag.removesuffix("row") + name for name in ("v", "is", "f"))
        previous = 0
        for cell in row:
            column = _column(cell.get("r", "").rstrip("0123456789")) or previous + 1
            if column > previous + 1:
                yield from [""] * min(column - previous - 1, MOST_EMPTY_CELLS)
            previous = column
            if (kind := cell.get("t")) == "inlineStr":
                text = "" if (item := cell.find(string_tag)) is None else string(item)
            else:
                text = self._shown(cell, value) if (value := cell.findtext(value_tag)) else ""
            if kind == "str" and (formula := _LINK_FORMULA.match(cell.findtext(formula_tag, ""))):
                text = linked(text, formula[1])
            yield linked(text, links[number, column]) if links and (number, column) in links else text

    def _shown(self, cell: Element, value: str) -> str:
        try:
            match cell.get("t", "n"):
                case "s":
                    return self._shared(int(value))
                case "b":
                    return self.style.truth(value in ("1", "true"))
                case "n":
                    return self.style.show(float(value), self.codes.get(cell.get("s", "0"), "General"))
                case "d":
                    serial = self.style.serial(datetime.fromisoformat(value).replace(tzinfo=None))
                    return self.style.show(serial, self.codes.get(cell.get("s", ""), self.style.built_in(14)))
        except (ValueError, IndexError):
            pass  # it is shown as it is stored
        return unescaped(value)

    def _shared(self, index: int) -> str:
        """Return a shared string. One that is missing reads as empty, and is listed."""
        if 0 <= index < len(self.strings):
            return self.strings[index]
        if LOST_STRINGS not in self.gaps:
            self.gaps.append(LOST_STRINGS)
        return ""


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[:3][::-1]))
