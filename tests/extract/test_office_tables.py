"""The columns, headers and captions of tables in texts and slides."""

import pytest

from mcp_fts.document.blocks import Caption, Paragraph, Row, Table
from mcp_fts.document.builder import Builder
from mcp_fts.extract.readers.office import tables
from mcp_fts.extract.readers.office.text import Note, paragraph, with_captions
from tests.document.written import captions, rows
from tests.extract.containers import document, text
from tests.extract.office.build import docx, run


def line(texts, edges=None, fill="", **about):
    texts = texts.split(";")
    edges = edges or range(0, 2000 * len(texts) + 1, 2000)
    cells = zip(texts, edges, edges[1:], strict=False)
    look = tables.Look(fill=tables.fill(fill))
    return tables.Line(
        [tables.Cell(paragraph([it]), left, right, look) for it, left, right in cells], **about
    )


def read(*lines, **about):
    (builder := Builder()).extend(tables.blocks(lines, **about))
    return rows(builder.sections())


def test_a_border_that_was_dragged_in_one_row_moves_no_value():
    assert read(line("Art;Soll;Haben"), line("Gas;7,00;8,00", [0, 1500, 3500, 6000])) == [
        ("Gas | 7,00 | 8,00", "Art | Soll | Haben")
    ]


def test_edges_that_nearly_meet_are_one_unless_a_cell_lies_between():
    found = read(
        line("Art;;Soll;Haben", [0, 2000, 2100, 4000, 6000]),
        line("Gas;$;7,00;8,00", [0, 2000, 2100, 4000, 6000]),
        line("Summe;8,00", [0, 3950, 6000]),
    )
    assert [row for row, _ in found] == ["Gas | $ | 7,00 | 8,00", "Summe |  |  | 8,00"]


@pytest.mark.parametrize(
    ("fills", "header"),
    [(["ccc", "", ""], "Farn | Rose"), (["ccc", "", "ccc"], ""), (["FFFFFF", "", ""], "")],
    ids=["shaded", "striped", "white"],
)
def test_shading_sets_off_a_header_only_if_it_differs(fills, header):
    lines = (
        line(it, fill=fill)
        for it, fill in zip(["Farn;Rose", "feucht;trocken", "kalt;warm"], fills, strict=True)
    )
    assert read(*lines)[-1][1] == header


@pytest.mark.parametrize(
    ("first", "header"),
    [("Farn;Rose", "Farn | Rose"), ("Farn;12", ""), ("Kunde:;Rose", ""), ("Farn;" + "lang " * 30, "")],
)
def test_a_header_that_a_program_declares_by_default_must_have_names(first, header):
    assert read(line(first), line("feucht;trocken"), is_header_by_default=True)[-1][1] == header


@pytest.mark.parametrize(("marked", "length"), [(2, 2), (7, 9)])
def test_a_table_that_is_marked_as_a_header_throughout_has_none(marked, length):
    found = read(*(line("Farn;Rose", is_header=at < marked) for at in range(length)))
    assert found == [("Farn | Rose", "")] * length


def test_a_declared_title_names_no_column():
    found = read(line("Pflanzen", [0, 4000], is_header=True), line("Art;Preis"), line("Farn;7,00"))
    assert found == [("Farn | 7,00", "Art | Preis")]


def test_the_names_below_a_declared_group_belong_to_the_header():
    found = read(line("Art;Ost", [0, 2000, 6000], is_header=True), line(";alt;neu"), line("Farn;ja;nein"))
    assert found == [("Farn | ja | nein", "Art | Ost alt | Ost neu")]


def test_a_footnote_in_a_cell_follows_its_row():
    lines = [line("Farn;7,00"), line("Rose;8,00")]
    lines[0].cells[0].blocks.append(Note("im Topf"))
    (builder := Builder()).extend(tables.blocks(lines))
    assert builder.sections()[0].text.split("\n\n")[:3] == ["Farn | 7,00", "im Topf", "Rose | 8,00"]


@pytest.mark.parametrize(
    ("written", "settled"),
    [
        ("1 A 2 B", "1 A 2 B"),
        ("A 1 B 2", "1 A 2 B"),
        ("A 1 B", "A 1 B"),
        ("1 A 2 -", "1 A - -"),
        ("1 - A", "- - A"),
    ],
)
def test_a_caption_belongs_to_the_side_on_which_the_others_stand(written, settled):
    def block(sign):
        return Table([Row([sign])]) if sign.isalpha() else (Paragraph if sign == "-" else Caption)(sign)

    def sign(block):
        return (
            block.rows[0].text if isinstance(block, Table) else block.text if type(block) is Caption else "-"
        )

    assert " ".join(map(sign, with_captions(list(map(block, written.split()))))) == settled


def test_a_pictures_caption_is_no_tables():
    assert paragraph(["Abbildung 3: Der Hof"], is_caption=True) == [Paragraph("Abbildung 3: Der Hof")]


def word_row(*texts, row="", last=""):
    cells = [f"<w:tc><w:p>{run(it)}</w:p></w:tc>" for it in texts]
    cells[-1] = cells[-1].replace("<w:tc>", f"<w:tc><w:tcPr>{last}</w:tcPr>")
    return f"<w:tr><w:trPr>{row}</w:trPr>{''.join(cells)}</w:tr>"


@pytest.mark.parametrize(
    ("style", "look", "header"),
    [
        ("S", 'w:firstRow="1"', "Farn | Rose"),
        ("S", 'w:val="04A0"', "Farn | Rose"),
        ("S", "", ""),
        ("Grid", 'w:val="04A0"', ""),
    ],
)
def test_words_header_row_counts_only_where_the_style_shows_it(style, look, header):
    first_row = '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>'
    styles = f'<w:style w:styleId="S">{first_row}</w:style>'
    about = (
        f'<w:tblPr><w:tblStyle w:val="{style}"/><w:tblLook {look}/><w:tblCaption w:val="Beete"/></w:tblPr>'
    )
    body = f"<w:tbl>{about}{word_row('Farn', 'Rose')}{word_row('feucht', 'trocken')}</w:tbl>"
    found = document("a.docx", docx(body, styles=styles)).sections
    assert (rows(found)[-1][1], captions(found)) == (header, ["Beete"])


def test_a_word_row_may_start_late_be_deleted_or_be_merged_in_the_old_way():
    body = word_row("Art", "Soll", "Haben") + word_row("alt", "1,00", row="<w:del/>")
    body += word_row("8,00", "9,00", row='<w:gridBefore w:val="1"/>') + word_row(
        "Gas", "7,00", "offen", last="<w:hMerge/>"
    )
    found = text(document("a.docx", docx(f"<w:tbl>{body}</w:tbl>")))
    assert found.strip().splitlines()[1:] == ["| 8,00 | 9,00", "Gas | 7,00 offen"]


def test_a_row_of_rich_text_may_be_declared_a_header_and_merge_its_cells():
    def row(about, *texts, last=""):
        return (
            rf"\trowd{about}\cellx900\cellx1800{last}\cellx2700\intbl " + r"\cell ".join(texts) + r"\cell\row"
        )

    body = row(r"\trhdr", "Farn", "Rose", "Moos") + row("", "feucht", "eher", "trocken", last=r"\clmrg")
    found = document("a.rtf", (r"{\rtf1" + body + "}").encode())
    assert rows(found.sections) == [("feucht | eher trocken", "Farn | Rose | Moos")]
