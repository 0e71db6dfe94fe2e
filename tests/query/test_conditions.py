from datetime import UTC, date, datetime

import pytest

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter
from mcp_fts.query.filters import conditions
from mcp_fts.query.tree import Group, Or, Phrase, Word
from mcp_fts.query.values import period, size


def local(text):
    return int(datetime.fromisoformat(text).timestamp())


@pytest.mark.parametrize(
    ("texts", "first", "after"),
    [
        (["2024"], "2024-01-01", "2025-01-01"),
        (["2024-02", "02/2024", "2.2024", "Feb 2024", "Februar 2024"], "2024-02-01", "2024-03-01"),
        (["2024-12-31", "31.12.2024", "31.12.24", "2024/12/31", "20241231"], "2024-12-31", "2025-01-01"),
        (["31/03/2024", "3/31/2024", "31. März 2024", "March 31, 2024"], "2024-03-31", "2024-04-01"),
        (["2024-03-05T09:30", "5.3.2024 9:30"], "2024-03-05T09:30", "2024-03-05T09:31"),
        (["2024-03-05T09:30:10Z"], "2024-03-05T09:30:10Z", "2024-03-05T09:30:11Z"),
    ],
)
def test_a_date_is_its_whole_period_in_local_time(texts, first, after):
    assert {period(text) for text in texts} == {(local(first), local(after) - 1)}


def test_today_and_distant_years_are_dates():
    assert period("today") == period(date.today().isoformat())
    assert period("1900")[0] == datetime(1900, 1, 1, tzinfo=UTC).timestamp()
    assert period("0001")[0] < period("9999")[1]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("5000", 5000),
        ("5.000", 5000),
        ("1,000,000 bytes", 10**6),
        ("5 MB", 5 * 10**6),
        ("1,5mb", 1_500_000),
        ("0.125 MB", 125_000),
        ("2 KiB", 2048),
    ],
)
def test_sizes(text, count):
    assert size(text) == count


@pytest.mark.parametrize(
    ("given", "values"),
    [
        (Filter("file_extension", value=".PDF"), ("pdf",)),
        (Filter("Language", "IN", values=("German", "deutsch", "en-GB")), ("de", "en")),
        (Filter("author", value=" MU\u0308LLER  AG"), ("müller ag",)),
        (Filter("collection", value=2024), ("2024",)),
    ],
)
def test_values_are_taken_as_typed(given, values):
    assert conditions([given])[0].values == values


def test_several_eq_on_one_field_are_alternatives():
    given = [Filter("version", value="1"), Filter("version", "not", "3"), Filter("version", value="2")]
    assert [(c.operator, c.label) for c in conditions(given)] == [("in", "1, 2"), ("not", "3")]


def test_a_filter_on_a_text_field_is_a_clause():
    [condition] = conditions([Filter("title", "not_in", values=("Miete", "neues Haus"))])
    assert condition.clause == Group(
        excluded=(Or((Word("Miete", "title"), Phrase("neues Haus", field="title"))),)
    )


@pytest.mark.parametrize(
    ("given", "says"),
    [
        (Filter("langauge", value="de"), "Did you mean language"),
        (Filter("colour", value="red"), "file_size, .* project"),
        (Filter("language", "like", "de"), "eq, in, not, not_in, range"),
        (Filter("language", "range", start="a"), "eq, in, not, not_in"),
        (Filter("language"), "needs a `value`"),
        (Filter("file_size", "range", value=5), "`from` and `to`"),
        (Filter("file_size", "not", start=5), "operator range"),
        (Filter("file_size", value="big"), "not a size"),
        (Filter("file_size", value="1.500 MB"), "ambiguous"),
        (Filter("created_date", value="03/04/2024"), "2024-04-03 or 2024-03-04"),
        (Filter("created_date", value="31.2.2024"), "not a date"),
        (Filter("year", value="2020..2024"), r"no year.*year:\[2020 TO 2024\]"),
        (Filter("year", "not", value="2020-2024"), "no year"),
        (Filter("year", "range", start=20, end=24), "no year"),
        (Filter("created_date", "range", start=2024, end=2019), "ends before it starts"),
        (Filter("version", "range", start="1.10", end="1.9"), "ends before it starts"),
        (Filter("version", "in", values=tuple(range(1001))), "more than 1,000"),
    ],
)
def test_a_bad_filter_is_an_error_that_names_the_choices(given, says):
    with pytest.raises(InvalidRequest, match=says):
        conditions([given], ["project"])
