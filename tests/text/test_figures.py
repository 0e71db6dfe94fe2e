from decimal import Decimal

import pytest

from mcp_fts.text import figures


@pytest.mark.parametrize(
    ("cell", "value", "currency"),
    [
        ("1.234,56", "1234.56", None),
        ("1,234.56", "1234.56", None),
        ("1'234.56 CHF", "1234.56", "CHF"),
        ("1 234,56 €", "1234.56", "EUR"),
        ("12,34,567.00", "1234567", None),
        ("-$12.50", "-12.5", "USD"),
        ("EUR -12,50", "-12.5", "EUR"),
        ("12,50-", "-12.5", None),
        ("12,50 -", "-12.5", None),
        ("12,50- EUR", "-12.5", "EUR"),
        ("12,50 S", "-12.5", None),
        ("12,50 H", "12.5", None),
        ("(403)", "-403", None),
        ("$ (1,403)", "-1403", "USD"),
        ("500,-", "500", None),
        ("89.9", "89.9", None),
        ("0,125", "0.125", None),
        ("1.234", "1234", None),
    ],
)
def test_a_cells_value(cell, value, currency):
    assert figures.parse(cell)[2:4] == (Decimal(value), currency)


def test_the_decimal_sign_decides_what_three_digits_are():
    assert [figures.parse("1.234", point).value for point in ".,"] == [Decimal("1.234"), 1234]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("14.05.2024 Miete 800,00 S Saldo 1.200,45", ["-800", "1200.45"]),
        ("am 14.05. um 12:30 Uhr, Version 1.20.3, 19,00 % von 2021", []),
        ("DE02 1000 0000 1234 und RE-12,50", []),
        ("Filiale 12 345,00", ["345"]),
        ("zahlt 500 Euro, danach 12,50.", ["500", "12.5"]),
        ("12,50 Strom", ["12.5"]),
    ],
)
def test_the_amounts_in_a_text(text, values):
    assert [it.value for it in figures.amounts(text)] == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("amount", ["9,99", "5 €", "$1,980¹"]),
        ("number", ["1,980", "(403)", "32,3", "5 %", "12 kg"]),
        ("period", ["2024", "03/2024", "Q1 2024", "März 2024", "2023/24"]),
        ("date", ["01.03.", "01.03.2024", "2024-03-01 12:30", "March 3, 2024"]),
        (None, ["Miete", "HRB 12345", ""]),
    ],
)
def test_the_kinds_of_cells(kind, cells):
    assert [figures.kind(cell) for cell in cells] == [kind] * len(cells)
