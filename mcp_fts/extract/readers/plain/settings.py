"""Settings in YAML, TOML and the like, verbatim and cited by line."""

from collections.abc import Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document([Section.verbatim(source.text(), line=1)])
