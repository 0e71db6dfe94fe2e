"""Plain text, cited by line. An MT940 statement, subtitles and a WhatsApp chat are known by their content."""

from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.readers import bank
from mcp_fts.extract.readers.bank import mt940
from mcp_fts.extract.readers.chats import cues, transcript, whatsapp
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    if mt940.is_statement(text):
        yield bank.document(mt940.statements(text), source)
    elif track := cues.parse(text):
        yield transcript.document(track)
    elif whatsapp.is_chat(text, source.name):
        yield from whatsapp.read(text, source)
    else:
        yield Document([Section(recognise.blocks(text), line=1)])
