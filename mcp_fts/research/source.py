"""Finds a quote in a document, and gives the text to show for it."""

import sys
from dataclasses import replace
from itertools import groupby

import apsw

from mcp_fts.catalog.chunks import ChunkRun, chunk_places
from mcp_fts.catalog.excerpt import excerpt
from mcp_fts.catalog.threads import OwnWords
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.catalog import Excerpt
from mcp_fts.model.documents import id_range
from mcp_fts.model.search import DocumentInfo, Quotation
from mcp_fts.model.source import ShownSource, Source
from mcp_fts.research.page_image import has_picture
from mcp_fts.search.highlight.excerpt import marked
from mcp_fts.text import verbatim
from mcp_fts.text.normalise import visible

_LONGEST_QUOTE = 2000  # characters
_AROUND = 4000  # characters that are shown on either side of a quote, within its page


class Lookup:
    """A quote, which may be empty, looked up in a document: on the given page first."""

    def __init__(
        self, connection: apsw.Connection, document: DocumentInfo, page: int | None, quote: str
    ) -> None:
        if len(quote) > _LONGEST_QUOTE:
            raise InvalidRequest(
                f"`quote` takes at most {_LONGEST_QUOTE:,} characters. Give its decisive part."
            )
        self._connection, self._document = connection, document
        self._run = run = ChunkRun(connection, *id_range(document.id))
        self._pages = [  # the numbers of each page's chunks
            list(numbers)
            for _, numbers in groupby(
                range(len(run.chunks)), lambda at: (run.chunks[at].page, run.chunks[at].attachment)
            )
        ]
        has_pages = has_picture(document) or any(chunk.page for chunk in run.chunks)
        self._asked = page if has_pages else None
        self._named = [numbers for numbers in self._pages if page and run.chunks[numbers[0]].page == page]
        self._finding = None
        if quote.strip():
            breaks = [run.starts[numbers[0]] for numbers in self._pages[1:]]
            named = list(map(self._extent, self._named))
            self._finding = verbatim.find(quote, run.text, breaks, named, _labels(run))
        self._parts = self._finding.parts if self._finding else []
        self._quoted = [numbers for numbers in self._pages if self._within(*self._extent(numbers))]

    def source(self) -> Source:
        finding, run = self._finding, self._run
        shown = self._quoted or self._named[:1]
        pages = [page for numbers in shown if (page := run.chunks[numbers[0]].page)]
        left_out = [visible(run.text[start:end]) for start, end in finding.left_out] if finding else []
        verdict = finding.verdict if finding else None
        printed = {run.chunks[numbers[0]].page_label: run.chunks[numbers[0]].page for numbers in self._quoted}
        asked = self._asked if self._asked in pages else printed.get(str(self._asked), self._asked)
        has_label = bool(finding and finding.has_label)
        return Source(self._document, verdict, asked, pages, self._found(), left_out, has_label)

    def shown(self, turn: int, settings: Settings) -> ShownSource:
        """Return the marked text of the quote's first page or, with `turn`, a later one."""
        source = self.source()
        choices = self._quoted or (self._named if self._asked else self._pages)[:1]
        if not choices:
            return ShownSource(source, 1, self._asked, None, None, None, True)
        if turn >= len(choices):
            raise InvalidRequest(f"`turn` must be less than {len(choices)}.")
        numbers = choices[turn]
        low, high = self._extent(numbers)
        parts = self._within(low, high) or [(low, low)]
        first = self._run.number_at(max(parts[0][0] - _AROUND, low))
        last = self._run.number_at(min(parts[-1][1] + _AROUND, high - 1))
        text = self._marked(first, last, settings)
        is_whole = (first, last) == (numbers[0], numbers[-1])
        return ShownSource(source, len(choices), self._run.chunks[first].page, None, None, text, is_whole)

    def _found(self) -> Quotation | None:
        if not (self._finding and self._parts):
            return None
        start, end = self._finding.wording or (self._parts[0][0], self._parts[-1][1])
        found = self._run.quotation(self._parts[0][0], visible(self._run.text[start:end]))
        return OwnWords(self._connection, self._document).checked(found) if found.quoted else found

    def _marked(self, first: int, last: int, settings: Settings) -> Excerpt:
        run = self._run
        ids = range(run.chunks[first].id, run.chunks[last].id + 1)
        found = excerpt(self._connection, chunk_id=ids[0], context=last - first, limit=sys.maxsize)
        found = replace(found, pieces=tuple(piece for piece in found.pieces if piece.chunk_id in ids))
        low = run.starts[first]
        highlights = tuple(
            (len(visible(run.text[low:start])), len(visible(run.text[low:end])))
            for start, end in self._within(low, run.starts[last + 1])
        )
        return replace(marked(self._connection, found, "", settings), highlights=highlights)

    def _extent(self, numbers: list[int]) -> verbatim.Extent:
        return self._run.starts[numbers[0]], self._run.starts[numbers[-1] + 1]

    def _within(self, low: int, high: int) -> list[verbatim.Extent]:
        """Return the quote's parts, cut to this extent of the text."""
        return [(max(start, low), min(end, high)) for start, end in self._parts if start < high and low < end]


def _labels(run: ChunkRun) -> dict[str, list[verbatim.Extent]]:
    """Return what replies set above a table's rows, each with the extents of those tables."""
    labels: dict[str, list[verbatim.Extent]] = {}
    for table, spans in groupby(run.spans, lambda span: span.table):
        if table:
            rows = list(spans)
            for label in {table.caption, table.header, f"{table.caption} {table.header}"}:
                labels.setdefault(label, []).append((rows[0].start, rows[-1].end))
    return labels


def printed_on(connection: apsw.Connection, document: DocumentInfo, page: int) -> Excerpt:
    """Return the text of a file's own page, without that of its attachments. It is empty if there is none."""
    own = [it.id for it in chunk_places(connection, document.id) if it.page == page and not it.attachment]
    if not own:
        return Excerpt(document.path, document)
    found = excerpt(connection, chunk_id=own[0], pages=str(page), limit=sys.maxsize)
    return replace(found, pieces=tuple(piece for piece in found.pieces if piece.chunk_id in own))
