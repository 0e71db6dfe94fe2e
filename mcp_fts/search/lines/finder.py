"""Chooses the documents, counts their matching lines, and gives one page of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import cast

import apsw
from pyroaring import BitMap

from mcp_fts.catalog import chunks as stored
from mcp_fts.catalog.excerpt import document_info, documents_at
from mcp_fts.catalog.fields import custom_fields
from mcp_fts.catalog.paths import copy_marks
from mcp_fts.catalog.threads import OwnWords
from mcp_fts.config import Settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.documents import SET_BACK
from mcp_fts.model.filter_fields import AMOUNT
from mcp_fts.model.lines import DocumentLines, FoundLines, Line, LinesRequest
from mcp_fts.model.search import SAVING_DATES, DocumentInfo, SearchRequest
from mcp_fts.query.parser import leaves, parse
from mcp_fts.query.tree import FieldTest, Group, Leaf, Node, Or, Query
from mcp_fts.search import date_notes, notes, unreachable
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.plan import Expander, Plan, expand
from mcp_fts.search.lines import conditions
from mcp_fts.search.lines.matcher import LineMatcher
from mcp_fts.search.lines.quote import Quoter
from mcp_fts.search.lines.repeats import Repeats
from mcp_fts.search.lines.sums import Adder
from mcp_fts.search.match import occurrences
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.search.request import parse_request
from mcp_fts.search.unfinished import unfinished
from mcp_fts.search.unread import unread
from mcp_fts.text.wording import counted, some

MAX_CHUNKS = 30_000  # that one call reads: some 30 to 60 MB of text

_WITHOUT_NAMED = 50
_LINE_FRAME, _DOCUMENT_FRAME = 20, 150  # characters that a reply adds


@dataclass
class _Original:
    info: DocumentInfo
    copies: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Matched:
    query: Query
    plan: Plan
    of_documents: Plan  # without what only a line can be asked
    matcher: Matcher
    matches: Matches


def find_lines(connection: apsw.Connection, request: LinesRequest, settings: Settings) -> FoundLines:
    if not request.query.strip():
        raise InvalidRequest("`query` says what a line must hold. Give * for every line.")
    own_filters = [it for it in request.filters if conditions.is_of_lines(it, settings.facet_names)]
    request = replace(request, filters=tuple(it for it in request.filters if it not in own_filters))
    scope = _match(connection, request.within, request, settings) if request.within.strip() else None
    chosen = scope.matches.counted if scope else None
    if request.path:
        at_path = BitMap(documents_at(connection, request.path, request.member or None)[1])
        chosen = at_path if chosen is None else chosen & at_path
    elif request.member:
        raise InvalidRequest("`member` is a document inside the file that `path` names. Give both.")
    wanted = _match(connection, request.query, request, settings, of_lines=True, among=chosen)

    tests = conditions.tests(own_filters)
    matcher = LineMatcher(connection, wanted.plan, wanted.matcher, tests)
    on_any_day = matcher.documents(on_any_day=True) & wanted.matches.counted
    on_any_day = on_any_day if chosen is None else on_any_day & chosen
    possible = on_any_day & matcher.documents()
    candidates = _candidates(connection, matcher, possible)
    originals = _oldest_first(connection, BitMap(candidates) | matcher.narrowed(BitMap(chosen)))
    page, without = _Page(connection, request), []
    on_days = [it.condition for it in tests if isinstance(it, conditions.DayTest)]
    periods = date_notes.asked_periods(wanted.plan, wanted.matcher, on_days)
    for original in originals:
        original.info = occurrences.with_days(connection, original.info, periods)
        if not page.add(original, matcher, candidates.get(original.info.id, [])):
            without.append(original.info)
    if request.offset and request.offset >= page.total:
        raise InvalidRequest(f"`offset` is past the end: there are {counted(page.total, 'line')}.")

    sums = page.adder.result() if page.adder else None
    shown = [it.document.id for it in page.documents]
    remarks = [*unfinished(connection), *_notes(connection, request, wanted, scope, shown), *page.notes()]
    remarks += _on_days(connection, matcher, on_any_day - possible, is_empty=not page.total)
    remarks += date_notes.on_series(connection, wanted.plan, periods, possible, on_any_day)
    remarks += _on_tags(wanted, possible)
    remarks += date_notes.on_references(connection, periods, possible, on_any_day - possible)
    if names := [PurePath(it).name for it in matcher.with_ambiguous_amounts]:
        remarks.append(
            f"Several columns could be the amount, so no row passes a test of it: {some(names, 3)}."
        )
    if chosen is not None and not chosen:
        where = " at this `path`" if request.path else ""
        remarks.insert(0, f"No document{where} has all the words of `within`, so no line was looked at.")
    if chosen is None and without and not (page.total or tests):
        remarks.append(
            f"No line of the {counted(len(without), 'document')} with these words matches. "
            "Words that only choose the documents go in `within`."
        )
    named = without if chosen is not None else []
    return FoundLines(
        total_lines=page.total,
        total_documents=page.total_documents,
        offset=request.offset,
        next_offset=page.end if page.end < page.total else None,
        documents=page.documents,
        without=named[:_WITHOUT_NAMED],
        without_count=len(named),
        notes=list(dict.fromkeys(remarks)),
        sums=sums,
    )


class _Page:
    """Counts all lines, and keeps those from the offset on until it is full."""

    def __init__(self, connection: apsw.Connection, request: LinesRequest) -> None:
        self._connection = connection
        self.documents: list[DocumentLines] = []
        self.total, self.end = 0, request.offset
        self._request = request
        self._size = 0
        self._repeats = Repeats(connection)
        self.total_documents = 0
        self._set_back = 0  # lines of drafts, spam and trash
        self.adder = Adder(connection, request) if request.sum or request.group_by else None

    def add(self, original: _Original, matcher: LineMatcher, chunks: list[int]) -> bool:
        """Count a document's matching lines, and return whether it has any."""
        if not (every := list(matcher.matches(original.info, chunks, self._request.context))):
            return False
        matches = self._repeats.without_repeats(original.info, every)
        if original.info.standing in SET_BACK:
            self._set_back += len(matches)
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
        self.total_documents += bool(matches)
        if self.adder:
            self.adder.add(original.info, matches)
        return True

    def notes(self) -> Iterator[str]:
        if self._set_back and (self.adder or self.end < self.total):
            yield f"Counted too: {counted(self._set_back, 'line')} of unsent drafts, spam or trash."
        yield from self.adder.notes() if self.adder else ()
        yield from self._repeats.notes()
        if cut := sum(line.is_incomplete for each in self.documents for line in each.lines):
            yield f"Too long to show all matches, and counted once each: {counted(cut, 'line')}."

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
    among: BitMap | None = None,
) -> _Matched:
    """Return the documents with all the words. A query `of_lines` leaves some clauses to each line."""
    custom = custom_fields(connection, settings)
    query, filters = parse_request(SearchRequest(text, filters=request.filters), custom)
    query = parse(text, (*custom, AMOUNT)) if of_lines else query
    # A chat has several senders, so a filter on them is asked of each line, and excludes no whole document.
    senders = [it for it in filters if it.field == "from" and it.clause]
    filters = [it for it in filters if not (it in senders and it.negated)]
    if of_lines:
        required = (*query.root.required, *(it.clause for it in senders if it.clause))
        query = replace(query, root=replace(query.root, required=required))
    expander = Expander(connection, Lexicon(connection), request.exact)
    plan = expand(expander, query, "auto" if query.prose else "all", broaden=False)
    matcher = Matcher(connection, expander, custom)

    def for_documents(node: Node) -> Node:
        if isinstance(node, Or):
            return Or(tuple(map(for_documents, node.children)))
        if isinstance(node, Group):
            return Group(tuple(map(for_documents, node.required)), tuple(map(for_documents, node.keywords)))
        if isinstance(node, FieldTest):
            return Group() if conditions.is_of_lines(node.filter, custom) else node
        return Group() if conditions.with_lines_in(connection, plan.terms[node].periods) else node

    root = cast(Group, for_documents(plan.root)) if of_lines else plan.root
    terms = {leaf: plan.terms[leaf] for leaf in leaves(root) if isinstance(leaf, Leaf)}
    of_documents = replace(plan, root=root, terms=terms, by_relevance=False)
    return _Matched(query, plan, of_documents, matcher, matcher.match(of_documents, filters, "all", among))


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


def _on_tags(wanted: _Matched, documents: BitMap) -> Iterator[str]:
    """Yield a note on each `#tag` that some of the documents have in their front matter or as a label."""
    for term in dict.fromkeys(wanted.plan.terms.values()):
        if not (term.tag and term.weight):
            continue
        postings = wanted.matcher.postings(term)
        if count := sum(not len(postings.chunks_of(it)) for it in documents & postings.documents):
            yield (
                f"{term.text} is also a tag of {counted(count, 'document')} in which no line has it. "
                "To choose documents by a tag, put it in `within`."
            )


def _oldest_first(connection: apsw.Connection, documents: BitMap) -> list[_Original]:
    """Of identical files, the one whose name looks least like a copy's."""
    by_content: dict[object, _Original] = {}
    every = document_info(connection, documents).values()
    for info in sorted(
        every, key=lambda info: (bool(info.standing), copy_marks(info.name), info.date, info.name)
    ):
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
        unseen = unreachable.in_scope(
            connection, chooser.of_documents, chooser.matcher, chooser.matches.filters
        )
    yield from unreachable.notes(unseen)
    for text, each in ((request.within, scope), (request.query, wanted)):
        if each:
            yield from each.query.notes
            offered = notes.corrections(connection, each.of_documents, each.matcher)
            yield from notes.on_matches(
                connection, text, each.of_documents, each.matcher, each.matches, offered, is_whole=not unseen
            )
    if not request.path:  # a sum must not silently lack a statement, so any unread file is named
        yield from unread(connection, chooser.of_documents, chooser.matcher, chooser.matches.filters, shown)


def _on_days(
    connection: apsw.Connection, matcher: LineMatcher, outside: BitMap, *, is_empty: bool
) -> Iterator[str]:
    """Yield what to know about a test of the day, which has passed over the documents `outside`."""
    if outside and is_empty:
        yield f"Outside the period, and not looked at: {counted(len(outside), 'document')} with these words."
    dated = conditions.with_lines_in(connection, [conditions.ALWAYS]) if outside else outside
    unsure = matcher.by_saving_date | set(outside - dated)
    names = [
        PurePath(it.name).name
        for it in document_info(connection, unsure).values()
        if it.date_source in SAVING_DATES
    ]
    if names:
        yield f"Lines with no day of their own went by when their file was saved: {some(names, 3)}."
