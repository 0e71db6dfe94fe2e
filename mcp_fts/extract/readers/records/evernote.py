"""Evernote's notebooks (ENEX), streamed: each note is a document, with its tags and attachments."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from xml.etree.ElementTree import Element, fromstring

from mcp_fts.document.blocks import Document, Item, Section
from mcp_fts.extract import dates
from mcp_fts.extract.clean.decoding import decoded
from mcp_fts.extract.faults import BREAKS_OFF, reading_part, too_large
from mcp_fts.extract.readers.mail.mime import is_logo
from mcp_fts.extract.readers.nested.attachments import attach
from mcp_fts.extract.readers.records import malformed
from mcp_fts.extract.readers.web import html
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.documents import Gap, Reason

_BLOCK = 1 << 20
_START, _END = b"<note>", b"</note>"
_BOX = re.compile(r"<en-todo\b([^<>]*)>")
_TASK_ITEM = re.compile(r"<li\b[^<>]*--en-checked: ?(true|false)[^<>]*>(?:\s*<div\b[^<>]*>)?")
_MEDIA = re.compile(r"</?en-media\b[^<>]*>")
_ENCRYPTED = re.compile(r"<en-crypt\b[^<>]*>[^<>]*")
_NOT_TEXT = re.compile(r"<(?:data|en-crypt)\b[^<>]*>[^<>]*|<!\[CDATA\[|\]\]>|<[^<>]*>")
_LOCKED = Gap(Reason.PASSWORD, "Decrypt it in Evernote, and export the notebook again.", "its encrypted text")


def read(source: Source) -> Iterator[Document]:
    records = (Record.of(note, partial(_read, note, source)) for note in _notes(source))
    return malformed.documents(records, source, source.text)


def _notes(source: Source) -> Iterator[bytes]:
    """Yield each note's XML. One that is over the size limit is cut off soon after it."""
    limit = source.settings.max_file_mb * MB
    pieces: list[bytes] | None = None  # until the first note
    pending, size = b"", 0
    while True:
        source.heartbeat()
        block = source.stream.read(_BLOCK)
        parts = (pending + block).split(_START)
        if block:  # the next one may complete a tag
            parts[-1], pending = parts[-1][: -len(_START)], parts[-1][-len(_START) :]
        for number, part in enumerate(parts):
            if number:
                if pieces:
                    yield _closed(pieces)
                pieces, size = [_START], 0
            if pieces and size <= limit:
                pieces.append(part)
                size += len(part)
        if not block:
            break
    if pieces:
        yield _closed(pieces)


def _closed(pieces: list[bytes]) -> bytes:
    """Return a note without what follows its end."""
    before, end, rest = b"".join(pieces).rpartition(_END)
    return before + end or rest


def _read(note: bytes, source: Source) -> Document | None:
    document = malformed.or_text(lambda: _document(fromstring(note), source), partial(_words, note))
    if document and not note.endswith(_END):
        limit = source.settings.max_file_mb
        is_cut = len(note) > limit * MB
        document.gaps.append(too_large("The note", "max_file_mb", limit).gap if is_cut else BREAKS_OFF)
    return document


def _words(note: bytes) -> str:
    lines = unescape(_NOT_TEXT.sub("\n", decoded(note, "utf-8"))).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _document(note: Element, source: Source) -> Document:
    content = note.findtext("content", "")
    created = dates.parse(note.findtext("created", ""))
    document = Document(
        html.sections(_as_html(content), xhtml=True),
        title=note.findtext("title", "").strip(),
        author=note.findtext("note-attributes/author", ""),
        created=created,
        issued=created,
        modified=dates.parse(note.findtext("updated", "")),
        tags=[tag.text for tag in note.iterfind("tag") if tag.text],
        gaps=[_LOCKED] if _ENCRYPTED.search(content) else [],
    )
    if tasks := [Item(_task(it), "\n") for it in note.iterfind("task")]:
        document.sections.append(Section([*tasks]))
    if address := note.findtext("note-attributes/source-url"):
        document.sections.append(Section.verbatim(f"Source: {address}\n\n"))
    if not document.sections:
        document.sections.append(Section.verbatim(f"{document.title}\n\n"))
    for resource in note.iterfind("resource"):
        _attach(document, resource, source)
    return document


def _as_html(content: str) -> str:
    """Return a note's markup with Evernote's own elements replaced."""
    content = _BOX.sub(lambda box: "☒ " if "true" in box[1] else "☐ ", content)
    content = _TASK_ITEM.sub(lambda item: item[0] + ("☒ " if item[1] == "true" else "☐ "), content)
    content = _MEDIA.sub(" ", _ENCRYPTED.sub("", content))
    if "--en-task-group" not in content:
        return content
    tree = html.parse(content)
    for placeholder in tree.css('[style*="--en-task-group"]'):  # it tells older programs that they lack tasks
        placeholder.decompose()
    return tree.html or ""


def _task(task: Element) -> str:
    box = "☒" if task.findtext("taskStatus") == "completed" else "☐"
    due = dates.parse(task.findtext("dueDate", ""))
    return f"{box} {task.findtext('title', '')}" + (f" (due {due:%Y-%m-%d %H:%M} UTC)" if due else "")


def _attach(document: Document, resource: Element, source: Source) -> None:
    kind = resource.findtext("mime", "").strip()
    name = resource.findtext("resource-attributes/file-name", "").strip() or "attachment"
    if "." not in name:
        name += mimetypes.guess_extension(kind) or ""
    with reading_part(name, document.gaps):
        data = base64.b64decode(resource.findtext("data", ""))
        if data and not is_logo(kind, data):
            attach(document, name, data, source)
