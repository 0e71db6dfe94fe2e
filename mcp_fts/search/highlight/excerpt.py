"""Where an excerpt's matches and tables stand, for a program that shows its text."""

from collections.abc import Iterator
from dataclasses import replace

import apsw

from mcp_fts.catalog.chunks import ChunkRun
from mcp_fts.config import Settings
from mcp_fts.model.catalog import Excerpt, ExcerptTable
from mcp_fts.model.search import SearchRequest
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.plan import Expander, expand
from mcp_fts.search.highlight.marks import Marked, in_characters
from mcp_fts.search.match.positions import Locator
from mcp_fts.search.request import parse_request
from mcp_fts.text import tables
from mcp_fts.text.normalise import visible
from mcp_fts.text.tokens import token_spans, tokens


def marked(connection: apsw.Connection, excerpt: Excerpt, query: str, settings: Settings) -> Excerpt:
    if not (excerpt.document and excerpt.pieces):
        return excerpt
    run = ChunkRun(connection, excerpt.pieces[0].chunk_id, excerpt.pieces[-1].chunk_id)
    parsed, _ = parse_request(SearchRequest(query), settings.facet_names)
    plan = expand(Expander(connection, Lexicon(connection), False), parsed, "auto")
    locator = Locator(term for term in plan.ranking if term.field in (None, "content"))
    found = locator.find(tokens(run.text), run.text, excerpt.document.language)
    whole = Marked(run.text, in_characters(found, run.text, token_spans(run.text.encode())))
    whole.add(0, len(run.text))

    skipped, length = whole.text.find(excerpt.text), len(excerpt.text)  # it may start inside a chunk
    moved = ((start - skipped, end - skipped) for start, end in whole.highlights)
    highlights = tuple((start, end) for start, end in moved if start >= 0 and end <= length)
    return replace(excerpt, highlights=highlights, tables=tuple(_tables(excerpt, run)))


def _tables(excerpt: Excerpt, run: ChunkRun) -> Iterator[ExcerptTable]:
    """Chunk by chunk, as their headers were found when they were indexed."""
    at, headers = 0, {chunk.id: header for chunk, header in zip(run.chunks, run.headers, strict=True)}
    for piece in excerpt.pieces:
        carried = headers.get(piece.chunk_id)
        for start, end, header in tables.tables(piece.text, carried and visible(carried)):
            if (above := piece.text[:start].rstrip()).endswith(header):
                start = len(above) - len(header)
            yield ExcerptTable(at + start, at + end, header)
        at += len(piece.text)
