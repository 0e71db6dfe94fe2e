"""Doc values: fields of documents as arrays in memory, for facets, filters, sorting and statistics.

A value is read when it is first needed, so a single command pays only for its own result. It is dropped when
the table `revisions` says that its document has changed.
"""

import json
import threading
import time
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from mcp_fts.model.filter_fields import FACET_FIELDS
from mcp_fts.store.bitmaps import Ids, parse_ids, to_bitmap, to_ids
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.folding import fold

NO_NUMBER = -(2**63)
CODED_FIELDS = (*FACET_FIELDS, "date", "date_source")  # all others are numbers

_SQL = load("doc_values")
_ROWS_AT_ONCE = 10_000
_CALL_SECONDS = 60  # later, an earlier revision is taken for a restored one


class Texts(NamedTuple):
    """A text field of some documents, in the order of their ids."""

    codes: NDArray[np.int32]  # 0 for no value
    values: Sequence[str]  # by code
    fold_hashes: Sequence[int]  # by code; equal for values that differ only in letter case or spacing

    def counts(self) -> NDArray[np.int64]:
        """By code."""
        return np.bincount(self.codes, minlength=1)

    def counted(self) -> dict[str, int]:
        counts = self.counts()
        return {self.values[code]: int(counts[code]) for code in counts.nonzero()[0].tolist() if code}

    def where(self, is_wanted: Callable[[str], bool]) -> NDArray[np.bool_]:
        """For each document, whether it has a value that is wanted."""
        wanted = self.counts() > 0
        present = wanted.nonzero()[0].tolist()
        wanted[present] = [bool(code) and is_wanted(self.values[code]) for code in present]
        return wanted[self.codes]


def documents(connection: apsw.Connection) -> BitMap:
    """All of them."""
    with _current(connection) as held:
        if held.documents is None:
            held.documents = to_bitmap(parse_ids(connection.execute(_SQL["all"]).get))
        return held.documents.copy()


def numbers(connection: apsw.Connection, fields: Sequence[str], among: BitMap) -> list[Ids]:
    """For each field, the documents' values in the order of their ids."""
    ids = to_ids(among)
    with _current(connection) as held:
        return [column.by_id[ids] for column in held.filled(connection, fields, among)]


def texts(connection: apsw.Connection, fields: Sequence[str], among: BitMap) -> list[Texts]:
    ids = to_ids(among)
    with _current(connection) as held:
        columns = held.filled(connection, fields, among)
        return [Texts(column.by_id[ids], column.values, column.fold_hashes) for column in columns]


class _Column:
    """A text is stored as its code. Codes are only ever added, so those handed out stay valid."""

    def __init__(self, *, is_text: bool) -> None:
        self.by_id: NDArray[Any] = np.zeros(0, np.int32 if is_text else np.int64)
        self.known = BitMap()
        self.values = [""]
        self.fold_hashes = array("q", [0])
        self._codes: dict[str | None, int] | None = {None: 0, "": 0} if is_text else None

    def put(self, ids: Ids, values: Sequence[Any]) -> None:
        if (last := ids.max()) >= len(self.by_id):
            self.by_id = np.pad(self.by_id, (0, last * 5 // 4 + 1 - len(self.by_id)))
        if self._codes is None:
            self.by_id[ids] = [NO_NUMBER if value is None else value for value in values]
            return
        for new in set(values).difference(self._codes):
            self._codes[new] = len(self.values)
            self.values.append(new)
            self.fold_hashes.append(hash(fold(new)))
        self.by_id[ids] = list(map(self._codes.__getitem__, values))


class _Held:
    """What is in memory of one revision of one index."""

    def __init__(self) -> None:
        self.documents: BitMap | None = None
        self._revision = (0, 0)
        self._left: deque[tuple[tuple[int, int], float]] = deque(maxlen=100)  # earlier revisions, and when
        self._columns: dict[str, _Column] = {}

    def follow(self, connection: apsw.Connection) -> "_Held":
        """Itself, brought up to date. A call that began before the last changes gets one of its own."""
        if (revision := connection.execute(_SQL["revision"]).get) == self._revision:
            return self
        now = time.monotonic()
        if any(left == revision and now - when < _CALL_SECONDS for left, when in self._left):
            return _Held()
        self._left.append((self._revision, now))
        exists = dict(connection.execute(_SQL["revised_since"], self._revision))
        if not exists:  # another index, a restore, or too many changes
            self.documents, self._columns = None, {}
        revised = BitMap(exists)
        for field, column in list(self._columns.items()):
            column.known -= revised
            if len(column.values) > 2 * len(column.known) + _ROWS_AT_ONCE:  # most are of deleted documents
                del self._columns[field]
        if self.documents is not None:
            self.documents = self.documents - revised | BitMap(filter(exists.get, exists))
        self._revision = revision
        return self

    def filled(self, connection: apsw.Connection, fields: Sequence[str], among: BitMap) -> list[_Column]:
        lacking: dict[str, _Column] = {}
        missing = BitMap()
        for field in fields:
            column = self._columns.get(field) or _Column(is_text=field in CODED_FIELDS)
            self._columns[field] = column
            if unknown := among - column.known:
                lacking[field] = column
                missing |= unknown
        arrays = (f"json_group_array({_SQL.get(field, field)})" for field in lacking)
        sql = _SQL["values"].format(arrays=", ".join(arrays))
        for start in range(0, len(missing), _ROWS_AT_ONCE):
            some = missing[start : start + _ROWS_AT_ONCE]
            [(ids, *values)] = connection.execute(sql, (id_array(some),))
            fetched = parse_ids(ids)
            for column, own in zip(lacking.values(), values, strict=True):
                column.put(fetched, json.loads(own))
                column.known |= some
        return [self._columns[field] for field in fields]


_held, _lock = _Held(), threading.Lock()


@contextmanager
def _current(connection: apsw.Connection) -> Iterator[_Held]:
    """As this connection's snapshot has it."""
    with _lock:
        yield _held.follow(connection)
