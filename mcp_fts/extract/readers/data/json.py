"""JSON as it is written, cited by line, with its escapes spelled out so that `M\\u00fcller` is found.

It is not parsed, so JSON Lines, comments and a file that was cut short read as well as any other.
Its brackets show where its records are.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mcp_fts.document.blocks import Section
from mcp_fts.extract.readers.data import collection
from mcp_fts.extract.readers.data.collection import Extent

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*+|[\\/"bfnrt])')
_LINE_BREAKS = str.maketrans("\n\r", "  ")
_UP_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]++|(?P<string>"(?:[^"\\\n]++|\\.)*+"?))*+(?P<bracket>[\[\]{}]|\Z)')
_LEAST_IN_LIST, _LEAST_IN_OBJECT = 2, 3  # members that make it a collection of records


@dataclass(slots=True)
class _Container:
    start: int  # of its key, if it has one
    is_list: bool
    has_text: bool = False  # a list of bare numbers is no record
    count: int = 0  # of its members that may be records
    waiting: list[Extent] = field(default_factory=list)  # those, until there are enough


def sections(text: str, line: int | None = 1) -> list[Section]:
    """Return any JSON as text, with its records apart."""
    return collection.sections(text, _records(text), lambda part: _ESCAPE.sub(_unescaped, part), line)


def _records(text: str) -> Iterator[Extent]:
    """Yield the objects and rows of which a list, an object or the file itself has several."""
    stack = [_Container(0, is_list=True)]
    for found in _UP_TO_BRACKET.finditer(text):
        bracket, inner = found["bracket"], stack[-1]
        inner.has_text |= found.start("string") >= 0
        if bracket in ("[", "{"):
            has_key = not inner.is_list and found.start("string") >= 0
            stack.append(_Container(found.start("string" if has_key else "bracket"), bracket == "["))
        elif bracket and len(stack) > 1:
            stack.pop()
            outer = stack[-1]
            if inner.has_text and (outer.is_list or not inner.is_list):
                outer.count += 1
                outer.waiting.append((inner.start, found.end()))
                if outer.count >= (_LEAST_IN_LIST if outer.is_list else _LEAST_IN_OBJECT):
                    yield from outer.waiting
                    outer.waiting.clear()


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[1] == "u":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace").translate(_LINE_BREAKS)
    return " " if escape[1].isalpha() else escape[1]
