"""PDF, cited by page, printed page label and heading."""

from collections.abc import Iterator

import pypdfium2 as pdfium

from mcp_fts.extract import invoice, ocr
from mcp_fts.extract.nested import attachments
from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.pdf import bookmarks, dehyphenate, ligatures, metadata, pages, typography
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Gap, Reason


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
        files = map(pdf.get_attachment, range(pdf.count_attachments()))  # a portfolio is nothing but these
        attached = [inner for file in files for inner in _attach(file, source, document)]
        if len(invoices := [it for it in attached if it.file_type == invoice.FILE_TYPE]) == 1:
            [data] = invoices  # ZUGFeRD: the same invoice, for programs
            document.issued, document.author = data.issued, data.author
    yield document


def _pages(pdf: pdfium.PdfDocument, source: Source, document: Document, measured: int) -> list[pages.Page]:
    found: list[pages.Page] = []
    scanned, damaged = [], []
    characters = 0
    for number in range(1, len(pdf) + 1):
        source.heartbeat()
        try:
            page = pages.read(pdf, number, source, measure=number <= measured, before=found)
        except pdfium.PdfiumError:
            damaged.append(number)
            continue
        found.append(page)
        if page.needs_ocr:
            scanned.append(number)
        characters += len(page.text)
        source.check_text(characters)
    if scanned:
        document.gaps.append(
            ocr.gap(source.settings, named_pages(scanned) if characters or damaged else None)
        )
    if doubtful := [page.number for page in found if page.doubtful]:
        document.gaps.append(ocr.doubt(named_pages(doubtful) if characters or damaged else None))
    if damaged:
        document.gaps.append(Gap(Reason.DAMAGED, pages.DAMAGED, named_pages(damaged) if found else None))
    return found


def _attach(attachment: pdfium.PdfAttachment, source: Source, document: Document) -> list[Document]:
    name = attachment.get_name()
    try:
        return attachments.attach(document, name, bytes(attachment.get_data()), source)
    except pdfium.PdfiumError:
        document.gaps.append(Gap(Reason.DAMAGED, pages.DAMAGED, name))
        return []
