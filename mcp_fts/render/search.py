"""A search's reply, and that of several."""

from collections.abc import Collection, Iterator, Sequence

from mcp_fts.model.filter_fields import FACET_FIELDS
from mcp_fts.model.replies import BuiltQuery, Searches, SearchReply
from mcp_fts.model.search import SAVING_DATES, Hit, SearchRequest, SearchResult
from mcp_fts.render.cards import FOLDED, MORE_MATCHES, brief, card, mention
from mcp_fts.render.markdown import fenced, inline, part_heading, prose
from mcp_fts.render.passages import chart_advice, has_more, ocr_advice
from mcp_fts.render.research import profile
from mcp_fts.render.roots import below_root
from mcp_fts.render.shapes import SHORTENED
from mcp_fts.render.view import Detail, View
from mcp_fts.text.wording import counted

_USUAL_FACETS = ("language", "file_extension", "collection", "version", "author", "year")
_UNFOLDING_COMMANDS = ("`mcp-fts show --thread`", "`--sort-by date`")
_MINORITY = 0.15  # of the documents must have another value than the commonest, for a facet to be shown


def facets_to_count(
    request: SearchRequest,
    fields: Sequence[str],
    named: tuple[str, ...],
    custom: Sequence[str],
    *,
    json: bool,
) -> tuple[str, ...] | None:
    """The facets that the reply may show. None is all of them."""
    if fields and "facets" not in fields:
        return named
    if json:
        return named or None
    filtered = [each.field for each in request.filters if each.field in (*FACET_FIELDS, *custom)]
    return tuple(dict.fromkeys((*named, *filtered, *_USUAL_FACETS, *custom)))


def results(reply: SearchReply, view: View) -> Iterator[str]:
    request, result = reply.request, reply.result
    first = (result.page - 1) * request.page_size + 1
    hits = result.hits[: len(result.hits) - result.uncounted]
    paths = [path for hit in result.hits for path in (hit.document.path, *hit.copies)]
    preface, style = below_root(paths, view.style)
    yield _summary(result, hits, first) + preface
    for note in [*result.notes, SHORTENED] if view.detail.lean else result.notes:
        yield f"Note: {prose(note, 1500)}"
    for each in result.active_filters[:20]:
        yield f"Filter: {each.field} {each.operator} {inline(each.value, 100)} ({each.match_count:,} match)"
    ahead = len(hits) - result.far_behind
    for rank, hit in enumerate(hits[:ahead], first):
        yield ""
        yield from card(rank, hit, reply.fields, request.sort_by, view.detail, style)
    if result.far_behind:
        yield from ("", "These match far less well. For their text, ask for passages=3.")
        yield from (brief(rank, hit, style) for rank, hit in enumerate(hits[ahead:], first + ahead))
    closing = [mention(hit, style) for hit in result.hits[len(hits) :]]
    if facets := "; ".join(_facets(reply, view.detail)):
        closing.append(f"Facets: {facets}")
    if any(has_more(hit, view.detail) for hit in hits):
        tool = "find_lines" if view.room else "`mcp-fts lines`"
        closing.append(
            f'A hit marked "{MORE_MATCHES}" has more than is shown. To list or add up all, use {tool}.'
        )
    if any(hit.folded_messages for hit in hits):
        closing.append(_unfolding(view))
    if any(hit.ocr for hit in hits[:ahead]):
        closing.append(ocr_advice(view))
    closing += chart_advice((it for hit in hits for it in hit.passages[: view.detail.passages]), view)
    yield from ["", *closing] if closing else ()


def batch(searches: Searches, view: View) -> Iterator[str]:
    for number, part in enumerate(searches.results, 1):
        yield part_heading("Query", number, part.query or "*", part.error)
        if part.reply:
            yield from (
                results(part.reply, view)
                if isinstance(part.reply, SearchReply)
                else profile.lines(part.reply, view)
            )


def built_query(built: BuiltQuery, view: View) -> list[str]:
    """Bare in a terminal, where a script may take it."""
    return [fenced(built.query) if view.room else built.query]


def _summary(result: SearchResult, hits: list[Hit], first: int) -> str:
    found = counted(result.total, "document")
    if not hits:
        return f"{found}." if result.total else "No documents found."
    if result.more or result.page > 1:
        found += f", showing {first}-{first + len(hits) - 1}"
    folded = []
    if copies := sum(len(hit.copies) for hit in hits):
        folded.append(counted(copies, "identical copy", "identical copies"))
    if messages := sum(hit.folded_messages for hit in hits):
        folded.append(counted(messages, "further message"))
    if folded:
        found += f", with {' and '.join(folded)} folded in"
    return f"{found}. More on page {result.page + 1}." if result.more else f"{found}."


def _unfolding(view: View) -> str:
    read, by_date = ("get_document with thread=true", "sort_by=date") if view.room else _UNFOLDING_COMMANDS
    return f"{FOLDED} messages may answer or correct a hit. {read} reads them in order; {by_date} lists each."


def _facets(reply: SearchReply, detail: Detail) -> Iterator[str]:
    """Those that were asked for, that would undo an empty result, or that help to narrow a long one."""
    result = reply.result
    filtered: Collection[str] = {each.field for each in result.active_filters}
    for field, counts in result.facets.items():
        named = field in reply.facets or "facets" in reply.fields
        others = sum(each.count for each in counts[1:])
        narrows = result.more and others >= _MINORITY * result.total and not _is_noise(field, result)
        if named or narrows or (counts and field in filtered and (others or not result.hits)):
            most = 30 if named and not detail.bare else 5
            values = [f"{inline(each.value, 40)} ({each.count:,})" for each in counts[:most]]
            yield f"{field}: {', '.join(values) or 'none'}{', …' * (len(counts) > most)}"


def _is_noise(field: str, result: SearchResult) -> bool:
    """Whether a facet cannot help: the first hits are far ahead, or its years are mostly those of saving."""
    saved = sum(hit.document.date_source in SAVING_DATES for hit in result.hits)
    return bool(result.far_behind) or (field == "year" and 2 * saved > len(result.hits))
