"""The third stage: which documents a query matches. Each leaf is a set of documents, and sets combine."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import apsw
from pyroaring import BitMap

from mcp_fts.model.search import Match
from mcp_fts.query.filters import Condition, conditions
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import FieldTest, Group, Leaf, Node, Or, Phrase
from mcp_fts.search.expand.plan import Expander, Plan
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.match import scan
from mcp_fts.search.match.filters import filtered
from mcp_fts.search.match.postings import Postings, postings
from mcp_fts.store import doc_values
from mcp_fts.text.folding import fold


@dataclass(frozen=True)
class Matches:
    """Sets of document ids."""

    unfiltered: BitMap  # what the query matches
    filtered: list[tuple[Condition, BitMap]]  # for each filter, what passes it
    counted: BitMap  # what passes all filters: the total
    partial: bool  # whether those lack some of the keywords, since none has them all
    fillers: BitMap  # beside full matches, the partial ones that may fill the first page
    excluded: int  # how many documents the query's exclusions took away
    full: BitMap  # of `unfiltered`, those with all the keywords; other filters would count only these

    @property
    def filters(self) -> list[Condition]:
        return [condition for condition, _ in self.filtered]

    @property
    def by_field(self) -> list[tuple[str, BitMap]]:
        return [(condition.field, documents) for condition, documents in self.filtered]


class Matcher:
    """Evaluates trees for one search, and keeps each term's postings for the stages that follow."""

    def __init__(
        self, connection: apsw.Connection, expander: Expander, custom_fields: Collection[str]
    ) -> None:
        self._connection = connection
        self._expander = expander
        self.custom_fields = custom_fields
        self._postings: dict[Term, Postings] = {}
        self._tests: dict[FieldTest, BitMap] = {}
        self.scanned: BitMap | None = None  # the documents that the rest of a query with signs chooses

    def match(
        self, plan: Plan, filters: list[Condition], match: Match, among: BitMap | None = None
    ) -> Matches:
        """Return the matches. Signs are only looked for `among` these documents, if any are given."""
        self.scanned = self._to_scan(plan, filters, match, among)
        strict = not plan.by_relevance
        found = self.documents(plan.root, strict=strict)
        may_relax = match == "auto" and strict and bool(plan.keywords)
        relaxed = self.documents(plan.root, strict=False) if may_relax else found
        by_filter = [(condition, self.filtered(condition, relaxed)) for condition in filters]
        passing = relaxed.intersection(*(documents for _, documents in by_filter)) if filters else relaxed
        full, counted = found, found & passing
        if partial := bool(passing and not counted):
            found, counted, strict = relaxed, passing, False
        excluded = 0
        if (lenient := without_exclusions(plan.root)) != plan.root:
            before = self.documents(lenient, strict=strict) - found
            for condition in filters:
                before = self.filtered(condition, before)
            excluded = len(before)
        by_filter = [(condition, documents & found) for condition, documents in by_filter]
        return Matches(found, by_filter, counted, partial, passing - counted, excluded, full)

    def postings(self, term: Term) -> Postings:
        if term not in self._postings:
            scanned = self._everything if self.scanned is None and term.signs else self.scanned
            self._postings[term] = postings(self._connection, term, scanned or BitMap())
        return self._postings[term]

    def documents(self, node: Node, *, strict: bool) -> BitMap:
        """If `strict`, with all the keywords of each group; else with some. The caller must not change it."""
        match node:
            case Group():
                return self._group(node, strict)
            case Or():
                return BitMap().union(*(self.documents(child, strict=strict) for child in node.children))
            case FieldTest():
                if node not in self._tests:
                    self._tests[node] = self.filtered(self.condition(node), None)
                return self._tests[node]
        return self.postings(self._expander.terms[node]).documents if strict else self._any([node])

    def by_halves(self, compound: Term) -> BitMap:
        """The documents that have both of its halves, anywhere."""
        each = [self.postings(half).documents for half in compound.halves]
        return BitMap.intersection(*each) if each else BitMap()

    def quoted(self, text: str) -> list[Postings]:
        """Of a text as an exact phrase; of each of its pieces, if it is long."""
        group = self._expander.group(Group((Phrase(text, 0),)), ranks=False)
        return [self.postings(self._expander.terms[leaf]) for leaf in leaves(group) if isinstance(leaf, Leaf)]

    def condition(self, test: FieldTest) -> Condition:
        [condition] = conditions([test.filter], self.custom_fields)
        if not test.without:
            return condition
        label = f"{condition.label}, without {' and '.join(test.without)}"
        return replace(condition, label=label, without=tuple(map(fold, test.without)))

    def filtered(self, condition: Condition, among: BitMap | None) -> BitMap:
        if condition.clause is None:
            return filtered(self._connection, condition, among)
        found = self.documents(self._expander.group(Group((condition.clause,)), ranks=False), strict=True)
        return found if among is None else found & among

    def _group(self, group: Group, strict: bool) -> BitMap:
        needed = [self.documents(node, strict=strict) for node in group.required]
        if strict:
            needed += [self.documents(node, strict=True) for node in group.keywords]
        elif group.keywords and not any(map(_is_text, group.required)):
            needed.append(self._any(group.keywords))
        found = BitMap.intersection(*sorted(needed, key=len)) if needed else self._everything
        # What is excluded means the same however the rest is matched.
        return found.difference(*(self.documents(node, strict=True) for node in group.excluded))

    def _any(self, nodes: Sequence[Node]) -> BitMap:
        """The partial matches of any of these. There, its halves stand in for an absent compound."""
        terms = [self._expander.terms[node] for node in nodes if isinstance(node, Leaf)]
        found = BitMap().union(*(self.postings(term).written for term in terms))
        found.update(*(self.by_halves(term) for term in terms if not self.postings(term)))
        return found.union(*(self.documents(it, strict=False) for it in nodes if not isinstance(it, Leaf)))

    def _to_scan(
        self, plan: Plan, filters: list[Condition], match: Match, among: BitMap | None
    ) -> BitMap | None:
        """Return the documents to read for terms without a word, or None if there is no such term."""
        if not (terms := len({term for term in self._expander.terms.values() if term.signs})):
            return None
        rest = self._without_signs(plan.root)
        chosen = self.documents(Group(rest.required), strict=False)
        chosen = chosen if among is None else chosen & among
        for condition in filters:
            chosen = self.filtered(condition, chosen)
        # A sign alone may be a partial match, so the other keywords choose only to keep within the limit.
        if match == "all" or not scan.fits(self._connection, chosen, terms):
            chosen = chosen & self.documents(rest, strict=False)
        scan.check(self._connection, chosen, terms)
        return chosen

    def _without_signs(self, group: Group) -> Group:
        """Return a group that matches whatever this one may, and that needs no scan."""

        def is_indexed(node: Node) -> bool:
            return not any(isinstance(it, Leaf) and self._expander.terms[it].signs for it in leaves(node))

        keywords = tuple(node for node in group.keywords if isinstance(node, Leaf) and is_indexed(node))
        is_whole = all(isinstance(node, Leaf) for node in group.keywords)
        return Group(tuple(filter(is_indexed, group.required)), keywords if is_whole else ())

    @cached_property
    def _everything(self) -> BitMap:
        return doc_values.documents(self._connection)


def without_exclusions(group: Group) -> Group:
    def inner(node: Node) -> Node:
        if isinstance(node, Or):
            return Or(tuple(map(inner, node.children)))
        return without_exclusions(node) if isinstance(node, Group) else node

    return Group(tuple(map(inner, group.required)), tuple(map(inner, group.keywords)), (), group.preferred)


def _is_text(node: Node) -> bool:
    """A required phrase or word is enough for a partial match; a field clause is not."""
    return isinstance(node, Leaf) and node.field is None
