"""PDF, cited by page, printed page label and heading."""

import ctypes
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.document.blocks import Document
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.readers import invoice
from mcp_fts.extract.readers.nested import attachments
from mcp_fts.extract.readers.ocr.inset import MANUAL_PAGES
from mcp_fts.extract.readers.pdf import (
    bookmarks,
    dehyphenate,
    ending,
    insets,
    ligatures,
    metadata,
    pages,
    pictures,
    typography,
)
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_NOT_EMBEDDED = "The PDF only refers to this file. Add the file itself."


def read(source: Source) -> Iterator[Document]:
    with pages.opened(source.stream) as pdf:
        document = metadata.described(pdf)
        marks = bookmarks.read(pdf)
        # Bookmarks are the better headings, so with them type is looked at only for a missing title.
        measured = len(pdf) if not marks else 0 if document.title else typography.TITLE_PAGES
        found = _pages(pdf, source, document, measured)
        ligatures.mend(found)
        dehyphenate.mend(found)
        document.title = document.title or typography.title(found)
        headings = bookmarks.headings(found, marks) if marks else typography.headings(found)
        document.sections = bookmarks.sections(found, headings)
        files = [*map(pdf.get_attachment, range(pdf.count_attachments()))]  # a portfolio is nothing but these
        files += (file for page in found for file in page.files)
        attached = list(_attached(files, source, document))
        if len(invoices := [it for it in attached if it.file_type == invoice.FILE_TYPE]) == 1:
            [data] = invoices  # ZUGFeRD: the same invoice, for programs
            document.issued, document.author = data.issued, data.author
    if ending.breaks_off(source.stream):
        document.gaps.append(BREAKS_OFF)
    yield document


def _pages(pdf: pdfium.PdfDocument, source: Source, document: Document, measured: int) -> list[pages.Page]:
    found: list[pages.Page] = []
    damaged = []
    illustrated = insets.may_have(source, in_manual=len(pdf) > MANUAL_PAGES)
    characters = 0
    for number in range(1, len(pdf) + 1):
        source.heartbeat()
        try:
            page = pages.read(pdf, number, measure=number <= measured, illustrated=illustrated, before=found)
        except pdfium.PdfiumError:
            damaged.append(number)
            continue
        found.append(page)
        characters += len(page.text)
        source.check_text(characters)
    document.gaps += pictures.read(pdf, found, source)
    if damaged:
        document.gaps.append(Gap(Reason.DAMAGED, pages.DAMAGED, named_pages(damaged) if found else None))
    return found


def _attached(files: list[pdfium.PdfAttachment], source: Source, document: Document) -> Iterator[Document]:
    seen = set()  # a paperclip's file may be in the document's list too
    for file in files:
        name, size = file.get_name() or "attachment", ctypes.c_ulong()
        if not raw.FPDFAttachment_GetFile(file, None, 0, size):
            document.gaps.append(Gap(Reason.UNSUPPORTED, _NOT_EMBEDDED, name))
            continue
        data = bytes(file.get_data()) if size.value else b""
        if (key := (name, hash(data))) not in seen:
            seen.add(key)
            yield from attachments.attach(document, name, data, source)
