"""Pictures of print amid a document's text."""

import pytest

from mcp_fts import extract
from mcp_fts.model.documents import Reason
from tests.extract.containers import zipped
from tests.extract.samples import lines, pdf, printed, read, saved, scan, settings, text

PROSE = lines(*["Anbei erhalten Sie die Unterlagen zu unserem Schreiben."] * 3)
WORDS = "Quittung Nummer 4711 der Firma\nBetrag dankend erhalten am Montag\n"
NOTE, RECEIPT = printed(WORDS, (480, 120), 24), printed(WORDS * 5, (480, 620), 24)


def pasted(picture, y=300):
    return f"q 0.5 0 0 0.5 50 {y} cm {scan(picture)} Q "


def parts(docs, *pages):
    image = "<< /Subtype /Image >>"  # a long PDF is searched for pictures only if it names any
    return [gap.part for gap in read(docs, "a.pdf", pdf(*pages, objects=[image])).gaps]


def test_a_pasted_receipt_is_read_and_only_it_is_marked_as_ocr(docs):
    assert parts(docs, PROSE + " " + pasted(NOTE)) == ["a picture on page 1"]
    if not extract.ocr_recipe(settings()):
        pytest.skip("needs an OCR engine")
    document = read(docs, "a.pdf", pdf(pasted(NOTE) + PROSE), ocr=True)
    assert [(section.page, section.ocr) for section in document.sections] == [(1, False), (1, True)]
    assert "Nummer 4711" in text(document)


def test_logos_and_a_scan_under_its_own_text_are_no_gap(docs):
    assert parts(docs, pasted(printed("ACME", (480, 120), 60)) + PROSE) == []
    assert parts(docs, pasted(NOTE, y=10) + PROSE) == []
    assert parts(docs, *[pasted(NOTE) + PROSE] * 2) == []
    assert parts(docs, pasted(RECEIPT) + "3 Tr " + PROSE.replace("780", "500")) == []


def test_in_a_manual_only_what_looks_like_paper_counts(docs):
    cover = scan(printed("", (70, 99), paper=90))
    pages = cover, pasted(NOTE) + PROSE, pasted(RECEIPT) + PROSE, scan(RECEIPT), *[PROSE] * 20
    assert parts(docs, *pages) == ["page 4", "a picture on page 3"]


@pytest.mark.parametrize(
    ("body", "listed"), [("<p>Anbei</p>", ["scan.png"]), ("", ["scan.png", "word.png", "head.png"])]
)
def test_a_package_lists_pictures_of_print_or_all_if_it_has_no_text(docs, body, listed):
    package = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<document><body><text>{body}</text></body></document>",
        "styles.xml": '<styles><image href="Pictures/head.png"/></styles>',
        "Pictures/scan.png": saved(NOTE, "PNG"),
        "Pictures/word.png": saved(printed("ACME"), "PNG"),
        "Pictures/head.png": saved(NOTE, "PNG"),
    }
    gaps = read(docs, "a.odt", zipped(package)).gaps
    assert [(gap.reason, gap.part) for gap in gaps] == [(Reason.NEEDS_OCR, name) for name in listed]
