import pytest

from mcp_fts.text.normalise import normalise
from tests.extract.samples import lines, pdf, read, text

HEADER = ("Datum", "Text", "Soll", "Haben")
DEBIT = ("01.03.2024", "Miete Meyer", "500,00", "")
CREDIT = ("02.03.2024", "Lohn Schulz", "", "1.500,00")
STATEMENT = ["Datum | Text | Soll | Haben", "01.03.2024 | Miete Meyer | 500,00"]
STATEMENT += ["02.03.2024 | Lohn Schulz |  | 1.500,00"]
PROSE = "und so geht der Satz in dieser Spalte"


def at(x, y, words):
    return f"BT /F 10 Tf {x:.2f} {y} Td ({words}) Tj ET "


def cells(*rows, edges=(50, 130, 330, 430), top=500):
    """Row by row. A name starts at its edge, and an amount ends 80 points right of it."""
    drawn = []
    for number, row in enumerate(rows):
        for x, cell in zip(edges, row, strict=False):
            if "," in cell:
                x += 80 - sum(5.56 if sign.isdigit() else 2.78 for sign in cell.rstrip("-"))
            drawn.append(at(x, top - 16 * number, cell) if cell else "")
    return drawn


def rows(docs, *pages, **options):
    document = read(docs, "a.pdf", pdf(*map("".join, pages), **options))
    return [line for section in document.sections for line in section.text.split("\n")]


@pytest.mark.parametrize("order", [range(12), range(11, -1, -1), sorted(range(12), key=lambda n: n % 4)])
def test_a_figure_stays_under_its_name_in_any_order_of_drawing(docs, order):
    drawn = cells(HEADER, DEBIT, CREDIT)
    assert rows(docs, [drawn[number] for number in order]) == STATEMENT


@pytest.mark.parametrize("turn", ["0 1 -1 0 595 0", "0 -1 1 0 0 842"])
def test_a_page_may_be_turned(docs, turn):
    assert rows(docs, [f"{turn} cm ", *cells(HEADER, DEBIT, CREDIT)]) == STATEMENT


def test_a_row_may_be_drawn_in_one_go(docs):
    content = "BT /F 10 Tf 16 TL 50 500 Td [(Ort) -6000 (Art) -6000 (Zahl)] TJ "
    content += "T* [(Ort) -6000 (Art) -6000 (12)] TJ T* [(Ort) -13278 (13)] TJ ET"
    assert rows(docs, content) == ["Ort | Art | Zahl", "Ort | Art | 12", "Ort |  | 13"]


@pytest.mark.parametrize("y", [480, 474, 468])
def test_a_wrapped_cell_is_joined_wherever_its_neighbours_stand(docs, y):
    wrapped = at(50, y, "01.03.2024") + at(130, 480, "Haftpflicht-") + at(130, 468, "beitrag")
    page = [*cells(HEADER), wrapped, at(379.42, y, "500,00"), *cells(CREDIT, top=448)]
    assert rows(docs, page) == [STATEMENT[0], "01.03.2024 | Haftpflichtbeitrag | 500,00", STATEMENT[2]]


def test_a_row_without_a_date_and_a_lone_sum_keep_their_columns(docs):
    found = rows(docs, cells(HEADER, DEBIT, ("", "Zins", "", "3,00"), ("", "", "", "9,00")))
    assert [tables.cells(row) for row in found[2:]] == [["", "Zins", "", "3,00"], ["", "", "", "9,00"]]


@pytest.mark.parametrize("repeated", [[], [HEADER]])
def test_a_column_that_is_empty_overleaf_is_kept(docs, repeated):
    first = [*cells(HEADER, DEBIT, DEBIT), at(50, 40, "Wir danken Ihnen und bitten um Beachtung")]
    found = rows(docs, first, cells(*repeated, CREDIT, CREDIT))
    assert found[-3:] == [STATEMENT[0], STATEMENT[2], STATEMENT[2]]


def test_rows_in_other_columns_do_not_come_under_the_header(docs):
    found = rows(docs, cells(HEADER, DEBIT, CREDIT), cells(CREDIT, CREDIT, edges=(50, 130, 0, 345)))
    assert found[3:] == ["02.03.2024 Lohn Schulz 1.500,00"] * 2


def test_totals_under_a_title_of_their_own_do_not_come_under_the_header(docs):
    totals = cells(("Summen",), ("", "Netto", "7,00"), ("", "Brutto", "8,33"), edges=(50, 250, 430), top=452)
    assert rows(docs, cells(HEADER, DEBIT, CREDIT) + totals)[-1] == "Brutto 8,33"


def test_a_second_table_has_its_own_header(docs):
    second = cells(("Datum", "Text", "Haben", "Soll"), DEBIT, top=440)
    found = tables.tables("\n".join(rows(docs, cells(HEADER, DEBIT, CREDIT) + second)))
    assert [table.header for table in found] == [STATEMENT[0], "Datum | Text | Haben | Soll"]


def test_a_trailing_minus_is_no_hyphen(docs):
    found = rows(docs, cells(HEADER, (*DEBIT[:2], "7,50-"), CREDIT))
    assert found[1:] == ["01.03.2024 | Miete Meyer | 7,50-", STATEMENT[2]]


def test_a_table_in_a_column_takes_in_nothing_of_the_next(docs):
    table = cells(("Modell", "Art", "Wert"), ("Alt", "", "0,51"), ("Neu", "B", "0,62"), edges=(50, 100, 140))
    left, right = ([at(x, 660 - 16 * n, PROSE) for n in range(count)] for x, count in [(50, 10), (320, 14)])
    expected = ["Modell | Art | Wert", "Alt |  | 0,51", "Neu | B | 0,62"]
    assert rows(docs, left + table + right) == [PROSE] * 10 + expected + [PROSE] * 14


@pytest.mark.parametrize(
    "page",
    [
        cells(
            ("Herrn", "Kontakt", "Frau Meier"), ("Max Muster", "Datum", "14.02.2023"), ("Bonn", "Nr.", "7")
        ),
        cells(("1.10", "Anlass", "3"), ("1.11", "Verfahren", "5"), ("1.12", "Befund", "9")),
        cells(*[(PROSE, PROSE)] * 5, edges=(50, 320)),
        ["20 Tw ", lines("Die Miete von 120,00", "Die Miete von 130,00", "Die Miete von 140,00")],
    ],
    ids=["letterhead", "contents", "two columns", "justified"],
)
def test_other_layouts_stay_as_they_are(docs, page):
    assert "|" not in "".join(rows(docs, page))


@pytest.mark.parametrize("code", [0, 1, 2, 3, 0x0B, 0x1F])
def test_a_glyph_without_a_name_is_marked(docs, code):
    content = pdf(lines(f"\\{code:03o}500,00 ist der Saldo", f"und Zins \\{code:03o}3,00"))
    assert normalise(text(read(docs, "a.pdf", content))) == "\ufffd500,00 ist der Saldo\nund Zins \ufffd3,00"


def test_a_marked_glyph_stays_in_its_cell(docs):
    found = rows(docs, [*cells(HEADER, DEBIT, CREDIT[:2]), at(470, 468, "\\0373,00")])
    assert found[2] == "02.03.2024 | Lohn Schulz |  | \ufffd3,00"
