"""The documents that pass a condition. One on a text field is a clause, and is matched as a query is."""

import json
import os
import posixpath
import sys
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

import apsw

from mcp_fts.catalog.collections import Edition
from mcp_fts.files import real_path
from mcp_fts.model.filter_fields import DATE_FIELDS, FACET_FIELDS
from mcp_fts.query.filters import Condition, order
from mcp_fts.query.values import fold
from mcp_fts.search.match import facets
from mcp_fts.store import queries
from mcp_fts.text.wording import day, some

_SQL = queries.load("filters")
_VALUES_NAMED = 10  # in a note
_PATHS_IGNORE_CASE = sys.platform in ("win32", "darwin")


def filtered(connection: apsw.Connection, condition: Condition, among: set[int] | None) -> set[int]:
    """The documents of `among` (None is all) that meet the condition."""
    scope = _Scope(connection, condition.field, among)
    if condition.spans:
        found = set().union(*(scope.ids("between", least=low, most=high) for low, high in condition.spans))
    elif condition.field == "file_path":
        parts = sorted({part for path in condition.values for part in _path_parts(path)})
        found = scope.ids("below", parts=json.dumps(parts), any_case=_PATHS_IGNORE_CASE)
    else:
        built_in = not condition.custom
        stored = (value for (value,) in scope.rows("values" if built_in else "custom_values"))
        wanted = json.dumps(_wanted(condition, stored))
        found = scope.ids("with_value" if built_in else "with_custom_value", values=wanted)
        if condition.field == "collection":  # `django-6.0` names one version, as it does everywhere
            for edition in map(Edition._make, scope.rows("editions")):
                if any(map(edition.is_named, condition.values)):
                    found |= scope.ids("of_edition", **edition._asdict())
    if condition.negated:  # documents with no value pass too
        return (scope.ids("all") if among is None else among) - found
    return found


def existing_values(connection: apsw.Connection, condition: Condition, among: set[int] | None) -> str:
    """A sentence on what these documents have in the field; empty for a field that cannot be listed."""
    scope = _Scope(connection, field := condition.field, among)
    if condition.spans:
        [(least, most)] = scope.rows("extent")
        if least is None:
            return f"They have no {field}."
        ends = f"{day(least)} to {day(most)}" if field in DATE_FIELDS else f"{least} to {most}"
        return f"Their {field} is from {ends}{' bytes' * (field == 'file_size')}."
    if field == "file_path":
        folders = [path for (path,) in scope.rows("folders", limit=_VALUES_NAMED)]
        return f"They are below {', '.join(folders)}." if folders else ""
    if not condition.custom and field not in FACET_FIELDS:
        return ""
    counts = facets.values(
        connection, field, scope.ids("all") if among is None else among, custom=condition.custom
    )
    named = some([f"{facet.value} ({facet.count})" for facet in counts], _VALUES_NAMED)
    return f"Their {field} is {named}." if named else f"They have no {field}."


class _Scope:
    """Runs the statements of `filters.sql` for one field and one set of documents."""

    def __init__(self, connection: apsw.Connection, field: str, among: set[int] | None) -> None:
        self._connection = connection
        self._field = field
        self._among = _SQL["among_all" if among is None else "among_some"]
        self._ids = queries.id_array(among or ())

    def rows(self, statement: str, **bindings: Any) -> list[Any]:
        sql = _SQL[statement].format(field=self._field, among=self._among)
        return self._connection.execute(sql, {"ids": self._ids, "field": self._field, **bindings}).fetchall()

    def ids(self, statement: str, **bindings: Any) -> set[int]:
        return set(json.loads(self.rows(statement, **bindings)[0][0]))


def _wanted(condition: Condition, stored: Iterable[str]) -> list[str]:
    """The stored values that the condition names. SQLite folds only ASCII, so they are compared here."""
    folded = {value: fold(value) for value in stored}
    if condition.bounds:
        start, end = (order(bound or "") for bound in condition.bounds)
        # As a year includes its last day, an end of 2 includes 2.1.
        return [
            value for value, key in folded.items() if start <= order(key) and order(key)[: len(end)] <= end
        ]
    named = set(condition.values)
    patterns = [
        value.replace("[", "[[]").replace("?", "[?]")
        for value in named - set(folded.values())
        if "*" in value
    ]
    return [
        value
        for value, key in folded.items()
        if key in named or any(fnmatchcase(key, pattern) for pattern in patterns)
    ]


def _path_parts(typed: str) -> set[str]:
    """What a stored path may hold if it is this path or below it. A relative one may be anywhere in it."""
    path = typed.strip('"').replace("\\", "/").removesuffix("/**").removesuffix("/*") or "/"
    if path == "~" or path.startswith("~/"):
        path = os.path.expanduser(path)
    spellings = {path}
    # Folders are stored with their links resolved. Resolving a network path would contact its host.
    if os.path.isabs(path) and not path.startswith("//"):
        spellings.add(real_path(path))
    lead = "\x01" if os.path.isabs(path) else "/"
    return {
        lead + unicodedata.normalize(form, posixpath.normpath(spelling.replace("\\", "/"))).rstrip("/") + "/"
        for spelling in spellings
        for form in ("NFC", "NFD")
    }
