"""A compressed file is read as the file that it holds, which may be a tar archive."""

from collections.abc import Iterator

from mcp_fts.document.blocks import Document
from mcp_fts.extract import detect, formats
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.nested import compression, tar
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    stream = compression.opened(source.stream, source)
    is_tar = detect.is_tar(stream.read(detect.TAR_BLOCK))
    stream.seek(0)
    if is_tar:
        yield from tar.documents(stream, source)
    elif stream is source.stream:
        raise damaged("it does not begin as an archive does")
    else:
        yield from source.nested(formats.uncompressed(source.name), compression.content(stream, source))
