"""tar archives: each member is a document of its own."""

import tarfile
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import BinaryIO, NoReturn, Self

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import damaged, parsing, too_large
from mcp_fts.extract.readers.nested import entries
from mcp_fts.extract.readers.nested.attachments import check_depth
from mcp_fts.extract.readers.nested.compression import BLOCK
from mcp_fts.extract.readers.nested.entries import Entry
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Reason
from mcp_fts.model.skips import LINK, SPECIAL

_REST = "(rest of the archive)"
_NAMING = (b"L", b"K", b"x", b"g", b"X")  # headers that describe the next member


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Self:
        """tarfile reads such a header whole, whatever size it claims."""
        if self.size < 0 or (self.type in _NAMING and self.size > 16 * BLOCK):
            raise tarfile.ReadError("a header has an impossible size")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def documents(stream: BinaryIO, source: Source) -> Iterator[Document]:
    """`stream` is the archive with any compression undone."""
    check_depth(source)
    listed: list[Entry] = []
    rest: list[Entry] = []
    try:
        with parsing():
            listed.extend(_entries(stream, source))
    except Unreadable as error:
        if error.gap.reason != Reason.DAMAGED or not listed:
            raise
        rest.append(Entry(_REST, 0, None, partial(_fail, error)))  # what lies before the damage is still good
    yield from entries.documents(entries.wanted(listed, source) + rest, source)


def _entries(stream: BinaryIO, source: Source) -> Iterator[Entry]:
    """There is no directory, so a bomb is refused as soon as a header shows it to be one."""
    archive = tarfile.TarFile(fileobj=stream, tarinfo=_Member, encoding="utf-8")
    size = 0
    while member := archive.next():
        size += member.size  # a sparse file is larger than its place in the archive
        _check(max(size, archive.offset), source)
        if not member.isdir():
            rule = None if member.isreg() else LINK if member.issym() or member.islnk() else SPECIAL
            yield Entry(_name(member), member.size, _modified(member), partial(_read, archive, member), rule)
    # tarfile takes a broken or missing header for the end. The real end is all zeros.
    stream.seek(archive.offset)
    while block := stream.read(BLOCK):
        _check(stream.tell(), source)
        if block.strip(b"\0"):
            raise damaged("its list of members breaks off")
    if stream.tell() <= archive.offset:
        raise damaged("its end is missing")


def _check(size: int, source: Source) -> None:
    source.heartbeat()
    if size > source.settings.max_unpacked_mb * MB:
        raise too_large("The unpacked file", "max_unpacked_mb", source.settings.max_unpacked_mb)


def _read(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    stream = archive.extractfile(member)
    return stream.read() if stream else b""


def _fail(error: Unreadable) -> NoReturn:
    raise error


def _name(member: tarfile.TarInfo) -> str:
    """A name is bytes: UTF-8 today, and mostly Latin-1 before that."""
    raw = member.name.encode(errors="surrogateescape")
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("latin-1")
    return unicodedata.normalize("NFC", name.removeprefix("./"))


def _modified(member: tarfile.TarInfo) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(member.mtime)) if member.mtime > 0 else None
    return None
