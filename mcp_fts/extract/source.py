"""A file as its reader gets it, and the limits that hold for every format."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import PurePosixPath
from typing import BinaryIO

from mcp_fts.config import Settings
from mcp_fts.document.blocks import Document
from mcp_fts.document.builder import Builder
from mcp_fts.errors import Unreadable
from mcp_fts.extract import detect, formats
from mcp_fts.extract.clean import secrets
from mcp_fts.extract.clean.decoding import decode
from mcp_fts.extract.clean.repair import repair
from mcp_fts.extract.faults import parsing, too_large
from mcp_fts.extract.members import Members
from mcp_fts.extract.pictures import Pictures
from mcp_fts.extract.skip import member_rule
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.model.skips import CONTENT

MB = 1_000_000
_WIDEST_CHARACTER = 4  # bytes
_NO_TEXT = Gap(Reason.NO_TEXT, "No text was found in it. If it shows some, print or export it as PDF.")


@dataclass(slots=True)
class _Unpacked:
    """Bytes taken out of one file so far, at every depth."""

    size: int = 0


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk, a member of an archive or an attachment."""

    name: str
    stream: BinaryIO  # seekable; a reader finds it at its start
    settings: Settings
    ocr: bool = False
    heartbeat: Callable[[], None] = lambda: None
    members: Members = field(default_factory=Members)
    depth: int = 0
    folder: str = ""  # the name of the folder or the archive that it lies in
    companion: Callable[[], bytes | None] = lambda: None  # the content of the file that `companions.py` names
    pictures: Pictures = field(default_factory=Pictures)
    _unpacked: _Unpacked = field(default_factory=_Unpacked)

    def data(self) -> bytes:
        self.stream.seek(0)
        return self.stream.read()

    def text(self) -> str:
        """All of a file that is text from end to end."""
        self.check_text(self.size() // _WIDEST_CHARACTER)
        text = decode(self.data())
        self.check_text(len(text))
        return text

    def check_unpacked_file(self, size: int) -> None:
        """What is unpacked into memory may be as large as a file."""
        if size > self.settings.max_file_mb * MB:
            raise too_large("The unpacked file", "max_file_mb", self.settings.max_file_mb)

    def size(self) -> int:
        position = self.stream.tell()
        size = self.stream.seek(0, io.SEEK_END)
        self.stream.seek(position)
        return size

    def check_text(self, characters: int) -> None:
        """Refuse a document with too much text. A reader may ask early, to stop before it swells."""
        if characters > self.settings.max_text_mb * MB:
            raise too_large("Its text", "max_text_mb", self.settings.max_text_mb)

    def builder(self) -> Builder:
        """Return a builder that keeps to the limit on text, and shows that the reader is getting on."""

        def on_growth(characters: int) -> None:
            self.heartbeat()
            self.check_text(characters)

        return Builder(on_growth)

    def nested(
        self, name: str, data: bytes, companion: Callable[[], bytes | None] = lambda: None
    ) -> Iterator[Document]:
        """The documents of a file inside this one; none if a rule skips it. May raise `Unreadable`."""
        if rule := member_rule(name, self.settings):
            self.members.skip(name, rule)
            return
        if self.depth >= self.settings.max_nesting:
            raise Unreadable(
                Reason.TOO_LARGE,
                f"It lies more than {self.settings.max_nesting} archives or mails deep. "
                "Unpack it, or raise `max_nesting`.",
            )
        self._unpacked.size += len(data)
        if self._unpacked.size > self.settings.max_unpacked_mb * MB:
            raise too_large("The unpacked file", "max_unpacked_mb", self.settings.max_unpacked_mb)
        self.heartbeat()
        members = Members(skipped=self.members.skipped, private=self.members.private)
        inner = replace(self, name=name, stream=io.BytesIO(data), members=members, depth=self.depth + 1)
        folder = PurePosixPath(name).parent.name or PurePosixPath(self.name).stem
        yield from replace(inner, folder=folder, companion=companion).documents()

    def documents(self) -> Iterator[Document]:
        """Find the format and run its reader."""
        found = detect.identify(self.name, self.stream, self.settings)
        if found is None:
            self.members.skip(self.name, CONTENT)
            return
        if found in (formats.MAILBOX, formats.CONVERSATIONS, formats.EVERNOTE) and self.depth == 0:
            self._unpacked.size -= self.size()  # it may have any size: its attachments are no more than that
        elif found is not formats.UNSUPPORTED and self.size() > self.settings.max_file_mb * MB:
            raise too_large("The file", "max_file_mb", self.settings.max_file_mb)
        self.stream.seek(0)
        earlier = len(self.pictures.shown)
        with parsing():
            for document in import_module(f"{__package__}.readers.{found.reader}").read(self):
                self.check_text(document.characters)
                document.file_type = document.file_type or found.file_type
                if secrets.lists_passwords(self.name, document):
                    self.members.skip(self.name, CONTENT)
                    del self.pictures.shown[earlier:]  # so that their texts are not kept
                    continue
                if document.file_type == "spreadsheet" and found.id in ("office", "iwork"):
                    for section in document.sections:
                        section.decimal_point = "."
                secrets.redact(document)
                repair(document)  # afterwards: a key is known by its base64
                if document.member is None and self._is_silent(document, found):
                    document.gaps.append(_NO_TEXT)
                yield document

    def _is_silent(self, document: Document, found: formats.Format) -> bool:
        """Whether a file with content gave no text and no reason. A photograph needs none."""
        if document.gaps or document.skipped or found is formats.IMAGE:
            return False
        if any(text.strip() for section in document.sections for text in section.texts()):
            return False
        return not found.textual or (found.file_type in ("html", "code") and bool(self.text().strip()))
