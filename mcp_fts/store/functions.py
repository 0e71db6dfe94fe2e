"""What reading connections add to FTS5: forms of a word as one query term, and auxiliary functions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import apsw

from mcp_fts import cancel
from mcp_fts.errors import StoreError
from mcp_fts.text.tokens import TOKENIZER, TOKENIZER_ARGUMENTS, token_spans

_FORMS = "\x01"  # no stored text holds this character


def phrase(slots: Iterable[Sequence[str]]) -> str:
    """An FTS5 phrase with one of a slot's words at each position. `bm25()` counts a slot as one term."""
    slots = list(slots)
    lead = _FORMS if any(len(slot) > 1 for slot in slots) else ""
    return '"' + lead + " ".join("|".join(slot) for slot in slots) + '"'


def register(connection: apsw.Connection) -> None:
    """Call this before the connection runs any statement: a table keeps the tokenizer it first found."""
    built_in = connection.fts5_tokenizer(TOKENIZER, list(TOKENIZER_ARGUMENTS))

    def tokenize(utf8: bytes, reason: int, locale: str | None) -> Iterable[Any]:
        if reason & apsw.FTS5_TOKENIZE_QUERY and utf8.startswith(_FORMS.encode()):
            # Several tokens at one position are "colocated": FTS5's documented way to give synonyms.
            return (tuple(slot.split("|")) for slot in utf8[1:].decode().split(" "))
        return built_in(utf8, reason, locale)

    connection.register_fts5_tokenizer(TOKENIZER, lambda _connection, _arguments: tokenize)
    probe = connection.fts5_tokenizer(TOKENIZER, list(TOKENIZER_ARGUMENTS))
    if probe(f"{_FORMS}a|b".encode(), apsw.FTS5_TOKENIZE_QUERY, None, include_offsets=False) != [("a", "b")]:
        raise StoreError("This build of SQLite does not let word forms be searched. Install APSW from PyPI.")
    auxiliary: dict[str, Callable[..., Any]] = {
        "row_count": lambda api: api.row_count,
        "token_count": lambda api: api.column_total_size(0),
        "passage": _passage,
    }
    for name, function in auxiliary.items():
        connection.register_fts5_function(name, function)


def _passage(api: apsw.FTS5ExtensionApi, cut: Callable[..., object], *columns: Any) -> Any:
    """Hands the row's text and its words to the search's own function, which cuts and marks the passage."""
    cancel.check()
    utf8 = api.column_text(0)
    return apsw.pyobject(cut(utf8.decode(), token_spans(utf8), *columns))
