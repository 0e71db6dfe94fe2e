"""The tables that a sheet declares, and sheets that are sparse or long."""

import struct

import pytest

from mcp_fts.extract.readers.office.sheets.sheet import cell_name
from tests.document.written import captions, rows
from tests.extract.containers import document, placed, relations, text, unzipped, workbook, zipped
from tests.extract.office.build import records, wide, xlsb


def cell(row, column, shown):
    return f'<c r="{cell_name(row, column)}" t="inlineStr"><is><t>{shown}</t></is></c>'


def sheet(written, *, tables=(), after="", parts=None):
    """A row with a minus before it is hidden."""
    body = ""
    for number, line in enumerate(written.split("\n")):
        cells = "".join(cell(number, column, it) for column, it in enumerate(line.lstrip("-").split(";")))
        body += f'<row r="{number + 1}" hidden="{int(line.startswith("-"))}">{cells}</row>'
    own = {f"xl/table{at}.xml": f"<table {table}</table>" for at, table in enumerate(tables)}
    links = {"xl/_rels/sheet.xml.rels": relations(*(("table", name[3:]) for name in own))}
    return document("a.xlsx", workbook(body, after=after, parts=links | own | (parts or {})))


def test_each_table_object_has_its_header_and_its_title():
    found = sheet(
        "Beete\nFarn;Rose\nfeucht;trocken\n\nkalt;warm\nAmsel;Meise\nschwarz;blau",
        tables=['ref="A2:B5">', 'ref="A6:B7">'],
    )
    assert rows(found.sections) == [
        ("feucht | trocken", "Farn | Rose"),
        ("kalt | warm", "Farn | Rose"),
        ("schwarz | blau", "Amsel | Meise"),
    ]
    assert captions(found.sections) == ["Beete", ""]


def test_a_header_reaches_past_its_range_as_far_as_a_gap():
    found = sheet("Farn;Rose\nfeucht;trocken\nkalt;warm\n\ngeprüft;Beirat", tables=['ref="A1:B2">'])
    assert [header for _, header in rows(found.sections)] == ["Farn | Rose", "Farn | Rose", ""]


def test_a_table_object_may_have_no_header():
    found = sheet("Farn;Rose\nfeucht;trocken", tables=['ref="A1:B2" headerRowCount="0">'])
    assert {header for _, header in rows(found.sections)} == {""}


def test_tables_side_by_side_are_read_one_after_the_other():
    found = sheet(
        "Farn;Rose\nfeucht;trocken;;Amsel;Meise\nkalt;warm;;schwarz;blau",
        tables=['ref="A1:B3">', 'ref="D2:E3">'],
    )
    assert rows(found.sections) == [
        ("feucht | trocken", "Farn | Rose"),
        ("kalt | warm", "Farn | Rose"),
        ("schwarz | blau", "Amsel | Meise"),
    ]


def test_a_figure_beside_a_header_is_none_of_its_names():
    found = sheet("Farn;Rose;;Summe;7,00\nfeucht;trocken", tables=['ref="A1:B2">'])
    assert rows(found.sections) == [("Summe | 7,00", ""), ("feucht | trocken", "Farn | Rose")]


def test_the_groups_above_a_filters_row_belong_to_its_header():
    after = '<autoFilter ref="A2:C3"/><mergeCell ref="B1:C1"/>'
    assert rows(sheet(";Ost\nArt;alt;neu\nFarn;ja;nein", after=after).sections) == [
        ("Farn | ja | nein", "Art | Ost alt | Ost neu")
    ]


def test_a_filter_on_a_row_of_data_declares_no_header():
    found = sheet("Art;Zahl;Ort\nFarn;7;Hof\nRose;8;Beet", after='<autoFilter ref="A2:C3"/>')
    assert {header for _, header in rows(found.sections)} == {"Art | Zahl | Ort"}


def test_a_filter_that_names_only_its_header_keeps_it_over_a_gap():
    found = sheet("Farn;Rose\nfeucht;trocken\n\nkalt;warm", after='<autoFilter ref="A1:B1"/>')
    assert rows(found.sections)[-1] == ("kalt | warm", "Farn | Rose")


@pytest.mark.parametrize(
    ("column", "role"), [("<filterColumn><filters/></filterColumn>", None), ("<filterColumn/>", "hidden row")]
)
def test_a_row_counts_as_hidden_unless_its_tables_filter_is_at_work(column, role):
    found = sheet("Farn;Rose\n-feucht;trocken", tables=[f'ref="A1:B2"><autoFilter>{column}</autoFilter>'])
    assert found.sections[-1].role == role


def test_a_thread_has_its_authors_and_follows_the_last_row_above_its_cell():
    thread = '<t><c ref="B2" personId="p"><text>zu teuer</text></c></t>'
    parts = {
        "xl/_rels/sheet.xml.rels": relations(("threadedComment", "thread.xml")),
        "xl/_rels/workbook.xml.rels": relations(("worksheet", "sheet.xml"), ("person", "people.xml")),
        "xl/thread.xml": thread,
        "xl/people.xml": '<people><person id="p" displayName="Kasse"/></people>',
    }
    assert placed(sheet("Farn\n\nRose", parts=parts))[1] == ("comment", "by Kasse on B2", "zu teuer")


def test_a_box_stands_in_the_row_that_holds_most_of_it_and_before_the_cells_label():
    shape = (
        '<shape style="height:15pt"><x:ClientData ObjectType="Checkbox">'
        "<x:Anchor>0, 0, 0, 17, 1, 0, 1, {}</x:Anchor>{}</x:ClientData></shape>"
    )
    parts = {
        "xl/_rels/sheet.xml.rels": relations(("vmlDrawing", "a.vml")),
        "xl/a.vml": shape.format(2, "") + "<br>" + shape.format(17, "<x:Checked>1</x:Checked>"),
    }
    assert text(sheet("Hund\nKatze", parts=parts)).split("\n")[:2] == ["☐ Hund", "☒ Katze"]


def test_a_run_without_a_font_is_struck_as_its_cell_is():
    styles = '<fonts><font><strike/></font></fonts><cellXfs><xf fontId="0"/></cellXfs>'
    strings = "<si><r><t>450</t></r><r><rPr><b/></rPr><t>390</t></r></si>"
    data = workbook('<row><c t="s"><v>0</v></c></row>', styles=styles, strings=strings)
    assert text(document("a.xlsx", data)).strip() == "~~450~~ 390"


def test_a_value_far_to_the_right_keeps_its_column():
    names = ";".join(f"Tag {day}a" for day in range(365))
    ((row, header),) = rows(sheet(f"{names}\nFarn{';' * 300}7", tables=['ref="A1:NA2">']).sections)
    assert header.split(" | ")[row.split(" | ").index("7")] == "Tag 300a"


def test_a_sheet_that_is_nearly_all_gaps_keeps_its_values_under_no_header():
    body = "".join(f'<row r="{at + 1}">{cell(at, at, "x")}</row>' for at in range(2000))
    assert text(document("a.xlsx", workbook(body))).strip() == "\n".join("x" * 2000)


def test_a_long_sheet_is_cleaned_in_parts_that_share_their_header():
    found = sheet("Art;Zahl" + "\nFarn;7" * 10_001)
    assert (len(found.sections), set(rows(found.sections))) == (2, {("Farn | 7", "Art | Zahl")})


def test_a_binary_workbook_has_its_merges_struck_cells_and_what_is_hidden():
    hidden_row = (0, struct.pack("<I7xB5x", 1, 0x10))
    more = [hidden_row, (2, struct.pack("<3I", 3, 2, 7 << 2 | 2)), (176, struct.pack("<4I", 0, 1, 0, 0))]
    assert placed(document("a.xlsb", xlsb(*more)))[1] == ("hidden row", None, "Miete |  |  | ~~7~~")
    filtered = [(161, struct.pack("<4I", 0, 1, 0, 3)), (163, b"")]
    assert [it.role for it in document("a.xlsb", xlsb(*more, *filtered)).sections] == [None]
    assert [it.role for it in document("a.xlsb", xlsb(state=1)).sections] == ["hidden sheet"]


def test_a_binary_workbook_has_its_tables_and_comments():
    def line(number, *words):
        cells = ((6, struct.pack("<II", at, 0) + wide(it)) for at, it in enumerate(words))
        return (0, struct.pack("<I13x", number)), *cells

    comment = (632, wide("Kasse")), (635, struct.pack("<5I", 0, 3, 3, 1, 1)), (637, b"\0" + wide("gießen"))
    parts = {
        "xl/_rels/sheet.bin.rels": relations(("comments", "notes.bin"), ("table", "table.bin")),
        "xl/notes.bin": records(*comment),
        "xl/table.bin": records((343, struct.pack("<7I", 2, 3, 0, 1, 0, 0, 1))),
    }
    data = xlsb(*line(2, "Farn", "Rose"), *line(3, "feucht", "trocken"))
    found = document("a.xlsb", zipped(unzipped(data) | parts))
    assert rows(found.sections)[-1] == ("feucht | trocken", "Farn | Rose")
    assert placed(found)[-1] == ("comment", "by Kasse on B4", "gießen")


def test_a_box_in_a_row_without_text_makes_that_row():
    box = '<x:ClientData ObjectType="Checkbox"><x:Anchor>0, 0, 1, 0, 1, 0, 1, 9</x:Anchor></x:ClientData>'
    parts = {"xl/_rels/sheet.xml.rels": relations(("vmlDrawing", "a.vml")), "xl/a.vml": box}
    assert text(sheet("Hund\n\nKatze", parts=parts)).split() == ["Hund", "☐", "Katze"]


def test_a_hidden_row_does_not_let_a_list_of_passwords_pass():
    with pytest.raises(ValueError, match="not enough values"):  # it gives no document
        sheet("Konto;Benutzer;Passwort\n-Bank;anna;x7-Regen!\nMail;anna;k9-Sonne?")
