"""What is drawn or laid on a PDF's text and changes its meaning."""

import pytest

from tests.extract.samples import lines, pdf, read, text

RENT = lines("Miete 450 390 Euro")  # 450 is from x = 82 to 102, on the baseline y = 780


def annotated(docs, content, *notes, **options):
    references = " ".join(f"{number} 0 R" for number in range(4, 4 + len(notes)))
    objects = [f"<< {note} >>" for note in notes]
    return read(docs, "a.pdf", pdf(content, objects=objects, first_page=f"/Annots [{references}]", **options))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{RENT} 82 784 m 102 784 l S", "Miete ~~450~~ 390 Euro"),
        (f"0 1 -1 0 842 0 cm {RENT} 82 783.5 20 .8 re f".replace("842", "1300"), "Miete ~~450~~ 390 Euro"),
        (f"{RENT} 50 784 m 154 784 l S", "~~Miete 450 390 Euro~~"),
        (f"{lines('Miete 450390')} 82 784 m 102 784 l S", "Miete ~~450~~ 390"),
        (f"{RENT} 82 778 m 102 778 l S", "Miete 450 390 Euro"),
        (f"{RENT} 20 784 m 400 784 l S", "Miete 450 390 Euro"),
        (f"50 784 m 154 784 l S q 1 g 48 775 110 16 re f Q {RENT}", "Miete 450 390 Euro"),
        (lines("Miete) Tj /F 8 Tf 4 Ts (FN") + " 79 783 m 90 783 l S", "MieteFN"),
    ],
    ids=["line", "bar", "all", "fused", "underlined", "a chart's", "hidden", "below a mark"],
)
def test_a_stroke_through_text(docs, content, expected):
    assert text(read(docs, "a.pdf", pdf(content))) == expected


def test_a_strike_out_annotation_and_its_comment(docs):
    note = "/Subtype /StrikeOut /Rect [0 0 500 800] /QuadPoints [82 790 102 790 82 777 102 777]"
    document = annotated(docs, RENT, f"{note} /Contents (Zu hoch) /T (Kassenprüfung)")
    assert [(it.text.strip(), it.role, it.role_detail) for it in document.sections] == [
        ("Miete ~~450~~ 390 Euro", None, None),
        ("Zu hoch", "comment", "by Kassenprüfung"),
    ]


def test_a_comment_stands_under_the_heading_of_its_place(docs):
    content = lines(
        "§ 1 Miete", "Sie ist an jedem Ersten zu zahlen.", "§ 2 Tiere", "Sie sind in der Wohnung erlaubt."
    )
    last = annotated(docs, content, "/Subtype /Text /Rect [9 762 20 772] /Contents (Warum?)").sections[-1]
    assert (last.role, last.heading) == ("comment", ("§ 1 Miete",))


PATCH = "q 1 g 81 776 22 16 re f Q"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{RENT} {PATCH}", [("Miete 390 Euro", None), ("450", "covered text")]),
        (f"{RENT} {PATCH} BT 82 780 Td (111) Tj ET", [("Miete 111 390 Euro", None), ("450", "covered text")]),
        (f"{PATCH} {RENT}", [("Miete 450 390 Euro", None)]),
        (f"{RENT} q 0 0 85 842 re W n {PATCH} Q", [("Miete 450 390 Euro", None)]),
    ],
    ids=["blank", "replaced", "background", "clipped"],
)
def test_text_under_a_white_patch(docs, content, expected):
    assert [(it.text.strip(), it.role) for it in read(docs, "a.pdf", pdf(content)).sections] == expected


def circle(x, y, radius):
    c = radius * 0.55
    points = [(radius, c), (c, radius), (0, radius)]
    arcs = (complex(*point) * 1j**turn + complex(x, y) for turn in range(4) for point in points)
    path = " ".join(f"{it.real:.2f} {it.imag:.2f} {'c' * (n % 3 == 2)}" for n, it in enumerate(arcs))
    return f"{x + radius} {y} m {path}"


BOXES = "36 779 10 10 re S 36 765 10 10 re S"


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (f"{BOXES} 36 779 m 46 789 l 36 789 m 46 779 l S", "☒ ja\n☐ nein"),
        (f"{BOXES} {BOXES} 38 767 6 6 re f", "☐ ja\n☒ nein"),
        (f"{BOXES} BT /F 10 Tf 38 780 Td (X) Tj ET", "☒ ja\n☐ nein"),
        ("q 0 0 1 rg 36 779 10 10 re f 1 G 38 784 m 40 781 l 44 787 l S Q", "☒ ja\nnein"),
        (f"{circle(41, 784, 5)} S {circle(41, 770, 5)} S {circle(41, 770, 3)} f", "☐ ja\n☒ nein"),
        (f"{circle(41, 784, 5)} S {circle(41, 770, 5)} S", "ja\nnein"),
        ("1 0 0 rg 36 779 10 10 re B 40 767 5 5 re S 0 g", "ja\nnein"),
        ("36 779 10 10 re S BT /F 10 Tf 38 780 Td (7) Tj ET 300 765 10 10 re S", "7 ja\nnein"),
    ],
    ids=["cross", "filled", "typed", "as browsers draw", "radio", "bullets", "legend", "no label"],
)
def test_a_drawn_check_box(docs, drawn, expected):
    assert text(read(docs, "a.pdf", pdf(f"{drawn} {lines('ja', 'nein')}"))) == expected


def test_a_check_box_from_a_font_of_symbols(docs):
    content = pdf("BT /I 12 Tf 50 780 Td (x) Tj /F 12 Tf ( ja o ) Tj /I 12 Tf (o) Tj /F 12 Tf ( nein) Tj ET")
    assert (
        text(read(docs, "a.pdf", content.replace(b"Helvetica-Oblique", b"Wingdings-Regular")))
        == "☒ ja o ☐ nein"
    )


@pytest.mark.parametrize("form", ["/AcroForm << /Fields [4 0 R 5 0 R 6 0 R 7 0 R 8 0 R 9 0 R 10 0 R] >>", ""])
def test_a_forms_values_stand_on_the_lines_of_their_labels_but_no_password(docs, form):
    content = "36 751 10 10 re S " + lines("Name:", "Kennwort:", "Haustiere", "Garage", "Ort", "", "Alt:")
    fields = [
        "[120 777 300 791] /FT /Tx /V (Ida Beispiel)",
        "[120 763 300 777] /FT /Tx /Ff 8192 /V (geheim)",
        "[36 751 46 761] /FT /Btn /V /Off /AS /Off",
        "[36 737 46 747] /FT /Btn /V /Ja /AS /Ja",
        "[50 706 300 720] /FT /Tx /V (Bonn)",
        "[120 692 300 706] /FT /Tx /F 2 /V (verborgen)",
        "[400 692 450 706] /FT /Btn /Ff 65536",
    ]
    notes = (f"/Subtype /Widget /T (f{number}) /Rect {it}" for number, it in enumerate(fields))
    expected = "Name: Ida Beispiel\nKennwort:\n☐ Haustiere\n☒ Garage\nOrt Bonn\nAlt:"
    assert text(annotated(docs, content, *notes, catalog=form)) == expected


def test_what_is_typed_on_a_form_without_fields_is_a_value(docs):
    note = "/Subtype /FreeText /IT /FreeTextTypeWriter /Rect [80 777 150 791] /Contents (Ida)"
    assert text(annotated(docs, lines("Ich, __________ bestätige"), note)) == "Ich, __________ Ida bestätige"
