"""Plain text, cited by line. Banks give an MT940 statement any extension, so it is known by its content."""

from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.readers import bank
from mcp_fts.extract.readers.bank import mt940
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    if mt940.is_statement(text):
        yield bank.document(mt940.statements(text), source)
    else:
        yield Document([Section(recognise.blocks(text), line=1)])
