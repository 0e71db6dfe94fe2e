import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image

from mcp_fts.errors import InvalidRequest, Unreadable
from mcp_fts.extract import page_image
from mcp_fts.extract.readers.pdf.text import ligatures
from mcp_fts.model.documents import Reason
from tests.document.written import chunked
from tests.extract.samples import lines, pdf, printed, read, saved, scan, text


def test_pages_carry_their_printed_labels(docs):
    labels = "/PageLabels << /Nums [0 << /S /r >> 1 << /S /D /St 2 >> 2 << /S /D /St 7 >>] >>"
    document = read(docs, "a.pdf", pdf(lines("a"), lines("b"), lines("c"), catalog=labels))
    found = [(section.text, section.page, section.page_label) for section in document.sections]
    assert found == [("a", 1, "i"), ("b", 2, None), ("c", 3, "7")]


def test_bookmarks_become_headings_at_the_lines_that_print_them(docs):
    marks = [
        "<< /First 5 0 R >>",
        "<< /Title (Miete) /Dest [{0} /Fit] /First 6 0 R >>",
        "<< /Title (Garage) /A << /S /GoTo /D [{1} /Fit] >> >>",
    ]
    pages = lines("Vorwort", "1 Miete", "Text"), lines("Dazu die Garage", "1.1 Garage", "Mehr")
    document = read(docs, "a.pdf", pdf(*pages, catalog="/Outlines 4 0 R", objects=marks))
    assert [(section.text, section.heading, section.page) for section in document.sections] == [
        ("Vorwort\n", (), 1),
        ("1 Miete\nText", ("Miete",), 1),
        ("Dazu die Garage\n", ("Miete",), 2),
        ("1.1 Garage\nMehr", ("Miete", "Garage"), 2),
    ]


def test_a_bookmark_s_title_is_found_after_a_number_and_over_two_lines(docs):
    marks = ["<< /First 5 0 R >>", "<< /Title (Wie kündige ich die Garage?) /Dest [{0} /Fit] >>"]
    page = lines("Vorwort", "8.2 Wie kündige ich die", "Garage?", "Schriftlich.")
    document = read(docs, "a.pdf", pdf(page, catalog="/Outlines 4 0 R", objects=marks))
    assert document.sections[1].texts() == ["8.2 Wie kündige ich die\nGarage?", "Schriftlich."]


def test_metadata_is_read(docs):
    info = "/Title (Mietvertrag) /Author (Example Energy) /Keywords (Haus) "
    info += "/CreationDate (D:20240301101500+01'00')"
    document = read(docs, "a.pdf", pdf(lines("a"), info=info))
    assert (document.title, document.author, document.keywords) == ("Mietvertrag", "Example Energy", "Haus")
    assert document.created.isoformat() == "2024-03-01T10:15:00+01:00"


@pytest.mark.parametrize(
    "title",
    [
        "untitled",
        "Microsoft Word - Brief",
        "paper.dvi",
        "Dokument1",
        "20240301_1015",
        "file:///C:/Temp/druck7",
        "Presentation PowerPoint",
        "pacht.docx - Google Docs",
    ],
)
def test_a_title_that_a_program_made_up_is_ignored(docs, title):
    document = read(docs, "a.pdf", pdf(lines("a"), info=f"/Title ({title}) /CreationDate (D:00000000)"))
    assert (document.title, document.created) == ("", None)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("die Haftpflicht-", "versicherung", "die Haftpflichtversicherung"),
        ("DER VER-", "TRAG", "DER VERTRAG"),
        ("die PDF-", "Datei", "die PDF-Datei"),
        ("ist IT-", "gestützt", "ist IT-gestützt"),
        ("in Baden-", "Württemberg", "in Baden-Württemberg"),
        ("after COVID-", "19", "after COVID-19"),
        ("die Haupt-", "und Nebenkosten", "die Haupt- und Nebenkosten"),
        ("an err-", "or occurs", "an error occurs"),
        ("a dual-encoder, or dual-", "encoder", "a dual-encoder, or dual-encoder"),
        ("that is the tenant-", "owned part of the car", "that is the tenant-owned part of the car"),
        ("that is the car-", "pet of the house", "that is the carpet of the house"),
        ("das ist eine Hand-", "lung und nicht", "das ist eine Handlung und nicht"),
    ],
)
def test_a_line_end_hyphen_stays_only_where_it_belongs(docs, first, second, expected):
    assert text(read(docs, "a.pdf", pdf(lines(first, second)))) == expected


def test_a_sentence_runs_on_past_page_number_and_running_head(docs):
    pages = [
        lines("Mietvertrag 2024", "Jede Nebenabrede zu diesem Vertrag bedarf der", "- 1 -"),
        lines("Mietvertrag 2024", "Schriftform. Der Mieter hat eine private Haft-", "Seite 2 von 3"),
        lines("Mietvertrag 2024", "pflicht abzuschließen.", "3"),
    ]
    chunks = chunked(read(docs, "a.pdf", pdf(*pages)).sections, 2000)
    first, second, _ = (" ".join(piece.text.split()) for piece in chunks)
    assert first.startswith("Mietvertrag 2024 Jede Nebenabrede zu diesem Vertrag bedarf der Schriftform.")
    assert second.startswith("Schriftform. Der Mieter hat eine private Haftpflicht abzuschließen.")


def test_a_line_that_ends_two_pages_at_different_heights_is_no_footer(docs):
    item = "Item 3. Defaults upon senior securities"
    pages = (
        lines(item, "Not applicable."),
        lines("Item 4", "Mines", item[:-5], "Not applicable."),
        lines("End"),
    )
    assert text(read(docs, "a.pdf", pdf(*pages))).count("Not applicable.") == 2


def test_nothing_is_left_out_after_a_full_stop_or_before_an_empty_page(docs):
    ends, runs_on = "Jede Nebenabrede bedarf der Schriftform.", "Der Mieter hat stets eine private Haft-"
    pages = (
        lines(ends, "Seite 1"),
        lines(runs_on[:-6], "Seite 2"),
        "",
        lines(runs_on),
        lines("pflicht"),
        lines("Ende"),
    )
    found = [section.text for section in read(docs, "a.pdf", pdf(*pages)).sections]
    assert found == [f"{ends}\nSeite 1", f"{runs_on[:-6]}\nSeite 2", f"{runs_on[:-1]}pflicht", "Ende"]


def test_lines_that_differ_from_page_to_page_are_kept(docs):
    pages = [
        lines(f"Rechnung {n}", "Wir danken für den Auftrag und bitten um", f"{n}0") for n in (41, 42, 43)
    ]
    found = text(read(docs, "a.pdf", pdf(*pages)))
    assert all(f"Rechnung {n}" in found and f"{n}0" in found for n in (41, 42, 43))


def test_an_accent_drawn_over_a_letter_joins_it_and_one_beside_it_does_not(docs):
    content = "BT /F 12 Tf 50 700 Td [(F) -111 (¨) 444 (ur Sie geht´s)] TJ ET"
    assert text(read(docs, "a.pdf", pdf(content))) == "Für Sie geht´s"
    assert text(read(docs, "a.pdf", pdf(lines("F¨ur ¨Ol")))) == "Für Öl"


@pytest.mark.parametrize(("fi", "ff"), ["\x1c\x1b", "\x1b\x1d"])
def test_unnamed_ligatures_are_told_by_the_words_they_make(fi, ff):
    line = f"de{fi}ne the {fi}le, o{ff}er a di{ff}erent \x10quote"
    assert ligatures.mender([line])(line) == "define the file, offer a different \ufffdquote"


def test_an_embedded_file_is_cited_by_its_name(docs):
    portfolio, data = pypdfium2.PdfDocument(pdf(lines("Deckblatt"))), io.BytesIO()
    portfolio.new_attachment("police.pdf").set_data(pdf(lines("a"), lines("Selbstbeteiligung")))
    portfolio.save(data)
    last = read(docs, "a.pdf", data.getvalue()).sections[-1]
    assert (last.text, last.page, last.attachment) == ("Selbstbeteiligung", 2, "police.pdf")


def test_scanned_pages_are_named_and_blank_ones_are_not(docs):
    page = scan(printed("Scan", (70, 99)))
    content = pdf(lines("Text"), page, page + lines("Scanned by an app"), "", page)
    (gap,) = read(docs, "a.pdf", content).gaps
    assert (gap.reason, gap.part) == (Reason.NEEDS_OCR, "pages 2-3, 5")
    assert read(docs, "a.pdf", pdf(page)).gaps[0].part is None


def test_long_stamps_in_the_margin_do_not_hide_a_scan(docs):
    page, words = scan(printed("Scan", (70, 99))), ["Envelope 0000-1111, sent by fax on 1 March"] * 3
    assert [
        gap.reason for gap in read(docs, "a.pdf", pdf(page + lines(*words).replace("780", "820"))).gaps
    ] == [Reason.NEEDS_OCR]
    assert read(docs, "a.pdf", pdf(page + lines(*words).replace("780", "400"))).gaps == []


def test_a_locked_or_broken_file_says_which(docs):
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
    locked = pdf(lines("a"), objects=[lock], trailer="/Encrypt 4 0 R /ID [(a) (a)]")
    for content, reason in [
        (locked, Reason.PASSWORD),
        (b"%PDF-1.7\n1 0", Reason.DAMAGED),
        (b"", Reason.DAMAGED),
    ]:
        with pytest.raises(Unreadable) as caught:
            read(docs, "a.pdf", content)
        assert caught.value.gap.reason == reason


def test_pages_are_rendered_within_bounds_from_many_threads(docs):
    (path := docs / "a.pdf").write_bytes(pdf("", lines("Text")))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda page: page_image.render(path, page), [None, 2, 1, 2]))
    shown = [Image.open(io.BytesIO(data)) for data, _ in results]
    assert {(max(page.size), page.get_format_mimetype()) for page in shown} == {(1568, results[0][1])}
    assert [page.convert("L").getextrema()[0] < 128 for page in shown] == [False, True, False, True]
    with pytest.raises(InvalidRequest, match="from 1 to 2"):
        page_image.render(path, 3)


def test_a_busy_photograph_is_rendered_within_bounds(docs):
    (path := docs / "a.bmp").write_bytes(saved(Image.effect_noise((1600, 1600), 90), "BMP"))
    data, kind = page_image.render(path, None)
    assert (kind, len(data) <= page_image.MOST_BYTES) == ("image/jpeg", True)


def test_a_link_gives_the_address_that_the_page_does_not_print(docs):
    addresses = (
        "https://example.org/login",
        "https://www.example.com/",
        "javascript:go",
        "mailto:a@example.net",
    )
    links = " ".join(f"<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI ({it}) >> >>" for it in addresses)
    document = read(docs, "a.pdf", pdf(lines("Portal, example.com"), first_page=f"/Annots [{links}]"))
    assert text(document) == "Portal, example.com\n\n<https://example.org/login>\n<mailto:a@example.net>"


def test_a_paperclip_file_is_read_once_and_one_that_is_not_embedded_is_listed(docs):
    files = "/F (a.txt) /EF << /F 4 0 R >>", "/F (a.txt) /EF << /F 4 0 R >>", "/F (b.txt)"
    clips = " ".join(f"<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS << {it} >> >>" for it in files)
    stream = "<< /Length 4 >>\nstream\nDach\nendstream"
    document = read(docs, "a.pdf", pdf(lines("Brief"), objects=[stream], first_page=f"/Annots [{clips}]"))
    assert [(it.text, it.attachment) for it in document.sections] == [("Brief", None), ("Dach", "a.txt")]
    assert [(gap.reason, gap.part) for gap in document.gaps] == [(Reason.UNSUPPORTED, "b.txt")]
