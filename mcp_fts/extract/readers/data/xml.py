"""XML as it is written, cited by line: names, attributes and text, with character references spelled out.

It is not parsed, so no entity is ever expanded or fetched, and a file that is not well formed reads too.
Its tags show where its records are.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from mcp_fts.document.blocks import Section
from mcp_fts.extract.readers.data import collection
from mcp_fts.extract.readers.data.collection import Extent

_REFERENCE = re.compile(r"&#?\w{1,10};")
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"""|<(?P<closes>/)?(?P<name>[^\W\d][^\s<>/]*+)(?P<attributes>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>""",
    re.S,
)
_TEXT = re.compile(r"\S")


@dataclass(slots=True)
class _Element:
    name: str
    start: int
    has_parts: bool  # attributes or elements
    has_text: bool = False  # so the elements in it are part of a sentence
    firsts: dict[str, Extent | None] = field(default_factory=dict)  # child of each name, until another comes


def sections(text: str) -> list[Section]:
    """Return any XML as text, with its records apart."""
    return collection.sections(text, _records(text), partial(_REFERENCE.sub, _character))


def _records(text: str) -> Iterator[Extent]:
    """Yield the elements that have a sibling of their name, unless they are a record's simple values."""
    stack, done = [_Element("", 0, has_parts=True)], 0
    for tag in _MARKUP.finditer(text):
        stack[-1].has_text |= len(stack) > 1 and bool(_TEXT.search(text, done, tag.start()))
        done = tag.end()
        if not (name := tag["name"]):
            continue
        if not tag["closes"]:
            stack[-1].has_parts = True
            stack.append(_Element(name, tag.start(), has_parts="=" in tag["attributes"]))
            if not tag["attributes"].endswith("/"):
                continue
        elif name != stack[-1].name:
            if len(stack) < 3 or name != stack[-2].name:
                continue
            stack.pop()  # it was never closed
        element, parent = stack.pop(), stack[-1]
        if (element.has_parts or len(stack) <= 2) and not parent.has_text:
            if name in parent.firsts:
                yield from filter(None, [parent.firsts[name], (element.start, done)])
            parent.firsts[name] = None if name in parent.firsts else (element.start, done)


def _character(found: re.Match[str]) -> str:
    character = html.unescape(found[0])
    return " " if character.isspace() else character  # a new line would shift the numbers
