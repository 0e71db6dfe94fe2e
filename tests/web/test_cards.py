"""The cards in a chat, under the official host bridge."""

import io
import os
import sys

import pytest
from PIL import Image

from tests.extract.containers import zipped
from tests.extract.samples import lines, pdf, printed, saved
from tests.server import client
from tests.support import write
from tests.web import host
from tests.web.conftest import MARKUP, MARKUP_NAME, MARKUP_TEXT

FILLER = ["Die Wohnung liegt im zweiten Obergeschoss des Hauses am Deich."] * 22
NOTICE = [
    "Der Mieter kann den Vertrag mit einer Frist von drei Mo-",
    "naten kündigen. Die Kaution beträgt 2.520,00 Euro.",
]
QUOTE = "mit einer Frist von drei Monaten kündigen"
LEASE = pdf(
    lines("Mietvertrag", *FILLER, "Die Schlüssel werden bei der Übergabe an den Mieter"),
    lines("gegen eine Quittung ausgehändigt.", *FILLER, *NOTICE, *FILLER),
    first_page="/Annots [<< /Subtype /Text /Rect [20 700 40 720] /Contents (Bitte vorher unterschreiben) >>]",
)
LOG = "Nichts regt sich am Ufer.\n\n" * 60 + "Der Reiher wartet\nim Schilf.\n\n" + "Es wird Abend.\n\n" * 60


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    top = tmp_path_factory.mktemp("cards").resolve()
    write(top, {"home/config.toml": f"ocr = false\nworkers = 1\nallowed_folders = ['{top}']"})
    files = {
        "vertrag.pdf": LEASE,
        "birds.zip": zipped({"log.txt": LOG, "other.txt": "The otter dives."}),
        MARKUP_NAME: MARKUP_TEXT,
        "foto.png": saved(printed("Quittung"), "png"),
    }
    return write(top / "docs", files)


@pytest.fixture(scope="module")
def session(docs, opener):
    if not host.IS_INSTALLED:
        pytest.skip("needs Node.js, and `npm install` in tests/web/host")
    path = f"{opener.parent}{os.pathsep}{os.environ['PATH']}"
    with client.serving(docs.parent / "home", docs, shows_cards=True, PATH=path) as session:
        session.settle()
        yield session


@pytest.fixture(scope="module")
def chat(browser, session):
    with host.chatting(browser, session) as chat:
        yield chat


@pytest.fixture
def card(browser, chat):
    browser.get_log("browser")
    yield browser
    # A script's error and a breach of the content policy both show here.
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    browser.get("about:blank")


def all_in_view(card, selector):
    """Whether there are such elements, and neither their pane nor the card's frame cuts any of them."""
    script = """const all = [...document.querySelectorAll(arguments[0])];
        return all.length > 0 && all.every((each) => {
            const own = each.getBoundingClientRect();
            const pane = (each.closest(".pane") ?? document.body).getBoundingClientRect();
            return own.left >= pane.left && own.right <= Math.min(pane.right, innerWidth)
                && own.top >= pane.top && own.bottom <= Math.min(pane.bottom, innerHeight);
        })"""
    return card.until(lambda: card.execute_script(script, selector))


def height(card):
    return card.execute_script("return innerHeight")


def colours(card):
    """The grey levels of the title as it is drawn: that of its ground, and the one furthest from it."""
    picture = Image.open(io.BytesIO(card.one("h1").screenshot_as_png)).convert("L")
    _, ground = max(picture.getcolors())
    return ground, max(picture.getextrema(), key=lambda level: abs(level - ground))


def test_a_quote_from_a_pdf_is_boxed_on_the_page_where_it_stands(chat, card):
    said = chat.show("show_source", path="vertrag.pdf", page=1, quote=QUOTE)
    assert "(page 2" in said
    assert all_in_view(card, ".box")
    assert len(card.find_elements("css selector", ".box")) == 2
    assert card.execute_script("return document.querySelector('img').naturalWidth") > 1000
    card.reads("header .facts", "page 2")
    card.reads(".caution", "It is not on")
    assert all_in_view(card, "button")
    assert height(card) < 400
    assert colours(card) == pytest.approx((255, 35), abs=30)

    card.one("#whole").click()
    card.until(lambda: height(card) == 900)
    assert card.execute_script("return getComputedStyle(paper).overflowY") == "auto"
    chat.run("document.querySelector('iframe').className = ''")  # the user leaves by the host's own button
    chat.run("bridge.sendHostContextChange({displayMode: 'inline'})")
    card.sees("#whole", "Whole page")
    card.until(lambda: height(card) < 400)


def test_a_narrow_dark_card_shows_the_whole_quote_and_follows_the_host(chat, card):
    chat.show("show_source", path="vertrag.pdf", quote=QUOTE, width=320, theme="dark", modes=["inline"])
    assert all_in_view(card, ".box")
    assert all_in_view(card, "button")
    assert card.execute_script("return document.documentElement.scrollWidth") <= 320
    assert card.one("img").size["width"] > 400  # not shrunk to the card, where no one could read it
    ground, ink = colours(card)
    assert ink - ground > 150

    card.one("#whole").click()  # this host has no full screen
    assert all_in_view(card, "img")
    assert height(card) <= 500
    chat.run("bridge.sendHostContextChange({containerDimensions: {maxHeight: 300}})")
    card.until(lambda: height(card) == 300)
    assert all_in_view(card, "img, button")
    chat.run("bridge.sendHostContextChange({styles: {variables: {'--color-text-primary': 'rgb(1, 2, 3)'}}})")
    card.until(lambda: card.one("h1").value_of_css_property("color") == "rgba(1, 2, 3, 1)")


def test_a_quote_over_two_pages_is_shown_on_each(chat, card):
    chat.show("show_source", path="vertrag.pdf", quote="bei der Übergabe an den Mieter gegen eine Quittung")
    card.reads("header .facts", "page 1")
    assert all_in_view(card, ".box")
    card.one("#turn").click()
    card.reads("header .facts", "page 2")
    assert all_in_view(card, ".box")


def test_a_misquotation_is_told_to_the_user_too(chat, card):
    said = chat.show("show_source", path="vertrag.pdf", page=2, quote="Die Kaution beträgt 2.250,00 Euro")
    assert "does NOT stand" in said
    card.reads(".caution", "not found as given")
    assert all_in_view(card, ".box")


def test_a_member_s_text_is_marked_and_its_archive_opened(chat, card, docs, opener):
    chat.show("show_source", path="birds.zip", member="log.txt", quote="Reiher wartet im Schilf")
    card.sees("mark", "Reiher wartet\nim Schilf")
    assert all_in_view(card, "mark")
    assert height(card) < 400
    card.sees("#whole", "More text")
    if sys.platform == "linux":
        card.one("#open").click()
        card.sees("#notice", "Shown in its folder.")
        assert opener.with_suffix(".log").read_text() == f"{docs}\n"


def test_words_that_can_get_no_box_are_marked_below_the_picture(chat, card):
    assert "comment" in chat.show("show_source", path="vertrag.pdf", quote="vorher unterschreiben")
    card.sees("mark", "vorher unterschreiben")
    assert all_in_view(card, "img, mark, button")


def test_a_picture_that_was_not_read_is_shown_with_that_caution(chat, card):
    assert "what could be read" in chat.show("show_source", path="foto.png", quote="Quittung")
    assert all_in_view(card, "img")
    card.reads(".caution", "needs OCR")


def test_a_name_a_title_and_a_text_stay_text(chat, card):
    chat.show("show_source", path=MARKUP_NAME, quote=f"{MARKUP} C:\\Dachs")
    card.sees("h1", MARKUP)
    card.reads("header .facts", MARKUP_NAME)
    card.reads("mark", MARKUP)
    assert card.find_elements("css selector", "#card :is(img, script)") == []

    chat.show("show_source", path=f"{MARKUP}.pdf")
    card.reads(".caution", "onerror")
    assert card.find_elements("css selector", "#card :is(img, script)") == []


def test_the_progress_card_follows_indexing_to_its_end(chat, card, session, docs):
    more = write(docs.parent / "more", {"a.txt": "Amsel", "b.txt": "Drossel", "c.pdf": b"%PDF-1.7 broken"})
    session.call("control_indexing", action="pause")
    chat.show("add_folder", path=str(more))
    card.sees("h1", str(more))
    card.reads("#state", "Indexing is paused")
    session.call("control_indexing", action="resume")
    card.reads("#state", "from 2 folders")
    card.reads(".caution", "damaged (1)")
    assert not card.one("progress").is_displayed()
    assert chat.run("return bridge.teardownResource({})") == {}


def test_the_progress_card_says_why_a_folder_was_refused(chat, card, docs):
    chat.show("add_folder", path=str(write(docs.parent / ".hidden", {"a.txt": "Amsel"})))
    card.sees("#state", "The folder was not added.")
    card.reads(".caution", "Only the user can add")
