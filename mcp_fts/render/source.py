"""Whether a quote stands in a document, and what the user is shown of it."""

from mcp_fts.model.search import Quotation
from mcp_fts.model.source import BoxedPage, ShownSource, Source
from mcp_fts.render import cards
from mcp_fts.render.markdown import code, line
from mcp_fts.render.passages import page_name, place
from mcp_fts.render.view import View

_LONGEST_WORDING = 2400  # characters; cutting it shorter could hide the very difference
_LONGEST_OMISSION = 160


def verdict(source: Source, _: View) -> list[str]:
    """Return a sentence or two on the quote, and the cautions that hold for the whole document."""
    return [_said(source), *cards.cautions(source.document)]


def _said(source: Source) -> str:
    document = " ".join(
        [cards.location(source.document), *(f"({it})" for it in cards.standing(source.document))]
    )
    if not source.verdict:
        pages = "".join(f", {page_name(source.document.file_type)} {page}" for page in source.pages)
        return f"The source is {document}{pages}. No quote was given, so none was checked."
    if not (found := source.found):
        if source.document.unread:
            return f"The quote is not in what could be read of {document}, so it is unconfirmed."
        return (
            f"The quote does NOT stand in {document}, nor does anything like it. Do not give it as a quote."
        )
    where, wording = _where(source, found), code(line(found.text, _LONGEST_WORDING))
    left_out = ", ".join(code(line(each, _LONGEST_OMISSION)) for each in source.left_out[:5])
    if len(source.left_out) > 5:
        left_out += " and more"
    if source.verdict == "differs":
        return f"The quote does NOT stand in {document} as given. The nearest wording{where} is: {wording}"
    if source.verdict == "distorted":
        return (
            f"The quote leaves out {left_out}, which may change its meaning. "
            f"{document}{where} reads: {wording}"
        )
    how = f"leaving out {left_out}" if left_out else "word for word"
    said = f"The quote stands in {document}{where}, {how}."
    if source.asked_page and source.asked_page not in source.pages:
        said += (
            f" That is not {page_name(source.document.file_type)} {source.asked_page}: correct your citation."
        )
    return said


def _where(source: Source, found: Quotation) -> str:
    parts = place(source.document.file_type, found)
    if len(source.pages) > 1:
        parts.append(f"going on to {page_name(source.document.file_type)} {source.pages[-1]}")
    return f" ({', '.join(parts)})" if parts else ""


def shown(found: ShownSource, view: View) -> list[str]:
    return verdict(found.source, view)


def boxed_page(found: BoxedPage, _: View) -> list[str]:
    return [f"Page {found.page} of {found.pages}. Boxes: {len(found.boxes)}. The JSON has the picture."]
