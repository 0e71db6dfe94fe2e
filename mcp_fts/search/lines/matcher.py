"""A query, evaluated on single lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import apsw
from pyroaring import BitMap

from mcp_fts import cancel
from mcp_fts.catalog.chunks import ChunkPlace, ChunkRun
from mcp_fts.document.bookings import prose
from mcp_fts.document.lines import Line, layout_of, lines
from mcp_fts.model.documents import CHUNK_BITS, SPOKEN_TYPES, Span, Values, id_range
from mcp_fts.model.search import SAVING_DATES, DocumentInfo
from mcp_fts.query.filters import Condition
from mcp_fts.query.tree import FieldTest, Group, Leaf, Node, Or
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.lines import conditions
from mcp_fts.search.lines.conditions import AmountTest, DayTest
from mcp_fts.search.match.boolean import Matcher
from mcp_fts.search.match.positions import Locator, Occurrence
from mcp_fts.search.match.postings import union
from mcp_fts.text.tokens import tokens

_OF_LINES = (None, "content")  # a clause on any other text field speaks of the document
_FEW_FORMS = 100  # a pattern finds so many faster than every line is tokenised
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_REMEMBERED = 20_000  # lines


class LineMatch(NamedTuple):
    run: ChunkRun
    spans: list[Line]  # all the lines of the run
    number: int  # of this one
    found: Sequence[Occurrence]
    values: Values
    chunk: ChunkPlace
    span: Span | None

    @property
    def text(self) -> str:
        start, end, _ = self.spans[self.number]
        return self.run.text[start:end]


class _Facts(NamedTuple):
    """All that a query can ask of one line."""

    terms: Collection[Term]
    values: Values
    heading: str
    document: DocumentInfo
    span: Span | None
    speaker: str  # of a message


_Test = Callable[[_Facts], bool]


class LineMatcher:
    def __init__(
        self,
        connection: apsw.Connection,
        plan: Plan,
        matcher: Matcher,
        filters: Sequence[DayTest | AmountTest],
    ) -> None:
        self._connection = connection
        self._plan = plan
        self._matcher = matcher
        self._filters = filters
        terms = [term for term in plan.terms.values() if term.field in _OF_LINES]
        self._locator = Locator(terms) if terms else None
        # The rows of an export differ in little but their figures, so most need not be searched again.
        words = (
            word
            for it in terms
            for slot in (it.forms, *(s for q in it.sequences for s in q.slots))
            for word in slot
        )
        self._ignores_digits = not re.search(r"\d", "".join([*words, *(term.text for term in terms)]))
        self._found: dict[tuple[bytes, str | None], tuple[list[Occurrence], set[Term]]] = {}
        self._anchors = self._anchors_of(plan.root)
        self._clue = _clue(self._anchors) if self._anchors else None
        self.with_ambiguous_amounts: dict[str, None] = {}  # documents in which a test met such a table
        self._holds = _all([self._test(plan.root), *map(self._filter, filters)])
        self.by_saving_date: set[int] = set()  # the documents in which such a date decided on a line

    def documents(self, *, on_any_day: bool = False) -> BitMap:
        """Return the documents in which a line may match."""
        return self.narrowed(self._documents(self._plan.root, on_any_day), on_any_day=on_any_day)

    def narrowed(self, documents: BitMap, *, on_any_day: bool = False) -> BitMap:
        """Return those of the documents in which a line may pass the filters."""
        return documents.intersection(documents, *(self._passing(it, on_any_day) for it in self._filters))

    def candidates(self, documents: BitMap) -> dict[int, list[int]] | None:
        """Return the chunks of these documents in which a line may match. None if that is every chunk."""
        if self._anchors is None:
            return None
        found = defaultdict(list)
        for chunk in union([self._matcher.postings(term).chunks for term in self._anchors]).tolist():
            if chunk >> CHUNK_BITS in documents:
                found[chunk >> CHUNK_BITS].append(chunk)
        return found

    def matches(self, document: DocumentInfo, chunks: list[int], context: int) -> Iterator[LineMatch]:
        layout, clue = layout_of(document.file_type, document.file_extension), self._clue
        for run in self._runs(document.id, chunks, context):
            spans, text = list(lines(run.text, run.spans, layout)), run.text
            place = -1
            for number, (start, end, span) in enumerate(spans):
                if start >= run.starts[place + 1]:
                    cancel.check()
                    chunk = run.chunks[place := run.number_at(start)]
                    day = chunk.day
                if span and span.values and span.kind == "heading":
                    day = span.values.day
                if clue and not clue.search(text, start, end):
                    continue
                found, terms = self._find(text[start:end], document.language) if self._locator else ((), ())
                values = _values(text, spans[number], day, document)
                speaker = span.speaker(text) if span and span.kind == "message" else ""
                if self._holds(_Facts(terms, values, chunk.heading, document, span, speaker)):
                    yield LineMatch(run, spans, number, found, values, chunk, span)

    def _find(self, line: str, language: str | None) -> tuple[list[Occurrence], set[Term]]:
        """Return the occurrences to mark in a line, and all the terms that it has."""
        assert self._locator
        key = line.encode().translate(_ZEROS if self._ignores_digits else None), language
        if not (known := self._found.get(key)):
            found = self._locator.find(tokens(line), line, language)
            known = [it for it in found if it.term.weight], {it.term for it in found}
            if len(self._found) < _REMEMBERED:
                self._found[key] = known
        return known

    def _runs(self, document: int, chunks: list[int], context: int) -> Iterator[ChunkRun]:
        """Yield the chunks with enough around them for their lines and context. No two runs overlap."""
        lowest, highest = id_range(document)
        margin = (context + 1) // 2  # chunks, each of which has at least two lines but for rare ones
        ranges: list[list[int]] = []
        for chunk, following in zip(chunks, [*chunks[1:], None], strict=False):
            if not ranges or chunk > ranges[-1][1]:
                first = max(self._past_line(chunk, -1) - margin, lowest)
                if not ranges or first > ranges[-1][1]:
                    ranges.append([first, chunk])
            if following == chunk + 1:
                ranges[-1][1] = max(ranges[-1][1], following)
            elif chunk + margin >= ranges[-1][1]:
                ranges[-1][1] = min(self._past_line(chunk, 1) + margin, highest)
        return (ChunkRun(self._connection, first, last) for first, last in ranges)

    def _past_line(self, chunk: int, step: int) -> int:
        """Return the nearest other chunk in that direction that has a line break, or the document's end."""
        lowest, highest = id_range(chunk >> CHUNK_BITS)
        while lowest <= chunk + step <= highest:
            chunk += step
            text = ChunkRun(self._connection, chunk, chunk).text
            if not text or "\n" in text:
                break
        return chunk

    def _test(self, node: Node) -> _Test:
        """Return a node of the query as a function of a line."""
        if isinstance(node, Or):
            children = list(map(self._test, node.children))
            return lambda line: any(test(line) for test in children)
        if isinstance(node, Group):
            wanted = _all([self._test(it) for it in node.required + node.keywords])
            excluded = self._test(Or(node.excluded))
            return (lambda line: wanted(line) and not excluded(line)) if node.excluded else wanted
        if own := self._own_test(node):
            return self._filter(own)
        if isinstance(node, Leaf) and node.field == "from":
            return self._sender_test(node)
        if isinstance(node, FieldTest) or node.field not in (*_OF_LINES, "heading"):
            documents = self._matcher.documents(node, strict=True)
            return lambda line: line.document.id in documents
        term = self._plan.terms[node]
        if node.field == "heading":
            is_in = _finder(term)
            return lambda line: is_in(line.heading)
        if term.periods:  # a booking may print neither its year nor the name of its month
            return lambda line: (
                term in line.terms or any(a <= (line.values.day or "") <= b for a, b in term.periods)
            )
        return lambda line: term in line.terms

    def _sender_test(self, leaf: Leaf) -> _Test:
        """Return a test of who wrote a line: its speaker, or else its mail's sender."""
        documents, is_in = self._matcher.documents(leaf, strict=True), _finder(self._plan.terms[leaf])
        return lambda line: (
            line.document.id in documents
            and (line.document.file_type not in SPOKEN_TYPES or is_in(line.speaker))
        )

    def _filter(self, test: DayTest | AmountTest) -> _Test:
        @cache
        def passing(condition: Condition) -> BitMap:
            return self._matcher.filtered(condition, None)

        def holds(line: _Facts) -> bool:
            if isinstance(test, AmountTest):
                if line.span and line.span.table and line.span.table.is_ambiguous:
                    self.with_ambiguous_amounts[line.document.name] = None
                return test.holds(line.values.amount)
            if line.document.has_further_days and not line.values.day:
                return line.document.id in passing(test.condition)
            if not line.values.day and line.document.date_source in SAVING_DATES:
                self.by_saving_date.add(line.document.id)
            return test.holds(line.values.day or line.document.date)

        return holds

    def _own_test(self, node: Node) -> DayTest | AmountTest | None:
        is_own = isinstance(node, FieldTest) and conditions.is_of_lines(
            node.filter, self._matcher.custom_fields
        )
        return conditions.tests([node.filter])[0] if isinstance(node, FieldTest) and is_own else None

    def _documents(self, node: Node, on_any_day: bool) -> BitMap:
        if isinstance(node, Or):
            return BitMap().union(*(self._documents(it, on_any_day) for it in node.children))
        if isinstance(node, Group):  # what it excludes, it excludes line by line
            each = [self._documents(it, on_any_day) for it in node.required + node.keywords]
            return BitMap.intersection(*each) if each else self._matcher.documents(Group(), strict=True)
        if own := self._own_test(node):
            return self._passing(own, on_any_day)
        periods = self._plan.terms[node].periods if isinstance(node, Leaf) else ()
        return self._matcher.documents(node, strict=True) | conditions.with_lines_in(
            self._connection, periods
        )

    def _passing(self, test: DayTest | AmountTest, on_any_day: bool) -> BitMap:
        if isinstance(test, AmountTest) or on_any_day or test.condition.negated:
            return self._matcher.documents(Group(), strict=True)
        by_date = self._matcher.filtered(test.condition, None)
        return by_date | conditions.with_lines_in(self._connection, test.periods)

    def _anchors_of(self, node: Node) -> list[Term] | None:
        """Return the rarest terms of which every matching line has one. None if it may have none."""
        if isinstance(node, Or):
            each = [self._anchors_of(child) for child in node.children]
            return None if None in each else [term for terms in each for term in terms or ()]
        if isinstance(node, Group):
            choices = filter(None, map(self._anchors_of, node.required + node.keywords))
            return min(choices, key=self._cost, default=None)
        if not isinstance(node, Leaf) or node.field not in _OF_LINES:
            return None
        term = self._plan.terms[node]
        return None if conditions.with_lines_in(self._connection, term.periods) else [term]

    def _cost(self, terms: list[Term]) -> int:
        return sum(len(self._matcher.postings(term).chunks) for term in terms)


def _finder(term: Term) -> Callable[[str], bool]:
    """Return a test of whether a text that recurs, such as a heading, has the term."""
    locator = Locator([term])
    return cache(lambda text: bool(locator.find(tokens(text), text)))


def _values(text: str, line: Line, day: str | None, document: DocumentInfo) -> Values:
    """Return what a line states. `day` is that of the heading above it."""
    start, end, span = line
    if span and span.kind == "message":  # it is of the day on which it was said, whichever day it speaks of
        said = prose.values(text[start + max(span.bars, default=0) : end], None, document.currency)
        return Values(span.values.day if span.values else None, said.amount, said.currency)
    if span and span.values:
        return span.values if span.values.day or not day else span.values._replace(day=day)
    # Without its column, a figure in a row with names could be anything.
    if span and (span.kind == "code" or (span.table and (span.table.names or span.table.amounts))):
        return Values(day)
    return prose.values(text[start:end], day, document.currency)


def _all(tests: list[_Test]) -> _Test:
    def holds(line: _Facts) -> bool:
        for test in tests:  # noqa: SIM110 - a generator for each of 200,000 rows takes twice as long
            if not test(line):
                return False
        return True

    return tests[0] if len(tests) == 1 else holds


def _clue(anchors: list[Term]) -> re.Pattern[str] | None:
    """Return a pattern that is found in every line with one of the terms."""
    if any(term.signs for term in anchors):
        return None
    forms = {word for term in anchors for word in term.forms}
    for sequence in (sequence for term in anchors for sequence in term.sequences):
        forms.update(max(sequence.slots, key=lambda slot: min(map(len, slot))))
    needed: list[str] = []
    for form in sorted(forms, key=len):
        if not any(shorter in form for shorter in needed):  # most compounds hold the word itself
            needed.append(form)
        if len(needed) > _FEW_FORMS:
            return None
    return re.compile("|".join(map(re.escape, needed)), re.I) if needed else None
