"""A sheet, slide or string that a file refers to and lacks is listed, and costs nothing else."""

import struct

import olefile
import pytest

from mcp_fts.extract.readers.office.ole.compound import packed
from tests.extract.containers import document, relations, saved, text, unzipped, workbook, zipped
from tests.extract.iwork import varint

ROW = '<row><c t="inlineStr"><is><t>Miete</t></is></c></row>'


def text_and_gaps(name, data):
    read = document(name, data)
    return text(read).strip(), [gap.part for gap in read.gaps]


def with_first_sheet(attributes, parts):
    """Return an XLSX file that lists a further sheet before its own."""
    found = unzipped(workbook(ROW))
    sheet = f'<sheets><sheet name="Alt" {attributes}/>'.encode()
    found["xl/workbook.xml"] = found["xl/workbook.xml"].replace(b"<sheets>", sheet)
    found["xl/_rels/workbook.xml.rels"] = relations(("worksheet", "sheet.xml"), ("worksheet", "first.xml"))
    return zipped(found | parts)


def record(kind, *fields):
    """Return a record of an XLSB file, from its numbers and strings."""
    data = b"".join(
        struct.pack("<I", field)
        if isinstance(field, int)
        else struct.pack("<I", len(field)) + field.encode("utf-16-le")
        for field in fields
    )
    return varint(kind) + varint(len(data)) + data


def binary_workbook(keys, cells=b""):
    return zipped(
        {
            "_rels/.rels": relations(("officeDocument", "xl/workbook.bin")),
            "[Content_Types].xml": "<Types/>",
            "xl/workbook.bin": b"".join(record(156, 0, 1, key, "Daten") for key in keys),
            "xl/_rels/workbook.bin.rels": relations(("worksheet", "sheet.bin"), ("worksheet", "first.bin")),
            "xl/sheet.bin": record(0, 0) + record(6, 0, 0, "Miete") + cells,
        }
    )


def streams(name):
    file = olefile.OleFileIO(saved(name))
    return {path[0]: file.openstream(path).read() for path in file.listdir() if len(path) == 1}


@pytest.mark.parametrize(
    ("attributes", "parts"),
    [('r:id="r9"', {}), ("", {}), ('r:id="r1"', {}), ('r:id="r1"', {"xl/first.xml": "<worksheet><sheetD"})],
    ids=["no link", "no id", "no part", "no end"],
)
def test_a_sheet_of_an_xlsx_file_is_listed(attributes, parts):
    assert text_and_gaps("a.xlsx", with_first_sheet(attributes, parts)) == ("Miete", ["sheet 1"])


@pytest.mark.parametrize("key", ["r9", "r1"], ids=["no link", "no part"])
def test_a_sheet_of_an_xlsb_file_is_listed(key):
    assert text_and_gaps("a.xlsb", binary_workbook([key, "r0"])) == ("Miete", ["sheet 1"])


def test_a_module_of_macros_is_no_missing_sheet():
    assert text_and_gaps("a.xlsx", with_first_sheet('r:id=""', {})) == ("Miete", [])
    assert text_and_gaps("a.xlsb", binary_workbook(["", "r0"])) == ("Miete", [])


def test_a_sheet_of_an_xls_file_is_listed():
    cells = streams("costs.xls")["Workbook"]
    first_sheet = cells.index(b"\x09\x08\x10\0\0\6\x10\0")
    assert "sheet 1" in text_and_gaps("a.xls", packed({"Workbook": cells[: first_sheet + 20]}))[1]


def test_a_missing_string_is_listed_and_its_number_is_not_shown():
    row = ROW.replace("</row>", '<c t="s"><v>17</v></c><c t="s"><v>18</v></c></row>')
    assert text_and_gaps("a.xlsx", workbook(row)) == ("Miete", ["some cells"])
    assert text_and_gaps("a.xlsb", binary_workbook(["r0"], record(7, 1, 0, 17))) == ("Miete", ["some cells"])


def test_an_empty_slide_part_is_listed():
    parts = unzipped(saved("talk.pptx")) | {"ppt/slides/slide1.xml": b""}
    assert "slide 1" in text_and_gaps("a.pptx", zipped(parts))[1]


def test_a_slide_of_a_ppt_file_is_listed():
    found = streams("talk.ppt")
    found["PowerPoint Document"] = found["PowerPoint Document"].replace(b"\x0f\0\xee\3", bytes(4), 1)
    assert "slide 1" in text_and_gaps("a.ppt", packed(found))[1]


@pytest.mark.parametrize(("name", "lost"), [("talk.pptx", "notesSlide"), ("lease.docx", "word/footnotes")])
def test_missing_notes_are_listed(name, lost):
    parts = {part: data for part, data in unzipped(saved(name)).items() if lost not in part}
    assert text_and_gaps(name, zipped(parts))[1] == ["part of the text"]
