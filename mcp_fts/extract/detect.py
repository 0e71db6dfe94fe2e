"""A file's format, by its content where that tells and by its name where it does not."""

import re
from typing import BinaryIO

from mcp_fts.config import Settings
from mcp_fts.errors import Unreadable
from mcp_fts.extract import formats
from mcp_fts.extract.clean.decoding import as_text
from mcp_fts.extract.clean.secrets import is_secret
from mcp_fts.extract.containers import package_folder
from mcp_fts.extract.formats import Format
from mcp_fts.model.documents import Reason

TAR_BLOCK = 512
GZIP, BZIP2, XZ, ZSTANDARD = _COMPRESSED = b"\x1f\x8b", b"BZh", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"

_HEAD = 4096
_BEFORE_MESSAGES = 65_536  # bytes, such as those of a conversation's summary

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_TNEF = b"\x78\x9f\x3e\x22"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_IMAGE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0"
    rb"|\0\0..ftyp(?:hei[cxms]|mif1|avif)",
    re.S,
)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
_SAFARI = re.compile(rb"bplist00.{,200}Web(?:MainResource|Subresources|SubframeArchives)", re.S)
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_MAILBOX = re.compile(rb"(?:\xef\xbb\xbf)?\s*From \S+ +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b.*\d:\d\d.*\n[\w-]+:")
_CONVERSATIONS = re.compile(rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\[')
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html|head|body|meta|table)[\s>]", re.I
)
_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*){2,}")
_TRANSPORT_HEADER = re.compile(r"^(?:received|message-id|mime-version|return-path):", re.I | re.M)

_PACKAGES = {"word/": formats.WORD, "xl/": formats.EXCEL, "ppt/": formats.POWERPOINT}
_MIMETYPES = {
    b"epub+zip": formats.EPUB,
    b"opendocument.spreadsheet": formats.CALC,
    b"opendocument.presentation": formats.IMPRESS,
    b"opendocument.": formats.WRITER,
}
_OLE_STREAMS = {
    "worddocument": formats.WORD,
    "workbook": formats.EXCEL,
    "book": formats.EXCEL,
    "powerpoint document": formats.POWERPOINT,
    "encryptedpackage": formats.WORD,
    "__properties_version1.0": formats.OUTLOOK,
}


def identify(name: str, stream: BinaryIO, settings: Settings) -> Format | None:
    """None for a secret, and for a binary file that neither name nor content shows to be a document."""
    stream.seek(0)
    head = stream.read(_HEAD)
    named = formats.by_name(name, settings)
    if is_secret(name, head):
        return None
    if named is formats.UNSTRUCTURED:
        return named
    if named is formats.COMPRESSED and (head.startswith(_COMPRESSED) or is_tar(head)):
        return named
    if head.startswith((b"bplist", b"<?xml")) and (named is formats.SAFARI or _SAFARI.match(head)):
        return formats.SAFARI
    if _PDF.match(head):
        return formats.PDF
    if named is formats.UNSUPPORTED:
        return named
    if head.startswith(_ZIP):
        return _zipped(stream, named)
    if head.startswith(_OLE):
        return _compound(stream, named)
    if _IMAGE.match(head):
        return formats.IMAGE
    if head.startswith(_TNEF):
        return formats.TNEF
    if _RTF.match(head):
        return formats.RTF
    if _MAILBOX.match(head) and named is not formats.MAIL:
        return formats.MAILBOX
    if named is formats.PDF and b"%PDF-" in head:  # viewers allow other bytes before it
        return named
    if named is formats.CODE and b"\0" in head and as_text(head) is None:  # .ts is also video
        return None
    if named is formats.JSON and _CONVERSATIONS.search(
        (head + stream.read(_BEFORE_MESSAGES)).replace(b"\0", b"")
    ):
        return formats.CONVERSATIONS  # in UTF-16 too
    if named and named.textual and named is not formats.TEXT:
        return named
    if not head and named and not named.textual:
        raise Unreadable(Reason.DAMAGED, "The file is empty. Copy or download it again.")
    text = as_text(head)
    return named if text is None else _textual(text, named)


def is_tar(head: bytes) -> bool:
    """By its first header's checksum, since the oldest kind has no signature. An empty one is all zeros."""
    import tarfile

    try:
        tarfile.TarInfo.frombuf(head[:TAR_BLOCK], "latin-1", "strict")
    except tarfile.HeaderError:
        return head[:TAR_BLOCK] == bytes(TAR_BLOCK)
    return True


def _textual(text: str, named: Format | None) -> Format:
    """Exports often call HTML, XML or a table `.xls` or `.doc`, and mail folders use no extensions."""
    if _HTML.match(text) and (named is not formats.TEXT or "</" in text):
        return formats.HTML
    if (headers := _HEADERS.match(text)) and _TRANSPORT_HEADER.search(headers[0]):
        return formats.MAILBOX if text.startswith("From ") else formats.MAIL
    if named is formats.TEXT:
        return named
    if text.lstrip().startswith("<?xml"):
        return formats.XML
    if named is formats.EXCEL:
        return formats.TABLE
    return formats.CODE if text.startswith("#!") else formats.TEXT


def _zipped(stream: BinaryIO, named: Format | None) -> Format | None:
    import zipfile

    try:
        with zipfile.ZipFile(stream) as package:
            names = package.namelist()
            mimetype = package.open("mimetype").read(100) if "mimetype" in names else b""
    except Exception:  # the reader that the name calls for says what is wrong
        return formats.ZIP if named and named.textual else named
    for mark, found in _MIMETYPES.items():
        if mark in mimetype:
            return found
    if "[Content_Types].xml" in names:
        for folder, found in _PACKAGES.items():
            if any(name.startswith(folder) for name in names):
                return found
    if named is formats.EPUB and "META-INF/container.xml" in names:
        return named
    if named and named.id == "iwork" and package_folder.root(names) is not None:
        return named
    if "Index/Document.iwa" in names or {"Index.zip", "Metadata/DocumentIdentifier"}.issubset(names):
        return formats.PAGES  # its reader tells which of the three it is
    if named is formats.KEYNOTE:  # it may hold keys
        return None
    return formats.ZIP if named else None  # many programs keep their own data in a ZIP file


def _compound(stream: BinaryIO, named: Format | None) -> Format | None:
    from mcp_fts.extract.containers.compound_file import CompoundFile

    if named and named.id == "office":
        return named
    try:
        stream.seek(0)
        streams = {path[0].lower() for path in CompoundFile(stream).listdir()}
    except Exception:  # as above
        return named
    return next((found for name, found in _OLE_STREAMS.items() if name in streams), named)
