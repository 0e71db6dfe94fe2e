import pytest
from selenium.webdriver import Keys

from tests.web.browser import CHROMIUM, DRIVER, chromium
from tests.web.conftest import MARKUP, MARKUP_NAME

pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

_IN_VIEW = """const box = document.querySelector(arguments[0])?.getBoundingClientRect();
    return box && document.elementFromPoint(box.x + 2, box.y + 2)?.matches(arguments[0])"""


@pytest.fixture(scope="module")
def browser(server):
    with chromium() as started:
        started.get(f"{server.address}/page/icon.svg")
        yield started


@pytest.fixture
def page(browser, server):
    browser.execute_script("sessionStorage.clear()")
    browser.get(f"{server.address}/page/icon.svg")
    browser.get_log("browser")
    browser.emulate()
    browser.get(server.link)
    browser.one(".hit")
    yield browser
    # A script's error and a breach of the content policy both show here.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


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
        assert page.execute_script(_IN_VIEW, "#text mark.current")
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
