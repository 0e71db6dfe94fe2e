"""Mail in MIME form (EML, Apple's EMLX) with its attachments, and web pages saved that way (MHT)."""

import base64
import email
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, StartBoundaryNotFoundDefect
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value, parseaddr, parsedate_to_datetime
from functools import partial

from mcp_fts.document import mail_folders, recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.errors import Unreadable
from mcp_fts.extract import dates
from mcp_fts.extract.clean.decoding import decoded
from mcp_fts.extract.faults import BREAKS_OFF, parsing
from mcp_fts.extract.readers.mail import marks, tnef
from mcp_fts.extract.readers.mail.message import complete
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.web import html
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

ENCRYPTED = Gap(
    Reason.PASSWORD,
    "The mail is encrypted, and needs its owner's key or password. Save a decrypted copy to search it.",
    "its text",
)

_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")
_END_OF_HEADERS = re.compile(rb"\n\r?\n|\r\r")
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)
_LINKS = ("Message-ID", "In-Reply-To", "References", "Thread-Index")
_BODY_TYPES = ("text/plain", "text/html")
_LARGEST_LOGO = 30_000  # bytes. A larger picture in a mail's text may be a screenshot, and is worth OCR


class _RawHeaders(Compat32):
    """The default policy parses every header strictly, which is slow and fails on much real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if value.isascii():
            return value
        return decoded(value.encode("utf-8", "surrogateescape"), "utf-8")


POLICY = _RawHeaders()


def read(source: Source) -> Iterator[Document]:
    data = source.data()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # as saved again by an editor
        data = data.decode("utf-16", "replace").encode()
    notes = b""
    if length := _EMLX_LENGTH.match(data):  # Apple Mail's own notes follow the message
        end = length.end() + int(length[1])
        data, notes = data[length.end() : end], data[end:]
    document = parse(data.removeprefix(b"\xef\xbb\xbf").lstrip(), source)
    document.standing = mail_folders.gravest([document.standing, *marks.apple_flags(notes)])
    is_short = length is not None and len(data) < int(length[1])
    ends_in_headers = source.depth == 0 and not _END_OF_HEADERS.search(data)
    if (is_short or ends_in_headers) and BREAKS_OFF not in document.gaps:
        document.gaps.append(BREAKS_OFF)
    yield document


def parse(data: bytes, source: Source) -> Document:
    message = email.message_from_bytes(data, policy=POLICY)
    headers = {name: _header(message, name) for name in ("From", "To", "Cc", "Bcc", "Date", "Subject")}
    name, address = parseaddr(message.get("From", ""))
    document = Document(
        title=headers["Subject"],
        author=_words(name) or address or headers["From"],
        keywords=_header(message, "Keywords"),
        created=sent(headers["Date"]),
    )
    if headers["From"].startswith("<Saved by"):  # a browser
        document.author = headers["From"] = ""
    else:
        document.issued = document.created
    attachments = add_content(document, message, source)
    links, delivered = {name: message.get(name, "") for name in _LINKS}, "Received" in message
    complete(document, headers, attachments, links, delivered=delivered)
    document.tags = labels = marks.labels(_header(message, "X-Gmail-Labels"))
    document.standing = marks.standing(partial(_header, message), labels, delivered=delivered)
    return document


def add_content(document: Document, message: Message, source: Source) -> list[str]:
    """Add a message's text and then its attachments, whose names are returned."""
    files: list[tuple[str, bytes]] = []
    for part in _parts(message):
        kind, name = part.get_content_type(), _file_name(part)
        if kind == "multipart/encrypted" or _is_smime(part):
            document.gaps.append(ENCRYPTED)
        elif kind in (*_BODY_TYPES, "message/delivery-status") and not name:
            document.sections += _body(part)
        elif kind.endswith("-signature"):
            continue
        elif not (data := _content(part)).strip():  # Apple Mail keeps it in a file beside the message
            files += [(name, b"")] * bool(name)
        elif data.startswith(tnef.SIGNATURE):
            try:
                with parsing():
                    files += tnef.files(data)  # those before a fault stay
            except Unreadable as error:
                document.gaps.append(replace(error.gap, part="winmail.dat"))
        elif name or kind not in ("text/css", "text/javascript"):
            is_embedded = "Content-ID" in part or "Content-Location" in part
            if not (is_embedded and is_logo(kind, data)):
                files.append((_with_extension(name or "attachment", kind), data))
    for name, data in files:
        if data:
            attach(document, name, data, source)
    if _lacks_last_boundary(message, source):
        document.gaps.append(BREAKS_OFF)
    return [name for name, _ in files]


def signed_content(data: bytes) -> bytes | None:
    """What a signature (CMS) is wrapped around; None if it is encrypted, or no such wrapping."""
    from asn1crypto.cms import ContentInfo

    with suppress(ValueError, TypeError, KeyError):
        return bytes(ContentInfo.load(data)["content"]["encap_content_info"]["content"].native)
    return None


def is_logo(kind: str, data: bytes) -> bool:
    return kind.startswith("image/") and len(data) <= _LARGEST_LOGO


def plain_body(text: str) -> list[Section]:
    return [Section(recognise.blocks(text.strip() + "\n\n"))] if text.strip() else []


def _parts(part: Message) -> Iterator[Message]:
    """The parts that a mail program shows."""
    children = _children(part)
    if _is_smime(part) and (signed := signed_content(_content(part))):
        yield from _parts(email.message_from_bytes(signed, policy=POLICY))
    elif (
        not children
        or part.get_content_maintype() != "multipart"
        or part.get_content_subtype() == "encrypted"
    ):
        yield part
    elif part.get_content_subtype() == "alternative":
        # The last form is the richest. It may only say "view this in a browser": a far longer one is added.
        longest = 0
        for form in [list(_parts(child)) for child in reversed(children)]:
            length = sum(map(_word_count, form))
            shown, longest = length > 2 * longest or not longest, max(length, longest)
            yield from (inner for inner in form if shown or _file_name(inner))
    else:
        for child in children:
            yield from _parts(child)


def _lacks_last_boundary(message: Message, source: Source) -> bool:
    """Whether a mail of several parts breaks off. An inner boundary that is left open costs nothing."""
    defects = set(map(type, message.defects))
    if StartBoundaryNotFoundDefect in defects:
        # Bounces and forwarded mails often enclose only the headers of another.
        return source.depth == 0 or bool(_content(message).strip())
    return CloseBoundaryNotFoundDefect in defects


def _is_smime(part: Message) -> bool:
    return part.get_content_type().endswith("pkcs7-mime") or _file_name(part).lower() == "smime.p7m"


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else None
    return [child for child in payload if isinstance(child, Message)] if isinstance(payload, list) else []


def _word_count(part: Message) -> int:
    is_body = part.get_content_type() in _BODY_TYPES and not _file_name(part)
    return sum(len(section.text.split()) for section in _body(part)) if is_body else 0


def _content(part: Message) -> bytes:
    if children := _children(part):  # a mail within the mail
        inner = b"".join(child.as_bytes(policy=Compat32(max_line_length=None)) for child in children)
        is_base64 = part.get("Content-Transfer-Encoding", "").strip().lower() == "base64"
        return base64.b64decode(inner + b"==") if is_base64 else inner
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _body(part: Message) -> list[Section]:
    text = decoded(_content(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html.mail_sections(text)
    if str(part.get_param("delsp")).lower() == "yes":  # lines were broken inside words
        text = re.sub(r"(?<!^--) \r?\n", "", text, flags=re.M)
    return plain_body(text)


def _header(message: Message, name: str) -> str:
    return ", ".join(_words(value) for value in message.get_all(name, []))


def _words(value: str) -> str:
    def spelled(found: re.Match[str]) -> str:
        try:
            pieces = decode_header(found[0])
        except (HeaderParseError, ValueError):
            return found[0]
        return "".join(p if isinstance(p, str) else decoded(p, charset) for p, charset in pieces)

    return " ".join(_ENCODED_WORDS.sub(spelled, " ".join(value.split())).split())


def _file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    return _words(collapse_rfc2231_value(name)).replace("\\", "/").rpartition("/")[2]


def _with_extension(name: str, kind: str) -> str:
    """A name that lacks an extension gets that of its declared type, which chooses the reader."""
    if kind == "message/rfc822":
        return name if name.lower().endswith(".eml") else f"{name}.eml"
    if "." in name or kind in ("application/octet-stream", "text/plain"):
        return name
    return name + (mimetypes.guess_extension(kind) or "")


def sent(text: str) -> datetime | None:
    try:
        return dates.parse(parsedate_to_datetime(text).isoformat())
    except (ValueError, OverflowError, IndexError):
        return dates.parse(text)
