"""What a word finds, and in which order."""

from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.model.search import Filter, SearchRequest
from tests.support import indexed, search, write

FILES = {
    "exact": "Die Rechnung kommt am Montag.",
    "lemma": "Die Rechnungen kommen am Montag.",
    "head": "Die Stromrechnung kommt am Montag.",
    "modifier": "Die Rechnungsnummer kommt am Montag.",
    "apart": "Das ist die Abrechnung für Wasser.",
    "umlaut": "Die Firma Köhler liefert.",
    "digraph": "Die Firma Koehler liefert.",
    "plain": "Die Firma Kohler liefert.",
    "verb": "Das Schiff sank vor der Küste.",
    "house": "They bought a house by the river.",
    "houses": "They bought two houses by the river.",
    "housing": "They bought some housing by the river.",
    "war": "The long war ended in the spring of that year.",
    "ist": "Es ist, wie es ist, und das ist auch gut so.",
    "name": "Quolix läuft, und Brantor auch.",
    "own": "Das Quolixbrantor läuft.",
    "chinese": "请确认租赁合同的内容。",
    "russian": "Договор подписан вчера.",
    "amount": "Offen sind 2.480,75 EUR auf DE02 1203 0000 0000 2020 51.",
    "amount_plain": "Offen sind 2480,75 EUR auf DE02120300000000202051.",
    "amount_english": "The balance is 2,480.75 dollars.",
    "amount_other": "Offen sind 248075 Punkte.",
    "camel": "Call fetchOrderTotal first.",
    "snake": "Call fetch_order_total first.",
    "spaced": "Call fetch order total first.",
    "plus": "Written in C++ long ago.",
    "sharp": "Written in C# long ago.",
    "hyphen": "Per E-Mail gesendet.",
    "joined": "Per Email gesendet.",
    "phrase": "Wir kaufen frische Äpfel.",
    "phrase_forms": "Wir kaufen frischen Apfel.",
    "phrase_near": "Wir kaufen frische rote Äpfel.",
    "phrase_far": "Frische Milch gibt es hier nie, wohl aber Äpfel.",
    "twice": "Kur in Baden-Baden.",
    "once": "Kur in Baden.",
    "Zeugnis 2019": "Bitte gut aufbewahren.",
}


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    root = tmp_path_factory.mktemp("words")
    write(root / "docs", {f"{number}/{name}.txt": text for number, (name, text) in enumerate(FILES.items())})
    database, settings = indexed(root / "docs", root / "home"), load_settings(root / "home")

    def find(query, **arguments):
        with database.read() as connection:
            return search(connection, SearchRequest(query, **arguments), settings)

    yield find
    database.close()


def names(result):
    return [Path(hit.document.path).stem for hit in result.hits]


@pytest.mark.parametrize(
    ("query", "first", "rest"),
    [
        ("Rechnung", ["exact", "lemma"], {"head", "modifier"}),
        ("RECHNUNGEN", ["lemma", "exact"], {"head", "modifier"}),
        ("Stromrechnungen", ["head"], set()),
        ("Wasserabrechnung", ["apart"], set()),
        ("Köhler", ["umlaut"], {"digraph", "plain"}),
        ("Koehler", ["digraph", "umlaut"], {"plain"}),
        ("sinken", ["verb"], set()),
        ("house", ["house", "houses", "housing"], set()),
        ("war", ["war"], {"ist", "apart", "amount", "amount_plain", "amount_other"}),
        ("Brantor", ["name", "own"], set()),
        ("合同", ["chinese"], set()),
        ("租赁合同在哪里", ["chinese"], set()),
        ("ДОГОВОР", ["russian"], set()),
        ("2480,75", ["amount_plain"], {"amount", "amount_english"}),
        ("2.480,75", ["amount"], {"amount_plain", "amount_english"}),
        ("DE02120300000000202051", ["amount_plain", "amount"], set()),
        ("DE02 1203 0000 0000 2020 51", ["amount", "amount_plain"], set()),
        ("fetchOrderTotal", ["camel"], {"snake", "spaced"}),
        ("fetch_order_total", ["snake"], {"camel", "spaced"}),
        ("C++", ["plus"], set()),
        ("C#", ["sharp"], set()),
        ("E-Mail", ["hyphen", "joined"], set()),
        ('"frische Äpfel"', ["phrase", "phrase_forms", "phrase_near"], set()),
        ('"Baden Baden"', ["twice"], set()),
        ("Zeugnisse", ["Zeugnis 2019"], set()),
    ],
)
def test_closer_forms_come_first(find, query, first, rest):
    found = names(find(query))
    assert found[: len(first)] == first
    assert set(found[len(first) :]) == rest


def test_an_identifier_is_found_by_its_parts_below_the_plain_words(find):
    assert names(find("fetch total"))[-1] == "camel"


def test_exact_takes_words_as_written(find):
    assert names(find("rechnung", exact=True)) == ["exact"]
    assert names(find('"frische Äpfel"', exact=True)) == ["phrase"]


@pytest.mark.parametrize("query", ["sink", "buy", "war", "gehen OR run", "Kaution pay"])
def test_a_facet_counts_what_choosing_it_finds(find, query):
    for chosen in ((), (Filter("language", value="de"),), (Filter("language", value="en"),)):
        for each in find(query, filters=chosen).facets.get("language", ()):
            assert find(query, filters=(Filter("language", value=each.value),)).total == each.count


def test_full_matches_come_first_and_alone_are_counted(find):
    result = find("Schiff Küste Firma", match="any")
    assert (result.total, names(result)[0]) == (4, "verb")
    result = find("Firma Köhler Küste")
    assert result.total == 4
    assert result.hits[0].missing_terms == ("Küste",)
    result = find("kaufen rote")
    assert (result.total, names(result)[0]) == (1, "phrase_near")
    assert {hit.missing_terms for hit in result.hits[1:]} == {("rote",)}
    assert names(find("kaufen rote", match="all")) == ["phrase_near"]
    assert names(find("kaufen rote", page=2)) == []


def test_a_question_needs_none_of_its_function_words(find):
    result = find("Wann sank das Schiff?")
    assert (result.total, names(result)[0], result.hits[0].missing_terms) == (1, "verb", ())


def test_a_word_that_occurs_nowhere_is_named(find):
    assert find("Schiff Xylophon").notes[0] == "Xylophon occurs nowhere."


def test_a_score_is_the_sum_of_its_parts(find):
    for hit in find("Rechnung Montag Firma", match="any").hits:
        assert hit.score == pytest.approx(sum(hit.score_parts.values()))
        assert hit.score > 0.01


def test_a_whole_question_is_ranked_by_relevance_however_few_its_keywords(find):
    question = find("Wann kommt denn nun das Schiff der Firma?")
    assert not any(hit.missing_terms for hit in question.hits)
    assert question.total == find("kommt Schiff Firma", match="any").total
    assert find("Schiff Firma?").hits[0].missing_terms
