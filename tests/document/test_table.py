"""A value keeps its column, and stands under its own header or under none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.document import legacy, recognise, spans, table
from mcp_fts.document.blocks import Aside, Heading, Merge, Paragraph, Row, Section, Table
from mcp_fts.document.builder import Builder
from mcp_fts.document.table import Cell
from tests.document.written import captions, chunked, rows


def sheet(text, **about):
    """A row with a star before it is bold."""
    lines = text.split("\n")
    return Table([Row(line.lstrip("*").split(";"), line.startswith("*")) for line in lines], **about)


def built(*blocks):
    (builder := Builder()).extend(blocks)
    return builder.sections()


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Datum;Betrag\n01.03.2024;-10,00", "Datum | Betrag"),
        ("Wer zahlt;Wofür;Wie viel\nVerein;Zelt;120", "Wer zahlt | Wofür | Wie viel"),
        ("Konto;Giro\nVon;01.03.2024\nTag;Zweck;Euro\n02.03.2024;Miete;800", "Tag | Zweck | Euro"),
        (";2023;2024\nStrom;710;820", "| 2023 | 2024"),
        ("Posten;01/2024;02/2024\nGas;80;85", "Posten | 01/2024 | 02/2024"),
        (";31.12.2023;31.12.2022\nKasse;80,00;85,00", "| 31.12.2023 | 31.12.2022"),
        ("Zähler;1;2;3\nGas;100;90;80", "Zähler | 1 | 2 | 3"),
        ("Schutz;2024;Lage\nHausrat;65;aktiv", "Schutz | 2024 | Lage"),
        ("Name;Beschreibung\nZelt;für das Fest", "Name | Beschreibung"),
        ("*Pflanze;Standort\nFarn;Schatten", "Pflanze | Standort"),
        ("Verein;Kontakt;Rolle\nChor;chor@example.org;Gast", "Verein | Kontakt | Rolle"),
        ("Tag;Zweck;Betrag\n\n1;Gas;7", "Tag | Zweck | Betrag"),
        ("Tag;Zweck;Betrag\n1;Gas;7\nApril\n2;Öl;9", "Tag | Zweck | Betrag"),
        ("Tag;Zweck;Betrag\n1;Gas;7\n\nApril\n2;Öl;9", "Tag | Zweck | Betrag"),
        ("Tag;Zweck;Betrag\n1;Gas;7\n\n;;7", "Tag | Zweck | Betrag"),
        ("Ware;Netto;Brutto\nLeim;1,00;1,19\nHolz;n/a;n/a\nNagel;2,00;2,38", "Ware | Netto | Brutto"),
        ("Tag;Zweck;Betrag\n1;Gas;7\n2;Öl;fehlt\n3;Holz;9", "Tag | Zweck | Betrag"),
        ("Tag;Zweck;Betrag\n1;Gas;7\n\nZiel;Plan;Ist\nUrlaub;900;200", "Ziel | Plan | Ist"),
        ("Ware;Netto;Brutto\nLeim;1,00;1,19\nZiel;Plan;Ist\nUrlaub;900;200", "Ziel | Plan | Ist"),
        (
            ";2023;;2024\nMonat;Strom;Gas;Strom;Gas\nMai;1;2;3;4",
            "Monat | 2023 Strom | 2023 Gas | 2024 Strom | 2024 Gas",
        ),
        ("Ware;Gewicht;Länge\n;kg;m\nHolz;4;2", "Ware | Gewicht kg | Länge m"),
        ("Tier;Grenzwert\nNerz;57\nOtter;42\nEisvogel;33\nAdler;100", "Tier | Grenzwert"),
        ("Stoff;Luft;Wasser\nKohlendioxid;-;-\nMethan;100;2", "Stoff | Luft | Wasser"),
        ("Tag;Zweck;Betrag\n1;Gas;7\n\nStand;Mai;offen;neu", ""),
        ("Tag;Zweck;Betrag\n1;Gas;7\n\nGeprüft;vom;Beirat", ""),
        ("Art;Hausrat\nBeginn;01.01.2024\nSelbstbeteiligung;150 Euro", ""),
        ("Kunde:;Beispiel GmbH;Nord\nNummer:;17;4", ""),
        ("Sofa;1999\nTisch;450", ""),
        ("Zinsaufwand;(403);(397)\nZinsertrag;4;2", ""),
        ("01.03.2024;Miete;bar\n02.03.2024;Strom;70", ""),
        ("Holz;3;4\nLeim;fehlt;fehlt\nNagel;5;6", ""),
        ("Beispiel GmbH;Hauptstraße;Berlin\nVorstand;Amtsgericht Mitte;HRB 12345", ""),
        ("*Farn;Schatten\n*Rose;Sonne", ""),
        (";Kosten\n;Dach;4\n;Hof;5", ""),
        (";Kunde:;Nord\n;Dach;4,00\n;Hof;5,00", ""),
        ("Chile;wenig;wenig\nPeru;62,00;wenig\nKuba;9,71;2,47", ""),
        ("Holz;3;4\n~~Leim~~;~~1~~;~~2~~\nNagel;5;6", ""),
        ("Leim;#REF!;#DIV/0!\nNagel;5;6", ""),
        ("Leim;$ -;n.d.\nNagel;5;6", ""),
        ("*Hund;☒ ja\nKatze;☐ ja", ""),
        ("*Hund;ja ☒\nKatze;ja ☐", ""),
        ("Tag;Betrag;Saldo\n1;7;8\nvorgemerkt;offen;unbekannt\n2;9;9", "Tag | Betrag | Saldo"),
        ("Wer;Beitrag;Stunden\nAnna;7;8\nEgon;Keine;Keine\nGerd;9;9", "Wer | Beitrag | Stunden"),
        ("Wer;Beitrag;Stunden\nAnna;7;8\nMai\nEgon;erlassen;keine\nGerd;9;9", "Wer | Beitrag | Stunden"),
        ("Wer;Beitrag;Stunden\nAnna;7;8\nEgon;Erlassen;Keine\nGerd;9;9", ""),
        ("Obst;Kisten;Kilo\nApfel;7;8\nKiwi;1;2\nObst;Kisten;Kilo\nBirne;9;9", "Obst | Kisten | Kilo"),
        ("Obst;Kisten;Kilo\nApfel;7;8\n*Saft;Flaschen;Liter\nBirne;9;9", "Saft | Flaschen | Liter"),
        ("Obst;Kisten;Kilo\nApfel;7;8\nKeller\nSaft;Flaschen;Liter\nBirne;9;9", "Saft | Flaschen | Liter"),
        ("Kunde;Beispiel GmbH\nSaldo;40,00 €", ""),
        ("Giro;DE02120300000000202051\nSaldo;40,00 €\nDispo;500,00 €", ""),
    ],
)
def test_the_header_of_the_last_row(text, header):
    assert rows(built(sheet(text)))[-1][1] == header


def test_plain_words_name_the_columns_only_of_a_file_of_data():
    text = "Pflanze;Standort;Pflege\nFarn;Schatten;feucht\nRose;Sonne;schneiden"
    assert rows(built(sheet(text, is_data=True)))[-1][1] == "Pflanze | Standort | Pflege"
    assert rows(built(sheet(text)))[-1][1] == ""


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Müller;Anna;Köln\nSchmidt;Bernd;Bonn\nMeier;Clara;Essen", ""),
        ("Familie;Kind;Ort\nSchmidt;Bernd;Bonn\nMeier;Clara;Essen", "Familie | Kind | Ort"),
        ("Familie;Kind;Stadt\nSchmidt;Bernd;Bonn\nMeier;Clara;Bonn", "Familie | Kind | Stadt"),
    ],
)
def test_the_first_row_of_a_file_of_words_is_a_header_only_if_it_differs(text, header):
    assert rows(built(sheet(text, is_data=True)))[-1][1] == header


def test_a_declared_header_is_believed_unless_it_is_a_row_of_amounts():
    assert rows(built(sheet("Farn;Schatten\nRose;Sonne", header_rows=1))) == [
        ("Rose | Sonne", "Farn | Schatten")
    ]
    assert {header for _, header in rows(built(sheet("Miete;800,00\nGas;70,00", header_rows=1)))} == {""}


def test_a_single_table_has_its_header_at_the_top_or_none():
    text = "Holz;3;4\nLeim;5;6\nZiel;Plan;Ist\nUrlaub;900;200"
    assert {header for _, header in rows(built(sheet(text, is_single=True)))} == {""}
    found = rows(built(sheet(f"Titel\nArt;Soll;Haben\n{text}", is_single=True)))
    assert {header for _, header in found} == {"Art | Soll | Haben"}


def test_a_merged_label_stands_in_each_of_its_rows_and_a_merged_figure_once():
    texts, merges = table.placed(
        [
            [Cell("Raum", rows=2), Cell("2024", columns=2)],
            [Cell("Soll"), Cell("Haben")],
            [Cell("Küche", rows=2), Cell("5,00", rows=2), Cell("1,00")],
            [Cell("a | b")],
            [Cell("", columns=2), Cell("9,00")],
        ]
    )
    header = "Raum | 2024 Soll | 2024 Haben"
    assert rows(built(Table(list(map(Row, texts)), 2, merges=merges))) == [
        ("Küche | 5,00 | 1,00", header),
        ("Küche |  | a ¦ b", header),
        ("|  | 9,00", header),
    ]


@pytest.mark.parametrize(
    "text", ["*Hinweise\ngießen\njäten", "Notiz:\ngießen\njäten", "Statistik\n18.01.2018"]
)
def test_the_title_of_a_list_is_no_header(text):
    assert rows(built(sheet(text))) == []


def test_a_title_is_no_name_of_a_group_although_it_has_a_margin():
    found = built(sheet(";Kosten\n;Art;Plan;Ist\n;Dach;4;5", merges=[Merge(0, 1, 1, 3)]))
    assert (rows(found), captions(found)) == ([("Dach | 4 | 5", "Art | Plan | Ist")], ["Kosten"])


def test_a_title_above_a_sheets_table_is_its_caption_and_no_name():
    found = built(sheet("Kosten in TEUR;;\nArt;Plan;Ist\nDach;4;5", merges=[Merge(0, 0, 1, 3)]))
    assert (rows(found), captions(found)) == ([("Dach | 4 | 5", "Art | Plan | Ist")], ["Kosten in TEUR"])


@pytest.mark.parametrize(
    ("above", "caption"),
    [
        ("Table 3: Sales by region\n(in millions)", "Table 3: Sales by region (in millions)"),
        (
            "The following shows how the segments did in the year (dollars in thousands):",
            "(dollars in thousands)",
        ),
        ("Our sales in the year were as follows (in\nmillions):", "(in millions)"),
        ("(Millions)", "(Millions)"),
        ("Table 3.\nSales by region", "Table 3. Sales by region"),
        ("Table 3: Sales in each of the\nRegions\nThey rose.", "Table 3: Sales in each of the Regions"),
        ("Alle Angaben in EUR", "Alle Angaben in EUR"),
        ("Table 3 shows the sales.", ""),
        ("We are paid in USD by most of our customers.", ""),
        ("Die Umsätze (in Millionen Euro) sind gestiegen. Die Mitarbeiter zeigt die Tabelle.", ""),
        ("Die Umsätze (in Millionen Euro) sind gestiegen.", ""),
        ("Sales (in millions) rose. We employ so many people:", ""),
        ("Wir zahlen in Euro\n\nDie Zahl der Mitarbeiter ist gestiegen.", ""),
        ("The following table has our sales (in millions). They exclude tax.", "(in millions)"),
        ("Our sales were (in millions):", "(in millions)"),
        ("Table 3: Sales\n\nThe next year was another matter.", ""),
    ],
)
def test_a_tables_caption_and_unit_are_found_above_it(above, caption):
    assert captions(built(Paragraph(above), sheet("Art;Plan;Ist\nDach;4;5"))) == [caption]


def test_a_heading_ends_what_a_caption_or_unit_speaks_of():
    found = built(Paragraph("Table 3: Sales\n(in millions)"), Heading("Staff"), sheet("Art;Plan\nDach;4"))
    assert captions(found) == [""]
    found = built(Heading("Table 3: Sales"), Heading("Europe only"), sheet("Art;Plan\nDach;4"))
    assert captions(found) == ["Table 3: Sales"]


@pytest.mark.parametrize("texts", [["Table 1: Sales", "Table 2: Staff"], ["Angaben in TEUR", "(in percent)"]])
def test_a_caption_between_tables_is_the_second_ones_only_if_the_first_has_its_own_above(texts):
    one, other = map(Paragraph, texts)
    first, second = (sheet("Art;Plan;Ist\nDach;4;5") for _ in texts)
    assert captions(built(first, one, second, other)) == [""]
    assert captions(built(one, first, other, second)) == texts


def test_many_runs_of_hidden_rows_follow_the_visible_ones():
    found = sheet("Art;Plan;Ist\n" + "Dach;4;5\nHof;6;7\n" * 100)
    for row in found.rows[1::2]:
        row.is_hidden = True
    sections = built(found)
    assert [(it.role, "Dach" in it.text) for it in sections] == [(None, False), ("hidden row", True)]
    assert [header for _, header in rows(sections)] == ["Art | Plan | Ist"] * 200


def test_hidden_rows_and_comments_have_their_role_and_leave_the_table_whole():
    found = sheet("Art;Plan;Ist\nDach;4;5\nHof;6;7\nTor;8;9")
    found.rows[1].asides = [Aside("comment", [Paragraph("zu teuer")], "on B2")]
    found.rows[2].is_hidden = True
    sections = built(found)
    assert [(it.role, it.role_detail) for it in sections[1:]] == [
        ("comment", "on B2"),
        ("hidden row", None),
        (None, None),
    ]
    assert {header for _, header in rows(sections)} == {"Art | Plan | Ist"}


def test_a_drawn_table_keeps_its_lines_and_a_drawing_its_spaces():
    drawn = "Text\n\n| Name | Size |\n|---|---|\n| a \\| b | 1 |\nEnde\n"
    assert Section(recognise.blocks(drawn)).text == "Text\n\nName | Size\n\na ¦ b | 1\nEnde\n"
    drawing = "+-----+----+\n| CPU | -> |\n|     | IO |\n+-----+----+\n"
    assert Section(recognise.blocks(drawing)).text == drawing


CELLS = st.lists(
    st.sampled_from(["", "Miete", "12,50", "a|b", "C++ 契約", "lange " * 50]), min_size=2, max_size=5
)


@given(st.lists(CELLS, min_size=1, max_size=30), st.integers(200, 500))
def test_the_stored_spans_give_every_cell_back(cells, size):
    sections = built(Table([Row(list("ABCDE")), *(Row([*each]) for each in cells)], 1))
    chunks = chunked(sections, size)
    text = "".join(it.text[: it.length] for it in chunks)
    stored = [
        span
        for it in chunks
        for span in spans.loaded(it.spans, "", None, "", it.start)
        if span.start >= it.start
    ]
    expected = [row.cells for section in sections for grid in section.blocks for row in grid.rows]
    assert [span.cells(text) for span in stored] == expected
    assert {span.table.header for span in stored} == {"A | B | C | D | E"}


def test_a_chunk_of_an_older_format_keeps_the_header_that_it_showed():
    text = "01.03. | 1\n\nText\nmehr\n\n| Name | Size |\n|---|---|\n| a | 1 |\n"
    found = [(it.cells(text), it.kind, it.table.header) for it in legacy.spans(text, "Tag | Zahl", "")]
    assert found == [
        (["01.03.", "1"], "row", "Tag | Zahl"),
        (["Name", "Size"], "header", "Name | Size"),
        (["a", "1"], "row", "Name | Size"),
    ]


def test_a_markdown_rule_may_have_single_dashes_and_a_later_such_row_is_data():
    section = Section(recognise.blocks("|a|b|\n|-|-|\n|1|2|\n|-|-|\n"))
    assert rows([section]) == [("1 | 2", "a | b"), ("- | -", "a | b")]
