from datetime import date, timedelta

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from mcp_fts.text.wording import pages_left
from tests.web.conftest import MARKUP, MARKUP_NAME


def test_the_link_opens_it_and_nothing_comes_from_elsewhere(page, server):
    assert page.current_url == f"{server.address}/"
    loaded = page.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert loaded
    assert all(url.startswith(f"{server.address}/") and server.token not in url for url in loaded)


def test_a_wrong_token_shows_no_data_and_asks_for_the_link(page, server):
    page.get(f"{server.address}/#token=wrong")
    page.reads("#trouble", "token")
    assert page.texts(".hit") == []
    page.press(server.link, Keys.ENTER)
    page.reads("#summary", "documents")


def test_it_searches_while_a_word_is_typed(page):
    page.press("Stellpl")
    page.sees("#hits mark", "Stellplatz")
    page.sees("#summary", "1 document for Stellpl*")
    page.press("utz")
    page.reads("#notes", "Did you mean Stellplatz?")
    page.ask("file_size:[9 TO 1]")
    page.reads("#notes", "ends before it starts")


def test_facets_narrow_the_results_and_outlast_a_reload(page):
    page.press("Vertrag")
    page.sees("#summary", "3 documents")
    page.one("[data-key='collection=Versicherung']").click()
    page.sees(".hit h2", "Hausratversicherung")
    assert page.switch_to.active_element.get_attribute("aria-pressed") == "true"
    page.refresh()
    page.sees(".hit h2", "Hausratversicherung")
    page.one("#chosen button").click()
    page.sees("#summary", "3 documents")


def test_more_results_follow(page):
    page.press("Zebrafink")
    page.sees("#summary", "25 documents")
    page.one("#more").click()
    page.until(lambda: len(set(page.texts(".hit h2"))) == 25)
    assert page.texts("#more") == []


def test_the_reader_jumps_from_hit_to_hit_by_keyboard(page):
    page.press("Leuchtturm")
    page.sees("#hits mark", "Leuchtturm", "Leuchttürme")
    for key in (Keys.DOWN, Keys.DOWN, Keys.ENTER):
        page.press(key)
    for word, step in (("Leuchtturm", "1 of 2"), ("Leuchttürme", "2 of 2")):
        page.sees("#text mark.current", word)
        page.sees("#step", step)
        assert page.has_in_view("#text mark.current")
        page.press("n")
    page.press(Keys.ESCAPE)
    page.sees("#reader")
    assert "Leuchtturm" in page.switch_to.active_element.text
    page.press("/")
    assert page.switch_to.active_element.get_attribute("id") == "query"


def test_the_reader_loads_all_the_text_once(page):
    page.press("Leuchtturm")
    page.sees(".hit h2", "Küste")
    page.one(".passage").click()
    page.one("#text mark")
    read_on = "for (const id of ['earlier', 'later']) document.getElementById(id).click()"
    whole = ["Küste", *(f"Kapitel {number}" for number in range(1, 81))]
    page.until(lambda: page.execute_script(read_on) or page.texts("#text h3") == whole)


def test_the_reader_shows_code_an_archive_s_member_and_why_a_file_is_unread(page):
    for query, title, selector, text in (
        ("scopes valves", "Authentication", "#text pre", "create_access_token\n\ntoken ="),
        ("otter heron", "two.txt", "#text", "the otter dives"),
        ("broken", "broken.pdf", "#cautions", "damaged"),
    ):
        page.ask(query)
        page.reads(".hit:first-child h2", title)
        page.one(".hit .head").click()
        page.reads(selector, text)


def test_markup_in_a_document_a_name_and_a_query_stays_text(page):
    page.press("Dachs")
    page.sees(".hit h2", MARKUP)
    page.reads(".hit .facts", f"&amp;/{MARKUP_NAME}")
    page.reads(".passage", f"{MARKUP} C:\\Dachs **kein** Fuchs")
    page.sees("#hits mark", "Dachs")
    page.one(".passage").click()
    page.reads("#text", f"{MARKUP} C:\\Dachs")
    page.reads("#reader-facts", MARKUP_NAME)
    assert page.find_elements("css selector", "main img, main script") == []
    page.ask('"<b>nirgends</b>"')
    page.reads("#notes", "<b>nirgends</b>")
    page.one("#status-link").click()
    page.reads("#holdings", "&amp;")
    assert page.title == "mcp-fts"


def test_the_policy_refuses_to_turn_text_into_markup(page):
    attempt = "try { document.body.innerHTML = '<b>' } catch (error) { return error.name }"
    assert page.execute_script(attempt) == "TypeError"
    page.get_log("browser")


def test_the_status_shows_progress_folders_and_unread_files(page, server, library):
    page.one("#status-link").click()
    page.reads("#holdings", f"Folders{library}")
    page.reads("#holdings details", "broken.pdf")
    page.one("#pause").click()
    page.sees("#activity", "Paused")
    page.one("#pause").click()
    server.settle()
    page.one("#rescan").click()
    page.sees("#outcome", "Nothing had changed.")


@pytest.mark.parametrize("seconds", [None, 20, 61, 600, 20_000])
def test_the_page_words_the_time_left_as_replies_do(page, seconds):
    progress = {"state": "indexing", "phase": "OCR", "done": 1, "total": 3, "pages_left": 40}
    script = "import('/page/indexing.js').then((it) => arguments[1](it.sentence(arguments[0])))"
    shown = page.execute_async_script(script, progress | {"seconds_left": seconds})
    assert shown == f"Indexing (OCR, 1 of 3; {pages_left(40, seconds)})."


def test_it_is_dark_on_request_and_fits_a_narrow_window(page):
    ground = "return Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))"
    assert page.execute_script(ground) > 200
    page.emulate(360, 700, "dark")
    assert page.execute_script(ground) < 50
    assert page.execute_script("return document.documentElement.scrollWidth") == 360
    page.one(".passage").click()
    page.sees("#hits")
    page.back()
    page.reads("#summary", "documents")


def test_order_and_period_go_by_the_dates_on_the_cards(page):
    page.press("Kiebitz")
    page.sees("#summary", "4 documents")
    page.reads("#facets h2", "Year")
    Select(page.one("#order")).select_by_visible_text("Newest first")
    page.sees(".hit h2", "Tag 30", "Tag -2", "Tag -20", "Tag -400")
    page.reads(".hit:last-child .facts", str((date.today() - timedelta(400)).year))
    Select(page.one("#since")).select_by_visible_text("Past week")
    page.sees(".hit h2", "Tag -2")


def test_identical_files_are_named(page):
    page.press("Buntspecht")
    page.reads(".copies li", "specht Kopie.txt")


def test_the_filters_close_in_a_narrow_window(page):
    page.emulate(360, 700)
    for close in (page.one("#facets-close").click, page.one("#query").click):
        page.one("#facets-button").click()
        page.reads("#facets", "Type")
        close()
        page.sees("#facets")
