"""What would improve a search. Each sentence is counted in this index, and none is a general tip."""

from collections.abc import Iterator
from dataclasses import replace

import apsw
from pyroaring import BitMap

from mcp_fts.config import Settings
from mcp_fts.model.search import SearchRequest
from mcp_fts.query.filters import Condition
from mcp_fts.query.printer import to_text
from mcp_fts.query.tree import Group, Leaf, Node, Phrase, Regex, Wildcard, Word
from mcp_fts.search.searcher import Search, without_passages
from mcp_fts.search.suggest import did_you_mean
from mcp_fts.search.unread import FEW_RESULTS
from mcp_fts.text.wording import counted

VERY_COMMON = 0.5  # of the documents, at least

_NEARLY_ALL = 0.8
_FEW_DOCUMENTS = 4  # in a smaller index, shares say nothing
_CLAUSES = 12  # past so many, no single one is to blame
_COMMONER = 10  # times as many documents make a near spelling the likelier one
_WIDE = 500  # words of a wildcard


def advice(connection: apsw.Connection, settings: Settings, search: Search) -> Iterator[str]:
    def total(query: str, exact: bool = search.request.exact) -> int:
        """Of the documents with all of a query, under the same filters."""
        request = SearchRequest(query, "all", exact, search.request.filters, "modified_date", mode="keyword")
        return len(without_passages(connection, request, settings).matches.counted)

    indexed = search.ranker.scorer.index_size.documents
    wanted = [(leaf, term) for leaf, term in search.plan.terms.items() if term.weight]
    for leaf, term in wanted[:_CLAUSES]:
        doc_freq = len(search.matcher.postings(term))
        if indexed >= _FEW_DOCUMENTS and doc_freq >= _NEARLY_ALL * indexed:
            yield f"{shown(leaf)} is in {doc_freq:,} of {indexed:,} documents, so it hardly narrows or ranks."
        if isinstance(leaf, Wildcard | Regex) and len(term.forms) >= _WIDE:
            yield f"{shown(leaf)} stands for {len(term.forms):,} words. More letters would narrow it."
        if isinstance(leaf, Phrase) and not doc_freq and (apart := total(to_text(loosened(leaf)))):
            some = counted(apart, "document")
            yield f"The words of {shown(leaf)} are in {some}, but apart. Drop the quotes."
        if isinstance(leaf, Word) and 0 < doc_freq < FEW_RESULTS and indexed >= _COMMONER * doc_freq:
            other = did_you_mean(connection, leaf.text)
            if other and other.lower() not in term.forms and (more := total(other)) >= _COMMONER * doc_freq:
                some = counted(doc_freq, "document")
                yield f"{shown(leaf)} is in only {some}, {other} in {more:,}. Is it misspelt?"

    strict = _passing(search, search.plan.root)
    if not strict and not search.plan.by_relevance:
        yield from _emptying_clauses(search)
    too_exact = search.request.exact and len(strict) < FEW_RESULTS
    if too_exact and (more := total(to_text(search.plan.root), exact=False)) > len(strict):
        some = counted(more, "document")
        yield f"Without `exact`, other forms of the words count too, and {some} would match."


def loosened(phrase: Phrase) -> Group:
    return Group(keywords=tuple(Word(word, phrase.field) for word in phrase.text.split()))


def shown(node: Node) -> str:
    text = node.text if isinstance(node, Leaf) and node == Word(node.text) else to_text(node)
    return text if len(text) <= 100 else text[:99] + "…"


def filter_text(condition: Condition) -> str:
    return f"{condition.field} {condition.operator} {condition.label[:100]}"


def _emptying_clauses(search: Search) -> Iterator[str]:
    root = search.plan.root
    clauses = [(role, node) for role in ("keywords", "required", "excluded") for node in getattr(root, role)]
    for role, node in dict.fromkeys(clauses) if 1 < len(clauses) <= _CLAUSES else ():
        rest = replace(root, **{role: tuple(other for other in getattr(root, role) if other != node)})
        if (rest.keywords or rest.required) and (left := _passing(search, rest)):
            clause = f"NOT {shown(node)}" if role == "excluded" else shown(node)
            yield f"No document meets every clause. Without {clause}, {counted(len(left), 'document')} would."


def _passing(search: Search, group: Group) -> BitMap:
    found = search.matcher.documents(group, strict=True)
    for condition in search.filters:
        found = search.matcher.filtered(condition, found)
    return found
