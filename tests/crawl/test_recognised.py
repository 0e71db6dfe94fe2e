"""An upgrade keeps what OCR has read, and what it has not read still waits for it."""

import pytest

from mcp_fts.crawl.workers.recognised import carry_over
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.readers.ocr import GARBLED
from mcp_fts.model.crawl import Recognised
from mcp_fts.model.documents import Gap, Reason

LAYER = "Schätzung\nDer Betrag für Strom ist 100,00 Euro.\n"
SCAN = "Abrechnung der Stadtwerke\n"


def carried(part, stored, attachment=None, detail="It is a picture."):
    """Return the OCR text by page and the parts that still wait, of a file whose first page has `LAYER`."""
    layer = Section.verbatim(LAYER, page=1, attachment=attachment)
    document = Document([layer], gaps=[Gap(Reason.NEEDS_OCR, detail, part)])
    carry_over(document, Recognised([(attachment, page, None, text) for page, text in stored.items()], []))
    return {it.page: it.text for it in document.sections if it.ocr}, [gap.part for gap in document.gaps]


def test_a_pictures_text_is_kept_although_its_page_has_most_of_its_words():
    text = LAYER.replace("100,00", "512,34")
    assert "512,34" in carried("a picture on page 1", {1: text})[0][1]


def test_a_pictures_own_text_fills_its_gap():
    assert carried("a picture on page 1", {1: SCAN}) == ({1: SCAN}, [])


@pytest.mark.parametrize(("attachment", "named"), [(None, ""), ("Fw/a, b.pdf", "Fw, a, b.pdf, ")])
def test_a_picture_still_waits_if_only_its_pages_layer_was_stored(attachment, named):
    stored = {1: LAYER.replace("Betrag", "Be- trag"), 2: SCAN}
    waiting = carried(f"{named}a picture on pages 1-2", stored, attachment)
    assert waiting == ({2: SCAN}, [f"{named}a picture on page 1"])


def test_an_attachment_that_was_never_read_still_waits():
    assert carried("image1.png", {2: SCAN}) == ({}, ["image1.png"])


def test_a_blank_page_among_scans_is_not_read_again_and_a_layer_is_not_doubled():
    assert carried("pages 2-3, 5", {1: LAYER, 2: SCAN}) == ({2: SCAN}, [])


def test_a_garbled_page_still_waits_as_its_stored_text_may_be_gibberish():
    assert carried("page 2", {2: "Bcsfdiovoh"}, detail=GARBLED)[1] == ["page 2"]
