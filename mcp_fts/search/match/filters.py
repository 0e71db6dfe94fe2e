"""The documents that pass a condition. One on a text field is a clause, and is matched as a query is."""

import json
import os
import posixpath
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import apsw
import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from mcp_fts.catalog.collections import count_editions
from mcp_fts.catalog.fields import stored_field
from mcp_fts.files import real_path
from mcp_fts.model.filter_fields import DATE_FIELDS, FACET_FIELDS, PROPERTY
from mcp_fts.query.filters import Condition, order
from mcp_fts.search.match import facets, occurrences, properties
from mcp_fts.store import doc_values, queries
from mcp_fts.store.bitmaps import parse_ids, to_bitmap, to_ids
from mcp_fts.text.folding import fold
from mcp_fts.text.wording import day, some

_SQL = queries.load("filters")
_VALUES_NAMED = 10  # in a note
_PATHS_IGNORE_CASE = sys.platform in ("win32", "darwin")


def filtered(connection: apsw.Connection, condition: Condition, among: BitMap | None) -> BitMap:
    """The documents of `among` (None is all) that meet the condition."""
    field = stored_field(connection, condition.field) if condition.custom else condition.field
    scope = _Scope(connection, field, among)
    if field == "file_path":
        parts = sorted({part for path in condition.values for part in _path_parts(path)})
        found = scope.ids("below", parts=json.dumps(parts), any_case=_PATHS_IGNORE_CASE)
    elif condition.custom or field == "content_hash":
        stored = [value for (value,) in scope.rows("custom_values" if condition.custom else "hashes")]
        chosen = _wanted_of_property if field.startswith(PROPERTY) else _wanted
        wanted = json.dumps(chosen(condition, stored))
        found = scope.ids("with_custom_value" if condition.custom else "with_hash", values=wanted)
    else:
        found = to_bitmap(to_ids(scope.documents)[_passing(connection, condition, scope.documents)])
        if condition.is_on_date:
            found |= occurrences.within(connection, condition.periods) & scope.documents
    return scope.documents - found if condition.negated else found  # documents with no value pass a negation


def incomparable(
    connection: apsw.Connection, condition: Condition, among: BitMap
) -> tuple[BitMap, list[str]]:
    """Return the documents that a range on a property cannot judge, and the values that it cannot."""
    if not (field := stored_field(connection, condition.field)).startswith(PROPERTY):
        return BitMap(), []
    scope = _Scope(connection, field, among)
    values = [it for (it,) in scope.rows("custom_values") if properties.is_within(it, condition) is None]
    return scope.ids("with_custom_value", values=json.dumps(values)), values


def may_pass_below(folder: str, condition: Condition) -> bool:
    """Whether a condition on `file_path` could hold for some file below a folder, whatever its name."""
    own = "\x01" + folder.replace("\\", "/").rstrip("/") + "/"
    parts = {part for path in condition.values for part in _path_parts(path)}
    if _PATHS_IGNORE_CASE:
        own, parts = own.lower(), {part.lower() for part in parts}
    is_covered = any(part in own for part in parts)
    if condition.negated:
        return not is_covered
    return is_covered or any(part.startswith((own, "/")) for part in parts)  # a relative path may be anywhere


def _passing(connection: apsw.Connection, condition: Condition, among: BitMap) -> NDArray[np.bool_]:
    """For each document, whether its doc value is one that the condition names."""
    field = condition.field
    spans: Sequence[Any] = condition.spans
    if field not in doc_values.CODED_FIELDS:
        [numbers] = doc_values.numbers(connection, [field], among)
        inside = np.zeros(len(numbers), bool)
        for least, most in spans:
            inside |= (least <= numbers) & (numbers <= most)
        return inside
    [texts] = doc_values.texts(connection, [field], among)
    if spans:
        return texts.where(lambda value: any(least <= value <= most for least, most in spans))
    passing = texts.where(set(_wanted(condition, texts.counted())).__contains__)
    if field == "collection":  # `django-6.0` names one version, as it does everywhere
        [versions] = doc_values.texts(connection, ["version"], among)
        for edition in count_editions(connection, among):
            if edition.version and any(map(edition.is_named, condition.values)):
                passing |= texts.where(edition.collection.__eq__) & versions.where(edition.version.__eq__)
    return passing


def existing_values(connection: apsw.Connection, condition: Condition, among: BitMap | None) -> str:
    """A sentence on what these documents have in the field; empty for a field that cannot be listed."""
    scope = _Scope(connection, field := condition.field, among)
    has_series = condition.is_on_date and occurrences.among(connection, scope.documents)
    their = f"By the first day of each, their {field}" if has_series else f"Their {field}"
    if condition.spans:
        [(least, most)] = scope.rows("extent")
        if least is None:
            return f"They have no {field}."
        ends = f"{day(least)} to {day(most)}" if field in DATE_FIELDS else f"{least} to {most}"
        return f"{their} is from {ends}{' bytes' * (field == 'file_size')}."
    if field == "file_path":
        folders = [path for (path,) in scope.rows("folders", limit=_VALUES_NAMED)]
        return f"They are below {', '.join(folders)}." if folders else ""
    if not condition.custom and field not in FACET_FIELDS:
        return ""
    counts = facets.values(connection, field, scope.documents, custom=condition.custom)
    named = some([f"{facet.value} ({facet.count})" for facet in counts], _VALUES_NAMED)
    return f"{their} is {named}." if named else f"They have no {field}."


class _Scope:
    """Runs the statements of `filters.sql` for one field and one set of documents."""

    def __init__(self, connection: apsw.Connection, field: str, among: BitMap | None) -> None:
        self._connection = connection
        self._field = field
        self._among = among

    @cached_property
    def documents(self) -> BitMap:
        return doc_values.documents(self._connection) if self._among is None else self._among

    def rows(self, statement: str, **bindings: Any) -> list[Any]:
        among = _SQL["among_all" if self._among is None else "among_some"]
        bindings |= {"ids": queries.id_array(self._among or ()), "field": self._field}
        return self._connection.execute(
            _SQL[statement].format(field=self._field, among=among), bindings
        ).fetchall()

    def ids(self, statement: str, **bindings: Any) -> BitMap:
        return to_bitmap(parse_ids(self.rows(statement, **bindings)[0][0]))


def _wanted_of_property(condition: Condition, stored: list[str]) -> list[str]:
    """Return the stored values of a property that the condition names."""
    if condition.bounds:
        return [value for value in stored if properties.is_within(value, condition)]
    spelled = replace(condition, values=properties.spellings(condition))
    return _wanted(spelled, stored) + properties.on_its_days(stored, condition)


def _wanted(condition: Condition, stored: Iterable[str]) -> list[str]:
    """The stored values that the condition names. SQLite folds only ASCII, so they are compared here."""
    folded = {value: fold(value) for value in stored}
    if condition.bounds:
        start, end = (order(bound or "") for bound in condition.bounds)
        # As a year includes its last day, an end of 2 includes 2.1.
        return [
            value
            for value, key in folded.items()
            if start <= order(key) and order(key)[: len(end)] <= end and key not in condition.without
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
