import io
import os
import shutil
import zipfile
from unittest.mock import ANY

import pytest

from mcp_fts import extract
from mcp_fts.catalog.collections import split_version
from mcp_fts.config import load_settings
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.crawl import Progress
from tests.crawl.harness import mailbox
from tests.extract import samples
from tests.support import write


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged


def test_a_second_run_touches_only_what_changed(site, readings):
    report = site.index({f"{name}.txt": f"{name}wort" for name in ("same", "touched", "edited", "deleted")})
    assert counts(report) == (4, 0, 0, 0)
    assert site.crawler.progress() == Progress(changes=ANY)
    before = site.field("documents.id")
    readings()

    os.utime(site.docs / "touched.txt", (1e9, 1e9))
    (site.docs / "deleted.txt").unlink()
    write(site.docs, {"edited.txt": "Verträge", "new.txt": "neu"})

    assert counts(site.sync()) == (1, 1, 1, 2)
    assert sorted(readings()) == ["edited.txt", "new.txt"]
    after = site.field("documents.id")
    assert (after["same.txt"], after["touched.txt"]) == (before["same.txt"], before["touched.txt"])
    assert after["edited.txt"] > max(before.values())
    assert site.field("modified_date")["touched.txt"] == 10**9
    assert site.column("SELECT word FROM words JOIN lemma_de('vertrag') ON lemma_de.rowid = id") == [
        "verträge"
    ]
    assert site.contents() == site.fresh_contents()


def test_a_moved_file_is_not_read_again(site, readings):
    site.configure("facets.year = { path = '/(20\\d\\d)/' }")
    site.index(
        {"2023/alt.txt": "Miete", "2023/twin.txt": "Miete", "b.txt": "Strom", "c.txt": "Gas", "d.txt": "Holz"}
    )
    before = site.field("documents.id")
    readings()

    (site.docs / "2023").rename(site.docs / "2024")
    (site.docs / "2024/alt.txt").rename(site.docs / "2024/neu.txt")
    (site.docs / "b.txt").replace(site.docs / "c.txt")
    (site.docs / "d.txt").unlink()
    write(site.docs, {"e.txt": "Torf"})  # as long as the deleted one
    site.sync()

    assert readings() == ["e.txt"]
    assert site.field("documents.id")["c.txt"] == before["b.txt"]
    assert site.field("title")["2024/neu.txt"] == "neu.txt"
    assert site.contents() == site.fresh_contents()


def test_newest_files_are_read_first(site, readings):
    site.configure("workers = 1")
    for name, moment in {"b.txt": 3e8, "c.txt": 1e8, "a.txt": 2e8}.items():
        os.utime(write(site.docs, {name: name}) / name, (moment, moment))
    site.index()
    assert readings() == ["b.txt", "a.txt", "c.txt"]


def test_a_setting_rebuilds_just_what_it_affects(site, readings):
    site.index({"a.txt": "See PROJECT-17 and PROJECT-4. " * 30, "b.log": "x " * 700_000})
    readings()

    site.configure(settings := "facets.project = { text = 'PROJECT-(\\d+)' }\nmax_file_mb = 1\n")
    site.sync()
    assert (readings(), sorted(site.column("SELECT value FROM custom_facets"))) == ([], ["17", "4"])

    site.configure(settings + "chunk_size = 300")
    site.sync(site.docs / "a.txt")
    assert readings() == ["a.txt"]
    assert site.field("chunk_count")["a.txt"] > 2

    site.sync(site.docs / "a.txt", force=True)
    assert readings() == ["a.txt"]


def test_a_file_past_a_limit_is_read_when_the_limit_rises(site, readings):
    site.configure("max_file_mb = 1")
    assert site.index({"big.txt": "Wort " * 300_000, "small.txt": "klein"}).unread == 1
    assert site.find("big") == ["big.txt"]
    readings()
    site.configure("max_file_mb = 10")
    assert site.sync().unread == 0
    assert readings() == ["big.txt"]


def test_new_rules_for_keys_read_no_file(site, readings):
    site.index({"a.txt": "Häuser"})
    readings()
    with site.database.write() as connection:
        connection.execute("UPDATE state SET value = 0 WHERE name = 'keys_version'")
        connection.execute("UPDATE keys SET lemma_de = 'old', stem_de = '', parts_de = ''")
        connection.execute("INSERT INTO lemma_de (lemma_de) VALUES ('rebuild')")
    site.sync()
    assert readings() == []
    assert len(site.rows("SELECT * FROM lemma_de('lemma:haus')")) == 1


def test_a_setting_that_lacks_its_extra_is_named(site, monkeypatch):
    monkeypatch.setattr(extract.formats, "_unstructured_adds", lambda: None)
    site.configure('unstructured_formats = ["docx"]')
    assert "`unstructured_formats` has no effect" in site.index({"a.txt": "x"}).notes[0]


def test_a_facet_pattern_cannot_hang_the_run(site):
    site.configure("facets.slow = { text = '(a|aa)+$' }\nfacets.quick = { text = 'b' }")
    report = site.index({"a.txt": "a" * 80 + "b"})
    assert "`slow`" in report.notes[0]
    assert site.rows("SELECT field, value FROM custom_facets") == [("quick", "b")]


def test_labels_follow_from_a_files_place(site):
    site.index(
        {"django-6.0/ref/models/fields.md": "# Model fields\n\ntext", "Steuer 2024/a.txt": "x", "b.txt": "y"}
    )
    assert site.field("json_array(collection, version, component, topic)") == {
        "django-6.0/ref/models/fields.md": '["django","6.0","models","Model fields"]',
        "Steuer 2024/a.txt": '["Steuer 2024",null,"Steuer 2024",null]',
        "b.txt": '["docs",null,"docs",null]',
    }
    assert site.find("path:ref") == ["django-6.0/ref/models/fields.md"]

    site.crawler.add(site.docs / "django-6.0")
    site.crawler.add(site.docs, "mine")
    assert counts(site.sync()) == (0, 0, 0, 3)
    assert sorted(site.field("collection").values()) == ["django", "mine", "mine"]
    assert site.sync(collection="Django-6.0").unchanged == 1


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("drf-3.16.1", ("drf", "3.16.1")),
        ("vue v3.4", ("vue", "3.4")),
        ("python3.11", ("python", "3.11")),
        ("s3-1.2", ("s3", "1.2")),
        ("dev-1.0", ("dev", "1.0")),
        ("Steuer 2024", ("Steuer 2024", None)),
        ("Umzug 31.12.2024", ("Umzug 31.12.2024", None)),
        ("6.0", ("6.0", None)),
    ],
)
def test_a_version_is_trailing_digits_with_dots(name, parts):
    assert split_version(name) == parts


def test_members_are_documents_with_their_own_names(site):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inner/Kündigung.txt", "Frist")
    site.index({"a.zip": packed.getvalue(), "inbox.mbox": mailbox(["eins", "zwei"])})
    assert site.rows("SELECT title, file_extension FROM documents ORDER BY 1") == [
        ("Kündigung.txt", "txt"),
        ("Note 0", "mbox"),
        ("Note 1", "mbox"),
    ]
    assert site.find("file_name:kündigung") == ["a.zip"]


def test_a_large_mailbox_may_grow_and_shrink(site):
    bodies = [f"mail{number} " + "filler text " * 3000 for number in range(70)]
    site.index({"inbox.mbox": mailbox(bodies[:60])})
    site.index({"inbox.mbox": mailbox(bodies)})
    assert site.column("SELECT count(*) FROM documents") == [70]
    site.index({"inbox.mbox": mailbox(bodies[:2])})
    assert site.contents() == site.fresh_contents()


def test_ocr_comes_last_and_when_an_engine_appears(site, readings):
    from PIL import Image, ImageDraw

    if not extract.ocr_recipe(load_settings(site.home)):
        pytest.skip("no OCR engine")
    scan = Image.new("L", (900, 300), 255)
    ImageDraw.Draw(scan).text((40, 100), "Invoice for the garden fence", font_size=56, fill=0)
    scan.save(site.docs / "scan.png")
    site.configure("ocr = false")
    assert site.index().unread == 1
    assert site.gaps()["scan.png"].startswith("needs OCR")
    readings()

    site.configure("workers = 1")
    os.utime(write(site.docs, {"old.txt": "alt"}) / "old.txt", (1e8, 1e8))
    assert site.sync().unread == 0
    shutil.move(site.docs / "scan.png", site.docs / "fence.png")
    site.sync()
    assert readings() == ["old.txt", "scan.png", "ocr:scan.png", "scan.png"]
    assert site.find("garden") == ["fence.png"]


@pytest.mark.parametrize("engine", [None, "0.1.0"])
def test_a_new_reader_keeps_what_ocr_has_read(site, readings, engine):
    if not extract.ocr_recipe(load_settings(site.home)):
        pytest.skip("no OCR engine")
    scan = samples.scan(samples.printed("Invoice for the garden fence"))
    site.index({"a.pdf": samples.pdf(samples.lines("Erste Seite"), scan, samples.lines("Letzte Seite"))})
    before = site.rows("SELECT page, trim(substr(text, 1, length)), ocr FROM chunks")
    assert "garden" in before[1][1]
    with site.database.write() as connection:
        connection.execute("UPDATE files SET recipe = 'older', ocr = coalesce(?, ocr)", (engine,))
        connection.execute("DELETE FROM pictures; DELETE FROM document_pictures")  # as in earlier releases
        connection.execute("UPDATE chunks SET ocr = 1 WHERE ?", (bool(engine),))  # as its migration leaves it
    readings()
    assert (site.sync().changed, site.sync().changed, readings(), site.gaps()) == (1, 0, ["a.pdf"], {})
    assert site.rows("SELECT page, trim(substr(text, 1, length)), ocr FROM chunks") == before


def test_mistakes_are_refused_before_a_job_is_queued(site, tmp_path):
    with pytest.raises(NotFound, match="no folder"):
        site.crawler.add(tmp_path / "typo")
    with pytest.raises(InvalidRequest, match="is a file"):
        site.crawler.add(write(tmp_path, {"a.txt": "x"}) / "a.txt")
    with pytest.raises(NotFound, match="no added folder"):
        site.crawler.sync([site.docs])
    with pytest.raises(NotFound, match="no collection"):
        site.crawler.remove(collection="django")
    assert site.rows("SELECT * FROM jobs") == []


@pytest.mark.parametrize("pair", [("x/a.txt", "y/a.txt"), ("x", "y")])
def test_files_of_equal_size_and_time_that_swap_names_swap_texts(site, pair):
    write(site.docs, {"x/a.txt": "Miete", "y/a.txt": "Strom"})
    for file in site.docs.glob("*/a.txt"):
        os.utime(file, (1e9, 1e9))
    site.index()
    for old, new in ((pair[0], "spare"), (pair[1], pair[0]), ("spare", pair[1])):
        (site.docs / old).rename(site.docs / new)
    site.sync()
    assert (site.find("miete"), site.find("strom")) == (["y/a.txt"], ["x/a.txt"])


def test_a_folder_added_inside_another_is_under_its_exclusions_too(site):
    site.configure('exclude = ["Privat", "Steuer/2023/*.txt"]')
    site.index({"Privat/a.txt": "x", "Steuer/2023/b.txt": "y", "Steuer/c.txt": "z"})
    site.crawler.add(site.docs / "Steuer")
    site.crawler.add(site.docs / "Privat")  # which the user names in spite of the setting
    site.sync()
    assert site.files() == ["Privat/a.txt", "Steuer/c.txt"]
