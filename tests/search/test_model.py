"""Random queries and filters give the documents, totals and facet counts of a plain in-memory model."""

import os
import random
import re
from collections import Counter
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_fts.config import load_settings
from mcp_fts.model.search import Filter, SearchRequest
from tests.support import indexed, search, write

# Made-up words with a digit, so that none is a form or part of another.
WORDS = ["ba1ko", "ba1ku", "ba2mi", "zu2mi", "zu3ko", "qe4xy", "wo5ly"]
FACETS = {
    "collection": ["north", "south", "west"],
    "version": ["1.9", "1.10", None],
    "file_extension": ["md", "txt"],
}
YEARS = [2021, 2022, 2023]


class Document(NamedTuple):
    name: str
    words: list[str]
    fields: dict


def documents():
    chance = random.Random(4)
    for number in range(40):
        fields = {field: chance.choice(values) for field, values in FACETS.items()}
        fields["modified_date"] = chance.choice(YEARS)
        folder = "-".join(filter(None, (fields["collection"], fields["version"])))
        words = chance.choices(WORDS, weights=range(len(WORDS), 0, -1), k=chance.randint(1, 7))
        yield Document(f"{folder}/{number}.{fields['file_extension']}", words, fields)


DOCUMENTS = list(documents())


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("docs"), tmp_path_factory.mktemp("home")
    for number, document in enumerate(DOCUMENTS):
        write(folder, {document.name: " ".join(document.words) + "\n" * number})  # no two files are copies
        seconds = datetime(document.fields["modified_date"], 6, 1).timestamp()
        os.utime(folder / document.name, (seconds, seconds))
    database, options = indexed(folder, home), load_settings(home)

    def ask(request):
        with database.read() as connection:
            return search(connection, request, options)

    yield ask
    database.close()


# A clause is its text, and a test of a document.


def some_word(text, matches):
    return text, lambda document: any(map(matches, document.words))


def phrase(first, second, slop):
    between = rf"( \w+){{0,{slop}}} "
    pattern = re.compile(first + between + second + (f"|{second}{between}{first}" if slop else ""))
    return f'"{first} {second}"~{slop}', lambda document: bool(pattern.search(" ".join(document.words)))


def field_clause(field, value):
    return f"{field}:{value}", lambda document: document.fields[field] == value


def joined(operator, clauses):
    holds = any if operator == " OR " else all
    text = operator.join(text for text, _ in clauses)
    return f"({text})", lambda document: holds(test(document) for _, test in clauses)


def negated(clause):
    return f"(NOT {clause[0]})", lambda document: not clause[1](document)


words = st.sampled_from(WORDS)
field_values = st.sampled_from(
    [
        (field, value)
        for field, values in {**FACETS, "modified_date": YEARS}.items()
        for value in values
        if value
    ]
)
plain_words = words.map(lambda word: some_word(word, word.__eq__))
leaves = st.one_of(
    plain_words,
    st.sampled_from(["ba*", "*mi", "*u3*", "ba1k?*", "z*o"]).map(
        lambda pattern: some_word(pattern, lambda word: fnmatchcase(word, pattern))
    ),
    st.sampled_from(["..2mi", "(qe|wo).*"]).map(
        lambda text: some_word(f"/{text}/", re.compile(text).fullmatch)
    ),
    st.just(some_word("ba1ka~1", lambda word: word.startswith("ba1k"))),
    st.builds(phrase, words, words, st.integers(0, 2)),
    field_values.map(lambda pair: field_clause(*pair)),
)
clauses = st.recursive(
    leaves,
    lambda inner: (
        st.builds(joined, st.sampled_from([" AND ", " OR "]), st.lists(inner, min_size=2, max_size=3))
        | inner.map(negated)
    ),
    max_leaves=6,
)


@st.composite
def filters(draw):
    """Filters on different fields, each with a test of a document."""
    drawn = []
    for field in draw(st.lists(st.sampled_from([*FACETS, "modified_date"]), max_size=3, unique=True)):
        known = [value for value in FACETS.get(field, YEARS) if value]
        values = draw(st.lists(st.sampled_from(known), min_size=1, max_size=2))
        operator = draw(
            st.sampled_from(["eq", "in", "not", "not_in", "range"][: 4 if field in FACETS else 5])
        )
        if operator == "range":
            given = [Filter(field, operator, start=min(values), end=max(values))]
            values = range(min(values), max(values) + 1)
        elif operator in ("eq", "not"):
            given = [Filter(field, operator, value) for value in values]
        else:
            given = [Filter(field, operator, values=tuple(values))]
        drawn.append((field, given, {*values}, operator.startswith("not")))
    return drawn


def passes(document, drawn, but=None):
    return all(
        (document.fields[field] in values) != is_not for field, _, values, is_not in drawn if field != but
    )


@settings(max_examples=200)
@given(clauses, st.lists(plain_words, max_size=3), st.sampled_from(["all", "any"]), filters())
def test_a_search_agrees_with_the_model(ask, clause, keywords, match, drawn):
    holds = all if match == "all" else any
    # As an OR chain, a clause binds without standing in for the keywords.
    query = f"({clause[0]} OR {clause[0]}) " + " ".join(text for text, _ in keywords)
    matched = [
        document
        for document in DOCUMENTS
        if clause[1](document) and (not keywords or holds(test(document) for _, test in keywords))
    ]
    given_filters = tuple(each for _, some, _, _ in drawn for each in some)
    result = ask(SearchRequest(query, match, filters=given_filters, page_size=100, passages=0))

    expected = {document.name for document in matched if passes(document, drawn)}
    assert {"/".join(Path(hit.document.path).parts[-2:]) for hit in result.hits} == expected
    assert result.total == len(expected)
    for field in FACETS:
        counts = Counter(document.fields[field] for document in matched if passes(document, drawn, but=field))
        del counts[None]
        assert {facet.value: facet.count for facet in result.facets.get(field, [])} == counts
