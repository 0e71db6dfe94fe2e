"""JSON as it is written, cited by line, with its escapes spelled out so that `M\\u00fcller` is found.

It is not parsed, so JSON Lines, comments and a file that was cut short read as well as any other.
"""

import re
from collections.abc import Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.source import Source

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*+|[\\/"bfnrt])')
_LINE_BREAKS = str.maketrans("\n\r", "  ")


def read(source: Source) -> Iterator[Document]:
    yield Document([Section.verbatim(_ESCAPE.sub(_unescaped, source.text()), line=1)])


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[1] == "u":
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace").translate(_LINE_BREAKS)
    return " " if escape[1].isalpha() else escape[1]
