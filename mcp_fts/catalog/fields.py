"""The fields beside the built-in ones: the user's facets, and the properties that documents state."""

from collections.abc import Iterable

import apsw

from mcp_fts.config import Settings
from mcp_fts.model.filter_fields import AMOUNT, FIELDS, PROPERTY, TAG
from mcp_fts.store import queries

_SQL = queries.load("facets")


def custom_fields(connection: apsw.Connection, settings: Settings) -> tuple[str, ...]:
    """Return every name that they go by. A property needs its prefix only if its name is taken."""
    stored = [field for (field,) in connection.execute(_SQL["fields"]) if field.startswith(PROPERTY)]
    short = (name for field in stored if (name := field.removeprefix(PROPERTY)) not in (*FIELDS, AMOUNT))
    return tuple(dict.fromkeys((*settings.facet_names, TAG, *short, *stored)))


def stored_field(connection: apsw.Connection, name: str) -> str:
    """Return the field of `custom_facets` that one of those names stands for."""
    is_stored = connection.execute(_SQL["has_field"], (name,)).get
    return name if is_stored else PROPERTY + name


def values(connection: apsw.Connection, document: int, names: Iterable[str]) -> dict[str, list[str]]:
    """Return a document's values in those of these fields in which it has any."""
    found = {
        name: [
            value
            for (value,) in connection.execute(_SQL["values"], (document, stored_field(connection, name)))
        ]
        for name in names
    }
    return {name: own for name, own in found.items() if own}
