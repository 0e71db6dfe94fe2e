"""PDF, cited by page, printed page label and heading."""

import ctypes
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mcp_fts.document.blocks import Document
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.readers import invoice, layout
from mcp_fts.extract.readers.nested import attachments
from mcp_fts.extract.readers.pdf import ending, metadata, overleaf, pages, pictures, sections
from mcp_fts.extract.readers.pdf.outline import bookmarks, headings, page_numbers, running_heads, title
from mcp_fts.extract.readers.pdf.text import ligatures
from mcp_fts.extract.readers.pdf.text.hyphens import Hyphens
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_NOT_EMBEDDED = "The PDF only refers to this file. Add the file itself."


def read(source: Source) -> Iterator[Document]:
    with pages.opened(source.stream) as pdf:
        document = metadata.described(pdf)
        marks = bookmarks.read(pdf)
        # Bookmarks are the better headings, so with them type is looked at only for the title.
        found = _pages(pdf, source, document, styled=title.PAGES if marks else len(pdf))
        _add_text(document, found, marks)
        files = [*map(pdf.get_attachment, range(pdf.count_attachments()))]  # a portfolio is nothing but these
        files += (file for page in found for file in page.files)
        attached = list(_attached(files, source, document))
        if len(invoices := [it for it in attached if it.file_type == invoice.FILE_TYPE]) == 1:
            [data] = invoices  # ZUGFeRD: the same invoice, for programs
            document.issued, document.author = data.issued, data.author
    if ending.breaks_off(source.stream):
        document.gaps.append(BREAKS_OFF)
    yield document


def _add_text(
    document: Document, found: list[pages.Page], marks: dict[int, list[bookmarks.Bookmark]]
) -> None:
    texts = [page.text for page in found]
    if mended := ligatures.mender(texts):
        for page in found:
            page.rewrite(mended)
        texts = [page.text for page in found]
    hyphens, running = Hyphens(texts), running_heads.find(found)
    titled = title.find(found, running)
    document.title = document.title or title.text(hyphens.joined("\n".join(line.text for line in titled)))
    numbers = page_numbers.find(found)
    running_heads.join_pages(found)
    page_numbers.label(found, numbers)
    starts = bookmarks.headings(found, marks) if marks else headings.find(found, {*running, *titled})
    going_on = overleaf.find(found, starts, {*running, *(number.line for number in numbers.values())})
    document.sections = sections.sections(found, starts, going_on, hyphens)


def _pages(pdf: pdfium.PdfDocument, source: Source, document: Document, styled: int) -> list[pages.Page]:
    found: list[pages.Page] = []
    damaged = []
    characters = 0
    for number in range(1, len(pdf) + 1):
        source.heartbeat()
        try:
            page = pages.read(pdf, number, found[-1].items if found else (), styled=number <= styled)
        except pdfium.PdfiumError:
            damaged.append(number)
            continue
        found.append(page)
        characters += sum(map(len, layout.texts(page.items)))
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
