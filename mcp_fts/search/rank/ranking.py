"""Documents in the order of their scores. The order does not depend on the page that is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import apsw

from mcp_fts.search.match.postings import Ids
from mcp_fts.search.rank.first_pass import FirstPass, Scores
from mcp_fts.search.rank.score import Parts, ScoredChunk
from mcp_fts.store.queries import id_array, load

FIRST_PASS_PART = "bm25"  # the one part of a score that was not rescored

_SQL = load("search")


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

    documents: set[int]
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
    if rest := ranking.rest.tolist():
        scored = zip(rest, ranking.rest_scores.tolist(), strict=True)
        following = (
            Ranked(document, {FIRST_PASS_PART: score} if score else {}) for document, score in scored
        )
        yield from below(ranking.best[-1], following) if ranking.best else following
    unscored = ranking.documents.difference(rest, (ranked.document for ranked in ranking.best))
    yield from (Ranked(document, {}) for document in by_column(connection, unscored, "date", "desc"))


def by_column(connection: apsw.Connection, documents: set[int], column: str, order: str) -> list[int]:
    then = "coalesce(created_date, modified_date)" if column == "date" else "id"
    statement = _SQL["sorted"].format(column=column, order=order, then=then)
    return [row[0] for row in connection.execute(statement, (id_array(documents),))] if documents else []


def below(last: Ranked, following: Iterable[Ranked]) -> Iterator[Ranked]:
    """Documents that follow `last` by rule and not by score, scaled so that the scores still fall."""
    factor = None
    for it in following:
        if factor is None:
            factor = min(1.0, 0.99 * last.score / it.score) if it.score else 1.0
        parts = {name: factor * value for name, value in it.parts.items()}
        yield replace(it, parts=parts, sides=(factor * it.sides[0], factor * it.sides[1]))
