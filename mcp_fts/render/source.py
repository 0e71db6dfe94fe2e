"""Whether a quote stands in a document, and what the user is shown of it."""

from dataclasses import replace

from mcp_fts.model.search import DocumentInfo, Quotation
from mcp_fts.model.source import BoxedPage, ShownSource, Source
from mcp_fts.render import cards
from mcp_fts.render.markdown import code, line
from mcp_fts.render.passages import page_name, place
from mcp_fts.render.view import View

_LONGEST_WORDING = 2400  # characters; cutting it shorter could hide the very difference
_LONGEST_OMISSION = 160
_OMISSIONS = 5  # that are named


def verdict(source: Source, _: View) -> list[str]:
    """Return a sentence or two on the quote, and the cautions that hold for the whole document."""
    stands = source.verdict in ("exact", "abridged")  # whatever else could not be read
    document = replace(source.document, unread=None) if stands else source.document
    return [_said(source), *cards.cautions(document)]


def _said(source: Source) -> str:
    document, found = _named(source.document), source.found
    page = _page_name(source)
    if not source.verdict:
        if source.asked_page and not source.pages:
            return f"The index has no text for {page} {source.asked_page} of {document}. It may not exist."
        pages = "".join(f", {page} {number}" for number in source.pages)
        return f"The source is {document}{pages}. No quote was given, so none was checked."
    if not found:
        return f"{_denial(source.document)} Nothing like it was found, so do not give it as a quote."
    where, wording = _where(source, found), code(line(found.text, _LONGEST_WORDING))
    if source.verdict == "differs":
        return f"{_denial(source.document)} The nearest wording{where} is: {wording}"
    left_out = ", ".join(code(line(each, _LONGEST_OMISSION)) for each in source.left_out[:_OMISSIONS])
    if len(source.left_out) > _OMISSIONS:
        left_out += " and more"
    if source.verdict == "distorted":
        fault = f"The quote leaves out {left_out}, which may change its meaning."
        return f"{fault} {document}{where} reads: {wording}"
    how = f"leaving out {left_out}" if left_out else "word for word"
    if source.has_label:
        how += ", apart from the caption or column names, which are those of its table"
    said = f"The quote stands in {document}{where}, {how}."
    if source.asked_page and source.asked_page not in source.pages:
        return f"{said} It is not on {page} {source.asked_page}: correct your citation."
    return said


def _page_name(source: Source) -> str:
    found = source.found
    return page_name(
        (found.attachment_type or "") if found and found.attachment else source.document.file_type
    )


def _named(document: DocumentInfo) -> str:
    return " ".join([cards.location(document), *(f"({each})" for each in cards.standing(document))])


def _denial(document: DocumentInfo) -> str:
    """Return that a quote is not there, no more surely than the document could be read."""
    if document.unread:
        return f"The quote does NOT stand in what could be read of {_named(document)}."
    if document.ocr:
        return f"The quote does NOT stand in {_named(document)} as OCR read it, which may be mistaken."
    return f"The quote does NOT stand in {_named(document)}."


def _where(source: Source, found: Quotation) -> str:
    parts = place(source.document.file_type, found)
    if len(source.pages) > 1:
        parts.append(f"going on to {_page_name(source)} {source.pages[-1]}")
    return f" ({', '.join(parts)})" if parts else ""


def shown(found: ShownSource, view: View) -> list[str]:
    return verdict(found.source, view)


def boxed_page(found: BoxedPage, _: View) -> list[str]:
    return [f"Page {found.page} of {found.pages}. Boxes: {len(found.boxes)}. The JSON has the picture."]
