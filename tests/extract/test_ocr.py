import os
import random
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw, ImageFilter

from mcp_fts import extract
from mcp_fts.errors import Unreadable
from mcp_fts.extract.ocr import tesseract
from mcp_fts.extract.ocr.screening import may_hold_text
from mcp_fts.model.documents import Reason
from tests.extract.samples import pdf, printed, read, saved, scan, settings, text

SENTENCE = "Die Rechnung ist binnen zwei Wochen zu bezahlen.\n"


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    if tesseract.find():
        pytest.skip("Tesseract is in one of its usual folders")


@pytest.fixture(params=["tesseract", "rapidocr"])
def engine(request):
    if request.param == "rapidocr":
        request.getfixturevalue("without_tesseract")
    if not (extract.ocr_recipe(settings()) or "").startswith(request.param):
        pytest.skip(f"{request.param} is not installed")


def test_a_scanned_page_is_read_on_the_second_pass(docs, engine):
    content = pdf("", scan(printed("Grundsteuerbescheid 2023")))
    assert [gap.reason for gap in read(docs, "a.pdf", content).gaps] == [Reason.NEEDS_OCR]
    document = read(docs, "a.pdf", content, ocr=True)
    assert (document.gaps, document.sections[0].page) == ([], 2)
    assert "Grundsteuerbescheid" in text(document)


def test_each_page_of_a_fax_is_read_with_a_sign_of_life(docs, engine):
    content = saved(printed("Erste Mahnung"), "TIFF", save_all=True, append_images=[printed("Letzte Frist")])
    beats = []
    document = read(docs, "fax.tif", content, ocr=True, heartbeat=lambda: beats.append(1))
    assert [(part.text.strip(), part.page) for part in document.sections] == [
        ("Erste Mahnung", 1),
        ("Letzte Frist", 2),
    ]
    assert len(beats) >= 2


def test_a_picture_is_read_as_a_viewer_shows_it(docs, engine):
    letters = printed("Quittung Nummer 4711")
    orientation = Image.Exif()
    orientation[0x0112] = 6
    clear = Image.new("RGBA", letters.size)
    clear.putalpha(letters.point(lambda value: 255 - value))
    for content in saved(letters.rotate(90, expand=True), "JPEG", exif=orientation), saved(clear, "PNG"):
        assert "Quittung" in text(read(docs, "a.jpg", content, ocr=True))


def test_a_page_that_was_scanned_upside_down_is_read(docs):
    if not (program := tesseract.find()) or not program.turns_pages:
        pytest.skip("Tesseract with its orientation data is not installed")
    words = SENTENCE + "For questions, please call the office, Monday to Friday.\nThe key lies at the gate.\n"
    page = printed(words * 4, (1200, 700), 40).rotate(180)
    assert "Rechnung" in text(read(docs, "a.png", saved(page, "PNG"), ocr=True))


def test_with_no_engine_a_scan_says_how_to_get_one(docs, without_tesseract):
    if find_spec("rapidocr"):
        pytest.skip("rapidocr is installed")
    (gap,) = read(docs, "a.png", saved(printed(SENTENCE), "PNG"), ocr=True).gaps
    assert extract.ocr_recipe(settings()) is None
    assert (gap.reason, "tesseract-ocr-deu" in gap.detail) == (Reason.NEEDS_OCR, True)


def test_missing_german_data_is_reported(monkeypatch, tmp_path):
    program = tesseract.find()
    if not program or find_spec("rapidocr"):
        pytest.skip("needs Tesseract as the only engine")
    (tmp_path / "eng.traineddata").touch()
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)  # what was found on the old one is kept
    assert extract.ocr_recipe(settings()) == "tesseract eng"
    assert "no German data" in extract.ocr_advice(settings())


def test_ocr_can_be_turned_off(docs):
    (docs / "a.png").write_bytes(saved(printed(SENTENCE), "PNG"))
    (document,) = extract.read(docs / "a.png", settings(ocr=False), ocr=True, heartbeat=lambda: None)
    assert (document.sections, "turned off" in document.gaps[0].detail) == ([], True)


@pytest.mark.parametrize(
    "picture",
    [
        lambda: printed("Rechnung 2023", (2480, 3508), 40),
        lambda: printed("Zu verkaufen", (3000, 2000), 300),
        lambda: printed(SENTENCE * 3, (1200, 800), 16, ink=220, paper=30),
        lambda: (
            printed(SENTENCE * 9, (1500, 1500), 40, 150, 220).rotate(3).filter(ImageFilter.GaussianBlur(1))
        ),
        lambda: printed(SENTENCE * 9, (1200, 1200), 36).rotate(90),
    ],
    ids=["one line", "poster", "dark screen", "faint and skewed", "sideways"],
)
def test_print_passes_the_screening(picture):
    assert may_hold_text(picture())


def test_photographs_and_icons_are_no_gap(docs):
    chance = random.Random(1)
    meadow = Image.linear_gradient("L").resize((1600, 1200))
    meadow.paste(Image.frombytes("L", (1600, 500), chance.randbytes(1600 * 500)), (0, 700))
    for _ in range(40):
        ImageDraw.Draw(meadow).circle(
            (chance.randrange(1600), chance.randrange(1200)), 60, chance.randrange(256)
        )
    assert not may_hold_text(meadow)
    for picture, ocr in (meadow, True), (printed("OK", (64, 64), 20), False):
        document = read(docs, "a.jpg", saved(picture, "JPEG"), ocr=ocr)
        assert (document.file_type, document.sections, document.gaps) == ("image", [], [])


def test_a_picture_that_was_cut_short_is_damaged(docs):
    with pytest.raises(Unreadable) as caught:
        read(docs, "a.png", saved(printed(SENTENCE), "PNG")[:900], ocr=True)
    assert caught.value.gap.reason == Reason.DAMAGED
