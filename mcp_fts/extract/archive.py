"""ZIP files: each member is a document of its own."""

import hashlib
import stat
import struct
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from zipfile import ZipFile, ZipInfo

from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import locked, too_large
from mcp_fts.extract.inner import Names, check_depth, guarded
from mcp_fts.extract.package import is_encrypted, open_zip
from mcp_fts.extract.skipping import is_skipped_member
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Document, Reason

_UTF8_NAME = 0x800
_UNICODE_PATH = 0x7075


def read(source: Source) -> Iterator[Document]:
    check_depth(source)  # once, and not for each member
    archive = open_zip(source)
    named = [(_name(member), member) for member in archive.infolist()]
    wanted = [(name, member) for name, member in named if _is_wanted(name, member, source)]
    if wanted and all(is_encrypted(member) for _, member in wanted):
        raise locked()
    names = Names()
    for name, member in wanted:
        for document in guarded(name, partial(_documents, archive, member, name, source)):
            if document.member is None:
                document.size, document.modified = member.file_size, _modified(member)
            document.member = names.unique(f"{name}/{document.member}" if document.member else name)
            yield document


def _documents(archive: ZipFile, member: ZipInfo, name: str, source: Source) -> Iterator[Document]:
    if is_encrypted(member):
        raise locked()
    if member.file_size > source.settings.max_file_mb * MB:
        raise too_large("The file", "max_file_mb", source.settings.max_file_mb)
    try:
        with archive.open(member) as stream:
            data = stream.read(member.file_size + 1)  # without a size, all is inflated before it is checked
    except NotImplementedError as error:
        advice = "It is packed by a method that cannot be read. Unpack the archive."
        raise Unreadable(Reason.UNSUPPORTED, advice) from error
    content_hash = hashlib.sha256(data).hexdigest()
    for document in source.nested(name, data):
        document.content_hash = document.content_hash or content_hash
        yield document


def _is_wanted(name: str, member: ZipInfo, source: Source) -> bool:
    is_file = not name.endswith("/") and not stat.S_ISLNK(member.external_attr >> 16)
    hidden = any(part.startswith(".") and part.strip(".") for part in name.split("/"))
    return is_file and not hidden and not is_skipped_member(name, source.settings)


def _name(member: ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so; Windows writes the DOS code page."""
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:
        raw = name.encode("cp437")
        with suppress(UnicodeDecodeError):
            name = (_unicode_path(member.extra, raw) or raw).decode()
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
