"""Notes as their owners know them: properties, tags, aliases, links and signs."""

import json
from pathlib import PurePath

import pytest

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.search.match import scan
from tests.support import answer, index_of

VAULT = {
    "Films/Harbour.md": '---\ngenre:\n  - "[[Sci-fi]]"\nrating: 7.5\nyear: 1982\nseen: 2023-09-14\n'
    "aliases: [Der Hafen]\ntags:\n  - film/old\n---\nA slow film.\n",
    "Films/Lights.md": "---\ntitle: Lights: a story\nrating: 10\nseen: 2023-10-01\n"
    "tags: #film #long\n---\nBright.\n",
    "Films/Rain.md": "---\nrating: 7\ngenre: [[Drama]]\ncreated: {{date}}\nmood:\n  before: low\n---\nWet.\n",
    "Films/Fog.md": "---\nrating: good\nDue date: 2024-03-05\n---\nA film about film.\n",
    "pages/Garden___Pond.md": "alias:: Teich, [[Wasser, still]]\ntags:: [[Open air]], garden\n"
    "title:: The pond\n\n"
    "- Dig it\n  cost:: 1.200,50 €\n- Lunch was [scoops:: 7] and (scoops:: 9). #[[next year]]\n",
    "Code.md": "```\nrating:: 9\n#film\n```\nWrite `#long` or <b style='color: #abc'>so</b>, and see #42.\n",
    "Budget.md": "Numbers for the year.\n",
    "Monday.md": "See [[budget]].\n\n- [ ] Call the bank\n- [x] Pay the rent\n* [ ] Sweep 🎉\n",
    "Tuesday.md": "See ![[Money/Budget#Rent|the plan]]. TODO: ask.\n\n❤️\n",
    "Wednesday.md": "The budget is in [[Budget 2025]]; todo: nothing -> rest. [Trip](Long%20trip.md)\n",
    "Law.txt": "Nach § 13 BGB ist es so. Es gibt 13 Fälle.",
    "Laws.txt": "Siehe §§ 12, 13 und § 35 a.",
    "Other.txt": "§ 13a gilt für 13 Tage, § 130 nicht.",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("vault"), VAULT) as index:
        yield index


def found(index, query, **arguments):
    result = index.search(SearchRequest(query, **arguments))
    return {PurePath(hit.document.path).stem for hit in result.hits[: result.total]}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("rating:>7", "Harbour Lights"),
        ("rating:>=7", "Harbour Lights Rain"),
        ("rating:[* TO 7]", "Rain"),
        ("rating:[7.25 TO 7.5]", "Harbour"),
        ("rating:good", "Fog"),
        ("scoops:>7", "Garden___Pond"),
        ("cost:>1200", "Garden___Pond"),
        ("cost:>1201", ""),
        ("seen:>2023-09", "Lights"),
        ("seen:[2023 TO 2023]", "Harbour Lights"),
        ("genre:sci-fi", "Harbour"),
        ("genre:[[Drama]]", "Rain"),
        ("mood.before:low", "Rain"),
        ("due_date:2024-03-05", "Fog"),
        ("property.year:1982", "Harbour"),
        ("tag:film", "Harbour Lights"),
        ("tags:#film/old", "Harbour"),
        ('tag:"open air" AND tag:"next year"', "Garden___Pond"),
        ("tag:abc OR tag:42", ""),
        ("tag:long", "Lights"),
        ("#film -#long", "Harbour"),
        ("keywords:garden", "Garden___Pond"),
        ("title:Hafen", "Harbour"),
        ("title:Teich title:pond", "Garden___Pond"),
        ("[[Budget]]", "Monday Tuesday"),
        ("[[Money/Budget#Other|x]]", "Monday Tuesday"),
        ("[[Work/Budget]]", "Monday"),
        ("[[Budget]] bank", "Monday"),
        ("[[Long trip]]", "Wednesday"),
        ("§ 13", "Law Laws"),
        ("§35a", "Laws"),
        ("§ 35", ""),
        ("- [ ]", "Monday"),
        ("🎉", "Monday"),
        ("❤️", "Tuesday"),
        ("see 🎉", "Monday"),
        ("see NOT 🎉 NOT #film", "Tuesday"),
        ("->", "Wednesday"),
        ("❤️,", "Tuesday"),
        ("see🎉", "Monday"),
        ("see -🎉 -#film", "Tuesday"),
        ("13 -§13", "Other"),
        ("Which zebra 🎉?", "Monday"),
        ("content:🎉", "Monday"),
        ("content:#film", "Code Lights"),
        ("content:§ 13", "Law Laws"),
        ("seen:>20.09.2023", "Lights"),
        ("seen:[30.08.2023 TO 15.09.2023]", "Harbour"),
        ("seen:<today", "Harbour Lights"),
        ("seen:2023-09", "Harbour"),
    ],
)
def test_a_query_finds_what_the_notes_owner_means(index, query, expected):
    assert found(index, query) == set(expected.split())


def test_properties_are_filters_and_facets(index):
    request = SearchRequest("", filters=(Filter("rating", "range", start=8),), facets=("tag",))
    assert {it.value for it in index.search(request).facets["tag"]} == {"film", "long"}


def test_a_month_is_a_facet_and_a_filter(tmp_path):
    files = {"a.md": "---\ndate: 2024-03-05\n---\nx", "b.md": "---\ndate: 2024-04-01\n---\ny"}
    with index_of(tmp_path, files) as index:
        assert found(index, 'month:"März 2024"') == {"a"}
        assert found(index, "month:>2024-03") == {"b"}
        assert found(index, "month:>03/2024") == {"b"}
        assert found(index, "month:[02/2024 TO 03/2024]") == {"a"}
        assert found(index, "month:[2024 TO 2024]") == {"a", "b"}
        counts = index.search(SearchRequest("", facets=("month",))).facets["month"]
        assert [(it.value, it.count) for it in counts] == [("2024-03", 1), ("2024-04", 1)]


def test_properties_and_aliases_outlast_a_rename(tmp_path):
    with index_of(tmp_path, {"a.md": "---\nstatus: open\naliases: [Plan]\n---\nx"}) as index:
        (tmp_path / "docs/a.md").rename(tmp_path / "docs/b.md")
        index.wait(index.sync())
        assert found(index, "status:open title:Plan title:b") == {"b"}


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("stars:>6", "There is no field stars, so it was searched as text."),
        ("year:1982", "The year that notes state is property.year."),
        ("🦆", "occurs in the text of none of the 13 documents scanned"),
        ("§ 35", "§ 35 occurs nowhere in this form."),
        ("#Sweep", 'The words of "#Sweep" stand with other signs or capitals in 1 further document'),
        ("is:draft", "There is no field is,"),
        ("Which have stars:>6?", "There is no field stars,"),
        ("rating:>7", "Left out: 1 document whose rating cannot be compared with the range (good)."),
    ],
)
def test_a_reply_says_how_the_query_was_read(index, query, note):
    assert note in " ".join(index.search(SearchRequest(query)).notes)


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ('"- [ ]"', ["**- [ ]** Call the bank"]),
        ('"[ ]" Sweep', ["\\* **[ ]** **Sweep** 🎉"]),
        ('"- [x]"', ["**- [x]** Pay the rent"]),
        ('"TODO"', ["See ![[Money/Budget#Rent|the plan]]. **TODO**: ask."]),
        ("❤️", ["**❤**"]),
    ],
)
def test_lines_are_found_by_their_signs_and_capitals(index, query, lines):
    reply = json.loads(answer(index, "find_lines", json=True, query=query, exact=True).text)
    assert [line["text"] for each in reply["documents"] for line in each["lines"]] == lines


def test_what_capitals_keep_out_is_counted(index):
    notes = index.search(SearchRequest('"TODO"', exact=True)).notes
    assert (
        'The words of "TODO" stand with other signs or capitals in 1 further document of the index.' in notes
    )
    assert found(index, '"TODO"~0', exact=True) == {"Tuesday", "Wednesday"}


def test_a_passage_marks_the_section_and_not_its_bare_number(index):
    [hit] = index.search(SearchRequest("§ 13 BGB", match="all")).hits
    assert hit.passages[0].matched_terms == ("§ 13", "BGB")


def test_a_scan_past_the_limit_is_refused_until_the_documents_are_chosen(index, monkeypatch):
    monkeypatch.setattr(scan, "MAX_SCANNED", 200)
    with pytest.raises(InvalidRequest, match="Add a word, or a filter"):
        found(index, "🎉")
    assert found(index, "bank 🎉") == {"Monday"}
    assert "Sweep" in answer(index, "find_lines", query="🎉", path="Monday").text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Budget", "Numbers"),
        ("[[Films/harbour#Plot|that one]]", "slow film"),
        ("Der Hafen", "slow film"),
        ("Garden/Pond", "Dig it"),
        ("Wasser, still", "Dig it"),
    ],
)
def test_a_note_is_opened_by_the_name_that_a_link_has(index, name, text):
    assert text in answer(index, "get_document", path=name).text


def test_a_hit_states_the_properties_that_were_asked_about(index):
    assert "· rating 7.5 · genre Sci-fi" in answer(index, "search", query="slow rating:>7 genre:sci*").text


def test_where_any_keyword_is_enough_a_sign_alone_is(index):
    assert found(index, "Bright 🎉", match="any") == {"Lights", "Monday"}


def test_the_limit_of_a_scan_holds_for_all_its_signs_together(index, monkeypatch):
    monkeypatch.setattr(scan, "MAX_SCANNED", 2 * sum(map(len, VAULT.values())))
    assert found(index, "🎉") == {"Monday"}
    with pytest.raises(InvalidRequest, match="Signs are not indexed"):
        found(index, "🎉 OR 🦆 OR 🐟 OR ❤️")


def test_a_gendered_word_is_not_taken_for_a_field(index):
    assert "no field" not in " ".join(index.search(SearchRequest("Sänger:innen")).notes)


def test_lines_say_which_documents_have_a_tag_on_no_line(index):
    assert "#film is also a tag of 1 document in which" in answer(index, "find_lines", query="#film").text


def test_values_are_found_however_they_are_typed(tmp_path):
    files = {
        "a.md": '---\ntags: tax house\ndue: 05.03.2024\nproject: "[[Work/Roof]]"\n---\nx',
        "b.md": '---\ntags: [open air]\ndue: 2024-03-05T10:00\nproject: "[[Roof]]"\n---\ny',
        "c.md": '---\ntags: open sea, far\ndue: 01.04.2024\nproject: "[[Home/Roof]]"\n---\nz',
    }
    with index_of(tmp_path, files) as index:
        assert found(index, "tag:house") == {"a"}
        assert found(index, 'tag:"open air" tag:"open sea"') == {"b", "c"}
        assert found(index, "due:2024-03-05") == found(index, "due:<2024-04") == {"a", "b"}
        assert found(index, "project:[[Roof]]") == {"a", "b", "c"}
        assert found(index, "project:[[Work/Roof]]") == {"a", "b"}
        filters = (Filter("tag", value="#tax"), Filter("project", value="[[Roof]]"))
        assert found(index, "", filters=filters) == {"a"}


def test_a_reply_says_that_a_property_is_also_text(tmp_path):
    files = {"a.md": "---\nstatus: open\n---\nx", "b.log": "GET status:404 in 3 ms at the gateway"}
    with index_of(tmp_path, files) as index:
        notes = index.search(SearchRequest("gateway status:404")).notes
        assert any(note.startswith("status:404 was read as a field.") for note in notes)
        assert not index.search(SearchRequest("status:open")).notes


def test_an_exact_phrase_without_a_sign_is_found_across_signs(tmp_path):
    files = {"a.csv": "Year;Month\n2023;May\n", "b.txt": "Year, Month and day.", "c.txt": "year month"}
    with index_of(tmp_path, files) as index:
        assert found(index, '"Year Month"', exact=True) == {"a", "b"}
        assert found(index, '"Year, Month"', exact=True) == {"b"}
