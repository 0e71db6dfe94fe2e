"""A file of many records, such as a mailbox, a calendar or an export: each is a document of its own.

A format says what its records are. This module names them, and reads only those that the index lacks.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.clean.secrets import without_keys
from mcp_fts.extract.faults import parsing
from mcp_fts.extract.members import KEY_LENGTH, Names
from mcp_fts.extract.source import Source

_TITLE_IN_NAME = 80  # characters


class Record(NamedTuple):
    """A record that has been found, and not yet read."""

    read: Callable[[], Document | None]  # None if it has nothing to index
    content_hash: str | None  # of all that decides its document and its name; None if that is not known
    size: int  # in bytes

    @classmethod
    def of(cls, content: str | bytes, read: Callable[[], Document | None]) -> "Record":
        """Return the record that stays the same for as long as this content does."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        return cls(read, hashlib.sha256(data).hexdigest(), len(data))


def documents(records: Iterable[Record], source: Source, untitled: str = "(no title)") -> Iterator[Document]:
    """Yield a document for each record that is new or has changed. One that fails costs only itself."""
    names = Names(source.members)
    for record in records:
        source.heartbeat()
        key = record.content_hash and record.content_hash[:KEY_LENGTH]
        if (key and names.keep(key)) or not (document := _read(record, source)):
            continue
        document.size, document.modified = record.size, document.modified or document.created
        document.content_hash, document.member_key, document.is_record = record.content_hash, key, True
        document.member = names.unique(document.member or _name(document, untitled), key)
        if document.member:
            yield document


def title_in_name(title: str) -> str:
    """Return as much of a title as a record's name has. A slash would read as a folder."""
    return without_keys(title)[:_TITLE_IN_NAME].replace("/", " ")


def _read(record: Record, source: Source) -> Document | None:
    try:
        with parsing():
            if document := record.read():
                source.check_text(document.characters)
            return document
    except Unreadable as error:
        return Document(gaps=[error.gap])


def _name(document: Document, untitled: str) -> str:
    """Return its day and title, and not its position, so that a citation outlasts earlier records."""
    title = title_in_name(document.title) or untitled
    if isinstance(moment := document.created or document.issued, datetime):
        return f"{moment:%Y-%m-%d %H:%M} {title}"
    return f"{moment} {title}" if moment else title
