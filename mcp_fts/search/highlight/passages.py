"""For each document of the page, the chunks to show, and a passage from each."""

import weakref
from collections.abc import Iterator
from typing import NamedTuple

import apsw

from mcp_fts.catalog.threads import OwnWords
from mcp_fts.document.lines import layout_of
from mcp_fts.model.documents import CHUNK_BITS, id_range
from mcp_fts.model.search import BEST_PAGES, DocumentInfo, Passage
from mcp_fts.search.expand.terms import Term, Tier
from mcp_fts.search.highlight.budget import SHORTEST, SNIPPET_LENGTH, Budget
from mcp_fts.search.highlight.snippet import Cutter, Snippet
from mcp_fts.search.rank.first_pass import FirstPass
from mcp_fts.search.rank.inside import Inside, inside
from mcp_fts.search.rank.ranking import Ranked
from mcp_fts.search.rank.rescore import score_chunks
from mcp_fts.search.rank.score import ScoredChunk, Scorer
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.normalise import visible

_SQL = load("search")
_SEEN_TERM = 0.3  # what a term counts for that an earlier passage of the document has shown
_SEEN_TERM_INSIDE = 3  # in a long document, some chunk has each word of a question by chance
_RIVAL = 0.6  # with this share of the best chunk's score, another may hold the answer as well
_FIRST_SHARE = 0.6  # of the budget, beside such a rival
_MOST_OF_QUERY, _MUCH_OF_QUERY = 0.5, 0.3  # shares of its weight
_FOR_PAGES = 12  # chunks whose pages may be named
_CHECKED = 4  # further chunks that are read to learn whether a hit has more matches


class Shown(NamedTuple):
    passages: tuple[Passage, ...]
    more_matches: bool
    best_pages: tuple[int, ...] = ()


def passages(
    connection: apsw.Connection,
    scorer: Scorer,
    first_pass: FirstPass,
    ranked: Ranked,
    info: DocumentInfo,
    budget: Budget,
) -> Shown:
    def scored(ids: set[int]) -> list[ScoredChunk]:
        if not ids:
            return []
        return score_chunks(connection, scorer, {info.id: list(ids)}, {info.id: info.language})[info.id]

    chunks = list(ranked.chunks)
    if local := _inside(connection, scorer, first_pass, info, budget):
        scorer, chunks = local.scorer, local.chunks
    count = budget.passages if budget.is_fixed or budget.is_ample else 1
    # One more than is needed: a chunk may match only in its overlap or an outer heading.
    wanted = first_pass.best_chunks(info.id, count + 1) if sum(map(_matches, chunks)) < count else []
    if not local:
        wanted += _with_other_terms(scorer, info.id, chunks, budget.passages)
    chunks += scored({*wanted} - {chunk.id for chunk in chunks})
    seen = _SEEN_TERM_INSIDE if local else _SEEN_TERM
    chosen = _choose(scorer, chunks, budget.passages, seen) or _opening(info, chunks)
    if chosen and chosen[0].is_only_named and not budget.is_fixed:
        opening = _section_opening(connection, chosen[0])
        chunks += scored({*opening} - {chunk.id for chunk in chunks})
        start = min((it for it in chunks if it.id in opening), key=lambda it: (it.lacks_body, it.id))
        chosen = [start, *(chunk for chunk in chosen if chunk is not start)][: budget.passages]
    cut = list(_within_budget(connection, scorer, info, chosen, budget))

    complete = {passage.chunk_id for passage, is_complete in cut if is_complete}
    unscored = _matching_chunks(scorer, info.id, _CHECKED + len(chunks) + 1) - {chunk.id for chunk in chunks}
    more = (
        len(unscored) > _CHECKED
        or any(chunk.id not in complete and _has_typed(chunk) for chunk in chunks)
        or any(map(_has_typed, scored(unscored)))
    )
    own_words = OwnWords(connection, info)
    shown = tuple(own_words.checked(passage) for passage, _ in cut)
    if not (more and info.pages):
        return Shown(shown, more)
    ordered = [chunk.id for chunk in chunks if _matches(chunk)] + first_pass.best_chunks(info.id, _FOR_PAGES)
    return Shown(shown, more, _best_pages(connection, ordered, shown))


def _inside(
    connection: apsw.Connection, scorer: Scorer, first_pass: FirstPass, info: DocumentInfo, budget: Budget
) -> Inside | None:
    """Return a long document's own order of chunks, where the query's terms may weigh otherwise in it."""
    is_named = info.id in first_pass.identities
    if len(scorer.terms) > 1 and (is_named or scorer.prose) and budget.length > 2 * SHORTEST:
        return inside(connection, scorer, info)
    return None


def _best_pages(
    connection: apsw.Connection, chunks: list[int], shown: tuple[Passage, ...]
) -> tuple[int, ...]:
    """Return the first few pages of these chunks that no passage shows."""
    pages = dict(connection.execute(_SQL["pages"], (id_array(chunks),)))
    seen = {each.page for each in shown}
    ordered = dict.fromkeys(pages[chunk] for chunk in chunks if chunk in pages)
    return tuple(page for page in ordered if page not in seen)[:BEST_PAGES]


def _section_opening(connection: apsw.Connection, chunk: ScoredChunk) -> range:
    """The ids of the first two chunks of its section, up to its own: the first may hold only the heading."""
    lowest, _ = id_range(chunk.id >> CHUNK_BITS)
    first = connection.execute(_SQL["section_start"], (lowest, chunk.id, chunk.heading)).get
    return range(first, min(first + 1, chunk.id) + 1)


def _matches(chunk: ScoredChunk) -> bool:
    return bool(chunk.terms or chunk.parts.get("definition"))


def _has_typed(chunk: ScoredChunk) -> bool:
    return any(not term.implied for term in chunk.terms)


def _matching_chunks(scorer: Scorer, document: int, most: int) -> set[int]:
    typed = (it.postings for term, it in scorer.terms.items() if not term.implied)
    return {chunk for postings in typed for chunk in postings.chunks_of(document, most)}


def _with_other_terms(scorer: Scorer, document: int, chunks: list[ScoredChunk], count: int) -> list[int]:
    """Chunks for the terms that the document holds far from its best chunks."""
    shown = frozenset().union(*(chunk.terms | chunk.heading_terms for chunk in chunks))
    others = [
        it
        for term, it in scorer.terms.items()
        if term not in shown and not term.implied and document in it.postings
    ]
    others.sort(key=lambda it: -it.weights[Tier.EXACT])
    return [chunk for it in others[:count] for chunk in it.postings.chunks_of(document, 2)]


def _choose(scorer: Scorer, chunks: list[ScoredChunk], count: int, seen: float) -> list[ScoredChunk]:
    """The best chunk, then those that add most to it. Navigation and bare headings are a last resort."""
    matching = [chunk for chunk in chunks if _matches(chunk)]
    matching = [chunk for chunk in matching if not chunk.lacks_body] or matching
    chosen: list[ScoredChunk] = []
    shown: set[Term] = set()

    def novelty(chunk: ScoredChunk) -> tuple[float, int]:
        new = sum(scorer.terms[term].weights[Tier.EXACT] for term in chunk.terms - shown) if shown else 0
        return new + seen * chunk.score, -chunk.id

    while matching and len(chosen) < count:
        chosen.append(best := max(matching, key=novelty))
        matching.remove(best)
        shown |= best.terms | best.heading_terms
    return chosen


def _opening(info: DocumentInfo, chunks: list[ScoredChunk]) -> list[ScoredChunk]:
    """For a document with no match in its text."""
    first = ScoredChunk(info.id << CHUNK_BITS, 0.0, {}, frozenset())
    return [max(chunks, key=lambda chunk: chunk.score, default=first)] if info.length else []


def _within_budget(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, chunks: list[ScoredChunk], budget: Budget
) -> Iterator[tuple[Passage, bool]]:
    """A further passage needs room, unless it shows a keyword that would otherwise seem to be missing."""
    left, is_ample = budget.length, budget.is_ample
    for number, chunk in enumerate(chunks):
        new = chunk.terms - chunks[0].terms - chunks[0].heading_terms
        if budget.is_fixed:
            size = budget.length // budget.passages
        elif not number:
            has_rival = is_ample and chunks[1:] and chunks[1].score >= _RIVAL * chunk.score
            size = int(left * _FIRST_SHARE) if has_rival else left
        elif is_ample and left >= SHORTEST and chunk.score >= _RIVAL * chunks[0].score:
            size = left
        elif is_ample and left >= SHORTEST and scorer.share(chunk.terms) >= _MOST_OF_QUERY:
            size = min(left, SNIPPET_LENGTH)
        elif not scorer.prose and budget.length > 2 * SHORTEST and scorer.share(new) >= _MUCH_OF_QUERY:
            size = SHORTEST
        else:
            return
        yield (cut := passage(connection, scorer, chunk, info, SHORTEST if chunk.lacks_body else size))
        left -= len(cut[0].text)


def passage(
    connection: apsw.Connection, scorer: Scorer, chunk: ScoredChunk, info: DocumentInfo, size: int
) -> tuple[Passage, bool]:
    """With whether it shows all of the chunk's matches."""
    opens_event = info.file_type == "calendar" and chunk.id == info.id << CHUNK_BITS  # with time and place
    cutter = Cutter(scorer, chunk, layout_of(info.file_type, info.file_extension), size, opens_event)
    cut: Snippet
    # A cached statement keeps its bindings, and so would keep all the postings of the last search.
    [(cut, heading, start, *place)] = connection.execute(
        _SQL["passage"], (chunk.id, apsw.pyobject(weakref.proxy(cutter)))
    )
    page, page_label, line, attachment, ocr, quoted, role, detail, chart, overleaf, attachment_type = place
    found = Passage(
        chunk_id=chunk.id,
        text=cut.text,
        highlights=cut.highlights,
        heading=visible(heading),
        page=page,
        page_label=page_label,
        line=line and line + cut.lines,
        attachment=attachment,
        ocr=bool(ocr),
        quoted=bool(quoted),
        role=role,
        role_detail=detail,
        chart=bool(chart),
        overleaf=overleaf is not None and cut.end > overleaf,
        attachment_type=attachment_type,
        row=cut.row,
        score=chunk.score,
        score_parts={name: value for name, value in chunk.parts.items() if value},
        matched_terms=tuple(dict.fromkeys(cut.text[left:right] for left, right in cut.highlights)),
        term_coverage=sum(not term.implied for term in cut.terms) / max(len(scorer.typed), 1),
        position=min(1.0, (start + cut.offset) / max(info.length, 1)),
    )
    return found, cut.is_complete
