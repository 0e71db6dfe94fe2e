"""A document's chunks: their places, and successive ones as one text."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

import apsw

from mcp_fts.model.documents import id_range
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


def chunk_places(connection: apsw.Connection, document: int) -> list[ChunkPlace]:
    return [ChunkPlace(*row) for row in connection.execute(_SQL["outline"], id_range(document))]


class ChunkRun:
    """The stored text of the chunks from one id to another."""

    def __init__(self, connection: apsw.Connection, first: int, last: int) -> None:
        rows: list[Any] = connection.execute(_SQL["run"], (first, last)).fetchall()
        self.chunks = [ChunkPlace(*row[:-2]) for row in rows]
        self.headers: list[str | None] = [row[-1] for row in rows]  # of the table that each starts in
        self.text = "".join([row[-2][: row[1]] for row in rows])
        self.starts = [0, *accumulate(chunk.length for chunk in self.chunks)]  # and the last one's end

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def text_of(self, number: int) -> str:
        return self.text[self.starts[number] : self.starts[number + 1]]

    def quotation(self, offset: int, text: str, highlights: tuple[tuple[int, int], ...] = ()) -> Quotation:
        """With the place of an offset in the stored text."""
        chunk = self.chunks[number := self.number_at(offset)]
        line = chunk.line and chunk.line + self.text.count("\n", self.starts[number], offset)
        place = visible(chunk.heading), chunk.page, chunk.page_label, line, chunk.attachment
        return Quotation(chunk.id, text, highlights, *place, ocr=bool(chunk.ocr), quoted=bool(chunk.quoted))
