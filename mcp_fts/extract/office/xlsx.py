"""XLSX workbooks, row by row.

office-oxide's tree stops at 10,000 rows a sheet, and it shows dates in one form whatever their format.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element, iterparse

from mcp_fts.extract.office.number_format import NumberStyle
from mcp_fts.extract.package import Package, attribute, described, tag, texts
from mcp_fts.extract.sections import MOST_EMPTY_CELLS, Flow, table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|.)')
_DRAWN = ("drawing", "chart", "chartEx", "chartUserShapes", "diagramData")


def read(source: Source, package: Package) -> Document:
    return _Workbook(source, package).read()


def margin_text(code: str) -> str:
    """A printed header or footer, less its codes for position, font, page number and the like."""
    spelled = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}
    return _MARGIN_CODE.sub(lambda found: spelled.get(found[0], ""), code)


class _Workbook:
    def __init__(self, source: Source, package: Package) -> None:
        self.package = package
        self.flow = Flow(source)
        self.part = package.linked("", "officeDocument")
        self.root = package.xml(self.part)
        self.properties = package.xml(package.linked("", "core-properties"))
        shared = package.linked(self.part, "sharedStrings")
        self.strings = list(map(_string, self._elements(shared, "}si"))) if shared in package else []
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
            self.flow.page(number, _unescaped(sheet.get("name", "")))
            if link := links.get(attribute(sheet, "id")):
                self._sheet(link[1])
        document = described(self.properties)
        document.file_type, document.sections = "spreadsheet", self.flow.sections()
        return document

    def _elements(self, part: str, *endings: str) -> Iterator[Element]:
        """The elements whose tags end so. Each is emptied after use, so that the part is never held whole."""
        for _, element in iterparse(self.package.open(part)):
            if element.tag.endswith(endings):
                yield element
                element.clear()

    def _sheet(self, part: str) -> None:
        previous = 0
        for element in self._elements(part, "}row", "}headerFooter"):
            if element.tag.endswith("}row"):
                number = int(written) if (written := element.get("r", "")).isdecimal() else previous + 1
                if number > previous + 1:  # empty rows are not stored
                    self.flow.line("")
                previous = number
                self.flow.line(table_row(self._cells(element)))
            else:
                for margin in element:
                    self.flow.paragraph(margin_text(margin.text or ""))
        for text in dict.fromkeys(self._attached(part, {part})):
            self.flow.paragraph(text)

    def _cells(self, row: Element) -> Iterator[str]:
        value_tag, string_tag = (row.tag.removesuffix("row") + name for name in ("v", "is"))
        previous = 0
        for cell in row:
            column = _column(cell.get("r", "").rstrip("0123456789")) or previous + 1
            if column > previous + 1:
                yield from [""] * min(column - previous - 1, MOST_EMPTY_CELLS)
            previous = column
            if cell.get("t") == "inlineStr":
                yield "" if (item := cell.find(string_tag)) is None else _string(item)
            else:
                yield self._shown(cell, value) if (value := cell.findtext(value_tag)) else ""

    def _shown(self, cell: Element, value: str) -> str:
        try:
            match cell.get("t", "n"):
                case "s":
                    return self.strings[int(value)]
                case "b":
                    return self.style.truth(value in ("1", "true"))
                case "n":
                    return self.style.show(float(value), self.codes.get(cell.get("s", "0"), "General"))
                case "d":
                    serial = self.style.serial(datetime.fromisoformat(value).replace(tzinfo=None))
                    return self.style.show(serial, self.codes.get(cell.get("s", ""), self.style.built_in(14)))
        except (ValueError, IndexError):
            pass  # it is shown as it is stored
        return _unescaped(value)

    def _attached(self, part: str, seen: set[str]) -> Iterator[str]:
        """The text of the comments, text boxes, charts and SmartArt that a part leads to."""
        links = self.package.links(part).values()
        threaded = any(kind == "threadedComment" for kind, _ in links)
        for kind, target in links:
            if target in seen:
                continue
            seen.add(target)
            if kind == "threadedComment":
                yield from texts(self.package.xml(target), "text")
            elif kind == "comments":
                root = self.package.xml(target)
                # Each thread has a stand-in for old versions, by an author such as "tc={...}".
                authors = enumerate(root.iterfind(".//{*}author"))
                stand_ins = {str(i) for i, name in authors if threaded and (name.text or "")[:3] == "tc="}
                for comment in root.iterfind(".//{*}comment"):
                    if comment.get("authorId") not in stand_ins:
                        yield from map(_string, comment.iterfind("{*}text"))
            elif kind in _DRAWN:
                root = self.package.xml(target)
                for paragraph in root.iterfind(".//{*}p"):
                    yield "".join("\n" if tag(e) == "br" else e.findtext("{*}t", "") for e in paragraph)
                for labels in root.iterfind(".//{*}strCache"):
                    yield table_row(texts(labels, "v"))
                yield from self._attached(target, seen)


def _string(item: Element) -> str:
    """Plain text or formatted runs, without the phonetic hints beside them."""
    pieces = []
    for child in item:
        if child.tag.endswith("}t"):
            pieces.append(child.text or "")
        elif child.tag.endswith("}r"):
            pieces.append(child.findtext(child.tag[:-1] + "t", ""))
    return _unescaped("".join(pieces))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[:3][::-1]))
