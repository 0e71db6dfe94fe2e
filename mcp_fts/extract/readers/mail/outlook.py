"""Outlook's MSG files: mails, and also appointments, contacts and tasks."""

import base64
import email
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.utils import format_datetime
from functools import partial

import compressed_rtf

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.clean.decoding import decoded
from mcp_fts.extract.containers.compound_file import CompoundFile
from mcp_fts.extract.faults import BREAKS_OFF, damaged, reading_part
from mcp_fts.extract.readers.mail import mime
from mcp_fts.extract.readers.mail.message import complete
from mcp_fts.extract.readers.mail.properties import FIXED_PROPERTIES, INTERNET_CODE_PAGE, Storage
from mcp_fts.extract.readers.nested.attachments import attach, check_depth, guarded, include
from mcp_fts.extract.readers.office import rtf
from mcp_fts.extract.readers.web import html
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

# Property ids, from [MS-OXPROPS].
_CLASS, _SUBJECT, _TEXT, _RICH_TEXT, _HTML = 0x001A, 0x0037, 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESS = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_DATES = (0x0039, 0x0E06, 0x3007)  # sent, delivered, created
_NAME, _ADDRESS, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_SHOWN_RECIPIENTS = {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
_FILE_NAME, _FILE_DATA, _MIME_TYPE = (0x3707, 0x3704, 0x3001), 0x3701, 0x370E
_CONTENT_ID, _CONTENT_LOCATION, _HIDDEN = 0x3712, 0x3713, 0x7FFE
_LINKS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_CONVERSATION, _TRANSPORT_HEADERS = 0x0071, 0x007D
_FLAGS, _UNSENT = 0x0E07, 0x8
_DATE_HEADER = re.compile(r"^Date: *(.+)", re.M | re.I)
_FOREIGN_OBJECT = "It is another program's object. Open it in Outlook and save it as a file."
_LONG_IDS = 0x8000  # from here on they are those of named properties
_TIMES = {"Start": (0x820D, 0x0060, 0x8104), "End": (0x820E, 0x0061), "Due": (0x8105,)}
_TIMES |= {"Birthday": (0x3A42,), "Anniversary": (0x3A41,)}
_DETAILS = {
    "Name": (0x3001, 0x3A45, 0x3A06, 0x3A44, 0x3A11, 0x3A4F),
    "Company": (0x3A16, 0x3A18, 0x3A17, 0x3A46, 0x3A19),
    "E-mail": (0x8083, 0x8093, 0x80A3, 0x8062),
    "Telephone": (0x3A1C, 0x3A08, 0x3A1B, 0x3A09, 0x3A2F, 0x3A1A, 0x3A1F, 0x3A57, 0x3A1E, 0x3A2E, 0x3A21),
    "Fax": (0x3A23, 0x3A24, 0x3A25),
    "Address": (0x801A, 0x801B, 0x801C, 0x3A15),
    "Web": (0x802B, 0x3A50, 0x3A51),
    "Related": (0x3A48, 0x3A4E, 0x3A30),
    "Location": (0x8208,),
    "Recurrence": (0x8232,),
    "Attendees": (0x8238,),
    **_TIMES,
}
_ATTACHED_MAIL = "__substg1.0_3701000d"


def read(source: Source) -> Iterator[Document]:
    file = CompoundFile(source.stream)
    root = Storage(file, file.root, [], header=32)
    if not any(name.startswith("__substg") for name in root.entries):
        raise damaged("it holds no Outlook message")
    document = _message(root, source)
    if not file.is_whole():
        document.gaps.append(BREAKS_OFF)
    yield document


def _message(message: Storage, source: Source) -> Document:
    sender, address = message.text(*_SENDER_NAME), _address(message, _SENDER_ADDRESS)
    document = Document(
        file_type="email",
        title=" ".join(message.text(_SUBJECT).split()),
        author=sender or address,
        created=message.time(*_DATES),
    )
    with reading_part("its text", document.gaps):
        document.sections = _body(message, source)
    headers = {"From": _person(sender, address)}
    recipients = message.children("__recip")
    for kind, (name, shown) in enumerate(_SHOWN_RECIPIENTS.items(), 1):
        people = (r for r in recipients if r.number(_RECIPIENT_KIND) & 3 == kind)
        headers[name] = ", ".join(_person(r.text(_NAME), _address(r, _ADDRESS)) for r in people)
        headers[name] = headers[name] or message.text(shown)
    headers["Date"] = format_datetime(document.created) if document.created else ""
    headers["Subject"] = document.title
    delivered = bool(message.text(_TRANSPORT_HEADERS))
    if not message.text(_CLASS).lower().startswith("ipm.note"):
        headers |= _details(message)
    elif message.number(_FLAGS) & _UNSENT and not delivered:
        document.standing = "draft"
    names = [
        name for part in message.children("__attach") for name in _attach(document, message, part, source)
    ]
    links = {name: message.text(key) for name, key in _LINKS.items()}
    links["Thread-Index"] = base64.b64encode(message.binary(_CONVERSATION)).decode()
    complete(document, headers, names, links, delivered=delivered)
    # The properties have the time in UTC. Only the header has the sender's own day.
    written = _DATE_HEADER.search(message.text(_TRANSPORT_HEADERS))
    document.issued = (written and mime.sent(written[1])) or document.created
    return document


def _details(item: Storage) -> dict[str, str]:
    """What an appointment, contact or task has beside its subject and text."""
    named, found = item.named_ids(), {}
    for label, keys in _DETAILS.items():
        ids = [named.get(key, 0) if key >= _LONG_IDS else key for key in keys]
        if label in _TIMES:
            found[label] = format_datetime(moment) if (moment := item.time(*ids)) else ""
        else:
            found[label] = ", ".join(
                dict.fromkeys(filter(None, (" ".join(item.text(it).split()) for it in ids)))
            )
    return found


def _body(message: Storage, source: Source) -> list[Section]:
    markup = message.text(_HTML) or decoded(message.binary(_HTML), message.codec_of(INTERNET_CODE_PAGE))
    return (
        html.mail_sections(markup)
        or mime.plain_body(message.text(_TEXT))
        or (
            rtf.parse(compressed_rtf.decompress(rich), source).sections
            if (rich := message.binary(_RICH_TEXT))
            else []
        )
    )


def _attach(document: Document, message: Storage, part: Storage, source: Source) -> list[str]:
    """Add an attachment to its mail, and give the names that it is shown under."""
    name, data = part.text(*_FILE_NAME) or "attachment", part.binary(_FILE_DATA)
    if ".smime" in message.text(_CLASS).lower():  # the whole mail is in this one attachment
        if data := mime.signed_content(data) or b"" if data.startswith(b"\x30") else data:  # CMS, or MIME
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
        if FIXED_PROPERTIES in inner.entries:
            for attached in guarded(name, partial(_inner_message, inner, source)):
                include(document, name, attached)
        else:
            document.gaps.append(Gap(Reason.UNSUPPORTED, _FOREIGN_OBJECT, name))
    return [name]


def _inner_message(message: Storage, source: Source) -> Iterator[Document]:
    check_depth(source)
    yield _message(message, replace(source, depth=source.depth + 1))


def _address(storage: Storage, keys: tuple[int, ...]) -> str:
    """Exchange puts its own directory paths in some of these."""
    return next((address for address in map(storage.text, keys) if "@" in address), "")


def _person(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address and name != address else name or address
