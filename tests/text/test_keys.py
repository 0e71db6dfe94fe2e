import pytest

from mcp_fts.text.morphology.keys import keys, spellings
from mcp_fts.text.stopwords import stop_words_of


@pytest.mark.parametrize(
    ("word", "expected"),
    [("müller", ("mueller", "muller")), ("straße", ("strasse",)), ("résumé", ("resume",)), ("co₂", ("co2",))],
)
def test_spellings(word, expected):
    assert spellings(word) == expected


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("ging", "gehen"),
        ("häuser", "haus"),
        ("haeuser", "haus"),
        ("reisen", "reise"),
        ("reisen", "reisen"),
        ("strassen", "strasse"),
        ("solardachverträge", "solardachvertrag"),
    ],
)
def test_german_lemmas(word, lemma):
    assert lemma in keys(word).lemma_de.split()


@pytest.mark.parametrize(("word", "lemma"), [("paid", "pay"), ("analyses", "analysis"), ("ran", "run")])
def test_english_lemmas(word, lemma):
    assert keys(word).lemma_en == lemma


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("arbeitsverträge", {"arbeit", "vertrag"}),
        ("kuendigungsfrist", {"kuendigung", "frist"}),
        ("mietvertrag", {"miete", "vertrag"}),
        ("finanzamt", {"amt"}),
        ("ölheizung", {"oel", "heizung"}),
        ("privathaftpflichtversicherung", {"haftpflicht", "haftpflichtversicherung", "versicherung"}),
        ("kubernetescluster", {"kubernetes", "cluster"}),
        ("zorblaxvertrag", {"zorblax", "vertrag"}),
    ],
)
def test_compounds_are_split(word, parts):
    assert parts <= set(keys(word).parts_de.split())


@pytest.mark.parametrize(
    "word", ["wirtschaft", "beitrag", "vorschlag", "portion", "tabelle", "bäckerei", "carpet"]
)
def test_an_affix_is_no_part(word):
    assert keys(word).parts_de == ""


@pytest.mark.parametrize(
    ("query", "stop_words"),
    [
        ("wie war die miete", {"wie", "war", "die"}),
        ("when did the war end", {"when", "did", "the"}),
        ("cold war", set()),
        ("to be or not to be", set()),
    ],
)
def test_stop_words_are_those_of_the_querys_language(query, stop_words):
    assert stop_words_of(query.split()) == stop_words
