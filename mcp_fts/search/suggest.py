"""What the index's words and values offer: completions, the commonest terms, and corrections."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from string import ascii_lowercase

import apsw

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import FACET_FIELDS, MAIL_FIELDS, TEXT_FIELDS
from mcp_fts.model.search import FacetCount
from mcp_fts.query.filters import known_field
from mcp_fts.query.limits import MAX_PATTERN_LENGTH
from mcp_fts.search.expand.patterns import Counted, commonest_first, counted, indexed, wildcard
from mcp_fts.search.match import facets
from mcp_fts.store import doc_values, queries
from mcp_fts.text.folding import fold
from mcp_fts.text.morphology.keys import spellings
from mcp_fts.text.normalise import clean, normalise, spelled
from mcp_fts.text.stopwords import ANY_STOP_WORD
from mcp_fts.text.tokens import tokens

MAX_SUGGESTIONS = 1000

_SQL = queries.load("vocabulary")
_TABLES = {"heading": "content", **dict.fromkeys(MAIL_FIELDS, "correspondents")}
_ALPHABET = ascii_lowercase + "äöüßé"
_CORRECTED_LENGTHS = range(4, 65)  # a shorter word is one edit from too many others
_TWO_EDITS_FROM = 7  # letters


def suggest(
    connection: apsw.Connection, prefix: str, field: str, limit: int, custom_fields: Collection[str] = ()
) -> list[FacetCount]:
    """A field's commonest words or values that start with the prefix, each with its number of documents."""
    field = known_field(field, list(dict.fromkeys((*TEXT_FIELDS, *FACET_FIELDS, *custom_fields))))
    if not 1 <= limit <= MAX_SUGGESTIONS:
        raise InvalidRequest(f"The limit must be from 1 to {MAX_SUGGESTIONS}.")
    if len(prefix) > MAX_PATTERN_LENGTH:
        raise InvalidRequest(f"The prefix is past the limit of {MAX_PATTERN_LENGTH} characters.")
    if field in FACET_FIELDS or field in custom_fields:
        return _values(connection, fold(clean(prefix)).rstrip("*"), field, field in custom_fields)[:limit]
    start = "".join(tokens(normalise(prefix))[-1:])  # of several words, the last is being typed
    completions = dict(wildcard(connection, f"{start}*", folded=True, lemmas=False)) if start else None
    if field != "content":
        found = _in_field(connection, field, start, completions)
        if field == "heading" and start:
            found = _in_column(connection, "heading", found, limit)
    elif completions is not None:
        found = _in_column(connection, "text", commonest_first(completions.items()), limit)
    else:
        with closing(
            connection.execute(_SQL["commonest"], (queries.text_array(ANY_STOP_WORD),))
        ) as commonest:
            found = _in_column(connection, "text", commonest, limit)
    return [FacetCount(spelled(word), documents) for word, documents in found[:limit]]


def did_you_mean(connection: apsw.Connection, word: str) -> str | None:
    """The commonest of this index's nearest words, capitalised as the typed one is."""
    typed = indexed(word)
    if len(typed) not in _CORRECTED_LENGTHS or not typed.isalpha():  # a near number is just another number
        return None
    near = list(counted(connection, set(_one_edit(typed)) - {typed} - ANY_STOP_WORD))
    if not near and len(typed) >= _TWO_EDITS_FROM:
        near = _two_edits(connection, typed)
    if not near:
        return None
    best = spelled(commonest_first(near)[0][0])
    return best.capitalize() if word[0].isupper() else best


def _values(connection: apsw.Connection, prefix: str, field: str, custom: bool) -> list[FacetCount]:
    """A value is completed from the start of any of its words: `ener` gives Example Energy."""
    start = _spelt_out(prefix.lstrip(".") if field == "file_extension" else prefix, 0)
    starts = re.compile(rf"(?<![^\W_]){re.escape(start)}").search
    documents = doc_values.documents(connection)
    return [
        facet
        for facet in facets.values(connection, field, documents, custom=custom)
        if any(starts(_spelt_out(fold(facet.value), which)) for which in (0, -1))
    ]


def _spelt_out(value: str, which: int) -> str:
    """The value with each word in its first (ue) or last (u) spelling."""
    if value.isascii():
        return value
    return re.sub(r"[^\W_]+", lambda word: spellings(word[0])[which], value)


def _in_column(
    connection: apsw.Connection, column: str, candidates: Iterable[Counted], limit: int
) -> list[Counted]:
    """The candidates come commonest first, but are counted with other fields or by chunks: an upper bound."""
    best: list[Counted] = []
    for word, at_most in candidates:
        if len(best) == limit and (-at_most, word) > (-best[-1][1], best[-1][0]):
            break
        if documents := connection.execute(_SQL["in_content"], (column, word)).get:
            best = commonest_first([*best, (word, documents)])[:limit]
    return best


def _in_field(
    connection: apsw.Connection, field: str, start: str, completions: dict[str, int] | None
) -> list[Counted]:
    """`words` counts over all fields together, so one field's are counted here, by the rows of its table."""
    if completions is not None and not completions:
        return []
    starts = {word[: len(start)] for word in completions or [""]}
    counts: Iterable[Counted]
    if field == "heading" and not start:
        counts = _in_headings(connection)
    else:
        statement = _SQL["in_table"].format(table=_TABLES.get(field, "metadata"))
        counts = (
            row for it in starts for row in connection.execute(statement, {"field": field, "start": it})
        )
    is_wanted = _is_content_word if completions is None else completions.__contains__
    return commonest_first(pair for pair in dict(counts).items() if is_wanted(pair[0]))


def _in_headings(connection: apsw.Connection) -> Iterable[Counted]:
    """All their words. Reading the headings is quicker than asking FTS5 about each word."""
    counts: Counter[str] = Counter()
    for (text,) in connection.execute(_SQL["headings"]):
        counts.update(set(tokens(text)))
    return counts.items()


def _is_content_word(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and word not in ANY_STOP_WORD


def _one_edit(word: str) -> Iterator[str]:
    """Some hundreds of look-ups, which is far less than reading the vocabulary."""
    letters = set(_ALPHABET + word)
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in letters:
            yield before + letter + after
            yield before + letter + after[1:]


def _two_edits(connection: apsw.Connection, word: str) -> list[Counted]:
    """Two slips seldom spoil both a word's first letters and its second half."""
    from rapidfuzz.distance import OSA

    bindings = {
        "start": word[: max(3, len(word) // 4)],
        "end_reversed": spellings(word[len(word) // 2 :])[0][::-1],
        "shortest": len(word) - 2,
        "longest": len(word) + 2,
    }
    candidates = connection.execute(_SQL["same_start_or_end"], bindings)
    return [(other, documents) for other, documents in candidates if 0 < OSA.distance(word, other) <= 2]
