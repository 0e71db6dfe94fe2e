"""Matching lines, document by document, each at its place and under its table's header."""

import os
from collections.abc import Iterator

from mcp_fts.model.lines import DocumentLines, FoundLines, Sum, Sums
from mcp_fts.render import cards
from mcp_fts.render.markdown import inline, prose
from mcp_fts.render.passages import chart_advice, marked, ocr_advice, places
from mcp_fts.render.roots import below_root
from mcp_fts.render.view import Style, View
from mcp_fts.text import dates
from mcp_fts.text.wording import bullets, counted, figure, some


def found(reply: FoundLines, view: View) -> Iterator[str]:
    names = [name for each in reply.documents for name in (each.document.path, *each.copies)]
    preface, style = below_root([*names, *(each.path for each in reply.without)], view.style)
    end = reply.next_offset or reply.total_lines
    total = f"{counted(reply.total_lines, 'line')} in {counted(reply.total_documents, 'document')}"
    total += f", showing {reply.offset + 1:,}-{end:,}" if reply.offset or reply.next_offset else ""
    yield f"{total if reply.total_lines else 'No line matches'}.{preface}"
    yield from _sums(reply.sums, style) if reply.sums and reply.total_lines else ()
    yield from (f"Note: {prose(note, 1500)}" for note in reply.notes)
    if any(line.quotation.ocr for each in reply.documents for line in each.lines):
        yield f"Note: {ocr_advice(view)}"
    yield from chart_advice((line.quotation for each in reply.documents for line in each.lines), view)
    for each in reply.documents:
        yield from _document(each, style)
    if reply.without:
        yield f"\nWithout such a line: {counted(reply.without_count, 'document')}."
        named = [
            cards.location(each, style.path)
            + (f" · unread: {inline(each.unread, 100)}" if each.unread else "")
            for each in reply.without[: view.detail.most]
        ]
        yield from bullets(named, total=reply.without_count)
    if reply.next_offset and reply.sums:
        yield f"\nThe sums include {reply.total_lines - end:,} more. To list them, ask again without `sum`."
    elif reply.next_offset:
        yield f"\n{reply.total_lines - end:,} more. To go on, ask again with offset={reply.next_offset}."


def _sums(sums: Sums, style: Style) -> Iterator[str]:
    if not sums.by_group:
        yield "Nothing could be added."
        return
    yield f"Added: {inline(some(sums.columns, 5), 400)}."
    for each in sums.by_group:
        is_path = each.group and os.path.isabs(each.group)
        name = style.path(each.group) if each.group and is_path else inline(each.group or "(empty)", 100)
        yield f"- {'' if each.group is None else f'{name}: '}{_sum(each)}"
    yield from (f"In all: {_sum(each)}" for each in sums.in_all)


def _sum(each: Sum) -> str:
    total = f"{counted(each.count, 'line')}, sum {figure(each.sum, each.currency)}"
    return (
        f"{total} (plus {figure(each.plus)}, minus {figure(each.minus)})"
        if each.plus and each.minus
        else total
    )


def _document(each: DocumentLines, style: Style) -> Iterator[str]:
    document = each.document
    count = counted(each.count, "line")
    count = count if each.count == len(each.lines) else f"{len(each.lines):,} of {count}"
    title = [inline(document.title, 80)] * cards.has_title(document)
    facts = [cards.location(document, style.path), *title, *cards.about(document), count]
    yield f"\n{style.title('')}{' · '.join(facts)}"
    if each.copies:
        yield f"Identical, and not counted again: {some([*map(style.path, each.copies)], 3)}"
    yield from cards.cautions(document)
    table: tuple[str | None, str | None] = None, None
    for line, where in zip(each.lines, places(document, [it.quotation for it in each.lines]), strict=True):
        above = [line.caption] if line.caption != table[0] else []
        above += [line.header] if line.header != table[1] else []
        if any(above):
            yield style.place("top of the table" if above[0] != line.header else "top row of the table")
            yield from (_quoted(style.text(text), style) for text in above if text)
        elif table[1] and not line.header and not where.startswith("chunk"):
            where = ", ".join(filter(None, [where, "outside that table"]))
        table = line.caption, line.header or (line.quotation.text if line.is_header else None)
        if where or line.before:
            yield style.place("around " * bool(line.before) + where if where else "further on")
        yield from (_quoted(style.text(text), style) for text in line.before)
        day = line.values.day
        is_printed = not day or any(
            str(it) == day for found in dates.find(line.quotation.text) for it in found.days
        )
        own_day = "" if is_printed or str(day) in line.quotation.heading else f" ({day})"
        yield _quoted(marked(line.quotation, style.text, style.match) + own_day, style)
        yield from (_quoted(style.text(text), style) for text in line.after)


def _quoted(text: str, style: Style) -> str:
    return style.quote + style.prose(text)
