"""What the engine of the `ocr` extra must not lose by reading cheaply first."""

import pytest
from PIL import Image, ImageDraw, ImageFont

pytest.importorskip("onnxruntime")
pytest.importorskip("cv2")

from mcp_fts.extract.readers.ocr import detection, rapid
from tests.extract.samples import printed

POINT = 200 / 72


def page(lines):
    """An A4 page at 200 dots an inch, from lines of left, top, size in points, and text."""
    picture = Image.new("L", (1654, 2339), 240)
    for left, top, size, words in lines:
        font = ImageFont.load_default(size * POINT)
        ImageDraw.Draw(picture).text((left * POINT, top * POINT), words, 20, font)
    return picture


def texts(picture):
    return [box.text for box in sorted(rapid.read(picture).boxes, key=lambda box: (box.top, box.left))]


def test_small_print_is_read_below_large():
    footer = [f"Konto {48213 + 1117 * number} bei der Sparkasse am Markt" for number in range(5)]
    lines = [(60, 780 + 5.6 * number, 5, words) for number, words in enumerate(footer)]
    assert texts(page([(60, 60, 40, "Angebot"), *lines])) == ["Angebot", *footer]


def test_lone_digits_neither_go_missing_nor_turn_the_page():
    digits = [(60 + 70 * (n % 7), 90 + 30 * (n // 7), 8, "1742"[n % 4]) for n in range(42)]
    found = texts(page([(60, 50, 9, "Anzahl je Woche"), *digits]))
    assert sorted(found) == sorted(["Anzahl je Woche", *(digit for *_, digit in digits)])


@pytest.mark.parametrize("angle", [0, 180])
def test_rows_of_stars_do_not_decide_which_way_is_up(angle):
    stars = [(60, 60 + 50 * number, 14, "*" * 70) for number in range(5)]
    words = [(60, 80 + 50 * number, 12, f"Vielen Dank {number}") for number in range(4)]
    found = texts(page(stars + words).rotate(angle))
    assert [line for line in found if "Dank" in line] == [line for *_, line in words]


def test_narrow_print_keeps_its_repeated_digits():
    wide = page([(60, 60, 20, "Summe 1000000 Konto 1199999998")]).crop((0, 100, 1654, 300))
    assert texts(wide.resize((wide.width * 2 // 5, wide.height))) == ["Summe 1000000 Konto 1199999998"]


def test_a_table_may_have_more_than_a_thousand_cells():
    cells = [(20 + 40 * (n % 14), 20 + 10 * (n // 14), 7, "12,50") for n in range(1106)]
    assert len(detection.close(page(cells))) == len(cells)


def test_a_line_of_any_length_is_read():
    words = " ".join(f"Konto {48213 + 1117 * number} bei der Sparkasse" for number in range(24))
    picture = Image.new("L", (8400, 60), 255)
    ImageDraw.Draw(picture).text((10, 15), words, 0, ImageFont.load_default(22))
    assert " ".join(texts(picture)).split() == words.split()


def test_tiny_print_on_a_large_screen_is_read():
    picture = Image.new("L", (3840, 2160), 30)
    for number in range(12):
        place = 30 + 900 * (number % 4), 30 + 190 * (number // 4)
        words = f"Buchung {48213 + 1117 * number} an unsere Kasse vom 4.03.2024"
        ImageDraw.Draw(picture).text(place, words, 170, ImageFont.load_default(14))
    found = " ".join(texts(picture))
    assert found.count("4.03.2024") == 12
    assert all(str(48213 + 1117 * number) in found for number in range(12))


@pytest.mark.parametrize("angle", [90, 270])
def test_a_line_that_runs_along_the_margin_follows_the_page(angle):
    lines = [
        (90, 100 + 16 * number, 10, f"Wir danken Ihnen sehr fuer den Auftrag {number}") for number in range(6)
    ]
    picture = page(lines)
    margin = page([(5, 2, 8, "Amtsgericht Hamburg HRB 48213")]).crop((0, 0, 600, 40))
    picture.paste(margin.rotate(angle, expand=True), (60, 200))
    assert texts(picture) == [*(words for *_, words in lines), "Amtsgericht Hamburg HRB 48213"]


def test_one_guessed_digit_puts_a_long_line_in_doubt():
    one, other = (printed(f"Zahlbar in {days} Tagen ohne jeden Abzug", (700, 100), 32) for days in (32, 35))
    assert not rapid.read(one).doubtful
    assert any(rapid.read(Image.blend(one, other, share / 100)).doubtful for share in range(53, 58))
