"""The page while files, folders and the server come and go."""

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
