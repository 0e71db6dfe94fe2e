"""Each step of the table finder by itself: cells, areas, columns and rows. Cases give the reasons."""

import pytest

from mcp_fts.extract.readers.layout.geometry import Rule, Rules
from mcp_fts.extract.readers.layout.tables import areas, cells, columns, rows
from mcp_fts.extract.readers.layout.tables.columns import Column
from tests.extract.phrases import lines, phrase, why

ROW = "Dach@0|4,00@100|5,00@160"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("2021-22", "period"),
        ("1-3", "code"),
        ("1.35 - 1.42", "number"),
        ("$1.1M", "amount"),
        ("2023 vs.", "word"),
        ("(1)pt", "number"),
        ("(2.5) kg", "number"),
        ("(1) total", "word"),
    ],
)
def test_the_kind_of_a_cell(text, kind):
    assert cells.kind(text) == kind


CELLS = {
    "a range of years is one figure": ("2021 -22@0", ["2021 -22"]),
    "so is a day with its year": ("31, 2019@0", ["31, 2019"]),
    "four digits are no group of thousands": ("1234 567@0", ["1234", "567"]),
    "nor is a fraction": ("1.5 234@0", ["1.5", "234"]),
    "signs stand between tight figures": ("$ 12 $ 14@0", ["$ 12", "$ 14"]),
    "and so do units": ("12 % 14 %@0", ["12 %", "14 %"]),
    "two dots are no leader": ("usw..@0|12@90", ["usw..", "12"]),
    "a leader alone is no cell": ("Dach@0|......@40|12@90", ["Dach", "12"]),
    "unless there is nothing else": ("......@40", ["......"]),
    "a sign does not lead a word": ("€@0|Miete@30|7@90", ["€", "Miete", "7"]),
    "where signs trail, none leads": ("4@0|€@40|5@90|€@100", ["4", "€", "5 €"]),
    "a sign before words trails": ("4@0|€@12|netto@50", ["4 €", "netto"]),
    "so does a minus": ("4,00@0|-@27|Miete@60", ["4,00-", "Miete"]),
    "a unit follows no word": ("Anteil@0|%@38", ["Anteil", "%"]),
    "a far mark is a cell": ("12@0|*@60|7@90", ["12", "*", "7"]),
    "a mark a space away is a note's": ("12 (2)@0", ["12 (2)"]),
}


@pytest.mark.parametrize(("spec", "texts"), why(CELLS))
def test_cells(spec, texts):
    assert [cell.text for cell in lines(spec)[0].cells] == texts


def test_a_rule_parts_only_the_words_that_it_runs_between():
    def parts(rule):
        return [it.text for it in cells.cut_at_rules(phrase("eins zwei drei", 0, 10), Rules([rule]))]

    assert parts(Rule(21.5, 0, 20)) == ["eins", "zwei drei"]
    assert parts(Rule(21.5, 30, 50)) == ["eins zwei drei"]


def test_only_a_short_first_cell_is_a_mark():
    assert [lines(f"{first}@0|Text@90")[0].opening.text for first in ("(1)", "Summe")] == ["Text", "Summe"]


LAST_ROW = {
    "a sum stands alone": ([ROW, 30, "9,00@160"], 1),
    "so does a count, right below": ([ROW, "12@170"], 1),
    "but no word": ([ROW, "Ende@160"], 0),
    "a long gap ends a list of two cells": (["Dach@0|4,00@100", 60, "Hof@0|5,00@100"], 0),
    "also before a subtitle": ([ROW, 60, "Bau@0", ROW], 0),
    "so do many lines without figures": ([ROW, *["Bau@0"] * 14, ROW], 0),
    "an amount in far text is no row's": ([ROW, 30, "Das kostet zusammen 9,00@60"], 0),
    "nor is one outside the columns": ([ROW, "Entgelt 9,00@0"], 0),
    "a value lies in one column": ([ROW, "Hof@0|123.456.789,00@105"], 0),
    "a column has one value of a line": (["Dach@0|123.456.789,00@100", "Hof@0|4@100|5@150"], 0),
    "values in their columns need no label": ([ROW, "Summe@50|9,00@167"], 1),
    "a column is as wide as its widest value": (["A@0|4@150", "B@0|123.456.789@100", "C@50|77@104"], 2),
    "a line may begin with its only value": (["4,00@100|—@160", "Bau@0", ROW], 2),
    "a cell's long line is no paragraph": ([ROW, "Eine lange Zeile mit dem Zweck der Zahlung@50", ROW], 2),
    "a subtitle may be centred": ([ROW, "Bau@0", "Prozent@95", ROW], 3),
    "but over one column it is a name": (["A@0|4,00@100", "Bau@0", "Prozent@95", "B@0|5,00@100"], 0),
    "two names are a new header": ([ROW, "Art@0|Soll@100|Haben@160", ROW], 0),
}


@pytest.mark.parametrize(("specs", "last"), why(LAST_ROW))
def test_where_a_body_of_figures_ends(specs, last):
    assert areas.of_figures(lines(*specs), 0)[0] == last


def test_a_table_of_words_ends_at_text_across_its_names():
    assert areas.of_words(lines("Art@0|Ort@60", "Zelt@0|Hof@60", "Ein ganzer Satz steht hier@0"), 0) == 2


def extents(found):
    return [(column.left, column.right) for column in found]


COLUMNS = {
    "a subtitle makes none": (["A@0|4@100", "Bau@50", "B@0|5@100"], [(0, 5), (100, 105)]),
    "one long cell does not join two": (
        ["A@0|B@40|4@100", "C@0|D@40|5@100", "Zusammen mit@0|9@100"],
        [(0, 5), (40, 45), (100, 105)],
    ),
}


@pytest.mark.parametrize(("specs", "expected"), why(COLUMNS))
def test_columns(specs, expected):
    assert extents(columns.find(lines(*specs))) == expected


NAMED = {
    "a column is as wide as its name": (["A@0|4@100"], [(0, 5), (80, 105)], [(0, 5), (80, 105)]),
    "words take a name close to their right": (
        ["Miete Mai@0|4@100"],
        [(50, 60), (95, 105)],
        [(0, 60), (95, 105)],
    ),
    "so does a first column of numbers": (["1234567@0|4@100"], [(40, 50), (95, 105)], [(0, 50), (95, 105)]),
    "but not a far one": (["A@0|4@100"], [(50, 60), (95, 105)], [(0, 5), (50, 60), (95, 105)]),
    "nor one that has its own cells": (["Miete Mai@0|Bonn@52"], [(52, 72)], [(0, 43), (52, 72)]),
    "figures take no name to their right": (
        ["A@0|1234567@60"],
        [(0, 5), (100, 120)],
        [(0, 5), (60, 95), (100, 120)],
    ),
    "unnamed words join the words before": (["A@0|B@40|4@100"], [(0, 5), (100, 105)], [(0, 45), (100, 105)]),
    "but not the figures before": (["A@0|4@40|B@100"], [(0, 5), (40, 45)], [(0, 5), (40, 45), (100, 105)]),
    "a reference on a further line joins its text": (
        ["A@0|4,00@100|C@150", "B@0|4711@40|D@150"],
        [(0, 5), (100, 120), (150, 155)],
        [(0, 60), (100, 120), (150, 155)],
    ),
}


@pytest.mark.parametrize(("specs", "names", "expected"), why(NAMED))
def test_columns_and_their_names(specs, names, expected):
    assert extents(columns.named(columns.find(lines(*specs)), [Column(*it) for it in names])) == expected


PLACED = {
    "a value goes where most of it is": ("A@0|1234567@50", {0: "A", 2: "1234567"}),
    "words flush with two columns are two cells": ("A@0|Abcdef Ghijk@35", {0: "A", 1: "Abcdef", 2: "Ghijk"}),
    "words that only begin flush are one": ("A@0|Abcdef Ghijklmnopqr@25", {0: "A", 1: "Abcdef Ghijklmnopqr"}),
    "a gap within the first column parts nothing": ("A@0|Ab Cdefghijk@35", {0: "A", 1: "Ab Cdefghijk"}),
    "nor does one within the second": ("A@0|Abcdefghi 9,00@35", {0: "A", 1: "Abcdefghi 9,00"}),
    "an amount far from the edge stays in its text": (
        "A@0|Abcde 9.000.000.000.000,00@31",
        {0: "A", 1: "Abcde 9.000.000.000.000,00"},
    ),
}


@pytest.mark.parametrize(("spec", "expected"), why(PLACED))
def test_the_column_of_a_cell(spec, expected):
    found = columns.placed(lines(spec)[0], [Column(0, 10), Column(35, 55), Column(63, 93)])
    assert {at: cell.text for at, cell in found.items()} == expected


ROWS = {
    "two values in a column are two rows, however close": ([ROW, 7, ROW], [1, 1]),
    "a word among the figures is no value": ([ROW, ROW, 10, "netto@160", ROW], [1, 2, 1]),
    "a far line is no cell's": (
        ["A@0|Text@40|4,00@100", 25, "Mehr@40", 25, "B@0|Text@40|5,00@100"],
        [1, 1, 1],
    ),
    "a booking's line stays with it, although the next is nearer": (
        ["A@0|Text@40|4,00@100", 16, "Mehr@40", 12, "B@0|Text@40|5,00@100"],
        [2, 1],
    ),
    "a label in brackets with values is a row": ([ROW, "(Verlust)@0|4,00@100", ROW], [1, 1, 1]),
    "subtitles are no second days": (
        [
            "Bau@0",
            "01.03.@0|A@50|4,00@100",
            "02.03.@0|B@50",
            "Hof@0",
            "03.03.@0|C@50|4,00@100",
            "04.03.@0|C@50|4,00@100",
        ],
        [1] * 6,
    ),
    "a day below a day without values is a new row": (
        ["01.03.@0|A@50", "02.03.@0|B@50", "03.03.@0|C@50|4,00@100"],
        [1, 1, 1],
    ),
    "a second day stays above a subtitle": (
        ["01.03.@0|A@50|4,00@100", "01.03.@0|B@50", 25, "Summe@0", 25, "C@50|4,00@100", "02.03.@0|B@50"],
        [2, 1, 2],
    ),
    "numbers in the first column are no values": (
        ["1@0|Leim und@40|4,00@100", 7, "2@0|Holz@40", "3@0|Nägel@40|4,00@100"],
        [2, 1],
    ),
}


@pytest.mark.parametrize(("specs", "sizes"), why(ROWS))
def test_the_lines_of_each_row(specs, sizes):
    own = lines(*specs)
    assert list(map(len, rows.gathered(own, columns.find(own), Rules()))) == sizes


def test_a_subtitle_between_two_rules_is_a_row_of_its_own():
    own = lines(ROW, "Bau@0", ROW, ROW, ROW)
    rules = Rules(Rule(y, 0, 180) for y in (17, 45, 59))
    assert list(map(len, rows.gathered(own, columns.find(own), rules))) == [1] * 5
