"""What the reader shows beside the plain text."""

import sys

import pytest
from selenium.webdriver.support.select import Select

from tests.web.conftest import MARKUP, MARKUP_NAME


def test_a_pdf_s_page_is_named_and_shown_beside_its_text(page):
    page.read("Husum", "atlas")
    page.reads("#where", "page 2")
    picture = page.one("#picture img[alt='Page 2']")
    page.until(lambda: picture.get_property("naturalWidth"))
    assert picture.rect["x"] > page.one("#sheet").rect["x"]
    page.one("#picture-button").click()
    page.sees("#picture")
    page.execute_script("document.getElementById('sheet').scrollTo(0, 0)")
    page.reads("#where", "page 1")


def test_an_attachment_is_named(page):
    page.read("Eisvogel", "Anbei")
    page.reads("#where", "bericht.txt")


def test_a_row_far_down_has_its_column_headings_in_view(page):
    page.read("Laden1200", "konto")
    assert [cell.strip() for cell in page.texts("#text tr:has(mark) td")] == ["1200", "Laden1200", "1200.50"]
    assert [cell.strip() for cell in page.texts("#text th")] == ["Posten", "Empfänger", "Betrag"]
    assert page.has_in_view("#text th")


def test_the_words_of_a_phrase_are_marked_only_where_it_matches(page):
    page.read('"roter Milan"', "milan")
    page.reads("#text", "Ein roter Ball")
    assert page.texts("#text mark") == page.texts("#text p:first-child mark") == ["roter", "Milan"]


def test_the_outline_follows_and_leads(page):
    page.read("Leuchtturm", "Küste")
    outline = Select(page.one("#outline:not([hidden])"))
    assert page.one("#outline :checked").get_property("text").strip() == "Kapitel 40"
    outline.select_by_value("7")
    page.sees("#text .here", "Kapitel 7")
    assert page.has_in_view("#text .here")
    page.one("#next").click()
    page.sees("#text mark.current", "Leuchtturm")


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is for xdg-open")
def test_the_file_is_opened_or_shown_in_its_folder(page, library, opener):
    for query, title, said, opened in (
        ("Dachs", MARKUP, "Opened", library / "&amp;" / MARKUP_NAME),
        ("otter", "two.txt", "in its folder", library),
    ):
        page.read(query, title)
        page.one("#open").click()
        page.reads("#remark", said)
        assert opener.with_suffix(".log").read_text() == f"{opened}\n"


def test_marks_and_tables_fit_a_text_that_starts_inside_a_chunk(server):
    def read(path, mark):
        return server.get("/document", params={"path": path, "mark": mark, "offset": 7000}).json()

    coast, account = read("lang.md", "Leuchtturm -Ufer"), read("konto.csv", "")
    assert [coast["text"][start:end] for start, end in coast["highlights"]] == ["Leuchtturm", "Leuchttürme"]
    assert {table["header"] for table in account["tables"]} == {"Posten | Empfänger | Betrag"}
