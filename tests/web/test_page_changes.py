"""The page while files, folders and the server come and go."""

from selenium.webdriver.support.select import Select

from tests.extract.samples import lines, pdf
from tests.extract.test_pdf_pages import BARS, TITLE
from tests.support import write


def catch_up(page, server, folder):
    server.post("/reindex", json={"path": str(folder)}).raise_for_status()
    server.settle()
    page.look_again()


def test_a_list_in_use_follows_the_index_and_the_reader_says_what_is_gone(page, server, stick):
    page.read("Amsel", "bleibt.txt")
    write(stick, {"neu.txt": "Die Amsel singt."})
    catch_up(page, server, stick)
    page.sees("#summary", "2 documents")
    page.one(".head[data-key*='neu.txt']").click()
    page.reads("#text", "singt")
    page.execute_script("document.querySelector('.head[data-key*=bleibt]').focus()")
    (stick / "neu.txt").unlink()
    catch_up(page, server, stick)
    page.sees(".hit h2", "bleibt.txt")
    page.reads("#remark", "gone")
    assert "bleibt.txt" in page.switch_to.active_element.text


def test_the_reader_follows_a_file_that_is_changed_and_then_renamed(page, server, stick):
    def options():
        return [each.get_property("text") for each in Select(page.one("#outline")).options[1:]]

    def copied():
        page.execute_script("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
        page.one("#copy").click()
        return page.execute_script("return window.copied")

    write(stick, {"plan.md": "# Saat\n\nErbsen\n\n# Ernte\n\nPastinaken"})
    catch_up(page, server, stick)
    try:
        page.read("Pastinaken", "Saat")
        page.until(lambda: options() == ["Saat", "Ernte"], options)
        write(stick, {"plan.md": "# Saat\n\nErbsen\n\n# Pflege\n\nHacken\n\n# Ernte\n\nMehr Pastinaken"})
        catch_up(page, server, stick)
        page.until(lambda: options() == ["Saat", "Pflege", "Ernte"], options)
        page.one("#remark button").click()
        page.reads("#text", "Hacken")
        page.sees("#text .here", "Ernte")

        (stick / "plan.md").rename(stick / "garten.md")
        catch_up(page, server, stick)
        page.reads("#reader-facts", "garten.md")
        assert copied() == str(stick / "garten.md")

        page.get(f"{server.address}/page/icon.svg")
        (stick / "garten.md").rename(stick / "beet.md")
        catch_up(page, server, stick)
        page.back()
        page.refresh()
        page.reads("#reader-facts", "beet.md")
        assert copied() == str(stick / "beet.md")
    finally:
        for file in stick.glob("*.md"):
            file.unlink()
        catch_up(page, server, stick)


def test_old_results_are_marked_while_the_server_hangs(page):
    page.ask("Husum ")
    page.sees("#summary", "1 document")
    with page.kept_waiting():
        page.ask("Zebrafink ")
        page.reads("#waiting", "These results are of the previous search")
        assert float(page.one("#hits").value_of_css_property("opacity")) < 1
    page.sees("#summary", "25 documents")
    page.sees("#waiting", "")


def test_the_status_follows_unread_files_and_a_folder_that_goes_and_returns(page, server, stick):
    page.one("#status-link").click()
    page.reads("#holdings", str(stick))
    write(stick, {"kaputt.pdf": b"%PDF-1.7 and no more"})
    catch_up(page, server, stick)
    page.reads("#holdings details", "kaputt.pdf")
    (stick / "kaputt.pdf").unlink()
    away = stick.rename(stick.with_name("away"))
    try:
        page.one("#rescan").click()
        page.sees("#outcome", f"{stick} cannot be reached; its documents are kept.")
        page.reads("#holdings", "Offline")
    finally:
        away.rename(stick)
        catch_up(page, server, stick)
    page.sees("#holdings .caution")


def test_the_lamp_and_the_reader_get_over_a_server_that_was_down(page):
    page.read("Leuchtturm", "Küste")
    lamp = page.one(".lamp")
    green, first = lamp.value_of_css_property("background-color"), page.texts("#text h3")[0]
    with page.cut_off():
        page.one("#earlier").click()
        page.reads("#remark", "does not answer")
        page.sees("#activity", "No server")
        assert lamp.value_of_css_property("background-color") != green
    page.one("#earlier").click()
    page.until(lambda: page.texts("#text h3")[0] != first)
    page.look_again()
    page.sees("#activity", "Status")
    page.sees("#remark, #trouble")


def test_a_hit_marks_a_chart_and_a_list_that_goes_on(page, server, stick):
    pages = (
        lines(*["Die Ernte war in diesem Jahr gut."] * 40, "• Äpfel vom Hang", "• Mispeln vom Tal"),
        lines("• Quitten vom Hof"),
        TITLE + BARS,
    )
    write(stick, {"ernte.pdf": pdf(*pages)})
    catch_up(page, server, stick)
    try:
        for query, mark in (
            ("Mispeln", "continues on next page"),
            ("Umsatz Jahren", "large chart or picture"),
        ):
            page.ask(query)
            page.reads(".hit .place", mark)
    finally:
        (stick / "ernte.pdf").unlink()
        catch_up(page, server, stick)
