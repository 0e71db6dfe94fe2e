import functools
import gzip
import random
import struct
from contextlib import suppress

import pytest

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason
from tests.document.written import rows
from tests.extract.containers import document, documents, holding, placed, refusal, text, zipped
from tests.extract.iwork import iwa, letter, parts, runs, stream, to

PAGES = {
    1: (10000, {4: to(2), 20: to(11)}),
    2: (
        2001,
        {
            3: "Vertrag\nMiete\n😀 Lorem gilt\x0e nicht\nEnde",
            5: runs({0: 3, 8: 4, 14: 6}),
            11: runs({17: 7, 23: None}),
            16: runs({27: 8}),
            17: runs({0: 14}),
            22: runs({28: 10, 34: None}),
        },
    ),
    3: (2022, {1: {1: "Titel"}}),
    4: (2022, {1: {3: to(5)}}),
    5: (2022, {1: {1: "Überschrift 2"}}),
    6: (2022, {1: {1: "Text"}}),
    7: (2031, {}),
    8: (2008, {2: to(9)}),
    9: (2001, {3: "Fußnote"}),
    10: (2060, {}),
    11: (10015, {1: to(2, 12)}),
    12: (2011, {4: to(13)}),
    13: (2001, {3: "Kasten"}),
    14: (10011, {25: to(15)}),
    15: (10143, {1: to(16)}),
    16: (2001, {3: "Kopfzeile"}),
    17: (2001, {3: "Vorlage"}),
}


def row(number, *cells, fields=(6, 7)):
    offsets = [sum(map(len, cells[:n])) if cell else -1 for n, cell in enumerate(cells)]
    return {1: number, fields[0]: b"".join(cells), fields[1]: struct.pack(f"<{len(cells)}h", *offsets)}


def cell(kind, flags, layout, *values):
    return struct.pack(f"<BB6xI{layout}", 5, kind, flags, *values)


def old_cell(kind, flags, layout, *values):
    return struct.pack(f"<BB2xI4x{layout}", 4, kind, flags, *values)


def workbook(*rows):
    formats = [{1: 1, 6: {1: 257, 2: 2, 3: "EUR", 5: 1}}, {1: 2, 6: {1: 261, 14: "d. MMMM y"}}]
    formats += [{1: 3, 6: {1: 258, 2: 253}}, {1: 4, 6: {1: 266, 39: 1}}]
    store = {3: {1: {1: 0, 2: to(5)}}, 4: to(6), 11: to(7), 22: to(7), 16: to(8)}
    return {
        1: (1, {1: to(2), 8: {1: {4: "de_DE"}}}),
        2: (2, {1: "Kosten", 2: to(3)}),
        3: (6000, {2: to(4)}),
        4: (6001, {4: store, 8: "Haus", 22: 1}),
        5: (6002, {5: list(rows)}),
        6: (6005, {3: {1: 1, 3: "Miete"}}),
        7: (6005, {3: formats}),
        8: (6005, {3: {1: 1, 4: to(9)}}),
        9: (6206, {1: [{1: 1}, {5: {1: "offen"}}, {5: {1: "bezahlt"}}]}),
    }


AMOUNT = (1 << 127 | 6175 << 113 | 12345).to_bytes(16, "little")
NUMBERS = workbook(
    row(0, cell(3, 0x8, "I", 1), b"", cell(10, 0x4001, "16sI", AMOUNT, 1), cell(5, 0x4, "d", 86400)),
    row(1, cell(5, 0x8004, "dI", 0, 2), cell(2, 0x2002, "dI", 0.075, 3), cell(7, 0x2, "d", 5400)),
    row(2, old_cell(2, 0x24, "Id", 4, 2), old_cell(2, 0x2C, "IId", 1, 9, 12), fields=(3, 4)),
)
KEYNOTE = {
    1: (1, {2: to(2)}),
    2: (2, {3: {2: to(4, 3)}}),
    3: (4, {2: to(5)}),
    4: (4, {2: to(6)}),
    5: (5, {5: to(7), 7: to(7), 27: to(9), 17: to(11)}),
    6: (5, {}),
    7: (7, {1: {2: to(8)}}),
    8: (2001, {3: "Umsatz"}),
    9: (15, {1: to(10)}),
    10: (2001, {3: "Notiz"}),
    11: (5, {7: to(12)}),
    12: (7, {1: {2: to(13)}}),
    13: (2001, {3: "Titeltext"}),
}


def legacy(root, space, body):
    spaces = " ".join(f'xmlns:{n}="http://developer.apple.com/namespaces/{n}"' for n in ("sf", "sfa"))
    return f'<{root} xmlns="http://developer.apple.com/namespaces/{space}" {spaces}>{body}</{root}>'.encode()


OLD_NUMBERS = legacy(
    "document",
    "ls",
    """<workspace-array><workspace workspace-name="Costs"><sf:tabular-model sf:name="House">
    <sf:grid sf:numcols="3"><sf:datasource><sf:t sf:ct="0"><sf:ct sfa:s="Rent"/></sf:t>
    <sf:d sf:ct="2" sf:cell-date="86400"/><sf:n sf:ct="254" sf:v="97.400000000000006"/>
    <sf:f><sf:fo sf:fs="=A2"/><sf:r><sf:rn sf:v="5"/></sf:r></sf:f>
    </sf:datasource></sf:grid></sf:tabular-model></workspace></workspace-array>""",
)


def test_pages_gives_what_is_shown_and_nothing_of_its_template():
    read = document("a.pages", zipped(parts(PAGES)))
    assert text(read).split() == "Vertrag Miete 😀 gilt Fußnote Ende Kasten Kopfzeile".split()
    assert (read.title, holding(read, "gilt").heading, read.gaps) == ("Vertrag", ("Miete",), [])


def rows_and_gaps(members):
    read = document("a.numbers", zipped(members))
    return text(read).strip().splitlines()[1:], [(gap.reason, gap.part) for gap in read.gaps]


def test_a_missing_string_costs_only_its_cell():
    rent, amount = cell(3, 0x8, "I", 1), cell(2, 0x2, "d", 5)
    lost = (row(number, cell(3, 0x8, "I", 70 + number), amount, rent) for number in range(2))
    found = rows_and_gaps(parts(workbook(*lost, row(2, rent, amount))))
    assert found == (["| 5 | Miete", "| 5 | Miete", "Miete | 5"], [(Reason.DAMAGED, "sheet 1")])


def test_a_missing_list_of_strings_costs_no_figure():
    rows, gaps = rows_and_gaps(parts({key: found for key, found in NUMBERS.items() if key != 6}))
    assert (rows[0], set(gaps)) == ("|  | -1.234,50 € | 02.01.2001", {(Reason.DAMAGED, "sheet 1")})


def test_a_missing_tile_costs_only_its_rows():
    store = NUMBERS[4][1][4] | {3: {1: [{1: 0, 2: to(99)}, {1: 1, 2: to(5)}]}}
    rows, gaps = rows_and_gaps(parts(NUMBERS | {4: (6001, NUMBERS[4][1] | {4: store})}))
    assert (len(rows), gaps) == (3, [(Reason.DAMAGED, "sheet 1")])


def test_a_damaged_cell_of_an_old_table_costs_no_other():
    rows, gaps = rows_and_gaps({"index.xml": OLD_NUMBERS.replace(b'date="86400"', b'date="?"')})
    assert (rows[0], len(rows), gaps) == ("Rent", 2, [(Reason.DAMAGED, "sheet 1")])


def test_a_missing_slide_costs_no_other():
    read = document("a.key", zipped(parts({key: found for key, found in KEYNOTE.items() if key != 4})))
    assert (holding(read, "Umsatz").page, [gap.part for gap in read.gaps]) == (2, ["slide 1"])


def test_numbers_gives_rows_as_displayed():
    (sheet,) = document("a.numbers", zipped(parts(NUMBERS))).sections
    assert (sheet.page, sheet.heading) == (1, ("Kosten",))
    assert sheet.text.strip().splitlines()[1:] == [
        "Miete |  | -1.234,50 € | 02.01.2001",
        "1. Januar 2001 | 7,5% | 1:30:00",
        "bezahlt | 12,00 €",
    ]


def test_keynote_gives_slides_in_their_order():
    slide, note = document("a.key", zipped(parts(KEYNOTE))).sections
    assert (slide.page, slide.heading, slide.text.split()) == (2, ("Umsatz",), ["Umsatz"])
    assert (note.page, note.role, note.text.split()) == (2, "speaker note", ["Notiz"])


def test_keynote_marks_a_skipped_slide_and_reads_its_boxes_by_their_places():
    def box(storage, top):
        place = {1: struct.pack("<BfBf", 0x0D, 0, 0x15, top), 2: struct.pack("<BfBf", 0x0D, 50, 0x15, 50)}
        return 2011, {1: {1: {1: place}}, 2: to(storage)}

    boxes = {20: box(22, 300), 21: box(23, 100), 22: (2001, {3: "unten"}), 23: (2001, {3: "oben"})}
    objects = KEYNOTE | boxes | {4: (4, {2: to(6), 4: 1}), 6: (5, {7: to(20, 21)})}
    slide = document("a.key", zipped(parts(objects))).sections[0]
    assert (slide.role, slide.text.split()) == ("hidden slide", ["oben", "unten"])


def test_pages_marks_struck_text_and_comments():
    body = {3: "Miete 450390", 8: runs({6: 3, 9: None}), 23: runs({0: 4})}
    objects = {1: (10000, {4: to(2)}), 2: (2001, body), 3: (2021, {11: {12: 1}}), 4: (2013, {1: to(5)})}
    objects |= {5: (3056, {1: "zu hoch", 3: to(6)}), 6: (212, {1: "Kasse"})}
    assert placed(document("a.pages", zipped(parts(objects)))) == [
        (None, None, "Miete ~~450~~ 390"),
        ("comment", "by Kasse", "zu hoch"),
    ]


def test_numbers_has_headers_merges_boxes_comments_and_hidden_rows():
    word = functools.partial(cell, 3, 0x8, "I")
    objects = workbook(
        row(0, word(1), word(2)),
        row(1, word(3), cell(6, 0xC0002, "dII", 1, 1, 1)),
        row(2, b"", cell(3, 0x48, "II", 4, 1)),
    )
    merge = {2: {1: {1: {40: {3: {1: 0}, 4: {1: 1, 2: 2}}}}}}
    store = objects[4][1][4] | {1: {2: to(20)}, 5: to(21), 19: to(23)}
    objects |= {
        4: (6001, {4: store, 9: 1, 14: 1, 47: {2: {3: merge}}}),
        6: (6005, {3: [{1: n, 3: it} for n, it in enumerate(["Farn", "Rose", "Hof", "alt"], 1)]}),
        7: (6005, {3: {1: 1, 6: {1: 263}}}),
        20: (6006, {2: {1: 2, 3: 1}}),
        21: (6005, {3: {1: 1, 4: to(22)}}),
        22: (2022, {11: {12: 1}}),
        23: (6005, {3: {1: 1, 10: to(24)}}),
        24: (3056, {1: "gegossen"}),
    }
    read = document("a.numbers", zipped(parts(objects)))
    assert placed(read)[1:] == [("comment", "on B2", "gegossen"), ("hidden row", None, "Hof | ~~alt~~")]
    assert rows(read.sections)[0] == ("Hof | ☒", "Farn | Rose")


def test_the_old_pages_marks_struck_text_and_comments():
    style = '<sf:characterstyle sfa:ID="s"><m><sf:strikethru><n sfa:number="1"/></sf:strikethru></m>'
    line = '<sf:annotation-field sfa:ID="f"><sf:span sf:style="s">450</sf:span>390</sf:annotation-field>'
    body = f"<stylesheet>{style}</sf:characterstyle></stylesheet>"
    body += '<sf:annotation sf:target="f"><sf:p>zu hoch</sf:p></sf:annotation>'
    body += f"<sf:text-storage><sf:p>{line}</sf:p><sf:p>Ende</sf:p></sf:text-storage>"
    assert placed(document("a.pages", zipped({"index.xml": legacy("document", "sl", body)}))) == [
        (None, None, "~~450~~ 390"),
        ("comment", None, "zu hoch"),
        (None, None, "Ende"),
    ]


@pytest.mark.parametrize(
    ("box", "reason"),
    [((9999, {}), Reason.UNSUPPORTED), ((2011, {4: to(99)}), Reason.DAMAGED)],
    ids=["unknown", "missing"],
)
def test_an_object_that_cannot_be_read_is_a_gap(box, reason):
    read = document("a.pages", zipped(parts(PAGES | {12: box})))
    assert "Ende" in text(read)
    assert [gap.reason for gap in read.gaps] == [reason]


def test_a_placed_pdf_is_a_gap():
    files = (11006, {4: {1: 7, 3: "Anlage.pdf"}})
    objects = {1: (10000, {4: to(3), 20: to(4)}), 2: files, 3: (2001, {3: "Text"}), 4: (3005, {11: to(7)})}
    assert "placed PDF" in document("a.pages", zipped(parts(objects))).gaps[0].detail


@pytest.mark.parametrize("name", ["a.pages", "a.pages.zip"])
@pytest.mark.parametrize("folder", ["", "a.pages/"])
def test_a_zipped_package_is_one_document(name, folder):
    package = {"Index.zip": zipped(letter("Miete")), "Metadata/DocumentIdentifier": "1", "Data/a.txt": "x"}
    assert (
        text(document(name, zipped({folder + part: data for part, data in package.items()}))) == "Miete\n\n"
    )


def test_a_password_is_reported():
    locked = {".iwpv2": "x", "Index.zip": "x"}
    assert refusal("a.pages", zipped(locked)).reason == Reason.PASSWORD
    member = document("a.zip", zipped({f"b.key/{part}": data for part, data in locked.items()}))
    assert (member.member, member.gaps[0].reason) == ("b.key", Reason.PASSWORD)


@pytest.mark.parametrize("content", [b"\x30\x82\x04\xa4", zipped({"a.txt": "geheim"})], ids=["DER", "ZIP"])
def test_a_key_file_that_is_not_keynotes_stays_skipped(content):
    assert documents("server.key", content) == []


def test_the_old_numbers_places_its_cells():
    (sheet,) = document("a.numbers", zipped({"index.xml.gz": gzip.compress(OLD_NUMBERS)})).sections
    assert (sheet.heading, sheet.text) == (("Costs",), "House\nRent |  | 2001-01-02\n97.4 | 5\n\n")


def test_the_old_numbers_has_headers_merges_and_boxes():
    word = '<sf:t {}><sf:ct sfa:s="{}"/></sf:t>'.format
    cells = word("", "Fern") + word("", "Watered") + word('sf:row-span="2"', "Yard")
    cells += '<sf:cb sf:v="1"/><sf:s/><sf:cb sf:v="0"/>'
    grid = f'<sf:grid sf:numcols="2"><sf:datasource>{cells}</sf:datasource></sf:grid>'
    table = f'<sf:tabular-model sf:num-header-rows="1">{grid}</sf:tabular-model>'
    index = legacy("document", "ls", f"<workspace-array><workspace>{table}</workspace></workspace-array>")
    found = rows(document("a.numbers", zipped({"index.xml": index})).sections)
    assert found == [("Yard | ☒", "Fern | Watered"), ("Yard | ☐", "Fern | Watered")]


def test_the_old_keynote_leaves_its_theme_and_placeholders_out():
    box = "<sf:text-body><sf:p>{}</sf:p></sf:text-body>".format
    slide = f"<page>{box('<sf:ghost-text>Lorem</sf:ghost-text>')}</page><notes>{box('Note')}</notes>"
    slide += f"<title-placeholder>{box('Sales')}</title-placeholder>"
    body = f"<theme-list>{box('Theme')}</theme-list><slide-list><slide/><slide>{slide}</slide></slide-list>"
    read = document("a.key", zipped({"index.apxl": legacy("presentation", "keynote2", body)}))
    assert {(section.page, section.heading) for section in read.sections} == {(2, ("Sales",))}
    assert placed(read) == [(None, None, "Sales"), ("speaker note", None, "Note")]


@pytest.mark.parametrize(
    ("whole", "packed"),
    [
        *((stream(it), lambda data: {"Index/Document.iwa": iwa(data)}) for it in (PAGES, NUMBERS, KEYNOTE)),
        (iwa(stream(PAGES)), lambda data: {"Index/Document.iwa": data}),
        (OLD_NUMBERS, lambda data: {"index.xml": data}),
    ],
    ids=["Pages", "Numbers", "Keynote", "Snappy", "XML"],
)
def test_a_damaged_document_gives_text_or_a_reason(whole, packed):
    chance, read = random.Random(len(whole)), 0
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(chance.randrange(4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(Unreadable):
            read += bool(text(document("a.pages", zipped(packed(bytes(data))))).encode())
    assert 0 < read < 60
