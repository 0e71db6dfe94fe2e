"""Finds signs and emoji, which the index does not hold, by reading the stored text."""

from collections.abc import Iterator

import apsw
from pyroaring import BitMap

from mcp_fts.errors import InvalidRequest
from mcp_fts.query.limits import MAX_SCANNED
from mcp_fts.search.expand.terms import Term
from mcp_fts.store import doc_values
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.normalise import BREAK, normalise

_SQL = load("search")


def fits(connection: apsw.Connection, documents: BitMap, terms: int) -> bool:
    """Whether these documents may be read once for each of so many terms."""
    [lengths] = doc_values.numbers(connection, ["length"], documents)
    return int(lengths.sum()) * terms <= MAX_SCANNED


def check(connection: apsw.Connection, documents: BitMap, terms: int) -> None:
    """Raise InvalidRequest unless the scan fits."""
    if not fits(connection, documents, terms):
        raise InvalidRequest(
            f"Signs are not indexed, and finding them would mean reading more than {MAX_SCANNED:,} "
            "characters. Add a word, or a filter such as `file_type` or `file_path`."
        )


def chunks(connection: apsw.Connection, term: Term, documents: BitMap) -> Iterator[int]:
    """Yield the chunks of these documents that have a term without a word."""
    assert term.signs
    assert term.shape
    check(connection, documents, 1)
    piece = max(normalise(term.signs).split(BREAK), key=len)
    for chunk, text, length in connection.execute(_SQL["scan"], (id_array(documents), piece)):
        if (found := term.shape.search(text)) and found.start() < length:
            yield chunk
