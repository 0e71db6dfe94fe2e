"""The words of this index that a wildcard, a fuzzy word or a regular expression stands for."""

import fnmatch
import re
import time
from collections.abc import Iterable, Iterator
from typing import Any

import apsw

from mcp_fts.errors import InvalidRequest
from mcp_fts.query.limits import MAX_EXPANSION, MAX_REGEX_SECONDS
from mcp_fts.query.terms import compile_regex
from mcp_fts.query.tree import Fuzzy, Regex, Wildcard
from mcp_fts.store import queries
from mcp_fts.text.morphology.keys import spellings
from mcp_fts.text.normalise import normalise, spelled
from mcp_fts.text.tokens import tokens

Counted = tuple[str, int]  # a word, and how many documents hold it

_SQL = queries.load("vocabulary")
_LETTERS = re.compile(r"[^*?]+")
_SIGNS = re.compile(r"[*?]")


def words_for(
    connection: apsw.Connection, leaf: Wildcard | Fuzzy | Regex, *, exact: bool = False
) -> list[Counted]:
    """Every word that matches, commonest first. If `exact`, only as it is written."""
    if isinstance(leaf, Wildcard):
        matches = wildcard(connection, leaf.text, folded=not exact, lemmas=not exact)
    elif isinstance(leaf, Fuzzy):
        matches = _fuzzy(connection, leaf, exact)
    else:
        matches = _regex(connection, leaf.text)
    found: dict[str, int] = {}
    for word, documents in matches:
        found[word] = documents
        if len(found) > MAX_EXPANSION:
            raise InvalidRequest(
                f"The pattern {leaf.text} is too wide: it matches more than {MAX_EXPANSION:,} different "
                "words. Give more of its letters."
            )
    return commonest_first(found.items())


def wildcard(connection: apsw.Connection, text: str, *, folded: bool, lemmas: bool) -> Iterator[Counted]:
    """The words that match as written, in a folded spelling or by a lemma. A word may come more than once."""
    written = _LETTERS.sub(lambda letters: indexed(letters[0]), text)
    # Only the written-out spelling: künd* is kuend*, but not kund*, which would find Kunde.
    key = _LETTERS.sub(lambda letters: spellings(letters[0])[0], written)
    is_word, is_key = (re.compile(fnmatch.translate(pattern)).match for pattern in (written, key))
    for word, documents, keys in _candidates(connection, written, key, lemmas):
        if is_word(word) or (folded and any(map(is_key, keys.split()))):
            yield word, documents


def indexed(word: str) -> str:
    """One word as the index has it."""
    return "".join(tokens(normalise(word)))


def counted(connection: apsw.Connection, words: Iterable[str]) -> Iterator[Any]:
    """The given words that are in the index, each with its number of documents."""
    return connection.execute(_SQL["counted"], {"words": queries.text_array(words)})


def commonest_first(words: Iterable[Counted]) -> list[Counted]:
    return sorted(words, key=lambda pair: (-pair[1], pair[0]))


def _candidates(connection: apsw.Connection, written: str, key: str, lemmas: bool) -> Iterator[Any]:
    """Words that may match, found by the pattern's longer fixed end if it has one."""
    pieces = _SIGNS.split(key)
    start, end = pieces[0], pieces[-1]
    # `reversed` holds no lemmas, so a start is better than an end unless it is too short to narrow much.
    if start and (len(start) > 1 or len(end) < 2):
        sources = ["by_start"]
    else:
        sources = ["by_end" if end else "by_any_spelling", *(["by_any_lemma"] if lemmas else [])]
    bindings = {
        "start": start,
        "end_reversed": end[::-1],
        "loose": "*".join(["", *filter(None, pieces), ""]),
        "written": written,
        "lemmas": lemmas,
    }
    for source in [*sources, "without_keys"]:
        yield from connection.execute(_SQL[f"candidates_{source}"], bindings)


def _fuzzy(connection: apsw.Connection, leaf: Fuzzy, exact: bool) -> Iterator[Counted]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    word = indexed(leaf.text)
    lengths = {"shortest": len(word) - leaf.edits, "longest": len(word) + leaf.edits}
    words = (connection.execute(_SQL["of_length"], lengths).get or "").split()
    near = process.extract(word, words, scorer=OSA.distance, score_cutoff=leaf.edits, limit=None)
    yield from counted(connection, (found for found, _, _ in near))
    if not exact:  # Mueller~1 finds Müller, as Mueller does
        for spelling in spellings(word):
            yield from connection.execute(_SQL["spelt_alike"], {"spelling": spelling})


def _regex(connection: apsw.Connection, text: str) -> Iterator[Counted]:
    matches = compile_regex(text).fullmatch
    vocabulary = connection.execute(_SQL["all"]).get or ""
    deadline = time.monotonic() + MAX_REGEX_SECONDS
    found = []
    try:
        for word, shown in zip(vocabulary.split(), spelled(vocabulary).split(), strict=True):
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            if matches(shown, timeout=left):
                found.append(word)
                if len(found) > MAX_EXPANSION:
                    break
    except TimeoutError as error:
        raise InvalidRequest(
            f"/{text}/ was stopped after {MAX_REGEX_SECONDS} seconds. Simplify it, or use a wildcard."
        ) from error
    return counted(connection, found)
