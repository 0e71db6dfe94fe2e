"""A file that breaks off gives all its text, or is listed. A whole one is not listed."""

import io
import struct
import zipfile

import compressed_rtf
import olefile
import pytest

from mcp_fts.errors import Unreadable
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.model.documents import Reason
from tests.extract.containers import (
    compound,
    document,
    documents,
    message,
    outlook,
    refusal,
    saved,
    text,
    unzipped,
    zipped,
)
from tests.extract.samples import lines, pdf

BODY = "Anbei die Unterlagen zum Wasserschaden. " * 30
MAIL = bytes(message(body=BODY, attachments={"a.txt": b"Wasseruhr " * 30}))
SEPARATOR = b"From - Mon Mar 04 10:00:00 2019\n"
PAGES = pdf(lines("Erste Mahnung"), lines("Letzte Frist"))
NOTE = outlook(
    {0x37: "Police", 0x1000: BODY}, __attach_0=outlook({0x3707: "a.txt", 0x3701: b"Uhr"}, header=8)
)
INVOICE = (
    b'<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">'
    b"<ID>4711</ID><Note>Wartung</Note></Invoice>"
)


def tables_first(root):
    """Return a compound file in the order that Outlook writes: its tables, its directory, its streams."""
    data = compound(root)
    header, *sectors = (data[at : at + 512] for at in range(0, len(data), 512))
    last = len(sectors) - 1
    (directory,) = struct.unpack_from("<I", header, 48)
    order = [last, *range(last - 1, directory - 1, -1), *range(directory)]
    place = {old: new for new, old in enumerate(order)}

    def moved(block, *offsets):
        block = bytearray(block)
        for offset in offsets:
            (number,) = struct.unpack_from("<I", block, offset)
            struct.pack_into("<I", block, offset, place.get(number, number))
        return bytes(block)

    table = b"".join(moved(sectors[last][4 * old : 4 * old + 4], 0) for old in order)
    sectors[last], sectors[directory] = table.ljust(512, b"\xff"), moved(sectors[directory], 116)
    return moved(header, 48, 60, 76) + b"".join(sectors[old] for old in order)


def winmail(*records):
    each = (struct.pack("<BHHI", 2, key, 6, len(data)) + data + bytes(2) for key, data in records)
    return b"\x78\x9f\x3e\x22\0\0" + b"".join(each)


def updated(data):
    """Return the PDF with a further saved state, which changes its first page."""
    content = lines("Dritte Mahnung")
    addition = f"5 0 obj\n<< /Length {len(content)} >>\nstream\n{content}\nendstream\nendobj\n"
    previous = int(data.split()[-2])
    table = f"xref\n5 1\n{len(data):010} 00000 n \ntrailer\n<< /Size 8 /Root 1 0 R /Prev {previous} >>\n"
    return data + f"{addition}{table}startxref\n{len(data) + len(addition)}\n%%EOF\n".encode()


SAMPLES = {
    "a.msg": tables_first(NOTE),
    "a.rtf": saved("lease.rtf"),
    "a.doc": saved("lease.doc"),
    "a.xls": saved("costs.xls"),
    "a.pdf": PAGES,
    "a.eml": MAIL,
    "a.emlx": b"%d\n%b<plist/>" % (len(plain := bytes(message(body=BODY))), plain),
    "a.mbox": SEPARATOR + MAIL,
}


def outcome(name, data):
    """Return the text that a file gives, and the reasons of its gaps."""
    try:
        found = documents(name, data)
    except Unreadable as error:
        return "", {error.gap.reason}
    return "".join(map(text, found)), {gap.reason for each in found for gap in each.gaps}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_cut_gives_all_the_text_or_is_listed(name):
    data = SAMPLES[name]
    whole, reasons = outcome(name, data)
    assert whole
    assert not reasons
    for cut in range(70, len(data), len(data) // 41):
        found, reasons = outcome(name, data[:cut])
        assert found == whole or Reason.DAMAGED in reasons, cut


@pytest.mark.parametrize(
    ("name", "data", "end", "kept"),
    [
        ("a.msg", SAMPLES["a.msg"], "Wasserschaden".encode("utf-16-le"), "Anbei die Unterlagen"),
        ("a.rtf", rb"{\rtf1 {Erste Mahnung\par}{Letzte Frist}}", b"{Letzte", "Erste Mahnung"),
        ("a.pdf", PAGES, b"Letzte", "Erste Mahnung"),
        ("a.pdf", updated(PAGES), b"Dritte", "Letzte Frist"),
        ("a.eml", MAIL, b"--boundary--", "Wasseruhr"),
        ("a.eml", MAIL, b"--boundary\n", "Police"),
        ("a.eml", MAIL, b"MIME-Version", "Police"),
        ("a.mbox", SEPARATOR + MAIL, b"Version", "Police"),
        ("winmail.dat", winmail((0x9002, b""), (0x800F, b"Wasseruhr im Keller")), b"Keller", "Wasseruhr"),
        ("winmail.dat", winmail((0x9002, b""), (0x800F, b"Uhr"), (0x9005, b"Name")), b"me", "Uhr"),
        ("winmail.dat", winmail((0x9002, b""), (0x800F, b"Uhr"), (0x9005, b"Name")), b"\5\x90", "Uhr"),
        ("a.xml", INVOICE, b"<Note>", "4711"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_stands_before_the_break_is_kept(name, data, end, kept):
    read = document(name, data[: data.index(end)])
    assert kept in text(read)
    assert read.gaps.count(BREAKS_OFF) == 1


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf", updated(PAGES)),
        ("a.pdf", PAGES.removesuffix(b"%%EOF\n")),
        ("a.pdf", PAGES + bytes(5000)),
        ("a.pdf", PAGES + b"<html><object>Download</object></html>" * 100),
        ("a.rtf", rb"{\rtf1 Mahnung}" + b"}\0\r\n"),
        ("a.eml", bytes(message(attachments={"returned.eml": MAIL[: MAIL.index(b"\n\n") + 1]}))),
        ("winmail.dat", winmail((0x9002, b""), (0x800F, b"Uhr")) + b"\r\n"),
        ("a.xml", INVOICE.replace(b"Wartung", b"Rat & Tat")),
        ("a.zip", zipped({"a.txt": "Uhr"}) + b"\r\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_whole_file_with_an_odd_end_is_not_listed(name, data):
    found, reasons = outcome(name, data)
    assert found
    assert not reasons


def test_a_message_is_read_without_the_end_of_its_allocation_table():
    data = bytearray(SAMPLES["a.msg"])
    struct.pack_into("<I", data, 80, 128)  # a second sector of the table, past the end
    assert "Wasserschaden" in text(document("a.msg", bytes(data)))


def test_a_message_that_lacks_entries_of_its_directory_is_listed():
    data = bytearray(compound(NOTE))
    entry = data.index("__substg1.0_37010102".encode("utf-16-le"))
    data[entry : entry + 128] = bytes(68) + b"\xff" * 12 + bytes(48)
    assert BREAKS_OFF in document("a.msg", bytes(data)).gaps


def test_a_damaged_body_costs_no_attachment():
    body = compressed_rtf.compress(rb"{\rtf1 Anbei die Unterlagen}")[:-4]
    read = document("a.msg", compound(outlook({0x1009: body}, __attach_0=NOTE["__attach_0"])))
    assert ("Uhr" in text(read), [gap.part for gap in read.gaps]) == (True, ["its text"])


def test_a_workbook_that_breaks_off_behind_its_cells_is_listed():
    cells = olefile.OleFileIO(saved("costs.xls")).openstream("Workbook").read()
    data = tables_first({"Workbook": cells[:4095], "MBD00000001": {"\1Ole": b"link" * 300}})
    assert document("a.xls", data).gaps == []
    assert document("a.xls", data[:-600]).gaps == [BREAKS_OFF]


def test_an_embedded_workbook_is_not_taken_for_the_document_around_it():
    whole, inner = io.BytesIO(), saved("costs.xlsx")
    with zipfile.ZipFile(whole, "w") as archive:
        for name, data in ({"word/embeddings/a.xlsx": inner} | unzipped(saved("lease.docx"))).items():
            archive.writestr(name, data)
    cut = whole.getvalue()[: len(inner) + 500]
    assert refusal("a.docx", cut).reason is refusal("a.zip", cut).reason is Reason.DAMAGED
