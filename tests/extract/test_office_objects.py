"""Files inside office documents, and office documents that are old or damaged."""

import random
import struct
import zlib
from contextlib import suppress

import pytest

from mcp_fts.errors import Unreadable
from mcp_fts.extract.readers.office.ole.compound import packed
from mcp_fts.extract.readers.office.slides.presentation import Presentation
from mcp_fts.model.documents import Reason
from tests.extract.containers import compound, document, holding, refusal, saved, text, unzipped, zipped
from tests.extract.office.build import counted, docx, edited, packaged, record, rtf_object, run, streams, xlsb
from tests.extract.samples import lines, pdf

NOTE = {"\1Ole10Native": counted(packaged("Größe.txt", b"Zisterne"))}


def in_docx(storage):
    return docx(
        f"<w:p>{run('Anbei')}</w:p>", links=[("oleObject", "a.bin")], parts={"word/a.bin": packed(storage)}
    )


def in_odt(storage):
    parts = unzipped(saved("lease.odt"))
    frame = b'<draw:frame><draw:object-ole xlink:href="./Object 1"/></draw:frame></office:text>'
    content = parts["content.xml"].replace(b"</office:text>", frame)
    return zipped(parts | {"content.xml": content, "Object 1": packed(storage)})


HOLDERS = {
    "a.docx": in_docx,
    "a.odt": in_odt,
    "a.doc": lambda storage: packed(streams("lease.doc") | {"ObjectPool": {"_1": storage}}),
    "a.xls": lambda storage: packed(streams("costs.xls") | {"MBD0001A2B3": storage}),
    "a.rtf": lambda storage: rtf_object(b"Any", packed(storage)),
}


@pytest.mark.parametrize("name", HOLDERS)
def test_an_object_is_read_as_an_attachment(name):
    for storage, words, attachment in [
        (NOTE, "Zisterne", "Größe.txt"),
        ({"CONTENTS": pdf(lines("Die Zisterne ist dicht."))}, "Zisterne", "object 1.pdf"),
        ({"Package": docx(f"<w:p>{run('Zisterne')}</w:p>")}, "Zisterne", "object 1.docx"),
        (streams("lease.doc"), "Drei Monate", "object 1.doc"),
    ]:
        read = document(name, HOLDERS[name](storage))
        assert {s.attachment for s in read.sections if words in s.text} - {None} == {attachment}
        assert read.gaps == []


@pytest.mark.parametrize("name", HOLDERS)
def test_an_unknown_object_is_a_gap(name):
    storage = {"\1CompObj": bytes(28) + counted(b"Visio.Drawing.11\0"), "VisioDocument": b"?"}
    (gap,) = document(name, HOLDERS[name](storage)).gaps
    assert (gap.reason, gap.part) == (Reason.UNSUPPORTED, "embedded objects")
    assert "Visio.Drawing.11" in gap.detail


def test_a_packaged_secret_is_skipped():
    read = document("a.rtf", rtf_object(b"Package", packaged("id_rsa", b"Zisterne")))
    assert (text(read).strip(), read.skipped.total()) == ("Anbei", 1)


def test_an_alternative_chunk_is_read():
    data = docx(
        "<w:altChunk/>", links=[("aFChunk", "part.htm")], parts={"word/part.htm": "<p>Orgelbauer</p>"}
    )
    assert holding(document("a.docx", data), "Orgelbauer").attachment == "part.htm"


def test_an_old_presentation_gives_its_objects():
    stream = record(1000, record(4035, struct.pack("<16xI4x", 2)), 15)
    records = Presentation(*edited(stream, record(4113, bytes(4) + zlib.compress(b"object"), 16)))
    assert list(records.objects(100)) == [b"object"]


def test_a_worksheet_of_excel_2_is_read():
    label = b"\4\0\x0d\0" + bytes(7) + b"\5Miete"
    assert text(document("a.xls", b"\x09\0\4\0\2\0\x10\0" + label + b"\x0a\0\0\0")).strip() == "Miete"


@pytest.mark.parametrize(
    "data",
    [b"\xdb\xa5" + bytes(range(256)), b"\xffWPC" + bytes(range(256)), compound({"PP40": b"?"})],
    ids=range(3),
)
def test_an_old_or_foreign_file_is_not_called_damaged(data):
    assert refusal("a.doc", data).reason is Reason.UNSUPPORTED


@pytest.mark.parametrize("name", ["a.doc", "a.ppt", "a.xlsb", "a.rtf", "a.docx"])
def test_damaged_records_give_text_or_a_reason(name):
    chance = random.Random(name)
    parts, pack = {
        "a.doc": lambda: (streams("lease.doc"), packed),
        "a.ppt": lambda: ({k: v for k, v in streams("talk.ppt").items() if k[0] > " "}, packed),
        "a.xlsb": lambda: (unzipped(xlsb()), zipped),
        "a.rtf": lambda: ({"": packaged("a.txt", b"Zisterne")}, lambda p: rtf_object(b"Package", p[""])),
        "a.docx": lambda: (NOTE, in_docx),
    }[name]()
    read = 0
    for _ in range(40):
        part = chance.choice(sorted(name for name in parts if parts[name]))
        data = bytearray(parts[part])
        for _ in range(1 + len(data) // 400):
            data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
        with suppress(Unreadable):
            document(name, pack(parts | {part: bytes(data)}))
            read += 1
    assert read
