"""The paragraphs in which two documents differ, with the changed words marked."""

import re
from collections.abc import Iterator
from dataclasses import replace

import apsw

from mcp_fts.catalog.chunks import ChunkRun
from mcp_fts.catalog.outline import unnumbered
from mcp_fts.document.lines import layout_of, lines
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.catalog import Difference, Differences
from mcp_fts.model.documents import id_range, innermost
from mcp_fts.model.search import DocumentInfo, Quotation
from mcp_fts.text import sentences
from mcp_fts.text.diff import hunks
from mcp_fts.text.normalise import one_line, visible

MAX_PARAGRAPHS = 50_000  # the comparison takes a bit for each pair of them

_LONGEST_PARAGRAPH = 2500  # characters
_MARKED_WORDS = 20_000  # in one difference; a larger one is all new
_PARAGRAPH_FRAME = 60  # characters that a reply adds
_WORD = re.compile(r"\S+")


def differences(
    connection: apsw.Connection, document: DocumentInfo, other: DocumentInfo, offset: int, room: int
) -> Differences:
    """From `other` to `document`. `offset` counts differences, and `room` characters."""
    old, new = _paragraphs(connection, other), _paragraphs(connection, document)
    # A paragraph that has moved to another heading differs. One whose heading was only reworded does not.
    shared = {*map(_section, old)} & {*map(_section, new)}

    def key(paragraph: Quotation) -> str:
        section = _section(paragraph)
        return f"{section if section in shared else ''}\n{paragraph.text}"

    changed = hunks([*map(key, old)], [*map(key, new)])
    found = [part for removed, added in changed for part in _parts(old[removed], new[added], room // 2)]
    if offset and offset >= len(found):
        raise InvalidRequest(f"`offset` is past the end: there are {len(found)} differences.")
    end = offset
    while end < len(found) and (
        (room := room - _size(found[end].removed + found[end].added)) > 0 or end == offset
    ):
        end += 1
    return Differences(document, other, len(found), end if end < len(found) else None, found[offset:end])


def _paragraphs(connection: apsw.Connection, document: DocumentInfo) -> list[Quotation]:
    if not document.length:
        why = f" It is unread: {document.unread}." if document.unread else ""
        raise InvalidRequest(f"The index has no text of {document.name} to compare.{why}")
    run = ChunkRun(connection, *id_range(document.id))
    layout = layout_of(document.file_type, document.file_extension)
    spans = [
        piece
        for line in lines(run.text, run.spans, layout, by_sentence=False)
        for piece in _pieces(run.text, line.start, line.end)
    ]
    if len(spans) > MAX_PARAGRAPHS:
        raise InvalidRequest(
            f"{document.name} has more than {MAX_PARAGRAPHS:,} paragraphs or rows, too many to compare."
        )
    if layout == "verbatim":  # indentation may carry meaning
        return [
            run.quotation(start, _indentation(run.text, start) + visible(run.text[start:end]))
            for start, end in spans
        ]
    return [run.quotation(start, one_line(run.text[start:end])) for start, end in spans]


def _indentation(text: str, start: int) -> str:
    margin = start
    while margin and text[margin - 1] in " \t":
        margin -= 1
    return text[margin:start]


def _section(paragraph: Quotation) -> str:
    return unnumbered(innermost(paragraph.heading).casefold())


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield a paragraph, or if it would fill a reply, its sentences or at worst equal lengths of it."""
    is_long = end - start > _LONGEST_PARAGRAPH
    for left, right in sentences.split(text, start, end) if is_long else [(start, end)]:
        for cut in range(left, right, _LONGEST_PARAGRAPH):
            yield cut, min(cut + _LONGEST_PARAGRAPH, right)


def _parts(removed: list[Quotation], added: list[Quotation], room: int) -> Iterator[Difference]:
    """One difference; none if only line breaks differ; or one a paragraph, if a reply cannot hold all."""
    old, new = ([word for it in side for word in it.text.split()] for side in (removed, added))
    is_moved = {*map(_section, removed)} != {*map(_section, added)}
    if old == new and not is_moved and not any(it.text[0].isspace() for it in removed + added):
        return
    if old and new and len(old) + len(new) <= _MARKED_WORDS:
        changed = list(hunks(old, new))
        removed = _marked(removed, {n for run, _ in changed for n in range(run.start, run.stop)})
        added = _marked(added, {n for _, run in changed for n in range(run.start, run.stop)})
    if _size(removed + added) <= room:
        yield Difference(removed, added)
    else:
        yield from (Difference([paragraph], []) for paragraph in removed)
        yield from (Difference([], [paragraph]) for paragraph in added)


def _marked(paragraphs: list[Quotation], changed: set[int]) -> list[Quotation]:
    """`changed` are the numbers of words, counted through all the paragraphs."""
    marked, number = [], 0
    for paragraph in paragraphs:
        spans: list[tuple[int, int]] = []
        for word in _WORD.finditer(paragraph.text):
            if number in changed:
                spans.append(
                    (spans.pop()[0] if spans and number - 1 in changed else word.start(), word.end())
                )
            number += 1
        marked.append(replace(paragraph, highlights=tuple(spans)))
    return marked


def _size(paragraphs: list[Quotation]) -> int:
    return sum(
        len(it.text) + 4 * len(it.highlights) + len(it.heading) + _PARAGRAPH_FRAME for it in paragraphs
    )
