"""Chooses the documents, counts their matching lines, and gives one page of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import PurePath

import apsw
from pyroaring import BitMap

from mcp_fts import cancel
from mcp_fts.catalog import chunks as stored
from mcp_fts.catalog.excerpt import document_info, documents_at
from mcp_fts.catalog.paths import copy_marks
from mcp_fts.catalog.threads import OwnWords
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.lines import DocumentLines, FoundLines, Line, LinesRequest
from mcp_fts.model.search import DocumentInfo, SearchRequest
from mcp_fts.query.tree import Query
from mcp_fts.search import notes, unreachable
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.plan import Expander, Plan, expand
from mcp_fts.search.lines.matcher import LineMatch, LineMatcher
from mcp_fts.search.lines.quote import Quoter
from mcp_fts.search.match.boolean import Matcher, Matches, without_exclusions
from mcp_fts.search.request import parse_request
from mcp_fts.search.unfinished import unfinished
from mcp_fts.search.unread import unread
from mcp_fts.text.wording import counted, some

MAX_CHUNKS = 30_000  # that one call reads: some 30 to 60 MB of text

_WITHOUT_NAMED, _DUPLICATES_NAMED = 50, 10
_LINE_FRAME, _DOCUMENT_FRAME = 20, 150  # characters that a reply adds


@dataclass
class _Original:
    info: DocumentInfo
    copies: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Matched:
    query: Query
    plan: Plan
    matcher: Matcher
    matches: Matches


def find_lines(connection: apsw.Connection, request: LinesRequest, settings: Settings) -> FoundLines:
    if not request.query.strip():
        raise InvalidRequest("`query` says what a line must hold. Give * for every line.")
    wanted = _match(connection, request.query, request, settings, of_lines=True)
    scope = _match(connection, request.within, request, settings) if request.within.strip() else None
    chosen = scope.matches.counted if scope else None
    if request.path:
        at_path = BitMap(documents_at(connection, request.path, request.member or None)[1])
        chosen = at_path if chosen is None else chosen & at_path
    elif request.member:
        raise InvalidRequest("`member` is a document inside the file that `path` names. Give both.")

    matcher = LineMatcher(connection, wanted.plan, wanted.matcher)
    possible = wanted.matches.counted if chosen is None else wanted.matches.counted & chosen
    candidates = _candidates(connection, matcher, possible)
    originals = _oldest_first(connection, BitMap(candidates) | BitMap(chosen))
    page, without = _Page(connection, request), []
    for original in originals:
        cancel.check()
        if not page.add(original, matcher, candidates.get(original.info.id, [])):
            without.append(original.info)
    if request.offset and request.offset >= page.total:
        raise InvalidRequest(f"`offset` is past the end: there are {counted(page.total, 'line')}.")

    shown = [it.document.id for it in page.documents]
    remarks = [*unfinished(connection), *_notes(connection, request, wanted, scope, shown), *page.notes()]
    if chosen is not None and not chosen:
        where = " at this `path`" if request.path else ""
        remarks.insert(0, f"No document{where} has all the words of `within`, so no line was looked at.")
    if chosen is None and without and not page.total:
        remarks.append(
            f"No line of the {counted(len(without), 'document')} with these words matches. "
            "Words that only choose the documents go in `within`."
        )
    named = without if chosen is not None else []
    return FoundLines(
        total_lines=page.total,
        total_documents=len(originals) - len(without),
        offset=request.offset,
        next_offset=page.end if page.end < page.total else None,
        documents=page.documents,
        without=named[:_WITHOUT_NAMED],
        without_count=len(named),
        notes=list(dict.fromkeys(remarks)),
    )


class _Page:
    """Counts all lines, and keeps those from the offset on until it is full."""

    def __init__(self, connection: apsw.Connection, request: LinesRequest) -> None:
        self._connection = connection
        self.documents: list[DocumentLines] = []
        self.total, self.end = 0, request.offset
        self._request = request
        self._size = 0
        self._first_texts: dict[tuple[int, int], tuple[str, bool]] = {}
        self._duplicates: list[str] = []

    def add(self, original: _Original, matcher: LineMatcher, chunks: list[int]) -> int:
        """Returns the number of the document's matching lines."""
        matches = list(matcher.matches(original.info, chunks, self._request.context))
        quoter = Quoter(matches, self._request.context, OwnWords(self._connection, original.info))
        lines: list[Line] = []
        while 0 <= (number := self.end - self.total) < len(matches) and not self._is_full():
            lines.append(line := quoter.line(number))
            self._size += sum(
                len(text) + _LINE_FRAME for text in (line.quotation.text, *line.before, *line.after)
            )
            self.end += 1
        if lines:
            self._size += _DOCUMENT_FRAME
            self.documents.append(DocumentLines(original.info, tuple(original.copies), len(matches), lines))
        self.total += len(matches)
        self._note_duplicates(original.info, matches)
        return len(matches)

    def notes(self) -> Iterator[str]:
        if self._duplicates:
            pairs = some(self._duplicates, _DUPLICATES_NAMED)
            yield f"Seemingly the same text, and counted each time: {pairs}."
        if cut := sum(line.is_incomplete for each in self.documents for line in each.lines):
            yield f"Too long to show all matches, and counted once each: {counted(cut, 'line')}."

    def _note_duplicates(self, info: DocumentInfo, matches: list[LineMatch]) -> None:
        """A bill may be both a file and a mail's attachment, which has no hash to tell by."""
        for attachment, group in groupby(matches, lambda match: match.chunk.attachment):
            own = list(group)
            key = hash(own[0].chunk_text), len(own)
            name = " > ".join(filter(None, (PurePath(info.name).name, attachment)))
            earlier, was_attached = self._first_texts.setdefault(key, (name, bool(attachment)))
            if earlier != name and (attachment or was_attached):
                self._duplicates.append(f"{earlier} and {name}")

    def _is_full(self) -> bool:
        limit, max_chars = self._request.limit, self._request.max_chars
        return bool(
            (limit and self.end - self._request.offset >= limit) or (max_chars and self._size >= max_chars)
        )


def _match(
    connection: apsw.Connection,
    text: str,
    request: LinesRequest,
    settings: Settings,
    *,
    of_lines: bool = False,
) -> _Matched:
    """The documents with all the words. What a query `of_lines` excludes, it excludes line by line."""
    query, filters = parse_request(SearchRequest(text, filters=request.filters), settings.facet_names)
    expander = Expander(connection, Lexicon(connection), request.exact)
    plan = expand(expander, query, "auto" if query.prose else "all")
    matcher = Matcher(connection, expander, settings.facet_names)
    root = without_exclusions(plan.root) if of_lines else plan.root
    return _Matched(
        query, plan, matcher, matcher.match(replace(plan, root=root, by_relevance=False), filters, "all")
    )


def _candidates(connection: apsw.Connection, matcher: LineMatcher, documents: BitMap) -> dict[int, list[int]]:
    found = matcher.candidates(documents)
    if found is None:
        found, count = {}, 0
        for document in documents:
            found[document] = [chunk.id for chunk in stored.chunk_places(connection, document)]
            if (count := count + len(found[document])) > MAX_CHUNKS:
                break
    if sum(map(len, found.values())) > MAX_CHUNKS:
        raise InvalidRequest(
            f"More than {MAX_CHUNKS:,} chunks of text would have to be read. "
            "Add a rarer word, or narrow the documents with `within`, `path` or `filters`."
        )
    return found


def _oldest_first(connection: apsw.Connection, documents: BitMap) -> list[_Original]:
    """Of identical files, the one whose name looks least like a copy's."""
    by_content: dict[object, _Original] = {}
    every = document_info(connection, documents).values()
    for info in sorted(every, key=lambda info: (copy_marks(info.name), info.date, info.name)):
        original = by_content.setdefault((info.length and info.content_hash) or info.id, _Original(info))
        if original.info is not info:
            original.copies.append(info.name)
    return sorted(by_content.values(), key=lambda it: (it.info.age_order, it.info.path, it.info.id))


def _notes(
    connection: apsw.Connection,
    request: LinesRequest,
    wanted: _Matched,
    scope: _Matched | None,
    shown: list[int],
) -> Iterator[str]:
    chooser = scope or wanted
    # With a path, the document's own heading says whether it is offline.
    unseen = []
    if not request.path:
        unseen = unreachable.in_scope(connection, chooser.plan, chooser.matcher, chooser.matches.filters)
    yield from unreachable.notes(unseen)
    for text, each in ((request.within, scope), (request.query, wanted)):
        if each:
            yield from each.query.notes
            yield from notes.on_matches(
                connection, text, each.plan, each.matcher, each.matches, is_whole=not unseen
            )
    if not request.path:  # a sum must not silently lack a statement, so any unread file is named
        plan = replace(
            chooser.plan, root=chooser.plan.root if scope else without_exclusions(chooser.plan.root)
        )
        yield from unread(connection, plan, chooser.matcher, chooser.matches.filters, shown)
