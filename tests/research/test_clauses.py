import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research import Clause
from mcp_fts.query.parser import leaves, parse
from mcp_fts.query.tree import Phrase, Word
from mcp_fts.research.clauses import build
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens


@pytest.mark.parametrize(
    ("clauses", "query"),
    [
        ([Clause(("RE-2024/0815",)), Clause(("a*b",)), Clause(("OR",))], 'RE-2024/0815 AND "a*b" AND "OR"'),
        ([Clause(("title:x",)), Clause(("project:x",))], '"title:x" AND "project:x"'),
        ([Clause(("Miet",), "prefix", field="title", boost=2)], "title:Miet*^2"),
        ([Clause(("a b",), distance=4), Clause(("Meier",), "fuzzy", distance=1)], '"a b"~4 AND Meier~1'),
        (
            [
                Clause(("a",), occur="should"),
                Clause(("b",), occur="should"),
                Clause(("c", "d"), occur="must_not"),
            ],
            "(a OR b) AND NOT c AND NOT d",
        ),
        (
            [Clause(("Steuer 2024",), field="collection"), Clause(field="modified_date", start="2024")],
            'collection:"Steuer 2024" AND modified_date:[2024 TO *]',
        ),
    ],
)
def test_clauses_become_their_query(clauses, query):
    assert build(clauses, ["project"]) == query


@pytest.mark.parametrize(
    ("clause", "says"),
    [
        (Clause(("???",)), "no word"),
        (Clause(("a b",), "prefix"), "cannot say"),
        (Clause(("(",), "regex"), "cannot say"),
        (Clause(("x",), field="colour"), "no field"),
        (Clause(field="modified_date", start="soon"), "soon"),
        (Clause(), "needs"),
    ],
)
def test_what_cannot_be_said_is_refused(clause, says):
    with pytest.raises(InvalidRequest, match=f"Clause 2: .*{says}"):
        build([Clause(("fine",)), clause], [])


PIECES = st.sampled_from([*'"()*?~^\\/:+-[]{}„“ ,', "AND", "NOT", "title:", "C++", "ü", "12", " 000", "a"])
TEXTS = st.builds(lambda *parts: "".join(parts[0] + ["x"] + parts[1]), *[st.lists(PIECES, max_size=4)] * 2)


@given(st.lists(st.tuples(TEXTS, st.sampled_from([None, "title"])), min_size=1, max_size=14), TEXTS)
def test_any_text_stays_text(wanted, unwanted):
    clauses = [Clause((text,), field=field) for text, field in wanted]
    query = parse(build([*clauses, Clause((unwanted,), occur="must_not")], []))
    assert (len(query.root.required), len(query.root.excluded), query.notes) == (len(wanted), 1, ())
    for leaf, (text, field) in zip(leaves(query.root), [*wanted, (unwanted, None)], strict=True):
        assert isinstance(leaf, Word | Phrase)
        assert (tokens(normalise(leaf.text)), leaf.field) == (tokens(normalise(text)), field)
