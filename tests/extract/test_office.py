from datetime import date

import pytest

from mcp_fts.model.documents import Reason
from tests.extract.containers import (
    RELATION,
    compound,
    document,
    documents,
    holding,
    refusal,
    saved,
    text,
    unzipped,
    zipped,
)

TEXTS = ["lease.doc", "lease.docx", "lease.odt", "lease.rtf"]
SHEETS = ["costs.xls", "costs.xlsx", "costs.ods"]
SLIDES = ["talk.ppt", "talk.pptx", "talk.odp"]


@pytest.mark.parametrize("name", TEXTS + SHEETS + SLIDES)
def test_properties_come_from_the_file(name):
    read = document(name, saved(name))
    assert (read.title, read.author) == ("Wohnung am Park", "Example Estates")
    assert (read.subject, read.keywords, read.created.date()) == ("Miete", "Altbau", date(2021, 6, 15))
    assert read.gaps == []


def titled_docx(paragraphs, style_id="Titel", style_name="Title"):
    parts = unzipped(saved("lease.docx"))
    style = f'<w:style w:type="paragraph" w:styleId="{style_id}"><w:name w:val="{style_name}"/></w:style>'
    parts["word/styles.xml"] = parts["word/styles.xml"].replace(
        b"</w:styles>", f"{style}</w:styles>".encode()
    )
    start = f'<w:p><w:pPr><w:pStyle w:val="{style_id}"/></w:pPr>'
    body = "".join(f"{start}<w:r><w:t>{words}</w:t></w:r></w:p>" for words in paragraphs)
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", f"<w:body>{body}".encode())
    return document("a.docx", zipped(parts))


@pytest.mark.parametrize(
    ("style_id", "style_name", "title"),
    [
        ("Title", "Title", "Mietvertrag"),
        ("Titel", "Titel", "Mietvertrag"),
        ("a3", "Title", "Mietvertrag"),
        ("Untertitel", "Subtitle", "Wohnung am Park"),
    ],
)
def test_the_title_style_beats_the_stated_title(style_id, style_name, title):
    assert titled_docx(["Mietvertrag"], style_id, style_name).title == title


@pytest.mark.parametrize(
    ("paragraphs", "title"),
    [
        (["", "Mietvertrag", "für Gewerbe"], "Mietvertrag für Gewerbe"),
        (["Miet</w:t><w:t>vertrag</w:t><w:br/><w:t>2024"], "Mietvertrag 2024"),
        ([""], "Wohnung am Park"),
        (["[Titel des Dokuments]"], "Wohnung am Park"),
        (["Fließtext " * 40], "Wohnung am Park"),
    ],
)
def test_a_title_may_take_several_lines_but_is_no_prompt_or_running_text(paragraphs, title):
    assert titled_docx(paragraphs).title == title


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_gives_all_that_is_seen_once(name):
    found = text(document(name, saved(name)))
    for word in ("Kopfzeilen", "Fußzeilen", "Fußnoten", "Kommentar", "Textfeld", "Listen", "Unterpunkt"):
        assert found.count(word + "wort") == 1
    assert "Garage | achtzig Euro\nKeller | zehn Euro" in found
    assert "Die Kaution liegt auf dem Konto." in found  # a footnote does not split it
    assert "Der Schlüssel steckt." in found


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_is_cited_by_heading(name):
    read = document(name, saved(name))
    assert holding(read, "Garage").heading == ("Mietsache", "Nebenräume")
    assert holding(read, "Drei Monate").heading == ("Kündigung",)
    assert holding(read, "Fußzeilenwort").heading == ()


@pytest.mark.parametrize("name", TEXTS)
def test_notes_are_cited_where_they_are_referred_to(name):
    read = document(name, saved(name))
    assert holding(read, "Fußnotenwort").heading == ("Mietsache",)
    assert holding(read, "Kommentarwort").heading == ("Mietsache", "Nebenräume")


@pytest.mark.parametrize("name", SHEETS)
def test_a_workbook_is_cited_by_sheet_and_shows_cells_as_displayed(name):
    read = document(name, saved(name))
    for words in ("Schornsteinfeger | 01.03.2024 |  | 01067", "Kommentarwort", "Textfeldwort"):
        assert (holding(read, words).page, holding(read, words).heading) == (2, ("Kosten",))
    assert holding(read, "Anfang\n\nEndsumme").page == 3  # in row 12,002
    assert "Kopfzeilenwort" in text(read)
    assert "Fußzeilenwort" in text(read)


@pytest.mark.parametrize("name", SLIDES)
def test_a_presentation_is_cited_by_slide(name):
    read = document(name, saved(name))
    assert holding(read, "Überblick").heading == ("Überblick",)
    for words in ("Sprechernotizwort", "Textfeldwort", "Gruppenwort", "Garage | achtzig Euro"):
        assert holding(read, words).page == 3
    assert holding(read, "Vorlagenwort").page is None


@pytest.mark.parametrize(
    ("name", "file_type"),
    [
        ("lease.docx", "document"),
        ("lease.rtf", "document"),
        ("costs.xls", "spreadsheet"),
        ("costs.ods", "spreadsheet"),
        ("talk.ppt", "presentation"),
        ("talk.pptx", "presentation"),
    ],
)
def test_content_decides_where_the_extension_lies(name, file_type):
    read = document("renamed.doc", saved(name))
    assert (read.file_type, read.sections) == (file_type, document(name, saved(name)).sections)


def test_a_workbook_placed_in_a_letter_is_read_with_it():
    parts = unzipped(saved("lease.docx"))
    link = (
        f'<Relationship Id="x" Type="{RELATION}/package" Target="embeddings/Tabelle.xlsx"/></Relationships>'
    )
    links = "word/_rels/document.xml.rels"
    parts[links] = parts[links].replace(b"</Relationships>", link.encode())
    parts["word/embeddings/Tabelle.xlsx"] = saved("costs.xlsx")
    found = holding(document("a.docx", zipped(parts)), "Schornsteinfeger")
    assert (found.attachment, found.page) == ("Tabelle.xlsx", 2)


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pptx"])
def test_an_encrypted_package_asks_for_its_password(name):
    gap = refusal(name, compound({"EncryptionInfo": b"\4\0\4\0", "EncryptedPackage": bytes(100)}))
    assert gap.reason is Reason.PASSWORD
    assert "password" in gap.detail


def test_an_encrypted_old_workbook_asks_for_its_password():
    begin = bytes.fromhex("0908100000060500") + bytes(12)
    file_pass = bytes.fromhex("2f000600") + bytes(6)
    assert refusal("a.xls", compound({"Workbook": begin + file_pass + bytes(40)})).reason is Reason.PASSWORD


@pytest.mark.parametrize("name", [name for name in TEXTS + SHEETS + SLIDES if name != "lease.rtf"])
def test_a_file_that_breaks_off_is_damaged(name):
    assert refusal(name, saved(name)[:1500]).reason is Reason.DAMAGED


@pytest.mark.parametrize("name", ["lease.docx", "costs.xlsx", "talk.odp"])
def test_a_package_that_unpacks_too_large_is_refused(name):
    gap = refusal(name, zipped(unzipped(saved(name)) | {"padding": bytes(2_000_000)}), max_unpacked_mb=1)
    assert gap.reason is Reason.TOO_LARGE
    assert "max_unpacked_mb" in gap.detail


@pytest.mark.parametrize(
    ("name", "part"), [("lease.docx", "word/document.xml"), ("lease.odt", "content.xml")]
)
def test_no_external_entity_is_resolved(name, part, tmp_path):
    (tmp_path / "outside.txt").write_text("Lindwurm")
    parts = unzipped(saved(name))
    declaration = f'?><!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "outside.txt").as_uri()}">]>'
    parts[part] = parts[part].replace(b"?>", declaration.encode(), 1).replace(b"Drei Monate", b"&e;")
    (read,) = documents("a.zip", zipped({name: zipped(parts)}))
    assert "Lindwurm" not in repr(read)


def test_an_old_workbook_with_an_odd_record_is_still_read():
    odd = saved("costs.xls").replace(b"\x42\0\2\0\xb0\4", b"\x42\0\2\0\x39\x30")  # an unknown code page
    assert odd != saved("costs.xls")
    read = document("a.xls", odd)
    assert (read.author, holding(read, "Schornsteinfeger | ").page) == ("Example Estates", 2)
    assert holding(read, "Anfang\n\nEndsumme").heading == ("Lang",)


@pytest.mark.parametrize(
    ("cell", "shown"), [(b"a | b\nc\\", "a ¦ b c\\"), (b"<br>", "<br>"), (b"---", "---")]
)
def test_a_cell_of_a_workbook_that_xlrd_refuses_may_hold_signs_of_markdown(monkeypatch, cell, shown):
    monkeypatch.delattr("xlrd.open_workbook")
    read = document("a.xls", saved("costs.xls").replace(b"Schornsteinfeger", cell.ljust(16)))
    assert any(it.text.startswith(f"{shown} | ") for it in read.sections)


@pytest.mark.parametrize(("chapters", "title"), [(["Gegenstand", "Laufzeit"], ""), (["Pacht"], "Pacht")])
def test_the_first_of_several_chapters_is_no_title(chapters, title):
    start = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'
    body = "".join(f"{start}<w:r><w:t>{name}</w:t></w:r></w:p>" for name in chapters)
    main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    parts = unzipped(saved("lease.docx"))
    parts["docProps/core.xml"] = parts["docProps/core.xml"].replace(b"Wohnung am Park", b"")
    parts["word/document.xml"] = f'<w:document xmlns:w="{main}"><w:body>{body}</w:body></w:document>'.encode()
    assert document("a.docx", zipped(parts)).title == title
