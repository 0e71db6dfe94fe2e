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
    sides: tuple[float, float] = (0.0, 0.0)  # in a hybrid search, its keyword and its semantic score

    @property
    def score(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True)
class Ranking:
    """`best` come first, then `rest`, then the other documents: those that no term scores."""

    documents: BitMap
    first_pass: FirstPass
    best: list[Ranked]
    rest: Ids  # as arrays, since few searches get this far
    rest_scores: Scores


class Listing(NamedTuple):
    """Some documents of a ranking, to be shown."""

    documents: list[Ranked]
    ranking: Ranking


def by_score(connection: apsw.Connection, ranking: Ranking) -> Iterator[Ranked]:
    yield from ranking.best
    scored = zip(ranking.rest, ranking.rest_scores, strict=True)
    following = (
        Ranked(int(document), {FIRST_PASS_PART: float(score)} if score else {}) for document, score in scored
    )
    yield from below(ranking.best[-1], following) if ranking.best else following
    unscored = ranking.documents - to_bitmap(ranking.rest) - BitMap(it.document for it in ranking.best)
    yield from (Ranked(document, {}) for document in by_column(connection, unscored, "date", "desc"))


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
            factor = min(1.0, 0.99 * last.score / it.score) if it.score else 1.0
        parts = {name: factor * value for name, value in it.parts.items()}
        yield replace(it, parts=parts, sides=(factor * it.sides[0], factor * it.sides[1]))
