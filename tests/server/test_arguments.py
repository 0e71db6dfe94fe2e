from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter
from mcp_fts.operations import arguments, tools

SEARCH = tools()["search"].arguments("tool")
GERMAN = (Filter("language", "eq", "de"),)


@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("query", 2024, "2024"),
        ("query", "null", "null"),
        ("query", "a\ud800", "a\ufffd"),
        ("page", "2", 2),
        ("page", 2.0, 2),
        ("exact", "True", True),
        ("exact", "false", False),
        ("match", "ALL", "all"),
        ("fields", "title", ("title",)),
        ("fields", '["title", "author"]', ("title", "author")),
        ("filters", {"field": "language", "value": "de"}, GERMAN),
        ("filters", ['{"field": "language", "value": "de"}'], GERMAN),
        ("filters", [{"field": "language", "operator": None, "value": "de", "values": [], "to": ""}], GERMAN),
        ("filters", {"language": "de"}, GERMAN),
        ("filters", [{"field": "version", "value": 6.0}], (Filter("version", "eq", "6.0"),)),
        (
            "filters",
            [{"field": "language", "value": ["de", "en"]}],
            (Filter("language", "in", None, ("de", "en")),),
        ),
        ("filters", [{"field": "file_size", "from": 0}], (Filter("file_size", "range", start="0"),)),
    ],
)
def test_what_is_unambiguous_is_taken(name, sent, meant):
    assert arguments.read(SEARCH, {name: sent}) == {name: meant}


def test_null_is_not_given():
    assert arguments.read(SEARCH, {"query": None, "page": "null", "filters": ""}) == {}


@pytest.mark.parametrize(
    ("sent", "says"),
    [
        ({"filter": []}, "Did you mean `filters`"),
        ({"page": 1.5}, "whole number"),
        ({"page": True}, "whole number"),
        ({"exact": "maybe"}, "true or false"),
        ({"sort_by": "age"}, "modified_date"),
        ({"filters": "language:de"}, '"field": "language"'),
        ({"filters": [{"value": "de"}]}, '"field": "language"'),
        ({"filters": [{"field": "file_size", "gte": 5}]}, "from, to"),
    ],
)
def test_the_rest_is_refused_with_what_would_do(sent, says):
    with pytest.raises(InvalidRequest, match=says):
        arguments.read(SEARCH, sent)


def test_a_required_argument_is_asked_for():
    with pytest.raises(InvalidRequest, match="`path` is needed"):
        arguments.read(tools()["add_folder"].arguments("tool"), {"path": None})


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["field", "value", "values", "to", "x"]), inner)
    ),
    max_leaves=6,
)


@given(st.sampled_from(list(SEARCH)), ANY_JSON)
def test_any_value_is_converted_or_refused(name, value):
    with suppress(InvalidRequest):
        for converted in arguments.read(SEARCH, {name: value}).values():
            assert type(converted) is type(SEARCH[name].default)
