"""What is built on search. `Research` is its face, and `Index.research` gives one."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from mcp_fts.catalog.excerpt import find_document
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.catalog import Excerpt, Picture
from mcp_fts.model.research import Clause, Comparison, Duplicates, History, Similar, Trends, Versions
from mcp_fts.model.research_options import THRESHOLD, DuplicateKind, ProfilePart, is_enabled
from mcp_fts.model.research_profile import Explanation, Profile
from mcp_fts.model.search import Filter, Hit, SearchRequest
from mcp_fts.research import (
    clauses,
    compare,
    duplicates,
    originals,
    profile,
    results,
    similar,
    trends,
    versions,
)
from mcp_fts.research.explanation import Explainer
from mcp_fts.research.saved import SavedSearches
from mcp_fts.search.hybrid.fusion import neighbours
from mcp_fts.search.searcher import Search
from mcp_fts.search.unfinished import unfinished
from mcp_fts.store import history, snapshot, written
from mcp_fts.store.connection import make_file, make_folder, writing
from mcp_fts.store.database import Database
from mcp_fts.store.tables import folders, jobs
from mcp_fts.store.tables import versions as stored_versions


class Research:
    """`explain` says why a path is not in the index. `listed_by` is the index that should know of exports."""

    def __init__(
        self, database: Database, settings: Settings, explain: Callable[[Path], str], listed_by: Path
    ) -> None:
        self._listed_by = listed_by
        self._database = database
        self._settings = settings
        self._explain = explain
        self.saved = SavedSearches(database, settings)

    def profile(
        self, request: SearchRequest, parts: Collection[ProfilePart] = (), path: str = "", member: str = ""
    ) -> Profile:
        """With `path`, also what became of that document."""
        if (request.page, request.sort_by, request.sort_order) != (1, "score", "desc"):
            raise InvalidRequest("A profile explains the first page of a search that is sorted by score.")
        with self._database.read() as connection:
            search = Search(connection, replace(request, facets=()), self._settings)
            result = search.result()
            found = profile.profile(connection, self._settings, search, result, parts)
            found = replace(found, advice=[*unfinished(jobs.progress(connection)), *found.advice])
            if not path:
                return found
            try:
                document = find_document(connection, path, member or None)
            except NotFound as error:
                reasons = self._why_not_indexed(path) if not member else []
                return replace(found, verdict=Explanation("not indexed", reasons or [str(error)]))
            return replace(
                found, verdict=Explainer(connection, self._settings, search, document).explanation(result)
            )

    def similar(
        self, path: str, member: str = "", filters: Sequence[Filter] = (), limit: int = 10
    ) -> Similar:
        with self._database.read() as connection:
            document = find_document(connection, path, member or None)
            among = results.filtered(connection, self._settings, filters) - {document}
            cosines = neighbours(connection, self._settings, document, among, similar.FUSED)
            return similar.similar(connection, document, among, cosines, limit)

    def duplicates(
        self,
        kind: DuplicateKind = "near",
        threshold: float = THRESHOLD,
        filters: Sequence[Filter] = (),
        limit: int | None = None,
    ) -> Duplicates:
        with self._database.read() as connection:
            among = results.filtered(connection, self._settings, filters)
            return duplicates.duplicates(connection, among, kind, threshold, limit)

    def compare(self, requests: Sequence[SearchRequest], limit: int = 10) -> Comparison:
        with self._database.read() as connection:
            return compare.compare(connection, self._settings, requests, limit)

    def all_hits(self, request: SearchRequest) -> list[Hit]:
        """One for each document of the total, so identical files are not folded."""
        with self._database.read() as connection:
            return results.all_hits(connection, self._settings, request)

    def build_query(self, given: Sequence[Clause]) -> str:
        return clauses.build(given, [rule.name for rule in self._settings.facets])

    def picture(self, excerpt: Excerpt, page: str = "", *, by_chunk: bool = False) -> Picture:
        """A page of the excerpt's document; by default the first or, if `by_chunk`, the excerpt's own."""
        if excerpt.document is None:
            raise InvalidRequest(f"{excerpt.path} holds several documents, and none of them can be shown.")
        if page and not re.fullmatch(r"\s*[0-9]{1,9}\s*", page):
            raise InvalidRequest("A picture shows one page. Give its number as `pages`, counted from 1.")
        own = excerpt.pieces[0].page if excerpt.pieces and by_chunk else None
        return originals.picture(excerpt.document, int(page) if page else own or 1)

    def write_export(self, content: bytes, suffix: str, target: Path | None = None) -> Path:
        """Without a target, into the export folder and named for the time."""
        target = target or snapshot.free_name(self._settings.export_folder, "export", suffix)
        with writing(target):
            make_folder(target.parent)
            try:
                make_file(target)
            except FileExistsError:
                raise InvalidRequest(
                    f"{target} exists, and an export replaces no file. Give another name."
                ) from None
            written.record(self._listed_by, "export", target)
            try:
                target.write_bytes(content)
            except OSError:
                target.unlink()  # half of it would pass for all
                raise
        return target

    # ---- Memory ----

    def history(self, days: int = 30, containing: str = "", limit: int = 30) -> History:
        return trends.history(self._database.path, days, containing, limit, recording=self._keeps_history)

    def clear_history(self) -> None:
        history.erase(self._database.path)

    def versions(self, path: str, version: int | None = None) -> Versions:
        recording = stored_versions.wants_versions(self._database.path, self._settings)
        with self._database.read() as connection:
            return versions.versions(
                connection, find_document(connection, path), version, recording=recording
            )

    def trends(self, days: int = 90) -> Trends:
        times = trends.query_times(self._database.path, days) if self._keeps_history else None
        with self._database.read() as connection:
            return Trends(trends.growth(connection, days), times)

    @property
    def _keeps_history(self) -> bool:
        return is_enabled("search_history", self._settings.tools)

    def _why_not_indexed(self, path: str) -> list[str]:
        """A relative path is looked for in each added folder, and a mere name among the skipped files."""
        asked = Path(os.path.expanduser(path.strip().replace("\0", " ")))
        if asked.is_absolute():
            return [self._explain(asked)]
        if ".." in asked.parts or asked.anchor:
            return []
        with self._database.read() as connection:
            added = [folder.path for folder in folders.added(connection)]
            skipped = [Path(each) for folder in added for each in folders.skips(connection, folder)]
        places = [Path(folder, asked) for folder in added if os.path.lexists(Path(folder, asked))]
        places += [each for each in skipped if each.parts[-len(asked.parts) :] == asked.parts]
        return [self._explain(place) for place in list(dict.fromkeys(places))[:3]]
