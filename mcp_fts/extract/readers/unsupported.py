"""Documents in formats that have no reader: each is named, with how to get at its text."""

from collections.abc import Iterator

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.formats import FOREIGN, extension
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason


def read(source: Source) -> Iterator[Document]:
    raise Unreadable(Reason.UNSUPPORTED, advice(source.name))


def advice(name: str) -> str:
    suffix = extension(name)
    return f"There is no reader for .{suffix} files. {FOREIGN[suffix].advice}"
