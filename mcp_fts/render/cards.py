"""A hit as a compact card. Every line of a document's text is quoted, so none can pass for the card's own."""

from collections.abc import Callable, Iterator, Sequence

from mcp_fts.model.documents import innermost, last_name
from mcp_fts.model.search import SAVING_DATES, DocumentInfo, Hit, Passage
from mcp_fts.render.fields import facts as facts_of
from mcp_fts.render.markdown import code, inline, line, printable, size
from mcp_fts.render.passages import OCR, cited, has_more, marked, page_name, part, shortened
from mcp_fts.render.view import Detail, Style
from mcp_fts.text.folding import letters
from mcp_fts.text.markup import code_blocks
from mcp_fts.text.wording import counted, some

MORE_MATCHES = "more matches"
FOLDED = "Folded"
_WITH_PAGES = 3  # hits that name their best pages
_STANDINGS = {"draft": "unsent draft", "spam": "in spam", "trash": "in the trash", "cancelled": "cancelled"}
_DATE_LABELS = {"metadata": "saved ", "file": "file time "}


def card(
    rank: int, hit: Hit, fields: Sequence[str], sort_by: str, detail: Detail, style: Style
) -> Iterator[str]:
    document = hit.document
    width = 50 if detail.bare else 100
    facts = [*standing(document), *_asked_for(hit, fields)] if fields else about(document, width)
    if not fields and sort_by not in ("score", "date"):
        facts += _asked_for(hit, [sort_by])
    facts += [inline(f"{name} {', '.join(values)}", width) for name, values in hit.properties.items()]
    facts += [OCR] * (hit.ocr and not any(each.ocr for each in hit.passages[: detail.passages]))
    if has_more(hit, detail):
        facts.append(MORE_MATCHES + (_best_pages(hit) if rank <= _WITH_PAGES and not detail.bare else ""))
    where = " · ".join([location(document, style.path), *facts])
    if has_title(document) and (not fields or "title" in fields):
        yield from (style.title(f"{rank}. {line(document.title, width)}"), where)
    else:
        yield f"{style.title(f'{rank}.')} {where}"
    if hit.semantic_only:
        yield "Found by meaning: it has none of the query's words."
    if hit.missing_terms:
        yield f"Partial match, without: {inline(', '.join(hit.missing_terms), width)}"
    if hit.copies:
        shown = [style.path(path) for path in hit.copies[: 0 if detail.bare else 1 if detail.lean else 3]]
        more = [counted(rest, "identical file")] if (rest := len(hit.copies) - len(shown)) else []
        yield f"Copies: {', '.join(shown + more)}"
    if hit.folded_messages:
        yield f"{FOLDED}: {counted(hit.folded_messages, 'more matching message')} of this conversation."
    yield from cautions(document, 3 * width)
    for passage in hit.passages[: detail.passages]:
        yield style.place(cited(document, passage, 0 if detail.bare else 50 if detail.lean else 90))
        text = shortened(passage if detail.bare else _without_heading(passage), detail.width)
        yield from ((style.quote + row).rstrip() for row in _rows(text, style))


def brief(rank: int, hit: Hit, style: Style) -> str:
    """Return a hit in one line, with all that its card would warn of."""
    document = hit.document
    facts = [inline(document.title, 60)] * has_title(document)
    if document.date_source not in SAVING_DATES or document.standing:
        facts.append(dated(document))
    if hit.missing_terms:
        facts.append(f"without: {inline(', '.join(hit.missing_terms), 50)}")
    flags = {
        "found by meaning": hit.semantic_only,
        counted(len(hit.copies), "copy", "copies"): hit.copies,
        f"{FOLDED}: {hit.folded_messages:,}": hit.folded_messages,
        "offline": document.offline,
        "stale": document.stale,
        "partly unread" if document.length else "unread": document.unread,
    }
    facts += [name for name, holds in flags.items() if holds]
    return " · ".join([f"{rank}. {location(document, style.path)}", *facts])


def mention(hit: Hit, style: Style) -> str:
    """A partial match beside full ones."""
    title = [inline(hit.document.title, 60)] * has_title(hit.document)
    lacking = f"partial match, without: {inline(', '.join(hit.missing_terms), 100)}"
    unread = [f"unread: {inline(hit.document.unread, 100)}"] if hit.document.unread else []
    return " · ".join(
        [f"- {location(hit.document, style.path)}", *title, *standing(hit.document), lacking, *unread]
    )


def has_title(document: DocumentInfo) -> bool:
    """One that says more than its file's name."""
    name = last_name(document.member or document.path).casefold()
    return document.title.casefold() not in (name, name.rpartition(".")[0])


def _best_pages(hit: Hit) -> str:
    if not hit.best_pages:
        return ""
    name = page_name(hit.document.file_type) + ("s" if len(hit.best_pages) > 1 else "")
    return f", best on {name} {', '.join(map(str, hit.best_pages))}"


def _without_heading(passage: Passage) -> Passage:
    """Less a first line that only repeats the heading, which the card has just given."""
    first, _, rest = passage.text.partition("\n")
    if not letters(first) or letters(first) != letters(innermost(passage.heading)) or not rest.strip():
        return passage
    return part(passage, len(passage.text) - len(rest.lstrip("\n").removeprefix("…\n")), len(passage.text))


def _rows(passage: Passage, style: Style) -> Iterator[str]:
    """Prose without its blank lines. Fenced code stays as it is, to be copied."""
    done = 0
    for start, end in (*code_blocks(passage.text), (len(passage.text),) * 2):
        prose = marked(part(passage, done, start), style.text, style.match) if start > done else ""
        yield from filter(str.strip, style.prose(prose).split("\n"))
        if end > start:
            opening, *rows, closing = marked(part(passage, start, end), printable, style.match_in_code).split(
                "\n"
            )
            yield from (opening.lstrip(), *rows, closing.lstrip())  # indented, they would be no fence
        done = end


def location(document: DocumentInfo, path: Callable[[str], str] = code) -> str:
    return path(document.path) + (f" member {path(document.member)}" if document.member else "")


def named(document: DocumentInfo) -> str:
    return f"{inline(document.title, 80)} · {location(document)}"


def about(document: DocumentInfo, width: int = 100) -> list[str]:
    facts = [dated(document)]
    if document.author:
        facts.append(inline(document.author, width // 2))
    return facts


def dated(document: DocumentInfo) -> str:
    """Return a document's day, after what the reader must know to weigh it."""
    day = _days(document)
    if document.standing:
        return f"{_STANDINGS[document.standing]}, {day}"
    return f"sent {day}" if document.file_type == "email" and document.date_source == "header" else day


def _days(document: DocumentInfo) -> str:
    if document.days:
        return f"on {some(document.days, total=document.day_count)}"
    if document.has_further_days:
        return f"first day {document.date}"
    if document.file_type == "bibliography" and document.date_source == "header":
        return f"published {document.date[:4]}"  # few entries state a day
    return dated_as(document.date, document.date_source)


def standing(document: DocumentInfo) -> list[str]:
    """Return its standing in words, if it has one, for a line that does not give its day."""
    return [_STANDINGS[document.standing]] if document.standing else []


def dated_as(date: str, source: str) -> str:
    """A day that the document does not bear itself says where it is from."""
    return _DATE_LABELS.get(source, "") + date


def cautions(document: DocumentInfo, width: int = 300) -> Iterator[str]:
    if document.offline:
        yield "Offline: its folder cannot be reached now; this is the text as last indexed."
    if document.stale:
        yield f"Stale, so this is its last readable text: {inline(document.stale, width)}"
    if document.unread:
        yield f"{'Partly unread' if document.length else 'Unread'}: {inline(document.unread, width)}"


def _asked_for(hit: Hit, fields: Sequence[str]) -> Iterator[str]:
    for field in fields:
        if field == "score":
            yield f"score {hit.score:.3g}"
        elif field == "score_parts":
            yield " + ".join(f"{name} {part:.3g}" for name, part in hit.score_parts.items())
        elif field == "file_size":
            yield size(hit.document.file_size)
        elif field != "title" and (value := facts_of(hit.document).get(field)):
            yield f"{field} {inline(str(value), 100)}"
