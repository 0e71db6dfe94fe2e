"""A PDF's rows get their cells, and stand under their own header or under none."""

import pytest

from mcp_fts.text.normalise import normalise
from tests.extract.samples import lines, pdf, read, text
from tests.extract.sketching import PROSE, by_columns, cases, shown, sketched

STATEMENT, READ = cases("statements")[0].values


@pytest.mark.parametrize(
    ("pages", "result"), [*cases("statements"), *cases("accounts"), *cases("headers"), *cases("ruled")]
)
def test_a_table(docs, pages, result):
    assert shown(sketched(docs, pages)) == result.replace("PROSE", "\n".join(PROSE))


@pytest.mark.parametrize(("pages", "_"), cases("no_tables"))
def test_no_table(docs, pages, _):
    assert "|" not in shown(sketched(docs, pages))


@pytest.mark.parametrize("order", [reversed, by_columns])
@pytest.mark.parametrize("mode", ["", "3 Tr "], ids=["printed", "a scanner's invisible text"])
def test_the_order_of_drawing_does_not_matter(docs, order, mode):
    assert shown(sketched(docs, STATEMENT, order=order, before=mode)) == READ


@pytest.mark.parametrize(
    "turn", ["0 1 -1 0 842 0", "0 -1 1 0 0 842", "-1 0 0 -1 595 842", "1 .04 -.04 1 20 -20"]
)
@pytest.mark.parametrize(("pages", "result"), [cases("statements")[0], cases("ruled")[1]])
def test_a_page_may_be_turned_or_askew(docs, turn, pages, result):
    if "." not in turn or "|" not in pages:
        assert shown(sketched(docs, pages, before=f"{turn} cm ")) == result


def test_a_row_may_be_drawn_in_one_go(docs):
    content = "BT /F 10 Tf 16 TL 50 500 Td [(Ort) -6000 (Art) -6000 (Zahl)] TJ "
    content += "T* [(Ort) -6000 (Art) -6000 (12,50)] TJ T* [(Ort) -13278 (13,50)] TJ ET"
    assert shown(read(docs, "a.pdf", pdf(content))) == "# Ort | Art | Zahl\nOrt | Art | 12,50\nOrt |  | 13,50"


def test_figures_that_only_the_spacing_of_characters_parts_are_cells(docs):
    row = "(Ort) Tj 60 0 Td (7) Tj 40 0 Td 30 Tc (12) Tj 0 Tc -100 -14 Td "
    found = shown(read(docs, "a.pdf", pdf(f"BT /F 10 Tf 50 500 Td {row * 3} ET")))
    assert found.endswith("Ort | 7 | 1 | 2")


@pytest.mark.parametrize("beside", ["7.50", "Gleis"])
def test_figures_that_are_scattered_over_many_columns_are_no_table(docs, beside):
    pieces = [(20, 800 - 2 * row, beside) for row in range(200)]
    pieces += [(40 + row % 100 * 5, 800 - 2 * row, f"{row}.25") for row in range(200)]
    content = " ".join(f"BT /F 1 Tf {x} {y} Td ({figure}) Tj ET" for x, y, figure in pieces)
    found = text(read(docs, "a.pdf", pdf(content)))
    assert "|" not in found
    assert all(f"{beside} {row}.25" in found for row in range(200))


def test_justified_text_is_no_table(docs):
    content = "20 Tw " + lines("Die Miete von 120,00", "Die Miete von 130,00", "Die Miete von 140,00")
    assert "|" not in text(read(docs, "a.pdf", pdf(content)))


@pytest.mark.parametrize("code", [0, 1, 2, 3, 0x0B, 0x1F])
def test_a_glyph_without_a_name_is_marked(docs, code):
    content = pdf(lines(f"\\{code:03o}500,00 ist der Saldo", f"und Zins \\{code:03o}3,00"))
    assert normalise(text(read(docs, "a.pdf", content))) == "\ufffd500,00 ist der Saldo\nund Zins \ufffd3,00"


def test_a_marked_glyph_stays_in_its_cell(docs):
    found = shown(sketched(docs, STATEMENT.replace("  3,00", " \0033,00")))
    assert "| Zins |  | \ufffd3,00" in found
