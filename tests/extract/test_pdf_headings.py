"""A PDF's title and headings, where no bookmarks give them."""

import pytest
from PIL import ImageFont

from mcp_fts.extract.readers.pdf.outline import numbering
from tests.extract.samples import pdf, read, text
from tests.extract.sketching import PROSE, cases, outline, sketched


@pytest.mark.parametrize(("pages", "result"), [*cases("titles"), *cases("headings"), *cases("nesting")])
def test_an_outline(docs, pages, result):
    assert outline(sketched(docs, pages)) == result


@pytest.mark.parametrize("font", ["", "*"])
@pytest.mark.parametrize("second", ["§ 3 Tierhaltung", "§ 4", "§ 4 Kündigung", "§ 5 KAUTION"])
def test_a_clause_is_a_heading_in_any_type_but_a_citation_is_none(docs, font, second):
    cited = (
        "§ 535 BGB gilt\nPROSE\n§ 2 Abs. 1 entfällt\nPROSE\n§ 7 Folgendes:\nPROSE\n§ 8 Mietgesetz 2\nPROSE"
    )
    page = f"{font}§ 2 Miete\nPROSE\n{cited}\n{font}{second}\nPROSE"
    assert outline(sketched(docs, page)) == f"§ 2 Miete\n{second}"


def test_headings_leave_the_text_as_it_is(docs):
    page = "*Artikel 1\n*Zweck\nPROSE\n*Artikel 2\n*F¨ur G¨aste\nPROSE"
    document = sketched(docs, page)
    assert outline(document) == "Artikel 1 Zweck\nArtikel 2 Für Gäste"
    assert text(document) == text(sketched(docs, page.replace("*", "")))


@pytest.mark.parametrize(
    "line",
    [
        "*3 Befund . . . . . . . . 7",
        "*Summe 1.200,00 EUR",
        "*Summe 1.200,00",
        "*1. März 2024",
        "*12345 Musterstadt",
        "*Seite 2 von 3",
        "*Tabelle 1: Werte",
        "*Abbildung 1: Werte",
        "*(in millions)",
        "*Das ist sehr wichtig.",
        "*1. Das ist sehr wichtig.",
        "1 DAS IST SEHR WICHTIG.",
        "*und so weiter",
        "*Beispiel GmbH",
        "*Menge      *Preis",
        "*Hinweis: Der  Rest ist wie immer",
        "*x + y",
        "*Das kostet 12 EUR mehr",
        "§ 3 " + "Sehr Lang " * 10,
        "*" + "Sehr lang " * 10,
        "^" + "Sehr lang " * 6 + "\n^Sehr lang" * 3,
        "^" + "Sehr lang " * 6 + "\n^Sehr lang und noch viel länger und dann noch etwas mehr" * 2,
        "1. Schlüssel abgeben",
        "_*Siehe dazu den Anhang",
        "Es gilt dabei wie immer\n<*Wichtig",
    ],
)
def test_what_only_looks_like_a_heading_is_none(docs, line):
    page = f"*Anlass\nPROSE\n\n{line}\nPROSE\nPROSE\n\n*Befund\nPROSE\n\n{line}\nPROSE\nPROSE"
    found = outline(sketched(docs, f"PROSE\n%%\n{page}"))
    assert [line for line in found.split("\n") if line != "+"] == ["Anlass", "Befund"]


@pytest.mark.parametrize("sender", ["Example Energy GmbH", "Stadtwerke Musterstadt", "Kita Sonnenschein"])
@pytest.mark.parametrize(
    ("subject", "title"), [("Rechnung 4711", "title: Rechnung 4711"), ("Ihre Frage", "")]
)
def test_a_letterhead_is_neither_title_nor_heading(docs, sender, subject, title):
    page = f"^^{sender}\nMusterweg 1\n12345 Musterstadt\n\n^{subject}\nSehr geehrte Damen und Herren,"
    assert outline(sketched(docs, page + "\nPROSE" * 3)) == title


@pytest.mark.parametrize(("info", "title"), [("", "Wasser im Altbau"), ("/Title (Gutachten)", "Gutachten")])
def test_bookmarks_and_a_stated_title_come_first(docs, info, title):
    marks = ["<< /First 5 0 R >>", "<< /Title (Anlass) /Dest [{0} /Fit] >>"]
    page = "^^Wasser im Altbau\n\n^1 Anlass\nPROSE\n\n^2 Befund\nPROSE"
    document = sketched(docs, page, catalog="/Outlines 4 0 R", objects=marks, info=info)
    assert outline(document) == f"title: {title}\nAnlass"


@pytest.mark.parametrize(
    ("title", "view", "opening"),
    [
        ("Anlass", "/XYZ 0 765 0", "Anlass\nMehr"),
        ("Anlass", "/Fit", "Anlass\nDie"),
        ("Nicht gedruckt", "/FitH 765", "Anlass\nMehr"),
        ("Mehr dazu steht hier und da", "/Fit", "Mehr dazu steht hier\nund da"),
    ],
)
def test_a_bookmark_is_cited_for_the_lines_below_it(docs, title, view, opening):
    marks = ["<< /First 5 0 R >>", f"<< /Title ({title}) /Dest [{{0}} {view}] >>"]
    page = "Anlass\nPROSE\nAnlass\nMehr dazu steht hier\nund da\nEnde"
    last = sketched(docs, page, catalog="/Outlines 4 0 R", objects=marks).sections[-1]
    assert (last.heading, last.text[: len(opening)]) == ((title,), opening)


def test_invisible_text_of_a_scan_gives_no_title_or_headings(docs):
    page = "^^Gutachten\n\n^1 Anlass\nPROSE\n\n^2 Befund\nPROSE"
    assert outline(sketched(docs, page)) == "title: Gutachten\n1 Anlass\n2 Befund"
    assert outline(sketched(docs, page, before="3 Tr ")) == ""


def test_a_heading_in_small_capitals_may_be_broken(docs):
    def heading(y, number):
        first = f"BT /F 10 Tf 50 {y} Td ({number} W) Tj /F 8 Tf (ASSER-) Tj 0 -12 Td (SCHADEN) Tj ET"
        return f"{first} BT /F 10 Tf 50 {y - 30} Td ({PROSE[0]}) Tj ET "

    assert outline(read(docs, "a.pdf", pdf(heading(700, 1) + heading(600, 2)))).startswith("1 WASSER")


def test_a_run_in_heading_is_none_and_much_small_print_is_not_the_body(docs):
    def line(y, words, size=10, font="F"):
        return f"BT /{font} {size} Tf 50 {y} Td ({words}) Tj ET "

    small = "".join(line(400 - 8 * number, PROSE[0], 7) for number in range(45))
    body = "".join(line(800 - 12 * number, PROSE[0]) for number in range(20))
    run_in = "".join(
        line(y, "Hinweis) Tj /F 10 Tf ( Zur Lage", font="B") + line(y - 12, PROSE[0]) for y in (540, 500)
    )
    assert outline(read(docs, "a.pdf", pdf(line(9, "Anfang"), body + run_in + small))) == ""


@pytest.mark.parametrize(
    ("outer", "inner", "holds"),
    [
        ("Chapter 2", "2.1 Lage", True),
        ("Chapter 2", "3.1 Lage", False),
        ("Chapter 2", "1. Schritt", None),
        ("§ 2", "3.1 Lage", None),
        ("1. Gründe", "§ 3", None),
        ("1. Gründe", "Anhang B", False),
    ],
)
def test_what_two_numbers_say_of_their_sections(outer, inner, holds):
    assert numbering.holds(numbering.of(outer), numbering.of(inner)) is holds


@pytest.mark.parametrize("line", ["NOTES PAYABLE", "ITEMS AT COST", "PARTY WALLS"])
def test_the_last_letter_of_a_word_is_no_number(line):
    assert numbering.of(line) is None


def test_a_font_that_states_no_true_weight_is_bold_if_its_file_says_so(docs):
    plain = ImageFont.load_default(10).font_bytes
    style = plain.index(b"\x5f\x0f\x3c\xf5") + 33
    objects, fonts = [], ""
    for name, file in ("F", plain), ("B", plain[:style] + b"\x01" + plain[style + 1 :]):
        objects.append(
            f"<< /Length {2 * len(file)} /Filter /ASCIIHexDecode >>\nstream\n{file.hex()}\nendstream"
        )
        described = f"/Flags 32 /StemV 1000 /FontFile2 {3 + len(objects)} 0 R"
        fonts += f"/{name} << /Subtype /TrueType /BaseFont /Font{name} /FontDescriptor << {described} >> >> "
    page = "PROSE\n\n*Dach\nPROSE\n\n*Hof\nPROSE"
    document = sketched(docs, page, objects=objects, first_page=f"/Resources << /Font << {fonts} >> >>")
    assert outline(document) == "Dach\nHof"


@pytest.mark.parametrize("line", ["^^Abbildung 1: Werte", "\n\n".join(f"^^{it}" for it in PROSE * 2)])
def test_a_caption_or_a_paragraph_in_large_type_is_no_title(docs, line):
    assert outline(sketched(docs, line + "\nPROSE" * 3)) == ""


def test_text_at_a_slant_has_no_type_to_compare(docs):
    slanted = "BT /B 30 Tf .7 .7 -.7 .7 60 300 Tm (Entwurf) Tj 0 -50 Td (Nicht senden) Tj ET "
    assert outline(sketched(docs, "PROSE", before=slanted)) == ""
