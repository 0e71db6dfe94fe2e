"""Reading by OCR, or else listing, what a PDF shows only as a picture: whole pages, and insets."""

from collections import Counter
from contextlib import closing
from functools import partial

import pypdfium2 as pdfium

from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.ocr import inset, kept
from mcp_fts.extract.readers.pdf import insets, scans, stored
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason

_INSET = "It may show print."
_NOT_DECODED = "It could not be decoded. Print the page to a new PDF."


def read(pdf: pdfium.PdfDocument, pages: list[Page], source: Source) -> list[Gap]:
    """Add what OCR reads to the pages, and return the gaps that are left."""
    in_manual = len(pdf) > inset.MANUAL_PAGES
    return _whole_pages(pdf, pages, source, in_manual) + _insets(pdf, pages, source, in_manual)


def _whole_pages(pdf: pdfium.PdfDocument, pages: list[Page], source: Source, in_manual: bool) -> list[Gap]:
    wanted = [page for page in pages if page.needs_ocr]
    # Among scans, a page that seems to show no print is more likely a faint one than a cover.
    is_typeset = in_manual and len(wanted) < len(pages) / 2
    scanned: list[int] = []
    garbled: list[int] = []
    doubtful, file = [], None
    for page in wanted:
        source.heartbeat()
        if is_typeset and not page.garbled and not scans.may_hold_text(pdf, page.number):
            continue
        if not (shown := stored.pictures(pdf, page.number)):
            file = file or kept.digest_of_file(source)
            shown = [file, page.number]
        render = partial(scans.for_ocr, pdf, page.number, typeset=page.garbled)
        found = kept.recognised(source, kept.digest_of(*shown, page.garbled), render, typeset=page.garbled)
        if not found:
            (garbled if page.garbled else scanned).append(page.number)
            continue
        page.items, page.ocr = scans.with_stamp(found.items, page.items), True
        if found.in_doubt:
            doubtful.append(page.number)
    is_partial = len(pages) < len(pdf) or any(page.items for page in pages) or bool(scanned and garbled)

    def part(numbers: list[int]) -> str | None:
        return named_pages(numbers) if is_partial else None

    gaps = [ocr.gap(source.settings, part(scanned))] if scanned else []
    gaps += [ocr.gap(source.settings, part(garbled), ocr.GARBLED)] if garbled else []
    return gaps + ([ocr.doubt(part(doubtful))] if doubtful else [])


def _insets(pdf: pdfium.PdfDocument, pages: list[Page], source: Source, in_manual: bool) -> list[Gap]:
    uses = Counter(each.checksum for page in pages for each in page.pictures)
    waiting, doubtful, undecoded = set(), set(), set()
    for page in pages:
        if not (own := [each for each in page.pictures if uses[each.checksum] == 1]):
            continue
        try:
            with closing(pdf[page.number - 1]) as shown:
                for picture in insets.pictures(shown, own):
                    source.heartbeat()
                    if not inset.shows_print(picture, in_manual=in_manual):
                        continue
                    if not (found := kept.recognised(source, kept.digest_of_pixels(picture), picture.copy)):
                        waiting.add(page.number)
                        continue
                    page.insets += found.items
                    if found.in_doubt:
                        doubtful.add(page.number)
        except pdfium.PdfiumError:
            undecoded.add(page.number)

    def part(numbers: set[int]) -> str:
        return f"a picture on {named_pages(sorted(numbers))}"

    gaps = [ocr.gap(source.settings, part(waiting), _INSET)] if waiting else []
    gaps += [ocr.doubt(part(doubtful))] if doubtful else []
    return gaps + ([Gap(Reason.UNSUPPORTED, _NOT_DECODED, part(undecoded))] if undecoded else [])
