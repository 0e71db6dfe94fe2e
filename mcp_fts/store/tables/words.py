"""Writes to the vocabulary. A word is counted with its documents, and gets its keys a moment later."""

import json
from collections.abc import Iterable, Mapping, Sequence

import apsw

from mcp_fts.store.queries import id_array, load, text_array
from mcp_fts.text.morphology.keys import KeyRow, Word, key_rows

KEYS_AT_ONCE = 20_000

_SQL = load("words")


def count(connection: apsw.Connection, changes: dict[str, int], camel_parts: Mapping[str, str]) -> None:
    """Change how many documents hold each word. New words are added, and those left in none are retired."""
    connection.execute(_SQL["count"], (json.dumps(changes, ensure_ascii=False),))
    connection.execute(_SQL["set_humps"], (json.dumps(camel_parts),))
    if rarer := [word for word, change in changes.items() if change < 0]:
        unused = [word_id for (word_id,) in connection.execute(_SQL["unused"], (text_array(rarer),))]
        _delete_keys(connection, unused)
        connection.execute(_SQL["retire"], (id_array(unused),))


def unkeyed(connection: apsw.Connection, limit: int) -> list[Word]:
    """Words that wait for their keys, as `key_rows` takes them, in the order of their ids."""
    return list(connection.execute(_SQL["unkeyed"], (limit,)))


def store_keys(connection: apsw.Connection, rows: Sequence[KeyRow]) -> None:
    # While its keys were made, a word may have got other humps, or been retired and its id given to another.
    current = set(connection.execute(_SQL["by_id"], (id_array([row[0] for row in rows]),)))
    rows = [row for row in rows if row[:3] in current]
    word_ids = [row[0] for row in rows]
    _delete_keys(connection, word_ids)
    connection.executemany(_SQL["add_keys"], rows)
    for statement in ("mark_keyed", "index_de", "index_en"):
        connection.execute(_SQL[statement], (id_array(word_ids),))
    connection.executemany(_SQL["index_reversed"], [(row[0], row[3][::-1]) for row in rows])


def make_keys(connection: apsw.Connection) -> None:
    """All that wait, in this process."""
    while waiting := unkeyed(connection, KEYS_AT_ONCE):
        store_keys(connection, key_rows(waiting))


def rekey(connection: apsw.Connection) -> None:
    """Have all keys made again. The old ones serve searches until then."""
    connection.execute(_SQL["rekey"])


def _delete_keys(connection: apsw.Connection, word_ids: Iterable[int]) -> None:
    if present := [row[0] for row in connection.execute(_SQL["having_keys"], (id_array(word_ids),))]:
        connection.execute(_SQL["delete_keys"], {"ids": id_array(present)})
