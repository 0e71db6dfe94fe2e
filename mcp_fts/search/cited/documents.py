"""Which documents a citation means: those that have the place, and that the rest of the query names best."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import apsw
import numpy as np
from pyroaring import BitMap

from mcp_fts.catalog.chunks import chunk_places
from mcp_fts.catalog.cited import Place, places
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.query.citations import PAGE, Citation
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.match.postings import Postings
from mcp_fts.search.rank.score import idf
from mcp_fts.store.bitmaps import parse_ids, to_bitmap
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens

_SQL = load("search")
_WORD = re.compile(r"[^\W_]+")

READ = 20  # documents in which the place is looked for
FEW = 3  # documents. Words and filters that leave no more have said which one is meant
OPENING = 200  # characters. Many a text has its title only there
# What a word counts for: in a name as typed, in other capitals or another form; in the opening or the place.
AS_TYPED, SPELT, IN_NAME, IN_OPENING, IN_PLACE = 1.0, 0.95, 0.8, 0.5, 0.3


class Cited(NamedTuple):
    """The places of one document that a citation fits."""

    document: int
    citation: Citation
    places: list[Place]  # empty, if the document is the one named and has no such place
    asked: tuple[Term, ...] = ()  # the query's terms that neither cite the place nor name the document


@dataclass(frozen=True)
class Rest:
    """The query without its citations."""

    postings: dict[Term, Postings]
    scope: BitMap  # the documents that it and the filters allow
    is_question: bool  # so the document need not have all its words
    documents: int  # in the index


class _Naming(NamedTuple):
    weights: dict[Term, float]
    has_abbreviation: bool

    @property
    def weight(self) -> float:
        return sum(self.weights.values())


def cited_documents(connection: apsw.Connection, citation: Citation, rest: Rest) -> list[Cited]:
    """Return the documents that fit best, and the one that is named if it lacks the place."""
    is_page, is_chosen = citation.steps[0].kind == PAGE, len(rest.scope) <= FEW
    namings = _namings(connection, _candidates(connection, citation, rest), citation, rest)
    namings = {document: it for document, it in namings.items() if it.has_abbreviation}
    fits: dict[int, tuple[float, Cited]] = {}
    most = IN_PLACE * sum(_rarity(it.written, rest) for it in rest.postings.values())
    for document, naming in sorted(namings.items(), key=lambda it: -it[1].weight):
        is_named = bool(naming.weights) or (is_chosen and not citation.has_source)
        if naming.weight + most < max((fit for fit, _ in fits.values()), default=0):
            break
        if not is_named and (is_page or citation.has_source):
            continue
        found = places(connection, chunk_places(connection, document), citation)
        # Any list has a 7, so a numbered line counts only in a document that is named, or as 4.2.
        found = [it for it in found if it.is_heading or is_named or "." in citation.steps[0].number]
        asked = tuple(term for term in rest.postings if term not in naming.weights)
        held = [term for term in asked if _holds(found, rest.postings[term])]
        if found and (is_named or rest.is_question or len(held) == len(asked)):
            fit = naming.weight + IN_PLACE * sum(_rarity(rest.postings[term].written, rest) for term in held)
            fits[document] = round(fit, 6), Cited(document, citation, found, asked)
    best = max((fit for fit, _ in fits.values()), default=0)
    return [it for fit, it in fits.values() if fit == best] + _lacking(citation, namings, fits.keys(), rest)


def _candidates(connection: apsw.Connection, citation: Citation, rest: Rest) -> list[int]:
    """Return the documents with most of the query in their names, or in a chunk that has the number."""
    first = citation.steps[0]
    numbered = parse_ids("")
    if first.kind != PAGE:
        phrase = '"' + " ".join(tokens(first.number)) + '"'
        expression = phrase if "." in first.number else f"heading:{phrase}"
        numbered = parse_ids(connection.execute(_SQL["content_matches"], (expression,)).get or "")
    weights = Counter[int]()
    for it in rest.postings.values():
        opening = it.chunks[it.chunks & (1 << CHUNK_BITS) - 1 == 0]
        beside = it.chunks[np.isin(it.chunks, numbered)]
        for share, documents in (
            (IN_NAME, it.named),
            (IN_OPENING / 2, to_bitmap(opening >> CHUNK_BITS)),
            (IN_PLACE, to_bitmap(beside >> CHUNK_BITS)),
        ):
            weight = share * _rarity(documents, rest)
            weights.update(dict.fromkeys(documents & rest.scope, weight))
    with_number = to_bitmap(numbered >> CHUNK_BITS) & rest.scope
    best = sorted(weights, key=lambda it: (-weights[it], it not in with_number))[:READ]
    others = rest.scope if len(rest.scope) <= FEW else with_number
    return list(dict.fromkeys([*best, *others[:READ]]))[:READ]


def _namings(
    connection: apsw.Connection, documents: list[int], citation: Citation, rest: Rest
) -> dict[int, _Naming]:
    """Return how the rest of the query names each document."""
    first_chunks = id_array(it << CHUNK_BITS for it in documents)
    openings = {
        row[0] >> CHUNK_BITS: row[1][:OPENING] for row in connection.execute(_SQL["chunks"], (first_chunks,))
    }
    namings = {}
    for document, _, _, _, name, title, *_, path in connection.execute(
        _SQL["documents"], (id_array(documents),)
    ):
        names = f"{name} {title} {path}"
        in_names, in_opening = set(tokens(names)), set(tokens(openings.get(document, "")))
        typed = set(_WORD.findall(names))  # "V" is a book's number, and "v." is not
        weights = {}
        for term, it in rest.postings.items():
            words = set(tokens(normalise(term.text)))
            if document in it.named:
                share = IN_NAME if not words <= in_names else AS_TYPED if term.text in typed else SPELT
                weights[term] = share * _rarity(it.named, rest)
            elif words <= in_opening:
                weights[term] = IN_OPENING * _rarity(it.written, rest)
        namings[document] = _Naming(weights, set(tokens(citation.abbreviation)) <= in_names | in_opening)
    return namings


def _lacking(
    citation: Citation, namings: dict[int, _Naming], having: Collection[int], rest: Rest
) -> list[Cited]:
    """Return the one document that the query plainly names, if it has no such place."""
    best = max((it.weight for it in namings.values()), default=0)
    named = [document for document, it in namings.items() if it.weight == best > 0]
    if len(named) != 1 or named[0] in having:
        return []
    is_plain = citation.has_source or len(namings[named[0]].weights) == len(rest.postings)
    is_in_name = any(named[0] in it.named for it in rest.postings.values())
    return [Cited(named[0], citation, [])] if is_plain and is_in_name else []


def _holds(found: list[Place], postings: Postings) -> bool:
    ends = ((place.chunks[0].id, place.chunks[-1].id + 1) for place in found)
    return any(np.diff(postings.chunks.searchsorted(it))[0] for it in ends)


def _rarity(documents: BitMap, rest: Rest) -> float:
    return idf(len(documents), rest.documents)
