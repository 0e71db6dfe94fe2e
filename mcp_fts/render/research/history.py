"""Saved searches, the history, a file's versions, and trends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mcp_fts.index import Index
from mcp_fts.model.research import History, News, SavedSearch, Trends, Versions
from mcp_fts.model.research_options import described
from mcp_fts.render import advice, reports
from mcp_fts.render.cards import MARKDOWN, Detail, card, location
from mcp_fts.render.markdown import MAX_REPLY, as_json, code, fenced, fitted, halving, inline, line, size
from mcp_fts.render.reports import more
from mcp_fts.text.wording import counted, day, minute, timestamp

_PARTIAL = " None has all the words."


@dataclass(frozen=True)
class _Searches:
    count: int
    searches: list[dict[str, str | int | None]]


@dataclass(frozen=True)
class _Runs:
    searches: list[News]


def searches(found: Sequence[SavedSearch], *, json: bool, limit: int | None = MAX_REPLY) -> str:
    def lines(_: _Searches, most: int | None) -> Iterator[str]:
        yield "Saved searches:" if found else "No search is saved."
        for each in found[:most]:
            yield f"- {_search(each)}: {counted(each.total, 'document')} on {minute(each.last_run)}"
        yield from more(len(found), found[:most])

    entries = [
        {"name": each.name, "query": each.request.query, "filters": described(each.request.filters)}
        | {"total": each.total, "last_run": timestamp(each.last_run)}
        for each in found
    ]
    return reports.reply(_Searches(len(found), entries), lines, json=json, limit=limit)


def saved(search: SavedSearch, *, json: bool) -> str:
    if json:
        return as_json({"saved": search.name, "total": search.total})
    found = counted(search.total, "document")
    return f"Saved {_search(search)}. It finds {found} now; a run reports what is new."


def deleted(search: SavedSearch, *, json: bool) -> str:
    return as_json({"deleted": search.name}) if json else f"Deleted {_search(search)}."


def run(index: Index, name: str, hits: int, *, json: bool, limit: int | None = MAX_REPLY) -> str:
    """Runs one saved search, or all. What they find counts as seen only if the reply reports it."""
    kept = index.research.saved
    looked = [kept.look(each, hits) for each in ([name] if name else [search.name for search in kept.all()])]

    def render(most: int) -> str:
        runs = [replace(news, new=news.new[:most], changed=news.changed[:most]) for news, _ in looked]
        if json:
            return as_json(reports.plain(runs[0] if name else _Runs(runs)))
        return "\n\n".join("\n".join(_news(news)) for news in runs) or "No search is saved."

    reply = fitted(render, [*halving(hits), 0], limit)
    for news, found in looked:
        kept.mark_seen(news.name, found)
    return reply


def _news(news: News) -> Iterator[str]:
    what = (
        f"{news.new_count:,} new and {news.changed_count:,} changed"
        if news.new_count + news.changed_count
        else "nothing new"
    )
    found = f"{counted(news.total, 'document')}, {what} since {minute(news.last_run)}."
    yield f"{inline(news.name)}, {code(line(news.query, 80) or '*')}: {found}{_PARTIAL * news.partial}"
    for label, hits, count in (
        ("New", news.new, news.new_count),
        ("Changed", news.changed, news.changed_count),
    ):
        if hits:
            yield f"\n{label}:"
            for rank, hit in enumerate(hits, 1):
                yield from card(rank, hit, (), "score", Detail(1, 220), MARKDOWN)
            yield from more(count, hits)


def _search(search: SavedSearch) -> str:
    filters = f" with {inline(described(search.request.filters))}" if search.request.filters else ""
    return f"{inline(search.name)}, {code(line(search.request.query) or '*')}{filters}"


def history(found: History, most: int | None) -> Iterator[str]:
    yield f"{counted(found.searches, 'search', 'searches')}, {counted(found.opened, 'document')} opened."
    if not found.recording:
        yield f"This process records nothing. {advice.enable_tool('search_history')}"
    if found.frequent:
        yield "Asked most: " + ", ".join(
            f"{code(line(query, 80) or '*')} ({n})" for query, n in found.frequent
        )
    for entry in (shown := found.entries[:most]):
        if entry.path:
            what = f"opened {code(entry.path)}" + (f" member {code(entry.member)}" if entry.member else "")
        else:
            filters = f" with {inline(entry.filters)}" if entry.filters else ""
            what = f"{code(line(entry.query or '*'))}{filters}: {counted(entry.total or 0, 'document')}"
        yield f"- {minute(entry.time)} {what}"
    yield from more(found.searches + found.opened, shown)


def versions(
    found: Versions, show_text: bool, offset: int, *, json: bool, limit: int | None = MAX_REPLY
) -> str:
    """`offset` counts characters of the text, or else changes."""
    whole: Sequence[object] = found.text if show_text else found.changes

    def render(count: int) -> str:
        onwards = offset + count if offset + count < len(whole) else None
        part = slice(offset, offset + count)
        if show_text:
            shown = replace(found, text=found.text[part], changes=[])
        else:
            changes = [
                replace(each, text=line(each.text, 2000)) if limit else each for each in found.changes[part]
            ]
            shown = replace(found, text="", changes=changes)
        if json:
            return as_json(reports.plain(shown) | {"next_offset": onwards})
        return "\n".join(
            [*_versions(shown), *([f"To go on, ask again with offset={onwards}."] if onwards else [])]
        )

    return fitted(render, halving(len(whole) if limit is None else 12_000 if show_text else 200), limit)


def _versions(found: Versions) -> Iterator[str]:
    yield f"{location(found.document)} has {counted(len(found.versions), 'earlier text')}. {found.bound}"
    if not found.recording:
        yield f"None are being recorded. {advice.enable_tool('document_versions')}"
    for each in found.versions:
        then = f"then {each.added:,} added and {each.removed:,} removed"
        length = counted(each.length, "character")
        yield f"- version {each.number}, {minute(each.modified_date)}: {length}; {then}"
    yield f"- now, {minute(found.document.modified_date)}: {counted(found.document.length, 'character')}"
    if found.text:
        yield f"\nThe text of version {found.version}:\n{fenced(found.text)}"
    elif found.changes:
        signed = (("+ " if change.action == "added" else "- ") + change.text for change in found.changes)
        yield f"\nFrom version {found.version} to the next, by line or sentence:"
        yield fenced("\n".join(signed))


def trends(found: Trends, *, json: bool, limit: int | None = MAX_REPLY) -> str:
    def render(most: int) -> str:
        # Thinned evenly, and from the end, so that the present stays.
        thinned = found.growth[:: -(1 + (len(found.growth) - 1) // most)][::-1]
        shown = Trends(thinned, found.query_times and found.query_times[-most:])
        return as_json(reports.plain(shown)) if json else "\n".join(_trends(shown))

    return fitted(render, halving(60 if limit and not json else 100_000), limit)


def _trends(found: Trends) -> Iterator[str]:
    yield "| when | documents | their files | index |\n|---|---|---|---|"
    for each in found.growth:
        when = "now" if each is found.growth[-1] else minute(each.time)
        yield f"| {when} | {each.documents:,} | {size(each.source_size)} | {size(each.size)} |"
    first, last = found.growth[0], found.growth[-1]
    yield f"\nSince {day(first.time)}: {last.documents - first.documents:+,} documents."
    if found.query_times is None:
        yield "Query times are recorded only while the tool search_history is on."
    elif found.query_times:
        yield "\n| day | searches | without hits | median | slowest |\n|---|---|---|---|---|"
        for it in found.query_times:
            times = f"{it.median_ms:,.1f} ms | {it.slowest_ms:,.1f} ms"
            yield f"| {it.day} | {it.searches:,} | {it.empty:,} | {times} |"
