"""Named searches, and what each finds that it did not when it last ran."""

import json
from dataclasses import asdict
from itertools import islice

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.paths import listed
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.research import News, SavedSearch
from mcp_fts.model.research_options import MAX_SAVED
from mcp_fts.model.search import Filter, Hit, SearchRequest
from mcp_fts.research import results
from mcp_fts.search.searcher import without_passages
from mcp_fts.store import queries
from mcp_fts.store.database import Database
from mcp_fts.text.normalise import one_line

_SQL = queries.load("versions")
_LONGEST_NAME = 100


class SavedSearches:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings

    def all(self) -> list[SavedSearch]:
        with self._database.read() as connection:
            return list(_stored(connection, None).values())

    def save(self, name: str, request: SearchRequest, *, overwrite: bool = False) -> SavedSearch:
        """What it finds now is not new."""
        if not 0 < len(name := one_line(name)) <= _LONGEST_NAME:
            raise InvalidRequest(f"A saved search needs a `name` of up to {_LONGEST_NAME} characters.")
        with self._database.read() as connection:
            found = without_passages(connection, request, self._settings).matches.counted
        with self._database.write() as connection:
            if same := _stored(connection, name):
                if not overwrite and any(each.request != request for each in same.values()):
                    raise InvalidRequest(
                        f"Another search is saved as {name}. Choose another name, or `overwrite`."
                    )
            elif len(_stored(connection, None)) >= MAX_SAVED:
                raise InvalidRequest(f"{MAX_SAVED} searches are saved, which is the limit. Delete one first.")
            number = connection.execute(_SQL["save_search"], (name, json.dumps(asdict(request)))).get
            _mark_seen(connection, number, found)
            return _named(connection, name)[1]

    def delete(self, name: str) -> SavedSearch:
        with self._database.write() as connection:
            number, saved = _named(connection, name)
            connection.execute(_SQL["delete_search"], {"id": number})
        return saved

    def look(self, name: str, limit: int) -> tuple[News, BitMap]:
        """What is new, and all that it finds. Nothing counts as seen until `mark_seen`."""
        with self._database.read() as connection:
            number, saved = _named(connection, name)
            search = without_passages(connection, saved.request, self._settings)
            found = search.matches.counted
            seen = connection.execute(_SQL["seen"], (number,)).fetchall()
            contents = {(file, content) for file, _, content in seen if content}
            new, changed = BitMap(), BitMap()
            before = {(file, member): content for file, member, content in seen}
            for document, file, member, content in connection.execute(
                _SQL["identities"], (queries.id_array(found),)
            ):
                if (file, content) in contents:  # a mail keeps its content where its mailbox renumbers it
                    continue
                if (file, member) not in before:
                    new.add(document)
                elif content != before[file, member]:
                    changed.add(document)

            def best(some: BitMap) -> list[Hit]:
                return list(islice(results.hits(connection, search, 1, some), limit)) if some else []

            counts = len(found), search.matches.partial, len(new), len(changed)
            return News(
                saved.name, saved.request.query, saved.last_run, *counts, best(new), best(changed)
            ), found

    def mark_seen(self, name: str, found: BitMap) -> None:
        if not self._database.read_only:
            with self._database.write() as connection:
                for number in _stored(connection, name):
                    _mark_seen(connection, number, found)


def _stored(connection: apsw.Connection, name: str | None) -> dict[int, SavedSearch]:
    found = {}
    for number, own_name, request, last_run, total in connection.execute(_SQL["searches"], (name,)):
        given = json.loads(request)
        filters = tuple(Filter(**each | {"values": tuple(each["values"])}) for each in given["filters"])
        found[number] = SavedSearch(own_name, SearchRequest(**given | {"filters": filters}), last_run, total)
    return found


def _named(connection: apsw.Connection, name: str) -> tuple[int, SavedSearch]:
    for found in _stored(connection, one_line(name)).items():
        return found
    names = listed([saved.name for saved in _stored(connection, None).values()]) or " none"
    raise NotFound(f"No search is saved as {name!r:.100}. There are:{names}")


def _mark_seen(connection: apsw.Connection, number: int, found: BitMap) -> None:
    connection.execute(_SQL["mark_seen"], {"id": number, "documents": queries.id_array(found)})
