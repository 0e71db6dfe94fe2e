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
from mcp_fts.extract.members import KEY_LENGTH, Names
from mcp_fts.extract.nested.attachments import check_depth, guarded
from mcp_fts.extract.package import is_encrypted, open_zip
from mcp_fts.extract.skip import member_rule
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Document, Reason
from mcp_fts.model.skips import HIDDEN, LINK

_UTF8_NAME = 0x800
_UNICODE_PATH = 0x7075


def read(source: Source) -> Iterator[Document]:
    check_depth(source)  # once, and not for each member
    archive = open_zip(source)
    wanted = []
    for member in archive.infolist():
        if (name := _name(member)).endswith("/"):
            continue
        if rule := _rule(name, member, source):
            source.members.skip(name, rule)
        else:
            wanted.append((name, member))
    if wanted and all(is_encrypted(member) for _, member in wanted):
        raise locked()
    names = Names(source.members)
    for name, member in wanted:
        for document in guarded(name, partial(_documents, archive, member, name, source, names)):
            if document.member is None:
                document.size, document.modified = member.file_size, _modified(member)
            whole = f"{name}/{document.member}" if document.member else name
            if unique := names.unique(whole, document.member_key):
                document.member = unique
                yield document


def _documents(
    archive: ZipFile, member: ZipInfo, name: str, source: Source, names: Names
) -> Iterator[Document]:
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
    key = content_hash[:KEY_LENGTH] + "".join(map(str, member.date_time))
    source.heartbeat()
    if names.keep(key, name):
        return
    for document in source.nested(name, data):
        document.content_hash = document.content_hash or content_hash
        if document.member is None:  # a member of an inner archive or mailbox has its own
            document.member_key = key
        yield document


def _rule(name: str, member: ZipInfo, source: Source) -> str | None:
    if rule := member_rule(name, source.settings):
        return rule
    if any(part.startswith(".") and part.strip(".") for part in name.split("/")):
        return HIDDEN
    return LINK if stat.S_ISLNK(member.external_attr >> 16) else None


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
