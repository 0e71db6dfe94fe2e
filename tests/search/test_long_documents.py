"""Among long reports: the one that a question names, the page in it, and a short reply."""

from pathlib import Path

import pytest

from mcp_fts import operations
from mcp_fts.model.search import SearchRequest
from mcp_fts.operations.call import Call
from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.view import View
from tests.extract.samples import lines, pdf, printed, scan
from tests.support import answer, index_of, write

PAGES = 120
QUESTION = "How much did North Star's ferries spend on fuel in FY2021?"


def report(company, special):
    """Return a report whose every third page names the company. `special` has other pages by their number."""
    usual = (f"Note {n} sets out what {'the board' if n % 3 else company} has decided." for n in range(PAGES))
    return pdf(*(special.get(number, lines(text)) for number, text in enumerate(usual, 1)))


def text(name, special):
    sections = (special.get(n, f"# Part {n}\n\nThe board met for the {n}th time.") for n in range(PAGES))
    return {name: "\n\n".join(sections)}


FILES = {
    "NORTHSTAR_2021.pdf": report(
        "North Star",
        {
            30: lines("North Star ferries sail daily. North Star was founded long before 2021."),
            70: lines("We spend 40 million on fuel."),
            90: lines("Fuel is bought ahead."),
        },
    ),
    "NORTHSTAR_2019.pdf": report(
        "North Star", {70: lines("We spend 30 million on fuel, and more on fuel in 2021.")}
    ),
    "Baltica_2021.pdf": report("Baltica", {5: lines("In 2021 our ferries did not spend much on fuel.")}),
    "Seagull_2020.pdf": report(
        "Seagull",
        {
            5: lines("Fuel is dear."),
            9: scan(printed("A page that was signed and scanned\n" * 20, (600, 850), 28)),
        },
    ),
    **{f"memo {n}.txt": f"Memo {n} is about fuel for the lawn mower." for n in range(12)},
    "bank.csv": (
        "Date,Payee,Amount\n2017-05-01,Levi's,80.00\n2017-06-01,Levi Cohen,900.00\n"
        "2018-01-07,Fee FY2017,7.00\n"
    ),
    "letter.txt": "The Seagull line pays a pension.",
    **text(
        "headings.md",
        {
            10: "# Outlook\n\nOn the cash flow, see dividends.",
            20: "# Statement of cash flow for the group\n\nIt took 12.",
        },
    ),
    **text(
        "columns.md",
        {
            10: "# First\n\nPayroll for all in 1998.",
            20: "# Second\n\n| Item | 1998 |\n|---|---|\n| Rent | 7 |\n| Payroll | 12 |",
        },
    ),
    **{f"chat {n}.txt": "Roughly, I think." for n in range(9)},
    **text(
        "shell.md",
        {
            **{n: f"# Shell {n}\n\nThe shell has news." for n in range(2, 20)},
            **{n: f"# Option {n}\n\nIt has a default." for n in range(40, 50)},
            **{n: f"# Keys {n}\n\nSet KEYWAIT as you like." for n in (30, 60, 90)},
        },
    ),
    **text(
        "runs.md",
        {
            **{n: f"# Step {n}\n\nIt is roughly so." for n in (3, 13, 33)},
            **{n: f"# Step {n}\n\nIt has a gasket on it." for n in (20, 21, 22)},
        },
    ),
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    top = tmp_path_factory.mktemp("long")
    write(top / "home", {"config.toml": "ocr = false"})
    with index_of(top, FILES) as index:
        yield index


def hits(index, query, **more):
    return index.search(SearchRequest(query, **more)).hits


def names(index, query, **more):
    return [Path(hit.document.path).stem for hit in hits(index, query, **more)]


def reply(index, query, **more):
    """Return the reply that a model gets."""
    call = Call(index, View(room=MAX_REPLY))
    return operations.tools()["search"].answer(call, {"query": query, **more}).text


@pytest.mark.parametrize("query", ["Seagull's", "Seagull’s", "FY2020", "FY20", "GJ2020", "Q3/2020"])
def test_a_word_as_a_question_has_it_finds_the_word_itself(index, query):
    assert set(names(index, query)) - {"letter"} == {"Seagull_2020"}
    assert names(index, query, exact=True) == []


@pytest.mark.parametrize(("query", "total"), [("Levi's", "80.00"), ("FY2017", "7.00")])
def test_but_a_sum_has_only_the_word_as_typed(index, query, total):
    assert f"1 line, sum {total}" in answer(index, "find_lines", query=query, sum="Amount").text


def test_and_so_have_an_exclusion_and_a_quotation(index):
    assert names(index, "Cohen -FY2018 -Cohen's") == ["bank"]
    assert names(index, '"Levi\'s Cohen"~0') == []


def test_the_rare_words_of_a_name_choose_the_report(index):
    first, *others = hits(index, QUESTION)
    assert Path(first.document.path).stem == "NORTHSTAR_2021"
    assert first.score_parts["identity"] > max(hit.score_parts.get("identity", 0) for hit in others)


def test_a_short_file_gains_nothing_so_by_its_name(index):
    assert "identity" not in hits(index, "memo 3 fuel")[0].score_parts


def test_those_words_do_not_choose_the_page(index):
    [first, *_] = hits(index, QUESTION, passages=1)
    assert first.passages[0].page == 70
    assert {30, 90} <= set(first.best_pages)
    assert len(first.best_pages) == 5
    assert 70 not in first.best_pages


def test_the_best_pages_are_named_in_both_formats(index):
    [first, *_] = answer(index, "search", json=True, query=QUESTION).data.result.hits
    pages = ", ".join(map(str, first.best_pages))
    assert f"more matches, best on pages {pages}\n" in reply(index, QUESTION)
    assert (
        f'"best_pages":[{pages.replace(" ", "")}]' in answer(index, "search", json=True, query=QUESTION).text
    )


def test_a_hit_without_pages_or_further_matches_names_none(index):
    assert not any(hit.best_pages for hit in hits(index, "dear OR mower OR board file_type:text"))


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("What does the cash flow say about the dividends?", "took 12"),
        ("What was the payroll in the year 1998?", "Payroll | 12"),
        ("Where is it that the gasket roughly sits?", "gasket"),
        ("What is the default of KEYWAIT in the shell?", "KEYWAIT"),
        ("shell KEYWAIT", "KEYWAIT"),
    ],
    ids=["a heading", "a column", "a run of chunks", "a word of this document alone", "a keyword"],
)
def test_in_a_long_document_the_subject_counts_more_than_a_mention(index, question, shown):
    assert shown in hits(index, question)[0].passages[0].text


def test_hits_far_behind_get_a_line_each(index):
    said = reply(index, QUESTION)
    cards, lines = said.split("These match far less well.")
    assert cards.count("\n## ") == 3
    assert "\n10. `memo" in lines
    assert "\n>" not in lines
    assert "Facets" not in said


def test_the_second_hit_gets_only_a_line_if_it_is_further_behind_still(index):
    assert reply(index, "Is it for fuel that I set KEYWAIT in the shell?").count("\n## ") == 1


def test_they_keep_their_passages_on_request_and_for_a_program(index):
    assert reply(index, QUESTION, passages=3).count("\n## ") == 10
    assert all(hit.passages for hit in answer(index, "search", json=True, query=QUESTION).data.result.hits)


def test_so_do_the_hits_of_a_list_that_does_not_fill_its_page(index):
    assert "far less well" not in reply(index, QUESTION, page_size=30)


def test_hits_that_are_close_all_keep_their_passages(index):
    assert reply(index, "lawn mower").count("\n## ") == 10


def test_a_long_report_s_unread_page_is_named_only_if_it_may_matter(index):
    def notes(query):
        return " ".join(index.search(SearchRequest(query, page_size=1)).notes)

    assert "Seagull" not in notes(QUESTION)
    assert "Seagull_2020.pdf > page 9" in notes("fuel")
    assert "Seagull_2020.pdf > page 9" in notes("Seagull pension")
