"""E-invoices (XRechnung, ZUGFeRD and Factur-X, in CII or UBL), laid out as an invoice is printed."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import compress
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mcp_fts.document.blocks import Document, Row, Table
from mcp_fts.document.builder import Builder
from mcp_fts.extract import dates
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.invoice import terms
from mcp_fts.extract.readers.invoice.terms import Term
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.package import tag
from mcp_fts.extract.source import Source
from mcp_fts.text import language

FILE_TYPE = "e-invoice"

_ROOT = re.compile(
    r"<(?:\w+:)?(?:CrossIndustry(?:Invoice|Document)\s|(?:Invoice|CreditNote)\s[^<>]*urn:oasis:names:specification:ubl)"
)
_PROLOGUE = 20_000  # characters; samples open with a long licence
_GERMAN_SPEAKING = ("DE", "AT", "CH", "LI", "")
_ENOUGH_WORDS = 12  # of free text, to tell its language
_FIGURE = re.compile("Amount|Percent|Numeric|Quantity|Date|Indicator")
_NUMBER = re.compile(r"[-+]?\d{1,20}(?:\.\d{1,20})?")
# Codes and profiles that only a program reads.
_UNSHOWN = re.compile(
    r"\w*(?<!Postcode)(?<!Identification)Code|TaxScheme|\w*Context|(?:Customization|Profile|UBLVersion)ID"
)


def parse(text: str, source: Source) -> Document | None:
    """Return the invoice, or None for any other XML and for an invoice that is not well formed."""
    if not _ROOT.search(text, 0, _PROLOGUE):
        return None
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError:
        return None
    is_invoice = tag(root) in ("CrossIndustryInvoice", "CrossIndustryDocument", "Invoice", "CreditNote")
    return _Invoice(root, source).read() if is_invoice else None


def breaks_off(text: str) -> bool:
    """Whether this is an invoice whose root element is never closed."""
    if not (root := _ROOT.search(text, 0, _PROLOGUE)):
        return False
    name = root[0].removeprefix("<").split()[0]
    return not re.search(rf"</{name}\s*>", text)


class _Invoice:
    """Takes each element out of the tree as it is shown, so that what no term names is left to show last."""

    def __init__(self, root: Element, source: Source) -> None:
        self._root = root
        self._source = source
        self._currency = self._text(terms.CURRENCY, root)
        self._seller = next(iter(self._find(terms.SELLER, root)), Element(""))
        self._language = self._written_in()
        self._wording = 0 if self._language == "de" else 1  # the place of its names in each pair

    def read(self) -> Document:
        root, builder = self._root, self._source.builder()
        code = self._text(terms.KIND, root) or ("381" if tag(root) == "CreditNote" else "380")
        title = f"{terms.KINDS.get(code, terms.KINDS['380'])[self._wording]} {self._text(terms.NUMBER, root)}"
        issued = dates.parse(self._text(terms.DATE, root)[:10])
        author = self._text(terms.NAME, self._seller)
        files = list(self._files())
        builder.heading(1, title)
        self._write(builder, terms.OPENING)
        self._write_items(builder)
        self._write(builder, terms.CLOSING)
        if rest := [f"{name}: {value}" for name, value in self._leaves(root)]:
            builder.heading(2, terms.FURTHER[self._wording])
            builder.paragraph("\n".join(rest))
        document = Document(
            builder.sections(), FILE_TYPE, title.strip(), author, issued=issued, language=self._language
        )
        for name, encoded in files:
            try:
                attach(document, name, base64.b64decode(encoded + "=="), self._source)
            except ValueError as error:
                document.gaps.append(replace(damaged(error).gap, part=name))
        return document

    def _write(self, builder: Builder, some: tuple[Term, ...]) -> None:
        lines = (
            f"{term[self._wording]}: {value}"
            for term in some
            for element in self._find(term, self._root)
            if (value := self._take(element))
        )
        builder.paragraph("\n".join(dict.fromkeys(lines)))

    def _write_items(self, builder: Builder) -> None:
        rows = [
            [
                *(", ".join(map(self._take, self._find(term, item))) for term in terms.COLUMNS),
                self._rest(item),
            ]
            for item in self._find(terms.ITEMS, self._root)
        ]
        names = [*(str(term[self._wording]) for term in terms.COLUMNS), terms.FURTHER[self._wording]]
        used = [any(row[column] for row in rows) for column in range(len(names))]
        builder.add(Table([Row(list(compress(row, used))) for row in (names, *rows)], header_rows=1))

    def _files(self) -> Iterator[tuple[str, str]]:
        for element in self._root.iter():
            if tag(element).endswith("BinaryObject") and element.text:
                yield element.get("filename") or "attachment", element.text
                element.clear()

    def _written_in(self) -> str:
        """Return the language of its free text. Where it has little, the seller's country decides."""
        texts = (it.text or "" for it in self._root.iter() if tag(it) in ("Note", "Content", "Description"))
        if len((text := " ".join(texts)).split()) >= _ENOUGH_WORDS and (found := language.detect(text)):
            return found
        return "de" if self._text(terms.COUNTRY, self._seller) in _GERMAN_SPEAKING else "en"

    def _find(self, term: Term, within: Element) -> list[Element]:
        paths = (term.cii if tag(self._root).startswith("Cross") else term.ubl).split("|")
        found = (within.findall(re.sub(r"\w+", r"{*}\g<0>", path)) for path in paths)
        return next(filter(None, found), [])

    def _text(self, term: Term, within: Element) -> str:
        return " ".join(
            word for it in self._find(term, within)[:1] for word in "".join(it.itertext()).split()
        )

    def _take(self, element: Element) -> str:
        """Take all the values in an element. A party's name comes first."""
        values = [*filter(None, [self._text(terms.NAME, element)]), *(it for _, it in self._leaves(element))]
        element.clear()
        return ", ".join(dict.fromkeys(values))

    def _rest(self, item: Element) -> str:
        """Take what no column shows of an item. A figure gets its name, lest it pass for the price."""
        values = [f"{name} {it}" if _FIGURE.search(name) else it for name, it in self._leaves(item)]
        item.clear()
        return "; ".join(values)

    def _leaves(self, element: Element, above: str = "") -> Iterator[tuple[str, str]]:
        """Yield each value below it, with its element's name and that of the one above."""
        name = tag(element)
        if not _UNSHOWN.fullmatch(name):
            if text := " ".join((element.text or "").split()):
                yield f"{above}/{name}".lstrip("/"), self._shown(element, f"{above}/{name}", text)
            for child in element:
                yield from self._leaves(child, name)

    def _shown(self, element: Element, name: str, text: str) -> str:
        if "Date" in name and (day := dates.parse(text[:10])):
            return f"{day:%d.%m.%Y}" if self._language == "de" else f"{day:%Y-%m-%d}"
        if not (_NUMBER.fullmatch(text) and name.endswith(("Amount", "Quantity", "Percent"))):
            return text
        number = Decimal(text).normalize()
        places = max(-int(number.as_tuple().exponent), 2 * name.endswith("Amount"))
        figure = f"{number:,.{places}f}"
        if self._language == "de":
            figure = figure.translate(str.maketrans(",.", ".,"))
        if name.endswith("Amount"):
            return f"{figure} {element.get('currencyID') or self._currency}".strip()
        unit = element.get("unitCode", "%" * name.endswith("Percent"))
        return f"{figure} {terms.UNITS.get(unit, (unit, unit))[self._wording]}".strip()
