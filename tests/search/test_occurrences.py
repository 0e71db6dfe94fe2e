import pytest

from mcp_fts.model.search import Filter
from tests.support import answer, index_of, write

EVENTS = [
    "SUMMARY:Chorprobe\nDTSTART:20100104T190000\nRRULE:FREQ=WEEKLY\nEXDATE:20240311T190000\nLOCATION:Aula\n"
    "DESCRIPTION:" + "Wir singen viel und lange. " * 20 + "Bitte die Noten mitbringen.",
    "SUMMARY:Geburtstag\nDTSTART:19700320\nRRULE:FREQ=YEARLY",
    "SUMMARY:Urlaub\nDTSTART:20240228\nDTEND:20240302",
    "SUMMARY:Umzug\nDTSTART:20240229\nDTEND:20240301",
]


def calendar(events, stamp="20250101T080000Z"):
    body = "".join(f"BEGIN:VEVENT\nDTSTAMP:{stamp}\n{event}\nEND:VEVENT\n" for event in events)
    return {"a.ics": f"BEGIN:VCALENDAR\n{body}END:VCALENDAR\n"}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("events"), calendar(EVENTS)) as index:
        yield index


def documents(index, query):
    return {hit.document.title: hit.document for hit in answer(index, "search", query=query).data.result.hits}


def test_a_period_finds_the_days_of_series_and_of_long_events(index):
    found = documents(index, query="date:2024-03")
    assert {title: it.days for title, it in found.items()} == {
        "Chorprobe": ("2024-03-04", "2024-03-18", "2024-03-25"),
        "Geburtstag": ("2024-03-20",),
        "Urlaub": ("2024-03-01",),
    }
    assert documents(index, query="month:2024-03") == found
    assert not documents(index, query="date:2024-03-11")
    assert set(documents(index, query="year:2040")) == {"Chorprobe", "Geburtstag"}
    assert set(documents(index, query="-date:2024-03")) == {"Umzug"}


def test_a_card_names_the_days_that_pass_all_conditions(index):
    since = [Filter("date", "range", start="2024-03-20")]
    assert "on 2024-03-25" in answer(index, "search", query="Chorprobe date:2024-03", filters=since).text
    assert "first day 2010-01-04" in answer(index, "search", query="Chorprobe").text


def test_the_order_by_date_says_that_it_goes_by_first_days(index):
    assert "first of all their days" in answer(index, "search", query="year:2024", sort_by="date").text


def test_json_has_the_days(index):
    assert "2024-03-20" in answer(index, "search", query="Geburtstag year:2024", json=True).text


def test_a_match_in_the_description_comes_with_time_and_place(index):
    assert (
        "19:00 · repeats every week · with exceptions · Aula" in answer(index, "search", query="Noten").text
    )


def test_lines_go_by_the_days_of_their_series(index):
    reply = answer(index, "find_lines", query="Geburtstag", filters=[Filter("year", value="2030")]).text
    assert "1 line in 1 document" in reply
    assert "on 2030-03-20" in reply
    assert "No line matches" in answer(index, "find_lines", query="Geburtstag date:2030-04").text


@pytest.mark.parametrize("tool", ["search", "find_lines"])
def test_a_period_past_the_horizon_is_said_to_be(index, tool):
    assert "known up to 2045-12-31" in answer(index, tool, query="Geburtstag year:2060").text
    assert "known up to" not in answer(index, tool, query="Geburtstag year:2045").text
    assert "known up to" not in answer(index, tool, query="Urlaub year:2060").text


def test_a_day_typed_as_text_points_to_the_filter(index):
    assert "A filter on `date` also finds" in answer(index, "search", query="18.03.2024").text


def test_a_new_export_changes_only_the_changed_event(tmp_path):
    with index_of(tmp_path, calendar(EVENTS)) as index:
        before = documents(index, query="year:2024")
        write(tmp_path / "docs", calendar([*EVENTS[:3], EVENTS[3] + "\nLOCATION:Ulm"], "20260101T080000Z"))
        index.wait(index.sync())
        after = documents(index, query="year:2024")
    assert [title for title in before if before[title].id != after[title].id] == ["Umzug"]


@pytest.mark.parametrize("tool", ["search", "find_lines"])
def test_a_period_within_the_year_of_a_reference_is_said_to_be_uncertain(tmp_path, tool):
    dates = ("2019", "2019-06", "2019-01-15")
    library = "".join(f"@misc{{a{day}, title = {{Moos}}, date = {{{day}}}}}\n" for day in dates)
    with index_of(tmp_path, {"a.bib": library}) as index:

        def reply(period):
            return answer(index, tool, query=f"Moos {period}").text

        assert "Matched by such a day, perhaps wrongly: 1 reference." in reply("date:2019-01")
        assert "Left out by such a day, perhaps wrongly: 1 reference." in reply("month:2019-06")
        assert "Left out by such a day, perhaps wrongly: 2 references." in reply("date:2019-06-15")
        assert "such a day" not in reply("year:2019") + reply("date:2019") + reply("date:2020-03")
