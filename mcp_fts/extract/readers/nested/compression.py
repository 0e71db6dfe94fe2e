"""gzip, bzip2, xz and Zstandard, unpacked no further than a limit."""

import bz2
import gzip
import io
import lzma
from typing import BinaryIO, cast

from mcp_fts.extract.detect import BZIP2, GZIP, XZ, ZSTANDARD
from mcp_fts.extract.faults import too_large
from mcp_fts.extract.source import MB, Source

BLOCK = 1 << 20

_GROWTH = 4


def opened(stream: BinaryIO, source: Source) -> BinaryIO:
    """The stream's content, which is the stream itself if it is not compressed."""
    head = stream.read(6)
    stream.seek(0)
    if head.startswith(GZIP):
        return cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
    if head.startswith(BZIP2):
        return cast(BinaryIO, bz2.BZ2File(stream))
    if head.startswith(XZ):
        return cast(BinaryIO, lzma.LZMAFile(stream))
    return _zstandard(stream.read(), source) if head.startswith(ZSTANDARD) else stream


def content(stream: BinaryIO, source: Source) -> bytes:
    """All that is left of an opened stream, if that is no more than a file may have."""
    data = io.BytesIO()
    while block := stream.read(BLOCK):
        source.heartbeat()
        data.write(block)
        source.check_unpacked_file(data.tell())
    return data.getvalue()


def _zstandard(data: bytes, source: Source) -> BinaryIO:
    """cramjam has no stream to read from, but stops when the buffer that it is given is full."""
    import cramjam

    size, limit = len(data), source.settings.max_file_mb * MB
    while True:
        source.heartbeat()
        buffer = bytearray(size := min(max(size * _GROWTH, BLOCK), limit))
        try:
            length = cramjam.zstd.decompress_into(data, buffer)
        except cramjam.DecompressionError as error:
            if "whole buffer" not in str(error):
                raise
            if size == limit:
                raise too_large("The unpacked file", "max_file_mb", source.settings.max_file_mb) from error
            del buffer
        else:
            return io.BytesIO(memoryview(buffer)[:length])
