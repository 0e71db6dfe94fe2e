from datetime import date

import pytest

from mcp_fts.document import chunking, dating, recognise
from mcp_fts.document.blocks import Section
from mcp_fts.document.bookings.document import add_values
from mcp_fts.text import dates

MANUAL = "The option sets how the tool behaves in such a case.\n" * 120


def dated(text, language="en", file_type="text"):
    runs = chunking.written([Section(recognise.blocks(text))])
    add_values(runs, file_type, None)
    return dating.of_text(chunking.chunk(runs, 2000), file_type, language)


@pytest.mark.parametrize(
    "written",
    "3. März 2024|03.03.24|3.3.2024|3. 3. 2024|2024-03-03|2024-03-03T10:00|2024/03/03|March 3, 2024|"
    "Mar. 3rd 2024|3rd of March, 2024|03-MAR-2024|03MAR24|3 Mrz 2024|20240303|"
    "03/03/24|(03.03.2024)|03.03.2024-".split("|"),
)
def test_a_day_in_any_notation(written):
    assert [found.days for found in dates.find(f"am {written} um")] == [(date(2024, 3, 3),)]


@pytest.mark.parametrize(
    "text",
    ["10.3.3.24", "version 3.11.12", "31.02.2024", "3 March 24 people", "1.234,56", "A03.03.24", "3.3.240"],
)
def test_what_is_no_day(text):
    assert not list(dates.find(text))


@pytest.mark.parametrize(
    "text",
    [
        "Ihr Schreiben vom 28.12.2022\nDatum 14.02.2023\nZahlen Sie bis zum 15.03.2023.",
        "Lieferdatum: 01.02.2023\nRechnungsdatum: 14.02.2023\nFälligkeitsdatum: 28.02.2023",
        "Due Date: 28 February 2023\nInvoice date\n14 February 2023",
        "Ihr Zeichen Ihre Nachricht vom Datum\nAB-12 01.02.2023 14.02.2023\nSehr geehrte Damen und Herren,",
        "Kunde | Datum | Fällig\n4711 | 14.02.2023 | 28.02.2023",
        "Frankfurt am Main, 14. Februar 2023\n\nKündigung zum 31.05.2023",
        "Example Ltd\n1 High Street\n\nTuesday, February 14, 2023\n\nDear customer,",
        "Rechnung Nr. 12 vom 14.02.2023\nZeitraum 01.01.2023 - 31.01.2023",
        "BAUMARKT\nSUMME EUR 12,99\nKasse 2 14.02.23 10:31 Bon 17\nUmtausch bis 28.02.23",
        f"Vertrag\n{MANUAL}\nKöln, den 14.02.2023\nUnterschrift",
        "Date: 02/14/2023",
        "Köln, 14.02.2023\nSehr geehrte Damen,\nRechnungsdatum: 01.02.2023\nStand: 01.01.2019",
        "www.example.org\n14.02.2023\nSteuerbescheid 2022 vom 01.02.2023\nSehr geehrte Damen,",
        "Admission Date: 1 February 2023\nGuest: Example Date: 14 February 2023",
        "50667 Köln      14.02.2023",
        "Ihr Zeichen | Ihre Nachricht vom | Unser Zeichen | Datum\nAB | 01.02.2023 | me | 14.02.2023",
        "Rechnungs-/Lieferdatum: 14.02.2023",
        "Wien, am 14. Februar 2023",
        "Abrechnungsdatum: 14.02.2023",
        "Köln, 14.02.2023 Az.: 44/20\nSehr geehrte Damen,",
        "Jahresabrechnung 14. Februar 2023\nSehr geehrte Damen,",
        "Protokoll der Vorstandssitzung\nam Dienstag, 14. Februar 2023, im Saal\nNächste Sitzung: 14.03.2023",
        "Zeitraum 15.01.2023 bis 14.02.2023\n16.01. Markt 10,00-\n17.01. Kino 12,00-",
        "Kontoauszug 2 zum 14.02.2023\n16.01. Markt 10,00-\n17.01. Kino 12,00-",
    ],
)
def test_a_documents_own_date(text):
    assert dated(text) == "2023-02-14"


@pytest.mark.parametrize(
    "text",
    [
        "Geburtsdatum: 14.02.1983",
        "Date of birth: 14 February 1983",
        "Start Date: 14 February 2023",
        "Einspruch gegen den Bescheid vom 14.02.2023",
        "Rechnung für Leistungen vom 01.02.2023 bis 14.02.2023",
        "Die Frist endet am\n14.02.2023",
        "Datum | Betrag\n14.02.2023 | 10,00\n15.02.2023 | 12,00",
        "Datum | Betrag\n14.02.2023 | 10,00",
        "14.02.2023\nGeschwommen.\n\n15.02.2023\nGelaufen.",
        "Example:\n\n```\nDate: 2023-02-14\n```",
        "Enter the date 14.02.2023",
        f"{MANUAL[:2000]}\nDate: 2023-02-14\n{MANUAL}",
        "Datum: 14.02.2099",
        "Zahlungsziel: 14.02.2023\nSumme 50,00",
        "Geb. Datum: 14.02.1983",
        "Versicherungsbeginn\n14.02.2023",
        "Patientin:  Beispiel, 14.02.1983",
        "Mein Ausweis wurde ausgestellt am 14.02.2023 und gilt.",
        "Date: 03/04/2023",
        "16.01.2023 Überweisung 10,00-\nDATUM 15.01.2023, 10.31 UHR\n17.01.2023 Kino 12,00-",
        "Einladung, mit dem Protokoll der letzten Sitzung\nam Dienstag, 14. Februar 2023, im Saal",
        "Überweisung\nDATUM 14.02.2023, 10.11 UHR",
        "Ihre Frist      14. Februar 2023\nSehr geehrte Damen,",
    ],
)
def test_a_day_that_is_not_plainly_its_own_is_not_taken(text):
    assert dated(text) is None


@pytest.mark.parametrize(
    ("cue", "day"),
    [
        ("Due: 18/04/2023", "04-03"),
        ("Due: 03/18/2023", "03-04"),
        ("£5", "04-03"),
        ("Austin, TX 73301", "03-04"),
    ],
)
def test_the_order_of_day_and_month_is_the_documents(cue, day):
    assert dated(f"Date: 03/04/2023\n{cue}") == f"2023-{day}"


def test_a_date_in_a_name():
    for name in (
        "2021-07-05 a.txt",
        "IMG_20210705_101500.jpg",
        "a/Scan20210705.pdf",
        "b_5.7.2021.doc",
        "5 Juli 2021",
    ):
        assert dating.of_name(name) == "2021-07-05"
    for name in (
        "2021-07-05/a.txt",
        "2021-07-05_2021-08-05.csv",
        "120210705.pdf",
        "python-3.11.2.txt",
        "2021.pdf",
    ):
        assert dating.of_name(name) is None


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("Reisen/2021-07-05 Rom/Plan.txt", "2021-07-05"),
        ("Tagebuch/2021/07/05/a.md", "2021-07-05"),
        ("2021-07-05/2022-01-01.md", "2022-01-01"),
        ("Backup 2021-07-05/a.txt", None),
    ],
)
def test_a_date_in_a_path(path, day):
    assert dating.of_path(path) == day


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Vorstand, 5. Juli 2021", "2021-07-05"),
        ("Angebot bis 05.07.2021", None),
        ("Fest am 05.07.2021", None),
        ("Auftrag 20210705", None),
    ],
)
def test_a_date_in_a_title(title, day):
    assert dating.of_title(title) == day
