"""A query, evaluated on single lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.chunks import ChunkPlace, ChunkRun
from mcp_fts.document.lines import Line, layout_of, lines
from mcp_fts.model.documents import CHUNK_BITS, id_range
from mcp_fts.model.search import DocumentInfo
from mcp_fts.query.tree import FieldTest, Group, Leaf, Node, Or
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.match.boolean import Matcher
from mcp_fts.search.match.positions import Locator, Occurrence
from mcp_fts.search.match.postings import union
from mcp_fts.text.tokens import tokens

_OF_LINES = (None, "content")  # a clause on any other field speaks of the document
_FEW_FORMS = 100  # a pattern finds so many faster than every line is tokenised


class LineMatch(NamedTuple):
    run: ChunkRun
    spans: list[Line]  # all the lines of the run
    number: int  # of this one
    found: list[Occurrence]

    @property
    def chunk(self) -> ChunkPlace:
        return self.run.chunks[self.run.number_at(self.spans[self.number][0])]

    @property
    def chunk_text(self) -> str:
        return self.run.text_of(self.run.number_at(self.spans[self.number][0]))


class LineMatcher:
    def __init__(self, connection: apsw.Connection, plan: Plan, matcher: Matcher) -> None:
        self._connection = connection
        self._plan = plan
        self._matcher = matcher
        self._locator = Locator(term for term in plan.terms.values() if term.field in _OF_LINES)
        self._anchors = self._anchors_of(plan.root)
        self._clue = _clue(self._anchors) if self._anchors else None

    def candidates(self, documents: BitMap) -> dict[int, list[int]] | None:
        """The chunks of these documents in which a line may match. None if that is every chunk."""
        if self._anchors is None:
            return None
        found = defaultdict(list)
        for chunk in union([self._matcher.postings(term).chunks for term in self._anchors]).tolist():
            if chunk >> CHUNK_BITS in documents:
                found[chunk >> CHUNK_BITS].append(chunk)
        return found

    def matches(self, document: DocumentInfo, chunks: list[int], context: int) -> Iterator[LineMatch]:
        layout = layout_of(document.file_type, document.file_extension)
        for run in self._runs(document.id, chunks, context):
            spans = list(lines(run.text, run.spans, layout))
            for number in self._suspects(run.text, spans):
                start, end, _ = spans[number]
                text = run.text[start:end]
                found = self._locator.find(tokens(text), text, document.language)
                heading = run.chunks[run.number_at(start)].heading
                if self._holds(self._plan.root, {it.term for it in found}, document.id, heading):
                    yield LineMatch(run, spans, number, [it for it in found if it.term.weight])

    def _runs(self, document: int, chunks: list[int], context: int) -> Iterator[ChunkRun]:
        """The chunks with enough around them that their lines and context are whole. No two runs overlap."""
        lowest, highest = id_range(document)
        margin = (context + 1) // 2  # chunks, each of which has at least two lines but for rare ones
        ranges: list[list[int]] = []
        for chunk in chunks:
            if not ranges or chunk > ranges[-1][1]:
                first = max(self._past_line(chunk, -1) - margin, lowest)
                if not ranges or first > ranges[-1][1]:
                    ranges.append([first, chunk])
            if chunk + margin >= ranges[-1][1]:
                ranges[-1][1] = min(self._past_line(chunk, 1) + margin, highest)
        return (ChunkRun(self._connection, first, last) for first, last in ranges)

    def _past_line(self, chunk: int, step: int) -> int:
        """The nearest other chunk in that direction that has a line break, or the document's end."""
        lowest, highest = id_range(chunk >> CHUNK_BITS)
        while lowest <= chunk + step <= highest:
            chunk += step
            text = ChunkRun(self._connection, chunk, chunk).text
            if not text or "\n" in text:
                break
        return chunk

    def _suspects(self, text: str, spans: list[Line]) -> Iterator[int]:
        """The numbers of the lines that may have an anchor."""
        for number, (start, end, _) in enumerate(spans):
            if not self._clue or self._clue.search(text, start, end):
                yield number

    def _holds(self, node: Node, terms: set[Term], document: int, heading: str) -> bool:
        if isinstance(node, Or):
            return any(self._holds(child, terms, document, heading) for child in node.children)
        if isinstance(node, Group):
            return all(
                self._holds(it, terms, document, heading) for it in node.required + node.keywords
            ) and not any(self._holds(it, terms, document, heading) for it in node.excluded)
        if isinstance(node, FieldTest) or node.field not in (*_OF_LINES, "heading"):
            return document in self._matcher.documents(node, strict=True)
        term = self._plan.terms[node]
        return (
            bool(Locator([term]).find(tokens(heading), heading)) if node.field == "heading" else term in terms
        )

    def _anchors_of(self, node: Node) -> list[Term] | None:
        """The rarest terms of which every matching line has one. None if a line may match without any."""
        if isinstance(node, Or):
            each = [self._anchors_of(child) for child in node.children]
            return None if None in each else [term for terms in each for term in terms or ()]
        if isinstance(node, Group):
            choices = filter(None, map(self._anchors_of, node.required + node.keywords))
            return min(choices, key=self._cost, default=None)
        return [self._plan.terms[node]] if isinstance(node, Leaf) and node.field in _OF_LINES else None

    def _cost(self, terms: list[Term]) -> int:
        return sum(len(self._matcher.postings(term).chunks) for term in terms)


def _clue(anchors: list[Term]) -> re.Pattern[str] | None:
    """A pattern that is found in every line with one of the terms."""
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
