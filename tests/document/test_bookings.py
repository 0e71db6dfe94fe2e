"""Each row and booking gets its own day, amount and sign, however a bank sets them."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from mcp_fts.document import chunking, recognise
from mcp_fts.document.blocks import Row, Section, Table
from mcp_fts.document.bookings import prose
from mcp_fts.document.bookings.document import add_values
from mcp_fts.document.table import settled


def read(blocks, file_type):
    runs = chunking.written([Section(blocks)])
    summary = add_values(runs, file_type, None)
    return [
        (run.text[it.start : it.end], it.values) for run in runs for it in run.spans if it.values
    ], summary


def brief(lines):
    return [f"{it.day} {it.amount}" for _, it in lines if not it.tally and it.amount is not None]


def printed(text):
    return brief(read(recognise.blocks(text), "pdf")[0])


def table(text, header_rows=1):
    rows = [Row(line.split(";")) for line in text.split("\n")]
    return read(list(settled(Table(rows, header_rows))), "spreadsheet")[0]


BOTH = ["2024-03-01 -12.50", "2024-03-02 1200.00"]


@pytest.mark.parametrize(
    "text",
    [
        "Datum;Text;Betrag\n01.03.2024;Markt;-12,50\n02.03.2024;Lohn;1.200,00",
        "Datum;Text;Soll;Haben\n01.03.2024;Markt;12,50;\n02.03.2024;Lohn;;1.200,00",
        "Datum;Text;Soll;Haben\n01.03.2024;Markt;-12,50;\n02.03.2024;Lohn;;1.200,00",
        "Datum;Text;Umsatz;S/H\n01.03.2024;Markt;12,50;S\n02.03.2024;Lohn;1.200,00;H",
        "Valuta;Buchung;Betrag\n04.03.2024;01.03.2024;12,50-\n04.03.2024;02.03.2024;1.200,00+",
        "Datum;Betrag;Saldo\n01.03.2024;-12,50;87,50\n02.03.2024;1.200,00;1.287,50",
        "Datum;Wert;Stand\n01.03.2024;-12,50;87,50\n02.03.2024;1.200,00;1.287,50",
        "Date;Amount;Original amount\n2024-03-01;(12.50);14.00\n2024-03-02;1,200.00;1,300.00",
        "Datum;Art;Betrag\n01.03.2024;Lastschrift;12,50\n02.03.2024;Gutschrift;1.200,00",
        "Datum;Liter;Bezahlt\n01.03.2024;7,25;-12,50\n02.03.2024;9,00;1.200,00",
        "Tag;Wert;Status\n01.03.2024;-12,50;ok\n01.03.2024;-9,00;storniert\n02.03.2024;1.200,00;ok",
        "Fällig;Datum;Betrag;Gebühr\n09.04.2024;01.03.2024;-12,50;1,00\n09.04.2024;02.03.2024;1'200.00;1,00",
    ],
)
def test_the_columns_of_an_export(text):
    assert brief(table(text)) == BOTH


def test_two_columns_without_names_are_debits_and_credits_if_no_row_has_both():
    assert brief(table("01.03.2024;Markt;-12,50;\n02.03.2024;Lohn;;1.200,00", 0)) == BOTH


def test_a_row_has_no_amount_if_two_columns_could_give_it():
    assert not brief(table("Datum;Netto;Brutto\n01.03.2024;10,00;11,90\n02.03.2024;20,00;23,80"))


def test_a_row_has_the_currency_of_its_cell_or_of_its_column():
    own = table("Datum;Betrag;Währung\n01.03.2024;-1,00;CHF\n02.03.2024;-2,00;EUR")
    named = table("Datum;Betrag (£)\n01.03.2024;-1,00\n02.03.2024;-2,00 $")
    assert [it.currency for _, it in own + named] == ["CHF", "EUR", "GBP", "USD"]


@pytest.mark.parametrize(
    ("last", "tally"),
    [
        (";Summe;30,00", "total"),
        (";;30,00", "total"),
        ("31.03.2024;Neuer Kontostand;30,00", "balance"),
        (";Übertrag;30,00", "carried"),
        ("31.03.2024;Übertrag auf Sparkonto;30,00", None),
        ("31.03.2024;Total;31,00", None),
        ("31.03.2024;Summe Lebensmittel;30,00", "total"),
        (";März;30,00", "total"),
        (";Durchschnitt;15,00", "total"),
    ],
)
def test_what_is_a_total_and_what_is_a_booking(last, tally):
    rows = table(f"Datum;Text;Betrag\n01.03.2024;Markt;10,00\n02.03.2024;Kino;20,00\n{last}")
    assert rows[-1][1].tally == tally


@pytest.mark.parametrize(
    "text",
    [
        "01.03.2024 Markt -12,50\nFiliale 7\n02.03.2024 Lohn 1.200,00\nMärz",
        "Auszug vom 05.03.2024\n01.03. 01.03. Markt 12,50 S\n02.03. 02.03. Lohn 1.200,00 H",
        "01.03.2024 Markt\nFiliale 7\n-12,50\n02.03.2024 Lohn\n1.200,00",
        "01.03.2024 Markt -12,50\n04.03.2024 Filiale 7\n02.03.2024 Lohn 1.200,00\n04.03.2024 März",
        "01.03.2024 Markt 12,50\n02.03.2024 Lohn 1.200,00+",
        "Datum Text Betrag Saldo\n01.03.2024 Markt -12,50 87,50\n02.03.2024 Lohn 1.200,00 1.287,50",
        "Alter Saldo 100,00\n01.03.2024 Markt 12,50\n02.03.2024 Lohn 1.200,00\nNeuer Saldo 1.287,50",
        "Alter Saldo 100,00\nText\n-12,50\n01.03.2024 Markt\n1.200,00\n02.03.2024 Lohn\nNeuer Saldo 1.287,50",
        "February 20, 2024 to March 19, 2024\nMar 1 Market -$12.50\nMar 2 Salary $1,200.00",
        "Statement of 03/19/2024\nCredit limit\n03/01 Shop 12.50\n03/02 Refund -1,200.00\n03/02 X 0.00",
    ],
)
def test_the_bookings_of_a_printed_statement(text):
    assert printed(text)[:2] == BOTH


def test_a_booking_has_all_its_lines_but_not_the_footer():
    text = "01.03.2024 Lastschrift -12,50\nStadtwerke\nKunde 7\n02.03.2024 Lohn 1,00\nMärz\nSeite 1 von 2"
    assert [line for line, _ in read(recognise.blocks(text), "pdf")[0]] == [
        "01.03.2024 Lastschrift -12,50\nStadtwerke\nKunde 7",
        "02.03.2024 Lohn 1,00\nMärz",
    ]


def test_the_balances_show_that_a_day_is_printed_only_once():
    text = "Alter Saldo 10,00\n01.03.2024 Markt -1,00\nKino -2,00\n02.03.2024 Bus -3,00\nNeuer Saldo 4,00"
    assert printed(text) == ["2024-03-01 -1.00", "2024-03-01 -2.00", "2024-03-02 -3.00"]


@pytest.mark.parametrize("head", ["Auszug vom 04.01.2024", "Zeitraum 15.12.2023 bis 14.01.2024"])
def test_a_missing_year_changes_at_new_year(head):
    assert printed(f"{head}\n29.12. Markt 1,00-\n02.01. Kino 2,00-") == [
        "2023-12-29 -1.00",
        "2024-01-02 -2.00",
    ]


def test_no_year_is_invented():
    assert printed("29.12. Markt 1,00-\n02.01. Kino 2,00-") == ["None -1.00", "None -2.00"]


@pytest.mark.parametrize(
    ("closing", "doubt"),
    [("7,00", None), ("5,00", "its bookings add up to -3.00, but its balance changes by -5.00")],
)
def test_the_balances_check_the_bookings(closing, doubt):
    text = f"Alter Saldo 10,00\n01.03.2024 Markt -1,00\n02.03.2024 Bus -2,00\nNeuer Saldo {closing}"
    assert read(recognise.blocks(text), "pdf")[1].doubt == doubt


def test_debits_and_credits_that_cannot_be_told_apart_are_in_doubt():
    text = "Datum Text Soll Haben\n01.03.2024 Markt 1,00\n02.03.2024 Lohn 2,00"
    assert "without signs" in read(recognise.blocks(text), "pdf")[1].doubt


@pytest.mark.parametrize("seed", range(20))
def test_any_statement_gives_back_its_bookings(seed):
    chance = random.Random(seed)
    day, balance = date(2023, 12, 1), Decimal(500)
    notation = chance.choice(["%d.%m.", "%d.%m.%Y", "%d.%m.%y", "%Y-%m-%d"])
    debit, credit = chance.choice([("-{}", "{}"), ("{}-", "{}+"), ("{} S", "{} H"), ("-{} EUR", "+{} EUR")])

    def written(value):
        size = f"{abs(value):,.2f}".translate(str.maketrans(",.", ".,"))
        return (debit if value < 0 else credit).format(size)

    lines, expected = ["Kontoauszug 01.12.2023 bis 31.01.2024", f"Alter Kontostand {written(balance)}"], []
    for _ in range(chance.randint(2, 25)):
        day += timedelta(chance.randrange(3))
        balance += (amount := Decimal(chance.randint(-300_000, 300_000) or 1).scaleb(-2))
        lines.append(f"{day:{notation}} Zahlung {written(amount)}")
        lines += chance.sample(
            ["Stadtwerke", "Kunde 4711", "Abschlag 12,00 EUR je Monat"], chance.randrange(4)
        )
        expected.append(f"{day} {amount}")
    found, summary = read(
        recognise.blocks("\n".join([*lines, f"Neuer Kontostand {written(balance)}"])), "pdf"
    )
    assert (brief(found), summary.doubt) == (expected, None)


@pytest.mark.parametrize(
    ("line", "amount"),
    [
        ("Die Miete ist ~~450 Euro~~ 390 Euro.", 390),
        ("Es kostet 500,- im Monat.", 500),
        ("Gekauft für 1 299,00 € im Laden.", 1299),
        ("Posten 1 299,00 €", None),
        ("Hotel – 300,00 €", 300),
        ("Getankt für 55,00 € bei 1,79", 55),
        ("Statt 10,00 EUR nun 12,00 EUR.", None),
        ("Seit 2024 gilt Version 3.", None),
    ],
)
def test_a_sentence_has_an_amount_if_it_states_just_one(line, amount):
    assert prose.values(line, None, None).amount == amount


def test_a_refund_among_the_debits_is_a_credit():
    rows = table("Tag;Soll;Haben\n01.03.2024;5,00;\n02.03.2024;-2,00;\n03.03.2024;1,00;")
    assert [it.amount for _, it in rows] == [-5, 2, -1]


def test_an_empty_day_is_that_of_the_row_above():
    rows = table("Tag;Text;Betrag\n01.03.2024;Markt;5,00\n;Kino;2,00\n03.03.2024;Bus;1,00")
    assert brief(rows)[1] == "2024-03-01 2.00"


def test_where_every_line_ends_in_an_amount_each_is_a_booking():
    found = printed("01.03.2024 Markt 1,00-\nEntgelt 0,32-\n02.03.2024 Bus 3,00-")
    assert found == ["2024-03-01 -1.00", "2024-03-01 -0.32", "2024-03-02 -3.00"]


def test_an_amount_that_a_booking_may_hide_is_in_doubt():
    text = "01.03.2024 Markt 1,00-\nFiliale\nEntgelt 0,32-\n02.03.2024 Bus 3,00-"
    assert "further line" in read(recognise.blocks(text), "pdf")[1].doubt


def test_the_items_of_a_list_stay_apart():
    text = "- 1.3.2024 Tanken - 55,00 € bei 1,79\n- 2.3.2024 Öl 7,00 €, Wäsche 9,00 €\n- 3.3.2024 Öl 2,00 €"
    assert [it.amount for _, it in read(recognise.blocks(text), "markdown")[0]] == [55, None, 2]


def test_a_sheets_name_gives_the_year():
    rows = Table([Row(["Tag", "Betrag"]), Row(["3.1.", "1,00"]), Row(["9.1.", "2,00"])], 1)
    runs = chunking.written([Section(list(settled(rows)), ("Januar 2024",))])
    assert add_values(runs, "spreadsheet", None)[:2] == ("2024-01-03", "2024-01-09")
