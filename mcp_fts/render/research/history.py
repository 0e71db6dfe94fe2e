"""Saved searches, the history, a file's versions, and trends."""

from collections.abc import Iterator

from mcp_fts.model.research import (
    History,
    HistoryEntry,
    News,
    SavedList,
    SavedRuns,
    SavedSearch,
    SearchDeleted,
    SearchSaved,
    Trends,
    Versions,
)
from mcp_fts.model.research_options import described
from mcp_fts.render import advice
from mcp_fts.render.cards import card, location
from mcp_fts.render.markdown import code, fenced, go_on, inline, line, size
from mcp_fts.render.view import Detail, View
from mcp_fts.text.wording import bullets, counted, day, minute

_PARTIAL = " None has all the words."


def saved(found: SavedList | SearchSaved | SearchDeleted | News | SavedRuns, view: View) -> Iterator[str]:
    match found:
        case SavedList():
            yield "Saved searches:" if found.searches else "No search is saved."
            items = [
                f"{_search(it)}: {counted(it.total, 'document')} on {minute(it.last_run)}"
                for it in found.searches
            ]
            yield from bullets(items, view.detail.most)
        case SearchSaved():
            yield f"Saved {_search(found.search)}."
            yield f"It finds {counted(found.search.total, 'document')} now; a run reports what is new."
        case SearchDeleted():
            yield f"Deleted {_search(found.search)}."
        case News():
            yield from _news(found, view)
        case SavedRuns():
            yield (
                "\n\n".join("\n".join(_news(news, view)) for news in found.searches) or "No search is saved."
            )


def _news(news: News, view: View) -> Iterator[str]:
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
        if shown := hits[: view.detail.most]:
            yield f"\n{label}:"
            for rank, hit in enumerate(shown, 1):
                yield from card(rank, hit, (), "score", Detail(passages=1, width=220), view.style)
            yield from bullets([], total=count - len(shown))


def _search(search: SavedSearch) -> str:
    filters = f" with {inline(described(search.request.filters))}" if search.request.filters else ""
    return f"{inline(search.name)}, {code(line(search.request.query) or '*')}{filters}"


def entries(found: History, view: View) -> Iterator[str]:
    if found.cleared:
        yield "The history is erased."
        return
    yield f"{counted(found.searches, 'search', 'searches')}, {counted(found.opened, 'document')} opened."
    if not found.recording:
        yield f"This process records nothing. {advice.enable_tool('search_history')}"
    if found.frequent:
        yield "Asked most: " + ", ".join(
            f"{code(line(query, 80) or '*')} ({n})" for query, n in found.frequent
        )
    yield from bullets([*map(_entry, found.entries)], view.detail.most, found.searches + found.opened)


def _entry(entry: HistoryEntry) -> str:
    if entry.path:
        what = f"opened {code(entry.path)}" + (f" member {code(entry.member)}" if entry.member else "")
    else:
        filters = f" with {inline(entry.filters)}" if entry.filters else ""
        what = f"{code(line(entry.query or '*'))}{filters}: {counted(entry.total or 0, 'document')}"
    return f"{minute(entry.time)} {what}"


def versions(found: Versions, _: View) -> Iterator[str]:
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
    yield from go_on(found.next_offset)


def trends(found: Trends, _: View) -> Iterator[str]:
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
