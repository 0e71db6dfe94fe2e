"""Whether a quote stands in a text."""

import pytest

from mcp_fts.text import verbatim
from mcp_fts.text.normalise import normalise, visible
from mcp_fts.text.verbatim import find


def judged(quote, text):
    """The verdict, and the marked parts. A form feed begins a page."""
    pages = [normalise(page) for page in text.split("\f")]
    stored = "".join(pages)
    found = find(quote, stored, [len("".join(pages[:n])) for n in range(1, len(pages))])
    return found.verdict, [visible(stored[start:end]) for start, end in found.parts]


@pytest.mark.parametrize(
    ("quote", "text", "marked"),
    [
        ("die Kündigung muss", "Ja. Die Kündi-\ngung\nmuss sein.", "Die Kündi-\ngung\nmuss"),
        ("Kündi- gung", "Die Kündigung", "Kündigung"),
        ("und Auszug", "Ein- und Auszug", "und Auszug"),
        ("the ﬁrst oﬃce", "In the first office", "the first office"),
        ('„Er sagt "don\'t".“', "Er sagt »don’t«, und geht", "Er sagt »don’t"),
        ("Der Miet**vertrag** endet.", "Der Mietvertrag endet, wenn", "Der Mietvertrag endet"),
        ("Strom | **1.200**,50 €", "Strom | 1.200,50 € | Gas", "Strom | 1.200,50 €"),
        ("Strom 1.200,50", "Strom |  | 1.200,50", "Strom |  | 1.200,50"),
        ("Saldo -22,35", "Saldo −22,35 EUR", "Saldo −22,35"),
        ("Miete ~~450~~ 390", "Miete ~~450~~ 390", "Miete ~~450~~ 390"),
        ("Es gilt: Ruhe Ordnung", "Es gilt:\n- Ruhe\n- Ordnung", "Es gilt:\n- Ruhe\n- Ordnung"),
        ("3 Monate", "Fristen:\n- 3 Monate", "3 Monate"),
        ("Frist Drei Monate", "# Frist\n> Drei Monate", "Frist\n> Drei Monate"),
        ("Die Miete steigt", "Die Miete¹ steigt", "Die Miete¹ steigt"),
        ("Tiere sind erlaubt", "Rauchen nicht. Tiere sind erlaubt. Nicht so", "Tiere sind erlaubt"),
        ("Because it is free", "NO WARRANTY\nBecause it is free", "Because it is free"),
        ("Kündigen ist möglich", "Kündigen ist möglich ohne Grund", "Kündigen ist möglich"),
        ("> Es gilt:\n> Ruhe", "Es gilt: Ruhe", "Es gilt: Ruhe"),
        ("Frist Drei Monate", "Frist\n=====\nDrei Monate", "Frist\n=====\nDrei Monate"),
        ("東京都", "私は東京都に住む", "東京都"),
    ],
)
def test_the_way_of_writing_makes_no_difference(quote, text, marked):
    assert judged(quote, text) == ("exact", [marked])


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Die Miete beträgt 480,00 Euro", "Die Miete beträgt 840,00 Euro"),
        ("Die Miete beträgt 84,000 Euro", "Die Miete beträgt 840,00 Euro"),
        ("Die Miete beträgt 1,200 Euro", "Die Miete beträgt 1.200 Euro"),
        ("Die Miete beträgt 840", "Die Miete beträgt 840,50 Euro"),
        ("Die Miete beträgt 840 $", "Die Miete beträgt 840 €"),
        ("Der Saldo ist 22,35 EUR", "Der Saldo ist -22,35 EUR"),
        ("Der Saldo ist 22,35 EUR", "Der Saldo ist 22,35- EUR"),
        ("-22,35 EUR Saldo", "22,35 EUR Saldo"),
        ("Net income 1,234", "Net income | (1,234)"),
        ("a dose of 5 mg daily", "a dose of .5 mg daily"),
        ("a limit of 10 per litre", "a limit of 10³ per litre"),
        ("Die Fläche ist 80 m groß", "Die Fläche ist 80 m² groß"),
        ("if the value is > 5", "if the value is < 5"),
        ("Tiere sind im Haus erlaubt", "Tiere sind im Haus nicht erlaubt"),
        ("zulässig ist das Grillen", "Un-\nzulässig ist das Grillen"),
        ("refundable within a month", "non-refundable within a month"),
        ("Die Miete beträgt 450", "Die Miete beträgt ~~450~~ 390"),
        ("450 Euro im Monat", "~~450 Euro im Monat~~"),
        ("☒ Haustiere erlaubt", "☐ Haustiere erlaubt"),
    ],
)
def test_a_changed_word_figure_or_sign_is_a_misquotation(quote, text):
    assert judged(quote, text)[0] == "differs"


@pytest.mark.parametrize(
    ("quote", "text", "lacking"),
    [
        ("allowed to sublet", "You are not allowed to sublet.", ["not"]),
        ("allowed to sublet", "You aren’t usually allowed to sublet.", ["aren’t"]),
        ("Er haftet für Schäden.", "Er haftet für Schäden nicht.", ["nicht"]),
        ("You may … sublet", "You may in general not at any time sublet.", ["not"]),
        ("You may … sublet", "You may\nnot:\n\n- smoke\n- sublet", ["not"]),
        ("Hunde … erlaubt", "Katzen | ja\nHunde | nicht | erlaubt", ["nicht"]),
        ("Haustiere erlaubt", "☐ Haustiere erlaubt", ["☐"]),
        ("22,35 EUR", "Saldo -22,35 EUR", ["-"]),
        ("Saldo … 22,35", "Saldo am Montag: -€22,35", ["-"]),
        ("Saldo 22,35", "Saldo 22,35- EUR", ["-"]),
        ("1,234", "Net income (1,234)", ["(", ")"]),
        ("500 Euro", "Er zahlt 12 500 Euro", ["12"]),
        ("Er zahlt 12", "Er zahlt 12 500 Euro", ["500"]),
    ],
)
def test_a_quote_that_is_cut_off_from_its_negation_or_sign_is_distorted(quote, text, lacking):
    found = find(quote, text)
    assert found.verdict == "distorted"
    assert [text[start:end] for start, end in found.left_out] == lacking
    assert all(each in text[slice(*found.wording)] for each in lacking)


@pytest.mark.parametrize("mark", ["…", "...", "[…]", "(...)"])
def test_an_omission_has_its_parts_in_order_and_near_each_other(mark):
    text = "Der Mieter ruht. Der Mieter kann den Vertrag jederzeit kündigen."
    assert judged(f"Der Mieter {mark} kündigen", text) == ("abridged", ["Der Mieter", "kündigen"])
    assert find(f"Der Mieter {mark} kündigen", text).parts[0][0] == text.rindex("Der")
    assert judged(f"kündigen {mark} Der Mieter", text)[0] in ("differs", "absent")
    assert judged(f"ruht {mark} Ende", text + " Wort" * 1000 + " Ende")[0] in ("differs", "absent")


@pytest.mark.parametrize(
    "text",
    [
        "Katzen | ja\nHunde | nicht\nFische | ja",
        "- Katzen ja\n- Hunde nicht\n- Fische ja",
        "Katzen ja\n\nHunde nicht\n\nFische ja",
    ],
)
def test_the_negation_of_an_omitted_row_item_or_paragraph_is_its_own(text):
    assert judged("Katzen ja … Fische ja", text)[0] == "abridged"


def test_only_at_a_page_break_may_a_quote_pass_over_lines():
    text = "Die Frist endet im Mai.\nSeite 1\n\fMietvertrag\nDanach gilt sie weiter."
    quote = "endet im Mai. Danach gilt"
    assert judged(quote, text) == ("abridged", ["endet im Mai.", "Danach gilt"])
    assert judged(quote, text.replace("\f", ""))[0] not in ("exact", "abridged")


def test_the_named_place_wins_even_if_another_would_bear_the_quote_out():
    text = "Hunde sind nicht erlaubt im Haus. Katzen sind erlaubt im Haus."
    assert find("erlaubt im Haus", text).verdict == "exact"
    assert find("erlaubt im Haus", text, named=[(0, 33)]).verdict == "distorted"


def test_the_nearest_wording_is_a_whole_clause_or_there_is_none():
    text = "Der Mieter zahlt. " * 50 + "Der Mieter kann mit einer Frist von drei Monaten kündigen. Ende."
    nearest = ["Der Mieter kann mit einer Frist von drei Monaten kündigen."]
    assert judged("mit einer Frist von sechs Monaten", text) == ("differs", nearest)
    assert judged("Der Hund bellt den ganzen Tag im Garten", text) == ("absent", [])
    assert judged("…", text) == judged("Frist", "") == ("absent", [])


def test_a_long_text_is_judged_alike_wherever_it_is_cut(monkeypatch):
    text = "Es regnet. " * 8 + "Grillen ist unzulässig und nicht erlaubt im Hof. " + "Es regnet. " * 8
    quotes = ["Grillen ist unzulässig", "erlaubt im Hof", "zulässig und nicht erlaubt"]
    whole = [find(quote, text) for quote in quotes]
    assert [found.verdict for found in whole] == ["exact", "distorted", "differs"]
    monkeypatch.setattr(verbatim, "_OVERLAP", 60)
    for size in range(80, 200):
        monkeypatch.setattr(verbatim, "_STRETCH", size)
        assert [find(quote, text).verdict for quote in quotes] == [found.verdict for found in whole]
        assert find(quotes[1], text) == whole[1]
