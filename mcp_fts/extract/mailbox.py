"""Mailboxes (mbox), streamed: each message is a document of its own."""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from mcp_fts.extract import mail
from mcp_fts.extract.faults import too_large
from mcp_fts.extract.inner import Names, guarded
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Document

_BLOCK = 1 << 20
# A line of prose may start with "From" too, so a separator has a time in it, or nothing, and a header
# follows. Thunderbird has written "From - Mon Jan 1 10:00:00 2024", "From - " and "From ".
_SEPARATOR = re.compile(rb"\nFrom (?:\S{0,200} [^\n]{0,60}\d:\d\d[^\n]{0,60}|-? ?\r?)\n(?=>?[\w-]{1,80}[: ])")
_LONGEST_SEPARATOR = 500
_ESCAPED = re.compile(rb"\n>(>*From )")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"^X-Mozilla-Status(2?): *([0-9a-f]{1,8})", re.I | re.M)
_DELETED = {b"": 0x0008, b"2": 0x00200000}  # expunged; marked as deleted on the IMAP server
_HEADERS_KEPT = 100_000  # of a message that is too large


class _Message(NamedTuple):
    data: bytes  # only the start, if it is over the limit
    size: int


def read(source: Source) -> Iterator[Document]:
    names = Names()
    for message in _messages(source.stream, source.settings.max_file_mb * MB):
        source.heartbeat()
        headers = _END_OF_HEADERS.split(message.data[:_HEADERS_KEPT], maxsplit=1)[0]
        if not headers.strip() or any(int(f, 16) & _DELETED[n] for n, f in _STATUS.findall(headers)):
            continue
        for document in guarded("message.eml", partial(_document, message, source)):
            if not document.sections:  # it can still be found by its sender and subject
                gaps, document = document.gaps, next(guarded("", partial(_headed, headers, source)))
                document.gaps = gaps
            document.size, document.modified = message.size, document.created
            if message.size == len(message.data):
                document.content_hash = hashlib.sha256(message.data).hexdigest()
            # Not its position, so that a citation still holds when earlier messages are deleted.
            day = f"{document.created:%Y-%m-%d %H:%M} " if document.created else ""
            document.member = names.unique(day + (document.title[:80].replace("/", " ") or "(no subject)"))
            document.file_type = "email"
            yield document


def _document(message: _Message, source: Source) -> Iterator[Document]:
    if message.size > source.settings.max_file_mb * MB:
        raise too_large("The message", "max_file_mb", source.settings.max_file_mb)
    document = mail.parse(_ESCAPED.sub(rb"\n\1", message.data), source)
    source.check_text(sum(len(section.text) for section in document.sections))
    yield document


def _headed(headers: bytes, source: Source) -> Iterator[Document]:
    yield mail.parse(headers, source)


def _messages(stream: BinaryIO, limit: int) -> Iterator[_Message]:
    kept: list[bytes] = []
    size = 0
    for piece, is_last in _pieces(stream):
        size += len(piece)
        kept.append(piece)
        if size > limit:
            kept = [b"".join(kept[:2])[:_HEADERS_KEPT]]
        if is_last:
            yield _Message(b"".join(kept), size)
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
