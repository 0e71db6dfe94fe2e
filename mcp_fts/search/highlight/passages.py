"""For each document of the page, the chunks to show, and a passage from each."""

from functools import partial

import apsw

from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.model.search import DocumentInfo, Passage
from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.highlight.snippet import Snippet, snippet
from mcp_fts.search.rank.first_pass import FirstPass
from mcp_fts.search.rank.ranking import Ranked
from mcp_fts.search.rank.rescore import score_chunks
from mcp_fts.search.rank.score import ScoredChunk, Scorer
from mcp_fts.store.queries import load
from mcp_fts.text.normalise import visible

_SQL = load("search")
_SEEN_TERM = 0.3  # what a term counts for that an earlier passage of the document has shown


def passages(
    connection: apsw.Connection,
    scorer: Scorer,
    first_pass: FirstPass,
    page: list[tuple[Ranked, DocumentInfo]],
    count: int,
) -> dict[int, tuple[Passage, ...]]:
    known = {ranked.document: list(ranked.chunks) for ranked, _ in page}
    # One more than is needed: a chunk may match only in its overlap or its heading.
    few = [document for document, chunks in known.items() if sum(bool(c.terms) for c in chunks) < count]
    wanted = {document: first_pass.best_chunks(document, count + 1) for document in few}
    for document, chunks in known.items():
        more = wanted.get(document, []) + _with_other_terms(scorer, document, chunks, count)
        wanted[document] = list({*more} - {chunk.id for chunk in chunks})
    further = score_chunks(connection, scorer, wanted, {info.id: info.language for _, info in page})
    return {
        info.id: tuple(
            passage(connection, scorer, chunk, info)
            for chunk in _choose(scorer, info, known[info.id] + further[info.id], count)
        )
        for _, info in page
    }


def _with_other_terms(scorer: Scorer, document: int, chunks: list[ScoredChunk], count: int) -> list[int]:
    """Chunks for the terms that the document holds far from its best chunks."""
    shown = frozenset().union(*(chunk.terms for chunk in chunks))
    others = [
        it
        for term, it in scorer.terms.items()
        if term not in shown and not term.implied and document in it.postings
    ]
    others.sort(key=lambda it: -it.weights[Tier.EXACT])
    return [chunk for it in others[:count] for chunk in it.postings.chunks_of(document)[:2]]


def _choose(scorer: Scorer, info: DocumentInfo, chunks: list[ScoredChunk], count: int) -> list[ScoredChunk]:
    """The best chunk, then those that add most to it. With no match in the text, the document's opening."""
    matching = [chunk for chunk in chunks if chunk.terms]
    if not matching:
        opening = ScoredChunk(info.id << CHUNK_BITS, 0.0, {}, frozenset())
        return [max(chunks, key=lambda chunk: chunk.score, default=opening)] if info.length else []
    chosen: list[ScoredChunk] = []
    shown: set[Term] = set()

    def novelty(chunk: ScoredChunk) -> tuple[float, int]:
        new = sum(scorer.terms[term].weights[Tier.EXACT] for term in chunk.terms - shown) if shown else 0
        return new + _SEEN_TERM * chunk.score, -chunk.id

    while matching and len(chosen) < count:
        chosen.append(best := max(matching, key=novelty))
        matching.remove(best)
        shown |= best.terms
    return chosen


def passage(connection: apsw.Connection, scorer: Scorer, chunk: ScoredChunk, info: DocumentInfo) -> Passage:
    cutter = apsw.pyobject(partial(snippet, scorer, chunk.found))
    cut: Snippet
    [(cut, heading, start, page, page_label, line, attachment)] = connection.execute(
        _SQL["passage"], (chunk.id, cutter)
    )
    return Passage(
        chunk_id=chunk.id,
        text=cut.text,
        highlights=cut.highlights,
        heading=visible(heading),
        page=page,
        page_label=page_label,
        line=line and line + cut.lines,
        attachment=attachment,
        score=chunk.score,
        score_parts={name: value for name, value in chunk.parts.items() if value},
        matched_terms=tuple(dict.fromkeys(cut.text[left:right] for left, right in cut.highlights)),
        term_coverage=sum(not term.implied for term in cut.terms) / max(len(scorer.typed), 1),
        position=min(1.0, (start + cut.offset) / max(info.length, 1)),
    )
