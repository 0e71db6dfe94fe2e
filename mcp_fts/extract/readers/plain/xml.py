"""An XML file: an e-invoice, a bank's statement, or else data that is cited by line."""

from collections.abc import Iterator

from mcp_fts.document.blocks import Document
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers import bank, invoice
from mcp_fts.extract.readers.bank import camt
from mcp_fts.extract.readers.data import xml
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    if document := invoice.parse(text, source):
        yield document
        return
    if statements := camt.statements(text):
        yield bank.document(statements, source)
        return
    gaps = [BREAKS_OFF] if invoice.breaks_off(text) else []
    yield Document(xml.sections(text), gaps=gaps)
