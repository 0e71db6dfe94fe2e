"""What counts as one line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.document import recognise
from mcp_fts.document.lines import lines
from mcp_fts.document.navigation import is_navigation
from tests.document.written import written


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("wrapped", ["Die Miete für die Wohnung im zweiten Stock\nbeträgt 800 Euro.", "Sie steigt nicht."]),
        ("wrapped", ["Der Mieter zahlt monatlich im Voraus für die\nWohnung 800 Euro."]),
        (
            "wrapped",
            ["Gesamtbetrag inkl. MwSt. Ihrer Bestellung 64,71 EUR", "Versandkosten nach Hause 4,90 EUR"],
        ),
        ("wrapped", ["01.03. Kartenzahlung Tankstelle Nord an der Brücke", "02.03. Kartenzahlung Markt"]),
        ("wrapped", ["- Eine lange Zeile in einer Liste ohne Punkt am Ende", "- noch eine"]),
        ("wrapped", ["milk", "eggs", "bread"]),
        ("wrapped", ["05.03.2024 Der Markt SAGT DANKE. Filiale am Ring Nummer 4411 -23,40"]),
        ("wrapped", ["2024-03-05 ERROR the connection failed. Retrying with the host db1"]),
        ("wrapped", ["Der Abschlag beträgt ab Mai monatl. EUR 85 für den Strom."]),
        ("wrapped", ["Mar 6 Tankstelle an der Brücke $98 card", "Mar 7 Markt am Ring in der Stadt $12 card"]),
        ("wrapped", ["Maler, den Flur gestrichen, 600 Euro", "Dachdecker, Rinne ersetzt, 200 Euro"]),
        ("wrapped", ["Tankstelle an der Brücke -38,16 EUR", "versand.example Bestellung -158,75 EUR"]),
        ("wrapped", ["From: billing@example.org and some more of a name", "Subject: Your bill"]),
        ("flowing", ["a first item of a list that has no marks at all", "a second one"]),
        ("flowing", ["Strom | Abschlag Jan. Und Feb. | 12,50", "Gas | 3"]),
        ("verbatim", ["INFO started. Then stopped. And so on and so forth", "at the next line"]),
    ],
)
def test_lines(layout, expected):
    text, spans = written(recognise.blocks("\n".join(expected)))
    assert [text[start:end] for start, end, _ in lines(text, spans, layout)] == expected


@given(
    st.lists(st.sampled_from(["\n", " ", "Wort. ", "a | b", "```", "lange " * 8, "。", "- ", "!"])).map(
        "".join
    ),
    st.sampled_from(["wrapped", "flowing", "verbatim"]),
)
def test_lines_hold_all_of_a_text_once(text, layout):
    text, spans = written(recognise.blocks(text))
    assert "".join(
        "".join(text[start:end].split()) for start, end, _ in lines(text, spans, layout)
    ) == "".join(text.split())


@pytest.mark.parametrize(
    ("line", "heading", "expected"),
    [
        ("2.1 Backups . . . . . . . . 14", (), True),
        ("backup, 14, 27", (), True),
        ("- [Backups](#backups)", (), True),
        ("backups, Making a copy", ("Index",), True),
        ("An index makes a query faster. It costs room.", ("Index",), False),
        ("Pizza ........ 8,50", (), False),
        ("Paid in March, 2024", (), False),
    ],
)
def test_navigation(line, heading, expected):
    assert is_navigation(f"{line}\n" * 6, heading, paged=True) == expected


def test_numbered_lines_are_navigation_only_under_that_name():
    entries = "".join(f"1.{number}. Which one is best?\n" for number in range(6))
    assert is_navigation(f"Inhaltsverzeichnis\n\n{entries}", (), paged=False)
    assert not is_navigation(f"Vertrag\n\n{entries}", (), paged=False)
