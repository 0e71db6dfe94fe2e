import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.extract.readers.office.number_format import NumberStyle
from mcp_fts.model.documents import Reason
from tests.extract.containers import SHEET, document, refusal, relations, text, workbook

MARCH_FIRST = 45352  # 2024


def rows(data, **settings):
    return text(document("a.xlsx", data, **settings)).strip().split("\n")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (1067, "00000", "01067"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.##", ".5"),
        (-1234.5, '#,##0.00\\ "EUR"', "-1,234.50 EUR"),
        (-1234.5, "#,##0.00;[Red](#,##0.00)", "(1,234.50)"),
        (12, "[$€-407]\\ 0.00", "€ 12.00"),
        (0, '0;-0;"none"', "none"),
        (0.195, "0.0%", "19.5%"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (815, '"RE-"0000', "RE-0815"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1 1/2"),
        (42, "@", "42"),
        (MARCH_FIRST, "DD.MM.YYYY", "01.03.2024"),
        (MARCH_FIRST, "m/d/yy;@", "3/1/24"),
        (MARCH_FIRST, "[$-407]dddd, d. mmmm yyyy", "Freitag, 1. März 2024"),
        (MARCH_FIRST + 0.75, "mmm d h:mm AM/PM", "Mar 1, 2024 6:00 PM"),
        (MARCH_FIRST, "dd.mm.", "01.03.2024"),
        (MARCH_FIRST, "ddd m/d", "Fri 3/1/2024"),
        (MARCH_FIRST, "d-mmm", "1-Mar-2024"),
        (MARCH_FIRST, "[$-407]d. mmmm", "1. März 2024"),
        (MARCH_FIRST, 'm"月"d"日"', "3月1日 (2024)"),
        (MARCH_FIRST, "mmm", "Mar"),
        (MARCH_FIRST, "d h:mm", "1 0:00"),
        (15, "dd.mm.", "15.01."),
        (-45.2, "0.00;[Red]0.00", "-45.20"),
        (-45.2, '0.00 "€";[Red]0.00 "€"', "-45.20 €"),
        (-45.2, "0.00;[Red]-0.00", "-45.20"),
        (-45.2, '0.00 "H";[Red]0.00 "S"', "45.20 S"),
        (-45.2, '0.00;[Red]""', ""),
        (-45.2, "0.00;0.00", "45.20"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (1, "yyyy-mm-dd", "1900-01-01"),
        (1e20, "yyyy", "1e+20"),
    ],
)
def test_a_number_is_shown_by_its_format(value, code, shown):
    assert NumberStyle().show(value, code) == shown


def test_months_have_their_names_in_both_languages():
    days = [MARCH_FIRST - 60 + 31 * month for month in range(12)]
    assert [" ".join(NumberStyle(german).show(day, "mmmm") for day in days) for german in (False, True)] == [
        "January February March April May June July August September October November December",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    ]


@given(st.floats(), st.text('0#?.,%;"\\_*[]$-<=/@EeymdhsAP+ 1', max_size=20), st.booleans())
def test_any_format_shows_any_number(value, code, german):
    assert isinstance(NumberStyle(german).show(value, code), str)


@pytest.mark.parametrize(
    ("normal_style", "shown"),
    [("Normal", "2024-03-01 | 1,234.50 | TRUE"), ("Standard", "01.03.2024 | 1.234,50 | WAHR")],
)
def test_separators_and_short_dates_are_those_of_the_program_that_saved_it(normal_style, shown):
    styles = (
        '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs>'
        f'<cellStyles><cellStyle name="{normal_style}" builtinId="0"/></cellStyles>'
    )
    cells = f'<row><c s="1"><v>{MARCH_FIRST}</v></c><c s="2"><v>1234.5</v></c><c t="b"><v>1</v></c></row>'
    assert rows(workbook(cells, styles=styles)) == [shown]


def test_dates_may_count_from_1904_or_be_written_out():
    cells = f'<row><c><v>{MARCH_FIRST - 1462}</v></c><c s="0" t="d"><v>2024-03-01T00:00:00</v></c></row>'
    data = workbook(
        cells, styles='<cellXfs><xf numFmtId="14"/></cellXfs>', settings='<workbookPr date1904="1"/>'
    )
    assert rows(data) == ["2024-03-01 | 2024-03-01"]


def test_strings_are_joined_from_their_runs():
    strings = "<si><r><t>Neben</t></r><r><t>kosten_x000D_\nMai</t></r><rPh><t>hint</t></rPh></si>"
    cells = '<row><c t="s"><v>0</v></c><c t="str"><f>A1</f><v>Ergebnis</v></c></row>'
    assert rows(workbook(cells, strings=strings)) == ["Nebenkosten Mai | Ergebnis"]


def test_every_row_is_read():
    cells = "".join(f'<row><c t="inlineStr"><is><t>Posten {n}</t></is></c></row>' for n in range(12_000))
    assert rows(workbook(cells)) == [f"Posten {n}" for n in range(12_000)]


def test_a_distant_cell_costs_no_more_than_a_near_one():
    (row,) = rows(workbook('<row><c r="C1"><v>1</v></c><c r="XFD1"><v>2</v></c></row>'))
    assert row == "1 |  | 2"


def test_a_string_used_in_many_cells_meets_the_limit_on_text():
    data = workbook('<row><c t="s"><v>0</v></c></row>' * 5000, strings=f"<si><t>{'x' * 30_000}</t></si>")
    assert refusal("a.xlsx", data, max_text_mb=1).reason is Reason.TOO_LARGE


def test_charts_and_threaded_comments_are_read():
    parts = {
        "xl/_rels/sheet.xml.rels": relations(
            ("drawing", "drawing.xml"), ("threadedComment", "thread.xml"), ("comments", "notes.xml")
        ),
        "xl/_rels/drawing.xml.rels": relations(("chart", "chart.xml"), ("drawing", "drawing.xml")),
        "xl/drawing.xml": "<drawing/>",
        "xl/chart.xml": "<chartSpace><chart><title><p><r><t>Um</t></r><r><t>satz</t></r></p></title><ser>"
        "<cat><pt><v>Mai</v></pt></cat><val><pt><v>7</v></pt></val></ser></chart></chartSpace>",
        "xl/thread.xml": "<threads><comment><text>Bitte prüfen</text></comment></threads>",
        "xl/notes.xml": f'<comments xmlns="{SHEET}"><author>tc={{1}}</author>'
        '<comment authorId="0"><text><t>[Threaded comment]</t></text></comment></comments>',
    }
    assert list(filter(None, rows(workbook("", parts=parts)))) == ["Bitte prüfen", "Umsatz", "Mai"]
