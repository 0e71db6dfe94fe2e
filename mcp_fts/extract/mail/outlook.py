"""Outlook's MSG files ([MS-OXMSG]): a compound file with a stream for each property."""

import base64
import email
import mimetypes
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import compressed_rtf
import olefile

from mcp_fts.extract import dates
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.mail import mime
from mcp_fts.extract.mail.message import complete
from mcp_fts.extract.nested.attachments import attach, check_depth, guarded, include
from mcp_fts.extract.office import rtf
from mcp_fts.extract.source import Source
from mcp_fts.extract.web import html
from mcp_fts.model.documents import Document, Section

# Property ids, from [MS-OXPROPS].
_CLASS, _SUBJECT, _TEXT, _RICH_TEXT, _HTML = 0x001A, 0x0037, 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESS = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_DATES = (0x0039, 0x0E06, 0x3007)  # sent, delivered, created
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_NAME, _ADDRESS, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_SHOWN_RECIPIENTS = {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
_FILE_NAME, _FILE_DATA, _MIME_TYPE = (0x3707, 0x3704, 0x3001), 0x3701, 0x370E
_CONTENT_ID, _CONTENT_LOCATION, _HIDDEN = 0x3712, 0x3713, 0x7FFE
_LINKS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_CONVERSATION, _TRANSPORT_HEADERS = 0x0071, 0x007D
_DATE_HEADER = re.compile(r"^Date: *(.+)", re.M | re.I)
_ATTACHED_MAIL = "__substg1.0_3701000d"

_FIXED_PROPERTIES = "__properties_version1.0"
_FIXED_PROPERTY = struct.Struct("<HHIQ")  # type, id, flags, value
# HTML stays in the code page that it was sent in; 8-bit text is in Windows' own for that script.
_WINDOWS_CODECS = {28592: "cp1250", 20866: "cp1251", 28595: "cp1251", 50220: "cp932", 51932: "cp932"}
_CODECS = {28591: "cp1252", 28592: "iso8859-2", 28605: "iso8859-15", 20866: "koi8-r", 50220: "iso2022-jp"}


def read(source: Source) -> Iterator[Document]:
    file = olefile.OleFileIO(source.stream)
    root = _Storage(file, file.root, [], header=32)
    if not any(name.startswith("__substg") for name in root.entries):
        raise damaged("it holds no Outlook message")
    yield _message(root, source)


class _Storage:
    """The properties of a message, a recipient or an attachment."""

    def __init__(
        self, file: "olefile.OleFileIO[str]", entry: object, path: list[str], header: int, codec: str = ""
    ) -> None:
        self.file, self.path = file, path
        self.entries = {kid.name.lower(): kid for kid in getattr(entry, "kids", ())}
        fixed = self._stream(_FIXED_PROPERTIES)[header:]
        whole = fixed[: len(fixed) - len(fixed) % _FIXED_PROPERTY.size]
        self.numbers = {key: value for _, key, _, value in _FIXED_PROPERTY.iter_unpack(whole)}
        by_script = _WINDOWS_CODECS.get(self.number(_INTERNET_CODE_PAGE))
        self.codec = self.codec_of(_CODE_PAGE) or by_script or self.codec_of(_INTERNET_CODE_PAGE) or codec

    def children(self, prefix: str, header: int = 8) -> list["_Storage"]:
        return [
            _Storage(self.file, entry, [*self.path, name], header, self.codec)
            for name, entry in sorted(self.entries.items())
            if name.startswith(prefix)
        ]

    def number(self, key: int) -> int:
        return int(self.numbers.get(key, 0)) & 0xFFFFFFFF

    def codec_of(self, key: int) -> str:
        page = self.number(key)
        return _CODECS.get(page, f"cp{page}") if page else ""

    def binary(self, key: int) -> bytes:
        return self._stream(f"__substg1.0_{key:04x}0102")

    def text(self, *keys: int) -> str:
        """The first of these properties that is set."""
        for key in keys:
            wide = self._stream(f"__substg1.0_{key:04x}001f").decode("utf-16-le", "replace")
            narrow = self._stream(f"__substg1.0_{key:04x}001e").rstrip(b"\0")
            if text := (wide or mime.decoded(narrow, self.codec)).rstrip("\0").strip():
                return text
        return ""

    def _stream(self, name: str) -> bytes:
        return self.file.openstream([*self.path, name]).read() if name in self.entries else b""


def _message(message: _Storage, source: Source) -> Document:
    sender, address = message.text(*_SENDER_NAME), _address(message, _SENDER_ADDRESS)
    document = Document(
        _body(message, source),
        "email",
        title=" ".join(message.text(_SUBJECT).split()),
        author=sender or address,
        created=_date(message),
    )
    headers = {"From": _person(sender, address)}
    recipients = message.children("__recip")
    for kind, (name, shown) in enumerate(_SHOWN_RECIPIENTS.items(), 1):
        people = (r for r in recipients if r.number(_RECIPIENT_KIND) & 3 == kind)
        headers[name] = ", ".join(_person(r.text(_NAME), _address(r, _ADDRESS)) for r in people)
        headers[name] = headers[name] or message.text(shown)
    headers["Date"] = format_datetime(document.created) if document.created else ""
    headers["Subject"] = document.title
    names = [
        name for part in message.children("__attach") for name in _attach(document, message, part, source)
    ]
    links = {name: message.text(key) for name, key in _LINKS.items()}
    links["Thread-Index"] = base64.b64encode(message.binary(_CONVERSATION)).decode()
    complete(document, headers, names, links)
    # The properties have the time in UTC. Only the header has the sender's own day.
    written = _DATE_HEADER.search(message.text(_TRANSPORT_HEADERS))
    document.issued = (written and mime.sent(written[1])) or document.created
    return document


def _body(message: _Storage, source: Source) -> list[Section]:
    markup = message.text(_HTML) or mime.decoded(message.binary(_HTML), message.codec_of(_INTERNET_CODE_PAGE))
    return (
        html.mail_sections(markup)
        or mime.plain_body(message.text(_TEXT))
        or (
            rtf.parse(compressed_rtf.decompress(rich), source).sections
            if (rich := message.binary(_RICH_TEXT))
            else []
        )
    )


def _attach(document: Document, message: _Storage, part: _Storage, source: Source) -> list[str]:
    """Add an attachment to its mail, and give the names that it is shown under."""
    name, data = part.text(*_FILE_NAME) or "attachment", part.binary(_FILE_DATA)
    if ".smime" in message.text(_CLASS).lower():  # the whole mail is in this one attachment
        if not data.startswith(b"\x30"):  # which is MIME, and not PKCS #7
            signed = Document()
            names = mime.add_content(signed, email.message_from_bytes(data, policy=mime.POLICY), source)
            has_body = bool(document.sections)
            document.sections += (s for s in signed.sections if s.attachment or not has_body)
            document.gaps += signed.gaps
            document.skipped += signed.skipped
            return names
        if not document.sections:
            document.gaps.append(mime.ENCRYPTED)
        return []
    is_embedded = part.text(_CONTENT_ID, _CONTENT_LOCATION) or part.number(_HIDDEN) & 1
    if is_embedded and mime.is_logo(part.text(_MIME_TYPE) or mimetypes.guess_type(name)[0] or "", data):
        return []
    if data:
        attach(document, name, data, source)
    for inner in part.children(_ATTACHED_MAIL, header=24):
        if _FIXED_PROPERTIES in inner.entries:  # else it is some other program's object
            for attached in guarded(name, partial(_inner_message, inner, source)):
                include(document, name, attached)
    return [name]


def _inner_message(message: _Storage, source: Source) -> Iterator[Document]:
    check_depth(source)
    yield _message(message, replace(source, depth=source.depth + 1))


def _address(storage: _Storage, keys: tuple[int, ...]) -> str:
    """Exchange puts its own directory paths in some of these."""
    return next((address for address in map(storage.text, keys) if "@" in address), "")


def _person(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address and name != address else name or address


def _date(message: _Storage) -> datetime | None:
    for ticks in filter(None, map(message.numbers.get, _DATES)):
        with suppress(OverflowError):
            return dates.parse(
                (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)).isoformat()
            )
    return None
