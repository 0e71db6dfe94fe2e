"""The order in which a slide is read, its charts, and the records of an old presentation."""

import struct

import pytest

from mcp_fts.document.blocks import Paragraph
from mcp_fts.extract.readers.office.slides.order import Box, Shape, as_seen
from tests.document.written import captions, rows
from tests.extract.containers import RELATION, compound, document, relations, text, zipped
from tests.extract.office.build import edited, record


@pytest.mark.parametrize(
    "shapes",
    [
        {
            "Basis": (0, 0, 40, 10),
            "19 Euro": (0, 30, 40, 10),
            "Komfort": (42, 0, 40, 10),
            "49 Euro": (42, 30, 40, 10),
        },
        {
            "Basis": (0, 0, 40, 10),
            "19 Euro": (90, 0, 40, 10),
            "Komfort": (0, 12, 40, 10),
            "49 Euro": (90, 12, 40, 10),
        },
        {
            "Pro": (0, 0, 40, 10),
            "billig": (0, 30, 40, 60),
            "Contra": (42, 0, 40, 10),
            "laut": (42, 30, 40, 60),
        },
        {"Ort": (0, 0, 20, 10), "Hof": (60, 0, 70, 10), "Zeit": (0, 12, 20, 10), "Mittag": (60, 12, 70, 10)},
        {"a": (0, 0, 40, 10), "b": (0, 12, 40, 10), "c": (90, 0, 40, 10), "d": (90, 12, 40, 10)},
        {"a": (0, 0, 40, 10), "b": (42, 0, 40, 10), "c": (0, 50, 40, 10), "d": (42, 50, 40, 10)},
        {"links": (0, 2, 42, 10), "rechts": (40, 0, 42, 10)},
        {
            "oben": (0, 0, 99, 9),
            "a": (0, 10, 40, 10),
            "b": (0, 22, 40, 10),
            "c": (50, 10, 40, 30),
            "unten": (0, 50, 99, 9),
        },
        {"Rahmen": (0, 0, 99, 99), "links": (20, 42, 20, 10), "rechts": (60, 40, 20, 10)},
        {"Text": (0, 50, 9, 9), "Beschreibung": None},
    ],
    ids="below beside heads labels near-below near-beside overlap bands frame unplaced".split(),
)
def test_shapes_are_read_so_that_a_label_keeps_its_value(shapes):
    made = [Shape([Paragraph(words)], box and Box(*box)) for words, box in reversed(shapes.items())]
    assert [block.text for block in as_seen(made)] == list(shapes)


def shape(words, top=None, holder=""):
    place = "" if top is None else f'<spPr><xfrm><off x="0" y="{top}"/><ext cx="90" cy="9"/></xfrm></spPr>'
    holder = holder and f"<nvSpPr><nvPr><ph {holder}/></nvPr></nvSpPr>"
    return f"<sp>{holder}{place}<txBody><p><r><t>{words}</t></r></p></txBody></sp>"


def deck(shapes, layout="", master="", chart=""):
    page = f'<sld xmlns:r="{RELATION}"><cSld><spTree>{{}}</spTree></cSld></sld>'.format
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f'<p xmlns:r="{RELATION}"><sldIdLst><sldId r:id="r0"/></sldIdLst></p>',
        "ppt/_rels/presentation.xml.rels": relations(("slide", "slide.xml")),
        "ppt/_rels/slide.xml.rels": relations(("chart", "chart.xml"), ("slideLayout", "layout.xml")),
        "ppt/_rels/layout.xml.rels": relations(("slideMaster", "master.xml")),
        "ppt/chart.xml": f"<chartSpace>{chart}</chartSpace>",
    }
    pages = {"ppt/slide.xml": page(shapes), "ppt/layout.xml": page(layout), "ppt/master.xml": page(master)}
    return document("a.pptx", zipped(parts | pages))


def test_a_placeholder_is_where_its_layout_or_master_has_it_and_a_group_is_seen_as_one():
    place = '<grpSpPr><xfrm><off x="0" y="70"/><ext cx="90" cy="9"/></xfrm></grpSpPr>'
    group = f"<grpSp>{place}{shape('e', 20)}{shape('d', 0)}</grpSp>"
    shapes = group + shape("c", 50) + shape("b", holder='idx="2"') + shape("a", holder='idx="1"')
    layout = shape("-", 10, 'idx="1"') + shape("-", holder='idx="2"')
    found = deck(shapes + shape("Titel", 99, 'type="title"'), layout, shape("-", 30, 'type="body"'))
    assert (text(found).split(), found.sections[0].heading) == (["Titel", *"abcde"], ("Titel",))


def test_a_slides_table_may_declare_its_first_row():
    row = "<tr><tc><p><r><t>{}</t></r></p></tc><tc><p><r><t>{}</t></r></p></tc></tr>".format
    table = f'<tbl><tblPr firstRow="1"/>{row("Farn", "Rose")}{row("feucht", "trocken")}</tbl>'
    assert rows(deck(table).sections) == [("feucht | trocken", "Farn | Rose")]


def points(name, *values):
    listed = "".join(f'<pt idx="{at}"><v>{it}</v></pt>' for at, it in enumerate(values) if it)
    return f"<{name}>{listed}</{name}>"


def series(name, categories, *values):
    return f"<ser><tx><v>{name}</v></tx>{categories}{points('val', *values)}</ser>"


SPORTS = points("cat", "Segeln", "Rudern")


@pytest.mark.parametrize(
    ("plot", "expected"),
    [
        (
            series("Jugend", SPORTS, "", 4) + series("Senioren", "", 9, 2),
            [("Segeln |  | 9", "| Jugend | Senioren"), ("Rudern | 4 | 2", "| Jugend | Senioren")],
        ),
        (
            series("Jugend", points("cat", "Segeln"), 3) + series("Gäste", points("cat", "Mai"), 5),
            [("Segeln | 3", "| Jugend"), ("Mai | 5", "| Gäste")],
        ),
        (
            series("Jugend", f"<cat>{points('lvl', 'Q1', 'Q2')}{points('lvl', 2024)}</cat>", 3, 4),
            [("2024 | Q1 | 3", "|  | Jugend"), ("2024 | Q2 | 4", "|  | Jugend")],
        ),
        (series("", SPORTS, 3, 4), [("Segeln | 3", ""), ("Rudern | 4", "")]),
        ('<series><tx><v>Jugend</v></tx><dataId val="0"/></series>', [("Mai | 7", "| Jugend")]),
    ],
    ids=["shared", "apart", "levels", "unnamed", "since-2016"],
)
def test_a_charts_series_are_columns_under_their_names(plot, expected):
    data = (
        '<data id="0"><strDim><lvl><pt>Mai</pt></lvl></strDim><numDim><lvl><pt>7</pt></lvl></numDim></data>'
    )
    title = "<title><p><r><t>{}</t></r></p></title>".format
    chart = (
        f"<chartData>{data}</chartData><chart>{title('Sparten')}{plot}<valAx>{title('Köpfe')}</valAx></chart>"
    )
    found = deck('<graphicFrame><chart r:id="r0"/></graphicFrame>', chart=chart)
    assert (rows(found.sections), captions(found.sections)) == (expected, ["Sparten"])
    assert text(found).split()[-1] == "Köpfe"


def test_an_old_slide_has_the_title_marks_and_links_of_its_outline():
    title = record(3999, bytes(4)) + record(4008, b"Preise")
    styles = struct.pack("<IHI", 15, 0, 0) + struct.pack("<II", 4, 0) + struct.pack("<IIh", 1, 0x80000, 30)
    body = (
        record(3999, b"\1\0\0\0")
        + record(4008, b"$7401 Portal *")
        + record(4001, styles + struct.pack("<II", 10, 0))
    )
    body += record(4082, record(4083, struct.pack("<II", 0, 5)), 15) + record(4063, struct.pack("<II", 6, 12))
    body += record(4056, struct.pack("<I", 13))
    link = record(4051, struct.pack("<I", 5)) + record(4026, "https://example.org/".encode("utf-16-le"), 16)
    outline = record(4080, record(1011, struct.pack("<I16x", 2)) + title + body, 15)
    streams = edited(record(1000, record(4055, link, 15) + outline, 15), record(1006, flags=15))
    found = document(
        "a.ppt", compound(dict(zip(["PowerPoint Document", "Current User"], streams, strict=True)))
    )
    assert (found.title, text(found)) == ("Preise", "Preise\n\n$740¹ Portal <https://example.org/>\n\n")
