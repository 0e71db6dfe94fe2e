"""Which files may be opened. The active ones are stand-ins that name nothing real, and none is run."""

import struct
import zlib

import olefile
import pytest

from mcp_fts.config import load_settings
from mcp_fts.extract.readers.office.ole.compound import packed
from mcp_fts.research import inert
from mcp_fts.research.inert.checks import passes
from tests.extract import samples
from tests.extract.containers import RELATION, message, outlook, saved, unzipped, workbook, zipped
from tests.extract.office.build import docx, rtf_object, streams
from tests.support import write

SERVER = "http://example.invalid/a"
SAVED = "lease.doc lease.docx lease.odt lease.rtf costs.xls costs.xlsx costs.ods talk.ppt talk.pptx talk.odp"
PICTURE = samples.saved(samples.printed("Miete"), "PNG")


@pytest.fixture
def opens(tmp_path):
    """Errors are not caught here, so a stand-in that is merely broken fails its test."""
    return lambda name, content: passes(str(write(tmp_path, {name: content}) / name), load_settings())


@pytest.mark.parametrize("name", SAVED.split())
def test_what_an_office_program_saved_opens(opens, name):
    assert opens(name, saved(name))


@pytest.mark.parametrize(
    "name", "a.rtf a.csv a.txt a.md a.pdf a.png a.eml a.ics a.msg a.epub a.pages a.odt".split()
)
@pytest.mark.parametrize("real", ["lease.doc", "lease.docx", "costs.xls"])
def test_an_office_file_under_another_name_does_not(opens, name, real):
    assert not opens(name, saved(real))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.TXT", "Miete".encode("utf-16"), True),
        ("a.txt", "", True),
        ("a.md", "<!-- toc -->\n<p>Miete</p>", True),
        ("a.jpg", PICTURE, True),
        ("a.eml", message(attachments={"a.exe": b"MZ"}).as_bytes(), True),
        ("a.pages", zipped({"Index/Document.iwa": b""}), True),
        ("a.ics", "BEGIN:VCALENDAR\nACTION:DISPLAY", True),
        ("a.epub", zipped({"mimetype": "application/epub+zip", "a.html": "<p>one = 1</p>"}), True),
        ("a.epub", zipped({"mimetype": "application/epub+zip", "a": "<p><script/></p>"}), False),
        ("a.epub", zipped({"mimetype": "application/epub+zip", "a": '<p onload="a"/>'}), False),
        ("a.ics", "BEGIN:VCALENDAR\nACTION:PROC\n EDURE", False),
        ("a.vcf", "Miete", False),
        ("a.eml", "<html>", False),
        ("a.docm", saved("lease.docx"), False),
        ("a.doc", saved("lease.rtf"), False),
        ("a.png", "Miete", False),
        ("a.txt", "<!-- a --><script>".encode("utf-16"), False),
        ("a.txt", "# a\n[Desktop Entry]", False),
        ("a.txt", b"\x7fELF\2\1\1" + bytes(200), False),
        ("a.md", "#!/bin/sh", False),
    ],
    ids=lambda value: value if isinstance(value, bool) or value[:2] == "a." else "",
)
def test_simple_formats_must_be_what_they_are_named(opens, name, content, expected):
    assert opens(name, content) == expected


def test_a_package_that_is_a_folder_opens(tmp_path):
    assert inert.is_inert(str(write(tmp_path / "Büro.pages", {"Index/Document.iwa": b""})))


@pytest.mark.parametrize(("name", "value"), [("_START", "raise SystemExit"), ("_SECONDS", 0.001)])
def test_a_check_that_dies_or_hangs_shows_nothing_to_be_inert(tmp_path, monkeypatch, name, value):
    path = str(write(tmp_path, {"a.txt": "Miete"}) / "a.txt")
    assert inert.is_inert(path)
    monkeypatch.setattr(inert, name, value)
    assert not inert.is_inert(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        "=program|topic!A0",
        "Miete\r+program|topic!A0",
        'a;"\n-2+3+program|topic!A0"',
        'a,"=""a,;""&program|topic!A0"',
        'a" b\n @SUM(1)',
        "sep=^\na^=program|topic!A0",
        "a\t=WEBDIENST (A1)",
        "a;=pro\0gram|topic!A0",
        f"a;='{SERVER}'#$A.A1",
        "ID;P\nO;E\nC;X1;Y1;K1\nE",
        'TABLE\n0,1\n""',
        "<table><tr><td>a",
    ],
)
def test_a_table_with_a_command_does_not_open(opens, table, encoding):
    assert not opens("a.csv", table.encode(encoding))


@pytest.mark.parametrize(
    "table",
    [
        "ID;Preis;Text\n1;-5,00;Miete(Mai) | danke!",
        "-12,50;VISA(1234);a/b!",
        "-12.50,VISA(1234)",
        '="00123"\n+49 (30) 1234;- Rabatt (10%);@home',
    ],
)
def test_an_ordinary_table_opens(opens, table):
    assert opens("a.csv", table)


FIELDS = {
    "PAGE": True,
    " = 1 + 2": True,
    f'HYPERLINK "{SERVER}"': True,
    'HYPERLINK \\l "top"': True,
    'HYPERLINK "Anlage.pdf"': True,
    "MACROBUTTON NoMacro Name": True,
    "MACROBUTTON Start Name": False,
    'HYPERLINK "a.exe"': False,
    'HYPERLINK \\o "tip" "other-app:a.pdf"': False,
    "DDEAUTO program topic": False,
    "dde program topic": False,
    'INCLUDETEXT "a"': False,
    'INCLUDEPICTURE "a"': False,
    'LINK Word.Document "a"': False,
}


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def field(*runs):
    return mark("begin") + "".join(runs) + mark("separate") + mark("end")


def doc(text, blocks=None, flags=0, **further):
    """A DOC file with this text in two pieces, stored in reverse, and with these blocks of the FIB."""
    first, second = text[:3].encode("utf-16-le"), text[3:].encode("cp1252")
    places = struct.pack("<3I", 0, 3, len(text))
    pieces = places + struct.pack("<2xI2x2xI2x", 1024 + len(second), 1 << 30 | 2048)
    main, table = bytearray(struct.pack("<2xH6xH", 0xC1, flags).ljust(1024, b"\0")), b""
    for index, block in ({33: b"\2" + struct.pack("<I", len(pieces)) + pieces} | (blocks or {})).items():
        struct.pack_into("<II", main, 154 + 8 * index, len(table), len(block))
        table += block
    return packed({"WordDocument": bytes(main) + second + first, "0Table": table} | further)


def associated(number, name):
    return {32: bytes(6 + 2 * number) + struct.pack("<H", len(name)) + name.encode("utf-16-le")}


@pytest.mark.parametrize(("instruction", "expected"), FIELDS.items())
def test_a_field_is_judged_alike_in_each_of_word_s_formats(opens, instruction, expected):
    start, rest = instruction[:2], instruction[2:]
    assert opens("a.docx", docx(field(code(start), code(rest)))) == expected
    assert opens("a.docx", docx(f"<w:fldSimple w:instr='{instruction}'/>")) == expected
    assert opens("a.doc", doc(f"\x13{instruction}\x14\x15")) == expected
    spelt = rf"\'{ord(start[0]):02x}{start[1]}}}{{\b\f1 " + rest.replace("\\", "\\\\")
    assert opens("a.rtf", r"{\rtf1{\field{\*\fldinst{" + spelt + r"}}{\fldrslt a}}}") == expected


@pytest.mark.parametrize(
    "runs",
    [
        field(code("QUOTE 68 68 69")) + code(" program topic"),
        "<w:del><w:r><w:delInstrText>PAGE </w:delInstrText></w:r></w:del>" + code("DDE program topic"),
        f'<x:a xmlns:x="x">{code("PAGE ")}</x:a>' + code("DDE program topic"),
        "<w:r><w:t>DDE program topic</w:t></w:r>",
    ],
    ids=["inner field", "deleted", "ignored", "as text"],
)
def test_a_field_s_name_cannot_be_disguised(opens, runs):
    assert not opens("a.docx", docx(field(runs)))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Normal.dotm", True),
        (r"C:\Vorlagen\Brief.dotx", True),
        (r"file:///C:\Vorlagen\Brief.dotx", True),
        (SERVER, False),
        (r"\\server.invalid\a", False),
        (r"file:///\\server.invalid\a", False),
        ("file://server.invalid/a", False),
        ("%5C%5Cserver.invalid/a", False),
    ],
)
def test_a_template_must_be_on_this_machine(opens, template, expected):
    assert opens("a.docx", related("attachedTemplate", template)) == expected
    assert opens("a.doc", doc("Miete", associated(1, template))) == expected
    assert opens("a.rtf", r"{\rtf1{\*\template " + template.replace("\\", "\\\\") + "}}") == expected
    assert opens("a.odt", opendocument(f'<template href="{template}"/>')) == expected


@pytest.mark.parametrize(
    "body",
    [
        r"{\*\template \u104?ttp}",
        r"{\field{\*\fldinst{\info PAGE }DDE program topic}}",
        r"{\field{\*\fldinst}DDE program topic}",
        r"{\object\objautlink}",
        r"{\*\mmdatasource a}",
        r"{\shp{\sp{\sn pibFlags}{\sv 14}}}",
        rtf_object(b"Package", b"a").decode(),
    ],
)
def test_rtf_with_an_object_or_a_disguise_does_not_open(opens, body):
    assert not opens("a.rtf", r"{\rtf1" + body + "}")


def related(kind, target, mode="External"):
    link = f'<Relationship Type="{RELATION}/{kind}" Target="{target}" TargetMode="{mode}"/>'
    return docx("", parts={"word/_rels/settings.xml.rels": f"<Relationships>{link}</Relationships>"})


@pytest.mark.parametrize(
    ("kind", "target", "mode", "expected"),
    [
        ("image", "media/a.png", "Internal", True),
        ("oleObject", r"file:///C:\Zahlen.xlsx", "External", True),
        ("oleObject", f"{SERVER}.xlsx", "External", False),
        ("oleObject", "a.hta", "External", False),
        ("hyperlink", "other-app:a", "External", False),
        ("image", SERVER, "Internal", False),
        *((kind, SERVER, "External", False) for kind in ("image", "frame", "subDocument")),
        *(
            (kind, "a.bin", "Internal", False)
            for kind in "vbaProject xlMacrosheet oleObject control externalLink connections aFChunk".split()
        ),
    ],
)
def test_an_office_file_loads_only_inert_parts_of_its_own(opens, kind, target, mode, expected):
    assert opens("a.docx", related(kind, target, mode)) == expected


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (workbook(""), True),
        ('<hlinkClick action="ppaction://hlinksldjump"/>', True),
        ('<autoUpdate val="0"/>', True),
        (workbook("<f>program|topic!A0</f>"), False),
        (olefile.MAGIC, False),
        ('<Override ContentType="application/vnd.ms-word.document.macroEnabled.main+xml"/>', False),
        ("<OLEObject/>".encode("utf-16"), False),
        ("<?xml version='1.0'?><a/>".encode("cp037"), False),
        ("<mailMerge/>", False),
        ('<hlinkHover action="ppaction://program"/>', False),
        (f'<imagedata src="{SERVER}"/>', False),
        ('<autoUpdate val="1"/>', False),
        ('<property name="_AssemblyLocation"/>', False),
    ],
    ids=lambda value: value if isinstance(value, str | bool) else "",
)
def test_every_part_of_an_office_file_is_looked_into(opens, part, expected):
    assert opens("a.docx", docx("", parts={"any.xml": part})) == expected


def opendocument(markup="", parts=None):
    """Its attributes get a namespace, as all of the format's have."""
    for name in "href", "formula":
        markup = markup.replace(f" {name}=", f" x:{name}=")
    return zipped(unzipped(saved("lease.odt")) | {"more.xml": f'<a xmlns:x="x">{markup}</a>'} | (parts or {}))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("SUM('Jahr 2024'!A1:A2)", True),
        ('A1&amp;" | "&amp;A2', True),
        (f'HYPERLINK("{SERVER}")', True),
        ("HYPERLINK(A1)", False),
        ("program|'topic'!A0", False),
        ('DDE("program";"topic";"item")', False),
        ("_xlfn.WEBSERVICE(A1)", False),
        (f"'{SERVER}'#$A.A1", False),
        ("[a.xlsx]Daten!A1", False),
    ],
)
def test_a_formula_must_keep_to_its_workbook(opens, formula, expected):
    assert opens("a.xlsx", workbook(f"<row><c><f>{formula}</f></c></row>")) == expected
    assert opens("a.odt", opendocument(f'<c formula="{formula.replace(chr(34), "&quot;")}"/>')) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f'<a href="{SERVER}"/><image href="Pictures/a.png"/><object href="./Object 1"/>', True),
        ('<event-listener action="next-page"/>', True),
        ('<event-listener action="execute"/>', False),
        ('<event-listener language="ooo:script"/>', False),
        ('<a href="vnd.sun.star.script:a"/>', False),
        (f'<image href="{SERVER}"/>', False),
        ('<object href="../other.ods"/>', False),
        *(
            (f"<{name}/>", False)
            for name in "dde-source section-source object-ole floating-frame script".split()
        ),
    ],
)
def test_an_opendocument_file_runs_and_loads_nothing(opens, markup, expected):
    assert opens("a.odt", opendocument(markup)) == expected


@pytest.mark.parametrize(
    "parts", [{"Object 1/Basic/a.xml": "<a/>"}, {"Object 1": olefile.MAGIC}], ids=["macro", "object"]
)
def test_nor_does_it_hold_macros_or_objects(opens, parts):
    assert not opens("a.odt", opendocument(parts=parts))


LINKED_PICTURE = struct.pack("<HHIHI", 0x13, 0xF00B, 6, 0x106, 14)


@pytest.mark.parametrize(
    "options",
    [
        {"Macros": {"VBA": {"dir": b"a"}}},
        {"ObjectPool": {"_1": {"\1Ole": b"a"}}},
        {"Data": LINKED_PICTURE},
        {"flags": 0x100},
        {"blocks": associated(8, "Adressen.mdb")},
        {"blocks": {54: b"a"}},
        {"blocks": {16: bytes(8) + b"\x13\x2e"}},
    ],
    ids=["macros", "object", "picture", "encrypted", "mail merge", "subdocument", "noted as DDE"],
)
def test_a_doc_file_with_anything_active_does_not_open(opens, options):
    assert opens("a.doc", doc("Miete"))
    assert not opens("a.doc", doc("Miete", **options))


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [(b"\x13PAGE\x15", 0, True), (b"\x13DDE a\x15", 0, False), (b"a", 1, False)],
)
def test_word_6_opens_unless_it_is_a_template_or_has_an_active_field(opens, text, flags, expected):
    head = struct.pack("<2xH6xH12xII", 101, flags, 32, 32 + len(text))
    assert opens("a.doc", packed({"WordDocument": head + text})) == expected


def cell_link(address):
    return bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b00000000") + address.encode("utf-16-le")


def function_name(name):
    return bytes([0, 0, 0, len(name)]) + bytes(11) + name


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        (0x1AE, b"\1\0\1\4", True),
        (0x1AE, b"\0\0\3\0\0a\3b", False),  # DDE, or another workbook
        (0x809, b"\0\6\x40\0", False),  # a sheet of macros
        (0x85, bytes(4) + b"\0\1", False),  # its entry in the list of sheets
        (0x85, b"\1\0\0\0\0\0", False),  # a sheet that begins inside a record
        (0x1AD, b"", False),  # a query
        (0x18, function_name(b"_xlfn.IFERROR"), True),
        (0x18, function_name(b"_xlfn.WEBSERVICE"), False),
        (0x1B8, cell_link(SERVER), True),
        (0x1B8, cell_link("other-app:a"), False),
    ],
)
def test_the_records_of_an_xls_file(opens, kind, body, expected):
    found = streams("costs.xls")
    found["Workbook"] += struct.pack("<HH", kind, len(body)) + body
    assert opens("a.xls", packed(found)) == expected


def record(kind, body, flags=0):
    return struct.pack("<HHI", flags, kind, len(body)) + body


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (record(4083, bytes(8) + b"\3"), True),
        (record(4083, bytes(8) + b"\2"), False),
        (record(1024, b"\0\0\0\0\1\0\0\0"), False),
        (record(1033, record(4035, b""), 15), False),
        (record(4055, record(4026, "a.exe".encode("utf-16-le"), 16), 15), False),
        (record(6002, struct.pack("<II", 1 << 20 | 99, 3)), False),
    ],
    ids=["jump", "program", "macros", "object", "link", "hidden record"],
)
def test_the_records_of_a_ppt_file(opens, added, expected):
    found = streams("talk.ppt")
    found["PowerPoint Document"] += added
    assert opens("a.ppt", packed(found)) == expected


@pytest.mark.parametrize(
    ("storage", "expected"),
    [
        (outlook({0x1A: "IPM.Note", 0x1000: r"\\nas\Akten"}), True),
        (outlook({0x1A: "IPM.Note.Own"}), False),
        (outlook({0x1A: "IPM.Appointment", 0x8001: r"\\server.invalid\a.wav"}), False),
        (outlook({0x1A: "IPM.Note"}) | {"__attach": {"__substg1.0_3701000D": {"\1Ole": b"a"}}}, False),
    ],
    ids=["mail", "form", "sound", "object"],
)
def test_an_outlook_message(opens, storage, expected):
    assert opens("a.msg", packed(storage)) == expected


def pdf(catalog="", annotation="", *further):
    """A PDF whose objects, from 1, all lie in one compressed stream."""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Annots[<</Subtype/Link/Rect[0 0 9 9]{annotation}>>]>>",
        *further,
    ]
    count, offsets, body = len(objects), "", ""
    for number, each in enumerate(objects, 1):
        offsets, body = f"{offsets}{number} {len(body)} ", f"{body}{each}\n"

    def stream(number, entries, data):
        data = zlib.compress(data)
        head = f"{number} 0 obj<<{entries}/Filter/FlateDecode/Length {len(data)}>>stream\n"
        return head.encode() + data + b"\nendstream endobj\n"

    start = b"%PDF-1.5\n"
    file = start + stream(
        count + 1, f"/Type/ObjStm/N {count}/First {len(offsets)}", (offsets + body).encode()
    )
    rows = [(0, 0, 0), *((2, count + 1, n) for n in range(count)), (1, len(start), 0), (1, len(file), 0)]
    table = b"".join(struct.pack(">BHB", *row) for row in rows)
    listing = stream(count + 2, f"/Type/XRef/Size {count + 3}/W[1 2 1]/Root 1 0 R", table)
    return file + listing + f"startxref\n{len(file)}\n%%EOF".encode()


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["/OpenAction[3 0 R/Fit]", f"/A<</S/URI/URI({SERVER}/JavaScript\\(1\\))>>"], True),
        (["/OpenAction<</S/GoTo/D[3 0 R/Fit]>>", "/A<</S/GoToR/F<</F(Anlage.pdf)>>>>"], True),
        (["/OpenAction<</S/Launch/F(a)>>"], False),
        ([f"/OpenAction<</S/URI/URI({SERVER})>>"], False),
        (["/OpenAction<</S/GoTo/Next[<</S/GoToR/F(a.pdf)>>]>>"], False),
        (["/AA<</WC<</S/SubmitForm>>>>"], False),
        (["/Names<</JavaScript<</Names[(a)<</JS(1)>>]>>>>"], False),
        (["/AcroForm<</XFA[]>>"], False),
        (["", "/A 4 0 R", "<</S 5 0 R>>", "/L#61unch"], False),
        (["", "/A<</S/URI/URI(other-app:a)>>"], False),
        (["", "/A<</S/GoToR/F<612E657865>>>"], False),
    ],
    ids=str,
)
def test_a_pdf_s_actions_stay_in_it_or_wait_for_a_click(opens, parts, expected):
    assert opens("a.pdf", pdf(*parts)) == expected


def test_an_action_that_only_another_viewer_might_find_counts(opens):
    assert not opens("a.pdf", pdf() + b"\n1 0 obj<</OpenAction<</S/L#61unch>>>>endobj")


def test_a_pdf_takes_no_stream_from_another_file(opens):
    content = samples.pdf("Miete")
    assert opens("a.pdf", content)
    assert not opens("a.pdf", content.replace(b"/Length", b"/F(a)/Length"))
