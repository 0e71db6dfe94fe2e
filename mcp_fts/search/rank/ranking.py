"""Documents in the order of their scores. The order does not depend on the page that is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.search.rank.first_pass import FirstPass, Scores
from mcp_fts.search.rank.score import Parts, ScoredChunk
from mcp_fts.store import doc_values
from mcp_fts.store.bitmaps import Ids, to_bitmap, to_ids

FIRST_PASS_PART = "bm25"  # the one part of a score that was not rescored
_SORTED_FIRST = 500  # documents; few searches get past them


@dataclass(frozen=True)
class Ranked:
    document: int
    parts: Parts
    chunks: tuple[ScoredChunk, ...] = ()  # its best, in order, if it was rescored
    copies: tuple[int, ...] = ()  # the identical documents that are folded into it
    folded: tuple[int, ...] = ()  # the further matches in its conversation that are folded under it
    sides: tuple[float, float] = (0.0, 0.0)  # in a hybrid search, its keyword and its semantic score

    @property
    def score(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True)
class Ranking:
    """`best` come first, then `rest`, then the other documents: those that no term scores.

    Those that are `set_back` follow all the others, in the same order among themselves.
    """

    documents: BitMap
    first_pass: FirstPass
    best: list[Ranked]
    rest: Ids  # as arrays, since few searches get this far
    rest_scores: Scores
    set_back: BitMap  # drafts, spam and trash


class Listing(NamedTuple):
    """Some documents of a ranking, to be shown."""

    documents: list[Ranked]
    ranking: Ranking


def by_score(connection: apsw.Connection, ranking: Ranking, skip: BitMap | None = None) -> Iterator[Ranked]:
    """Yield the documents in order, but for those that are in `skip` when their turn comes."""
    skip = BitMap() if skip is None else skip
    last = None
    for last in _in_order(connection, ranking, ranking.documents - ranking.set_back, skip):
        yield last
    if ranking.set_back:
        following = _in_order(connection, ranking, ranking.set_back, skip)
        yield from below(last, following) if last else following


def _in_order(connection: apsw.Connection, ranking: Ranking, among: BitMap, skip: BitMap) -> Iterator[Ranked]:
    yield from (it for it in ranking.best if it.document in among and it.document not in skip)
    scores = ranking.rest_scores
    if ranking.best and len(scores):
        scores = scores * _scale(ranking.best[-1].score, scores[0])
    for place, document in enumerate(map(int, ranking.rest)):
        if document in among and document not in skip:
            yield Ranked(document, {FIRST_PASS_PART: float(scores[place])} if scores[place] else {})
    unscored = among - to_bitmap(ranking.rest) - BitMap(it.document for it in ranking.best)
    by_date = by_column(connection, unscored, "date", "desc")
    yield from (Ranked(document, {}) for document in by_date if document not in skip)


def by_column(connection: apsw.Connection, documents: BitMap, column: str, order: str) -> Iterator[int]:
    """Equals go by their ids. Documents without a value come last in either order."""
    [keys] = doc_values.numbers(connection, ["recency" if column == "date" else column], documents)
    ids, missing = to_ids(documents), keys == doc_values.NO_NUMBER
    keys = np.where(missing, np.iinfo(np.int64).max, -keys if order == "desc" else keys)
    if order == "desc":
        ids, keys = ids[::-1], keys[::-1]
    early = np.ones(len(keys), bool)
    if len(keys) > _SORTED_FIRST:
        early = keys <= np.partition(keys, _SORTED_FIRST)[_SORTED_FIRST]
    for part in (early, ~early):
        yield from map(int, ids[part][np.argsort(keys[part], kind="stable")])


def below(last: Ranked, following: Iterable[Ranked]) -> Iterator[Ranked]:
    """Documents that follow `last` by rule and not by score, scaled so that the scores still fall."""
    factor = None
    for it in following:
        if factor is None:
            factor = _scale(last.score, it.score)
        parts = {name: factor * value for name, value in it.parts.items()}
        yield replace(it, parts=parts, sides=(factor * it.sides[0], factor * it.sides[1]))


def _scale(last: float, following: float) -> float:
    """Return the factor that puts a score below the last one."""
    return min(1.0, 0.99 * last / following) if following else 1.0
