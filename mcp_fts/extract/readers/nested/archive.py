"""ZIP files: each member is a document of its own."""

import stat
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from zipfile import ZipFile, ZipInfo

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import locked
from mcp_fts.extract.readers.nested import entries
from mcp_fts.extract.readers.nested.attachments import check_depth
from mcp_fts.extract.readers.nested.entries import Entry
from mcp_fts.extract.readers.package import is_encrypted, open_zip
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason
from mcp_fts.model.skips import LINK

_UTF8_NAME = 0x800
_UNICODE_PATH = 0x7075


def read(source: Source) -> Iterator[Document]:
    check_depth(source)  # once, and not for each member
    wanted = entries.wanted(list(_entries(open_zip(source))), source)
    if wanted and all(entry.encrypted for entry in wanted):
        raise locked()
    yield from entries.documents(wanted, source)


def _entries(archive: ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        if not (name := _name(member)).endswith("/"):
            rule = LINK if stat.S_ISLNK(member.external_attr >> 16) else None
            content = partial(_read, archive, member)
            yield Entry(name, member.file_size, _modified(member), content, rule, is_encrypted(member))


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    if is_encrypted(member):
        raise locked()
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # without a size, all is inflated before it is checked
    except NotImplementedError as error:
        advice = "It is packed by a method that cannot be read. Unpack the archive."
        raise Unreadable(Reason.UNSUPPORTED, advice) from error


def _name(member: ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so; Windows writes the DOS code page."""
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:
        raw = name.encode("cp437")
        try:
            name = (_unicode_path(member.extra, raw) or raw).decode()
        except UnicodeDecodeError:
            name = raw.decode("cp850")  # Western Europe's; America's has the same letters, and fewer
    return unicodedata.normalize("NFC", name.replace("\\", "/").replace("\0", ""))


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes | None:
    """The second name that WinZip and others add, unless the first has been changed since."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(raw_name)):
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return None


def _modified(member: ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time)
    except ValueError:
        return None
