"""The passages of a cited place: its text from the start, or what the rest of the query asks of it."""

from collections.abc import Iterator
from dataclasses import replace

import apsw

from mcp_fts.catalog.cited import Place
from mcp_fts.model.search import DocumentInfo, Passage
from mcp_fts.search.cited.documents import Cited
from mcp_fts.search.expand.terms import Tier
from mcp_fts.search.highlight.budget import Budget
from mcp_fts.search.highlight.passages import passage
from mcp_fts.search.rank.rescore import score_chunks
from mcp_fts.search.rank.score import ScoredChunk, Scorer

_ELLIPSIS = "…"
_READ = 30  # chunks of a long place that are scored


def cited_passages(
    connection: apsw.Connection,
    scorer: Scorer,
    info: DocumentInfo,
    cited: Cited,
    place: Place,
    budget: Budget,
) -> list[Passage]:
    """Return as much of a place as the budget allows, a passage a chunk. An ellipsis says that it goes on."""
    asked = [term for term in cited.asked if term in scorer.terms and info.id in scorer.terms[term].postings]
    own = Scorer({term: scorer.terms[term].postings for term in asked}, scorer.index_size, prose=scorer.prose)
    (start, end), size = place.extent if place.is_subdivided else place.focus, budget.length
    if end - start > size and not place.is_subdivided and (best := _best_chunk(connection, own, info, place)):
        return [passage(connection, own, best, info, size)[0]]
    if place.is_subdivided and place.focus.start - start > size // 2 and end - start > size:
        start = place.focus.start
    beyond = min(place.run.number_at(start) + budget.passages, len(place.run.chunks))
    stop = min(end, start + size, place.run.starts[beyond])
    shown = list(_stretch(connection, own, info, place, start, stop))
    if place.run.text[stop:end].strip() and not _reaches(shown[-1], place.run.text[start:end]):
        shown[-1] = replace(shown[-1], text=f"{shown[-1].text.removesuffix(_ELLIPSIS)} {_ELLIPSIS}")
    return shown


def _reaches(last: Passage, text: str) -> bool:
    """Whether a passage has the end of this text, as it may where its last sentence is shown whole."""
    return last.text.split()[-5:] == text.split()[-5:]


def _stretch(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, place: Place, start: int, end: int
) -> Iterator[Passage]:
    """Yield the text between two offsets, as a passage for each of its chunks."""
    run = place.run
    for number in range(run.number_at(start), run.number_at(end - 1) + 1):
        [chunk] = _scored(connection, scorer, info, [run.chunks[number].id])
        part = start - run.starts[number], end - run.starts[number]
        yield passage(connection, scorer, replace(chunk, cited=part), info, end - start)[0]


def _best_chunk(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, place: Place
) -> ScoredChunk | None:
    """Return the chunk of a place that matches the asked terms best, if any does."""
    weights = dict.fromkeys((it.id for it in place.chunks), 0.0)
    for it in scorer.terms.values():
        for held in weights.keys() & it.postings.chunks_of(info.id):
            weights[held] += it.weights[Tier.EXACT]
    read = sorted(filter(weights.get, weights), key=lambda chunk: -weights[chunk])[:_READ]
    starts = dict(zip((it.id for it in place.run.chunks), place.run.starts, strict=False))
    for chunk in _scored(connection, scorer, info, read):
        if chunk.terms and not chunk.lacks_body:
            # A clause may share its first and last chunk with others.
            start, end = (it - starts[chunk.id] for it in place.extent)
            is_shared = start > 0 or end < place.run.chunks[chunk.id - place.run.chunks[0].id].length
            return replace(chunk, cited=(start, end)) if is_shared else chunk
    return None


def _scored(
    connection: apsw.Connection, scorer: Scorer, info: DocumentInfo, ids: list[int]
) -> list[ScoredChunk]:
    return score_chunks(connection, scorer, {info.id: ids}, {info.id: info.language})[info.id]
