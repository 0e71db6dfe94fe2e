"""Similar documents, duplicates, and what several queries find."""

from collections.abc import Iterator

from mcp_fts.model.research import Comparison, Duplicate, DuplicateGroup, Duplicates, Placed, Similar
from mcp_fts.render.cards import dated, dated_as, location, named
from mcp_fts.render.markdown import code, inline, line, size
from mcp_fts.render.view import View
from mcp_fts.text.wording import bullets, counted, some

_COPIES = 3
_GROUPS = {
    "near": "identical or near-identical documents",
    "identical": "identical files",
    "title": "equal titles",
}
_RELATIONS = {
    "duplicates": "{count:,} documents, {wasted} wasted",
    "versions": "{count:,} versions, newest first. Their text differs; get_document's compare_to shows how",
    "titles": "{count:,} different documents, newest first",
}


def similar(found: Similar, view: View) -> Iterator[str]:
    yield f"{'Like' if found.documents else 'No document is like'} {location(found.document)}."
    if found.terms:
        yield f"Its top terms: {inline(', '.join(found.terms), 500)}"
    for rank, each in enumerate(shown := found.documents[: view.detail.most], 1):
        yield f"\n{rank}. {named(each.document)} · {dated(each.document)}"
        if each.identical:
            yield "An identical file."
        else:
            shared = f"Shares {each.overlap:.0%}: {inline(', '.join(each.shared_terms), 300)}."
            meaning = "" if each.cosine is None else f" Similarity in meaning: {each.cosine:.2f}."
            yield (shared if each.shared_terms else "Shares none of its top terms.") + meaning
        if each.copies:
            yield f"Copies: {some([code(path) for path in each.copies], _COPIES)}"
    yield from bullets([], total=len(found.documents) - len(shown))


def duplicates(found: Duplicates, view: View) -> Iterator[str]:
    kind = _GROUPS[found.kind] + (f" (from {found.threshold:.0%} of the text)" if found.threshold else "")
    groups = found.groups[: view.detail.most]
    summary = f"{counted(found.total, 'group') if found.total else 'No group'} of {kind}"
    freed = f" One copy of each duplicate would free {size(found.wasted)}." * bool(found.wasted)
    yield f"{summary} among {counted(found.compared, 'document')}.{freed} Nothing has been deleted."
    if found.series:
        alike = counted(found.series, "similar document")
        yield f"Not duplicates, as they differ in dates, numbers or amounts: {alike}."
    for number, group in enumerate(groups, 1):
        first, *others = group.documents
        about = _RELATIONS[group.relation].format(count=group.count, wasted=size(group.wasted))
        yield f"\n{number}. {inline(group.title, 80)}: {about}"
        yield f"- {_file(first)}" + (f" · keep this one: {group.reason}" if group.reason else "")
        for each in (shown := others[: view.detail.most and min(view.detail.most, 20)]):
            yield f"- {_file(each)} · {_likeness(each, group)}"
        yield from bullets([], total=len(others) - len(shown))
    if rest := found.total - len(groups):
        yield f"\nNot shown: {counted(rest, 'smaller group')}. Raise `limit`, or narrow with filters."


def comparison(found: Comparison, view: View) -> Iterator[str]:
    for number, side in enumerate(found.queries, 1):
        partial = ", none with all the words" if side.partial else ""
        options = f" ({inline(side.options, 300)})" if side.options else ""
        total = counted(side.total, "document")
        yield f"Query {number}, {code(line(side.query) or '*')}{options}: {total}{partial}."
    yield f"Found by {'all' if found.queries[2:] else 'both'}: {found.common:,}."
    for number, side in enumerate(found.queries, 1):
        yield f"\nOnly query {number}: {side.only_count:,}"
        shown = side.only[: view.detail.most]
        yield from bullets(
            [f"{named(each.document)} · rank {each.ranks[number - 1]}" for each in shown],
            total=side.only_count,
        )
    if found.changes:
        yield "\nChanges of rank among the first hits, query by query:"
        yield from (
            f"- {named(each.document)} · {_ranks(each)}" for each in found.changes[: view.detail.most]
        )
    elif found.common:
        yield "\nThe first hits that they share keep their ranks."


def _file(each: Duplicate) -> str:
    member = f" member {code(each.member)}" if each.member else ""
    return f"{code(each.path)}{member} · {size(each.file_size)} · {dated_as(each.date, each.date_source)}"


def _likeness(each: Duplicate, group: DuplicateGroup) -> str:
    if group.keep:
        return "identical" if each.identical else "the same text, in a different file"
    return (
        "other content"
        if each.similarity is None
        else f"{min(int(100 * each.similarity), 99)}% the same text"
    )


def _ranks(placed: Placed) -> str:
    return " → ".join("not found" if rank is None else str(rank) for rank in placed.ranks)
