"""Boxes around parts of a page's text, checked against the ink of its picture."""

import io
from base64 import b64decode

import pytest
from PIL import Image

from mcp_fts.extract.page_image import boxed
from tests.extract.samples import lines, pdf


def drawn(folder, content, text, part, start=0, **options):
    (path := folder / "page.pdf").write_bytes(pdf(content, **options))
    at = text.index(part, start)
    return boxed(path, 1, text, [(at, at + len(part))])


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", ["", "/CropBox [30 500 400 820]"])
def test_a_box_covers_its_ink_however_the_page_is_turned_and_cropped(tmp_path, rotation, crop):
    text = "Die Frist endet"
    page = drawn(tmp_path, lines(text), text, text, first_page=f"/Rotate {rotation} {crop}")
    picture = Image.open(io.BytesIO(b64decode(page.image.partition(",")[2]))).convert("L")
    ink = picture.point(lambda level: level < 128).getbbox()
    [box] = page.boxes
    edges = box.left, box.top, box.left + box.width, box.top + box.height
    assert [edge * side for edge, side in zip(edges, picture.size * 2, strict=True)] == pytest.approx(
        ink, abs=9
    )


def test_of_a_repeated_word_only_the_one_that_is_meant_gets_a_box(tmp_path):
    rows = ["Die Miete steigt.", "Die Miete sinkt.", "Die Miete bleibt."]
    text = "\n".join(reversed(rows))  # the index may read a page in another order than it is drawn
    tops = [
        [box.top for box in drawn(tmp_path, lines(*rows), text, "Miete", text.index(row)).boxes]
        for row in rows
    ]
    assert tops == [[pytest.approx(top / 842, abs=0.003)] for top in (52, 66, 80)]


def test_each_cell_of_a_row_gets_its_box_though_the_table_is_drawn_by_columns(tmp_path):
    cells = [
        (50, 700, "Strom"),
        (50, 680, "Wasser"),
        (300, 700, "120,50"),
        (300, 680, "80,10"),
        (400, 680, "Mai"),
    ]
    content = " ".join(f"BT /F 12 Tf {x} {y} Td ({cell}) Tj ET" for x, y, cell in cells)
    page = drawn(tmp_path, content, "Strom | 120,50\nWasser | 80,10 | Mai", "Wasser | 80,10 | Mai")
    assert [box.left * 595 for box in page.boxes] == pytest.approx([50, 300, 400], abs=2)
    assert [box.top * 842 for box in page.boxes] == pytest.approx([152] * 3, abs=2)


def test_what_is_cropped_away_or_not_printed_gets_no_box(tmp_path):
    assert drawn(tmp_path, lines("Frist"), "Frist", "Frist", first_page="/CropBox [0 0 595 400]").boxes == []
    assert drawn(tmp_path, lines("Frist"), "Frist Kaution", "Kaution").boxes == []


def test_a_busy_picture_is_made_small_enough_for_a_card(tmp_path):
    Image.effect_noise((1600, 1600), 100).save(path := tmp_path / "noise.bmp")
    assert len(boxed(path, 1, "", []).image) < 140_000
