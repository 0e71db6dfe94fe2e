"""A passage: its place, its marked matches, and the shorter form that `fit.py` may ask for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mcp_fts.model.catalog import ExcerptChunk, OutlineEntry
from mcp_fts.model.documents import HEADING_SEPARATOR
from mcp_fts.model.search import DocumentInfo, Hit, Passage, Quotation
from mcp_fts.render.markdown import inline, unstarred
from mcp_fts.render.view import Detail, View

OCR = "read by OCR"
QUOTED = "quoted from an earlier mail"
CHART = "large chart or picture"
OVERLEAF = "list or table continues on next page"

_PAGE_NAMES = {"presentation": "slide", "spreadsheet": "sheet"}


def shortened(passage: Passage, width: int | None) -> Passage:
    """The stretch of about `width` characters with the most different matches, cut between words."""
    text, highlights = passage.text, passage.highlights
    if width is None or len(text) <= width:
        return passage

    def variety(start: int) -> int:
        return len({text[a:b].lower() for a, b in highlights if start <= a and b <= start + width})

    starts = [max(0, min(first - width // 4, len(text) - width)) for first, _ in highlights[:20]]
    start = max(starts, key=variety, default=0)
    end = start + width
    begun = [(a, b) for a, b in highlights if start <= a < end]
    held = [(a, b) for a, b in begun if b <= end] or [(a, end) for a, _ in begun]  # a long phrase is cut
    if start:
        start = _space(text, range(start, min(start + 30, held[0][0] if held else end)), start - 1) + 1
    if end < len(text):
        end = _space(text, range(end, max(end - 30, held[-1][1] - 1 if held else start), -1), end)
    lead = "… " if start else ""
    shift = len(lead) - start
    return replace(
        passage,
        text=lead + text[start:end] + (" …" if end < len(text) else ""),
        highlights=tuple((a + shift, b + shift) for a, b in held),
    )


def has_more(hit: Hit, detail: Detail) -> bool:
    """Whether the hit has matches that its passages, at this detail, do not show."""
    shown = sum(len(shortened(each, detail.width).highlights) for each in hit.passages[: detail.passages])
    return hit.more_matches or shown < sum(len(each.highlights) for each in hit.passages)


def _space(text: str, positions: range, default: int) -> int:
    return next((position for position in positions if text[position].isspace()), default)


def starred(passage: Quotation) -> str:
    """The text with its matches in `**`."""
    return marked(passage, unstarred, "**{}**".format)


def marked(passage: Quotation, plain: Callable[[str], str], match: Callable[[str], str]) -> str:
    text, pieces, done = passage.text, [], 0
    for start, end in passage.highlights:
        pieces += [plain(text[done:start]), match(plain(text[start:end]))]
        done = end
    return "".join(pieces) + plain(text[done:])


def part(passage: Passage, start: int, end: int) -> Passage:
    if end - start == len(passage.text):
        return passage
    held = (
        (max(a, start) - start, min(b, end) - start) for a, b in passage.highlights if a < end and b > start
    )
    return replace(passage, text=passage.text[start:end], highlights=tuple(held))


def page_name(file_type: str) -> str:
    return _PAGE_NAMES.get(file_type, "page")


def place(
    file_type: str, text: Quotation | ExcerptChunk | OutlineEntry, heading: str = "", width: int = 90
) -> list[str]:
    """Where text stands, as one would cite it. Of a long heading path, the innermost part says most."""
    attachment, page, page_label, number = text.attachment, text.page, text.page_label, text.line
    parts = []
    if attachment:
        parts.append(f"attachment {inline(attachment, width)}")
    if page is not None:
        name = page_name((text.attachment_type or "") if attachment else file_type)
        printed = "printed " if name == "page" else ""
        parts.append(f"{name} {page}" + (f" ({printed}{inline(page_label, 40)})" if page_label else ""))
    if number is not None:
        parts.append(f"line {number}")
    if isinstance(text, Quotation) and text.row:
        parts.append(f"row {text.row}")
    if heading:
        while len(heading) > width and HEADING_SEPARATOR in heading:
            heading = heading.partition(HEADING_SEPARATOR)[2]
        parts.append(f"# {inline(heading, width)}")
    if not isinstance(text, OutlineEntry):
        parts += [OCR] * text.ocr + [QUOTED] * text.quoted + [CHART] * text.chart + [OVERLEAF] * text.overleaf
        parts += [f"{text.role} {inline(text.role_detail or '', 100)}".strip()] if text.role else []
    return parts


def origin(text: Quotation | ExcerptChunk) -> tuple[object, ...]:
    """Return all of its place that a reply must state again when it changes."""
    return text.attachment, text.page, text.ocr, text.quoted, text.role, text.role_detail


def ocr_advice(view: View) -> str:
    how = ": get_document with image=true" if view.room else ""
    return f"OCR may misread a figure. Check one that matters against the picture{how}."


def chart_advice(shown: Iterable[Quotation | ExcerptChunk], view: View | None = None) -> list[str]:
    """Return advice to look at a page, if any of this text is from one that is mostly charts or pictures.

    JSON has no `view`, and names no way to look: its reader may be a person at the web page.
    """
    how = ""
    if view:
        how = ": get_document with chunk_id and image=true" if view.room else ": `mcp-fts show --image`"
    return [f"Text omits what a chart or picture shows. Look at the page{how}."] * any(
        it.chart for it in shown
    )


def places(document: DocumentInfo, quotations: Sequence[Quotation]) -> Iterator[str]:
    """For each in turn, its line or row, and the rest of its place where that differs from the one before."""
    previous = None
    for each in quotations:
        where = *origin(each), each.heading
        if where != previous:
            yield cited(document, each)
        elif each.row:
            yield f"row {each.row}"
        else:
            yield "" if each.line is None else f"line {each.line}"
        previous = where


def cited(document: DocumentInfo, text: Quotation, width: int = 90) -> str:
    """With a width of 0, without its heading."""
    # The outermost heading is mostly the title, which a reply has already given.
    heading = text.heading.removeprefix(document.title + HEADING_SEPARATOR)
    parts = place(
        document.file_type, text, heading if width and heading != document.title else "", width or 50
    )
    return " · ".join([f"chunk {text.chunk_id}", *parts])
