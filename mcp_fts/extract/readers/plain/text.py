"""Plain text, cited by line."""

from collections.abc import Iterator

from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Section


def read(source: Source) -> Iterator[Document]:
    yield Document([Section(source.text(), line=1)])
