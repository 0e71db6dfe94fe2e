"""`find_lines` filters by a line's own day and amount, adds exactly, and names what it leaves out."""

import json

import pytest

from mcp_fts import SearchRequest
from mcp_fts.errors import InvalidRequest
from tests.extract.containers import workbook
from tests.extract.test_sheets import cell
from tests.search.test_find_lines import attaching
from tests.support import answer, index_of

HEADER = "Datum;Empfänger;Art;Betrag;Währung\n"
FIRST = "01.03.2024;Bäcker;Essen;-0,10;EUR\n02.03.2024;Bäcker;Essen;-0,20;EUR\n"
BILL = "Gaswerk\nRechnungsdatum: 05.02.2024\nArbeitspreis 100,00 EUR\nRechnungsbetrag 119,00 EUR\n"
FILES = {
    "auszug.txt": (
        "Kontoauszug vom 04.01.2024\nDispositionskredit 2.000,00 EUR\nAlter Kontostand 100,00 H\n"
        "29.12. Lastschrift 67,00 S\nVersandhaus\nEREF+7001MREF+KM44\n"
        "30.12. Gutschrift 20,00 H\nVersandhaus Erstattung\n"
        "02.01. Lastschrift 167,00 S\nVersandhaus\nNeuer Kontostand 114,00 S\n"
    ),
    "falsch.txt": "Alter Saldo 10,00\n01.03.2022 Kiosk -1,00\n02.03.2022 Kiosk -2,00\nNeuer Saldo 5,00\n",
    "export1.csv": HEADER + FIRST,
    "export2.csv": HEADER + FIRST + "03.03.2024;Bäcker;Reise;-4,00;CHF\n04.03.2024;Bäcker;Essen;offen;EUR\n",
    "posten.csv": "Posten;Netto;Brutto\nDübel;10,00;11,90\nDübel lang;20,00;23,80\nSumme Dübel;30,00;35,70\n",
    "gas/a.txt": BILL,
    "gas/a.eml": attaching("a.txt", BILL),
    "gas/b.md": "# Schlussrechnung\n\nGaswerk\n\nRechnungsdatum: 05.03.2024\n\nRechnungsbetrag 50,00 EUR\n",
    "tagebuch.md": "# 2021\n\n## 3. Mai\n\nEin Eis für 2,50 €.\n\n## 4. Juni\n\nEin Eis für 3,00 €.\n",
    "karte.csv": "Frei sind 900,00 EUR\n\nTag;Ort;Betrag\n01.03.2018;Rom;-80,00\n02.03.2018;Zug;-9,00\n",
    "log.txt": "".join(f"0{n}.02.2020\nDer Zähler steht heute bei {n}.\n\n" for n in (1, 2, 3)),
    "zahlungen.csv": "Wer;Währung;Brutto;Netto\nShop;EUR;-1,00;-0,90\nShop;USD;-2,00;-1,80",
    "lücke.csv": "Tag;Was;Betrag;Saldo\n"
    + "".join(f"0{n}.03.2016;Imbiss;-1,00;{left},00\n" for n, left in ((1, 9), (2, 8), (3, 2))),
    "abo1.csv": "Tag;Wer;Betrag\n01.03.2015;Musikdienst;-9,99\n",
    "abo2.csv": "Tag;Wer;Betrag\n01.03.2015;Filmdienst;-9,99\n",
    "gas/c.txt": "Gaswerk\nGutschrift Nr. 3\nDatum: 05.04.2024\nGesamtbetrag 30,00 EUR\n",
    "zettel.txt": "Das Porto kostet 1,60 EUR.\n",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("sums"), FILES) as index:
        yield index


def ask(index, query, **arguments):
    return json.loads(answer(index, "find_lines", json=True, query=query, **arguments).text)


def sums(index, query, sum="amount", **arguments):
    reply = ask(index, query, sum=sum, **arguments)
    return [(it.get("group"), it.get("currency"), it["count"], it["sum"]) for it in reply["sums"]]


def notes(index, query, sum="amount", **arguments):
    return " ".join(ask(index, query, sum=sum, **arguments)["notes"])


@pytest.mark.parametrize(
    ("query", "amounts"),
    [
        ("Versandhaus", [-67, 20, -167]),
        ("Versandhaus year:2023", [-67, 20]),
        ("Versandhaus 2023", [-67, 20]),
        ("Versandhaus Dezember 2023", [-67, 20]),
        ("Versandhaus date:2024-01", [-167]),
        ("Versandhaus NOT year:2023", [-167]),
        ("Versandhaus amount:[50 TO 100]", [-67]),
        ("Versandhaus amount:[* TO 0]", [-67, -167]),
        ("Versandhaus amount:[-100 TO 100]", [-67, 20]),
        ("67,00", [-67]),
        ("7001", [-67]),
        ("Eis date:2021-06", [3]),
    ],
)
def test_a_line_is_tested_by_its_own_values(index, query, amounts):
    assert [it["amount"] for each in ask(index, query)["documents"] for it in each["lines"]] == amounts


def test_an_entry_has_the_day_of_the_line_above_it(index):
    (found,) = ask(index, "Zähler date:2020-02-02")["documents"]
    assert [(it["date"], it["text"][-2:]) for it in found["lines"]] == [("2020-02-02", "2.")]


def test_sums_by_month_have_plus_and_minus_apart(index):
    text = answer(index, "find_lines", query="Versandhaus", sum="amount", group_by="month").text
    assert "- 2023-12: 2 lines, sum -47.00 EUR (plus 20.00, minus -67.00)\n- 2024-01: 1 line" in text
    assert "In all: 3 lines, sum -214.00 EUR" in text


def test_balances_and_a_credit_limit_are_not_added(index):
    assert sums(index, "*", path="auszug.txt") == [(None, "EUR", 3, -214)]
    assert "totals and balances" in notes(index, "*", path="auszug.txt")
    assert sums(index, "*", path="karte.csv") == [(None, "EUR", 2, -89)]


def test_currencies_stay_apart_and_decimals_exact(index):
    found = sums(index, "Bäcker", path="export2.csv", group_by="Art")
    assert found == [("Essen", "EUR", 2, -0.3), ("Reise", "CHF", 1, -4)]


def test_a_row_without_a_figure_is_named(index):
    reply = ask(index, "Bäcker", path="export2.csv", sum="amount")
    assert reply["not_summed"] == 1
    assert "without a figure" in reply["notes"][0]
    assert "offen" in reply["notes"][0]


def test_overlapping_exports_give_the_sum_without_repeats_too(index):
    assert "Without these repeats, the sum is -0.30 EUR, -4.00 CHF." in notes(index, "Bäcker")


def test_balances_that_do_not_fit_are_named(index):
    assert "falsch.txt: its bookings add up to -3.00" in notes(index, "Kiosk")
    assert "may be missing" not in notes(index, "Versandhaus")


def test_an_ambiguous_column_is_asked_for(index):
    with pytest.raises(InvalidRequest, match="one of: Netto, Brutto"):
        sums(index, "Dübel")
    with pytest.raises(InvalidRequest, match="The columns are: Posten, Netto"):
        sums(index, "Dübel", sum="Preis")
    assert sums(index, "Dübel", sum="brutto") == [(None, None, 2, 35.7)]


def test_each_bill_counts_once_and_a_final_one_is_named(index):
    assert sums(index, "Rechnungsbetrag", within="Gaswerk") == [(None, "EUR", 2, 169)]
    said = notes(index, "Rechnungsbetrag", within="Gaswerk")
    assert "not counted twice" in said
    assert "b.md (Schlussrechnung)" in said


def test_a_line_that_went_by_the_files_time_is_named(index):
    assert sums(index, "Porto", group_by="year") == [("no date", "EUR", 1, 1.6)]
    assert "went by when their file was saved: zettel.txt" in notes(index, "Porto year:2019")


def test_a_search_names_a_statement_that_has_lines_in_the_period(index):
    def said(query):
        return " ".join(index.search(SearchRequest(query)).notes)

    assert "with lines in the period: auszug.txt" in said("Versandhaus year:2023")
    assert "with lines in the period" not in said("Versandhaus year:2022")


def test_the_order_by_date_says_what_went_by_the_files_time(index):
    assert (
        "ordered by the file's time: 1 document"
        in index.search(SearchRequest("Porto", sort_by="date")).notes[0]
    )


@pytest.mark.parametrize(
    ("query", "message"), [("amount:viel", "not an amount"), ("amount:[9 TO 1]", "Swap")]
)
def test_a_wrong_amount_is_refused(index, query, message):
    with pytest.raises(InvalidRequest, match=message):
        ask(index, f"Bäcker {query}")


def test_a_named_column_keeps_currencies_apart(index):
    assert sums(index, "Shop", sum="Brutto") == [(None, "EUR", 1, -1), (None, "USD", 1, -2)]
    assert "Several columns could be the amount" in ask(index, "Shop amount:1")["notes"][0]


def test_a_gap_in_the_running_balance_is_named(index):
    assert "running balance" in notes(index, "Imbiss")


def test_other_payees_on_one_day_are_no_overlap(index):
    assert "overlap" not in notes(index, "9,99")


def test_a_credit_note_is_known_by_a_line_of_its_own(index):
    assert "c.txt (Gutschrift)" in notes(index, "Gesamtbetrag")


def test_a_mail_that_repeats_the_total_of_its_bill_counts_once(tmp_path):
    mail = attaching("a.txt", BILL).replace(b"Anbei.", b"Der Rechnungsbetrag ist 119,00 EUR.")
    with index_of(tmp_path, {"a.txt": BILL, "a.eml": mail}) as index:
        assert sums(index, "Rechnungsbetrag") == [(None, "EUR", 1, 119)]


def test_a_workbooks_figures_have_a_decimal_point(tmp_path):
    rows = enumerate([["Was", "Betrag"], ["Strom", "12.375"], ["Strom", "20"]])
    body = "".join(f'<row r="{n + 1}">{cell(n, 0, name)}{cell(n, 1, it)}</row>' for n, (name, it) in rows)
    with index_of(tmp_path, {"a.xlsx": workbook(body)}) as index:
        assert sums(index, "Strom") == [(None, None, 2, 32.375)]
