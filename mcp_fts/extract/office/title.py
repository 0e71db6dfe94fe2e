"""A text's paragraph in the Title style. It beats the title in the properties, often a template's."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice, takewhile
from xml.etree.ElementTree import Element, ParseError, iterparse

from mcp_fts.extract.package import Package, attribute, tag

STYLE = re.compile(r"title|titel|titre|titolo|t[ií]?tulo", re.I)  # Word drops the í from a style's id
OPENING = 100  # paragraphs; a later one in that style heads a part, such as an annex

_MOST_PARAGRAPHS = 3
_LONGEST = 300  # characters; more is running text in the wrong style
_PROMPT = re.compile(r"\[.*\]")  # a template's, such as "[Document title]"
_RUN_CONTENT = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def among(paragraphs: Iterable[tuple[bool, str]]) -> str:
    """The first paragraphs in a row that have the style. Each comes as whether it does, and its text."""
    written = ((styled, text) for styled, text in islice(paragraphs, OPENING) if text.strip())
    row = takewhile(lambda pair: pair[0], dropwhile(lambda pair: not pair[0], written))
    texts = dict.fromkeys(text for _, text in islice(row, _MOST_PARAGRAPHS))  # Word stores a text box twice
    title = " ".join(" ".join(texts).split())
    return "" if len(title) > _LONGEST or _PROMPT.fullmatch(title) else title


def of_docx(package: Package, main: str) -> str:
    """Read from the XML, since office-oxide's tree names no styles."""
    with suppress(ParseError):  # office-oxide forgives more than expat, and has given the text
        styles = package.xml(package.linked(main, "styles")).iterfind("{*}style")
        ids = {attribute(style, "styleId") for style in styles if STYLE.fullmatch(_value(style, "{*}name"))}
        return among(_paragraphs(package, main, ids)) if main in package else ""
    return ""


def _paragraphs(package: Package, main: str, ids: set[str]) -> Iterator[tuple[bool, str]]:
    for _, element in iterparse(package.open(main)):
        if tag(element) == "p":
            style = _value(element, "{*}pPr/{*}pStyle")
            parts = element.iterfind(".//{*}r/*")
            text = "".join(p.text or "" if tag(p) == "t" else _RUN_CONTENT.get(tag(p), "") for p in parts)
            is_prompt = element.find(".//{*}showingPlcHdr") is not None
            yield bool(style and (style in ids or STYLE.fullmatch(style))), "" if is_prompt else text
            element.clear()  # a text box's words are not those of the paragraph that holds it


def _value(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else attribute(found, "val")
