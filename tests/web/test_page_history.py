"""Back, Forward and Reload."""

from selenium.webdriver import Keys


def entries(page):
    return page.execute_script("return history.length")


def test_a_reload_keeps_the_second_page_and_the_open_document(page):
    page.press("Zebrafink")
    page.sees("#summary", "25 documents")
    page.one("#more").click()
    page.one(".hit:nth-child(25) .passage").click()
    page.one("#text mark.current")
    titles, text = page.texts(".hit h2"), page.texts("#text")
    page.refresh()
    page.sees(".hit h2", *titles)
    page.sees("#text", *text)
    page.sees("#text mark.current", "Zebrafink")
    assert page.has_in_view(".hit:nth-child(25) [aria-current]")


def test_each_search_and_each_opened_passage_is_one_entry(page, server):
    before = entries(page)
    page.press("Leuch")
    page.sees("#summary", "1 document for Leuch*")
    page.press("tturm")
    page.sees("#summary", "1 document")
    for number, word in enumerate(("Leuchtturm", "Leuchttürme")):
        page.find_elements("css selector", ".passage")[number].click()
        page.sees("#text mark.current", word)
    page.press("/")
    page.press("Zebrafink")
    page.sees("#summary", "25 documents")
    assert (entries(page), page.current_url) == (before + 4, f"{server.address}/")
    for marks in (["Leuchttürme"], ["Leuchtturm"], []):
        page.back()
        page.sees("#text mark.current", *marks)
        page.sees(".hit h2", "Küste")
    assert page.one("#query").get_attribute("value") == "Leuchtturm"
    page.forward()
    page.sees("#text mark.current", "Leuchtturm")


def test_what_is_closed_leaves_no_entry_behind(page):
    everything = page.texts("#summary")
    page.press("Vertrag")
    page.sees("#summary", "3 documents")
    for opener in (".hit:nth-child(1) .head", ".hit:nth-child(2) .head", "#status-link"):
        page.one(opener).click()
        page.press(Keys.ESCAPE)
        page.sees("#reader, #status")
    page.back()
    page.sees("#summary", *everything)
