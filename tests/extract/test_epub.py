import pytest

from mcp_fts.model.documents import Reason
from tests.extract.containers import document, refusal, unzipped, zipped

CONTENTS = {
    "toc.ncx": "<ncx><navPoint><navLabel><text>Am Meer</text></navLabel>"
    '<content src="z%20a.xhtml#x"/></navPoint></ncx>',
    "nav.xhtml": '<html><body><nav><ol><li><a href="z%20a.xhtml">Am Meer</a></li></ol></nav></body></html>',
}


def book(contents="toc.ncx", encrypted=None, without=None):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
        "book/book.opf": f"""<package>
            <metadata><title>Reisen</title><creator>Example Press</creator></metadata>
            <item id="1" href="z%20a.xhtml"/><item id="2" href="b.xhtml"/><item id="3" href="a.xhtml"/>
            <item id="4" href="{contents}" properties="{contents[:3]}"/>
            <spine><itemref idref="1"/><itemref idref="2"/><itemref idref="3"/></spine></package>""",
        f"book/{contents}": CONTENTS[contents],
        "book/z a.xhtml": "<html><head><title/></head><body><p>Möwen über dem Hafen</p></body></html>",
        "book/b.xhtml": "<html><body><h1>Im Gebirge</h1></body></html>",
        "book/a.xhtml": "<html><body><p>Schnee</p></body></html>",
        "META-INF/encryption.xml": f'<encryption><CipherReference URI="{encrypted}"/></encryption>',
    }
    return zipped({name: data for name, data in parts.items() if name != without})


@pytest.mark.parametrize("contents", CONTENTS)
def test_chapters_come_in_reading_order_under_their_names(contents):
    read = document("a.epub", book(contents))
    assert (read.title, read.author) == ("Reisen", "Example Press")
    assert [(section.heading, section.text.strip()) for section in read.sections] == [
        (("Am Meer",), "Möwen über dem Hafen"),
        (("Im Gebirge",), "Im Gebirge"),
        (("Im Gebirge",), "Schnee"),
    ]


def test_encrypted_chapters_lock_a_book_but_encrypted_fonts_do_not():
    assert refusal("a.epub", book(encrypted="book/b.xhtml")).reason is Reason.PASSWORD
    assert len(document("a.epub", book(encrypted="book/font.otf")).sections) == 3


def test_a_missing_chapter_is_a_gap():
    read = document("a.epub", book(without="book/b.xhtml"))
    assert ([gap.part for gap in read.gaps], len(read.sections)) == (["book/b.xhtml"], 2)


def test_an_empty_chapter_is_a_gap():
    read = document("a.epub", zipped(unzipped(book()) | {"book/b.xhtml": b""}))
    assert ([gap.part for gap in read.gaps], len(read.sections)) == (["book/b.xhtml"], 2)


def test_a_chapter_that_the_manifest_lacks_is_a_gap():
    parts = unzipped(book())
    parts["book/book.opf"] = parts["book/book.opf"].replace(b'idref="2"', b'idref="Gebirge"')
    read = document("a.epub", zipped(parts))
    assert ([gap.part for gap in read.gaps], len(read.sections)) == (["Gebirge"], 2)
