import base64
import io
import os
import random
from datetime import datetime
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from mcp_fts import extract
from mcp_fts.document.blocks import Section
from mcp_fts.errors import InvalidRequest, Unreadable
from mcp_fts.extract import page_image
from mcp_fts.extract.readers import ocr
from mcp_fts.extract.readers.layout.blocks import Blocks
from mcp_fts.extract.readers.ocr import image, layout, tesseract
from mcp_fts.extract.readers.ocr.boxes import Box
from mcp_fts.extract.readers.ocr.screening import may_hold_text
from mcp_fts.extract.readers.ocr.straighten import straightened
from mcp_fts.model.documents import Reason
from tests.extract.samples import pdf, printed, read, saved, scan, settings, text
from tests.support import answer, index_of, write

SENTENCE = "Die Rechnung ist binnen zwei Wochen zu bezahlen.\n"
# `printed("Quittung Nummer 4711", (320, 80), 24)`, saved by pillow-heif, which only the `ocr` extra has.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWl4AAAAAG1pZjFoZWl4bWlhZgAAAU9tZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAA"
    "ACJpbG9jAAAAAERAAAEAAQAAAAABcwABAAAAAAAAAjUAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABodmMxAAAAAA5waXRt"
    "AAAAAAABAAAAz2lwcnAAAACwaXBjbwAAAHNodmNDAQQIAAAAn/gAAAAAHvAA/Pz4+AAADwNgAAEAF0ABDAH//wQIAAADAJ/4AAAD"
    "AAAeugJAYQABACdCAQEECAAAAwCf+AAAAwAAHsAoIFFlupJKa5sCAAADADIAAAMAAhBiAAEAB0QBwXKwYkAAAAATY29scm5jbHgA"
    "AQANAAaAAAAAFGlzcGUAAAAAAAABQAAAAFAAAAAOcGl4aQAAAAABCAAAABdpcG1hAAAAAAAAAAEAAQSBAgMEAAACPW1kYXQAAAIx"
    "KAGuFqFQ9Gf///nZnPEPXfWF+G91uWwjrv2lk6moOxJDIcIcrTkxLqxRWdata3kZ9vA+dQjNYNik4KOvZfiaC9DZ33Mn8aXoJwLr"
    "0QVex/RwMReTywDPmRFHrOlLMIQboNwL0QyNL7B79O/yHz5dpBsv6ga7x1iLBb4txgduqaVod7y/Ida9aBJHHmsAFbRweKj/uQJA"
    "YQ+dEx0okgib04rVCwtm3D9jvGHjgCfoBhQ8TJF+ufaedyQatRUgbaDkmwLyweDvDecWuFoTjI6td/rb0iHQ9PJ8+iNIrXv+udbd"
    "tSa08F4Ag4XsTeePDrjPCgm54tw4gKXDcBAPXa5ozkfPOjK3b8pL/N+aIUhZxk4CKK71RfecIQ8wffLOjlLGqYMmJOCBxoUhSiQ0"
    "Omyt1CFLzWqNQf9G7Th+07iylVqXeZZ7Ebd8lw/5xawy5XJxmGWq8VcCoMC+b2fEishf5aMyVRt5CYkvXzWbcImPVall+XPCIi/H"
    "F8JltWVNCcM5qwHKt1O9zl2OayQkVw+W58SHu7HKVP9Pes8P0F0I4H2CIzavoiTu6AJBH13zQvf8WChysCXeXLkFnqGlokl6Mrj+"
    "SF9mYdNxq4hRCO4cHLmYpsi8KobtU7cXhyUSqVhfLpQpeWH4jBQ8yGaYZ/FwVV/SYIvFuoEIO1MxwLwoKCKqQUDGeEOIo5P8DLUg"
    "wKriUGmjpR1OYCvbzdIfNOLQobFnKhl2BasEO5QyzENeRDGT"
)
BILL = [("Schreibtischlampe", "24,99"), ("Lieferung und Aufbau", "129,90"), ("SUMME EUR", "154,89")]


def bill():
    picture = Image.new("L", (640, 220), 235)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    for number, (label, amount) in enumerate(BILL):
        pen.text((40, 50 + 40 * number), label, 20, font)
        pen.text((600, 50 + 40 * number), amount, 20, font, anchor="ra")
    return picture


def column(left, top, lines):
    return [
        Box(line, left, top + 14 * number, left + 5 * len(line), top + 14 * number + 10)
        for number, line in enumerate(lines)
    ]


def arranged(boxes):
    return Section(Blocks(layout.joined).of(layout.arranged(boxes))).text.strip()


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    if tesseract.find():
        pytest.skip("Tesseract is in one of its usual folders")


@pytest.fixture(params=["tesseract", "rapidocr"])
def engine(request, monkeypatch):
    if request.param == "rapidocr":
        request.getfixturevalue("without_tesseract")
    else:
        monkeypatch.setattr(ocr, "_has_rapidocr", lambda: False)
    if not (extract.ocr_recipe(settings()) or "").startswith(request.param):
        pytest.skip(f"{request.param} is not installed")


def test_a_scanned_page_is_read_on_the_second_pass(docs, engine):
    content = pdf("", scan(printed("Grundsteuerbescheid 2023")))
    assert [gap.reason for gap in read(docs, "a.pdf", content).gaps] == [Reason.NEEDS_OCR]
    document = read(docs, "a.pdf", content, ocr=True)
    assert (document.gaps, document.sections[0].page) == ([], 2)
    assert "Grundsteuerbescheid" in text(document)


def test_print_in_the_mask_of_a_plain_picture_is_read(docs, engine):
    def stored(picture, more=""):
        data = picture.tobytes().hex() + ">"
        return (
            f"<< /Subtype /Image /Width {picture.width} /Height {picture.height} /ColorSpace /DeviceGray "
            f"/BitsPerComponent 8 /Filter /ASCIIHexDecode /Length {len(data)} {more} >>\n"
            f"stream\n{data}\nendstream"
        )

    mask = printed("Grundsteuerbescheid 2023", ink=255, paper=0)
    content = pdf(
        "595 0 0 178 0 0 cm /I Do",
        objects=[stored(Image.new("L", (2, 2)), "/SMask 5 0 R"), stored(mask)],
        first_page="/Resources << /XObject << /I 4 0 R >> >>",
    )
    assert "Grundsteuerbescheid" in text(read(docs, "a.pdf", content, ocr=True))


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


@pytest.mark.parametrize("angle", [9, 183, 270])
def test_a_label_keeps_its_amount_however_the_paper_lies(docs, engine, angle):
    photograph = bill().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    document = read(docs, "a.jpg", saved(photograph, "JPEG"), ocr=True)
    assert text(document).strip().splitlines() == [" | ".join(row) for row in BILL]
    assert (document.gaps, document.sections[0].ocr) == ([], True)


def test_lines_that_draw_together_are_made_level():
    page = printed(f"{SENTENCE}\n" * 8, (800, 600), 30)
    aslant = page.transform(
        page.size, Image.Transform.PERSPECTIVE, (1, 0, 0, 0, 1, 0, 0.0002, 0), fillcolor=255
    )
    for picture, lines in (aslant, range(8)), (straightened(aslant), [8]):
        inked = "".join("x" if shade < 235 else " " for shade in picture.reduce((picture.width, 1)).tobytes())
        assert len([band for band in inked.split() if 12 < len(band) < 30]) in lines


def test_print_that_cannot_be_read_is_a_gap(docs, engine):
    page = printed("Mahnung vom Januar\n\n" + f"{SENTENCE}\n" * 3, (800, 280), 28)
    page.paste(page.crop((0, 70, 800, 280)).filter(ImageFilter.GaussianBlur(3.5)), (0, 70))
    for name, content, part in (
        ("a.png", saved(page, "PNG"), "some of the print"),
        ("a.pdf", saved(page, "PDF", resolution=300), "page 1"),
    ):
        document = read(docs, name, content, ocr=True)
        assert "Mahnung" in text(document)
        assert [(gap.reason, gap.part) for gap in document.gaps] == [(Reason.ILLEGIBLE, part)]


def test_a_blank_scan_has_no_text_and_is_not_hard_to_read(docs, engine):
    [gap] = read(docs, "a.pdf", saved(printed(""), "PDF", resolution=300), ocr=True).gaps
    assert gap.reason == "no text found"


@pytest.mark.parametrize("offset", [0, 7])
def test_columns_of_running_text_follow_one_another_and_a_table_keeps_its_rows(offset):
    left = [
        "Der Mieter zahlt die Miete bis",
        "zum dritten Werktag eines jeden",
        "Monats auf das Konto, das ihm",
        "genannt wird.",
    ]
    right = [
        "Der Vermieter rechnet einmal im",
        "Jahr über die Nebenkosten ab und",
        "legt auf Wunsch die Belege dafür",
        "vor.",
    ]
    boxes = column(0, 0, left) + column(180, offset, right)
    boxes += column(0, 70, ["Miete", "Garage"]) + column(180, 70, ["800,00", "60,00"])
    lines = list(filter(None, arranged(boxes).splitlines()))
    assert lines == [*left, *right, "Miete | 800,00", "Garage | 60,00"]


def test_a_table_of_long_phrases_is_no_running_text():
    labels = ["Name und Anschrift des Mieters", "Lage und Größe der Wohnung", "Beginn und Dauer des Vertrags"]
    values = [
        "Katrin Vogt, Lindenstraße in Köln",
        "Zweiter Stock links, drei Zimmer",
        "Ab Januar auf unbestimmte Zeit",
    ]
    lines = arranged(column(0, 0, labels) + column(200, 0, values)).splitlines()
    assert lines == [" | ".join(row) for row in zip(labels, values, strict=True)]


def test_heic_is_read_under_any_name_and_shown(docs, engine):
    pytest.importorskip("pillow_heif")
    for name in "IMG_1.HEIC", "photo":
        assert text(read(docs, name, HEIC, ocr=True)).strip() == "Quittung Nummer 4711"
    assert page_image.render(docs / "photo", None)[1] == "image/png"


def test_without_the_extra_heic_is_listed_and_with_it_read(tmp_path, monkeypatch):
    photos = {"IMG_1.HEIC": HEIC, "renamed.jpg": HEIC}
    hiding = "import sys\nsys.modules['pillow_heif'] = sys.modules['rapidocr'] = None"
    with monkeypatch.context() as patch:
        patch.syspath_prepend(write(tmp_path / "bare", {"sitecustomize.py": hiding}))  # for the workers
        patch.setattr(ocr, "_has_rapidocr", lambda: False)
        with index_of(tmp_path, photos) as index:
            for name in photos:
                assert "with its `ocr` extra" in answer(index, "get_document", path=name).text
            with pytest.raises(InvalidRequest, match="HEIC picture"):
                answer(index, "get_document", path="IMG_1.HEIC", image=True)
    if find_spec("pillow_heif") and find_spec("rapidocr"):
        with index_of(tmp_path, {}) as index:
            assert "Quittung" in answer(index, "get_document", path="IMG_1.HEIC").text


@pytest.mark.parametrize("kind", ["EPS", "JPEG2000", "ICO", "PCX", "TGA", "PPM", "DDS"])
def test_a_picture_of_another_format_reaches_no_decoder(kind):
    with pytest.raises(Unreadable):
        image.opened(io.BytesIO(saved(printed("Quittung").convert("RGB"), kind)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "AVIF"])
def test_each_format_that_is_claimed_is_opened(kind):
    assert image.opened(io.BytesIO(saved(printed("Quittung"), kind))).format == kind


@pytest.mark.parametrize(
    ("original", "date"),
    [("2024:05:18 12:32:00", datetime(2024, 5, 18, 12, 32)), ("0000:00:00 00:00:00", datetime(2025, 1, 2))],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_picture_is_dated_by_its_exif_data(docs, kind, original, date):
    exif = Image.Exif()
    exif[0x0132], exif[0x8769] = "2025:01:02 00:00:00", {0x9003: original}
    assert read(docs, "a.jpg", saved(printed(""), kind, exif=exif)).created == date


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
    assert extract.ocr_recipe(settings()).startswith("tesseract eng")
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
    for picture, now in (meadow, True), (printed("OK", (64, 64), 20), False):
        document = read(docs, "a.jpg", saved(picture, "JPEG"), ocr=now)
        assert (document.file_type, document.sections, document.gaps) == ("image", [], [])


def test_a_picture_that_was_cut_short_is_damaged(docs):
    with pytest.raises(Unreadable) as caught:
        read(docs, "a.png", saved(printed(SENTENCE), "PNG")[:900], ocr=True)
    assert caught.value.gap.reason == Reason.DAMAGED


def test_a_scanned_figure_stays_in_its_column():
    rows = [{0: "Datum", 200: "Text", 400: "Soll", 600: "Haben"}, {0: "02.03.", 200: "Lohn", 590: "500,00"}]
    boxes = [
        Box(text, x, 30 * y, x + 80, 30 * y + 20) for y, row in enumerate(rows) for x, text in row.items()
    ]
    assert arranged(boxes).endswith("02.03. | Lohn |  | 500,00")
