"""Where an excerpt's matches and spans stand, for a program that shows its text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import apsw

from mcp_fts.catalog.chunks import ChunkRun
from mcp_fts.catalog.fields import custom_fields
from mcp_fts.config import Settings
from mcp_fts.model.catalog import Excerpt, ExcerptSpan, ExcerptTable
from mcp_fts.model.documents import Columns
from mcp_fts.model.search import SearchRequest
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.plan import Expander, expand
from mcp_fts.search.highlight.marks import Marked, in_characters
from mcp_fts.search.match.positions import Locator
from mcp_fts.search.request import parse_request
from mcp_fts.text.normalise import MARKS, visible
from mcp_fts.text.tokens import token_spans, tokens


def marked(connection: apsw.Connection, excerpt: Excerpt, query: str, settings: Settings) -> Excerpt:
    if not (excerpt.document and excerpt.pieces):
        return excerpt
    run = ChunkRun(connection, excerpt.pieces[0].chunk_id, excerpt.pieces[-1].chunk_id)
    parsed, _ = parse_request(SearchRequest(query), custom_fields(connection, settings))
    plan = expand(Expander(connection, Lexicon(connection), False), parsed, "auto")
    locator = Locator(term for term in plan.ranking if term.field in (None, "content"))
    found = locator.find(tokens(run.text), run.text, excerpt.document.language)
    whole = Marked(run.text, in_characters(found, run.text, token_spans(run.text.encode())))
    whole.add(0, len(run.text))

    skipped, length = whole.text.find(excerpt.text), len(excerpt.text)  # it may start inside a chunk
    moved = ((start - skipped, end - skipped) for start, end in whole.highlights)
    highlights = tuple((start, end) for start, end in moved if start >= 0 and end <= length)
    spans = tuple(_spans(run, skipped, length))
    return replace(excerpt, highlights=highlights, tables=tuple(_tables(spans)), spans=spans)


def _spans(run: ChunkRun, skipped: int, length: int) -> Iterator[ExcerptSpan]:
    """Yield the spans in the offsets of the visible text, cut to the excerpt."""
    marks = [mark.start() for mark in re.finditer(f"[{''.join(MARKS)}]", run.text)]

    def shown(offset: int) -> int:
        return offset - bisect_left(marks, offset) - skipped

    for span in run.spans:
        start, end = max(shown(span.start), 0), min(shown(span.end), length)
        if start < end and span.kind != "datum":  # which only steers chunks and snippets
            bars = (shown(span.start + bar) for bar in span.bars if span.kind != "message")
            columns = tuple(map(visible, span.table.names)) if span.table else ()
            inside = tuple(it for it in bars if start <= it < end)
            yield ExcerptSpan(start, end, span.kind, inside, columns, span.row)


def _tables(spans: tuple[ExcerptSpan, ...]) -> Iterator[ExcerptTable]:
    for columns, alike in groupby(spans, lambda span: span.columns):
        if columns:
            rows = list(alike)
            yield ExcerptTable(rows[0].start, rows[-1].end, Columns(columns).header)
