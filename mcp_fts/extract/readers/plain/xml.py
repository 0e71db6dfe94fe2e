"""XML as it is written, cited by line: names, attributes and text, with character references spelled out.

Unless it is an e-invoice or a bank's statement it is not parsed, so no entity is ever expanded or fetched,
and a file that is not well formed reads too.
"""

import html
import re
from collections.abc import Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers import bank, invoice
from mcp_fts.extract.readers.bank import camt
from mcp_fts.extract.source import Source

_REFERENCE = re.compile(r"&#?\w{1,10};")


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    if document := invoice.parse(text, source):
        yield document
        return
    if statements := camt.statements(text):
        yield bank.document(statements, source)
        return
    gaps = [BREAKS_OFF] if invoice.breaks_off(text) else []
    yield Document([Section.verbatim(_REFERENCE.sub(_character, text), line=1)], gaps=gaps)


def _character(found: re.Match[str]) -> str:
    character = html.unescape(found[0])
    return " " if character.isspace() else character  # a new line would shift the numbers
