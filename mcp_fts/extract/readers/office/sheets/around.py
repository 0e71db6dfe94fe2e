"""What all workbooks have beside their values: margins, links, raised marks, comments and drawings."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

from mcp_fts.document.inline import raised
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office import drawing
from mcp_fts.extract.readers.package import Package, texts

CellLinks = dict[tuple[int, int], str]  # addresses, by row and column from 1

LOST_STRINGS = replace(damaged("its list of texts is incomplete").gap, part="some cells")

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|.)')


def margin_text(code: str) -> str:
    """A printed header or footer, less its codes for position, font, page number and the like."""
    spelled = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}
    return _MARGIN_CODE.sub(lambda found: spelled.get(found[0], ""), code)


def with_marks(text: str, runs: Iterable[tuple[int, ...]], raised_fonts: Container[int]) -> str:
    """A cell's text, from where each of its runs starts and in which font."""
    bounds = pairwise([(0, -1), *sorted(runs), (len(text), -1)])
    return "".join(raised(text[a:b]) if font in raised_fonts else text[a:b] for (a, font), (b, _) in bounds)


def string(item: Element) -> str:
    """Plain text or formatted runs, without the phonetic hints beside them."""
    pieces = []
    for child in item:
        if child.tag.endswith("}t"):
            pieces.append(unescaped(child.text or ""))
        elif child.tag.endswith("}r"):
            text = unescaped(child.findtext(child.tag[:-1] + "t", ""))
            pieces.append(text if child.find("*/{*}vertAlign[@val='superscript']") is None else raised(text))
    return "".join(pieces)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def attached(package: Package, sheet: str) -> Iterator[str]:
    """The text of a sheet's comments, text boxes, charts and SmartArt, as far as they are XML."""
    links = package.links(sheet).values()
    threaded = any(kind == "threadedComment" for kind, _ in links)
    for kind, target in links:
        if kind == "threadedComment":
            yield from texts(package.xml(target), "text")
        elif kind == "comments" and not target.endswith(".bin"):
            root = package.xml(target)
            # Each thread has a stand-in for old versions, by an author such as "tc={...}".
            authors = enumerate(root.iterfind(".//{*}author"))
            stand_ins = {str(i) for i, name in authors if threaded and (name.text or "")[:3] == "tc="}
            for comment in root.iterfind(".//{*}comment"):
                if comment.get("authorId") not in stand_ins:
                    yield from map(string, comment.iterfind("{*}text"))
        elif kind == "drawing":
            yield from drawing.part_text(package, target)
