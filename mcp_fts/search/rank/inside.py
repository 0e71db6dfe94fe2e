"""Where in a long document: its chunks, scored by how rare the query's terms are in that document alone.

A company's name is rare in the index and on every page of its report, so it must not choose the passage.
"""

from dataclasses import dataclass, replace

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.document import spans
from mcp_fts.model.documents import innermost
from mcp_fts.model.search import DocumentInfo
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.rank import names
from mcp_fts.search.rank.first_pass import PRESENCE, by_presence
from mcp_fts.search.rank.rescore import score_chunks
from mcp_fts.search.rank.score import IndexSize, ScoredChunk, Scorer, idf
from mcp_fts.store import doc_values
from mcp_fts.store.bitmaps import Ids
from mcp_fts.store.queries import id_array, load

_SQL = load("search")

LEAST_CHUNKS = 100  # in fewer, the index tells better how rare a term is
SCATTERED = 0.3  # what is left of the weight of a term whose chunks never follow each other
BURSTINESS = 2  # how fast that rises with the share of them that do
_FEWEST = 3  # chunks, to tell that
SECTION = 3  # for the terms of the innermost heading, times their share of it
COLUMNS = 0.4  # of a chunk's score, if a term names a column of its table
HEADED = 150  # chunks whose headings are read
READ = 20  # chunks that are scored in full


@dataclass(frozen=True)
class Inside:
    """A document's best chunks in order, and the scorer that has the terms' weights in it."""

    scorer: Scorer
    chunks: list[ScoredChunk]


def inside(connection: apsw.Connection, scorer: Scorer, info: DocumentInfo) -> Inside | None:
    """Return a document's best chunks, or None if it is too short to say how rare a term is."""
    document = BitMap([info.id])
    [count], [words] = doc_values.numbers(connection, ["chunk_count", "word_count"], document)
    if count < LEAST_CHUNKS:
        return None
    factors = {term: _factor(scorer, term, info.id, int(count)) for term in scorer.terms}
    own = scorer.within(info.id, IndexSize(1, int(count), int(words)), factors)
    ids, scores = by_presence(own, document)
    best = np.argsort(-scores, kind="stable")[:HEADED]
    presence = dict(zip(ids[best].tolist(), scores[best].tolist(), strict=True))
    headings = dict(connection.execute(_SQL["headings"], (id_array(presence),)))
    sections = {heading: _section(own, info.id, heading) for heading in set(headings.values())}
    read = sorted(headings, key=lambda chunk: -presence[chunk] - PRESENCE * sections[headings[chunk]])[:READ]
    tabulated = _with_named_columns(connection, own, read)
    chunks = []
    for chunk in score_chunks(connection, own, {info.id: read}, {info.id: info.language})[info.id]:
        parts = chunk.parts | {"section": 0 if chunk.lacks_body else sections[chunk.heading]}
        if chunk.id in tabulated:
            parts["columns"] = COLUMNS * sum(parts.values())
        chunks.append(replace(chunk, score=sum(parts.values()), parts=parts))
    # What has chosen the document does not by itself make a passage.
    naming = {term for term, it in own.terms.items() if info.id in it.postings.named}
    chunks = [chunk for chunk in chunks if (chunk.terms | chunk.heading_terms) - naming] or chunks
    return Inside(own, sorted(chunks, key=lambda chunk: -chunk.score))


def _factor(scorer: Scorer, term: Term, document: int, count: int) -> float:
    """Return a factor up to 1 for how likely a term is what the query is about."""
    postings, total = scorer.terms[term].postings, scorer.index_size.documents
    if not scorer.prose:  # keywords were chosen with care
        return 1
    burstiness = _burstiness(postings.within(document).chunks, count)
    if document in postings.named:
        return burstiness
    # A word that few other documents have is a subject, however it is spread.
    return max(burstiness, idf(len(postings), total) / idf(1, total))


def _burstiness(chunks: Ids, total: int) -> float:
    """Return a factor up to 1 for a term whose chunks follow each other more often than by chance.

    A subject fills a run of chunks. The words that only make up the question, such as "based" or "give", may
    be as rare, but are scattered.
    """
    if len(chunks) < _FEWEST:
        return 1
    following = np.count_nonzero(np.diff(chunks) == 1) / (len(chunks) - 1)
    return min(SCATTERED + BURSTINESS * max(following - len(chunks) / total, 0), 1)


def _section(scorer: Scorer, document: int, heading: str) -> float:
    """Return what a chunk earns for the terms in its heading, but for those of the document's name."""
    words, found = scorer.find("content", innermost(heading))
    found = [each for each in found if document not in scorer.terms[each.term].postings.named]
    if not found:
        return 0
    covered = names.coverage(words, {position for each in found for position in each.positions})
    return SECTION * covered * sum(scorer.closest(found).values())


def _with_named_columns(connection: apsw.Connection, scorer: Scorer, chunks: list[int]) -> set[int]:
    """Return the chunks with a table that has a term in its caption or in a column's name."""
    return {
        chunk
        for chunk, stored in connection.execute(_SQL["spans"], (id_array(chunks),))
        if any(scorer.find("content", " ".join([it.caption, *it.names]))[1] for it in spans.tables(stored))
    }
