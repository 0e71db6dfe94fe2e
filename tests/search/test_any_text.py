"""No text makes the parser, a search or a completion raise anything but a refusal that explains itself."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_fts.config import load_settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import FIELDS, TEXT_FIELDS
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.query.filters import OPERATORS
from mcp_fts.search.suggest import suggest
from tests.support import indexed, search, write

PIECES = [
    *"()[]{}\"'„“*?~^/\\+-:;,.#|_<>=% \n\x00\x01\ud800\u0301\ufe00\u200b",
    *[" AND ", " OR ", "NOT ", " TO ", "NEAR", " ", " ", "++", "~1", "^2", "^0"],
    *["Miete", "der", "a", "2024", "03", "1 234", "ß", "İ", "½", "²", "契約", "ำ", "😀", "MB"],
    *[
        f"{field}:"
        for field in ("title", "content", "heading", "language", "file_size", "created_date", "file_path")
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)
NAMES_A_VALUE = re.compile(rf"(?:{'|'.join(FIELDS)}):[\[{{(]|(?:file_size|created_date|language|file_path):")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    files = {"a.md": "# Miete\n\nDie Miete der Garage, 03/2024: 1 234 €. C++ 契約 ½", "b.txt": "a der ß"}
    home = tmp_path_factory.mktemp("home")
    database = indexed(write(tmp_path_factory.mktemp("docs"), files), home)
    with database.read() as connection:
        yield connection, load_settings(home)
    database.close()


@settings(max_examples=600)
@given(texts, st.sampled_from(["auto", "all", "any"]), st.booleans())
def test_any_text_is_a_query(index, text, match, exact):
    connection, options = index
    try:
        result = search(connection, SearchRequest(text, match, exact), options)
    except InvalidRequest:
        assert NAMES_A_VALUE.search(text)
    else:
        assert result.total <= 2
        " ".join(result.notes).encode()


@settings(max_examples=400)
@given(st.sampled_from(FIELDS), st.sampled_from(OPERATORS), texts | st.integers() | st.floats())
def test_any_value_is_a_filter_or_is_refused(index, field, operator, value):
    connection, options = index
    given = Filter(field, operator, **{"start" if operator == "range" else "value": value})
    try:
        result = search(connection, SearchRequest("Miete", filters=(given,)), options)
    except InvalidRequest as refusal:
        message = str(refusal)
        assert field in message or re.search("not a (date|size)|ambiguous", message)
    else:
        assert result.total == result.active_filters[0].match_count


@settings(max_examples=200)
@given(texts, st.sampled_from([*TEXT_FIELDS, "topic"]))
def test_any_text_is_a_prefix(index, text, field):
    assert all(0 < term.count <= 2 for term in suggest(index[0], text, field, 10))
