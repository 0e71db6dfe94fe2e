"""Calendars and contacts (iCalendar, vCard): one property a line, cited by the line on which it starts."""

import quopri
import re
from collections.abc import Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.clean.decoding import decoded
from mcp_fts.extract.source import Source

# A line goes on in the next if that is indented or, in quoted-printable, if it ends in an equals sign.
_PROPERTY = re.compile(r"^(?:[^:\n]{0,200}?QUOTED-PRINTABLE(?:.*=\n)*+)?+.*(?:\n[ \t].*)*+", re.I | re.M)
_BINARY = re.compile(r"[^:]*(?:ENCODING=B|BASE64|:data:\w+/[\w.+-]+[;,])", re.I)
_CHARSET = re.compile(r"CHARSET=([\w-]+)", re.I)
_ESCAPE = re.compile(r"\\([nN,;\\])")


def read(source: Source) -> Iterator[Document]:
    yield Document([Section.verbatim(_PROPERTY.sub(_unfolded, source.text()), line=1)])


def _unfolded(found: re.Match[str]) -> str:
    line = re.sub(r"\n[ \t]", "", found[0])
    name, colon, value = line.partition(":")
    if _BINARY.match(line):
        value = ""
    elif "QUOTED-PRINTABLE" in name.upper():
        charset = _CHARSET.search(name)
        value = " ".join(decoded(quopri.decodestring(value.encode()), charset and charset[1]).split())
    value = _ESCAPE.sub(lambda escape: " " if escape[1] in "nN" else escape[1], value)
    return name + colon + value + "\n" * found[0].count("\n")
