"""The chunks' vectors, as bytes. None of this needs the `semantic` extra, so any writer keeps them right."""

import hashlib
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import apsw

from mcp_fts.model.documents import CHUNK_BITS, HEADING_SEPARATOR
from mcp_fts.store import queries
from mcp_fts.text.normalise import visible

_SQL = queries.load("vectors")
_ALL = -1


class StoredModel(NamedTuple):
    """The row of `embedding_model`; the schema explains the columns."""

    name: str
    source: str
    landmarks: bytes
    spread: float


def model(connection: apsw.Connection) -> StoredModel | None:
    row = connection.execute(_SQL["model"]).get
    return StoredModel(*row) if row else None


def set_model(connection: apsw.Connection, new: StoredModel, *, same: bool) -> None:
    """Unless it is the `same` model as before, every vector goes."""
    if not same:
        connection.execute(_SQL["clear"])
    connection.execute(_SQL["set_model"], new)


def stamp(connection: apsw.Connection) -> int | None:
    """Changes with the vectors. None if there are none."""
    found: int | None = connection.execute(_SQL["stamp"]).get
    return found


def coverage(connection: apsw.Connection) -> tuple[int, int]:
    """How many chunks have a vector, and how many there are."""
    embedded, chunks = connection.execute(_SQL["coverage"]).get
    return embedded, chunks


def every(connection: apsw.Connection) -> Iterable[tuple[int, bytes]]:
    """Each chunk's id and vector, in order."""
    return connection.execute(_SQL["all"])


def incomplete(connection: apsw.Connection) -> list[int]:
    """The documents with a chunk that has no vector, the newest last."""
    return [document for (document,) in connection.execute(_SQL["incomplete"])]


def missing(connection: apsw.Connection, first: int, limit: int = _ALL) -> list[tuple[int, str]]:
    """Chunks without a vector, from `first` to the end of its document, each with the text to embed."""
    rows = connection.execute(_SQL["missing"], (first, limit))
    return [(chunk, _embedded(heading, text)) for chunk, heading, text in rows]


def known(connection: apsw.Connection, text: str) -> bytes | None:
    """The vector of any chunk with this text."""
    found: bytes | None = connection.execute(_SQL["known"], (_digest(text),)).get
    return found


def add(connection: apsw.Connection, rows: Iterable[tuple[int, str, bytes]]) -> None:
    """Each row is a chunk's id, its text as `missing` gave it, and its vector."""
    connection.executemany(_SQL["add"], [(chunk, _digest(text), vector) for chunk, text, vector in rows])


def carry_over(connection: apsw.Connection, unfinished: Container[str] = ()) -> None:
    """Give the unchanged chunks of changed files their old vectors, and drop the vectors that are left."""
    for file, path in connection.execute(_SQL["with_spares"]).fetchall():
        if path in unfinished:
            continue
        for (document,) in list(connection.execute(_SQL["documents"], (file,))):
            chunks = missing(connection, document << CHUNK_BITS)
            connection.executemany(_SQL["take_spare"], [(c, file, _digest(text)) for c, text in chunks])
        connection.execute(_SQL["drop_spares"], (file,))


def faults(connection: apsw.Connection) -> Iterator[str]:
    counts = list(connection.execute(_SQL["strays"]))
    texts = connection.execute(_SQL["texts"])
    counts.append(
        ("Vectors of other text", sum(digest != _digest(_embedded(*row)) for digest, *row in texts))
    )
    return (f"{fault}: {count}." for fault, count in counts if count)


def _embedded(heading: str, text: str) -> str:
    """The chunk after the headings that it lacks. Not its file's name, so that a move costs nothing."""
    context = [part for part in heading.split(HEADING_SEPARATOR) if part not in text]
    return visible("\n".join([*context, text])).strip()


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
