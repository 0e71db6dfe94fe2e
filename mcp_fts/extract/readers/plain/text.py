"""Plain text, cited by line."""

from collections.abc import Iterator

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document([Section(recognise.blocks(source.text()), line=1)])
