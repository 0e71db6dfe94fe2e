"""A document's chunks: their places, and successive ones as one text."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import apsw

from mcp_fts.document import spans as stored_spans
from mcp_fts.model.documents import Role, Span, id_range
from mcp_fts.model.search import Quotation
from mcp_fts.store import queries
from mcp_fts.text.normalise import visible

_SQL = queries.load("excerpt")


class ChunkPlace(NamedTuple):
    id: int
    length: int
    heading: str
    page: int | None
    page_label: str | None
    line: int | None
    attachment: str | None
    ocr: int
    quoted: int
    role: Role | None
    role_detail: str | None
    day: str | None
    chart: int
    overleaf: int | None
    attachment_type: str | None


def chunk_places(connection: apsw.Connection, document: int) -> list[ChunkPlace]:
    return [ChunkPlace(*row) for row in connection.execute(_SQL["outline"], id_range(document))]


class ChunkRun:
    """The stored text of the chunks from one id to another."""

    def __init__(self, connection: apsw.Connection, first: int, last: int) -> None:
        rows: list[Any] = connection.execute(_SQL["run"], (first, last)).fetchall()
        self.chunks = [ChunkPlace(*row[:-3]) for row in rows]
        self._structures = [row[-2:] for row in rows]
        self.text = "".join([row[-3][: row[1]] for row in rows])
        self.starts = [0, *accumulate(chunk.length for chunk in self.chunks)]  # and the last one's end

    @cached_property
    def spans(self) -> list[Span]:
        """The spans of its text, each once. The first and the last may reach beyond it."""
        return stored_spans.joined(
            (stored, self.text_of(number), header, self.chunks[number].heading)
            for number, (header, stored) in enumerate(self._structures)
        )

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def text_of(self, number: int) -> str:
        return self.text[self.starts[number] : self.starts[number + 1]]

    def quotation(
        self, offset: int, text: str, highlights: tuple[tuple[int, int], ...] = (), row: int | None = None
    ) -> Quotation:
        """Return a quotation with the place of an offset in the stored text."""
        chunk = self.chunks[number := self.number_at(offset)]
        line = chunk.line and chunk.line + self.text.count("\n", self.starts[number], offset)
        place = visible(chunk.heading), chunk.page, chunk.page_label, line, chunk.attachment
        return Quotation(
            chunk.id,
            text,
            highlights,
            *place,
            ocr=bool(chunk.ocr),
            quoted=bool(chunk.quoted),
            role=chunk.role,
            role_detail=chunk.role_detail,
            chart=bool(chunk.chart),
            attachment_type=chunk.attachment_type,
            row=row,
        )
