"""Mailboxes (mbox), streamed: each message is a document of its own."""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from mcp_fts.document.blocks import Document
from mcp_fts.extract import records
from mcp_fts.extract.faults import BREAKS_OFF, too_large
from mcp_fts.extract.readers.mail import mime
from mcp_fts.extract.readers.nested.attachments import guarded
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import MB, Source

_BLOCK = 1 << 20
# A line of prose may start with "From" too, so a separator has a time in it, or nothing, and a header
# follows. Thunderbird has written "From - Mon Jan 1 10:00:00 2024", "From - " and "From ".
_SEPARATOR = re.compile(rb"\nFrom (?:\S{0,200} [^\n]{0,60}\d:\d\d[^\n]{0,60}|-? ?\r?)\n(?=>?[\w-]{1,80}[: ])")
_LONGEST_SEPARATOR = 500
_ESCAPED = re.compile(rb"\n>(>*From )")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"\nX-Mozilla-Status(2?): *([0-9a-f]{1,8})", re.I)
_FLAGS = re.compile(
    rb"\n(?:X-Mozilla-(?:Status2?|Keys)|Status|X-Status(?!.*[DT])):.*"
)  # D and T give a standing
_DELETED = {b"": 0x0008, b"2": 0x00200000}  # expunged; marked as deleted on the IMAP server
_HEADERS_KEPT = 100_000  # of a message that is too large


class _Message(NamedTuple):
    data: bytes  # only the start, if it is over the limit
    size: int
    ends_in_header: bool  # in the middle of its line, so the mailbox breaks off


def read(source: Source) -> Iterator[Document]:
    return records.documents(_records(source), source, untitled="(no subject)")


def _records(source: Source) -> Iterator[Record]:
    for message in _messages(source.stream, source.settings.max_file_mb * MB):
        source.heartbeat()
        end = _END_OF_HEADERS.search(message.data, 0, _HEADERS_KEPT)
        headers = message.data[: end.start() if end else _HEADERS_KEPT]
        if not headers.strip() or any(int(f, 16) & _DELETED[n] for n, f in _STATUS.findall(b"\n" + headers)):
            continue
        content_hash = _hash(message.data, headers) if message.size == len(message.data) else None
        yield Record(partial(_read, message, headers, source), content_hash, message.size)


def _read(message: _Message, headers: bytes, source: Source) -> Document:
    [document] = guarded("message.eml", partial(_document, message, source))
    if not document.sections:  # it can still be found by its sender and subject
        gaps, document = document.gaps, next(guarded("", partial(_headed, headers, source)))
        document.gaps = gaps
    document.file_type = "email"
    return document


def _hash(data: bytes, headers: bytes) -> str:
    """The same after a mail program has marked the message as read, or tagged it."""
    digest = hashlib.sha256(_FLAGS.sub(b"", b"\n" + headers)[1:])
    digest.update(memoryview(data)[len(headers) :])
    return digest.hexdigest()


def _document(message: _Message, source: Source) -> Iterator[Document]:
    if message.size > source.settings.max_file_mb * MB:
        raise too_large("The message", "max_file_mb", source.settings.max_file_mb)
    document = mime.parse(_ESCAPED.sub(rb"\n\1", message.data), source)
    if message.ends_in_header and BREAKS_OFF not in document.gaps:
        document.gaps.append(BREAKS_OFF)
    source.check_text(document.characters)
    yield document


def _headed(headers: bytes, source: Source) -> Iterator[Document]:
    yield mime.parse(headers, source)


def _messages(stream: BinaryIO, limit: int) -> Iterator[_Message]:
    kept: list[bytes] = []
    size = 0
    for piece, is_last in _pieces(stream):
        size += len(piece)
        kept.append(piece)
        if size > limit:
            kept = [b"".join(kept[:2])[:_HEADERS_KEPT]]
        if is_last:
            # Without the blank lines at its end, which change when another message is appended.
            data = (whole := b"".join(kept)).rstrip(b"\r\n")
            ends_in_header = len(data) == len(whole) and not _END_OF_HEADERS.search(data)
            yield _Message(data, size - len(whole) + len(data), ends_in_header)
            kept, size = [], 0


def _pieces(stream: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """The bytes between separators, a block at most at a time, and whether they end a message."""
    pending = b"\n" + stream.read(3).removeprefix(b"\xef\xbb\xbf")
    while block := stream.read(_BLOCK):
        *ends, pending = _SEPARATOR.split(pending + block)
        for end in ends:
            yield end, True
        yield pending[:-_LONGEST_SEPARATOR], False  # the next block may complete a separator
        pending = pending[-_LONGEST_SEPARATOR:]
    yield pending, True
