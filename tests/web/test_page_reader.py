"""What the reader shows beside the plain text."""

import sys

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.web.conftest import MARKUP, MARKUP_NAME


def section(page):
    return page.one("#outline :checked").get_property("text").strip()


def test_the_down_arrow_leads_through_headings_in_the_middle_of_pages(page):
    page.read("Ventil", "handbuch")
    outline = page.one("#outline:not([hidden])")
    page.until(lambda: section(page) == "Störungen")
    Select(outline).select_by_value("0")
    for name, printed in (
        ("Aufbau", "1 Aufbau"),
        ("Betrieb", "2 Betrieb"),
        ("Start", "2.1 Start"),
        ("Wartung", "2.2 Wartung"),
        ("Störungen", "Das Ventil klemmt."),
        ("Entsorgung", "3 Entsorgung"),
    ):
        page.until(lambda printed=printed: "".join(page.texts("#text .here")).startswith(printed))
        assert page.has_in_view("#text .here")
        assert section(page) == name
        outline.send_keys(Keys.DOWN)
    heading, body = (
        page.one(f"#text {it}").value_of_css_property("font-size") for it in ("h3", "p.here, h3 + p")
    )
    assert float(heading.removesuffix("px")) > 1.2 * float(body.removesuffix("px"))


def test_the_picture_boxes_the_match_and_turns_past_a_page_without_text(page):
    page.read("Ventil", "handbuch")
    box, picture = page.one("#picture .box").rect, page.one("#picture img").rect
    # The word is on the 34th line, at 318 of 842 points from the bottom.
    assert (box["y"] + box["height"] - picture["y"]) / picture["height"] == pytest.approx(0.62, abs=0.02)
    page.one("#page-after").click()
    page.one("#picture img[alt='Page 3']")
    page.reads("#remark", "no text for page 3")
    page.one("#page-after").click()
    page.reads("#where", "page 4")
    page.sees("#page-number", "Page 4 of 4")
    assert page.one("#page-after").get_attribute("aria-disabled") == "true"
    page.one("#page-before").click()
    page.sees("#page-number", "Page 3 of 4")
    page.press("n")
    page.sees("#page-number", "Page 2 of 4")


def test_a_hit_in_an_attached_workbook_names_its_sheet_and_row(page, server):
    page.read("Topaz", "Anbei")
    for place in (".passage .facts", "#where"):
        for part in ("bestand.xlsx", "sheet 1", "row 9", "Daten"):
            page.reads(place, part)
    page.sees(".passage pre", "Sorte | Menge\n…\nTopaz | 30")
    assert page.texts("#text .row-number") == ["3", "4", "5", "9"]

    def markdown(route, query):
        return server.post(route, json={"query": query, "format": "markdown"}).text

    assert "attachment bestand.xlsx · sheet 1 · row 9 · # Daten" in markdown("/search", "Topaz")
    assert "sheet 1 · row 4 · # Daten" in (found := markdown("/find_lines", "Boskoop OR Topaz"))
    assert "\nrow 9\n" in found


def test_a_passage_taller_than_the_list_shows_its_match(page):
    page.emulate(width=320, height=360)
    page.ask("Riegel" + Keys.ENTER)
    page.until(lambda: "Tresor" in page.switch_to.active_element.text)
    page.execute_script("document.getElementById('found').scrollTop = 9999")
    page.press(Keys.DOWN)
    assert page.one(".passage").rect["height"] > page.one("#found").rect["height"]
    assert page.has_in_view(".passage mark")
    page.press(Keys.ENTER)
    page.until(lambda: page.has_in_view("#text mark.current"))


def test_the_keys_work_in_the_reader_after_the_status(page):
    page.read("Leuchtturm", "Küste")
    page.one("#status-link").click()
    page.one("#holdings li")
    page.press(Keys.ESCAPE)
    page.until(lambda: page.has_in_view("#text mark.current"))
    page.press("n")
    page.sees("#text mark.current", "Leuchttürme")
    assert page.one("#query").get_property("value") == "Leuchtturm"


def test_a_correction_can_be_clicked(page, server):
    assert server.search("Eisvobel brütet")["corrections"] == [{"word": "Eisvobel", "suggestion": "Eisvogel"}]
    page.ask("Eisvobel brütet")
    page.sees("#correction", "Search for Eisvogel brütet")
    page.one("#correction button").click()
    page.sees("#correction")
    page.reads(".hit:first-child mark", "Eisvogel")
    assert page.one("#query").get_property("value") == "Eisvogel brütet"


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
