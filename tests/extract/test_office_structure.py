"""The same form, ledger and slides mean the same in every format that LibreOffice saves them in."""

import pytest

from tests.document.written import captions, rows
from tests.extract.containers import document, holding, placed, saved, text

FORMS = ["form.doc", "form.docx", "form.odt", "form.rtf"]
LEDGERS = ["ledger.xls", "ledger.xlsx", "ledger.ods"]
DECKS = ["deck.ppt", "deck.pptx", "deck.odp"]

HEADER = "Raum | Posten | 2024 Soll | 2024 Haben"
ACCOUNT = [
    "Küche | Abo ¦ Premium | 9,99",
    "Küche | Zins |  | 12,40",
    "Flur | Lampe | 30,00",
    "Bad | Spiegel |  | 1,00",
    "Übertrag |  |  | 13,40",
]
WRITTEN = {
    "a.html": """<table><tr><th rowspan=2>Raum<th rowspan=2>Posten<th colspan=2>2024<tr><th>Soll<th>Haben
        <tr><td rowspan=2>Küche<td>Abo | Premium<td>9,99<td><tr><td>Zins<td><td>12,40
        <tr><td>Flur<td>Lampe<td rowspan=2>30,00<td><tr><td>Bad<td>Spiegel<td>1,00
        <tr><td colspan=2>Übertrag<td><td>13,40</table>""",
    "a.csv": "Raum;Posten;2024 Soll;2024 Haben\nKüche;Abo | Premium;9,99;\nKüche;Zins;;12,40\n"
    "Flur;Lampe;30,00;\nBad;Spiegel;;1,00\nÜbertrag;;;13,40\n",
    "a.md": "|Raum|Posten|2024 Soll|2024 Haben|\n|---|---|---|---|\n|Küche|Abo \\| Premium|9,99||\n"
    "|Küche|Zins||12,40|\n|Flur|Lampe|30,00||\n|Bad|Spiegel||1,00|\n|Übertrag|||13,40|\n",
}


def read(name):
    return document(name, WRITTEN[name].encode() if name in WRITTEN else saved(name))


@pytest.mark.parametrize("name", [*FORMS, *LEDGERS, *DECKS, *WRITTEN])
def test_one_table_gives_the_same_rows_in_every_format(name):
    assert rows(read(name).sections)[:5] == [(row, HEADER) for row in ACCOUNT]


@pytest.mark.parametrize("name", FORMS + LEDGERS)
def test_a_bold_or_shaded_row_of_words_is_a_header(name):
    headers = dict(rows(read(name).sections))
    assert (headers["schwarz | blau"], headers["knorrig | schlank"]) == ("Amsel | Meise", "Eiche | Birke")


@pytest.mark.parametrize("name", FORMS[:3] + LEDGERS)  # LibreOffice does not write that of RTF
def test_a_declared_header_needs_no_other_sign(name):
    assert dict(rows(read(name).sections))["feucht | trocken"] == "Farn | Rose"


@pytest.mark.parametrize("name", FORMS)
def test_a_text_has_its_plain_nested_and_framing_tables(name):
    found = read(name)
    assert dict(rows(found.sections))["lang | rund"] == ""
    assert "Haus | Umlagen\n\nAufzug | 2400\nHausmeister | 3600\n\nHof | frei" in text(found)
    assert "Erster Absatz.\n\nZweiter Absatz." in text(found)


@pytest.mark.parametrize("name", FORMS)
def test_a_caption_below_its_table_comes_with_that_one(name):
    found = read(name)
    assert "Pflanzen im Hof\n\nFarn | Rose" in text(found)
    assert captions(found.sections) == ["", "Pflanzen im Hof"]


@pytest.mark.parametrize("name", [*FORMS, *LEDGERS, *DECKS[1:]])  # PPT has no struck text
def test_struck_text_is_marked_and_apart_from_its_replacement(name):
    assert "~~450~~ 390" in text(read(name))


@pytest.mark.parametrize("name", FORMS + LEDGERS)
def test_a_style_may_strike_a_whole_paragraph_or_cell(name):
    assert ("~~Der Mieter streicht.~~" if name in FORMS else "~~Hüpfburg~~ | ~~300~~") in text(read(name))


@pytest.mark.parametrize("name", FORMS[:3])  # LibreOffice writes no state into RTF
def test_a_forms_fields_stand_beside_their_labels(name):
    assert "Haustiere: ☐ja ☒nein\n\nZahlweise: jährlich" in text(read(name))


@pytest.mark.parametrize("name", FORMS)
def test_a_comment_follows_its_paragraph_or_row(name):
    found = placed(read(name))
    assert (found[0][2].splitlines()[-1], found[1]) == (
        "Der Zins bleibt.",
        ("comment", "by Kasse", "zu hoch"),
    )
    assert (found[2][2].splitlines()[-1], found[3]) == ("Hof | frei", ("comment", "by Kasse", "bis Mai"))


@pytest.mark.parametrize("name", LEDGERS)
def test_a_sheet_says_what_is_a_comment_or_hidden_but_not_what_is_filtered(name):
    assert [it for it in placed(read(name)) if it[0] and it[2] != "Page"] == [
        ("comment", "by Kasse on B5", "nur werktags"),
        ("hidden row", None, "Parkett | alt"),
        ("hidden sheet", None, "Maschendraht | grün"),
        ("comment", "by Kasse on B1 in a hidden sheet", "veraltet"),
    ]


@pytest.mark.parametrize("name", LEDGERS)
def test_a_cell_has_the_minus_and_the_year_that_its_format_hides(name):
    assert "Giro | -45.20\nTermin | 15.03.2023\n" in text(read(name))


@pytest.mark.parametrize("name", LEDGERS)
def test_a_sheets_check_boxes_stand_in_their_rows_and_only_there(name):
    found = text(read(name))
    assert "Haustier | ☐ Hund\nGast | ☒ Katze" in found
    assert found.count("Hund") == 1


@pytest.mark.parametrize("name", DECKS)
def test_a_slide_is_read_as_it_is_seen_and_says_what_is_not(name):
    found = read(name)
    assert "Basis\n\n19 Euro" in text(found)
    assert "Komfort\n\n49 Euro" in text(found)
    assert ("comment", "by Kasse", "zu hoch") in placed(found)
    assert [holding(found, it).role for it in ("Langsam", "Beitrag", "Küche")] == [
        "speaker note",
        "hidden slide",
        None,
    ]
