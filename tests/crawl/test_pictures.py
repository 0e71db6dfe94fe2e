"""No picture is read twice, and what matters is read first."""

import io
import random

import pypdfium2 as pdfium
import pytest
from PIL import Image, PngImagePlugin

from mcp_fts import extract
from mcp_fts.config import load_settings
from mcp_fts.crawl.ocr.pace import Pace
from mcp_fts.crawl.workers import capacity
from mcp_fts.extract.readers.pdf import stored
from mcp_fts.text.wording import pages_left
from tests.cli.shell import run
from tests.crawl.harness import eventually, mailbox, scanned, sheet
from tests.extract import samples
from tests.extract.containers import zipped
from tests.support import write

HIGHLIGHT = (
    "/Annots [<< /Subtype /Highlight /Rect [20 20 300 90] /QuadPoints [20 90 300 90 20 20 300 20] "
    "/C [1 1 0] /Contents (Bezahlt) >>]"
)


def start(site, files, workers=1):
    site.configure(f"workers = {workers}")
    write(site.docs, files)
    site.crawler.add(site.docs)
    site.crawler.start()


def test_copies_edits_and_new_readers_need_no_ocr(site, engine, readings):
    tagged = PngImagePlugin.PngInfo()
    tagged.add_text("Comment", "paid")
    scan = scanned("garden", "fence")
    site.index({"a.pdf": scan, "twin.pdf": scan, "b.png": samples.saved(sheet("window"), "PNG")})
    assert len(engine.names()) == 3
    readings()

    (site.docs / "twin.pdf").unlink()
    site.index(
        {
            "a.pdf": scanned("garden", "fence", first_page=HIGHLIGHT),
            "b.png": samples.saved(sheet("window"), "PNG", pnginfo=tagged),
            "c.zip": zipped({"copy.pdf": scan}),
        }
    )
    site.configure("chunk_size = 500")
    site.sync()
    assert not any(name.startswith("ocr:") for name in readings())  # so no file was out of search
    assert (site.find("fence"), site.find("window"), site.gaps()) == (["a.pdf", "c.zip"], ["b.png"], {})
    assert site.find("bezahlt") == ["a.pdf"]

    (site.docs / "b.png").unlink()
    site.index({"renamed.tif": samples.saved(sheet("window"), "TIFF")})
    assert len(engine.names()) == 3
    assert site.contents() == site.fresh_contents()


def test_only_the_texts_of_pictures_that_are_still_shown_are_kept(site, engine):
    site.index({"a.pdf": scanned("garden", "fence"), "b.pdf": scanned("window")})
    (site.docs / "b.pdf").unlink()
    site.index({"a.pdf": scanned("fence", "roof")})
    assert len(engine.names()) == 4
    assert site.rows("SELECT count(*) FROM pictures UNION ALL SELECT count(*) FROM document_pictures") == [
        (2,),
        (2,),
    ]


def test_a_growing_archive_has_only_its_new_picture_read(site, engine):
    members = {"a.pdf": scanned("garden"), "b.txt": "Miete"}
    site.index({"all.zip": zipped(members)})
    before = site.column("SELECT id FROM documents")
    site.index({"all.zip": zipped(members | {"c.png": samples.saved(sheet("roof"), "PNG")})})
    assert engine.names() == ["a.pdf", "c.png"]
    assert set(before) < set(site.column("SELECT id FROM documents"))
    assert (site.find("garden"), site.find("roof"), site.gaps()) == (["all.zip"], ["all.zip"], {})


def test_a_page_that_is_painted_over_is_read_again(site, engine):
    page = samples.scan(sheet("garden"))
    site.index({"a.pdf": samples.pdf(page)})
    site.index({"a.pdf": samples.pdf(page + "1 g 290 0 300 200 re f")})
    assert (site.find("invoice"), site.find("garden")) == (["a.pdf"], [])


def test_pictures_stand_for_a_page_only_if_they_decide_its_look():
    def stored_pictures(content, **options):
        return stored.pictures(pdfium.PdfDocument(samples.pdf(content, **options)), 1)

    grain = samples.scan(Image.frombytes("L", (200, 200), random.Random(1).randbytes(40_000)))
    assert stored_pictures(grain)
    assert stored_pictures(grain) == stored_pictures(grain, first_page=HIGHLIGHT)
    assert stored_pictures(grain) != stored_pictures(grain, first_page="/CropBox [0 0 300 300]")
    assert not stored_pictures(grain + "0 0 90 90 re f")
    assert not stored_pictures("0 0 90 90 re W n " + grain)
    assert not stored_pictures(samples.scan(Image.new("L", (200, 200))))


def test_another_engine_reads_again_and_the_old_text_stays_meanwhile(site, engine):
    site.index({"long.pdf": scanned("garden", "fence")})
    with site.database.write() as connection:
        connection.execute(
            "UPDATE pictures SET engine = 'older'; UPDATE files SET ocr = 'older', recipe = 'x'"
        )
    engine.allow(2)
    site.crawler.start()
    eventually(lambda: len(engine.names()) > 2)
    assert (site.find("garden"), site.gaps()) == (["long.pdf"], {})
    engine.allow(9)
    site.sync()
    assert len(engine.names()) == 4
    assert set(site.column("SELECT engine FROM pictures UNION SELECT ocr FROM files")) == {
        extract.ocr_recipe(load_settings(site.home))
    }


def test_a_long_scan_is_found_as_it_is_read_and_goes_on_after_a_kill(site, engine):
    site.configure("workers = 1")
    write(site.docs, {"long.pdf": scanned("garden", "fence", "roof", "window")})
    site.crawler.add(site.docs)
    engine.allow(2)
    process = site.spawn("crawler.wait(crawler.sync())")
    eventually(lambda: site.find("fence"))
    found = run("search", "garden")
    assert "pages 3-4: needs OCR" in found
    assert "2 pages left for OCR, " in found
    assert site.crawler.progress().seconds_left is not None
    process.kill()
    process.wait()
    assert "2 pages left for OCR)" in run("status")

    engine.allow(9)
    site.sync()
    assert len(engine.names()) == 5  # only the page in hand was lost
    assert (site.find("garden"), site.find("window"), site.gaps()) == (["long.pdf"], ["long.pdf"], {})


def test_workers_share_a_long_scan(site, engine, monkeypatch):
    monkeypatch.setattr(capacity, "available_mb", lambda: 9000)
    monkeypatch.setattr(capacity, "is_on_battery", lambda: False)
    pages = [sheet(word) for word in ("garden", "fence", "roof", "window")]
    pages[0].save(scan := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:])
    engine.allow(0)
    start(site, {"long.tif": scan.getvalue()}, workers=2)
    eventually(lambda: len(set(engine.calls())) == 2)
    engine.allow(9)
    site.sync()
    assert len(engine.names()) == 4
    assert site.column("SELECT page FROM chunks WHERE substr(text, 1, length) LIKE '%roof%'") == [3]


def test_files_without_text_go_first_and_short_ones_before_long(site, engine):
    letter = samples.pdf(samples.lines(*["Sehr geehrte Damen und Herren"] * 9), samples.scan(sheet("roof")))
    site.configure("workers = 1")
    site.index({"one.pdf": scanned("window"), "two.pdf": scanned("garden", "fence"), "letter.pdf": letter})
    assert engine.names() == ["one.pdf", "two.pdf", "two.pdf", "letter.pdf"]


@pytest.mark.parametrize("command", [["show"], ["lines", "roof", "--path"]])
def test_a_file_that_is_asked_for_goes_to_the_front(site, engine, command):
    engine.allow(0)
    start(site, {"long.pdf": scanned("garden", "fence"), "wanted.pdf": scanned("roof", "window", "door")})
    eventually(engine.names)
    assert "needs OCR" in run(*command, site.docs / "wanted.pdf")
    eventually(lambda: not site.rows("SELECT 1 FROM jobs WHERE NOT started"))
    write(site.docs, {"mail.mbox": mailbox(["Miete"])})
    eventually(lambda: site.find("miete"))  # so the crawler has gone round since
    engine.allow(9)
    site.sync()
    assert engine.names() == ["long.pdf", *["wanted.pdf"] * 3, "long.pdf"]


def test_a_scan_that_is_deleted_while_it_waits_goes_at_once(site, engine):
    engine.allow(0)
    start(site, {"long.pdf": scanned("garden"), "other.pdf": scanned("roof", "window")})
    eventually(engine.names)
    (site.docs / "other.pdf").unlink()
    eventually(lambda: site.files() == ["long.pdf"])


def test_a_scan_that_is_deleted_in_the_middle_of_a_page_leaves_nothing(site, engine):
    engine.allow(0)
    start(site, {"long.pdf": scanned("garden", "fence"), "a.txt": "Miete"})
    eventually(engine.names)
    (site.docs / "long.pdf").unlink()
    eventually(lambda: site.files() == ["a.txt"] and not site.rows("SELECT 1 FROM jobs WHERE report ISNULL"))
    engine.allow(9)
    site.index({"b.pdf": scanned("roof")})
    assert engine.names() == ["long.pdf", "b.pdf"]
    assert site.column("SELECT count(*) FROM pictures") == [1]


def test_a_page_that_crashes_the_engine_costs_only_itself(site, engine):
    pages = [sheet("garden"), sheet("fence", ink=255, paper=0), sheet("roof")]
    site.index({"black.pdf": samples.pdf(*map(samples.scan, pages))})
    assert site.find("garden") == site.find("roof") == ["black.pdf"]
    assert site.rows("SELECT reason, part FROM gaps") == [("damaged", "page 2")]
    site.sync()
    assert len(engine.names()) == 4
    site.sync(force=True)
    assert len(engine.names()) == 6  # that page alone is tried again, twice as before


def test_pictures_that_seem_to_take_no_time_still_get_a_worker(site, engine, monkeypatch):
    monkeypatch.setattr(Pace, "of", lambda *_: 0)
    site.index({"a.pdf": scanned("garden")})
    assert site.find("garden") == ["a.pdf"]


@pytest.mark.parametrize(
    ("cores", "free_mb", "on_battery", "workers"),
    [
        (8, 16_000, False, 8),
        (8, 3000, False, 3),
        (8, 200, False, 1),
        (8, 16_000, True, 2),
        (2, 9000, True, 1),
    ],
)
def test_memory_and_the_battery_bound_the_workers(cores, free_mb, on_battery, workers):
    assert capacity.ocr_workers(cores, free_mb, on_battery=on_battery) == workers


def test_little_memory_leaves_one_worker(site, engine, monkeypatch):
    monkeypatch.setattr(capacity, "available_mb", lambda: 0)
    site.configure("workers = 4")
    site.index({"a.pdf": scanned("garden", "fence"), "b.pdf": scanned("roof")})
    assert len({worker for worker, _ in engine.calls()}) == 1


def test_quick_photographs_do_not_shorten_the_time_that_scans_will_take():
    pace = Pace()
    pace.left.update(image=100, pdf=300)
    assert pace.seconds_left(2) is None
    pace.note("image", 0.1)
    pace.note("pdf", 3)
    assert pages_left(400, pace.seconds_left(2)) == "400 pages left for OCR, about 8 minutes"
