"""Checking an index: SQLite's pages, each FTS5 table against its content, the words against the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

import apsw

from mcp_fts.errors import Damaged
from mcp_fts.store import queries
from mcp_fts.store.database import Database
from mcp_fts.store.file import segments, snapshot
from mcp_fts.store.file.connection import explained
from mcp_fts.store.tables import vectors
from mcp_fts.text.morphology.keys import spellings
from mcp_fts.text.tokens import tokens

_SQL = queries.load("maintenance")
_EXAMPLES = 5
_ORDINARY_WORD = re.compile("[a-zäöü]{1,40}")  # it has a stem in at least one language


def check(database: Database) -> list[str]:
    """What is wrong with the index; nothing, if it is whole."""
    try:
        # FTS5's check counts as a write. On a temporary copy it holds up nobody, and works for backups.
        with explained(database.path), closing(apsw.Connection("")) as copy:
            with database.read() as connection:
                snapshot.copy_pages(connection, copy)
            if faults := snapshot.page_faults(copy):
                return [f"SQLite: {fault}" for fault in faults]
            return [*_tables(copy), *_strays(copy), *_words(copy), *_keys(copy), *vectors.faults(copy)]
    except Damaged as error:
        return [str(error)]


def _tables(connection: apsw.Connection) -> Iterator[str]:
    for table in segments.tables(connection):
        try:
            connection.execute(segments.statement("against_content", table))
        except apsw.CorruptError:
            yield f"The full-text table `{table}` does not match its content."


def _strays(connection: apsw.Connection) -> Iterator[str]:
    return (f"{fault}: {count}." for fault, count in connection.execute(_SQL["strays"]) if count)


def _words(connection: apsw.Connection) -> Iterator[str]:
    expected: Counter[str] = Counter()
    for document_id, *columns in connection.execute(_SQL["metadata"]):
        words = set(tokens(" ".join(filter(None, columns))))
        for text, heading in connection.execute(_SQL["texts"], (document_id,)):
            words.update(tokens(f"{text} {heading}"))
        expected.update(words)
    absent, miscounted = [], []
    for word, documents in connection.execute(_SQL["words"]):
        if word not in expected:
            absent.append(word)
        elif expected.pop(word) != documents:
            miscounted.append(word)
    yield from _fault("Words of the text that `words` lacks", sorted(expected))
    yield from _fault("Words in `words` that no document holds", absent)
    yield from _fault("Words with a wrong count of documents", miscounted)


def _keys(connection: apsw.Connection) -> Iterator[str]:
    wrong = []
    for word, spelling, has_stem in connection.execute(_SQL["keys"]):
        if (
            spelling is None
            or not set(spellings(word)) <= set(spelling.split())
            or (_ORDINARY_WORD.fullmatch(word) and not has_stem)
        ):
            wrong.append(word)
    return _fault("Words with missing or wrong keys", wrong)


def _fault(what: str, words: Sequence[str]) -> Iterator[str]:
    if words:
        yield f"{what}: {len(words)} ({', '.join(word[:40] for word in words[:_EXAMPLES])})."
