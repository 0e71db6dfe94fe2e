"""Semantic candidates: the query is embedded, and the documents that are similar to it join its matches."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import apsw
from pyroaring import BitMap

from mcp_fts.config import Settings
from mcp_fts.errors import ConfigError, InvalidRequest
from mcp_fts.model.search import Mode, SearchRequest
from mcp_fts.query.tree import FieldTest, Group, Node, Or, Phrase, Query, Word
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.expand.terms import Term
from mcp_fts.search.match.boolean import Matcher, Matches
from mcp_fts.semantic import files
from mcp_fts.store.tables import jobs, vectors
from mcp_fts.text.morphology.dictionary import LANGUAGES, dictionary
from mcp_fts.text.normalise import clean

if TYPE_CHECKING:
    from mcp_fts.semantic.similarity import Similarity

_WITH_WORDS = 2.0  # in a semantic search, this similarity is enough for a document that the words match too
_FEW = 5  # words that so few documents share are as good as a name for them
_DOUBT = 0.2  # a query of unknown words must look this much more like language than like gibberish
_IDENTIFIER = re.compile(
    r"""(?!\d{1,4}-?[^\W\d_]*$) (?=.*\d) .{4}  # A380, RE-2024/0815, 47110815; not 1990s or 20-jährig
      | .*?(?: [^\W_]_+[^\W_] | [a-z][A-Z][a-z] | \w\w(?:[.@]|::)\w\w )  # max_size, maxSize, os.path""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class SemanticQuery:
    mode: Mode  # semantic or hybrid
    weight: float  # of the semantic score
    similarity: "Similarity | None"  # None if the query means nothing to a model: an identifier, or gibberish
    similar: BitMap  # the documents that are more similar than chance would have it
    unembedded: BitMap  # those with a chunk that has no vector yet
    identifiers: list[Term]


def is_wanted(request: SearchRequest, settings: Settings) -> bool:
    """Whether to try. Asking by name for what is not set up is an error that says how to set it up."""
    if request.mode in ("semantic", "hybrid"):
        if not files.installed():
            raise InvalidRequest(files.INSTALL)
        if not settings.semantic:
            raise InvalidRequest("Semantic search is off. To turn it on, run `mcp-fts semantic on`.")
    return settings.semantic and request.mode != "keyword"


def warm_up(settings: Settings) -> None:
    if settings.semantic and files.installed():
        from mcp_fts.semantic import model

        with suppress(ConfigError):  # a search says what is wrong
            model.load(settings)


def embed_query(
    connection: apsw.Connection, settings: Settings, request: SearchRequest, query: Query, plan: Plan
) -> tuple[SemanticQuery | None, list[str]]:
    """The embedded query, or None if the search has to go by keyword; and notes on what is lacking."""
    words = _words(query.root)
    if not words:
        return None, []
    if not files.installed():
        return None, [f"Searched by keyword alone. {files.INSTALL}"]
    embedded, chunks = vectors.coverage(connection)
    error = jobs.get(connection, "error") if embedded < chunks else None
    stored = vectors.model(connection)
    if not (stored and embedded):
        return None, [f"Searched by keyword alone: nothing is embedded yet. {error or ''}".strip()] * (
            chunks > 0
        )

    terms = [plan.terms[word] for word in words if word in plan.terms]
    identifiers = [
        term for term in dict.fromkeys(terms) if _IDENTIFIER.match(term.text) and " " not in term.text
    ]
    similarity = None
    if any(term not in identifiers and any(map(str.isalpha, term.text)) for term in terms):
        # Where it has no syntax, the query goes to the model as it was typed, with its punctuation.
        plain = query.prose or query.root == Group(keywords=tuple(replace(it, boost=1) for it in words))
        text = clean(request.query) if plain else " ".join(word.text for word in words)
        try:
            similarity = _similarity(connection, settings, stored, text, terms)
        except ConfigError as fault:
            return None, [f"Searched by keyword alone. {fault} To mend that, run `mcp-fts semantic on`."]
    semantic = SemanticQuery(
        mode="semantic" if request.mode == "semantic" else "hybrid",
        weight=1.0 if request.mode == "semantic" else settings.semantic_weight,
        similarity=similarity,
        similar=similarity.above(similarity.floor) if similarity else BitMap(),
        unembedded=BitMap(vectors.incomplete(connection) if embedded < chunks else ()),
        identifiers=identifiers,
    )
    lacking = (
        f"Only {embedded:,} of {chunks:,} chunks are embedded; the others are searched by keyword alone."
    )
    return semantic, [f"{lacking} {error or ''}".strip()] * (embedded < chunks)


def widen(
    matches: Matches, semantic: SemanticQuery, matcher: Matcher, plan: Plan, request: SearchRequest
) -> Matches:
    """The matches and the similar documents, which may lack the bare words but must meet all else."""
    root, similarity = plan.root, semantic.similarity
    kept, fillers = matches.unfiltered, matches.fillers
    if semantic.mode == "semantic":
        fillers = BitMap()
        if similarity:
            named = (matcher.postings(term).documents for term in semantic.identifiers)
            kept = kept & similarity.above(_WITH_WORDS).union(semantic.unembedded, *named)
    similar = BitMap()
    excluded = matches.excluded
    if semantic.similar and semantic.weight and request.match != "all" and not request.exact:
        required = root.required + tuple(node for node in root.keywords if not _is_bare(node))
        if sum(not isinstance(node, FieldTest) for node in required) == 1:  # no AND: dog OR cat is two words
            required = tuple(node for node in required if not (isinstance(node, Or) and _is_bare(node)))
        allowed = semantic.similar
        if required:
            allowed = allowed & matcher.documents(Group(required), strict=True)
        similar = allowed.difference(*(matcher.documents(node, strict=True) for node in root.excluded))
        if lost := allowed - similar:
            strict = not (plan.by_relevance or matches.partial)
            lost -= matcher.documents(Group(root.required, root.keywords), strict=strict)  # counted already
            excluded += len(lost.intersection(*(matcher.filtered(c, lost) for c, _ in matches.filtered)))
    added = similar - kept
    filtered = [(c, some & kept | matcher.filtered(c, added)) for c, some in matches.filtered]
    found = kept | added
    counted = found.intersection(*(some for _, some in filtered))
    partial = matches.partial and bool(counted & matches.counted)
    return replace(
        matches,
        unfiltered=found,
        filtered=filtered,
        counted=counted,
        partial=partial,
        fillers=fillers - counted,
        excluded=excluded,
        full=(matches.full & kept | added) if matches.partial else found,
    )


def pinned(semantic: SemanticQuery, matcher: Matcher, plan: Plan, matches: Matches) -> list[BitMap]:
    """The documents that meaning alone may not overtake: each identifier's, and a few with all the words."""
    named = [matcher.postings(term).documents for term in semantic.identifiers]
    if semantic.mode == "hybrid" and not (plan.by_relevance or matches.partial):
        named += [matches.counted] * (len(matches.counted) <= _FEW)
    return named


def _similarity(
    connection: apsw.Connection, settings: Settings, stored: vectors.StoredModel, text: str, terms: list[Term]
) -> "Similarity | None":
    from mcp_fts.semantic import matrix, model
    from mcp_fts.semantic.calibration import Calibration
    from mcp_fts.semantic.similarity import Similarity

    loaded, _ = model.load(settings)
    calibration = Calibration.stored(stored.landmarks, stored.spread)
    if not calibration.is_of(loaded):
        raise ConfigError(f"The vectors are those of {stored.name}, not of the model that is set now.")
    vector = loaded.query(text)
    # The more of its words exist, the more a query may look like gibberish.
    doubt = calibration.gibberish_score(vector) + _DOUBT
    if doubt > 0 and doubt > sum(map(_exists, terms)) / len(terms):
        return None
    return Similarity(matrix.load(connection), calibration, vector)


def _exists(term: Term) -> bool:
    if term.forms or term.sequences:
        return True
    spellings = term.text.lower(), term.text.capitalize()
    return any(dictionary(language)(word) for language in LANGUAGES for word in spellings)


def _words(root: Group) -> list[Word | Phrase]:
    """What a query says about a document's text, without what it excludes."""

    def wanted(node: Node) -> Iterator[Node]:
        if isinstance(node, Group | Or):
            for child in node.children if isinstance(node, Or) else node.required + node.keywords:
                yield from wanted(child)
        else:
            yield node

    return [leaf for leaf in wanted(root) if isinstance(leaf, Word | Phrase) and leaf.field is None]


def _is_bare(node: Node) -> bool:
    if isinstance(node, Or):
        return all(map(_is_bare, node.children))
    if isinstance(node, Group):
        return not (node.required or node.excluded) and all(map(_is_bare, node.keywords))
    return isinstance(node, Word) and node.field is None
