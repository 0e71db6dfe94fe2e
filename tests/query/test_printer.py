import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_fts.model.search import Filter
from mcp_fts.query.parser import parse
from mcp_fts.query.printer import to_text
from mcp_fts.query.tree import FieldTest

CLAUSES = [
    *[
        "Miete",
        "ab",
        "C++",
        "RE-2024/0815",
        "f(x)",
        "5",
        "1 234,56",
        "2023",
        "AND,",
        "234,",
        "a~1-",
        "Haus^2",
        "(x)^2",
        "*",
    ],
    *['"a b"', '"a b"~3^0.5', "„Zoll 27“", "pre*", "*fix", "te?t", "Meier~1", "/m[ae]ier/", "RE-20*"],
    *["title:Haus", 'heading:"a b"', "title:ab*", "language:de", "language:en", 'topic:"A (b)"'],
    *["file_size:>5kB", "modified_date:[2019 TO *]", "file_path:/a/b"],
    *["#tag", "[[A note|b]]", "§ 13", "- [ ]", '"->"', "🎉"],
]
QUERIES = st.recursive(
    st.sampled_from(CLAUSES),
    lambda inner: st.builds(
        lambda shape, joint, parts: shape.format(joint.join(parts)),
        st.sampled_from(["{}", "({})", "+({})", "NOT ({})", "({})^3", "title:({})"]),
        st.sampled_from([" ", " AND ", " OR "]),
        st.lists(inner, min_size=1, max_size=5),
    ),
    max_leaves=15,
)


@settings(max_examples=400)
@given(QUERIES)
def test_printed_text_parses_to_the_same_tree(text):
    query = parse(text)
    if not query.prose and not query.notes:
        assert parse(to_text(query.root)).root == query.root


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("", "*"),
        ("-Garage Miete AND Haus", "+Miete +Haus NOT Garage"),
        ("title:(Miete OR Haus)^2", "(title:Miete^2 OR title:Haus^2)"),
    ],
)
def test_printed_text_is_plain(text, printed):
    assert to_text(parse(text).root) == printed


def test_a_filter_with_several_values_is_printed_as_alternatives():
    test = FieldTest(Filter("collection", "not_in", values=("notes", "Steuer 2024")))
    assert to_text(test) == '(NOT collection:(notes OR "Steuer 2024"))'
